// The light that reaches a point. Constants: WALLS.

// Where each bin's list starts in this same table, and then the lists of lights.
@group(0) @binding(7) var bins: texture_2d<u32>;
@group(0) @binding(8) var shadow_maps: texture_2d<f32>;
// Its third channel is the optical depth of smoke towards the sun.
@group(0) @binding(20) var smoke_shadow: texture_2d_array<f32>;

// Samples a light's polar shadow map: 1 is fully lit. `away` runs from the light to the receiver.
fn wall_visibility(index: u32, range: f32, away: vec2f, receiver: Receiver) -> f32 {
    let slant = away.y / max(abs(away.x) + abs(away.y), 1e-6);
    let turn = 0.25 * select(1.0 + slant, 3.0 - slant, away.x < 0.0);
    let far = max(length(away) - receiver.shadow_bias, 0.0);
    let reach = shadow_row_spacing(range);
    let row = 2.0 * far / (reach.x + sqrt(reach.x * reach.x + 4.0 * reach.y * far));
    let polar = vec2f(turn, saturate(row));
    let texel = vec2f(shadow_corner(index)) + 0.5 + polar * vec2f(globals.shadow_size - 1u);
    let uv = texel / vec2f(textureDimensions(shadow_maps));
    let lit = textureSampleLevel(shadow_maps, bilinear, uv, 0.0);
    let risen = saturate((receiver.probe.y - SHADOW_HEIGHTS.xyz) / (SHADOW_HEIGHTS.yzw - SHADOW_HEIGHTS.xyz));
    return lit.x + dot(lit.yzw - lit.xyz, risen);
}

struct Receiver {
    position: vec3f,
    normal: vec3f,
    // Wrap lighting: the share of the light that it gets when edge on.
    wrap: f32,
    // Where shadow maps are sampled. A wall offsets this along its normal to avoid shadow acne.
    probe: vec3f,
    // Moves that sample towards the light, in metres, so that light reaches into a wall drawn flat.
    shadow_bias: f32,
    // The light that sprites let through, for each channel of lights.
    sprite_visibility: vec3f,
}

fn firelight(receiver: Receiver) -> vec3f {
    let place = vec2i(floor((receiver.position.xz - globals.bin_corner) * globals.bins_per_metre));
    let bin = clamp(place, vec2i(0), globals.bin_count - 1);
    let first = u32(bin.y * globals.bin_count.x + bin.x);
    let end = word(bins, first + 1u);
    var sum = vec3f(0.0);
    for (var listed = word(bins, first); listed < end; listed++) {
        let index = word(bins, listed);
        let light = light_at(index);
        let to_light = light.position - receiver.position;
        let square = dot(to_light, to_light);
        let window = saturate(1.0 - square / (light.range * light.range));
        let facing = dot(receiver.normal, to_light) * inverseSqrt(square + 0.01);
        var share = window * window / (square + light.core);
        share *= max(mix(facing, 1.0, receiver.wrap), 0.0);
        share *= dot(receiver.sprite_visibility, vec3f(vec3u(light.channel) == vec3u(0u, 1u, 2u)));
        if WALLS && index < globals.shadowed {
            let away = receiver.probe.xz - light.position.xz;
            share *= wall_visibility(index, light.range, away, receiver);
        }
        sum += light.color * share;
    }
    return min(sum, vec3f(1e4));
}

// The share of the sun's light that smoke lets through to a point of the ground.
fn past_smoke(point: vec2f) -> f32 {
    let uv = (point - globals.smoke.xy) / max(globals.smoke.zw, vec2f(1e-9));
    let margin = 0.5 / vec2f(textureDimensions(smoke_shadow));
    if any(uv <= margin) || any(uv >= globals.smoke_used - margin) {
        return 1.0;
    }
    return exp(-textureSampleLevel(smoke_shadow, bilinear, uv, 0, 0.0).z);
}

// Level ground gets exactly the scene's `moon`.
fn moonlight(normal: vec3f) -> vec3f {
    return globals.moon * max(dot(normal, globals.to_moon) / globals.to_moon.y, 0.0);
}
