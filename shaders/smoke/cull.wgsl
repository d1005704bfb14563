// Culling of smoke, by what the smoke grid says of this very frame.

// The bend in the optical depth, over the depth, at which a place is half a billow.
const BILLOW = 0.3;

// Near 0 where the smoke in front is even from column to column, and near 1 on billows and edges.
fn billow_at(cell: vec3f, in_front: f32) -> f32 {
    let texel = 1.0 / vec2f(textureDimensions(smoke_depth));
    let uv = clamp(cell.xy, vec2f(1.5), grid.cells.xy - 1.5) * texel;
    let slice = i32(clamp(cell.z, 0.0, grid.cells.z - 1.0));
    let across = vec2f(texel.x, 0.0);
    let down = vec2f(0.0, texel.y);
    let round = vec4f(
        textureSampleLevel(smoke_depth, bilinear, uv - across, slice, 0.0).y,
        textureSampleLevel(smoke_depth, bilinear, uv + across, slice, 0.0).y,
        textureSampleLevel(smoke_depth, bilinear, uv - down, slice, 0.0).y,
        textureSampleLevel(smoke_depth, bilinear, uv + down, slice, 0.0).y,
    );
    let bend = length(round.xz + round.yw - 2.0 * in_front) / (in_front + 0.1);
    return bend / (bend + BILLOW);
}

// The factors on a particle's weight, which is 0 if it is culled, and on its size.
fn smoke_survival(p: Particle) -> vec2f {
    let cell = cell_of(p.place);
    let depths = sample_cell(smoke_depth, bilinear, cell);
    let in_front = depths.y;
    // The grid blurs smoke by about a cell, so only what lies beyond that surely hides a particle.
    let hiding = in_front - 1.5 * depths.z;
    // The more is to be culled, the less smoke it takes to count as hidden.
    let visual = saturate(exp(min(-hiding, 0.0)) * pow(view.cull, -1.5));
    var chance = mix(1.0 - view.cull * (1.0 - view.use_curvature), visual, view.use_visual);
    var growth = 1.0;
    // Gaps would show in a sheet.
    if CULL_FLAT_SMOKE && !HAS_SHEET {
        let kept = max(mix(1.0 - view.cull, 1.0, billow_at(cell, in_front)), LEAST_CHANCE);
        chance *= kept;
        growth = pow(kept, -0.15);
    }
    return vec2f(weight_at(chance_of(chance, 1.0), p.rank), growth);
}

fn culled_smoke(particle: Particle) -> Particle {
    var p = particle;
    if CULL_SMOKE {
        let survival = smoke_survival(p);
        p.weight *= survival.x;
        p.growth *= survival.y;
    }
    return p;
}
