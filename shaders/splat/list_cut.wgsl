// Lists the threads that `cut.wgsl` has noted, and sets up the draw of their quads.

struct CutList {
    // The arguments of an indirect, indexed draw.
    indices: u32,
    instances: u32,
    zeros: array<u32, 4>,
    count: u32,
    padding: u32,
    threads: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> list: CutList;

// A thread takes one word of bits. The last also learns the length of the list.
@compute @workgroup_size(LIST_THREADS)
fn list_cut(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let at = cut_indices(id.x);
    let is_last = id.x + 1u == groups.x * LIST_THREADS;
    var bits = atomicLoad(&cut[at.z]);
    if bits == 0u && !is_last {
        return;
    }
    var place = 0u;
    for (var chunk = 0u; chunk < at.x; chunk += CHUNK_WORDS) {
        place += atomicLoad(&cut[chunk]);
    }
    for (var row = at.x + 1u; row < at.y; row++) {
        place += atomicLoad(&cut[row]);
    }
    for (var word = at.z - id.x % 32u; word < at.z; word++) {
        place += countOneBits(atomicLoad(&cut[word]));
    }
    for (; bits != 0u; bits &= bits - 1u) {
        list.threads[place] = 32u * id.x + firstTrailingBit(bits);
        place++;
    }
    if is_last {
        list.count = place;
        list.indices = 6u * min(place, QUADS_PER_INSTANCE);
        list.instances = (place + QUADS_PER_INSTANCE - 1u) / QUADS_PER_INSTANCE;
    }
}
