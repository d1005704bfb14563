// The lit ground, in one of two ways. Close up, `light_texels` shades in texture space and `magnify`
// draws the result. Where texels outnumber pixels, `light_pixels` finds the light in screen space at
// reduced resolution, and `minify` applies it to each pixel.

// What `silhouettes.wgsl` drew.
@group(0) @binding(13) var shadow_mask: texture_2d<f32>;
// What `light_texels` or `light_pixels` drew.
@group(0) @binding(14) var lit_ground: texture_2d<f32>;

// The height of walls, filtered so that it rises smoothly towards the base of one.
fn wall_height(point: vec2f) -> f32 {
    let on_map = point + vec2f(globals.origin);
    let inside = all(on_map > vec2f(0.0)) && all(on_map < vec2f(globals.map_size));
    let height = textureSampleLevel(heights, bilinear, on_map / vec2f(globals.map_size), 0.0).x;
    return select(0.0, TALLEST_WALL * height, inside);
}

fn ground_light(point: vec2f, normal: vec3f) -> vec3f {
    let uv = (point - globals.shaded.xy) / globals.shaded.zw;
    let within = all(abs(uv - 0.5) < vec2f(0.5));
    let shadows = select(vec4f(0.0), textureSampleLevel(shadow_mask, bilinear, uv, 0.0), within);
    // The moon's shadows fill the lower half of alpha, and contact shadows the upper.
    var occlusion = 1.0 - 0.62 * saturate(2.0 * shadows.a - 1.0);
    var moonlit = 1.0 - 0.8 * saturate(2.0 * shadows.a);
    var shadow_bias = 0.0;
    if WALLS && TILED {
        // Tiles have their own shading lit_ground in. The first metre of a wall is its face.
        let cell = clamp(vec2i(floor(point)) + globals.origin, vec2i(0), globals.map_size - 1);
        shadow_bias = select(0.0, 1.0, textureLoad(heights, cell, 0).x > 0.0);
    } else if WALLS {
        occlusion *= 1.0 - 0.55 * saturate(wall_height(point));
        let to_moon = globals.to_moon.xz / globals.to_moon.y;
        let over = max(wall_height(point + 0.6 * to_moon) - 0.6, wall_height(point + 1.3 * to_moon) - 1.3);
        moonlit *= 1.0 - 0.85 * saturate(1.5 * over + 0.2 * saturate(over + 0.6));
    }
    let position = vec3f(point.x, 0.0, point.y);
    let fire = firelight(Receiver(position, normal, 0.42, position, shadow_bias, 1.0 - shadows.rgb));
    return occlusion * (globals.ambient + moonlit * past_smoke(point) * moonlight(normal) + fire);
}

fn shade_surface(burnt: Burnt, light: vec3f) -> vec4f {
    let surface = burnt.surface;
    let albedo = decode_srgb(surface.color.rgb);
    return vec4f(albedo * max(light, vec3f(2.0 * surface.relief.z)) + burnt.glow, surface.color.a);
}

fn ground_under(pixel: vec2f) -> vec2f {
    let point = globals.to_ground * vec3f(pixel, 1.0);
    // Past the horizon, clamp to the farthest ground.
    return clamp(point.xy / max(point.z, 1e-9), globals.seen.xy, globals.seen.xy + globals.seen.zw);
}

@vertex
fn cover_target(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return full_screen(index);
}

@fragment
fn light_texels(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let point = globals.seen.xy + texel.xy / globals.density;
    let surface = surface_at(point, vec2f(0.0), true);
    let slope = surface.relief.xy * globals.relief;
    return shade_surface(burn(surface, point, vec2f(0.0)), ground_light(point, normalize(vec3f(slope.x, 1.0, slope.y))));
}

@fragment
fn light_pixels(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return vec4f(ground_light(ground_under(texel.xy * globals.coarseness), vec3f(0.0, 1.0, 0.0)), 1.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let point = globals.seen.xy + quad_corner(index) * globals.seen.zw;
    return globals.to_clip * vec4f(point.x, 0.0, point.y, 1.0);
}

@fragment
fn magnify(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = (ground_under(pixel.xy) - globals.seen.xy) * globals.density;
    let inside = min(sharpen(texel, fwidth(texel)), globals.seen.zw * globals.density - 0.5);
    return textureSampleLevel(lit_ground, bilinear, inside / vec2f(textureDimensions(lit_ground)), 0.0);
}

@fragment
fn minify(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let point = ground_under(pixel.xy);
    let uv = pixel.xy / (globals.coarseness * vec2f(textureDimensions(lit_ground)));
    let light = textureSampleLevel(lit_ground, bilinear, uv, 0.0).rgb;
    let pixel_size = fwidth(point);
    return shade_surface(burn(surface_at(point, pixel_size, false), point, pixel_size), light);
}
