// The same bytes as in `../words.wgsl`, on devices with 64-bit integers. Hardware fetches all sixteen
// at once either way, and Mesa's software drivers one component at a time.

alias Words = vec2<u64>;

fn unpack_words(stored: Words) -> vec4u {
    return vec4u(u32(stored.x), u32(stored.x >> 32u), u32(stored.y), u32(stored.y >> 32u));
}

fn pack_words(words: vec4u) -> Words {
    return Words(words.xz) | (Words(words.yw) << vec2u(32u));
}
