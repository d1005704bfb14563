// Billboards for actors and props, from back to front. Each is stretched or tilted so that it is never
// foreshortened, but has the depth of an upright quad.

struct Billboard {
    rect: vec4f,
    anchor: vec3f,
    // How far the picture reaches below the anchor.
    hang: f32,
    // A negative width mirrors it.
    size: vec2f,
    // How far behind the anchor its depth lies.
    setback: f32,
    // 1 for a prop that carries a flame, 2 if that is out. Its depth stays behind the flame.
    holder: u32,
    // For a burning prop, the shares of its texels that are black, that glow, and that are gone.
    charred: f32,
    embers: f32,
    consumed: f32,
}

@group(0) @binding(9) var<storage> billboards: array<Billboard>;

const GLOW = 2.2;
const COLD_COALS = 0.02;

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) texel: vec2f,
    @location(2) @interpolate(flat) rect: vec4f,
    @location(3) @interpolate(flat) mirror: f32,
    // Scales the firelight: less for a prop that carries a flame, which would be overexposed.
    @location(4) @interpolate(flat) exposure: f32,
    // The light of its glowing texels.
    @location(5) @interpolate(flat) glow: f32,
    // `charred`, `embers` and `consumed`.
    @location(6) @interpolate(flat) burning: vec3f,
}

struct Output {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let billboard = billboards[instance];
    let corner = quad_corner(index);
    let base = billboard.anchor + globals.right * (corner.x - 0.5) * billboard.size.x;
    let rise = corner.y * billboard.size.y - billboard.hang;
    let upright = base + vec3f(0.0, rise * select(globals.stretch, globals.up.y, billboard.holder > 0u), 0.0);
    let shown = globals.to_clip * vec4f(base + globals.up * rise, 1.0);
    let deep = globals.to_clip * vec4f(upright - billboard.setback * toward_eye(upright), 1.0);
    let depth = select(shown.z, deep.z / deep.w * shown.w, min(deep.w, shown.w) > 1e-3);
    let texel = vec2f(corner.x, 1.0 - corner.y) * billboard.rect.zw;
    let exposure = select(1.3, 0.7, billboard.holder == HOLDS_FLAME);
    let glow = select(GLOW, COLD_COALS, billboard.holder == GONE_OUT);
    let burning = vec3f(billboard.charred, billboard.embers, billboard.consumed);
    return Varyings(vec4f(shown.xy, depth, shown.w), upright, texel, billboard.rect, sign(billboard.size.x), exposure, glow, burning);
}

@fragment
fn fragment(in: Varyings) -> Output {
    let place = in_atlas(in.rect, in.texel, fwidth(in.texel));
    let color = color_at(place);
    // A prop burns in ragged patches, from the bottom up.
    let grain = unit(cell_hash(vec2i(in.texel)));
    let turn = 0.4 * (1.0 - in.texel.y / in.rect.w) + 0.4 * unit(cell_hash(vec2i(in.texel / 4.0))) + 0.2 * grain;
    if color.a < 0.06 || (in.burning.z > 0.0 && turn <= in.burning.z) {
        discard;
    }
    let relief = slope_at(place);
    let front = vec3f(-globals.right.z, 0.35, globals.right.x);
    let normal = normalize(front + 1.6 * (globals.right * relief.x * in.mirror - vec3f(0.0, relief.y, 0.0)));
    let fire = firelight(Receiver(in.position, normal, 0.6, in.position, 0.0, vec3f(1.0)));
    // Compress strong light, so that a torchbearer is not washed out.
    let compressed = fire / (1.0 + 0.12 * luminance(fire));
    let light = globals.ambient + 0.5 * globals.moon + 0.7 * moonlight(normal) + in.exposure * compressed;
    var shaded = decode_srgb(color.rgb / color.a) * mix(light, vec3f(in.glow), relief.z);
    if in.burning.x > 0.0 && turn <= in.burning.x {
        let heat = saturate(2.5 * (in.burning.y - grain));
        shaded = decode_srgb(charcoal(color.rgb / color.a)) * light + ember_light(heat);
    }
    // Clamp the depth to the ground, so that parts below it still show.
    let depth = max(in.pixel.z, dot(globals.floor_depth, vec3f(in.pixel.xy, 1.0)));
    return Output(vec4f(shaded, 1.0) * color.a, min(depth, 1.0));
}
