// Adds to a texel's four sums, two at a time, on devices with 64-bit atomics. Unless a sum
// overflows, the bytes are those of `../sums.wgsl`.

@group(0) @binding(11) var<storage, read_write> sums: array<atomic<u64>>;

fn add_pair(index: u32, low: u32, high: u32) {
    if (low | high) != 0u {
        atomicAdd(&sums[index], u64(low) | (u64(high) << 32u));
    }
}

fn add_steps(texel: u32, steps: vec4u) {
    add_pair(2u * texel, steps.r, steps.g);
    add_pair(2u * texel + 1u, steps.b, select(0u, steps.a, SMOKE));
}
