// Turns a depth buffer of any convention into metres in front of the camera.

struct Unproject {
    from_clip: mat4x4f,
    // Where the view lies in the depth buffer, and its size.
    corner: vec2i,
    size: vec2f,
    // 1 if the camera looks along +z, -1 along -z.
    forward: f32,
    // Pixels along each side of one of the fire's.
    shrink: i32,
}

@group(0) @binding(0) var<uniform> unproject: Unproject;
@group(0) @binding(1) var depth: texture_2d<f32>;
@group(0) @binding(2) var multisampled_depth: texture_multisampled_2d<f32>;
@group(0) @binding(3) var distances: texture_2d<u32>;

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

// Depths that differ by more than this share lie on two sides of an edge.
const EDGE = 0.1;

// One distance for a block. At an edge, the nearest and the farthest take turns as on a chessboard,
// so that each side finds fire that was drawn for it.
@fragment
fn reduce(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
    let block = vec2i(pixel.xy);
    var nearest = 3e38;
    var farthest = -3e38;
    for (var index = 0; index < unproject.shrink * unproject.shrink; index++) {
        let within = vec2i(index % unproject.shrink, index / unproject.shrink);
        let texel = min(block * unproject.shrink + within, vec2i(unproject.size) - 1);
        let seen = bitcast<f32>(textureLoad(distances, texel, 0).x);
        nearest = min(nearest, seen);
        farthest = max(farthest, seen);
    }
    let in_turn = select(nearest, farthest, ((block.x + block.y) & 1) == 1);
    let is_edge = farthest - nearest > EDGE * abs(nearest);
    return vec4u(bitcast<u32>(select(0.5 * (nearest + farthest), in_turn, is_edge)));
}

// The least distance in a tile.
@fragment
fn nearest(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
    let last = vec2u(textureDimensions(distances)) - 1u;
    var least = 3e38;
    for (var index = 0u; index < DEPTH_TILE * DEPTH_TILE; index++) {
        let texel = vec2u(pixel.xy) * DEPTH_TILE + vec2u(index % DEPTH_TILE, index / DEPTH_TILE);
        least = min(least, bitcast<f32>(textureLoad(distances, min(texel, last), 0).x));
    }
    return vec4u(bitcast<u32>(least));
}
