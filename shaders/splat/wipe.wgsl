// Empties the sums again once they are resolved. Only what is marked holds any light, which is a
// small part of the pyramid.

@group(0) @binding(0) var<uniform> pyramid: Pyramid;
@group(0) @binding(1) var<storage, read_write> sums: array<Words>;
@group(0) @binding(2) var<storage> marks: array<u32>;

// A thread takes one column of a word of marks. It may stray into the next row or plane, which is
// to be emptied as well.
@compute @workgroup_size(WIPE_THREADS)
fn wipe(@builtin(global_invocation_id) thread: vec3u) {
    let word = thread.x / MARK_SIZE.x;
    let column = thread.x % MARK_SIZE.x;
    let marked = select(0u, marks[min(word, pyramid.mark_words - 1u)], word < pyramid.mark_words);
    if marked == 0u {
        return;
    }
    var index = 0u;
    while index + 1u < 2u * PLANES && pyramid.planes[index + 1u].marks <= word {
        index += 1u;
    }
    let plane = pyramid.planes[index];
    let within = word - plane.marks;
    let corner = vec2u(within % plane.mark_columns, within / plane.mark_columns) * MARK_SIZE;
    let last = arrayLength(&sums) - 1u;
    // A deposit reaches one texel above its mark, and one to the left.
    var texel = plane.sums + (corner.y - 1u) * plane.size.x + corner.x + column;
    var rows = marked;
    var is_above_marked = false;
    while rows != 0u || is_above_marked {
        if (rows & 1u) == 1u || is_above_marked {
            sums[min(texel, last)] = Words();
            if column == 0u {
                sums[min(texel - 1u, last)] = Words();
            }
        }
        is_above_marked = (rows & 1u) == 1u;
        rows >>= 1u;
        texel += plane.size.x;
    }
}
