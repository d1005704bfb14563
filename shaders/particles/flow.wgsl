// Looking up a solved flow.

@group(0) @binding(6) var flow_texels: texture_3d<f32>;
// The least value and the span of each frame's channels.
@group(0) @binding(7) var flow_ranges: texture_2d<u32>;
@group(0) @binding(8) var bilinear: sampler;

// Units of `State.drift` in a cell.
const DRIFT_UNITS = 64.0;
// Eddies travel at about this share of the gas's speed. Looking each frame up where they were then
// keeps them sharp between frames.
const EDDY_SPEED = 0.6;
// Cells outside the table over which its flow dies away.
const FADE_CELLS = 3.0;

// One of the square's eight symmetries, so that fires that share a table differ.
fn flow_symmetry(seed: u32) -> mat2x2f {
    let bits = (seed >> 8u) * layer.flow.can_turn;
    let x = select(1.0, -1.0, (bits & 1u) != 0u);
    let z = select(1.0, -1.0, (bits & 2u) != 0u);
    let swaps = f32((bits >> 2u) & 1u);
    return mat2x2f(x * vec2f(1.0 - swaps, swaps), z * vec2f(swaps, 1.0 - swaps));
}

// The frame of the table, `early` ticks before the end of the step that ends `ago` ticks ago.
fn flow_frame(flow: FlowParams, ring: RingParams, ago: u32, early: f32) -> f32 {
    let frames = f32(flow.frames);
    if FLOW_LOOPS {
        let phase = unit((ring.clock - ago) * flow.step + ring.fire_seed);
        return fract(phase - early * flow.frames_per_tick / frames) * frames;
    }
    let ticks = f32(bitcast<i32>(ring.ticks_since_start - ago)) + ring.start_fraction - early;
    return clamp(ticks * flow.frames_per_tick, 0.0, frames - 1.0);
}

fn in_frame(flow: FlowParams, cell: vec3f, frame: u32, texel_size: vec3f) -> vec4f {
    let texel = clamp(cell, vec3f(0.5), flow.cells - 0.5) + vec3f(0.0, 0.0, f32(i32(frame)) * flow.cells.z);
    // From signed bytes back to the table's 0 to 1.
    let stored = (127.0 * textureSampleLevel(flow_texels, bilinear, texel * texel_size, 0.0) + 128.0) / 255.0;
    return float_entry(flow_ranges, 2u * frame) + stored * float_entry(flow_ranges, 2u * frame + 1u);
}

// The gas's velocity and heat. `place` is from the middle of the flow's floor, and `velocity` is
// about that of the gas there.
fn gas_at(flow: FlowParams, symmetry: mat2x2f, place: vec3f, velocity: vec3f, frame: f32) -> vec4f {
    let across = symmetry * place.xz;
    let sideways = symmetry * velocity.xz;
    let cell = vec3f(across.x, place.y, across.y) * flow.cells_per_metre + vec3f(0.5, 0.0, 0.5) * flow.cells;
    let travel = vec3f(sideways.x, velocity.y, sideways.y) * flow.cells_per_metre * (EDDY_SPEED * layer.tick_seconds / flow.frames_per_tick);

    let first = min(u32(i32(frame)), flow.frames - 1u);
    let next = select(first + 1u, select(first, 0u, FLOW_LOOPS), first + 1u == flow.frames);
    let along = frame - f32(i32(first));
    let texel_size = 1.0 / vec3f(textureDimensions(flow_texels));
    let gas = mix(in_frame(flow, cell - travel * along, first, texel_size), in_frame(flow, cell + travel * (1.0 - along), next, texel_size), along);

    // Above the table, gas goes straight on up. Beside and below it, the air is still.
    let inside = saturate(1.0 - max(-cell, cell - flow.cells) / FADE_CELLS);
    let within = inside.x * inside.z * select(1.0, inside.y, cell.y < 0.0);
    let level = gas.xz * inside.y * symmetry;
    return vec4f(vec3f(level.x, gas.y, level.y) * flow.speed, gas.w) * within;
}

// The mean velocity of the gas over a step of `h` seconds that ends `ago` ticks ago, and the least
// heat on the way. It is the midpoint rule, with the last velocity, `before`, to find each midpoint.
fn gas_over_step(flow: FlowParams, ring: RingParams, start: vec3f, own_velocity: vec3f, before: vec3f, h: f32, ago: u32) -> vec4f {
    let symmetry = flow_symmetry(ring.repeat_seed);
    let part = h / f32(SUBSTEPS);
    var gone = vec3f(0.0);
    var gas = vec4f(before, 1.0);
    var heat = 1.0;
    for (var left = SUBSTEPS; left > 0u; left--) {
        let frame = flow_frame(flow, ring, ago, (f32(left) - 0.5) * part / layer.tick_seconds);
        let midway = start + gone * part + own_velocity * (h - (f32(left) - 0.5) * part) + gas.xyz * (0.5 * part);
        gas = gas_at(flow, symmetry, midway, gas.xyz, frame);
        gone += gas.xyz;
        heat = min(heat, gas.w);
    }
    return vec4f(gone / f32(SUBSTEPS), heat);
}
