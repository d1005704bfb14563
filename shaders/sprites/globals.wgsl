// The uniforms and bindings of every sprite pass. Positions are in metres from a floating origin,
// the corner of a cell near the view.

struct Globals {
    to_clip: mat4x4f,
    // From a pixel to homogeneous x and z on the ground.
    to_ground: mat3x3f,
    // The depth just above the ground, as a plane over the pixels.
    floor_depth: vec3f,
    // The strength of the ground's normal mapping.
    relief: f32,
    // The camera's position, or with w = 0 the direction towards it.
    eye: vec4f,
    // `right` and `up` span a billboard that looks one metre square.
    right: vec3f,
    // The height of that billboard if it stood upright.
    stretch: f32,
    up: vec3f,
    // Multiplies the height at which walls are drawn.
    wall_rise: f32,
    ambient: vec3f,
    // The current frame of water.
    ripple: u32,
    moon: vec3f,
    // The number of layers in a Tiled map.
    layers: u32,
    // `moon` and this are the sun's, if there is one.
    to_moon: vec3f,
    bins_per_metre: f32,
    // The corner and size of the ground that `smoke_shadow` covers, and the share of it in use.
    smoke: vec4f,
    smoke_used: vec2f,
    // From 0 to 1 and round again, as embers brighten and dim.
    ember_phase: f32,
    // The corner and size of the ground in view, and of the sprites' shadow mask.
    seen: vec4f,
    shaded: vec4f,
    // The same for the texture `scorch`.
    scorched: vec4f,
    // The cell at (0, 0), counted from the map's first.
    origin: vec2i,
    map_size: vec2i,
    // The ground's texels in a metre.
    density: vec2f,
    bin_corner: vec2f,
    bin_count: vec2i,
    // The angles and distances in one light's shadow map.
    shadow_size: vec2u,
    shadow_columns: u32,
    // Lights before this one have a shadow map.
    shadowed: u32,
    // Pixels along one texel of the ground's light.
    coarseness: f32,
    // The pixel size, in metres, beyond which walls and props are not drawn.
    distant_pixel: f32,
}

// A rectangle of the atlas, and its average colour.
struct Frame {
    corner: u32,
    size: u32,
    @size(8) average: u32,
}

// A fire's point light.
struct PointLight {
    position: vec3f,
    range: f32,
    color: vec3f,
    // Added to the square of the distance, because a flame is not a point.
    core: f32,
    // Its channel in the sprites' shadow mask.
    channel: u32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var bilinear: sampler;
// Premultiplied sRGB.
@group(0) @binding(2) var colors: texture_2d<f32>;
// The slope to the right and downwards, and the emissive mask.
@group(0) @binding(3) var normals: texture_2d<f32>;
// Tables of `Frame` and of `PointLight`.
@group(0) @binding(4) var frames: texture_2d<u32>;
@group(0) @binding(5) var lights: texture_2d<u32>;
@group(0) @binding(6) var heights: texture_2d<f32>;

// The heights at which a shadow map holds the light.
const SHADOW_HEIGHTS = vec4f(0.0, 0.8, 1.6, 3.2);

// The corners of two triangles that cover the unit square.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(vec2u(0x32u >> index, 0x2cu >> index) & vec2u(1u));
}

fn cell_hash(cell: vec2i) -> u32 {
    return hash(bitcast<u32>(cell.x) + 0x9e3779b9u * bitcast<u32>(cell.y));
}

fn frame_at(index: u32) -> Frame {
    let stored = entry(frames, index);
    return Frame(stored.x, stored.y, stored.z);
}

fn light_at(index: u32) -> PointLight {
    let place = float_entry(lights, 3u * index);
    let color = float_entry(lights, 3u * index + 1u);
    return PointLight(place.xyz, place.w, color.rgb, color.a, entry(lights, 3u * index + 2u).x);
}

fn frame_rect(frame: Frame) -> vec4f {
    let packed = vec4u(frame.corner, frame.corner >> 16u, frame.size, frame.size >> 16u);
    return vec4f(packed & vec4u(0xffffu));
}

// Moves a position so that a bilinear sample blends two texels over one pixel only.
fn sharpen(texel: vec2f, texels_per_pixel: vec2f) -> vec2f {
    let seam = round(texel);
    let width = clamp(texels_per_pixel, vec2f(1e-4), vec2f(1.0));
    return seam + clamp((texel - seam) / width, vec2f(-0.5), vec2f(0.5));
}

// The position in the atlas and the mip level at which to sample a texel of `rect`.
fn in_atlas(rect: vec4f, texel: vec2f, texels_per_pixel: vec2f) -> vec3f {
    let level = min(log2(max(0.8 * max(texels_per_pixel.x, texels_per_pixel.y), 1.0)), LAST_MIP);
    let inset = vec2f(0.5 * exp2(ceil(level)));
    let inside = max(min(sharpen(texel, texels_per_pixel), rect.zw - inset), inset);
    return vec3f(rect.xy + inside, level);
}

fn color_at(place: vec3f) -> vec4f {
    return textureSampleLevel(colors, bilinear, place.xy / vec2f(textureDimensions(colors)), place.z);
}

fn slope_at(place: vec3f) -> vec3f {
    let uv = place.xy / vec2f(textureDimensions(normals));
    let stored = textureSampleLevel(normals, bilinear, uv, place.z);
    return vec3f(stored.xy * (255.0 / 127.0) - 128.0 / 127.0, stored.z);
}

// The light of embers, from dull red at a low `heat` to yellow at 1.
fn ember_light(heat: f32) -> vec3f {
    return vec3f(1.6, 0.1 + 0.3 * heat * heat, 0.01 + 0.03 * heat * heat) * heat * heat;
}

// What is left of a colour, in sRGB, once it has burnt.
fn charcoal(color: vec3f) -> vec3f {
    return vec3f(0.075, 0.07, 0.07) + 0.22 * luminance(color);
}

fn toward_eye(point: vec3f) -> vec3f {
    return normalize(globals.eye.xyz - point * globals.eye.w);
}

// The distance at row t of a shadow map, from 0 to 1, is x t + y t^2. The quadratic term lets a bright
// light reach far and still resolve the walls near it.
fn shadow_row_spacing(range: f32) -> vec2f {
    let even = min(range, 16.0);
    return vec2f(even, min(range, 64.0) - even);
}

fn shadow_corner(light: u32) -> vec2u {
    return vec2u(light % globals.shadow_columns, light / globals.shadow_columns) * globals.shadow_size;
}
