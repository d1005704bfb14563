// Ray-marches each light's polar shadow map: for every angle and distance, the visibility at four heights.

@group(0) @binding(7) var shadow_target: texture_storage_2d<rgba8unorm, write>;

// Four rays fan out from each angle, in radians, and their mean is the penumbra.
const FAN = vec4f(-0.045, -0.015, 0.015, 0.045);
// Short enough to meet any wall that is crossed by more than a corner.
const LONGEST_STEP = 0.25;

fn wall_at(point: vec2f, lamp_cell: vec2i) -> f32 {
    let local = vec2i(floor(point));
    let cell = local + globals.origin;
    let inside = clamp(cell, vec2i(0), globals.map_size - 1);
    // Ignore the light's own cell, or a flame that leans into a wall would light nothing.
    let counts = all(cell == inside) && any(local != lamp_cell);
    return select(0.0, TALLEST_WALL * textureLoad(heights, inside, 0).x, counts);
}

@compute @workgroup_size(64)
fn march(@builtin(global_invocation_id) id: vec3u) {
    let light = light_at(id.y);
    let turn = 4.0 * f32(id.x) / f32(globals.shadow_size.x - 1u);
    let slant = select(turn - 1.0, 3.0 - turn, turn > 2.0);
    let direction = normalize(vec2f((1.0 - abs(slant)) * select(1.0, -1.0, turn > 2.0), slant));
    let rays_x = direction.x - FAN * direction.y;
    let rays_z = direction.y + FAN * direction.x;
    let lamp_cell = vec2i(floor(light.position.xz));
    let corner = shadow_corner(id.y);

    let reach = shadow_row_spacing(light.range);
    var passed = 0.0;
    // The steepest line from the light over a wall so far, along each ray.
    var horizon = vec4f(-1e4);
    for (var row = 0u; row < globals.shadow_size.y; row++) {
        let along = f32(row) / f32(globals.shadow_size.y - 1u);
        let here = (reach.x + reach.y * along) * along;
        let spacing = here - passed;
        let steps = u32(ceil(spacing / LONGEST_STEP));
        passed = here;
        // A row holds only the walls before the row below, so no face is shaded by its own wall.
        let edge = light.position.y + horizon * max(here, 0.01);
        var lit = vec4f(0.0);
        for (var ray = 0; ray < 4; ray++) {
            lit += saturate((SHADOW_HEIGHTS - edge[ray]) * 4.0 + 0.5);
        }
        textureStore(shadow_target, corner + vec2u(id.x, row), 0.25 * lit);

        for (var i = 0u; i < steps; i++) {
            let far = max(here - f32(i) / f32(steps) * spacing, 0.01);
            let x = light.position.x + rays_x * far;
            let z = light.position.z + rays_z * far;
            let walls = vec4f(
                wall_at(vec2f(x.x, z.x), lamp_cell),
                wall_at(vec2f(x.y, z.y), lamp_cell),
                wall_at(vec2f(x.z, z.z), lamp_cell),
                wall_at(vec2f(x.w, z.w), lamp_cell),
            );
            horizon = select(horizon, max(horizon, (walls - light.position.y) / far), walls > vec4f(0.0));
        }
    }
}
