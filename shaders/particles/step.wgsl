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

fn swirl(w: Wave, place: vec3f, tick: u32) -> vec3f {
    return w.amplitude * wave(phase(w, place, tick));
}

// Each wave moves the air across its own direction of travel, so the sum has no divergence.
fn swirls(octave: Octave, index: u32, place: vec3f, tick: u32) -> vec3f {
    if index >= OCTAVES {
        return vec3f(0.0);
    }
    return swirl(octave.first, place, tick) + swirl(octave.second, place, tick) + swirl(octave.third, place, tick);
}

fn turbulence_at(octaves: array<Octave, 5>, place: vec3f, tick: u32) -> vec3f {
    let broad = swirls(octaves[0], 0u, place, tick) + swirls(octaves[1], 1u, place, tick);
    let fine = swirls(octaves[2], 2u, place, tick) + swirls(octaves[3], 3u, place, tick);
    return broad + fine + swirls(octaves[4], 4u, place, tick);
}

fn wind_at(tick: u32) -> vec3f {
    let here = vec3f(0.0);
    let gust = layer.gusts[0].amplitude * wave(phase(layer.gusts[0], here, tick))
        + layer.gusts[1].amplitude * wave(phase(layer.gusts[1], here, tick))
        + layer.gusts[2].amplitude * wave(phase(layer.gusts[2], here, tick));
    return layer.wind.xyz + layer.gust.xyz * gust;
}

@compute @workgroup_size(WORKGROUP)
fn advance(@builtin(global_invocation_id) thread: vec3u) {
    let member = member_of(thread.x);
    let id = member.id;
    let ring = member.ring;
    let age = exact_age(member);
    // Read before any branch or loop, where every driver knows them to be the same for all threads.
    let dt = layer.tick_seconds;
    let axis = layer.axis.xyz;
    let carry_limit = vec3f(layer.carry_limit);
    let octaves = array(octave(0u), octave(1u), octave(2u), octave(3u), octave(4u));
    let forces = forces_of(id);

    let state = unpack_slot(pool[member.slot]);
    var place = state.place;
    let life = state.life;
    var velocity = state.velocity;
    var carried = vec3f(0.0);

    let constant = forces.force / forces.mass;
    var ground = 0.0;
    if HAS_BOUNCE {
        let pose = pose_of(ring, age.whole);
        ground = (pose.velocity.y * age.fraction * dt - pose.height) / ring.scale;
    }

    // Ticks before the present at which the next step ends. The first may be part of a tick.
    var ago = i32(select(ring.ticks_behind, age.whole + 1u, age.whole < ring.newborn_ticks)) - 1;
    // One that died more than a tick ago shows in no frame.
    if !member.present || ago < 0 || (f32(i32(age.whole) - 2)) * dt > life {
        return;
    }
    loop {
        let ticks_lived = f32(i32(age.whole) - ago) + age.fraction;
        let h = min(ticks_lived, 1.0) * dt;
        let at = saturate(ticks_lived * dt / max(life, 1e-9));
        let tick = ring.clock - u32(ago);

        var acceleration = constant;
        acceleration.y += key_buoyancy(id, at);
        acceleration += accelerations(forces, Moving(place, velocity, axis, dt));
        if WIND {
            acceleration += forces.drag / ring.scale * wind_at(tick - ring.fire_seed);
        }
        // Drag is implicit, so it is stable at any strength.
        velocity = (velocity + acceleration * h) / (1.0 + forces.drag * h);
        if HAS_TURBULENCE {
            carried = key_turbulence_strength(id, at) * turbulence_at(octaves, place, tick);
            carried = clamp(carried, -carry_limit, carry_limit);
        }
        var next = place + (velocity + carried) * h;
        if HAS_BOUNCE && next.y < ground && place.y >= ground {
            let kept = min(forces.bounce, 1.0);
            next.y = ground + (ground - next.y) * kept;
            velocity = vec3f(velocity.x, abs(velocity.y), velocity.z) * kept;
        }
        if HAS_ORBIT {
            next = orbit_place(id, ticks_lived * dt, life);
            velocity = (next - place) / max(h, 1e-6);
        }
        place = next;
        continuing {
            ago -= 1;
            break if ago < 0;
        }
    }
    pool[member.slot] = pack_slot(State(place, life, velocity, pack_carried(carried)));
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
