// Sixteen bytes of a storage buffer.

alias Words = vec4u;

fn unpack_words(stored: Words) -> vec4u {
    return stored;
}

fn pack_words(words: vec4u) -> Words {
    return words;
}
