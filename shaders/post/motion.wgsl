// Sums the particles' motion over the screen, each weighted by how much of it shows.

struct LastFrame {
    to_clip: mat4x4f,
    seconds: f32,
}

@group(0) @binding(10) var<uniform> last_frame: LastFrame;
// For each ring: the velocity at which a local fire carries it, and the rate of its fire's clock.
@group(0) @binding(11) var drifts: texture_2d<u32>;

// Smoke that hides the scene counts as this much light.
const WEIGHT_OF_SMOKE = 0.1;
// Keeps the sums within a 16-bit float.
const MOST_PIXELS = 256.0;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) within: vec2f,
    // Pixels times the weight, and the weight.
    @location(1) @interpolate(flat) moved: vec3f,
    // Depth and softness.
    @location(2) @interpolate(flat) depth: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    let thread = instance * QUADS_PER_INSTANCE + index / 4u;
    let particle = particle_of(member_of(thread));
    let sprite = within_range(sprite_of(particle));
    let drift = float_entry(drifts, ring_number(thread));
    let then = particle.place - (particle.velocity * drift.w + drift.xyz) * last_frame.seconds;
    let moved = sprite.centre - to_pixels(last_frame.to_clip * vec4f(then, 1.0));

    let shaded = shade(particle, sprite);
    let hides = select(shaded.smoke.a, sprite.alpha, COVERS);
    let width = max(sprite.width, 2.2 * f32(MOTION_SHRINK));
    let shows = luminance(shaded.medium.rgb + shaded.smoke.rgb) + WEIGHT_OF_SMOKE * hides;
    let weight = min(8.0 * shows * sprite.width * sprite.width / (width * width), 8.0);

    var out: Corner;
    out.within = vec2f(f32(index & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0;
    let pixel = sprite.centre + 0.5 * width * out.within;
    let on_screen = (pixel / view.size - 0.5) * vec2f(2.0, -2.0);
    out.position = vec4f(select(vec2f(-2.0), on_screen, sprite.visible), 0.5, 1.0);
    out.moved = vec3f(clamp(moved, vec2f(-MOST_PIXELS), vec2f(MOST_PIXELS)), 1.0) * weight;
    out.depth = vec2f(sprite.depth, sprite.softness);
    return out;
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let falloff = saturate(1.0 - dot(in.within, in.within));
    var share = falloff * falloff;
    if DEPTH {
        // Never quite none: a part of this coarse pixel may still show the particle.
        let pixel = min(in.position.xy * f32(MOTION_SHRINK), view.size - 1.0);
        share *= max(clearance(vec2i(pixel), in.depth.x, in.depth.y), 0.02);
    }
    return vec4f(in.moved * share, 0.0);
}
