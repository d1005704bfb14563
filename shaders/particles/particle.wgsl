// A particle as it is at the time of the frame, and as one view sees it.

struct View {
    // From positions relative to the first camera.
    to_clip: mat4x4f,
    // Gives the distance in front of the camera.
    to_depth: vec4f,
    // The projection with which importance was recorded.
    importance_to_clip: mat4x4f,
    size: vec2f,
    // Pixels that a metre covers where clip w is 1.
    focal: f32,
    // Seconds since importance was recorded.
    importance_age: f32,
    // Whether the visual and the curvature factor count: 1 or 0.
    use_visual: f32,
    use_curvature: f32,
    // Particles wider than this many pixels are drawn as quads where a surface may cut them.
    split: f32,
    cull: f32,
    // What falls on smoke that nothing shadows.
    open_light: vec3f,
    air: FogParams,
}

// The host's fog, and the ends of a depth range.
struct FogParams {
    // Like the base of the fog, it is relative to the first camera.
    eye: vec3f,
    fog_base: f32,
    fog_color: vec3f,
    fog_opacity: f32,
    // Where linear fog starts, and its slope; the density of exponential fog, and of its square.
    falloff: vec4f,
    range: vec2f,
    // Of the fog, in a metre of height.
    thinning: f32,
}

// What `importance.wgsl` works out.
struct CullParams {
    // Turns importance into the chance of being drawn.
    gain: f32,
    median_curvature: f32,
}

@group(0) @binding(5) var<storage> pool: array<Slot>;
@group(0) @binding(6) var<uniform> view: View;
// The slope of the tone curve in each channel, and the curvature, over the screen.
@group(0) @binding(7) var importance_map: texture_2d<f32>;
@group(0) @binding(8) var<uniform> culling: CullParams;
@group(0) @binding(9) var bilinear: sampler;
// The bits of the distance to the host's scene.
@group(0) @binding(20) var scene_depth: texture_2d<u32>;
// The least of those in each tile.
@group(0) @binding(41) var nearest_depth: texture_2d<u32>;

const LEAST_CHANCE = 0.05;
// Survivors fade out over this share of their chance on each side of the threshold.
const FADE = 0.25;
// Metres over which a particle fades into a surface, besides half its own size.
const SOFTNESS = 0.04;

struct Particle {
    alive: bool,
    id: Identity,
    age: f32,
    life: f32,
    // Relative to the first camera.
    place: vec3f,
    velocity: vec3f,
    size: f32,
    color: vec3f,
    alpha: f32,
    // The optical depth of its soot.
    soot: f32,
    // Its own light and that of those thinned away, over its own.
    weight: f32,
    growth: f32,
    share: f32,
    // Metres over which it fades into a surface.
    softness: f32,
    // In [0, 1). Those below any threshold are evenly spaced.
    rank: f32,
}

// Where `step.wgsl` would take a particle of constant acceleration from its birth: by a step for
// the fraction of `ticks`, and then by whole ones.
fn fly(birth: State, id: Identity, ticks: f32) -> State {
    let acceleration = key_force(id) / key_mass(id) + vec3f(0.0, key_buoyancy(id, 0.0), 0.0);
    let dt = layer.tick_seconds;
    let whole = floor(ticks);
    let fall = (fract(ticks) * ticks + 0.5 * whole * (whole + 1.0)) * dt * dt;
    var now = birth;
    now.place += birth.velocity * (ticks * dt) + acceleration * fall;
    now.velocity += acceleration * (ticks * dt);
    return now;
}

// From a particle's place to that of the one `places` on in its ring. w is 0 if that one is missing,
// or is dead and no longer stepped.
fn to_neighbour(member: RingParticle, place: vec3f, places: u32) -> vec4f {
    let other = member_at(member.ring, member.index + places);
    let state = unpack_slot(pool[other.slot]);
    let ticks = member.ring.oldest_age - f32(i32(other.index)) * member.ring.interval;
    return vec4f(state.place - place, f32(other.present && state.heat > 0u && state.life > (ticks - 1.5) * layer.tick_seconds));
}

// The area spanned by the offsets to two neighbours; huge if one is missing.
fn spanned(near: vec4f, far: vec4f) -> f32 {
    return select(1e9, length(cross(near.xyz, far.xyz)), near.w * far.w > 0.0);
}

// Fitted to the campfire: a ring of n particles measures this over n too little.
const CHORD_LOSS = 85.0;

fn gap_squared(offset: vec4f) -> f32 {
    return offset.w * dot(offset.xyz, offset.xyz);
}

// The shorter of the offsets to two opposite neighbours.
fn shorter(ahead: vec4f, behind: vec4f) -> vec3f {
    return select(ahead.xyz, -behind.xyz, ahead.w == 0.0 || (behind.w > 0.0 && gap_squared(behind) < gap_squared(ahead)));
}

// `a`, less as many of `b` as leave it shortest.
fn reduced(a: vec3f, b: vec3f) -> vec3f {
    return a - b * round(dot(a, b) / max(dot(b, b), 1e-20));
}

// The squared spacing of the rows in which a lattice's particles lie closest. Those show as ribs.
fn row_spacing(near: vec3f, far: vec3f) -> f32 {
    let a = reduced(near, far);
    let b = reduced(far, a);
    let c = reduced(a, b);
    let normal = cross(b, c);
    return dot(normal, normal) / max(min(dot(b, b), dot(c, c)), 1e-20);
}

// The area of the sheet that a particle stands for, as its four neighbours tell it, and the squares of
// the widest gap and of the spacing of rows.
fn area_round(member: RingParticle, place: vec3f) -> vec3f {
    // Where LOD joins two rings, the gaps halve. Particles take to the finer ones in turn, so that
    // the light does not jump.
    let is_fine = unit(hash(member.id.birth)) < member.ring.fine_share;
    let places = select(member.ring.coarse_neighbours, member.ring.neighbours, is_fine);
    let near = to_neighbour(member, place, places & 0xffffu);
    let far = to_neighbour(member, place, places >> 16u);
    let near_before = to_neighbour(member, place, 0u - (places & 0xffffu));
    let far_before = to_neighbour(member, place, 0u - (places >> 16u));
    let sides = vec4f(spanned(near, far), spanned(near_before, far_before), spanned(near, far_before), spanned(near_before, far));
    let least = min(min(sides.x, sides.y), min(sides.z, sides.w));
    let central = spanned(vec4f(0.5 * (near - near_before).xyz, near.w * near_before.w), vec4f(0.5 * (far - far_before).xyz, far.w * far_before.w));
    // At a seam or an edge of the sheet, those on one side are no neighbours.
    var area = min(central, 2.0 * least * select(1.0, 0.5, central > 4.0 * least));
    // Across a fold, central differences give too little and the four sides too much.
    let of_sides = dot(sides, vec4f(0.25));
    area = select(area, mix(area, of_sides, 0.8), of_sides < 3.0 * area);
    let widest = max(max(gap_squared(near), gap_squared(near_before)), max(gap_squared(far), gap_squared(far_before)));
    let share = select(0.5, 1.0, is_fine);
    // Chords are shorter than the folds that they span, the more so the fewer particles there are.
    let lost = select(0.0, min(CHORD_LOSS / (share * f32(member.ring.slots)), 0.15), member.ring.birth_stride > 1u);
    return vec3f(area * (1.0 + lost), widest, row_spacing(shorter(near, near_before), shorter(far, far_before))) * share;
}

// A kernel that spans this many rows hides them.
const ROWS_A_WIDTH = 3.4;

// Makes a particle of a sheet as wide as the gaps round it, and as bright as its area.
fn as_sheet(particle: Particle, member: RingParticle, place: vec3f, scale: f32) -> Particle {
    var p = particle;
    let measured = area_round(member, place) * (scale * scale / f32(member.ring.birth_stride));
    let area = measured.x;
    let widest = key_sheet_growth() * p.size;
    // Meshes and colliders shred a sheet. The shreds would show as beads, so they fade too.
    let shredded = measured.y * select(select(0.0, 3.0, member.ring.colliders > 0u), 8.0, layer.entries > 0u);
    let intact = saturate(2.0 - max(2.0 * GAPS_A_WIDTH * GAPS_A_WIDTH * area, shredded) / max(widest * widest, 1e-20));

    let along = clamp(p.age * sheet_knot(0u).z, 0.0, f32(SHEET_KNOTS - 1u));
    let knot = sheet_knot(u32(i32(along)));
    let mean = (knot.x + knot.y * fract(along)) * scale * scale;
    let trust = member.ring.trust;
    p.size = clamp(sqrt(mix(GAPS_A_WIDTH * GAPS_A_WIDTH * mean, min(ROWS_A_WIDTH * ROWS_A_WIDTH * measured.z, widest * widest), trust)), p.size, widest);
    let share = mix(mean, intact * area, trust) / max(KERNEL_MEAN * p.size * p.size, 1e-20);
    p.alpha *= share;
    p.soot *= share;
    return p;
}

fn wrinkle(w: Wave, place: vec3f, ring: RingParams) -> vec3f {
    return w.amplitude * wave(phase(w, place, vec2u(ring.clock, ring.fire_seed)) - ring.lag * w.rate);
}

// One octave moves the place at which the next is looked up, which turns ripples into curls.
fn wrinkled(place: vec3f, octave: u32, depth: f32, ring: RingParams) -> vec3f {
    let first = wrinkle(layer.wrinkles[3u * octave], place, ring) + wrinkle(layer.wrinkles[3u * octave + 1u], place, ring);
    return place + depth * (first + wrinkle(layer.wrinkles[3u * octave + 2u], place, ring));
}

fn particle_of(member: RingParticle) -> Particle {
    let ring = member.ring;
    let dt = layer.tick_seconds;
    var ticks = max(ring.oldest_age - f32(i32(member.index)) * ring.interval, 0.0);
    var state = unpack_slot(pool[member.slot]);
    if HAS_PARENT {
        let age = own_age(exact_age(member), state);
        ticks = f32(i32(age.whole)) + age.fraction;
    }
    if BALLISTIC {
        state = fly(state, member.id, ticks);
    }

    // The fire as it was at the birth.
    var birth: Pose;
    birth.scale = ring.scale;
    birth.intensity = ring.intensity;
    birth.tint = ring.tint;
    if CHANGING {
        birth = pose_of(ring, exact_age(member).whole);
    }
    let scale = birth.scale;

    var p: Particle;
    p.id = member.id;
    p.age = (ticks - ring.lag) * dt;
    p.life = state.life;
    p.alive = member.present && p.age >= 0.0 && p.age < p.life && state.heat > 0u && is_own(state);
    let at = saturate(p.age / max(p.life, 1e-9));

    p.velocity = state.velocity;
    if HAS_TURBULENCE || HAS_FLOW {
        p.velocity += unpack_carried(state.carried);
    }
    p.velocity *= scale;
    // The last step was a straight line, so going back along it is an exact interpolation.
    var local = state.place * scale - p.velocity * (ring.lag * dt);
    if HAS_WRINKLES {
        let depth = key_wrinkles_depth(p.id, at);
        local = scale * wrinkled(wrinkled(wrinkled(local / max(scale, 1e-6), 2u, depth, ring), 1u, depth, ring), 0u, depth, ring);
    }
    if HAS_BOUNCE {
        // Unless that step met the ground.
        let ground = ground_level(ring, exact_age(member));
        local.y = select(local.y, max(local.y, ground * scale), has_bounce() && state.place.y >= ground);
    }
    if LOCAL && any(ring.local_rotation != vec4f(0.0)) {
        let unturn = rotation_at(ring, exact_age(member)) * vec4f(-1.0, -1.0, -1.0, 1.0);
        local = rotate(ring.local_rotation, rotate(unturn, local));
        p.velocity = rotate(ring.local_rotation, rotate(unturn, p.velocity));
    }
    p.place = ring.origin + local;
    if CHANGING {
        let start = trail_point(ring, exact_age(member).whole);
        p.place += start.offset - start.velocity * (exact_age(member).fraction * dt);
    }

    p.size = scale * key_size(p.id, at);
    p.alpha = key_alpha(p.id, at) * birth.intensity;
    p.color = own_color(p.id, at) * tint_of(p.id, state.hue);
    if DIMMED {
        p.color = min(p.color * key_brightness(p.id), vec3f(layer.ceiling));
    }
    if HAS_SOOT {
        p.soot = key_soot_depth(p.id, at) * birth.intensity;
    }
    if HAS_FLOW {
        let heat = f32(i32(state.heat)) / f32(HOTTEST);
        p.alpha *= key_flow_alpha(p.id, heat);
        p.soot *= key_flow_soot(p.id, heat);
        if HAS_FLOW_TEMPERATURE {
            p.color *= black_body(key_flow_temperature(p.id, heat));
        }
    }
    if HAS_SHEET {
        p = as_sheet(p, member, state.place, scale);
    }
    if GREYED {
        p.color = mix(vec3f(max(p.color.r, max(p.color.g, p.color.b))), p.color, ring.saturation);
    }
    p.color *= birth.tint;
    if GLOW && !LIT {
        let from_flame = local - vec3f(0.0, ring.light_height, 0.0);
        let square = dot(from_flame, from_flame) + ring.light_height * ring.light_height + 0.25 * p.size * p.size;
        p.color += key_glow(p.id) * ring.light / max(square, 1e-6);
    }
    p.softness = SOFTNESS * min(scale, 1.0) + 0.5 * p.size;
    p.weight = ring.weight;
    p.growth = ring.growth;
    p.share = ring.share;
    // Ranked within the ring, since rings differ in weight and each must lose its own share.
    p.rank = unit(reverseBits(p.id.birth) * ring.birth_stride);
    return p;
}

fn to_pixels(clip: vec4f) -> vec2f {
    return (clip.xy / max(clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5) * view.size;
}

// Holds for normal and for reversed depth.
fn within_depth_range(clip: vec4f) -> bool {
    return clip.w > 1e-6 && clip.z >= 0.0 && clip.z <= clip.w;
}

const GAP_SECONDS = 0.15;

// The visual and the curvature factor, looked up where the particle was when they were recorded.
fn factors(p: Particle) -> vec2f {
    let clip = view.importance_to_clip * vec4f(p.place - p.velocity * view.importance_age, 1.0);
    let recorded = textureSampleLevel(importance_map, bilinear, to_pixels(clip) / view.size, 0.0);
    let magnification = view.focal / max(clip.w, 1e-6);
    // Fast particles lie farther apart, so the gap that one leaves is longer.
    let pixels = p.size * (p.size + GAP_SECONDS * length(p.velocity)) * magnification * magnification;
    let visual = length(p.color * recorded.rgb) * p.alpha * p.weight * pixels;
    return vec2f(visual, recorded.a / max(recorded.a + culling.median_curvature, 1e-9));
}

// Flat places keep some importance: grain shows on them too.
const FLAT_IMPORTANCE = 0.5;

fn importance(p: Particle) -> f32 {
    let both = factors(p);
    let curvature = mix(FLAT_IMPORTANCE * view.use_visual, 1.0, both.y);
    return mix(1.0, both.x, view.use_visual) * mix(1.0, curvature, view.use_curvature);
}

fn chance_of(importance: f32, gain: f32) -> f32 {
    return clamp(importance * gain, LEAST_CHANCE / (1.0 + FADE), 1.0);
}

// The share of particles with this chance that are drawn at all, faded ones included.
fn drawn_share(chance: f32) -> f32 {
    return min(chance * (1.0 + FADE), 1.0);
}

// Zero for a culled particle; on average, one.
fn weight_at(chance: f32, rank: f32) -> f32 {
    let edge = drawn_share(chance);
    return saturate((edge - rank) / max(2.0 * (edge - chance), 1e-9)) / chance;
}

fn survival(p: Particle) -> f32 {
    return weight_at(chance_of(importance(p), culling.gain), p.rank);
}

// A particle on the screen, in pixels.
struct Sprite {
    visible: bool,
    centre: vec2f,
    width: f32,
    // From its tail to its centre's place now.
    streak: vec2f,
    depth: f32,
    softness: f32,
    color: vec3f,
    alpha: f32,
    soot: f32,
}

fn sprite_of(p: Particle) -> Sprite {
    let place = vec4f(p.place, 1.0);
    let clip = view.to_clip * place;
    var s: Sprite;
    s.centre = to_pixels(clip);
    s.width = p.size * p.growth * view.focal / max(clip.w, 1e-6);
    s.depth = dot(view.to_depth, place);
    s.softness = p.softness;
    s.color = p.color;
    s.alpha = p.alpha * p.weight / (p.growth * p.growth);
    s.soot = p.soot * p.weight / (p.growth * p.growth);
    if CULL {
        s.alpha *= survival(p);
    }
    s.visible = p.alive && within_depth_range(clip) && s.alpha + s.soot > 0.0 && s.width > 0.0;
    if STREAK {
        let seconds = clamp(key_streak(p.id), 0.0, max(p.age, 0.0));
        let tail = view.to_clip * vec4f(p.place - p.velocity * seconds, 1.0);
        s.streak = select(vec2f(0.0), s.centre - to_pixels(tail), tail.w > 0.5 * clip.w);
    }
    // A debug view sums (value, 1), so that the ratio is the mean value over a pixel.
    if SHOW == SHOW_OVERDRAW {
        s.color = vec3f(1.0, 1.0, 0.0);
        s.alpha = 1.0 / KERNEL_MEAN;
    } else if SHOW != SHOW_FIRE {
        var value = p.share;
        if SHOW == SHOW_IMPORTANCE {
            value = drawn_share(chance_of(importance(p), culling.gain));
        } else if SHOW == SHOW_CURVATURE {
            value = factors(p).y;
        }
        s.color = vec3f(value, 1.0, 0.0);
        s.alpha = p.weight / (p.growth * p.growth);
    }
    return s;
}

// 1 well in front of the surface that shows at `pixel`, and 0 behind it.
fn clearance(pixel: vec2i, depth: f32, softness: f32) -> f32 {
    return saturate((bitcast<f32>(textureLoad(scene_depth, pixel, 0).x) - depth) / softness);
}

// Checking a wider particle would cost more than it saves.
const MOST_TILES = 400;

// The splat tests depth at a particle's centre alone. That will do for a narrow one, and for one
// that is clear of the scene all over.
fn needs_quad(s: Sprite) -> bool {
    let reach = 0.7 * s.width + abs(s.streak);
    let first = vec2i(clamp(s.centre - reach, vec2f(0.0), view.size - 1.0)) / i32(DEPTH_TILE);
    let tiles = vec2i(clamp(s.centre + reach, vec2f(0.0), view.size - 1.0)) / i32(DEPTH_TILE) - first + 1;
    let is_wide = s.visible && s.width > view.split;
    if !is_wide || tiles.x * tiles.y > MOST_TILES {
        return is_wide;
    }
    var is_cut = false;
    var tile = vec2i(0);
    loop {
        is_cut = bitcast<f32>(textureLoad(nearest_depth, first + tile, 0).x) < s.depth + s.softness;
        continuing {
            tile = select(vec2i(tile.x + 1, tile.y), vec2i(0, tile.y + 1), tile.x + 1 == tiles.x);
            break if is_cut || tile.y == tiles.y;
        }
    }
    return is_cut;
}
