// The overlays: strokes, cells and digits, flat on the ground.

struct OverlayShape {
    start: vec2f,
    end: vec2f,
    // Half the width of a stroke, the side of a square or the height of a digit.
    radius: f32,
    // STROKE, CELL, OUTLINE, or DIGIT plus its value.
    kind: u32,
    // sRGB and opacity.
    color: u32,
}

@group(0) @binding(7) var<storage> overlays: array<OverlayShape>;

struct Varyings {
    @builtin(position) pixel: vec4f,
    // From the middle of the shape, along it and across it.
    @location(0) place: vec2f,
    // Half its length, and its radius.
    @location(1) @interpolate(flat) extent: vec2f,
    @location(2) @interpolate(flat) style: vec2u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let shape = overlays[instance];
    let half = 0.5 * distance(shape.start, shape.end);
    let along = select(vec2f(1.0, 0.0), (shape.end - shape.start) / max(2.0 * half, 1e-6), half > 1e-4);
    let place = (2.0 * quad_corner(index) - 1.0) * (vec2f(half, 0.0) + shape.radius + 0.05);
    let point = 0.5 * (shape.start + shape.end) + place.x * along + place.y * vec2f(-along.y, along.x);
    let pixel = globals.to_clip * vec4f(point.x, 0.0, point.y, 1.0);
    return Varyings(pixel, place, vec2f(half, shape.radius), vec2u(shape.kind, shape.color));
}

// Three dots by five; each octal digit is a row, from the top.
fn digit(value: u32, place: vec2f) -> f32 {
    var glyphs = array(0x7b6fu, 0x2c97u, 0x73e7u, 0x73cfu, 0x5bc9u, 0x79cfu, 0x79efu, 0x7249u, 0x7befu, 0x7bcfu);
    let spot = vec2i(floor(place * 2.5 + vec2f(1.5, 2.5)));
    let inside = all(spot >= vec2i(0)) && all(spot < vec2i(3, 5));
    let bit = u32(clamp(14 - 3 * spot.y - spot.x, 0, 14));
    return select(0.0, f32((glyphs[min(value, 9u)] >> bit) & 1u), inside);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let pixel_size = max(length(fwidth(in.place)) * 0.7, 1e-5);
    let square = max(abs(in.place.x), abs(in.place.y)) - in.extent.y;
    var outside = length(vec2f(max(abs(in.place.x) - in.extent.x, 0.0), in.place.y)) - in.extent.y;
    outside = select(outside, square, in.style.x == CELL);
    outside = select(outside, abs(square + 0.025) - 0.025, in.style.x == OUTLINE);
    var cover = saturate(0.5 - outside / pixel_size);
    if in.style.x >= DIGIT {
        cover = digit(in.style.x - DIGIT, in.place / in.extent.y);
    }
    let color = unpack4x8unorm(in.style.y);
    return vec4f(1.4 * decode_srgb(color.rgb), 1.0) * color.a * cover;
}
