// What lies between the camera and a particle: the host's fog, and the ends of a depth range.

// The share of a particle that fog hides.
fn fog_before(place: vec3f) -> f32 {
    if !FOG {
        return 0.0;
    }
    let heights = max((vec2f(view.air.eye.y, place.y) - view.air.fog_base) * view.air.thinning, vec2f(-20.0));
    let rise = abs(heights.y - heights.x);
    // The mean density along the ray, over that at its lower end.
    let mean = select((1.0 - exp(-rise)) / max(rise, 1e-3), 1.0 - 0.5 * rise, rise < 0.01);
    let metres = distance(place, view.air.eye) * exp(-min(heights.x, heights.y)) * mean;
    let squared = min(view.air.falloff.w * metres, 100.0);
    let linear = saturate((metres - view.air.falloff.x) * view.air.falloff.y);
    return view.air.fog_opacity * (1.0 - (1.0 - linear) * exp(-view.air.falloff.z * metres - squared * squared));
}

// A particle passes from one range to the next as it would fade into a surface, so it never pops.
fn within_range(sprite: Sprite) -> Sprite {
    var s = sprite;
    if RANGE {
        let beyond = saturate((s.depth - view.air.range) / max(s.softness, 1e-6) + 0.5);
        let share = beyond.x - beyond.y;
        s.alpha *= share;
        s.soot *= share;
        s.visible = s.visible && share > 0.0;
    }
    return s;
}
