// How threads find their particles. The structs in the tables are described in `layout.rs`.

// The threads of one dispatch. Each block of 2^shift of them belongs to one ring.
struct Threads {
    first_block: u32,
    shift: u32,
    count: u32,
}

// A particle moves in the frame in which its emitter stood at its birth, at the effect's own
// scale. That keeps it precise anywhere in the world.
struct Slot {
    // Position and life, as floats.
    place: Words,
    // Velocity, as floats, and the velocity of the air that carries it, in ten bits an axis.
    motion: Words,
}

struct State {
    place: vec3f,
    life: f32,
    velocity: vec3f,
    carried: u32,
    // Only in a solved flow. They are kept in the lowest bits of `life` and `velocity`.
    // From 0 to HOTTEST, where 0 has gone out.
    heat: u32,
    // How far the wind has taken the flow with the particle, along x and z.
    drift: vec2i,
    // Only for a child, which keeps them in the same bits.
    // Whose particle the slot holds: a generation, plus DUE if its birth is still to be made.
    stage: u32,
    // Its age is that of its first ancestor less `wait` whole ticks, with `fraction` / 512 for the rest.
    wait: u32,
    fraction: u32,
    // Its parent's, in 5, 6 and 5 bits.
    hue: u32,
}

const HOTTEST = 0x7ffu;
const DUE = 4u;
// In a slot's life, it marks a first ancestor that its child still follows.
const SIGN = 0x80000000u;

fn is_own(state: State) -> bool {
    return !(HAS_PARENT || ANCESTOR) || state.stage == layer.lineage.generation;
}

fn pack_hue(color: vec3f) -> u32 {
    let hue = sqrt(color / max(max(color.r, color.g), max(color.b, 1e-20)));
    let levels = vec3u(vec3i(round(hue * vec3f(31.0, 63.0, 31.0))));
    return levels.r | (levels.g << 5u) | (levels.b << 11u);
}

fn unpack_hue(bits: u32) -> vec3f {
    let hue = vec3f(vec3i((vec3u(bits) >> vec3u(0u, 5u, 11u)) & vec3u(31u, 63u, 31u))) / vec3f(31.0, 63.0, 31.0);
    return hue * hue;
}

// Clears the bits that hold something else in a solved flow, and for a child.
fn coarse_velocity(velocity: vec3f) -> vec3f {
    return bitcast<vec3f>((bitcast<vec3u>(velocity) + 0x400u) & vec3u(~0x7ffu));
}

fn unpack_slot(slot: Slot) -> State {
    var place = unpack_words(slot.place);
    var motion = unpack_words(slot.motion);
    var state: State;
    state.heat = HOTTEST;
    if HAS_FLOW || HAS_PARENT {
        let low = motion.xyz & vec3u(0x7ffu);
        let spare = low.x | (low.y << 11u) | (low.z << 22u);
        if HAS_FLOW {
            state.heat = place.w & HOTTEST;
            state.drift = vec2i(bitcast<i32>(spare << 16u) >> 16u, bitcast<i32>(spare) >> 16u);
        } else {
            state.stage = select(spare & 7u, 0u, place.w >= SIGN);
            state.wait = spare >> 17u;
            state.fraction = (spare >> 8u) & 0x1ffu;
            state.hue = (place.w & 0x7ffu) | ((spare & 0xf8u) << 8u);
        }
        place.w &= ~0x7ffu;
        motion -= vec4u(low, 0u);
    }
    if ANCESTOR && !HAS_PARENT {
        state.stage = select(DUE, 0u, place.w >= SIGN);
        place.w &= ~SIGN;
    }
    state.place = bitcast<vec3f>(place.xyz);
    state.life = bitcast<f32>(place.w);
    state.velocity = bitcast<vec3f>(motion.xyz);
    state.carried = motion.w;
    return state;
}

// `low` goes in the lowest 11 bits of the life, and `spare` in those of the velocity.
fn pack_with(state: State, low: u32, spare: u32) -> Slot {
    let place = bitcast<vec4u>(vec4f(state.place, state.life));
    let velocity = (bitcast<vec3u>(state.velocity) & vec3u(~0x7ffu)) | ((vec3u(spare) >> vec3u(0u, 11u, 22u)) & vec3u(0x7ffu));
    return Slot(pack_words(vec4u(place.xyz, (place.w & ~0x7ffu) | low)), pack_words(vec4u(velocity, state.carried)));
}

fn pack_child(state: State) -> Slot {
    return pack_with(state, state.hue & 0x7ffu, state.stage | ((state.hue >> 11u) << 3u) | (state.fraction << 8u) | (state.wait << 17u));
}

fn pack_slot(state: State) -> Slot {
    let sign = select(0u, SIGN, ANCESTOR);
    if HAS_PARENT {
        return pack_child(state);
    } else if HAS_FLOW {
        return pack_with(state, state.heat | sign, bitcast<u32>((state.drift.x & 0xffff) | (state.drift.y << 16u)));
    }
    let place = bitcast<vec4u>(vec4f(state.place, state.life)) | vec4u(0u, 0u, 0u, sign);
    return Slot(pack_words(place), pack_words(vec4u(bitcast<vec3u>(state.velocity), state.carried)));
}

@group(0) @binding(1) var<uniform> threads: Threads;
// Tables of ring numbers, of `RingParams`, of `Pose` and of `TrailPoint`.
@group(0) @binding(2) var blocks: texture_2d<u32>;
@group(0) @binding(3) var ring_params: texture_2d<u32>;
@group(0) @binding(4) var poses: texture_2d<u32>;
@group(0) @binding(40) var trails: texture_2d<u32>;

struct RingParticle {
    present: bool,
    ring: RingParams,
    // Counts from the oldest.
    index: u32,
    slot: u32,
    id: Identity,
    // The ring's intervals from the oldest birth to its own: for a child, to its first ancestor's.
    intervals: u32,
    // For an ancestor: which of its children the slot is for.
    child: u32,
}

fn ring_number(thread: u32) -> u32 {
    return word(blocks, threads.first_block + (min(thread, threads.count - 1u) >> threads.shift));
}

// The compiler drops the loads of the fields that a pass does not use.
fn ring_of(thread: u32) -> RingParams {
    let ring = load_ring(ring_params, ring_number(thread));
    choose_layer(ring.layer_texel);
    return ring;
}

fn member_at(ring: RingParams, index: u32) -> RingParticle {
    let present = index < ring.count;
    let unwrapped = ring.oldest_slot + select(0u, index, present);
    let slot = ring.first_slot + select(unwrapped, unwrapped - ring.slots, unwrapped >= ring.slots);
    if HAS_PARENT || ANCESTOR {
        let births = ring.oldest_in_group + index * ring.birth_stride;
        let intervals = births / layer.lineage.group;
        let in_group = births % layer.lineage.group;
        let birth = (ring.oldest_birth + intervals) * (layer.lineage.group / layer.lineage.slots_each) + in_group / layer.lineage.slots_each;
        let child = in_group % layer.lineage.slots_each / (layer.lineage.slots_each / layer.lineage.children);
        return RingParticle(present, ring, index, slot, Identity(birth, ring.seed ^ layer.lineage.salt), intervals, child);
    }
    return RingParticle(present, ring, index, slot, Identity(ring.oldest_birth + index * ring.birth_stride, ring.seed), index, 0u);
}

fn member_of(thread: u32) -> RingParticle {
    let ring = ring_of(thread);
    return member_at(ring, thread - ring.first_thread);
}

// One particle in `spacing`, which is 1, 2, 4 or 8. Rings hold a multiple of that, so the same
// births are picked in every frame.
fn subsample_of(thread: u32, spacing: u32) -> RingParticle {
    let ring = ring_of(thread * spacing);
    return member_at(ring, thread * spacing - ring.first_thread + ((0u - ring.oldest_slot) & (spacing - 1u)));
}

// In ticks. Both parts are exact, so a particle takes the same steps whether played or sought.
struct Age {
    whole: u32,
    fraction: f32,
}

// For a child, that of its first ancestor.
fn exact_age(member: RingParticle) -> Age {
    let ring = member.ring;
    let fraction = unit(ring.oldest_fraction - member.intervals * ring.interval_fraction);
    let estimate = ring.oldest_age - f32(i32(member.intervals)) * ring.interval;
    return Age(u32(i32(max(round(estimate - fraction), 0.0))), fraction);
}

fn own_age(first_ancestor: Age, state: State) -> Age {
    if HAS_PARENT {
        return Age(first_ancestor.whole - state.wait, f32(i32(state.fraction)) / 512.0);
    }
    return first_ancestor;
}

fn pose_of(ring: RingParams, ticks_ago: u32) -> Pose {
    return load_pose(poses, min(ring.first_pose + ticks_ago, ring.last_pose));
}

fn trail_point(ring: RingParams, ticks_ago: u32) -> TrailPoint {
    return load_trail_point(trails, min(ring.first_trail_point + ticks_ago, ring.last_trail_point));
}

// How the emitter was turned at a birth.
fn rotation_at(ring: RingParams, age: Age) -> vec4f {
    let after = pose_of(ring, age.whole).rotation;
    let before = pose_of(ring, age.whole + 1u).rotation;
    return normalize(mix(after, select(before, -before, dot(before, after) < 0.0), age.fraction));
}

// The height of the ground, in the frame in which a particle of this age moves.
fn ground_level(ring: RingParams, age: Age) -> f32 {
    let birth = trail_point(ring, age.whole);
    return (birth.velocity.y * age.fraction * layer.tick_seconds - birth.height) / max(pose_of(ring, age.whole).scale, 1e-6);
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

const STILL_AIR = 0x20080200u;

fn pack_carried(velocity: vec3f) -> u32 {
    let levels = vec3u(vec3i(round(velocity / layer.carry_limit * 511.0)) + 512);
    return levels.x | (levels.y << 10u) | (levels.z << 20u);
}

fn unpack_carried(bits: u32) -> vec3f {
    let levels = (vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    return vec3f(vec3i(levels) - 512) * (layer.carry_limit / 511.0);
}
