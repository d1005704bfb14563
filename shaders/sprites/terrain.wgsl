// What the ground looks like, looked up cell by cell. Constants: TILED.

// What a letter of the map stands for.
struct Ground {
    first: u32,
    // Of frames; 0 is a void.
    count: u32,
    // 1 if the frames are animated, as water's do.
    ripples: u32,
    // Its colour with what stands on it, from too far away to draw that.
    distant: u32,
}

// Letters, four to a word; or one word for each cell of each layer of tiles.
@group(0) @binding(9) var cells: texture_2d<u32>;
// Tables of `Ground` and of floats.
@group(0) @binding(10) var grounds: texture_2d<u32>;
@group(0) @binding(11) var opacities: texture_2d<u32>;
// Repeats after NOISE_SIDE texels, and has the first row and column again at its end.
@group(0) @binding(12) var noise: texture_2d<f32>;

struct Surface {
    // Premultiplied sRGB.
    color: vec4f,
    relief: vec3f,
}

// From -0.5 to 0.5. `frequency` is a multiple of 1/16, so that the pattern repeats with the origin.
fn noise_at(point: vec2f, frequency: f32) -> vec4f {
    let wrapped = fract((point + vec2f(globals.origin & vec2i(1023))) * (frequency / NOISE_SIDE));
    return textureSampleLevel(noise, bilinear, (wrapped * NOISE_SIDE + 0.5) / (NOISE_SIDE + 1.0), 0.0) - 0.5;
}

fn ground_of(point: vec2f) -> Ground {
    let cell = clamp(vec2i(floor(point)) + globals.origin, vec2i(0), globals.map_size - 1);
    let index = u32(cell.y * globals.map_size.x + cell.x);
    let stored = entry(grounds, (word(cells, index >> 2u) >> ((index & 3u) * 8u)) & 0xffu);
    return Ground(stored.x, stored.y, stored.z, stored.w);
}

// Past the last mip level, a frame fades to its average colour by this weight.
fn beyond_mips(texels_per_pixel: vec2f) -> f32 {
    return saturate(max(texels_per_pixel.x, texels_per_pixel.y) / exp2(LAST_MIP) - 1.0);
}

fn letters(point: vec2f, pixel_size: vec2f, close: bool) -> Surface {
    // Domain warping: offset the lookup by noise, so that borders between grounds are ragged.
    let snapped = (floor(point * globals.density) + 0.5) / globals.density;
    let broad = noise_at(snapped, 1.25);
    let warped = snapped + 0.75 * broad.xy + 0.3 * noise_at(snapped, 7.0).xy;
    let ground = ground_of(warped);

    let variant = (cell_hash(vec2i(floor(point)) + globals.origin) >> 8u) + ground.ripples * globals.ripple;
    let frame = frame_at(ground.first + variant % max(ground.count, 1u));
    let rect = frame_rect(frame);
    let texels_per_pixel = pixel_size * rect.zw;
    let place = in_atlas(rect, fract(point) * rect.zw, texels_per_pixel);
    var surface = Surface(color_at(place), vec3f(0.0));
    // Patches of lighter and darker ground hide the repeats.
    var tone = 1.0 + 0.1 * broad.z + 0.22 * noise_at(snapped, 0.3125).w;
    if close {
        surface.relief = slope_at(place);
        let behind = ground_of(warped - vec2f(0.0, 0.07));
        tone *= select(1.0, 1.0 - 0.24 * globals.relief, behind.first != ground.first);
    } else {
        surface.color = mix(surface.color, unpack4x8unorm(frame.average), beyond_mips(texels_per_pixel));
        let distance = saturate(2.0 * min(pixel_size.x, pixel_size.y) / globals.distant_pixel - 1.0);
        surface.color = mix(surface.color, unpack4x8unorm(ground.distant), distance);
    }

    let on_map = point + vec2f(globals.origin);
    let outside = length(max(max(-on_map, on_map - vec2f(globals.map_size)), vec2f(0.0)));
    let presence = select(1.0 - smoothstep(0.0, FADE_MARGIN, outside), 0.0, ground.count == 0u);
    surface.color *= vec4f(vec3f(tone), 1.0) * presence;
    return surface;
}

// Layers blend on sRGB values, as they do in Tiled.
fn tiles(point: vec2f, pixel_size: vec2f) -> Surface {
    let cell = clamp(vec2i(floor(point)) + globals.origin, vec2i(0), globals.map_size - 1);
    let index = u32(cell.y * globals.map_size.x + cell.x);
    let stride = u32(globals.map_size.x * globals.map_size.y);
    var color = vec4f(0.0);
    for (var layer = 0u; layer < globals.layers; layer++) {
        let stored = word(cells, layer * stride + index);
        if stored == 0u {
            continue;
        }
        let flips = (vec3u(stored) & vec3u(1u << 31u, 1u << 30u, 1u << 29u)) != vec3u(0u);
        let mirrored = select(fract(point), 1.0 - fract(point), flips.xy);
        let frame = frame_at((stored & 0x1fffffffu) - 1u);
        let rect = frame_rect(frame);
        let texels_per_pixel = select(pixel_size, pixel_size.yx, flips.z) * rect.zw;
        let texel = select(mirrored, mirrored.yx, flips.z) * rect.zw;
        let sampled = color_at(in_atlas(rect, texel, texels_per_pixel));
        let tile = mix(sampled, unpack4x8unorm(frame.average), beyond_mips(texels_per_pixel));
        color = mix(color, tile + color * (1.0 - tile.a), bitcast<f32>(word(opacities, layer)));
    }
    return Surface(color, vec3f(0.0));
}

fn surface_at(point: vec2f, pixel_size: vec2f, close: bool) -> Surface {
    if TILED {
        return tiles(point, pixel_size);
    }
    return letters(point, pixel_size, close);
}
