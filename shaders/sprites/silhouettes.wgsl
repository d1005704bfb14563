// Draws the shadow mask: the silhouettes of sprites, projected onto the ground. Red, green and blue
// each serve a group of lights; alpha holds the moon's shadows and contact shadows.

struct Silhouette {
    // In the atlas; with no size, a round contact shadow.
    rect: vec4f,
    foot: vec2f,
    along: vec2f,
    across: vec2f,
    // How much wider the far end is.
    spread: f32,
    // Four bytes, one for each channel.
    darkness: u32,
}

@group(0) @binding(7) var<storage> silhouettes: array<Silhouette>;

struct Varyings {
    @builtin(position) pixel: vec4f,
    // Across in units of the near width, along, and the width here.
    @location(0) place: vec3f,
    @location(1) @interpolate(flat) rect: vec4f,
    @location(2) @interpolate(flat) darkness: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let shape = silhouettes[instance];
    let corner = quad_corner(index);
    let width = 1.0 + shape.spread * corner.y;
    let across = (corner.x - 0.5) * width;
    let point = shape.foot + shape.across * across + shape.along * corner.y;
    let clip = ((point - globals.shaded.xy) / globals.shaded.zw - 0.5) * vec2f(2.0, -2.0);
    let place = vec3f(across, corner.y, width);
    return Varyings(vec4f(clip, 0.0, 1.0), place, shape.rect, unpack4x8unorm(shape.darkness));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let uv = vec2f(in.place.x / in.place.z + 0.5, 1.0 - in.place.y);
    // A shadow blurs and pales with the distance from what casts it.
    let blur = vec2f(1.3 + 2.6 * in.place.y);
    let outline = color_at(in_atlas(in.rect, uv * in.rect.zw, blur)).a;
    let fade = saturate(2.2 * uv.y + 0.25) * saturate(12.0 * min(uv.x, 1.0 - uv.x));
    let round_patch = saturate(2.2 - 4.4 * length(uv - 0.5));
    return in.darkness * select(outline * fade, round_patch, in.rect.z == 0.0);
}
