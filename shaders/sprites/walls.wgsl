// The exposed faces of walls, one quad each.

struct Face {
    // Counted from the map's first.
    cell: vec2i,
    bottom: f32,
    top: f32,
    // 0 to 3 look east, south, west and north; 4 looks up.
    side: u32,
    // A bit for each of those four sides that is higher than its neighbour.
    exposed_edges: u32,
    // The variants to choose from.
    first: u32,
    count: u32,
}

@group(0) @binding(9) var<storage> faces: array<Face>;

// Tiles up one metre of a side. Seen from above at an angle, their texels then look square.
const TILES_PER_METRE = 0.75;
// Tops are darker than the floor, so that a map reads from above.
const TOP_TONE = 0.55;

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    // In tiles, rightwards and downwards.
    @location(1) place: vec2f,
    @location(2) @interpolate(flat) normal: vec3f,
    // The hash of the face, its exposed edges, and its variants.
    @location(3) @interpolate(flat) style: vec4u,
    @location(4) @interpolate(flat) top: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let face = faces[instance];
    let corner = quad_corner(index);
    let cell = vec2f(face.cell - globals.origin);
    var out: Varyings;
    if face.side == TOP {
        out.normal = vec3f(0.0, 1.0, 0.0);
        out.position = vec3f(cell.x + corner.x, face.top, cell.y + corner.y);
        out.place = corner;
    } else {
        let sign = 1.0 - f32(face.side & 2u);
        let outward = select(vec2f(sign, 0.0), vec2f(0.0, sign), (face.side & 1u) == 1u);
        let point = cell + 0.5 + 0.5 * outward + (corner.x - 0.5) * vec2f(outward.y, -outward.x);
        out.normal = vec3f(outward.x, 0.0, outward.y);
        out.position = vec3f(point.x, select(face.bottom, face.top, corner.y > 0.5), point.y);
        out.place = vec2f(corner.x, -TILES_PER_METRE * out.position.y);
    }
    out.style = vec4u(cell_hash(face.cell) + face.side, face.exposed_edges, face.first, face.count);
    out.top = face.top;
    let drawn = out.position * vec3f(1.0, globals.wall_rise, 1.0);
    let faces_eye = dot(out.normal, globals.eye.xyz - drawn * globals.eye.w) > 0.0;
    out.pixel = select(vec4f(0.0, 0.0, 0.0, 1.0), globals.to_clip * vec4f(drawn, 1.0), faces_eye);
    return out;
}

// The last variant is the striking one, such as ivy, so it comes up half as often.
fn variant(bits: u32, count: u32) -> u32 {
    return (bits >> 8u) % (2u * count - 1u) / 2u;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let is_top = in.normal.y > 0.5;
    let row = select(floor(in.place.y), 0.0, is_top);
    let bits = hash(in.style.x + 8u * bitcast<u32>(i32(row)));
    let rect = frame_rect(frame_at(in.style.z + variant(bits, in.style.w)));
    let pixel_size = fwidth(in.place);
    let place = in_atlas(rect, vec2f(in.place.x, in.place.y - row) * rect.zw, pixel_size * rect.zw);
    let relief = slope_at(place);

    let rightward = select(vec3f(in.normal.z, 0.0, -in.normal.x), vec3f(1.0, 0.0, 0.0), is_top);
    let downward = select(vec3f(0.0, -1.0, 0.0), vec3f(0.0, 0.0, 1.0), is_top);
    let normal = normalize(in.normal + relief.x * rightward + relief.y * downward);
    let shadow_position = in.position + 0.3 * in.normal;
    let fire = firelight(Receiver(in.position, normal, 0.3, shadow_position, 0.0, vec3f(1.0)));

    // Highlight exposed edges, and darken the base as ambient occlusion would.
    let exposed = (vec4u(in.style.y) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
    let gaps = select(vec4f(1.0), vec4f(1.0 - in.place, in.place), exposed);
    let gap = select(in.top - in.position.y, min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)), is_top);
    let edge = saturate((0.06 - gap) / max(max(pixel_size.x, pixel_size.y), 1e-4) + 0.5);
    let occlusion = mix(select(0.5 + 0.5 * saturate(in.position.y * 1.1), TOP_TONE, is_top), 1.5, edge);

    let light = occlusion * (globals.ambient + moonlight(normal) + fire);
    return vec4f(decode_srgb(color_at(place).rgb) * max(light, vec3f(2.0 * relief.z)), 1.0);
}
