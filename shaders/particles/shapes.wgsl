// Where in each kind of shape a particle is born. `site_in_shape` calls the layer's own.

const GOLDEN_TURN = 0.381966;

// What a particle has drawn for its shape.
struct ShapeDraw {
    // In the unit cube.
    u: vec3f,
    radius: f32,
    measures: vec3f,
    fire_seed: u32,
}

struct Site {
    place: vec3f,
    outward: vec3f,
}

fn draw_shape(id: Identity, fire_seed: u32) -> ShapeDraw {
    let radius = layer.radius.x + layer.radius.y * draw_signed(id, DRAW_RADIUS);
    let measures = layer.measures.xyz + layer.measures_variance.xyz * draw_signed3(id, DRAW_MEASURES);
    return ShapeDraw(0.5 + 0.5 * draw_signed3(id, DRAW_SHAPE), max(radius, 0.0), max(measures, vec3f(0.0)), fire_seed);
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
    let centre = from_middle * round_axis(ring * GOLDEN_TURN + unit(s.fire_seed));
    return Site(centre + s.radius * round_axis(along), round_axis(along));
}
