// Adds to a texel's four sums, two at a time, on devices with 64-bit atomics. Unless a sum
// saturates, the bytes are those of `../sums.wgsl`.

@group(0) @binding(11) var<storage, read_write> sums: array<atomic<u64>>;

fn add_pair(index: u32, low: u32, high: u32) {
    if (low | high) == 0u {
        return;
    }
    let both = u64(low) | (u64(high) << 32u);
    if !SATURATES {
        atomicAdd(&sums[index], both);
        return;
    }
    // One sum can spill into the other, so they saturate together.
    let old = atomicAdd(&sums[index], both);
    if u32(old) >= MOST_SUM - low || u32(old >> 32u) >= MOST_SUM - high {
        atomicStore(&sums[index], u64(MOST_SUM) | (u64(MOST_SUM) << 32u));
    }
}

fn add_steps(texel: u32, steps: vec4u) {
    add_pair(2u * texel, steps.r, steps.g);
    add_pair(2u * texel + 1u, steps.b, select(0u, steps.a, SMOKE));
}
