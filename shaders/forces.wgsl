// The forces that a particle keeps for life.
// Constants: VARYING_FORCES.

fn force_term(id: Identity, index: u32, spread: vec2f) -> f32 {
    if VARYING_FORCES {
        return draw(id, index, spread);
    }
    return spread.x;
}

fn force_over_mass(id: Identity) -> vec3f {
    var force = layer.force.xyz;
    if VARYING_FORCES {
        force += layer.force_variance.xyz * draw_signed3(id, DRAW_FORCE);
    }
    return force / force_term(id, DRAW_MASS, layer.mass);
}

// Where `step.wgsl` would take a particle of constant acceleration from its birth: by a step for
// the fraction of `ticks`, and then by whole ones.
fn fly(birth: State, id: Identity, ticks: f32) -> State {
    let buoyancy = layer.curves[CURVE_BUOYANCY].mean[0].x;
    let acceleration = force_over_mass(id) + vec3f(0.0, buoyancy, 0.0);
    let dt = layer.tick_seconds;
    let whole = floor(ticks);
    let fall = (fract(ticks) * ticks + 0.5 * whole * (whole + 1.0)) * dt * dt;
    var now = birth;
    now.place += birth.velocity * (ticks * dt) + acceleration * fall;
    now.velocity += acceleration * (ticks * dt);
    return now;
}
