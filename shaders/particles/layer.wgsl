// A layer's parameters, and the attributes that follow from a particle's identity. `packing.rs`
// writes a function `key_NAME` for each of the layer's keys, which calls `spread` or `over_life`.

struct LayerParams {
    // Of unit length.
    axis: vec4f,
    // With `second_across`, it spans the plane across the axis.
    across: vec4f,
    second_across: vec4f,
    // Of the shape: see `Geometry` in `shape.rs`.
    measures: vec3f,
    // Its place among the kinds that share a pipeline.
    shape: u32,
    measures_variance: vec4f,
    gust: vec3f,
    // 1 for smoke and soot, else 0.
    absorbs: f32,
    // Its mean and its variance.
    radius: vec2f,
    // One over the shape's reach, squared.
    rim: f32,
    tick_seconds: f32,
    // The air carries a particle no faster than this along each axis, which makes its bounds true.
    carry_limit: f32,
    // Colour and alpha are drawn no higher than this.
    ceiling: f32,
    // Height over width of the texture.
    aspect: f32,
    // In the table of a mesh or a picture.
    entries: u32,
    // By age: the mean area that a particle of a sheet shines for, its rise to the next knot, and the
    // knots in a second.
    sheet_areas: array<vec4f, SHEET_KNOTS>,
    flow: FlowParams,
    swirls: array<Wave, 15>,
    wrinkles: array<Wave, 15>,
    flickers: array<Wave, 4>,
    puffs: array<Wave, 3>,
    gusts: array<Wave, 3>,
    lineage: Lineage,
}

// Which layer a pass stands for, in the pool that it runs over. See `lineage.rs`.
struct Lineage {
    // 0 for a layer without a parent.
    @align(16) generation: u32,
    // The pool's slots for each particle of the first ancestor, and for each of this layer.
    group: u32,
    slots_each: u32,
    // Tells this layer's random numbers from those of the first ancestor.
    salt: u32,
    // For an ancestor: when the next generation is born, how many to a parent, and how far apart.
    event: u32,
    children: u32,
    ticks_apart: f32,
}

struct FlowParams {
    cells: vec3f,
    // Those that are played.
    frames: u32,
    cells_per_metre: vec3f,
    // The share of its loop that passes in a tick, in 2^-32.
    step: u32,
    // Metres a second here, for each in the table.
    speed: vec3f,
    frames_per_tick: f32,
    // 1 unless it has obstacles, which must stay where they are.
    can_turn: u32,
}

struct Wave {
    // Turns a metre.
    slope: vec3f,
    // Turns a tick, in 2^-32: whole turns drop out exactly, however late the time.
    step: u32,
    amplitude: vec3f,
    // Turns a tick.
    rate: f32,
    // What each unit of a fire's seed adds, in 2^-32.
    seed_step: u32,
}

struct Identity {
    // Counts the births of a stream.
    birth: u32,
    seed: u32,
}

// Uniform in [0, 1).
fn draw_unit(id: Identity, index: u32) -> f32 {
    let offset = hash(id.seed + index * 0x9e3779b9u);
    if EVEN {
        return unit(id.birth * draw_steps(index / 4u)[index % 4u] + offset);
    }
    return unit(hash(id.birth ^ offset));
}

// Uniform in [-1, 1).
fn draw_signed(id: Identity, index: u32) -> f32 {
    return 2.0 * draw_unit(id, index) - 1.0;
}

fn draw_signed3(id: Identity, index: u32) -> vec3f {
    return vec3f(draw_signed(id, index), draw_signed(id, index + 1u), draw_signed(id, index + 2u));
}

// The mean in `row` and the variance in the next, for draws `u` in [-1, 1).
fn value_in(row: u32, u: vec3f, least: f32) -> vec3f {
    return max(key_row(row).xyz + u * key_row(row + 1u).xyz, vec3f(least));
}

fn spread(id: Identity, row: u32, varies: bool, draw: u32, least: f32) -> vec3f {
    var u = vec3f(0.0);
    if varies {
        u = draw_signed3(id, draw);
    }
    return value_in(row, u, least);
}

// Every field is a constant, so the driver compiles away what a curve does not use.
struct Curve {
    // Each key has two rows. Their w are its place in life, and one over the gap before it.
    row: u32,
    key_count: u32,
    varies: bool,
    draw: u32,
    // 1 for a number, 3 for a colour.
    parts: u32,
}

fn toward_key(value: vec3f, curve: Curve, key: u32, at: f32, u: vec3f, limits: vec2f) -> vec3f {
    if key >= curve.key_count {
        return value;
    }
    let row = curve.row + 2u * key;
    let along = saturate((at - key_row(row - 2u).w) * key_row(row + 1u).w);
    return mix(value, min(value_in(row, u, limits.x), vec3f(limits.y)), along);
}

// Unrolled, so that keys which a layer does not have are compiled away. Any that are not have a gap
// without end, and so no effect.
fn over_life(id: Identity, curve: Curve, at: f32, limits: vec2f) -> vec3f {
    var u = vec3f(0.0);
    var end_u = vec3f(0.0);
    if curve.varies {
        u = draw_signed3(id, curve.draw);
        end_u = draw_signed3(id, curve.draw + curve.parts);
    }
    var value = min(value_in(curve.row, u, limits.x), vec3f(limits.y));
    value = toward_key(value, curve, 1u, at, select(u, end_u, key_row(curve.row + 1u).w == TWO_ENDS), limits);
    value = toward_key(value, curve, 2u, at, u, limits);
    value = toward_key(value, curve, 3u, at, u, limits);
    value = toward_key(value, curve, 4u, at, u, limits);
    value = toward_key(value, curve, 5u, at, u, limits);
    value = toward_key(value, curve, 6u, at, u, limits);
    return toward_key(value, curve, 7u, at, u, limits);
}

// A sine made of two parabolas, taking turns: cheaper than sin, and the same on every driver.
fn wave(turns: f32) -> f32 {
    let x = turns - round(turns);
    return x * (8.0 - 16.0 * abs(x));
}

// `time` is a tick of the fire's clock, and the fire's seed.
fn phase(w: Wave, place: vec3f, time: vec2u) -> f32 {
    return dot(w.slope, place) + f32(bitcast<i32>(time.x * w.step + time.y * w.seed_step)) * TWO_TO_MINUS_32;
}

// For up to a quarter turn either way. A GPU's own may be off by 1/2000, which is more than a
// narrow cone is deep.
fn sine(turns: f32) -> f32 {
    let x = TAU * turns;
    let xx = x * x;
    let tail = 1.0 / 5040.0 - xx * (1.0 / 362880.0 - xx / 39916800.0);
    return x * (1.0 - xx * (1.0 / 6.0 - xx * (1.0 / 120.0 - xx * tail)));
}

fn round_axis(turns: f32) -> vec3f {
    let within = turns - round(turns);
    let from_side = 0.25 - abs(within);
    let sideways = sign(within) * sine(0.25 - abs(from_side));
    return sine(from_side) * layer.across.xyz + sideways * layer.second_across.xyz;
}

fn orbit_place(id: Identity, age: f32, life: f32) -> vec3f {
    let at = saturate(age / max(life, 1e-9));
    let degrees = key_heading(id) + age * key_orbit_speed(id);
    return key_orbit_radius(id, at) * round_axis(degrees / 360.0);
}

// Linear sRGB, with red at 1 for 1,500 K. The hue is a fit to the Planckian locus.
fn black_body(kelvin: f32) -> vec3f {
    let cold = 1.0 / max(kelvin, 300.0);
    let hue = vec3f(1.0, exp(0.53 - 3840.0 * cold), max(exp(1.55 - 10050.0 * cold) - 0.015, 0.0));
    let squared = kelvin * kelvin * (1.0 / (1500.0 * 1500.0));
    return hue * (squared * squared);
}

// Without what it takes from its pixel, its parent or its flow.
fn own_color(id: Identity, at: f32) -> vec3f {
    var color = key_color(id, at);
    if HAS_TEMPERATURE {
        color *= select(vec3f(1.0), black_body(key_temperature(id, at)), has_temperature());
    }
    return color;
}
