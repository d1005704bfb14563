// Ground that a spreading fire has crossed. Constants: SCORCHED.

// For each cell, how black it is and how hot.
@group(0) @binding(15) var scorch: texture_2d<f32>;

struct Burnt {
    surface: Surface,
    glow: vec3f,
}

// `pixel_size` is in metres. Embers smaller than a pixel blur into an even glow.
fn burn(unburnt: Surface, point: vec2f, pixel_size: vec2f) -> Burnt {
    if !SCORCHED {
        return Burnt(unburnt, vec3f(0.0));
    }
    // Warped as the borders between grounds are, so that a burn stops exactly at them.
    let snapped = (floor(point * globals.density) + 0.5) / globals.density;
    let broad = noise_at(snapped, 1.25);
    let fine = noise_at(snapped, 7.0);
    let warped = snapped + 0.75 * broad.xy + 0.3 * fine.xy;
    let state = textureSampleLevel(scorch, bilinear, (warped - globals.scorched.xy) / globals.scorched.zw, 0.0).xy;
    let charred = smoothstep(0.4, 0.55, state.x + 0.2 * fine.w);
    // Grass withers just ahead of the flames.
    let withered = mix(unburnt.color.rgb, vec3f(1.1, 0.8, 0.45) * luminance(unburnt.color.rgb), saturate(2.5 * state.x));
    let ash = saturate(3.0 * (broad.w + 0.7 * fine.w) - 0.5);
    let black = (charcoal(unburnt.color.rgb) + 0.08 * ash) * unburnt.color.a;
    let color = vec4f(mix(withered, black, charred), unburnt.color.a);

    // As the ground cools, ever fewer of its texels glow.
    let grain = fine.z + 0.6 * broad.z + 0.5 * noise_at(snapped, 15.0).w;
    let breath = 0.06 * sin(6.2831853 * (globals.ember_phase + 3.0 * broad.w));
    let near = saturate(1.7 * (grain + breath + 0.85 * state.y * state.y - 0.62)) * saturate(5.0 * state.y);
    let heat = mix(near, 0.5 * state.y * state.y * (1.0 + broad.z), saturate(4.0 * min(pixel_size.x, pixel_size.y) - 0.3));
    return Burnt(Surface(color, unburnt.relief), ember_light(heat) * charred * color.a);
}
