// Sweeps the grid away from the camera, and then finds the light that reaches each cell.

struct FireLight {
    position: vec3f,
    // Added to the square of the distance, because a flame is not a point.
    core: f32,
    intensity: vec4f,
}

struct SmokeLights {
    to_sun: vec3f,
    count: u32,
    sun: vec4f,
    sky: vec4f,
    fires: array<FireLight, MOST_LIGHTS>,
}

// The cells that hold smoke and that the camera sees, in no order. They are a small part of the grid.
struct SeenCells {
    count: atomic<u32>,
    // Ten bits for each coordinate.
    cells: array<u32>,
}

@group(0) @binding(0) var<storage> density: array<u32>;
@group(0) @binding(1) var result: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(3) var bilinear: sampler;
@group(0) @binding(4) var<uniform> lights: SmokeLights;
@group(0) @binding(5) var new_light: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(6) var<storage, read_write> seen: SeenCells;

// The w of the middle of a slice, its depth and its thickness in metres.
fn slice_at(slice: f32) -> vec3f {
    let slices = grid.lengths * grid.rates;
    let ends = vec4f(slices.x, slices.x + slices.y, slices.x + slices.y + slices.z, 1e9);
    let begins = vec4f(0.0, ends.xyz);
    let holds = vec4f(vec4f(slice) >= begins) * vec4f(vec4f(slice) < ends);
    let thickness = 1.0 / max(dot(holds, grid.rates), 1e-9);
    let along = dot(holds, grid.starts) + (slice - dot(holds, begins)) * thickness;
    let w = exp(along * grid.perspective);
    return vec3f(w, mix(along, w, grid.perspective), w * thickness);
}

fn slices_of(column: vec2u) -> u32 {
    return u32(select(grid.cells.z, 0.0, any(vec2f(column) >= grid.cells.xy)));
}

// Returns the cell's own optical depth.
fn sweep_cell(cell: vec3u, in_front: f32) -> f32 {
    let own = f32(density[cell_index(cell)]) / grid.precision_scale;
    let thickness = slice_at(f32(cell.z) + 0.5).z;
    textureStore(result, cell.xy, cell.z, min(vec4f(own / thickness, in_front + 0.5 * own, own, 0.0), vec4f(LARGEST_HALF)));
    return own;
}

@compute @workgroup_size(8, 8)
fn sweep(@builtin(global_invocation_id) column: vec3u) {
    var in_front = 0.0;
    for (var slice = 0u; slice < slices_of(column.xy); slice++) {
        in_front += sweep_cell(vec3u(column.xy, slice), in_front);
    }
}

// Also lists the cells to light, and leaves all others with a weight of 0.
@compute @workgroup_size(8, 8)
fn sweep_and_list(@builtin(global_invocation_id) column: vec3u) {
    var in_front = 0.0;
    for (var slice = 0u; slice < slices_of(column.xy); slice++) {
        let own = sweep_cell(vec3u(column.xy, slice), in_front);
        textureStore(new_light, column.xy, slice, vec4f(0.0));
        if own > 0.0 && in_front < HIDDEN_DEPTH {
            seen.cells[atomicAdd(&seen.count, 1u)] = column.x | (column.y << 10u) | (slice << 20u);
        }
        in_front += own;
    }
}

// The optical depth along a ray, in steps that start `first` metres long and grow.
fn march(start: vec3f, direction: vec3f, first: f32, growth: f32, steps: u32) -> f32 {
    var depth = 0.0;
    var stride = first;
    // The grid blurs smoke by about a cell, and that blur must not shadow the smoke itself.
    var gone = 0.6 * first;
    for (var step = 0u; step < steps; step++) {
        let cell = cell_of(start + direction * (gone + 0.5 * stride));
        let inside = all(cell.xy > vec2f(0.0)) && all(cell.xy < grid.cells.xy);
        depth += select(0.0, sample_cell(smoke_depth, bilinear, cell).x * stride, inside);
        gone += stride;
        stride *= growth;
    }
    return depth;
}

// The share of a light that gets through. The second term stands for light that is scattered on.
fn reaching(depth: f32) -> f32 {
    return 0.78 * exp(-depth) + 0.22 * exp(-0.2 * depth);
}

fn skylight(place: vec3f, cell_size: f32) -> f32 {
    var open = 0.0;
    var level = vec2f(0.6, 0.6);
    for (var ray = 0u; ray < 4u; ray++) {
        open += reaching(march(place, vec3f(level.x, 0.53, level.y), 1.5 * cell_size, 2.2, 2u));
        level = vec2f(-level.y, level.x);
    }
    // Half of the rays are blocked on an open side, which is as bright as a side can be.
    return saturate(0.32 * open);
}

// The smoke's shadow is followed towards the fires' common centre alone.
fn firelight(place: vec3f, cell_size: f32) -> vec3f {
    var light = vec3f(0.0);
    var toward = vec3f(0.0);
    var core = 0.0;
    for (var index = 0u; index < lights.count; index++) {
        let fire = lights.fires[index];
        let offset = fire.position - place;
        let received = fire.intensity.rgb / (dot(offset, offset) + fire.core);
        light += received;
        toward += offset * luminance(received);
        core += fire.core * luminance(received);
    }
    let total = luminance(light);
    if total < 1e-4 {
        return light;
    }
    let way = length(toward) / total;
    let first = max(min(cell_size, (way - sqrt(core / total)) / 12.0), 0.0);
    return light * reaching(march(place, toward / max(way * total, 1e-9), first, 1.7, 4u));
}

// Each thread takes every so many of the listed cells.
@compute @workgroup_size(WORKGROUP)
fn illuminate(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = atomicLoad(&seen.count);
    for (var index = thread.x; index < count; index += groups.x * WORKGROUP) {
        let cell = (vec3u(seen.cells[index]) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
        let slice = slice_at(f32(cell.z) + 0.5);
        let place = (grid.from_column * vec4f((vec2f(cell.xy) + 0.5) * slice.x, slice.y, 1.0)).xyz;
        let cell_size = slice.x / grid.focal;
        var light = lights.sky.rgb * skylight(place, cell_size) + firelight(place, cell_size);
        if any(lights.sun.rgb > vec3f(0.0)) {
            light += lights.sun.rgb * reaching(march(place, lights.to_sun, cell_size, 1.27, 11u));
        }
        textureStore(new_light, cell.xy, cell.z, vec4f(min(light, vec3f(LARGEST_HALF)), 1.0));
    }
}
