// Joins the fire's pictures, applies the tone curve and writes the target, premultiplied.

struct CompositeParams {
    // What the target was cleared to, if it was. It is linear light under OPAQUE.
    background: vec4f,
    size: vec2f,
    exposure: f32,
    bloom: f32,
    // Where the picture lies in the target, and the target's size.
    corner: vec2f,
    whole: vec2f,
    // Of the fire's images, each of whose pixels covers `shrink` of the target's each way.
    reduced_size: vec2f,
    motion_scale: vec2f,
    shrink: f32,
    // A bit for each image that this view has.
    images: u32,
}

@group(0) @binding(0) var<uniform> params: CompositeParams;
// The two sums of `shade.wgsl`.
@group(0) @binding(8) var smoke: texture_2d<f32>;
@group(0) @binding(1) var medium: texture_2d<f32>;
// Sorted layers, premultiplied.
@group(0) @binding(2) var covering: texture_2d<f32>;
// Layers that blend on display values, premultiplied.
@group(0) @binding(3) var displayed: texture_2d<f32>;
// Offsets in pixels.
@group(0) @binding(4) var haze: texture_2d<f32>;
@group(0) @binding(5) var bloom: texture_2d<f32>;
@group(0) @binding(6) var backdrop: texture_2d<f32>;
@group(0) @binding(7) var bilinear: sampler;
// The sums of `motion.wgsl`.
@group(0) @binding(9) var moved: texture_2d<f32>;
// The bits of the distance to the host's scene, at the target's size and at the fire's.
@group(0) @binding(10) var full_depth: texture_2d<u32>;
@group(0) @binding(11) var reduced_depth: texture_2d<u32>;

// The general variant is compiled for every image, and asks which there are.
fn has(is_compiled: bool, bit: u32) -> bool {
    return is_compiled && (!GENERAL || (params.images & bit) != 0u);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return full_screen(index);
}

// Blue for 0, through green and yellow, to red for 1.
fn heat_map(value: f32) -> vec3f {
    let away = 4.0 * saturate(value) - vec3f(3.4, 2.2, 0.7);
    return saturate(vec3f(1.7, 1.6, 1.3) - abs(away));
}

fn debug_view(sums: vec4f) -> vec4f {
    let value = select(sums.r / max(sums.g, 1e-6), log2(1.0 + sums.r) / 10.0, SHOW == SHOW_OVERDRAW);
    let cover = saturate(2.0 * sums.g);
    return vec4f(decode_srgb(heat_map(value)) * cover, cover);
}

fn in_target(uv: vec2f) -> vec2f {
    return (params.corner + clamp(uv * params.size, vec2f(0.5), params.size - 0.5)) / params.whole;
}

// The four pixels of the fire round one of the target, and their shares in it.
struct Taps {
    first: vec2i,
    shares: vec4f,
}

fn tap(taps: Taps, index: i32) -> vec2i {
    return clamp(taps.first + vec2i(index & 1, index >> 1u), vec2i(0), vec2i(params.reduced_size) - 1);
}

// Bilinear, but a pixel that was drawn against another depth has next to no say.
fn taps_round(pixel: vec2f, offset: vec2f) -> Taps {
    let place = pixel / params.shrink + offset - 0.5;
    let far = fract(place);
    let near = 1.0 - far;
    var taps = Taps(vec2i(floor(place)), vec4f(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y));
    if has(DEPTH, DEPTH_BIT) {
        let own = bitcast<f32>(textureLoad(full_depth, vec2i(pixel), 0).x);
        let theirs = bitcast<vec4f>(vec4u(
            textureLoad(reduced_depth, tap(taps, 0), 0).x, textureLoad(reduced_depth, tap(taps, 1), 0).x,
            textureLoad(reduced_depth, tap(taps, 2), 0).x, textureLoad(reduced_depth, tap(taps, 3), 0).x,
        ));
        let apart = abs(theirs - own) / max(min(abs(theirs), vec4f(abs(own))), vec4f(1e-6));
        let doubt = min(apart * (1.0 / SAME_SURFACE), vec4f(1000.0));
        taps.shares = (taps.shares + 1e-3) / (1.0 + doubt * doubt * doubt);
        taps.shares /= dot(taps.shares, vec4f(1.0));
    }
    return taps;
}

// Depths within this share of each other are taken for one surface.
const SAME_SURFACE = 0.03;

fn enlarged(image: texture_2d<f32>, taps: Taps) -> vec4f {
    return taps.shares.x * finite(textureLoad(image, tap(taps, 0), 0))
        + taps.shares.y * finite(textureLoad(image, tap(taps, 1), 0))
        + taps.shares.z * finite(textureLoad(image, tap(taps, 2), 0))
        + taps.shares.w * finite(textureLoad(image, tap(taps, 3), 0));
}

fn image_at(image: texture_2d<f32>, pixel: vec2f) -> vec4f {
    if REDUCED {
        return enlarged(image, taps_round(pixel, vec2f(0.0)));
    }
    return finite(textureLoad(image, vec2i(pixel), 0));
}

// On average, half of the hot air is in front of the fire.
fn sum_at(sums: texture_2d<f32>, pixel: vec2f, offset: vec2f) -> vec4f {
    if REDUCED {
        return enlarged(sums, taps_round(pixel, 0.5 * offset));
    }
    if has(HAZE, HAZE_BIT) {
        return finite(textureSampleLevel(sums, bilinear, (pixel + 0.5 * offset) / params.size, 0.0));
    }
    return finite(textureLoad(sums, vec2i(pixel), 0));
}

fn in_images(pixel: vec2f) -> vec2f {
    return pixel / (params.reduced_size * params.shrink);
}

// In the fire's pixels.
fn haze_at(pixel: vec2f) -> vec2f {
    if has(HAZE, HAZE_BIT) {
        return textureSampleLevel(haze, bilinear, in_images(pixel), 0.0).xy;
    }
    return vec2f(0.0);
}

// Premultiplied linear light.
fn fire_light(pixel: vec2f, offset: vec2f) -> vec4f {
    var light = sum_at(medium, pixel, offset);
    if has(SMOKE, SMOKE_BIT) {
        light = through_smoke(light, sum_at(smoke, pixel, offset));
    } else if has(THIN_SMOKE, THIN_SMOKE_BIT) {
        light.a = 1.0 - exp(-light.a);
    }
    if has(COVERED, COVERED_BIT) {
        let cover = image_at(covering, pixel);
        light = cover + light * (1.0 - cover.a);
    }
    return light;
}

// The same with the glow, over the backdrop.
fn scene_light(pixel: vec2f) -> vec4f {
    let offset = haze_at(pixel);
    var light = fire_light(pixel, offset);
    if has(BLOOM, BLOOM_BIT) {
        light += vec4f(params.bloom * textureSampleLevel(bloom, bilinear, in_images(pixel), 0.0).rgb, 0.0);
    }
    if BACKDROP {
        let bent = pixel / params.size + offset * params.shrink / params.size;
        let behind = textureSampleLevel(backdrop, bilinear, in_target(bent), 0.0);
        light += vec4f(behind.rgb, select(1.0, behind.a, OPEN_BACKDROP)) * (1.0 - light.a);
    }
    return vec4f(min(light.rgb * params.exposure, vec3f(LARGEST_HALF)), light.a);
}

// The share of a pixel that the fire makes, by hiding the scene or by outshining it.
fn presence(pixel: vec2f) -> f32 {
    let light = fire_light(pixel, haze_at(pixel));
    var clear = (1.0 - saturate(light.a)) * exp(-params.exposure * max(light.r, max(light.g, light.b)));
    if has(DISPLAYED, DISPLAYED_BIT) {
        let over = saturate(image_at(displayed, pixel));
        clear *= 1.0 - max(max(over.r, over.g), max(over.b, over.a));
    }
    return 1.0 - clear;
}

@fragment
fn reactive(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(presence(position.xy - params.corner));
}

// A mix of two vectors suits neither thing, so the fire takes a pixel over quickly.
@fragment
fn motion(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = position.xy - params.corner;
    let sums = textureSampleLevel(moved, bilinear, in_images(pixel), 0.0);
    let pixels = clamp(sums.xy, vec2f(-LARGEST_HALF), vec2f(LARGEST_HALF)) / max(sums.z, 1e-6);
    let share = select(0.0, smoothstep(0.004, 0.04, presence(pixel)), sums.z > 1e-6);
    return vec4f(pixels * params.shrink / params.size * params.motion_scale, 0.0, share);
}

// Tone-mapped light over a background that is past the tone curve. Light fills the room between the
// background and white, so it never darkens. It also takes the background's hue away, as a flame
// that outshines the sky does; added channel by channel, orange on blue would be pink.
fn over_display(light: vec3f, opacity: f32, background: vec3f) -> vec3f {
    let behind = background * (1.0 - opacity);
    let grey = min(behind.r, min(behind.g, behind.b));
    let clear = 1.0 - max(light.r, max(light.g, light.b));
    let color = light + (1.0 - light) * (grey + (behind - grey) * (clear * clear * clear));
    let lacking = max(luminance(behind) - luminance(color), 0.0);
    return color + (1.0 - color) * (lacking / max(1.0 - luminance(color), 1e-6));
}

@fragment
fn opacity(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, scene_light(position.xy - params.corner).a);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = position.xy - params.corner;
    var color: vec3f;
    var alpha: f32;
    if SHOW != SHOW_FIRE {
        let shown = debug_view(image_at(medium, pixel));
        color = shown.rgb;
        alpha = shown.a;
    } else {
        let light = scene_light(pixel);
        color = light.rgb;
        alpha = light.a;
        if FILM {
            color = film(color);
        }
    }
    if OPAQUE {
        color = over_display(color, alpha, saturate(params.background.rgb));
        alpha = 1.0;
    }

    if ENCODE || DITHER || has(DISPLAYED, DISPLAYED_BIT) {
        var above_white = color - saturate(color);
        color = encode_srgb(saturate(color));
        if has(DISPLAYED, DISPLAYED_BIT) {
            let over = image_at(displayed, pixel);
            color = saturate(over.rgb + color * (1.0 - over.a));
            above_white *= 1.0 - over.a;
            alpha = over.a + alpha * (1.0 - over.a);
        }
        if DITHER {
            // Under half a step, so black stays black.
            let noise = fract(dot(floor(pixel) % 256.0, vec2f(0.7548777, 0.5698403))) - 0.5;
            color = saturate(color + noise * (0.9 / 255.0));
        }
        if !ENCODE {
            color = decode_srgb(color) + above_white;
        }
    }
    // Display values cannot be added to, so tone-mapped flame covers as much as it shines.
    if FILM {
        alpha = max(alpha, max(color.r, max(color.g, color.b)));
    }
    return vec4f(color, alpha) + params.background * saturate(1.0 - alpha);
}
