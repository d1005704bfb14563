// Small functions that any pass may use.

const TAU = 6.2831853;
// A little under what a 16-bit float can hold.
const LARGEST_HALF = 60000.0;
const TWO_TO_MINUS_32 = 2.3283064e-10;

fn hash(value: u32) -> u32 {
    var x = value;
    x = (x ^ (x >> 16u)) * 0x21f0aaadu;
    x = (x ^ (x >> 15u)) * 0x735a2d97u;
    return x ^ (x >> 15u);
}

// The top 24 bits as a number in [0, 1). They fit a float exactly, so all drivers agree.
fn unit(bits: u32) -> f32 {
    return f32(i32(bits >> 8u)) * 5.9604645e-8;
}

// Blending can overflow a 16-bit picture to infinity, which filtering turns into NaN. `min` may
// let a NaN through, but as integers both lie above every number.
fn finite(light: vec4f) -> vec4f {
    let magnitude = bitcast<vec4u>(light) & vec4u(0x7fffffffu);
    return bitcast<vec4f>(min(magnitude, bitcast<vec4u>(vec4f(LARGEST_HALF))));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn encode_srgb(linear: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(linear, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * linear, linear <= vec3f(0.0031308));
}

fn decode_srgb(encoded: vec3f) -> vec3f {
    let curved = pow(max((encoded + 0.055) / 1.055, vec3f(1e-9)), vec3f(2.4));
    return select(curved, encoded / 12.92, encoded <= vec3f(0.04045));
}

// Each channel saturates on its own and leaks a little into the others, as in film or a sensor.
// That is what turns thick orange flame yellow, and then white.
fn film(light: vec3f) -> vec3f {
    let brightness = luminance(light);
    return 1.0 - exp(-(light + 0.035 * brightness * min(brightness, 4.0)));
}

// The light of a pixel and the share of the background that it hides, from the two sums of
// `shade.wgsl`. The smoke grid is coarser than a pixel, so the share of smoke that it lets through is
// corrected by the pixel's exact optical depth. That keeps edges sharp.
fn through_smoke(medium: vec4f, smoke: vec4f) -> vec4f {
    // So thin that no correction is needed.
    const THIN = 0.004;
    let opacity = 1.0 - exp(-medium.a);
    return vec4f(medium.rgb + smoke.rgb * ((opacity + THIN) / (smoke.a + THIN)), opacity);
}

// A triangle that covers the target.
fn full_screen(index: u32) -> vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
