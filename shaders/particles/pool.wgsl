// How threads find their particles. `RingParams` and `Pose` are described in `layout.rs`.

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
}

const HOTTEST = 0x7ffu;

// Clears the bits that hold something else in a solved flow.
fn coarse_velocity(velocity: vec3f) -> vec3f {
    return bitcast<vec3f>((bitcast<vec3u>(velocity) + 0x400u) & vec3u(~0x7ffu));
}

fn unpack_slot(slot: Slot) -> State {
    var place = unpack_words(slot.place);
    var motion = unpack_words(slot.motion);
    var heat = HOTTEST;
    var drift = vec2i(0);
    if HAS_FLOW {
        heat = place.w & HOTTEST;
        let low = motion.xyz & vec3u(0x7ffu);
        let both = bitcast<i32>(low.x | (low.y << 11u) | (low.z << 22u));
        drift = vec2i((both << 16u) >> 16u, both >> 16u);
        place.w -= heat;
        motion -= vec4u(low, 0u);
    }
    return State(bitcast<vec3f>(place.xyz), bitcast<f32>(place.w), bitcast<vec3f>(motion.xyz), motion.w, heat, drift);
}

fn pack_slot(state: State) -> Slot {
    var place = bitcast<vec4u>(vec4f(state.place, state.life));
    var velocity = bitcast<vec3u>(state.velocity);
    if HAS_FLOW {
        place.w = (place.w & ~HOTTEST) | state.heat;
        let both = bitcast<u32>((state.drift.x & 0xffff) | (state.drift.y << 16u));
        velocity = (velocity & vec3u(~0x7ffu)) | ((vec3u(both) >> vec3u(0u, 11u, 22u)) & vec3u(0x7ffu));
    }
    return Slot(pack_words(place), pack_words(vec4u(velocity, state.carried)));
}

@group(0) @binding(1) var<uniform> threads: Threads;
// Tables of ring numbers, of `RingParams` and of `Pose`.
@group(0) @binding(2) var blocks: texture_2d<u32>;
@group(0) @binding(3) var ring_params: texture_2d<u32>;
@group(0) @binding(4) var poses: texture_2d<u32>;

struct RingParticle {
    present: bool,
    ring: RingParams,
    // Counts from the oldest.
    index: u32,
    slot: u32,
    id: Identity,
}

fn ring_number(thread: u32) -> u32 {
    return word(blocks, threads.first_block + (min(thread, threads.count - 1u) >> threads.shift));
}

// The compiler drops the loads of the fields that a pass does not use.
fn ring_of(thread: u32) -> RingParams {
    return load_ring(ring_params, ring_number(thread));
}

fn member_at(ring: RingParams, index: u32) -> RingParticle {
    let present = index < ring.count;
    let unwrapped = ring.oldest_slot + select(0u, index, present);
    let slot = ring.first_slot + select(unwrapped, unwrapped - ring.slots, unwrapped >= ring.slots);
    return RingParticle(present, ring, index, slot, Identity(ring.oldest_birth + index * ring.birth_stride, ring.seed));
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

fn exact_age(member: RingParticle) -> Age {
    let ring = member.ring;
    let fraction = unit(ring.oldest_fraction - member.index * ring.interval_fraction);
    let estimate = ring.oldest_age - f32(i32(member.index)) * ring.interval;
    return Age(u32(i32(max(round(estimate - fraction), 0.0))), fraction);
}

fn pose_of(ring: RingParams, ticks_ago: u32) -> Pose {
    return load_pose(poses, min(ring.first_pose + ticks_ago, ring.last_pose));
}

// How the emitter was turned at a birth.
fn rotation_at(ring: RingParams, age: Age) -> vec4f {
    let after = pose_of(ring, age.whole).rotation;
    let before = pose_of(ring, age.whole + 1u).rotation;
    return normalize(mix(after, select(before, -before, dot(before, after) < 0.0), age.fraction));
}

// The height of the ground, in the frame in which a particle of this age moves.
fn ground_level(ring: RingParams, age: Age) -> f32 {
    let pose = pose_of(ring, age.whole);
    return (pose.velocity.y * age.fraction * layer.tick_seconds - pose.height) / max(pose.scale, 1e-6);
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
