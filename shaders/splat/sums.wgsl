// Adds to a texel's four sums, one at a time.

@group(0) @binding(11) var<storage, read_write> sums: array<atomic<u32>>;

fn add_steps(texel: u32, steps: vec4u) {
    if steps.r != 0u {
        atomicAdd(&sums[4u * texel], steps.r);
    }
    if steps.g != 0u {
        atomicAdd(&sums[4u * texel + 1u], steps.g);
    }
    if steps.b != 0u {
        atomicAdd(&sums[4u * texel + 2u], steps.b);
    }
    if SMOKE && steps.a != 0u {
        atomicAdd(&sums[4u * texel + 3u], steps.a);
    }
}
