// Records importance from a subsample of the particles: a coarse picture, its slope under the
// tone curve and its curvature, and the gain at which the asked share of particles is drawn.

struct ImportanceParams {
    cells: vec2i,
    // Integer steps in a unit of light.
    precision_scale: f32,
    exposure: f32,
    // The share of live particles to draw.
    keep: f32,
    // 1 under the film curve, 0 under none.
    filmic: f32,
}

// Histograms cover 2^-32 to 2^32, in quarters of an octave.
const BINS_PER_OCTAVE = 4.0;

struct Totals {
    curvatures: array<atomic<u32>, BINS>,
    importances: array<atomic<u32>, BINS>,
    // Red, green and blue of each cell.
    light: array<atomic<u32>>,
}

@group(0) @binding(10) var<uniform> params: ImportanceParams;
@group(0) @binding(11) var<storage, read_write> totals: Totals;
@group(0) @binding(12) var new_map: texture_storage_2d<rgba16float, write>;
@group(0) @binding(13) var<storage, read_write> new_culling: CullParams;

fn bin_of(value: f32) -> u32 {
    return u32(clamp(round(log2(max(value, 1e-20)) * BINS_PER_OCTAVE) + 128.0, 0.0, 255.0));
}

fn value_of(bin: u32) -> f32 {
    return exp2((f32(bin) - 128.0) / BINS_PER_OCTAVE);
}

fn add_light(cell: vec2i, light: vec3f) {
    if all(cell >= vec2i(0)) && all(cell < params.cells) {
        let first = 3 * (cell.y * params.cells.x + cell.x);
        let steps = vec3u(vec3i(min(light, vec3f(2e9))));
        atomicAdd(&totals.light[first], steps.r);
        atomicAdd(&totals.light[first + 1], steps.g);
        atomicAdd(&totals.light[first + 2], steps.b);
    }
}

@compute @workgroup_size(WORKGROUP)
fn add_samples(@builtin(global_invocation_id) thread: vec3u) {
    let subsample = particle_of(subsample_of(thread.x, SAMPLE_SPACING));
    let sprite = sprite_of(subsample);
    if !sprite.visible {
        return;
    }
    let cells_per_pixel = vec2f(params.cells) / view.size;
    let area = KERNEL_MEAN * sprite.width * sprite.width * cells_per_pixel.x * cells_per_pixel.y;
    let light = sprite.color * sprite.alpha * area * f32(SAMPLE_SPACING);
    let steps = light * params.precision_scale;
    let dither = unit(hash(subsample.id.birth));
    let place = clamp(sprite.centre * cells_per_pixel - 0.5, vec2f(-2.0), vec2f(params.cells));
    let cell = vec2i(floor(place));
    let far = fract(place);
    let near = 1.0 - far;
    add_light(cell, steps * near.x * near.y + dither);
    add_light(cell + vec2i(1, 0), steps * far.x * near.y + dither);
    add_light(cell + vec2i(0, 1), steps * near.x * far.y + dither);
    add_light(cell + vec2i(1, 1), steps * far.x * far.y + dither);
}

fn light_at(cell: vec2i) -> vec3f {
    let inside = clamp(cell, vec2i(0), params.cells - 1);
    let first = 3 * (inside.y * params.cells.x + inside.x);
    let steps = vec3u(atomicLoad(&totals.light[first]), atomicLoad(&totals.light[first + 1]), atomicLoad(&totals.light[first + 2]));
    return vec3f(vec3i(steps)) * (params.exposure / params.precision_scale);
}

// The light of three cells side by side.
fn row_at(cell: vec2i) -> mat3x3f {
    return mat3x3f(light_at(cell - vec2i(1, 0)), light_at(cell), light_at(cell + vec2i(1, 0)));
}

// The tone curve, or a soft clamp, and then near enough the sRGB encoding.
fn displayed(light: vec3f) -> vec3f {
    return sqrt(mix(light * inverseSqrt(1.0 + light * light), film(light), params.filmic) + 0.01);
}

fn brightness(row: mat3x3f) -> vec3f {
    return vec3f(luminance(displayed(row[0])), luminance(displayed(row[1])), luminance(displayed(row[2])));
}

// Cells that the brightest picture rises, when it is seen as a landscape.
const RELIEF = 4.0;

@compute @workgroup_size(8, 8)
fn measure(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    if any(cell >= params.cells) {
        return;
    }
    let above = row_at(cell - vec2i(0, 1));
    let row = row_at(cell);
    let below = row_at(cell + vec2i(0, 1));
    let blur = vec3f(0.25, 0.5, 0.25);
    let here = mat3x3f(above * blur, row * blur, below * blur) * blur;
    // By channel: where red is burnt out, blue may still be dark.
    let nudge = 0.1 * here + 0.005;
    let slope = (displayed(here + nudge) - displayed(here)) / nudge;

    let height = RELIEF * mat3x3f(brightness(above), brightness(row), brightness(below));
    let first = vec3f(-0.5, 0.0, 0.5);
    let second = vec3f(1.0, -2.0, 1.0);
    let x = dot(first, height * blur);
    let y = dot(blur, height * first);
    let xx = dot(second, height * blur);
    let yy = dot(blur, height * second);
    let xy = dot(first, height * first);
    let metric = 1.0 + x * x + y * y;
    let gaussian = (xx * yy - xy * xy) / (metric * metric);
    let mean = ((1.0 + y * y) * xx - 2.0 * x * y * xy + (1.0 + x * x) * yy) / (2.0 * metric * sqrt(metric));
    // The root mean square of the normal curvature over all directions, up to a constant.
    let curvature = sqrt(max(2.0 * mean * mean - gaussian, 0.0));

    textureStore(new_map, cell, vec4f(slope, curvature));
    if luminance(here) > 0.005 {
        atomicAdd(&totals.curvatures[bin_of(curvature)], 1u);
    }
}

// The last two passes have a thread for each bin.
var<workgroup> histogram: array<u32, BINS>;
// The threads whose answer is yes, in each round.
var<workgroup> votes: array<atomic<u32>, 2>;

fn share_histogram(bin: u32, count: u32) {
    histogram[bin] = count;
    atomicStore(&votes[bin & 1u], 0u);
    workgroupBarrier();
}

fn count_votes(round: u32, is_yes: bool) -> u32 {
    atomicAdd(&votes[round], u32(is_yes));
    workgroupBarrier();
    return atomicLoad(&votes[round]);
}

@compute @workgroup_size(BINS)
fn find_median(@builtin(local_invocation_index) own: u32) {
    share_histogram(own, atomicLoad(&totals.curvatures[own]));
    var total = 0u;
    var below = 0u;
    for (var bin = 0u; bin < BINS; bin++) {
        total += histogram[bin];
        below += select(0u, histogram[bin], bin <= own);
    }
    let median = count_votes(0u, 2u * below < total);
    if own == 0u {
        new_culling.median_curvature = value_of(median);
    }
}

@compute @workgroup_size(WORKGROUP)
fn score(@builtin(global_invocation_id) thread: vec3u) {
    let subsample = particle_of(subsample_of(thread.x, SAMPLE_SPACING));
    if subsample.alive {
        atomicAdd(&totals.importances[bin_of(importance(subsample))], 1u);
    }
}

fn draws_too_few(gain: f32) -> bool {
    var excess = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        excess += f32(histogram[bin]) * (drawn_share(chance_of(value_of(bin), gain)) - params.keep);
    }
    return excess <= 0.0;
}

// Each thread tries one gain between 2^-34 and 2^34, and then one within the step that was found.
@compute @workgroup_size(BINS)
fn find_gain(@builtin(local_invocation_index) own: u32) {
    share_histogram(own, atomicLoad(&totals.importances[own]));
    let coarse = 68.0 / f32(BINS);
    let fine = coarse / f32(BINS);
    let least = -34.0 + coarse * f32(count_votes(0u, draws_too_few(exp2(-34.0 + coarse * f32(own + 1u)))));
    let steps = count_votes(1u, draws_too_few(exp2(least + fine * f32(own + 1u))));
    if own == 0u {
        new_culling.gain = exp2(least + fine * f32(steps + 1u));
    }
}
