// Gives each newborn particle its place, velocity and life.
// Constants: SHAPE, HEADING, ORBIT, FLICKER, PUFF.

@group(0) @binding(5) var<storage, read_write> pool: array<Slot>;

const SHAPE_POINT = 0u;
const SHAPE_BOX = 1u;
const SHAPE_DISC = 2u;
const SHAPE_RING = 3u;
const SHAPE_BALL = 4u;
const SHAPE_SHELL = 5u;
const SHAPE_CONE = 6u;
const SHAPE_LINE = 7u;
const SHAPE_SHEETS = 8u;
const GOLDEN_TURN = 0.381966;

struct Site {
    place: vec3f,
    outward: vec3f,
}

// Uniform over the cap of the unit sphere where the height along the axis is above `lowest`.
fn on_cap(turns: f32, u: f32, lowest: f32) -> vec3f {
    let height = mix(1.0, lowest, u);
    return height * layer.axis.xyz + sqrt(saturate(1.0 - height * height)) * round_axis(turns);
}

fn site_in_shape(id: Identity, emitter_seed: u32) -> Site {
    let u = 0.5 + 0.5 * draw_signed3(id, DRAW_SHAPE);
    let radius = max(draw(id, DRAW_RADIUS, layer.radius), 0.0);
    let measures = max(layer.measures.xyz + layer.measures_variance.xyz * draw_signed3(id, DRAW_MEASURES), vec3f(0.0));
    if SHAPE == SHAPE_BOX {
        return Site((u - 0.5) * measures, layer.axis.xyz);
    } else if SHAPE == SHAPE_DISC {
        return Site(radius * sqrt(u.y) * round_axis(u.x), round_axis(u.x));
    } else if SHAPE == SHAPE_RING {
        return Site(radius * round_axis(u.x), round_axis(u.x));
    } else if SHAPE == SHAPE_CONE {
        let half_chord = sine(min(measures.x / 720.0, 0.25));
        return Site(radius * sqrt(u.y) * round_axis(u.x), on_cap(u.x, u.y, 1.0 - 2.0 * half_chord * half_chord));
    } else if SHAPE == SHAPE_LINE {
        return Site((u.x - 0.5) * measures.x * layer.across.xyz, layer.axis.xyz);
    } else if SHAPE == SHAPE_SHEETS {
        // One draw picks both the ring and the place on it, which keeps each sheet evenly covered.
        let along = u.x * layer.sheets.x;
        let ring = floor(along);
        let from_middle = layer.sheets.y * sqrt((ring + 0.25) / (layer.sheets.x - 0.75));
        let centre = from_middle * round_axis(ring * GOLDEN_TURN + unit(emitter_seed));
        return Site(centre + radius * round_axis(along), round_axis(along));
    }
    let outward = on_cap(u.x, u.y, -1.0);
    if SHAPE == SHAPE_BALL {
        return Site(radius * pow(max(u.z, 1e-9), 1.0 / 3.0) * outward, outward);
    }
    return Site(select(0.0, radius, SHAPE == SHAPE_SHELL) * outward, outward);
}

// The wave at the moment of a birth, `early` ticks before `tick`.
fn at_birth(w: Wave, place: vec3f, tick: u32, early: f32) -> f32 {
    return w.amplitude.x * wave(phase(w, place, tick) - early * w.rate);
}

fn life_at(id: Identity, place: vec3f, tick: u32, early: f32) -> f32 {
    var life = draw(id, DRAW_LIFE, layer.life);
    let off_axis = place - dot(place, layer.axis.xyz) * layer.axis.xyz;
    life *= 1.0 - layer.taper * saturate(dot(off_axis, off_axis) * layer.rim);
    if FLICKER {
        let broad = at_birth(layer.flickers[0], place, tick, early) + at_birth(layer.flickers[1], place, tick, early);
        let fine = at_birth(layer.flickers[2], place, tick, early) + at_birth(layer.flickers[3], place, tick, early);
        // Folding the noise makes sharp ridges, which become the points of tongues.
        life *= 1.0 + layer.flicker * max(1.0 - 2.0 * abs(broad + fine), -1.0);
    }
    if PUFF {
        let beat = at_birth(layer.puffs[0], place, tick, early) + at_birth(layer.puffs[1], place, tick, early);
        life *= 1.0 + layer.puff * (beat + at_birth(layer.puffs[2], place, tick, early));
    }
    return max(life, 0.0);
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

@compute @workgroup_size(64)
fn birth(@builtin(global_invocation_id) thread: vec3u) {
    let strand = strand_of(thread.x);
    let ring = strand.ring;
    let newborn = strand.newborn;
    let member = member_at(strand, ring.y - newborn.y + thread.x - newborn.x);
    let id = member.id;
    let ages = strand.ages;
    let clock = strand.clock;
    let age = exact_age(member.index, ages, clock);

    var site = site_in_shape(id, newborn.z);
    if HEADING {
        site.outward = round_axis(draw(id, DRAW_HEADING, layer.heading));
    }
    let life = life_at(id, site.place, clock.z - age.whole, age.fraction);
    var place = site.place + layer.position.xyz + layer.position_variance.xyz * draw_signed3(id, DRAW_POSITION);
    var velocity = layer.velocity.xyz + layer.velocity_variance.xyz * draw_signed3(id, DRAW_VELOCITY);
    velocity += draw(id, DRAW_SPEED, layer.speed) * site.outward;

    let pose = pose_of(strand, age.whole);
    let before = pose_of(strand, age.whole + 1u).rotation;
    let nearer_before = select(before, -before, dot(before, pose.rotation) < 0.0);
    let rotation = normalize(mix(pose.rotation, nearer_before, age.fraction));
    place = rotate(rotation, place);
    velocity = rotate(rotation, velocity) + draw(id, DRAW_INHERIT, layer.inheritance) * pose.velocity / ages.z;
    if ORBIT {
        place = orbit_place(id, 0.0, life);
    }
    if member.present {
        pool[member.slot] = pack_slot(State(place, life, velocity, STILL_AIR));
    }
}
