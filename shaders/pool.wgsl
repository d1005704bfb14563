// How threads find their particles. A strand is every 2^k-th birth of one layer of one emitter,
// kept in a ring of slots, oldest first. Fields are grouped by the passes that load them.

struct Strand {
    // First thread, particles in the ring, slot of the oldest, slots in the ring.
    ring: vec4u,
    // First slot in the pool, birth of the oldest, births from one to the next, seed.
    births: vec4u,
    // Age of the oldest in ticks, ticks from one to the next, the emitter's scale, alpha's factor.
    ages: vec4f,
    // The fractions of those two tick counts in 2^-32, the emitter's own clock, and two counts of
    // ticks in 16 bits each: to advance by, and within which particles have just been born.
    clock: vec4u,
    // First thread of the birth pass, newborn particles, the emitter's seed, the bits of its saturation.
    newborn: vec4u,
    // First pose, last pose.
    track: vec4u,
    // The emitter's place relative to the first camera; the factor by which survivors grow.
    origin: vec4f,
    // The factor on colour; the share of births that exist.
    tint: vec4f,
    // The intensity of the emitter's own light, and its height above the emitter.
    light: vec4f,
}

// Where an emitter was at one tick, counting back from the present.
struct Pose {
    // From its present place.
    offset: vec3f,
    height: f32,
    // Over the tick that ended here.
    velocity: vec3f,
    rotation: vec4f,
}

// The threads of one dispatch. Each run of 2^shift of them belongs to one strand.
struct Threads {
    first_run: u32,
    shift: u32,
    count: u32,
}

// A particle moves in the frame in which its emitter stood at its birth, at the effect's own
// scale. That keeps it precise anywhere in the world.
struct Slot {
    // Position and life, as floats.
    place: Words,
    // Velocity, as floats, and the flow that carries it, in ten bits an axis.
    motion: Words,
}

struct State {
    place: vec3f,
    life: f32,
    velocity: vec3f,
    flow: u32,
}

fn unpack_slot(slot: Slot) -> State {
    let place = bitcast<vec4f>(unpack_words(slot.place));
    let motion = unpack_words(slot.motion);
    return State(place.xyz, place.w, bitcast<vec3f>(motion.xyz), motion.w);
}

fn pack_slot(state: State) -> Slot {
    let place = bitcast<vec4u>(vec4f(state.place, state.life));
    return Slot(pack_words(place), pack_words(vec4u(bitcast<vec3u>(state.velocity), state.flow)));
}

@group(0) @binding(1) var<uniform> threads: Threads;
// Tables of strand numbers, of `Strand` and of `Pose`.
@group(0) @binding(2) var runs: texture_2d<u32>;
@group(0) @binding(3) var strands: texture_2d<u32>;
@group(0) @binding(4) var poses: texture_2d<u32>;

struct Member {
    present: bool,
    strand: Strand,
    // Counts from the oldest.
    index: u32,
    slot: u32,
    id: Identity,
}

fn strand_number(thread: u32) -> u32 {
    return word(runs, threads.first_run + (min(thread, threads.count - 1u) >> threads.shift));
}

// The compiler drops the loads of the fields that a pass does not use.
fn strand_of(thread: u32) -> Strand {
    let first = 9u * strand_number(thread);
    return Strand(
        entry(strands, first),
        entry(strands, first + 1u),
        float_entry(strands, first + 2u),
        entry(strands, first + 3u),
        entry(strands, first + 4u),
        entry(strands, first + 5u),
        float_entry(strands, first + 6u),
        float_entry(strands, first + 7u),
        float_entry(strands, first + 8u),
    );
}

fn member_at(strand: Strand, index: u32) -> Member {
    let ring = strand.ring;
    let births = strand.births;
    let present = index < ring.y;
    let unwrapped = ring.z + select(0u, index, present);
    let slot = births.x + select(unwrapped, unwrapped - ring.w, unwrapped >= ring.w);
    return Member(present, strand, index, slot, Identity(births.y + index * births.z, births.w));
}

fn member_of(thread: u32) -> Member {
    let strand = strand_of(thread);
    return member_at(strand, thread - strand.ring.x);
}

// In ticks. Both parts are exact, so a particle takes the same steps whether played or sought.
struct Age {
    whole: u32,
    fraction: f32,
}

fn exact_age(index: u32, ages: vec4f, clock: vec4u) -> Age {
    let fraction = unit(clock.x - index * clock.y);
    let estimate = ages.x - f32(i32(index)) * ages.y;
    return Age(u32(i32(max(round(estimate - fraction), 0.0))), fraction);
}

fn pose_of(strand: Strand, ticks_ago: u32) -> Pose {
    let first = 3u * min(strand.track.x + ticks_ago, strand.track.y);
    let place = float_entry(poses, first);
    return Pose(place.xyz, place.w, float_entry(poses, first + 1u).xyz, float_entry(poses, first + 2u));
}

const STILL_AIR = 0x20080200u;

// `flow` is a share of the layer's limit.
fn pack_flow(flow: vec3f) -> u32 {
    let levels = vec3u(vec3i(round(flow * 511.0)) + 512);
    return levels.x | (levels.y << 10u) | (levels.z << 20u);
}

fn unpack_flow(bits: u32) -> vec3f {
    let levels = (vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    return vec3f(vec3i(levels) - 512) * (layer.flow_limit / 511.0);
}
