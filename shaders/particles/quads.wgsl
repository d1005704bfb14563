// Draws particles with the rasteriser, pulling each straight from the pool.

// Keys and threads, sorted. If it draws what the splat has left, the words of a `CutList` instead.
@group(0) @binding(10) var<storage> order: array<vec2u>;
@group(0) @binding(11) var picture: texture_2d<f32>;

// Narrower, a quad would slip between pixel centres and twinkle. It is widened and dimmed instead.
const LEAST_WIDTH = 2.2;

struct Corner {
    @builtin(position) position: vec4f,
    // From -1 to 1 across the quad.
    @location(0) within: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    // Depth and softness.
    @location(2) @interpolate(flat) depth: vec2f,
    // Under smoke, `color` and this are the two parts of `Shaded`. Otherwise it is the fog's light.
    @location(3) @interpolate(flat) smoke: vec4f,
    // Of a flipbook: two frames, and how much of the second shows.
    @location(7) @interpolate(flat) frames: vec3f,
}

fn frames_of(p: Particle) -> vec3f {
    let count = select(key_flipbook_frames(), key_flipbook_columns() * key_flipbook_rows(), key_flipbook_frames() == 0.0);
    let start = key_flipbook_stagger() * unit(hash(p.id.birth ^ p.id.seed));
    let end = (start + key_flipbook_cycles()) * count;
    let now = mix(start * count, end, min(p.age / max(p.life, 1e-9), 0.99999));
    // The last frame of a life fades into no other.
    let next = select(floor(now), floor(now) + 1.0, floor(now) + 1.0 < end);
    let shown = vec2u(vec2i(vec2f(floor(now), next))) % u32(i32(count));
    return vec3f(vec2f(shown), saturate(1.0 - (1.0 - fract(now)) / max(key_flipbook_fade(), 1e-6)));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    var thread = instance * QUADS_PER_INSTANCE + index / 4u;
    if WIDE_ONLY {
        let pair = order[4u + min(thread, threads.count - 1u) / 2u];
        thread = select(0xffffffffu, select(pair.x, pair.y, thread % 2u == 1u), thread < order[3].x);
    }
    if COVERS {
        thread = select(0xffffffffu, order[min(thread, threads.count - 1u)].y, thread < threads.count);
    }
    let particle = culled_smoke(particle_of(member_of(thread)));
    let sprite = within_range(sprite_of(particle));

    let width = max(sprite.width, LEAST_WIDTH);
    var extent = vec2f(width);
    var across = vec2f(1.0, 0.0);
    if TEXTURED {
        let at = saturate(particle.age / max(particle.life, 1e-9));
        let turns = key_rotation(particle.id, at) / 360.0;
        let angle = TAU * (turns - round(turns));
        across = vec2f(cos(angle), sin(angle));
        extent.y *= layer.aspect;
    }
    var dimming = sprite.width * sprite.width / (width * width);
    if STREAK {
        // This length gives the kernel the spread of a point smeared along the streak.
        let smear = length(sprite.streak);
        let longer = sqrt(extent.y * extent.y + 2.67 * smear * smear);
        dimming *= extent.y / longer;
        extent.y = longer;
        if smear > 1e-3 {
            across = vec2f(-sprite.streak.y, sprite.streak.x) / smear;
        }
    }

    var out: Corner;
    out.within = vec2f(f32(index & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0;
    let reach = 0.5 * extent * out.within;
    let pixel = sprite.centre - 0.5 * sprite.streak + reach.x * across + reach.y * vec2f(-across.y, across.x);
    let on_screen = (pixel / view.size - 0.5) * vec2f(2.0, -2.0);
    out.position = vec4f(select(vec2f(-2.0), on_screen, sprite.visible), 0.5, 1.0);
    out.color = vec4f(sprite.color, sprite.alpha * dimming);
    if FOG && !ORDERED {
        let fog = fog_before(particle.place);
        out.color *= select(vec4f(vec3f(1.0 - fog), 1.0), vec4f(vec3f(1.0), 1.0 - fog), HAZE);
        out.smoke = vec4f(select(view.air.fog_color, encode_srgb(saturate(view.air.fog_color)), DISPLAYED) * fog, 0.0);
    }
    if HAZE {
        out.color.r = sprite.width;
    }
    if ORDERED {
        let shaded = shade(particle, sprite);
        out.color = shaded.medium * dimming;
        out.smoke = shaded.smoke * dimming;
    }
    if HAS_FLIPBOOK {
        out.frames = frames_of(particle);
    }
    out.depth = vec2f(sprite.depth, sprite.softness);
    return out;
}

fn in_frame(frame: f32, within: vec2f) -> vec4f {
    let grid = vec2f(key_flipbook_columns(), key_flipbook_rows());
    let row = floor((frame + 0.5) / grid.x);
    // Half a texel in, so that the frames beside it do not bleed.
    let edge = 0.5 * grid / vec2f(textureDimensions(picture));
    return textureSample(picture, bilinear, (vec2f(frame - row * grid.x, row) + clamp(0.5 + 0.5 * within, edge, 1.0 - edge)) / grid);
}

// The kernel or the texture, premultiplied.
fn texel_of(in: Corner) -> vec4f {
    if HAS_FLIPBOOK {
        return mix(in_frame(in.frames.x, in.within), in_frame(in.frames.y, in.within), in.frames.z);
    }
    if TEXTURED {
        return textureSample(picture, bilinear, 0.5 + 0.5 * in.within);
    }
    let falloff = saturate(1.0 - dot(in.within, in.within));
    return vec4f(falloff * falloff);
}

fn in_front_of_scene(in: Corner) -> f32 {
    if !DEPTH {
        return 1.0;
    }
    let pixel = min(in.position.xy * select(1.0, f32(HAZE_SHRINK), HAZE), view.size - 1.0);
    return clearance(vec2i(pixel), in.depth.x, in.depth.y);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let texel = texel_of(in);
    var alpha = in.color.a * in_front_of_scene(in);
    if HAZE {
        // A lens: the offset, in pixels, follows the kernel's slope.
        return vec4f(in.within * (3.5 * texel.a * alpha * in.color.r), 0.0, 0.0);
    }
    if COVERS {
        alpha /= max(alpha * texel.a, 1.0);
    }
    var light = vec4f(texel.rgb * in.color.rgb, select(0.0, texel.a, COVERS)) * alpha;
    if FOG && COVERS {
        light += in.smoke * light.a;
    }
    return min(light, vec4f(LARGEST_HALF));
}

@fragment
fn one_sum(in: Corner) -> @location(0) vec4f {
    return min(texel_of(in) * in_front_of_scene(in) * in.color, vec4f(LARGEST_HALF));
}

struct Sums {
    @location(0) medium: vec4f,
    @location(1) smoke: vec4f,
}

@fragment
fn both_sums(in: Corner) -> Sums {
    let texel = texel_of(in) * in_front_of_scene(in);
    return Sums(min(texel * in.color, vec4f(LARGEST_HALF)), min(texel * in.smoke, vec4f(LARGEST_HALF)));
}
