// Notes the particles that a surface may cut, which the splat leaves to the rasteriser.
//
// Each has a bit. Two levels of counts then give any word of bits its place in a list that is in
// the order of the threads, so the rasteriser blends them in the same order every time.

// A chunk is its count, the counts of its 32 rows, and the 32 words of each row.
@group(0) @binding(13) var<storage, read_write> cut: array<atomic<u32>>;

// The indices of the chunk's count, of the row's count and of the bits, for the `word`-th 32 threads.
fn cut_indices(word: u32) -> vec3u {
    return word / 1024u * CHUNK_WORDS + vec3u(0u, 1u + word / 32u % 32u, 33u + word % 1024u);
}

fn note_cut(thread: u32) {
    let at = cut_indices(thread / 32u);
    let bit = 1u << (thread % 32u);
    // A picture that is drawn in bands meets each particle again.
    if (atomicOr(&cut[at.z], bit) & bit) == 0u {
        atomicAdd(&cut[at.x], 1u);
        atomicAdd(&cut[at.y], 1u);
    }
}
