// Gives each newborn particle its place, velocity and life.

@group(0) @binding(5) var<storage, read_write> pool: array<Slot>;

// The wave at the moment of a birth, `early` ticks before `time`.
fn at_birth(w: Wave, place: vec3f, time: vec2u, early: f32) -> f32 {
    return w.amplitude.x * wave(phase(w, place, time) - early * w.rate);
}

fn life_at(id: Identity, place: vec3f, time: vec2u, early: f32) -> f32 {
    var life = key_life(id);
    let off_axis = place - dot(place, layer.axis.xyz) * layer.axis.xyz;
    life *= 1.0 - key_taper() * saturate(dot(off_axis, off_axis) * layer.rim);
    if HAS_FLICKER {
        let broad = at_birth(layer.flickers[0], place, time, early) + at_birth(layer.flickers[1], place, time, early);
        let fine = at_birth(layer.flickers[2], place, time, early) + at_birth(layer.flickers[3], place, time, early);
        // Folding the noise makes sharp ridges, which become the points of tongues.
        life *= 1.0 + key_flicker_amount() * max(1.0 - 2.0 * abs(broad + fine), -1.0);
    }
    if HAS_PUFF {
        let beat = at_birth(layer.puffs[0], place, time, early) + at_birth(layer.puffs[1], place, time, early);
        life *= 1.0 + key_puff_amount() * (beat + at_birth(layer.puffs[2], place, time, early));
    }
    return max(life, 0.0);
}

// The share of their life that births at `place` get, `seconds` after the effect's start.
fn crept(place: vec3f, seconds: f32) -> f32 {
    let way = place - key_creep_from();
    let alight = seconds - (length(way) - (1.0 - 1.0 / key_creep_rise()) * way.y) / key_creep_speed();
    return saturate(min(alight, key_creep_burn() - alight) / key_creep_grow());
}

// A child's birth comes to any slot that is due, and any other to the newest slots.
fn newborn(thread: u32) -> RingParticle {
    let ring = ring_of(thread);
    return member_at(ring, select(ring.count - ring.newborn + thread - ring.first_newborn_thread, thread - ring.first_thread, HAS_PARENT));
}

@compute @workgroup_size(WORKGROUP)
fn birth(@builtin(global_invocation_id) thread: vec3u) {
    let member = newborn(thread.x);
    let ring = member.ring;
    let id = member.id;
    let first_age = exact_age(member);

    // For a child, it holds the parent's place and velocity.
    var state: State;
    if HAS_PARENT {
        state = unpack_slot(pool[member.slot]);
        if state.stage != layer.lineage.generation + DUE {
            return;
        }
    }
    let age = own_age(first_age, state);
    let time = vec2u(ring.clock - age.whole, ring.fire_seed);
    let pose = pose_of(ring, first_age.whole);
    let pose_before = pose_of(ring, first_age.whole + 1u);

    let vertices = select(vec2u(pose.vertices, pose_before.vertices), vec2u(0u), HAS_PARENT);
    var site = site_in_shape(draw_shape(id, time, vertices, age.fraction));
    if HAS_HEADING {
        site.outward = round_axis(key_heading(id) / 360.0);
    }
    state.life = life_at(id, site.place, time, age.fraction) * f32(pose.scale > 0.0);
    if HAS_CREEP {
        let ticks = f32(bitcast<i32>(ring.ticks_since_start - age.whole)) + ring.start_fraction - age.fraction;
        state.life *= crept(site.place, ticks * layer.tick_seconds);
    }

    let rotation = rotation_at(ring, first_age);
    let place = rotate(rotation, site.place + key_position(id));
    let launch = rotate(rotation, key_velocity(id) + key_speed(id) * site.outward);
    if HAS_PARENT {
        state.place += place;
        state.velocity = coarse_velocity(launch + key_inherit(id) * state.velocity);
        state.stage = layer.lineage.generation;
    } else {
        state.place = place;
        state.velocity = launch + key_inherit(id) * mix(pose.inherited, pose_before.inherited, age.fraction) / max(pose.scale, 1e-6);
    }
    if HAS_ORBIT {
        state.place = orbit_place(id, 0.0, state.life);
    }
    state.carried = STILL_AIR;
    state.heat = HOTTEST;
    if member.present {
        pool[member.slot] = pack_slot(state);
    }
}
