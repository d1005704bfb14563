// Reading the arrays that `table.rs` keeps in textures.

// Sixteen bytes of a table.
fn entry(table: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(table, vec2u(index % TABLE_ROW_TEXELS, index / TABLE_ROW_TEXELS), 0);
}

fn float_entry(table: texture_2d<u32>, index: u32) -> vec4f {
    return bitcast<vec4f>(entry(table, index));
}

// Four bytes of a table.
fn word(table: texture_2d<u32>, index: u32) -> u32 {
    let four = entry(table, index / 4u);
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}
