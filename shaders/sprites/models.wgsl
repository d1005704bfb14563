// Draws a model, lit by the sky, the sun and the fires, and charred where it has burnt.

struct ModelParams {
    // From positions relative to the camera.
    to_clip: mat4x4f,
    // Its own axes, unscaled, and its origin from the camera.
    placement: mat4x4f,
    color: vec3f,
    scale: f32,
    ambient: vec3f,
    // About how many metres across it is.
    size: f32,
    to_sun: vec3f,
    // Since it caught fire; below 0 if it has not.
    seconds: f32,
    sun: vec3f,
    lights: u32,
    // The keys of its `creep`.
    start: vec3f,
    speed: f32,
    eccentricity: f32,
    grow: f32,
    burn: f32,
    // Two for each fire: its place and its radius, and its intensity.
    fires: array<vec4f, 2 * MODEL_LIGHTS>,
}

@group(0) @binding(0) var<uniform> model: ModelParams;
// The three corners of each triangle: a position, and the bits of an sRGB colour.
@group(0) @binding(1) var<storage> corners: array<vec4u>;

struct Surface {
    @builtin(position) position: vec4f,
    // In metres, along the model's own axes.
    @location(0) place: vec3f,
    @location(1) color: vec3f,
    @location(2) @interpolate(flat) normal: vec3f,
}

fn corner_place(index: u32) -> vec3f {
    return bitcast<vec3f>(corners[index].xyz) * model.scale;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Surface {
    let first = index / 3u * 3u;
    let normal = cross(corner_place(first + 1u) - corner_place(first), corner_place(first + 2u) - corner_place(first));
    let place = corner_place(index);
    let color = decode_srgb(unpack4x8unorm(corners[index].w).rgb) * model.color;
    let turned = (model.placement * vec4f(normal, 0.0)).xyz * inverseSqrt(max(dot(normal, normal), 1e-36));
    return Surface(model.to_clip * (model.placement * vec4f(place, 1.0)), place, color, turned);
}

fn random_in(cell: vec3f) -> vec3f {
    let whole = bitcast<vec3u>(vec3i(cell));
    let bits = hash(whole.x ^ hash(whole.y ^ hash(whole.z)));
    return vec3f((vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1023.0;
}

// The corners of a cube, as offsets.
fn corner_of(bits: u32) -> vec3f {
    return vec3f((vec3u(bits) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
}

// Three smooth values from 0 to 1.
fn noise(place: vec3f) -> vec3f {
    let along = smoothstep(vec3f(0.0), vec3f(1.0), fract(place));
    var sum = vec3f(0.0);
    for (var bits = 0u; bits < 8u; bits++) {
        let weights = mix(1.0 - along, along, corner_of(bits));
        sum += weights.x * weights.y * weights.z * random_in(floor(place) + corner_of(bits));
    }
    return sum;
}

// The distance to the nearest crack between the scales into which charred wood breaks.
fn to_crack(place: vec3f) -> f32 {
    var nearest = vec2f(9.0);
    for (var bits = 0u; bits < 8u; bits++) {
        let cell = floor(place) + corner_of(bits);
        let apart = distance(place, cell + 0.6 * (random_in(cell) - 0.5));
        nearest = vec2f(min(nearest.x, apart), min(nearest.y, max(nearest.x, apart)));
    }
    return nearest.y - nearest.x;
}

const CHARCOAL = vec3f(0.012, 0.011, 0.01);
const SCORCH = vec3f(0.35, 0.17, 0.07);
// The light that flames give the surface which they stand on.
const FLAME_LIGHT = vec3f(1.1, 0.42, 0.1);

@fragment
fn fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = select(-in.normal, in.normal, is_front);
    let here = (model.placement * vec4f(in.place, 1.0)).xyz;
    var light = model.ambient * (0.75 + 0.25 * normal.y) + model.sun * max(dot(normal, model.to_sun), 0.0);
    for (var index = 0u; index < model.lights; index++) {
        let fire = model.fires[2u * index];
        let to_fire = fire.xyz - here;
        let square = dot(to_fire, to_fire) + fire.w * fire.w;
        // A flame is wide, so a surface close to it is lit from beyond its edge too.
        light += model.fires[2u * index + 1u].rgb * saturate((dot(normal, to_fire) + 0.4 * fire.w) * inverseSqrt(square)) / square;
    }
    // Scales are finer on a small thing, but not in proportion.
    let grain = in.place * (48.0 * inverseSqrt(model.size * sqrt(model.size)));
    let pixel = length(fwidth(grain));
    if model.seconds < 0.0 {
        return vec4f(in.color * light, 1.0);
    }

    let way = in.place - model.start;
    let alight = model.seconds - (length(way) - model.eccentricity * way.y) / model.speed;
    let broad = noise(grain * 0.11);
    let fine = noise(grain * 0.8);
    let depth = alight / model.grow - 2.6 * broad.x - 0.7 * fine.x;
    let charred = smoothstep(0.0, 0.9, depth);
    let color = mix(in.color * mix(vec3f(1.0), SCORCH, smoothstep(-1.6, 0.2, depth) * saturate(alight / model.grow)), CHARCOAL, charred);

    let flaming = saturate(min(alight / model.grow + 0.6, (model.burn - alight) / model.grow));
    let flutter = noise(vec3f(grain.x * 0.08, grain.y * 0.05 - 5.0 * model.seconds / sqrt(model.size), grain.z * 0.08));
    light += FLAME_LIGHT * (flaming * (0.15 + 0.7 * flutter.x));

    // Cracks glow in patches, which breathe. They cool long after the flames have gone.
    let width = 0.07 + pixel;
    let crack = (1.0 - smoothstep(0.0, width, to_crack(grain * vec3f(1.0, 0.6, 1.0) + 0.6 * fine))) * 0.1 / width;
    let embers = charred * exp(min(model.burn - alight, 0.0) / (6.0 * model.grow));
    let heat = embers * pow(saturate(1.7 * broad.y + 0.9 * fine.y + 0.5 * flutter.y - 1.45), 2.0) * (crack + 0.1);
    return vec4f(color * light + heat * vec3f(2.6, 0.16 + 0.5 * heat, 0.015), 1.0);
}
