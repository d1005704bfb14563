//! Waves and noise from plain arithmetic, which rounds alike everywhere. The system's `sin` does not.

/// The sine of an angle in turns, to within 4e-6.
pub(super) fn sine(turns: f32) -> f32 {
    let turns = turns - (turns + 0.25).floor();
    let x = std::f32::consts::TAU * if turns > 0.25 { 0.5 - turns } else { turns };
    x * [72.0, 42.0, 20.0, 6.0].into_iter().fold(1.0, |sum, divisor| 1.0 - x * x / divisor * sum)
}

/// Rises from 0 to 1 as `t` does, and is level at both ends.
pub(super) fn smoothstep(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

pub(super) fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// A number from -1 to 1 for each seed and lattice point.
fn hash(seed: u32, point: [i32; 4]) -> f32 {
    let mix = |bits: u32| {
        let bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
        let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
        bits ^ (bits >> 16)
    };
    let bits = point.into_iter().fold(mix(!seed), |bits, n| mix(bits.wrapping_add(n as u32)));
    (bits >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// Value noise in space, from -1 to 1, with features 1 apart. Each `key` gives another pattern.
pub(super) fn noise(seed: u32, key: i32, point: [f32; 3]) -> f32 {
    let [x, y, z] = point.map(|p| p.floor() as i32);
    let [u, v, w] = point.map(|p| smoothstep(p - p.floor()));
    let line = |y, z| lerp(hash(seed, [key, z, y, x]), hash(seed, [key, z, y, x + 1]), u);
    let plane = |z| lerp(line(y, z), line(y + 1, z), v);
    lerp(plane(z), plane(z + 1), w)
}
