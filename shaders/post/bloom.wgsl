// The glow round bright light: a chain of ever smaller pictures, summed on the way back up.

struct BloomWeights {
    // Of this level's own light, and of the coarser levels'.
    weights: vec2f,
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var covering: texture_2d<f32>;
@group(0) @binding(2) var coarser: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;
@group(0) @binding(4) var result: texture_storage_2d<rgba16float, write>;
@group(0) @binding(5) var<uniform> glow: BloomWeights;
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

fn four_taps(picture: texture_2d<f32>, texel: vec2u, reach: f32) -> vec4f {
    return taps_at(picture, texel, vec2f(reach));
}

fn store(texel: vec2u, light: vec4f) {
    if all(texel < textureDimensions(result)) {
        textureStore(result, texel, min(light, vec4f(LARGEST_HALF)));
    }
}

// From the fire's full picture to the finest level.
@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) texel: vec3u) {
    var light = finite(four_taps(source, texel.xy, 0.25));
    if SMOKE {
        light = through_smoke(light, finite(four_taps(smoke, texel.xy, 0.25)));
    }
    if COVERED {
        let cover = finite(four_taps(covering, texel.xy, 0.25));
        light = cover + light * (1.0 - cover.a);
    }
    store(texel.xy, light);
}

@compute @workgroup_size(8, 8)
fn shrink(@builtin(global_invocation_id) texel: vec3u) {
    store(texel.xy, four_taps(source, texel.xy, 0.4));
}

@compute @workgroup_size(8, 8)
fn enlarge(@builtin(global_invocation_id) texel: vec3u) {
    let own = textureLoad(source, min(texel.xy, textureDimensions(source) - 1u), 0);
    var wider = four_taps(coarser, texel.xy, 1.0);
    // Diagonal taps alone leave a square halo, which the wide levels would show.
    if ROUND {
        wider = mix(wider, taps_at(coarser, texel.xy, vec2f(2.2, 0.0)), 0.4);
    }
    store(texel.xy, glow.weights.x * own + glow.weights.y * wider);
}
