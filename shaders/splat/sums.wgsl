// Adds to a texel's four sums, one at a time.

@group(0) @binding(11) var<storage, read_write> sums: array<atomic<u32>>;

// Whichever thread adds last to a sum that has grown too large sets it back, so it ends at MOST_SUM
// in any order.
fn add_sum(index: u32, steps: u32) {
    if steps == 0u {
        return;
    } else if !SATURATES {
        atomicAdd(&sums[index], steps);
    } else if atomicAdd(&sums[index], steps) >= MOST_SUM - steps {
        atomicStore(&sums[index], MOST_SUM);
    }
}

fn add_steps(texel: u32, steps: vec4u) {
    add_sum(4u * texel, steps.r);
    add_sum(4u * texel + 1u, steps.g);
    add_sum(4u * texel + 2u, steps.b);
    if SMOKE {
        add_sum(4u * texel + 3u, steps.a);
    }
}
