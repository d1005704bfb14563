// Births on a mesh or a picture. `Entry` is described in `surface/mod.rs`.

// The entries, two texels each, and then a mesh's vertices.
@group(0) @binding(30) var surface: texture_2d<u32>;

struct Entry {
    start: vec2f,
    way: vec2f,
    corners: vec3u,
    tag: u32,
}

fn entry_at(index: u32) -> Entry {
    let first = float_entry(surface, 2u * index);
    let second = entry(surface, 2u * index + 1u);
    return Entry(first.xy, first.zw, second.xyz, second.w);
}

fn column_of(u: f32) -> u32 {
    return min(u32(i32(u * f32(i32(layer.entries)))), layer.entries - 1u);
}

// A triangle by its area, or a pixel by its alpha.
fn weighted_entry(id: Identity) -> Entry {
    let index = column_of(draw_unit(id, DRAW_SHAPE));
    let column = entry_at(index).way;
    return entry_at(select(u32(i32(column.y)), index, unit(hash(id.birth ^ hash(id.seed))) < column.x));
}

// A point of a curve, in `start`.
fn curve_entry(id: Identity) -> Entry {
    let u = draw_unit(id, DRAW_SHAPE);
    var found = entry_at(column_of(u));
    found.start += found.way * fract(u * f32(i32(layer.entries)));
    return found;
}

fn color_of(pixel: Entry) -> vec3f {
    return decode_srgb(unpack4x8unorm(pixel.tag).rgb);
}
