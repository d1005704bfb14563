// The acceleration that each force gives. `accelerations` sums those that a layer has. `Forces`
// has a field for each key of the motion group, as this particle drew it.

struct Moving {
    // From where the emitter stood at the particle's birth.
    place: vec3f,
    velocity: vec3f,
    axis: vec3f,
    tick_seconds: f32,
}

fn direction_of(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-20));
}

fn pull(f: Forces, m: Moving) -> vec3f {
    // Any stiffer, and steps of this length would feed the oscillation.
    let stiffness = min(f.pull, 1.0 / (m.tick_seconds * m.tick_seconds));
    return -stiffness * (m.place - dot(m.place, m.axis) * m.axis);
}

fn radial(f: Forces, m: Moving) -> vec3f {
    return f.radial * direction_of(m.place);
}

fn tangential(f: Forces, m: Moving) -> vec3f {
    return f.tangential * cross(m.axis, direction_of(m.place));
}

fn attractor(f: Forces, m: Moving) -> vec3f {
    let toward = f.attractor_position - m.place;
    return f.attractor_strength * toward * inverseSqrt(dot(toward, toward) + f.attractor_radius * f.attractor_radius);
}
