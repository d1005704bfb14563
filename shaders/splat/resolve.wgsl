// Collapses one level of the pyramid: blurs its sums and adds the coarser levels, scaled up. A
// thread works down a strip of 2×2 blocks, which share their loads. Margins make bounds checks
// needless.

struct Level {
    // Only level 0 has a sharp plane, and there both have the same first texel and size.
    blurred: Plane,
    sharp: Plane,
    // Texels of the result outside these are left alone.
    first_stored: vec2i,
    last_stored: vec2i,
    // Texels that the result has above and left of the screen.
    margin: i32,
    // The light in one integer step.
    step: f32,
    // The coarser levels share a pipeline, so these are 0 for what one of them lacks.
    blurred_rows: u32,
    sharp_rows: u32,
    coarser_weight: f32,
}

@group(0) @binding(0) var<uniform> level: Level;
@group(0) @binding(1) var<storage> sums: array<Words>;
@group(0) @binding(2) var<storage> marks: array<u32>;
@group(0) @binding(3) var coarser: texture_2d<f32>;
@group(0) @binding(4) var result: texture_storage_2d<rgba16float, write>;

// The left and the right texel of one row of a block.
struct Pair {
    left: vec4f,
    right: vec4f,
}

// A bit for each row from `corner` down, set if the four texels from there on may hold light.
fn lit_rows(plane: Plane, corner: vec2u) -> u32 {
    let left = mark_word(plane, corner);
    let right = mark_word(plane, corner + vec2u(4u, 0u));
    let upper = marks[left] | marks[right];
    let lower = marks[left + plane.mark_columns] | marks[right + plane.mark_columns];
    let skipped = corner.y % MARK_SIZE.y;
    let ends = (upper >> skipped) | ((lower << 1u) << (31u - skipped));
    return ends | (ends >> 1u) | plane.unmarked;
}

// Without smoke, the fourth channel need not be loaded.
fn sum_at(index: u32) -> vec4f {
    let texel = vec4f(vec4i(unpack_words(sums[index])));
    return vec4f(texel.rgb, select(0.0, texel.a, SMOKE));
}

// The lowest bit of `lit` is this row's.
fn blur_row(index: u32, lit: u32) -> Pair {
    if (lit & 1u) == 0u {
        return Pair();
    }
    let b = sum_at(index);
    let c = sum_at(index + 1u);
    return Pair(sum_at(index - 1u) + 2.0 * b + c, b + 2.0 * c + sum_at(index + 2u));
}

fn sharp_row(index: u32, lit: u32) -> Pair {
    if (lit & 1u) == 0u {
        return Pair();
    }
    return Pair(sum_at(index), sum_at(index + 1u));
}

fn enlarge_row(texel: vec2i) -> Pair {
    let middle = 3.0 * textureLoad(coarser, texel, 0);
    let across = vec2i(1, 0);
    return Pair(middle + textureLoad(coarser, texel - across, 0), middle + textureLoad(coarser, texel + across, 0));
}

fn weigh(total: Pair, row: Pair, weight: f32) -> Pair {
    return Pair(total.left + weight * row.left, total.right + weight * row.right);
}

fn store(own: Level, texel: vec2i, value: vec4f) {
    if all(texel >= own.first_stored) && all(texel <= own.last_stored) {
        textureStore(result, texel + own.margin, min(value, vec4f(LARGEST_HALF)));
    }
}

// Workgroups go down columns. A flame differs less from side to side than from top to bottom, so
// processors that each take a run of them finish together.
@compute @workgroup_size(16, 4)
fn resolve(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
    let thread = group.yx * vec2u(16u, 4u) + within.xy;
    // Read before any branch, where every driver knows it to be the same for all threads.
    let own = level;
    let size = own.blurred.size;
    // The first texel that this thread reads: one above and left of the first that it makes.
    let corner = 2u * vec2u(thread.x, thread.y * STRIP);
    if any(corner + 2u >= size) {
        return;
    }
    let pitch = size.x;
    var offset = (corner.y + 1u) * pitch + corner.x + 1u;
    var texel = own.blurred.first + vec2i(corner) + 1;
    let end = own.blurred.first.y + i32(min(corner.y + 2u * STRIP, size.y - 2u));
    var blurred_lit = 0u;
    var sharp_lit = 0u;
    // The last two rows that were read, which the next block needs again.
    var above: Pair;
    var upper: Pair;
    var coarse_above: Pair;
    var coarse: Pair;
    if BLURRED {
        blurred_lit = lit_rows(own.blurred, corner) & own.blurred_rows;
        above = blur_row(own.blurred.sums + offset - pitch, blurred_lit);
        upper = blur_row(own.blurred.sums + offset, blurred_lit >> 1u);
    }
    if SHARP {
        sharp_lit = lit_rows(own.sharp, corner) & own.sharp_rows;
    }
    if COARSER {
        coarse_above = enlarge_row((texel >> vec2u(1u)) + MARGIN - vec2i(0, 1));
        coarse = enlarge_row((texel >> vec2u(1u)) + MARGIN);
    }
    loop {
        var top = Pair();
        var bottom = Pair();
        if BLURRED {
            let weight = own.step / 16.0;
            let lower = blur_row(own.blurred.sums + offset + pitch, blurred_lit >> 2u);
            let below = blur_row(own.blurred.sums + offset + 2u * pitch, blurred_lit >> 3u);
            top = weigh(weigh(weigh(top, above, weight), upper, 2.0 * weight), lower, weight);
            bottom = weigh(weigh(weigh(bottom, upper, weight), lower, 2.0 * weight), below, weight);
            above = lower;
            upper = below;
        }
        if SHARP {
            top = weigh(top, sharp_row(own.sharp.sums + offset, sharp_lit >> 1u), own.step);
            bottom = weigh(bottom, sharp_row(own.sharp.sums + offset + pitch, sharp_lit >> 2u), own.step);
        }
        if COARSER {
            let coarse_below = enlarge_row((texel >> vec2u(1u)) + MARGIN + vec2i(0, 1));
            top = weigh(weigh(top, coarse, 3.0 * own.coarser_weight), coarse_above, own.coarser_weight);
            bottom = weigh(weigh(bottom, coarse, 3.0 * own.coarser_weight), coarse_below, own.coarser_weight);
            coarse_above = coarse;
            coarse = coarse_below;
        }
        store(own, texel, top.left);
        store(own, texel + vec2i(1, 0), top.right);
        store(own, texel + vec2i(0, 1), bottom.left);
        store(own, texel + vec2i(1, 1), bottom.right);
        continuing {
            offset += 2u * pitch;
            blurred_lit >>= 2u;
            sharp_lit >>= 2u;
            texel.y += 2;
            break if texel.y > end;
        }
    }
}
