// Adds the optical depth of smoke particles to the grid, in integers, whose sum has no order.

struct DensityParams {
    // One particle in this many stands for them all.
    spacing: u32,
    // A particle that is wider than a cell is spread over at most this many points.
    most_points: f32,
}

@group(0) @binding(10) var<uniform> params: DensityParams;
@group(0) @binding(11) var<storage, read_write> density: array<atomic<u32>>;

// Of a ball whose points have the spread of the kernel, over the kernel's width.
const BALL_RADIUS = 0.4;
const POINTS_A_CELL = 0.4;

// Skipping zeros here would gain little, and crashes the shader compiler of Mesa 22.
fn add_density(cell: vec3u, steps: f32) {
    atomicAdd(&density[cell_index(cell)], u32(i32(steps)));
}

fn add_square(corner: vec3u, far: vec2f, steps: f32, dither: f32) {
    let near = 1.0 - far;
    add_density(corner, steps * near.x * near.y + dither);
    add_density(corner + vec3u(1u, 0u, 0u), steps * far.x * near.y + dither);
    add_density(corner + vec3u(0u, 1u, 0u), steps * near.x * far.y + dither);
    add_density(corner + vec3u(1u, 1u, 0u), steps * far.x * far.y + dither);
}

fn add_point(place: vec3f, steps: f32, dither: f32) {
    let cell = cell_of(place) - 0.5;
    if any(cell.xy < vec2f(0.0)) || any(cell.xy >= grid.cells.xy - 1.0) {
        return;
    }
    let slice = clamp(cell.z, 0.0, grid.cells.z - 1.0);
    let corner = vec3u(vec3i(vec3f(cell.xy, slice)));
    let deeper = fract(slice);
    add_square(corner, fract(cell.xy), steps * (1.0 - deeper), dither);
    add_square(corner + vec3u(0u, 0u, u32(deeper > 0.0)), fract(cell.xy), steps * deeper, dither);
}

// The `index`-th of an even sequence of points in the unit ball.
fn in_ball(index: f32, start: vec3f) -> vec3f {
    let u = fract(start + index * vec3f(0.8191725, 0.6710436, 0.5497005));
    let height = 2.0 * u.x - 1.0;
    let round = vec2f(wave(u.y), wave(u.y + 0.25)) * sqrt(saturate(1.0 - height * height));
    return vec3f(round, height) * pow(max(u.z, 1e-6), 1.0 / 3.0);
}

@compute @workgroup_size(WORKGROUP)
fn add_particles(@builtin(global_invocation_id) thread: vec3u) {
    let p = particle_of(subsample_of(thread.x, params.spacing));
    let w = (grid.to_column * vec4f(p.place, 1.0)).w;
    let columns = p.size * grid.focal / max(w, 1e-6);
    let depth = select(p.alpha, p.soot, HAS_SOOT) * p.weight * f32(params.spacing);
    if !p.alive || depth <= 0.0 || w <= 0.0 {
        return;
    }
    let width = columns * p.growth;
    let points = clamp(POINTS_A_CELL * width * width, 1.0, params.most_points);
    // Trilinear weights already spread a point over a cell or two.
    let radius = BALL_RADIUS * p.size * p.growth * saturate(points - 1.0);
    let steps = min(depth * KERNEL_MEAN * columns * columns / points, MOST_DEPTH_A_POINT) * grid.precision_scale;
    let bits = hash(p.id.birth + p.id.seed);
    let start = vec3f(unit(bits), unit(bits << 8u), unit(bits << 16u));
    var point = 0.0;
    loop {
        // The last point fades in, so that a growing particle does not jump.
        add_point(p.place + radius * in_ball(point, start), steps * saturate(points - point), start.x);
        continuing {
            point += 1.0;
            break if point >= points;
        }
    }
}
