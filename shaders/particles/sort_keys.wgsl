// Lists (key, thread) for every particle, so that rising keys run from back to front.

@group(0) @binding(10) var<storage, read_write> order: array<vec2u>;

@compute @workgroup_size(WORKGROUP)
fn sort_keys(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= threads.count {
        return;
    }
    let sprite = sprite_of(particle_of(member_of(thread.x)));
    // Flipped so that the bits of a float order as an integer does, and then reversed.
    let bits = bitcast<u32>(sprite.depth);
    let key = select(bits ^ 0x7fffffffu, bits, bits >= 0x80000000u);
    order[thread.x] = vec2u(select(0xffffffffu, key, sprite.visible), thread.x);
}
