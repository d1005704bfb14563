// Stretches the picture over the viewport. It follows `common.wgsl`.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let position = full_screen(index);
    return Corner(position, position.xy * vec2f(0.5, -0.5) + 0.5);
}

@fragment
fn plain(in: Corner) -> @location(0) vec4f {
    return vec4f(textureSampleLevel(picture, bilinear, in.uv, 0.0).rgb, 1.0);
}

// For a surface that encodes what it is given. The picture is encoded already.
@fragment
fn decoded(in: Corner) -> @location(0) vec4f {
    return vec4f(decode_srgb(textureSampleLevel(picture, bilinear, in.uv, 0.0).rgb), 1.0);
}
