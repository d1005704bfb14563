// A bitonic sort of (key, thread) pairs. Ties go by thread, which is birth order, so the result
// is unique. Every comparison points the same way, which lets the length be any number.

struct Merge {
    count: u32,
    // Pairs are this far apart, or mirrored within twice this distance.
    distance: u32,
    mirrored: u32,
}

@group(0) @binding(0) var<uniform> merge: Merge;
@group(0) @binding(1) var<storage, read_write> order: array<vec2u>;

const LAST = vec2u(0xffffffffu);

var<workgroup> block: array<vec2u, SORT_BLOCK>;

fn pair_of(thread: u32, distance: u32, mirrored: bool) -> vec2u {
    let low = ((thread & ~(distance - 1u)) << 1u) | (thread & (distance - 1u));
    return vec2u(low, low ^ select(distance, 2u * distance - 1u, mirrored));
}

fn follows(a: vec2u, b: vec2u) -> bool {
    return a.x > b.x || (a.x == b.x && a.y > b.y);
}

// One round, for distances of a block or more.
@compute @workgroup_size(256)
fn merge_far(@builtin(global_invocation_id) thread: vec3u) {
    let pair = pair_of(thread.x, merge.distance, merge.mirrored == 1u);
    if pair.y < merge.count {
        let a = order[pair.x];
        let b = order[pair.y];
        if follows(a, b) {
            order[pair.x] = b;
            order[pair.y] = a;
        }
    }
}

fn round_in_block(thread: u32, distance: u32, mirrored: bool) {
    workgroupBarrier();
    let pair = pair_of(thread, distance, mirrored);
    let a = block[pair.x];
    let b = block[pair.y];
    if follows(a, b) {
        block[pair.x] = b;
        block[pair.y] = a;
    }
}

// Sorts each block from scratch if `mirrored`, and otherwise ends a merge within each block.
@compute @workgroup_size(256)
fn merge_near(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = group.x * SORT_BLOCK;
    for (var i = thread; i < SORT_BLOCK; i += SORT_BLOCK / 2u) {
        block[i] = select(LAST, order[min(first + i, merge.count - 1u)], first + i < merge.count);
    }
    let from_scratch = merge.mirrored == 1u;
    for (var widest = select(SORT_BLOCK / 2u, 1u, from_scratch); widest < SORT_BLOCK; widest *= 2u) {
        for (var distance = widest; distance > 0u; distance /= 2u) {
            round_in_block(thread, distance, from_scratch && distance == widest);
        }
    }
    workgroupBarrier();
    for (var i = thread; i < SORT_BLOCK; i += SORT_BLOCK / 2u) {
        if first + i < merge.count {
            order[first + i] = block[i];
        }
    }
}
