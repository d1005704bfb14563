// Counts and lists particles on request. No frame runs this.

struct ParticleRow {
    place: vec3f,
    age: f32,
    velocity: vec3f,
    life: f32,
    color: vec3f,
    alpha: f32,
    size: f32,
    weight: f32,
    // One more than the ring of a live particle, and 0 for none.
    ring: u32,
    index: u32,
}

// Alive, drawn.
@group(0) @binding(10) var<storage, read_write> counts: array<atomic<u32>, 2>;
@group(0) @binding(11) var<storage, read_write> rows: array<ParticleRow>;

fn weight_after_culling(p: Particle) -> f32 {
    if CULL {
        return p.weight * survival(p);
    }
    return culled_smoke(p).weight;
}

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) thread: vec3u) {
    let p = particle_of(member_of(thread.x));
    if p.alive {
        atomicAdd(&counts[0], 1u);
        if weight_after_culling(p) > 0.0 {
            atomicAdd(&counts[1], 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn list(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < threads.count {
        let member = member_of(thread.x);
        let p = particle_of(member);
        let ring = select(0u, ring_number(thread.x) + 1u, p.alive);
        rows[thread.x] = ParticleRow(p.place, p.age, p.velocity, p.life, p.color, p.alpha, p.size, weight_after_culling(p), ring, member.index);
    }
}
