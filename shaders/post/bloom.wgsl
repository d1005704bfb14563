// The glow round bright light: a chain of ever smaller pictures, summed on the way back up.

struct BloomLevel {
    // Of the light that the level had on the way down.
    own_share: f32,
    // Of the diagonal taps, in texels of the result.
    reach: f32,
    // The share of four more taps, along the axes.
    roundness: f32,
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var covering: texture_2d<f32>;
@group(0) @binding(2) var own: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;
@group(0) @binding(4) var result: texture_storage_2d<rgba16float, write>;
@group(0) @binding(5) var<uniform> glow: BloomLevel;
@group(0) @binding(6) var smoke: texture_2d<f32>;

// The mean of the taps at `offset` and its three quarter turns, in texels of the result.
fn taps_at(picture: texture_2d<f32>, texel: vec2u, offset: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(result));
    let centre = (vec2f(texel) + 0.5) / size;
    let along = offset / size;
    let across = vec2f(offset.y, -offset.x) / size;
    let first = textureSampleLevel(picture, bilinear, centre - along, 0.0)
        + textureSampleLevel(picture, bilinear, centre + along, 0.0);
    let second = textureSampleLevel(picture, bilinear, centre + across, 0.0)
        + textureSampleLevel(picture, bilinear, centre - across, 0.0);
    return 0.25 * (first + second);
}

// Makes one level: from a finer picture on the way down, and from a coarser one on the way up.
@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) texel: vec3u) {
    let level = glow;
    var light = vec4f(0.0);
    var offset = vec2f(level.reach);
    // Diagonal taps alone leave a square halo, which the wide levels would show.
    var share = 1.0 - level.roundness;
    var left = 1 + i32(level.roundness > 0.0);
    loop {
        light += share * finite(taps_at(source, texel.xy, offset));
        continuing {
            offset = vec2f(2.2, 0.0);
            share = level.roundness;
            left -= 1;
            break if left == 0;
        }
    }
    if SMOKE {
        light = through_smoke(light, finite(taps_at(smoke, texel.xy, vec2f(level.reach))));
    }
    if COVERED {
        let cover = finite(taps_at(covering, texel.xy, vec2f(level.reach)));
        light = cover + light * (1.0 - cover.a);
    }
    let own_light = textureLoad(own, min(texel.xy, textureDimensions(own) - 1u), 0);
    if all(texel.xy < textureDimensions(result)) {
        textureStore(result, texel.xy, min(mix(light, own_light, level.own_share), vec4f(LARGEST_HALF)));
    }
}
