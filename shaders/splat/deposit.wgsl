// Adds each particle's light to the plane of an image pyramid whose blur matches its width. Integer
// sums do not depend on order, so the picture repeats exactly.

@group(0) @binding(10) var<uniform> pyramid: Pyramid;
@group(0) @binding(12) var<storage, read_write> marks: array<atomic<u32>>;

// The share of each step between planes over which a particle lies in both.
const BLEND = 0.6;

// Between planes n and n + 1 for a result between n and n + 1. Its twin is in `splat/mod.rs`.
fn plane_for(width: f32) -> f32 {
    let variance = KERNEL_VARIANCE * width * width;
    let blurred = 1.0 + 0.5 * log2((12.0 * variance + 3.0) / 11.0);
    let plane = select(blurred, max(2.0 * variance - 1.0 / 3.0, 0.0), blurred < 1.0);
    return floor(plane) + saturate((fract(plane) - 0.5) / BLEND + 0.5);
}

struct Amount {
    steps: vec4f,
    // Rounds up as often as it takes to keep faint light, on average.
    dither: f32,
    // A constant, so that the sums of a colour that is not there are compiled away.
    has_color: bool,
}

fn add(texel: u32, light: Amount, weight: f32) {
    let steps = vec4u(vec4i(light.steps * weight + light.dither));
    add_steps(texel, vec4u(select(vec3u(0u), steps.rgb, light.has_color), steps.a));
}

// Nearly every mark is set already, and reading it is cheaper than queueing to set it again.
fn mark(plane: Plane, texel: vec2u) {
    let word = mark_word(plane, texel);
    let bit = 1u << (texel.y % MARK_SIZE.y);
    if (atomicLoad(&marks[word]) & bit) == 0u {
        atomicOr(&marks[word], bit);
    }
}

fn add_to_plane(index: u32, pixel: vec2f, light: Amount, share: f32) {
    let plane = pyramid.planes[index];
    let level = max(index % PLANES, 1u) - 1u;
    let texels_per_pixel = bitcast<f32>((127u - level) << 23u);
    let place = pixel * texels_per_pixel - vec2f(plane.first) - select(0.5, 0.0, NEAREST);
    if any(place < vec2f(0.0)) || any(place >= vec2f(vec2i(plane.size) - 1)) {
        return;
    }
    let corner = vec2u(vec2i(place));
    let texel = plane.sums + corner.y * plane.size.x + corner.x;
    var density = light;
    density.steps = min(light.steps * share * (texels_per_pixel * texels_per_pixel), vec4f(select(2e9, 0.99 * f32(MOST_SUM), SATURATES)));
    if NEAREST {
        add(texel, density, 1.0);
        return;
    }
    mark(plane, corner + 1u);
    let far = fract(place);
    let near = 1.0 - far;
    add(texel, density, near.x * near.y);
    add(texel + 1u, density, far.x * near.y);
    add(texel + plane.size.x, density, near.x * far.y);
    add(texel + plane.size.x + 1u, density, far.x * far.y);
}

// Adds `light` to the pyramid whose planes start at `first`, at the level `plane`.
fn add_sprite(first: u32, plane: f32, sprite: Sprite, width: f32, light: Amount) {
    if all(light.steps == vec4f(0.0)) {
        return;
    }
    if NEAREST {
        add_to_plane(first, sprite.centre, light, 1.0);
        return;
    }
    let upper = fract(plane);
    var points = 1.0;
    if STREAK {
        points = clamp(ceil(length(sprite.streak) / max(0.35 * width, 1.0)), 1.0, MOST_STREAK_POINTS);
    }
    let in_both = u32(upper > 0.0);
    var left = u32(i32(points)) << in_both;
    loop {
        left -= 1u;
        let is_upper = left & in_both;
        let behind = (f32(i32(left >> in_both)) + 0.5) / points;
        let share = select(1.0 - upper, upper, is_upper == 1u) / points;
        add_to_plane(first + u32(i32(plane)) + is_upper, sprite.centre - sprite.streak * behind, light, share);
        continuing {
            break if left == 0u;
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn deposit(@builtin(global_invocation_id) thread: vec3u) {
    let particle = culled_smoke(particle_of(member_of(thread.x)));
    let sprite = within_range(sprite_of(particle));
    // Wider than the top plane, it keeps its brightness rather than its total light.
    let width = min(sprite.width, 4.0 * exp2(pyramid.highest_plane.x));
    var steps = KERNEL_MEAN * width * width * pyramid.precision_scale;
    if DEPTH {
        let pixel = vec2i(clamp(sprite.centre, vec2f(0.0), view.size - 1.0));
        steps *= clearance(pixel, sprite.depth, sprite.softness);
    }
    let dither = unit(hash(particle.id.birth + particle.id.seed));
    let plane = clamp(vec2f(plane_for(width)), pyramid.lowest_plane, pyramid.highest_plane);
    if !sprite.visible {
        return;
    }
    if DEPTH && needs_quad(sprite) {
        note_cut(thread.x);
        return;
    }
    let shaded = shade(particle, sprite);
    add_sprite(0u, plane.x, sprite, width, Amount(shaded.medium * steps.x, dither, !SMOKE || THIN_SMOKE));
    if SMOKE && !THIN_SMOKE {
        add_sprite(PLANES, plane.y, sprite, width, Amount(shaded.smoke * steps.y, dither, true));
    }
}
