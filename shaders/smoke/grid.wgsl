// The smoke grid: cells that follow the view's frustum, in columns across the screen and slices of
// depth. Only the stretches of depth that hold smoke have slices.

struct SmokeGrid {
    // From a position to a column times w, its depth, and w.
    to_column: mat4x4f,
    // From a column times w, a depth and 1, back to the position.
    from_column: mat4x4f,
    // Four stretches of depth, or of its logarithm in a perspective view, and their slices in a unit.
    starts: vec4f,
    lengths: vec4f,
    rates: vec4f,
    cells: vec3f,
    // 1 in a perspective view, where w is the depth, and 0 where it is 1.
    perspective: f32,
    // Columns that a metre covers where w is 1.
    focal: f32,
    // Integer steps in a unit of optical depth.
    precision_scale: f32,
}

@group(0) @binding(22) var<uniform> grid: SmokeGrid;
// Extinction in a metre, the optical depth from the camera, and the cell's own.
@group(0) @binding(23) var smoke_depth: texture_2d_array<f32>;

fn slice_of(depth: f32, w: f32) -> f32 {
    let along = mix(depth, log(max(w, 1e-6)), grid.perspective);
    return dot(clamp(along - grid.starts, vec4f(0.0), grid.lengths), grid.rates);
}

// In cells, whose centres are at a half.
fn cell_of(place: vec3f) -> vec3f {
    let seen = grid.to_column * vec4f(place, 1.0);
    return vec3f(seen.xy / max(seen.w, 1e-6), slice_of(seen.z, seen.w));
}

// A volume is an array of slices, since wgpu's GL backend writes only the first of a 3D texture. It
// may be larger than the grid; its sides are powers of two, so that changes no result.
fn sample_cell(volume: texture_2d_array<f32>, filtered: sampler, cell: vec3f) -> vec4f {
    let inside = clamp(cell, vec3f(0.5), grid.cells - 0.5);
    let uv = inside.xy / vec2f(textureDimensions(volume));
    let deeper = fract(inside.z - 0.5);
    let slice = i32(inside.z - 0.5);
    let near = textureSampleLevel(volume, filtered, uv, slice, 0.0);
    return mix(near, textureSampleLevel(volume, filtered, uv, slice + i32(deeper > 0.0), 0.0), deeper);
}

fn cell_index(cell: vec3u) -> u32 {
    let cells = vec3u(vec3i(grid.cells));
    return (cell.z * cells.y + cell.y) * cells.x + cell.x;
}
