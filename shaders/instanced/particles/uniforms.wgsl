// Where a layer's parameters lie when a dispatch has many: in a table, each `LayerParams` followed
// by its `Keys`. The compiler drops the loads that a pass does not use.

@group(0) @binding(0) var layers: texture_2d<u32>;

var<private> layer: LayerParams;
var<private> layer_texel: u32;

fn choose_layer(texel: u32) {
    layer_texel = texel;
    let sizes = float_entry(layers, texel + 6u);
    let limits = entry(layers, texel + 7u);
    layer.axis = float_entry(layers, texel);
    layer.across = float_entry(layers, texel + 1u);
    layer.second_across = float_entry(layers, texel + 2u);
    layer.measures = float_entry(layers, texel + 3u).xyz;
    layer.shape = entry(layers, texel + 3u).w;
    layer.measures_variance = float_entry(layers, texel + 4u);
    layer.gust = float_entry(layers, texel + 5u).xyz;
    layer.absorbs = float_entry(layers, texel + 5u).w;
    layer.radius = sizes.xy;
    layer.rim = sizes.z;
    layer.tick_seconds = sizes.w;
    layer.carry_limit = bitcast<f32>(limits.x);
    layer.ceiling = bitcast<f32>(limits.y);
    layer.aspect = bitcast<f32>(limits.z);
    layer.entries = limits.w;
    layer.flow = load_flow(texel + FLOW_TEXEL);
    layer.swirls = load_octaves(texel + SWIRLS_TEXEL);
    layer.wrinkles = load_octaves(texel + WRINKLES_TEXEL);
    let flickers = texel + FLICKERS_TEXEL;
    layer.flickers = array(load_wave(flickers, 0u), load_wave(flickers, 1u), load_wave(flickers, 2u), load_wave(flickers, 3u));
    layer.puffs = load_three(texel + PUFFS_TEXEL);
    layer.gusts = load_three(texel + GUSTS_TEXEL);
}

fn load_flow(texel: u32) -> FlowParams {
    let cells = entry(layers, texel);
    let scale = entry(layers, texel + 1u);
    let pace = float_entry(layers, texel + 2u);
    return FlowParams(bitcast<vec3f>(cells.xyz), cells.w, bitcast<vec3f>(scale.xyz), scale.w, pace.xyz, pace.w, entry(layers, texel + 3u).x);
}

fn load_wave(first: u32, index: u32) -> Wave {
    let texel = first + 3u * index;
    let slope = entry(layers, texel);
    let amplitude = float_entry(layers, texel + 1u);
    return Wave(bitcast<vec3f>(slope.xyz), slope.w, amplitude.xyz, amplitude.w, entry(layers, texel + 2u).x);
}

fn load_three(first: u32) -> array<Wave, 3> {
    return array(load_wave(first, 0u), load_wave(first, 1u), load_wave(first, 2u));
}

// Unrolled, or the loads could not be dropped.
fn load_octaves(first: u32) -> array<Wave, 15> {
    return array(
        load_wave(first, 0u), load_wave(first, 1u), load_wave(first, 2u),
        load_wave(first, 3u), load_wave(first, 4u), load_wave(first, 5u),
        load_wave(first, 6u), load_wave(first, 7u), load_wave(first, 8u),
        load_wave(first, 9u), load_wave(first, 10u), load_wave(first, 11u),
        load_wave(first, 12u), load_wave(first, 13u), load_wave(first, 14u),
    );
}

fn key_row(row: u32) -> vec4f {
    return float_entry(layers, layer_texel + KEYS_TEXEL + row);
}

fn draw_steps(row: u32) -> vec4u {
    return entry(layers, layer_texel + KEYS_TEXEL + VALUE_ROWS + row);
}

fn sheet_knot(index: u32) -> vec4f {
    return float_entry(layers, layer_texel + SHEET_AREAS_TEXEL + index);
}
