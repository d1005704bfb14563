// Where in each kind of shape a particle is born. `site_in_shape` calls the layer's own.

const GOLDEN_TURN = 0.381966;

// What a particle has drawn for its shape.
struct ShapeDraw {
    // In the unit cube.
    u: vec3f,
    radius: f32,
    measures: vec3f,
    id: Identity,
    // The tick of the birth, and the fire's seed.
    time: vec2u,
    // `Pose.vertices` at the end and the start of that tick, and how much earlier than its end it is.
    vertices: vec2u,
    early: f32,
}

@group(0) @binding(31) var moved_vertices: texture_2d<u32>;

struct Site {
    place: vec3f,
    outward: vec3f,
}

fn draw_shape(id: Identity, time: vec2u, vertices: vec2u, early: f32) -> ShapeDraw {
    let radius = layer.radius.x + layer.radius.y * draw_signed(id, DRAW_RADIUS);
    let measures = layer.measures + layer.measures_variance.xyz * draw_signed3(id, DRAW_MEASURES);
    return ShapeDraw(0.5 + 0.5 * draw_signed3(id, DRAW_SHAPE), max(radius, 0.0), max(measures, vec3f(0.0)), id, time, vertices, early);
}

// Uniform over the cap of the unit sphere where the height along the axis is above `lowest`.
fn on_cap(turns: f32, u: f32, lowest: f32) -> vec3f {
    let height = mix(1.0, lowest, u);
    return height * layer.axis.xyz + sqrt(saturate(1.0 - height * height)) * round_axis(turns);
}

fn site_in_point(s: ShapeDraw) -> Site {
    return Site(vec3f(0.0), on_cap(s.u.x, s.u.y, -1.0));
}

fn site_in_box(s: ShapeDraw) -> Site {
    return Site((s.u - 0.5) * s.measures, layer.axis.xyz);
}

fn site_in_disc(s: ShapeDraw) -> Site {
    return Site(s.radius * sqrt(s.u.y) * round_axis(s.u.x), round_axis(s.u.x));
}

fn site_in_ring(s: ShapeDraw) -> Site {
    return Site(s.radius * round_axis(s.u.x), round_axis(s.u.x));
}

fn site_in_shell(s: ShapeDraw) -> Site {
    let outward = on_cap(s.u.x, s.u.y, -1.0);
    return Site(s.radius * outward, outward);
}

fn site_in_ball(s: ShapeDraw) -> Site {
    let outward = on_cap(s.u.x, s.u.y, -1.0);
    return Site(s.radius * pow(max(s.u.z, 1e-9), 1.0 / 3.0) * outward, outward);
}

fn site_in_cone(s: ShapeDraw) -> Site {
    let half_chord = sine(min(s.measures.x / 720.0, 0.25));
    return Site(site_in_disc(s).place, on_cap(s.u.x, s.u.y, 1.0 - 2.0 * half_chord * half_chord));
}

fn site_in_line(s: ShapeDraw) -> Site {
    return Site((s.u.x - 0.5) * s.measures.x * layer.across.xyz, layer.axis.xyz);
}

fn site_in_sheets(s: ShapeDraw) -> Site {
    // One draw picks both the ring and the place on it, which keeps each sheet evenly covered.
    let along = s.u.x * s.measures.x;
    let ring = floor(along);
    let from_middle = s.measures.y * sqrt((ring + 0.25) / (s.measures.x - 0.75));
    let centre = from_middle * round_axis(ring * GOLDEN_TURN + unit(s.time.y));
    return Site(centre + s.radius * round_axis(along), round_axis(along));
}

fn site_in_hollow_box(s: ShapeDraw) -> Site {
    let areas = s.measures.yzx * s.measures.zxy;
    let pick = fract(2.0 * s.u.x) * (areas.x + areas.y + areas.z);
    let face = vec3f(f32(pick < areas.x), f32(pick >= areas.x && pick < areas.x + areas.y), f32(pick >= areas.x + areas.y));
    let outward = face * select(-1.0, 1.0, s.u.x >= 0.5);
    let within = vec3f(s.u.y, select(s.u.z, s.u.y, face.x > 0.0), s.u.z) - 0.5;
    return Site((within * (1.0 - face) + 0.5 * outward) * s.measures, outward);
}

fn vertex_in(moved: u32, index: u32) -> vec3f {
    if moved == 0u {
        return float_entry(surface, 2u * layer.entries + index).xyz;
    }
    return float_entry(moved_vertices, moved - 1u + index).xyz;
}

fn vertex_at_birth(s: ShapeDraw, index: u32) -> vec3f {
    let after = vertex_in(s.vertices.x, index);
    if s.vertices.x == s.vertices.y {
        return after * s.measures.x;
    }
    return mix(after, vertex_in(s.vertices.y, index), s.early) * s.measures.x;
}

// At `within` in a triangle's own coordinates, moved by as much of `shift` as stays on it.
fn on_triangle(s: ShapeDraw, corners: vec3u, within: vec2f, shift: vec3f) -> Site {
    let origin = vertex_at_birth(s, corners.x);
    let first = vertex_at_birth(s, corners.y) - origin;
    let second = vertex_at_birth(s, corners.z) - origin;
    let normal = cross(first, second);
    let square = max(dot(normal, normal), 1e-30);
    let moved = within + vec2f(dot(cross(shift, second), normal), dot(cross(first, shift), normal)) / square;
    let weights = max(vec3f(moved, 1.0 - moved.x - moved.y), vec3f(0.0));
    let kept = weights.xy / (weights.x + weights.y + weights.z);
    let outward = normal * inverseSqrt(square);
    return Site(origin + kept.x * first + kept.y * second + s.measures.y * outward, outward);
}

fn site_in_mesh(s: ShapeDraw) -> Site {
    return on_triangle(s, weighted_entry(s.id).corners, sqrt(s.u.y) * vec2f(1.0 - s.u.z, s.u.z), vec3f(0.0));
}

// The share of its radius by which a patch wanders.
const WANDER = 0.4;

fn site_in_patches(s: ShapeDraw) -> Site {
    let piece = curve_entry(s.id);
    // The gusts' waves are slow, and they close a loop.
    let time = vec2u(s.time.x, s.time.y + hash(piece.tag));
    let here = vec3f(0.0);
    let turns = vec3f(phase(layer.gusts[1], here, time), phase(layer.gusts[0], here, time), phase(layer.gusts[1], here, time) + 0.25);
    return on_triangle(s, piece.corners, piece.start, WANDER * s.measures.z * vec3f(wave(turns.x), wave(turns.y), wave(turns.z)));
}

fn site_in_image(s: ShapeDraw) -> Site {
    let pixel = weighted_entry(s.id);
    let depth = unit(hash(s.id.birth ^ s.id.seed)) - 0.5;
    return Site(vec3f(pixel.start + (s.u.yz - 0.5) * bitcast<vec2f>(pixel.corners.xy), depth * s.measures.z), vec3f(0.0, 0.0, 1.0));
}

// It has no thickness, which would scatter a sheet.
fn site_in_outline(s: ShapeDraw) -> Site {
    return Site(vec3f(curve_entry(s.id).start, 0.0), vec3f(0.0, 0.0, 1.0));
}
