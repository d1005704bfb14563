// What `deposit.wgsl` writes and `resolve.wgsl` reads: planes of summed light, and marks that say
// where they hold any. Plane 0 has a texel a pixel and is not blurred. Plane n + 1 has a texel every
// 2^n pixels.

struct Plane {
    // Its first texel, counted from the corner of the screen.
    first: vec2i,
    size: vec2u,
    // Where its sums and its marks begin.
    sums: u32,
    marks: u32,
    mark_columns: u32,
    // All ones if light was added without marks.
    unmarked: u32,
}

// Two pyramids, for the two sums of `Shaded`. Each pair has the medium's value and the smoke's.
struct Pyramid {
    planes: array<Plane, 2u * PLANES>,
    lowest_plane: vec2f,
    highest_plane: vec2f,
    // Integer steps in a unit of light.
    precision_scale: vec2f,
    // Of all the planes.
    mark_words: u32,
}

// A word of marks has a bit for each row of MARK_SIZE texels. A bit is set if a 2×2 deposit has its
// last texel there.
fn mark_word(plane: Plane, texel: vec2u) -> u32 {
    let word = texel / MARK_SIZE;
    return plane.marks + word.y * plane.mark_columns + word.x;
}
