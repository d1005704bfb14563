// Turns a depth buffer of any convention into metres in front of the camera.

struct Unproject {
    from_clip: mat4x4f,
    // Where the view lies in the depth buffer, and its size.
    corner: vec2i,
    size: vec2f,
    // 1 if the camera looks along +z, -1 along -z.
    forward: f32,
}

@group(0) @binding(0) var<uniform> unproject: Unproject;
@group(0) @binding(1) var depth: texture_2d<f32>;
@group(0) @binding(2) var multisampled_depth: texture_multisampled_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return full_screen(index);
}

fn metres(pixel: vec2f, stored: f32) -> vec4u {
    let on_screen = (pixel / unproject.size - 0.5) * vec2f(2.0, -2.0);
    let seen = unproject.from_clip * vec4f(on_screen, stored, 1.0);
    return vec4u(bitcast<u32>(unproject.forward * seen.z / max(abs(seen.w), 1e-20)));
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
    return metres(pixel.xy, textureLoad(depth, vec2i(pixel.xy) + unproject.corner, 0).x);
}

@fragment
fn multisampled(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
    let stored = textureLoad(multisampled_depth, vec2i(pixel.xy) + unproject.corner, 0).x;
    return metres(pixel.xy, stored);
}
