// Joins the fire's pictures, applies the tone curve and writes the target, premultiplied.

struct CompositeParams {
    // What the target was cleared to, if it was. It is linear light if it is opaque.
    background: vec4f,
    size: vec2f,
    exposure: f32,
    bloom: f32,
    // Where the picture lies in the target, and the target's size.
    corner: vec2f,
    whole: vec2f,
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

fn sum_at(sums: texture_2d<f32>, pixel: vec2f, offset: vec2f) -> vec4f {
    if HAZE {
        // On average, half of the hot air is in front of the fire.
        return finite(textureSampleLevel(sums, bilinear, (pixel + 0.5 * offset) / params.size, 0.0));
    }
    return finite(textureLoad(sums, vec2i(pixel), 0));
}

// Premultiplied linear light.
fn scene_light(pixel: vec2f) -> vec4f {
    let uv = pixel / params.size;
    var offset = vec2f(0.0);
    if HAZE {
        offset = textureSampleLevel(haze, bilinear, uv, 0.0).xy;
    }
    var light = sum_at(medium, pixel, offset);
    if SMOKE {
        light = through_smoke(light, sum_at(smoke, pixel, offset));
    }
    if COVERED {
        let cover = finite(textureLoad(covering, vec2i(pixel), 0));
        light = cover + light * (1.0 - cover.a);
    }
    if BLOOM {
        light += vec4f(params.bloom * textureSampleLevel(bloom, bilinear, uv, 0.0).rgb, 0.0);
    }
    if BACKDROP {
        let behind = textureSampleLevel(backdrop, bilinear, in_target(uv + offset / params.size), 0.0);
        light += vec4f(behind.rgb, select(1.0, behind.a, OPEN_BACKDROP)) * (1.0 - light.a);
    }
    return vec4f(min(light.rgb * params.exposure, vec3f(LARGEST_HALF)), light.a);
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
        let shown = debug_view(textureLoad(medium, vec2i(pixel), 0));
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
        let background = params.background.rgb;
        color = select(color + background * (1.0 - alpha), over_display(color, alpha, saturate(background)), FILM && SHOW == SHOW_FIRE);
        alpha = 1.0;
    }

    if ENCODE || DISPLAYED || DITHER {
        var above_white = color - saturate(color);
        color = encode_srgb(saturate(color));
        if DISPLAYED {
            let over = textureLoad(displayed, vec2i(pixel), 0);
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
