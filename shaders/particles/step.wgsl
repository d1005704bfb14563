// Advances particles to the present tick: by one step when playing, from birth when seeking.

@group(0) @binding(5) var<storage, read_write> pool: array<Slot>;

struct Octave {
    first: Wave,
    second: Wave,
    third: Wave,
}

fn octave(index: u32) -> Octave {
    return Octave(layer.swirls[3u * index], layer.swirls[3u * index + 1u], layer.swirls[3u * index + 2u]);
}

fn swirl(w: Wave, place: vec3f, time: vec2u) -> vec3f {
    return w.amplitude * wave(phase(w, place, time));
}

// Each wave moves the air across its own direction of travel, so the sum has no divergence.
fn swirls(octave: Octave, index: u32, place: vec3f, time: vec2u) -> vec3f {
    if index >= OCTAVES {
        return vec3f(0.0);
    }
    return swirl(octave.first, place, time) + swirl(octave.second, place, time) + swirl(octave.third, place, time);
}

fn turbulence_at(octaves: array<Octave, 5>, place: vec3f, time: vec2u) -> vec3f {
    let broad = swirls(octaves[0], 0u, place, time) + swirls(octaves[1], 1u, place, time);
    let fine = swirls(octaves[2], 2u, place, time) + swirls(octaves[3], 3u, place, time);
    return broad + fine + swirls(octaves[4], 4u, place, time);
}

fn gust_at(time: vec2u) -> vec3f {
    let here = vec3f(0.0);
    let gust = layer.gusts[0].amplitude * wave(phase(layer.gusts[0], here, time))
        + layer.gusts[1].amplitude * wave(phase(layer.gusts[1], here, time))
        + layer.gusts[2].amplitude * wave(phase(layer.gusts[2], here, time));
    return layer.gust * gust;
}

// The height and the upward speed at the end of a step of `h` seconds that met the ground. It
// started at `height` with the mean speed `speed`, under the downward acceleration `gravity`.
fn rebound(height: f32, speed: f32, gravity: f32, h: f32, kept: f32) -> vec2f {
    let fall = gravity * h;
    let start = speed + 0.5 * fall;
    let impact = sqrt(start * start + 2.0 * gravity * height);
    let left = h - min(2.0 * height / max(impact - start, 1e-9), h);
    // Steps trace an arc a little higher than the true one, so that much is taken off.
    let tick_fall = gravity * layer.tick_seconds;
    let leaving = sqrt(max(kept * kept * impact * impact - 0.5 * tick_fall * tick_fall, 0.0));
    let rise = (leaving - 0.5 * gravity * left) * left;
    return select(vec2f(0.0), vec2f(rise, leaving - gravity * left + 0.5 * tick_fall), rise >= 0.0);
}

// One step among colliders, in metres of the world.
struct Flight {
    // Where the emitter was at the birth, in fixed point, and the particle from there.
    origin: vec3u,
    place: vec3f,
    velocity: vec3f,
    // The part of `velocity` that forces gave in this step.
    gained: vec3f,
    seconds: f32,
    ago: u32,
    // How far it keeps from surfaces.
    gap: f32,
    // The share of its speed that it keeps in a bounce.
    kept: f32,
    // The velocity of the colliders that it has met, which `velocity` is measured against.
    carried: vec3f,
    is_changed: bool,
    has_hit: bool,
}

// A particle keeps clear by as much as it is drawn beyond its place. It takes this many seconds to
// come to that, so that a birth on a surface does not jump.
const CLEARING_SECONDS = 0.12;

fn gap_at(id: Identity, at: f32, seconds: f32) -> f32 {
    var gap = 0.5 * key_size(id, at) * saturate(seconds / CLEARING_SECONDS);
    if HAS_WRINKLES {
        gap += WRINKLE_REACH * key_wrinkles_depth(id, at);
    }
    return gap;
}

// The ticks after an ancestor's birth at which the child that a slot is for is born. `lived` is the
// end of this step.
fn child_due(member: RingParticle, life: f32, lived: f32, has_hit: bool, has_ended: bool) -> f32 {
    const NEVER = 1e9;
    let life_ticks = life / layer.tick_seconds;
    if layer.lineage.event == ON_LIFE {
        let due = (f32(i32(member.child)) + 0.5) * layer.lineage.ticks_apart;
        return select(NEVER, due, due < life_ticks);
    } else if layer.lineage.event == ON_DEATH {
        return select(life_ticks, min(life_ticks, lived), has_ended);
    }
    return select(NEVER, lived, has_hit && lived - 1.0 < life_ticks);
}

@compute @workgroup_size(WORKGROUP)
fn advance(@builtin(global_invocation_id) thread: vec3u) {
    let member = member_of(thread.x);
    let id = member.id;
    let ring = member.ring;
    let first_age = exact_age(member);
    // Read before any branch or loop, where every driver knows them to be the same for all threads.
    let dt = layer.tick_seconds;
    let axis = layer.axis.xyz;
    let carry_limit = vec3f(layer.carry_limit);
    let octaves = array(octave(0u), octave(1u), octave(2u), octave(3u), octave(4u));
    let forces = forces_of(id);
    let bounces = has_bounce();

    var state = unpack_slot(pool[member.slot]);
    let age = own_age(first_age, state);
    var place = state.place;
    let life = state.life;
    var velocity = state.velocity;
    var carried = state.carried;
    var heat = state.heat;
    var drift = state.drift;

    let flow = layer.flow;
    let drift_unit = 1.0 / (DRIFT_UNITS * flow.cells_per_metre.x);

    let constant = forces.force / forces.mass;
    let ground = ground_level(ring, first_age);
    let birth = pose_of(ring, first_age.whole);
    let scale = max(birth.scale, 1e-6);
    var wind = pose_of(ring, 0u).wind;
    let thrown = key_inherit(id) * birth.inherited;
    let born_at = -trail_point(ring, first_age.whole).velocity * (first_age.fraction * dt);

    // Ticks before the present at which the next step ends. The first may be part of a tick.
    let is_new = first_age.whole < ring.newborn_ticks || (HAS_PARENT && age.whole < ring.ticks_behind);
    var ago = i32(select(ring.ticks_behind, age.whole + 1u, is_new)) - 1;
    // One that died more than a tick ago shows in no frame, but its children may.
    let needed = i32(age.whole) - select(0, ago, ANCESTOR);
    if !member.present || ago < 0 || f32(needed - 2) * dt > life || heat == 0u || !is_own(state) {
        return;
    }
    if (ANCESTOR || COLLIDE == COLLIDE_DIE) && life == 0.0 {
        return;
    }
    var has_ended = false;
    loop {
        let ticks_lived = f32(i32(age.whole) - ago) + age.fraction;
        let h = min(ticks_lived, 1.0) * dt;
        let at = saturate(ticks_lived * dt / max(life, 1e-9));
        let time = vec2u(ring.clock - u32(ago), ring.fire_seed);

        var acceleration = constant;
        acceleration.y += key_buoyancy(id, at);
        acceleration += accelerations(forces, Moving(place, velocity, axis, dt));
        var air = vec3f(0.0);
        if WIND {
            // Decided here and not by a constant, so that a change of wind compiles nothing.
            if ring.last_pose > ring.first_pose {
                wind = pose_of(ring, u32(ago)).wind;
            }
            air = wind;
            if GUSTS {
                air += gust_at(vec2u(time.x, 0u));
            }
            acceleration += forces.drag / scale * air;
        }
        // Drag is implicit, so it is stable at any strength.
        velocity = (velocity + acceleration * h) / (1.0 + forces.drag * h);
        // The velocity of the air that carries it.
        var gas = vec3f(0.0);
        let earlier_heat = heat;
        if HAS_FLOW {
            // The flow goes with the wind and the emitter's throw, or they would take particles out of it.
            let drifting = mix(air, thrown, exp(-forces.drag * ticks_lived * dt)).xz / scale;
            drift = clamp(drift + vec2i(round(drifting * (h / drift_unit))), vec2i(-32767), vec2i(32767));
            let shift = vec2f(drift) * drift_unit;
            let start = place - forces.flow_position - vec3f(shift.x, 0.0, shift.y);
            let own_velocity = velocity - vec3f(drifting.x, 0.0, drifting.y);
            let sample = gas_over_step(flow, ring, start, own_velocity, unpack_carried(carried), h, u32(ago));
            gas = sample.xyz;
            let coldest = max(sample.w, f32(i32(heat)) / f32(HOTTEST) - forces.flow_cooling * h);
            heat = min(heat, u32(i32(max(round(coldest * f32(HOTTEST)), 1.0))));
            heat = select(heat, 0u, f32(i32(heat)) < forces.flow_out * f32(HOTTEST));
        }
        if HAS_TURBULENCE {
            gas += key_turbulence_strength(id, at) * turbulence_at(octaves, place, time);
        }
        if HAS_FLOW || HAS_TURBULENCE {
            gas = clamp(gas, -carry_limit, carry_limit);
        }
        var next = place + (velocity + gas) * h;
        var has_hit = false;
        if HAS_BOUNCE && bounces && next.y < ground && place.y >= ground {
            has_hit = true;
            let kept = min(forces.bounce, 1.0);
            let after = rebound(place.y - ground, velocity.y + gas.y, max(-acceleration.y, 0.0), h, kept);
            next.y = ground + after.x;
            velocity = vec3f(velocity.x * kept, after.y, velocity.z * kept);
        }
        if HAS_ORBIT {
            next = orbit_place(id, ticks_lived * dt, life);
            velocity = (next - place) / max(h, 1e-6);
        }
        if COLLIDE != COLLIDE_OFF && NEAR_COLLIDERS && ring.colliders > 0u && h > 0.0 {
            var flight: Flight;
            flight.origin = vec3u(birth.x, birth.y, birth.z);
            flight.place = born_at + place * scale;
            flight.velocity = (next - place) * (scale / h);
            flight.gained = acceleration * (h * scale);
            flight.seconds = h;
            flight.ago = u32(ago);
            flight.gap = gap_at(id, at, ticks_lived * dt) * scale;
            flight.kept = select(0.5, min(forces.bounce, 1.0), bounces);
            flight = collide(flight, ring);
            if flight.is_changed {
                next = (flight.place - born_at) / scale;
            }
            if flight.has_hit {
                let leaving = (flight.velocity + flight.carried) / scale;
                if HAS_FLOW && COLLIDE == COLLIDE_SLIDE {
                    // The flow presses it on at every step, which must not speed it up without end.
                    velocity = direction_of(leaving) * min(length(leaving), max(length(velocity), length(gas)));
                } else {
                    velocity = leaving - gas;
                }
                has_hit = true;
                has_ended = COLLIDE == COLLIDE_DIE;
                // Along a surface it draws in less air than the flow, which knows of none, has it do.
                heat = select(earlier_heat - (earlier_heat - heat) / 4u, 0u, heat == 0u);
            }
        }
        has_ended |= heat == 0u;
        if ANCESTOR {
            let early = ticks_lived - child_due(member, life, ticks_lived, has_hit, has_ended);
            if early >= 0.0 {
                var child: State;
                child.place = mix(next, place, saturate(early * dt / max(h, 1e-9)));
                child.velocity = velocity + gas;
                child.stage = layer.lineage.generation + 1u + DUE;
                child.wait = first_age.whole - u32(ago);
                child.fraction = min(u32(i32(early * 512.0)), 511u);
                child.hue = pack_hue(own_color(id, at) * tint_of(id, state.hue));
                pool[member.slot] = pack_child(child);
                return;
            }
            has_ended |= (ticks_lived - 1.0) * dt > life;
        }
        place = next;
        carried = pack_carried(gas);
        if HAS_FLOW || HAS_PARENT {
            velocity = coarse_velocity(velocity);
        }
        continuing {
            ago -= 1;
            break if ago < 0 || has_ended;
        }
    }
    state.place = place;
    state.life = select(life, 0.0, has_ended && heat > 0u);
    state.velocity = velocity;
    state.carried = carried;
    state.heat = heat;
    state.drift = drift;
    pool[member.slot] = pack_slot(state);
}

// Reads and writes each slot and does nothing else: the floor under the cost of `advance`.
@compute @workgroup_size(WORKGROUP)
fn touch(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < min(threads.count, arrayLength(&pool)) {
        let slot = pool[thread.x];
        // A value that the compiler cannot know to be zero keeps the store.
        let zero = pack_words(vec4u(threads.shift >> 31u));
        pool[thread.x] = Slot(slot.place ^ zero, slot.motion ^ zero);
    }
}
