// A layer's parameters, and the attributes that follow from a particle's identity.
// Constants: EVEN, KEY_COUNTS (four bits a curve), VARYING_CURVES (one bit a curve).

// A spread is (mean, variance).
struct LayerParams {
    position: vec4f,
    position_variance: vec4f,
    velocity: vec4f,
    velocity_variance: vec4f,
    force: vec4f,
    force_variance: vec4f,
    axis: vec4f,
    // With `second_across`, it spans the plane across the axis.
    across: vec4f,
    second_across: vec4f,
    // A box's edges, a line's length or a cone's angle in degrees.
    measures: vec4f,
    measures_variance: vec4f,
    // How many there are, and how far from the middle the farthest is.
    sheets: vec4f,
    wind: vec4f,
    gust: vec4f,
    radius: vec2f,
    life: vec2f,
    mass: vec2f,
    speed: vec2f,
    heading: vec2f,
    inheritance: vec2f,
    drag: vec2f,
    pull: vec2f,
    radial: vec2f,
    tangential: vec2f,
    bounce: vec2f,
    orbit_speed: vec2f,
    streak: vec2f,
    glow: vec2f,
    taper: f32,
    // One over the shape's reach, squared.
    rim: f32,
    flicker: f32,
    puff: f32,
    tick_seconds: f32,
    // The flow is clamped to this speed along each axis, which makes the layer's bounds true.
    flow_limit: f32,
    // Colour and alpha are drawn no higher than this.
    ceiling: f32,
    // Height over width of the texture.
    aspect: f32,
    // What a draw of each attribute adds to that of the birth before, in 2^-32.
    steps: array<vec4u, 13>,
    flow: array<Wave, 15>,
    flickers: array<Wave, 4>,
    puffs: array<Wave, 3>,
    gusts: array<Wave, 3>,
    curves: array<CurveKeys, 8>,
}

struct Wave {
    // Turns a metre.
    slope: vec3f,
    // Turns a tick, in 2^-32: whole turns drop out exactly, however late the time.
    step: u32,
    amplitude: vec3f,
    // Turns a tick.
    rate: f32,
}

struct CurveKeys {
    // w is the key's place in life.
    mean: array<vec4f, 8>,
    // w is one over the distance from the key before.
    variance: array<vec4f, 8>,
}

@group(0) @binding(0) var<uniform> layer: LayerParams;

// Attributes, in the order of `varied_draws` in Rust. A vector takes three numbers, a curve two
// and the colour six.
const DRAW_SHAPE = 0u;
const DRAW_RADIUS = 3u;
const DRAW_POSITION = 4u;
const DRAW_VELOCITY = 7u;
const DRAW_HEADING = 10u;
const DRAW_SPEED = 11u;
const DRAW_LIFE = 12u;
const DRAW_FORCE = 13u;
const DRAW_MASS = 16u;
const DRAW_DRAG = 17u;
const DRAW_PULL = 18u;
const DRAW_RADIAL = 19u;
const DRAW_TANGENTIAL = 20u;
const DRAW_BUOYANCY = 21u;
const DRAW_STRENGTH = 23u;
const DRAW_SIZE = 25u;
const DRAW_ALPHA = 27u;
const DRAW_TEMPERATURE = 29u;
const DRAW_COLOR = 31u;
const DRAW_ROTATION = 37u;
const DRAW_ORBIT_RADIUS = 39u;
const DRAW_ORBIT_SPEED = 41u;
const DRAW_INHERIT = 42u;
const DRAW_BOUNCE = 43u;
const DRAW_STREAK = 44u;
const DRAW_GLOW = 45u;
const DRAW_MEASURES = 46u;

const CURVE_BUOYANCY = 0u;
const CURVE_STRENGTH = 1u;
const CURVE_ORBIT_RADIUS = 2u;
const CURVE_SIZE = 3u;
const CURVE_ALPHA = 4u;
const CURVE_TEMPERATURE = 5u;
const CURVE_COLOR = 6u;
const CURVE_ROTATION = 7u;
// In KEY_COUNTS, two keys that are drawn independently.
const TWO_ENDS = 15u;

struct Identity {
    // Counts the births of a stream.
    birth: u32,
    seed: u32,
}

// Uniform in [0, 1).
fn draw_unit(id: Identity, index: u32) -> f32 {
    let offset = hash(id.seed + index * 0x9e3779b9u);
    if EVEN {
        return unit(id.birth * layer.steps[index / 4u][index % 4u] + offset);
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

fn draw(id: Identity, index: u32, spread: vec2f) -> f32 {
    return spread.x + spread.y * draw_signed(id, index);
}

fn key_count(curve: u32) -> u32 {
    return (KEY_COUNTS >> (4u * curve)) & 15u;
}

fn key_value(curve: u32, key: u32, u: vec3f, limits: vec2f) -> vec3f {
    let value = layer.curves[curve].mean[key].xyz + u * layer.curves[curve].variance[key].xyz;
    return clamp(value, vec3f(limits.x), vec3f(limits.y));
}

fn toward_key(value: vec3f, curve: u32, key: u32, at: f32, u: vec3f, limits: vec2f) -> vec3f {
    if key >= key_count(curve) {
        return value;
    }
    let since = at - layer.curves[curve].mean[key - 1u].w;
    let along = saturate(since * layer.curves[curve].variance[key].w);
    return mix(value, key_value(curve, key, u, limits), along);
}

// Unrolled, so that keys which a layer does not have are compiled away.
fn follow_curve(curve: u32, at: f32, u: vec3f, end_u: vec3f, limits: vec2f) -> vec3f {
    var value = key_value(curve, 0u, u, limits);
    if key_count(curve) == TWO_ENDS {
        return mix(value, key_value(curve, 1u, end_u, limits), at);
    }
    value = toward_key(value, curve, 1u, at, u, limits);
    value = toward_key(value, curve, 2u, at, u, limits);
    value = toward_key(value, curve, 3u, at, u, limits);
    value = toward_key(value, curve, 4u, at, u, limits);
    value = toward_key(value, curve, 5u, at, u, limits);
    value = toward_key(value, curve, 6u, at, u, limits);
    return toward_key(value, curve, 7u, at, u, limits);
}

const ANY = vec2f(-1e30, 1e30);
const POSITIVE = vec2f(0.0, 1e30);

fn over_life(id: Identity, curve: u32, index: u32, at: f32, limits: vec2f) -> f32 {
    var u = vec2f(0.0);
    if curve_varies(curve) {
        u = vec2f(draw_signed(id, index), draw_signed(id, index + 1u));
    }
    return follow_curve(curve, at, vec3f(u.x), vec3f(u.y), limits).x;
}

fn curve_varies(curve: u32) -> bool {
    return ((VARYING_CURVES >> curve) & 1u) == 1u;
}

// A sine made of two parabolas, taking turns: cheaper than sin, and the same on every driver.
fn wave(turns: f32) -> f32 {
    let x = turns - round(turns);
    return x * (8.0 - 16.0 * abs(x));
}

fn phase(w: Wave, place: vec3f, tick: u32) -> f32 {
    return dot(w.slope, place) + f32(bitcast<i32>(tick * w.step)) * TWO_TO_MINUS_32;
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
    let turns = draw(id, DRAW_HEADING, layer.heading) + age * draw(id, DRAW_ORBIT_SPEED, layer.orbit_speed);
    return over_life(id, CURVE_ORBIT_RADIUS, DRAW_ORBIT_RADIUS, at, ANY) * round_axis(turns);
}
