// The lit ground, in one of two ways. Close up, `paint` lights each texel of the art once, and
// `magnify` shows them. Where texels outnumber pixels, `illuminate` finds the light at a reduced
// resolution, and `minify` applies it to each pixel.

// What `casts.wgsl` drew.
@group(0) @binding(13) var shade: texture_2d<f32>;
// What `paint` or `illuminate` drew.
@group(0) @binding(14) var painted: texture_2d<f32>;

// Blended between cells, so it rises towards the foot of a wall.
fn wall_near(point: vec2f) -> f32 {
    let on_map = point + vec2f(stage.origin);
    let inside = all(on_map > vec2f(0.0)) && all(on_map < vec2f(stage.map_size));
    let height = textureSampleLevel(heights, bilinear, on_map / vec2f(stage.map_size), 0.0).x;
    return select(0.0, TALLEST * height, inside);
}

fn ground_light(point: vec2f, normal: vec3f) -> vec3f {
    let uv = (point - stage.shaded.xy) / stage.shaded.zw;
    let within = all(abs(uv - 0.5) < vec2f(0.5));
    let shadows = select(vec4f(0.0), textureSampleLevel(shade, bilinear, uv, 0.0), within);
    // The moon's shadows fill the lower half of alpha, and contact shadows the upper.
    var open = 1.0 - 0.62 * saturate(2.0 * shadows.a - 1.0);
    var moonlit = 1.0 - 0.8 * saturate(2.0 * shadows.a);
    var sunk = 0.0;
    if WALLS && TILED {
        // Tiles have their own shading painted in. The first metre of a wall is its face.
        let cell = clamp(vec2i(floor(point)) + stage.origin, vec2i(0), stage.map_size - 1);
        sunk = select(0.0, 1.0, textureLoad(heights, cell, 0).x > 0.0);
    } else if WALLS {
        open *= 1.0 - 0.55 * saturate(wall_near(point));
        let way = TO_MOON.xz / TO_MOON.y;
        let over = max(wall_near(point + 0.6 * way) - 0.6, wall_near(point + 1.3 * way) - 1.3);
        moonlit *= 1.0 - 0.85 * saturate(1.5 * over + 0.2 * saturate(over + 0.6));
    }
    let position = vec3f(point.x, 0.0, point.y);
    let fire = firelight(Receiver(position, normal, 0.42, position, sunk, 1.0 - shadows.rgb));
    return open * (stage.ambient + moonlit * moonlight(normal) + fire);
}

fn lit_soil(soil: Soil, light: vec3f) -> vec4f {
    let albedo = decode_srgb(soil.color.rgb);
    let behind = stage.background * (1.0 - soil.color.a);
    return vec4f(albedo * max(light, vec3f(2.0 * soil.relief.z)) + behind, 1.0);
}

fn ground_under(pixel: vec2f) -> vec2f {
    let point = stage.to_ground * vec3f(pixel, 1.0);
    // Past the horizon, the farthest ground stands in.
    return clamp(point.xy / max(point.z, 1e-9), stage.seen.xy, stage.seen.xy + stage.seen.zw);
}

@vertex
fn whole(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return full_screen(index);
}

@fragment
fn paint(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let point = stage.seen.xy + texel.xy / stage.density;
    let soil = soil_at(point, vec2f(0.0), true);
    let slope = soil.relief.xy * stage.relief;
    return lit_soil(soil, ground_light(point, normalize(vec3f(slope.x, 1.0, slope.y))));
}

@fragment
fn illuminate(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return vec4f(ground_light(ground_under(texel.xy * stage.coarseness), vec3f(0.0, 1.0, 0.0)), 1.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let point = stage.seen.xy + quad_corner(index) * stage.seen.zw;
    return stage.to_clip * vec4f(point.x, 0.0, point.y, 1.0);
}

@fragment
fn magnify(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = (ground_under(pixel.xy) - stage.seen.xy) * stage.density;
    let inside = min(sharpen(texel, fwidth(texel)), stage.seen.zw * stage.density - 0.5);
    return textureSampleLevel(painted, bilinear, inside / vec2f(textureDimensions(painted)), 0.0);
}

@fragment
fn minify(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let point = ground_under(pixel.xy);
    let uv = pixel.xy / (stage.coarseness * vec2f(textureDimensions(painted)));
    let light = textureSampleLevel(painted, bilinear, uv, 0.0).rgb;
    return lit_soil(soil_at(point, fwidth(point), false), light);
}
