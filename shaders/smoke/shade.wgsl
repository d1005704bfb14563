// What the smoke grid does to one particle.

// The light that reaches each cell, times a weight in alpha.
@group(0) @binding(24) var smoke_light: texture_2d_array<f32>;

// What a particle adds to the two sums of a pixel. `through_smoke` in `common.wgsl` joins them.
struct Shaded {
    // The light of pure flame that reaches the camera, and the optical depth of smoke. If all smoke
    // is thin, its light needs no correction, and is here too.
    medium: vec4f,
    // The light and the optical depth of smoke, times the share that reaches the camera.
    smoke: vec4f,
}

fn shade(particle: Particle, sprite: Sprite) -> Shaded {
    var light = sprite.color * sprite.alpha;
    let fog = fog_before(particle.place);
    if !ORDERED {
        return Shaded(vec4f(light * (1.0 - fog), 0.0), vec4f(0.0));
    }
    let cell = cell_of(particle.place);
    var in_front = sample_cell(smoke_depth, bilinear, cell).y;
    if RANGE && view.air.range.x > -ENDLESS {
        // The smoke of nearer ranges is drawn over this one later.
        let start = vec3f(cell.xy, slice_of(view.air.range.x, view.air.range.x));
        in_front = max(in_front - sample_cell(smoke_depth, bilinear, start).y, 0.0);
    }
    let seen = select(0.0, exp(-in_front), in_front < HIDDEN_DEPTH);
    if !SMOKE {
        return Shaded(vec4f(light * (seen * (1.0 - fog)), 0.0), vec4f(0.0));
    }
    let depth = select(sprite.alpha * layer.absorbs, sprite.soot, HAS_SOOT);
    if LIT && seen > 0.0 {
        // A wisp that the grid missed stands in the open.
        let weighted = sample_cell(smoke_light, bilinear, cell) + 0.01 * vec4f(view.open_light, 1.0);
        let incident = weighted.rgb / weighted.a;
        light = select(light * incident, light + key_soot_albedo() * incident * depth, HAS_SOOT);
    }
    if FOG {
        // Smoke hides the fog that the host has drawn before its scene, so it brings its own.
        light = mix(light, view.air.fog_color * depth, fog);
    }
    if THIN_SMOKE {
        return Shaded(vec4f(light * seen, depth), vec4f(0.0));
    }
    return Shaded(vec4f(0.0, 0.0, 0.0, depth), vec4f(light, depth) * seen);
}
