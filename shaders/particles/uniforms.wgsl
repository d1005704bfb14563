// Where a layer's parameters lie when a dispatch has only one layer.

@group(0) @binding(0) var<uniform> layer: LayerParams;
@group(0) @binding(21) var<uniform> keys: Keys;

fn choose_layer(texel: u32) {}

fn key_row(row: u32) -> vec4f {
    return keys.values[row];
}

fn draw_steps(row: u32) -> vec4u {
    return keys.steps[row];
}

fn sheet_knot(index: u32) -> vec4f {
    return layer.sheet_areas[index];
}
