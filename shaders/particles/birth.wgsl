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

@compute @workgroup_size(WORKGROUP)
fn birth(@builtin(global_invocation_id) thread: vec3u) {
    let ring = ring_of(thread.x);
    let member = member_at(ring, ring.count - ring.newborn + thread.x - ring.first_newborn_thread);
    let id = member.id;
    let age = exact_age(member);

    var site = site_in_shape(draw_shape(id, ring.fire_seed));
    if HAS_HEADING {
        site.outward = round_axis(key_heading(id) / 360.0);
    }
    let pose = pose_of(ring, age.whole);
    let life = life_at(id, site.place, vec2u(ring.clock - age.whole, ring.fire_seed), age.fraction) * f32(pose.scale > 0.0);

    let rotation = rotation_at(ring, age);
    var place = rotate(rotation, site.place + key_position(id));
    let inherited = mix(pose.inherited, pose_of(ring, age.whole + 1u).inherited, age.fraction);
    let velocity = rotate(rotation, key_velocity(id) + key_speed(id) * site.outward) + key_inherit(id) * inherited / max(pose.scale, 1e-6);
    if HAS_ORBIT {
        place = orbit_place(id, 0.0, life);
    }
    if member.present {
        pool[member.slot] = pack_slot(State(place, life, velocity, STILL_AIR, HOTTEST, vec2i(0)));
    }
}
