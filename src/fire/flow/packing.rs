//! Rounds a frame to bytes, and turns those into small differences that deflate well.

/// Bytes are multiples of this. Finer steps cannot be seen in the motion, and are mostly noise to
/// a compressor; spreading them over the whole byte keeps a GPU's filtering precise.
const SPACING: u8 = 5;
const TOP: u8 = u8::MAX / SPACING;
/// Gas hotter than this may be flame, whose every wrinkle shows.
const HOT: f32 = 0.2;

/// Of each channel, the value of byte 0 and how much more byte 255 is.
pub(super) type Range = [[f32; 4]; 2];

/// Calls `visit` with the index of each cell and a prediction of its level from earlier cells.
/// `visit` returns the true level.
#[inline(always)]
fn scan(cells: [usize; 3], mut visit: impl FnMut(usize, u8) -> u8) {
    let [columns, rows, planes] = cells;
    // How each cell differs from the one below it, in this plane or else the last.
    let mut rises = vec![0_i16; columns * rows];
    let mut index = 0;
    let mut ground = vec![0_i16; columns];
    for _ in 0..planes {
        let mut below = ground.clone();
        for (y, rises) in rises.chunks_mut(columns).enumerate() {
            let mut left = rises[0];
            for (below, behind) in below.iter_mut().zip(rises) {
                let predicted = (*below + (left + *behind) / 2).clamp(0, TOP.into());
                let level = i16::from(visit(index, predicted as u8));
                left = level - *below;
                (*below, *behind) = (level, left);
                index += 1;
            }
            if y == 0 {
                ground.clone_from(&below);
            }
        }
    }
}

/// Appends `frame` to `texels`.
pub(super) fn quantise(cells: [usize; 3], frame: &[[f32; 4]], texels: &mut Vec<[u8; 4]>) -> Range {
    let start = texels.len();
    texels.resize(start + frame.len(), [0; 4]);
    let texels = &mut texels[start..];
    let mut range = [[0.0; 4]; 2];
    for channel in 0..4 {
        let is_heat = channel == 3;
        let (step, zero) =
            if is_heat { (1.0 / f32::from(TOP), 0.0) } else { scale(frame, channel) };
        range[0][channel] = 0.0 - zero * step;
        range[1][channel] = if is_heat { 1.0 } else { f32::from(TOP) * step };
        scan(cells, |index, predicted| {
            let exact = frame[index][channel] / step + zero;
            let is_near = (exact - f32::from(predicted)).abs() < slack(frame[index], channel);
            let level = if is_near { predicted } else { ((exact + 0.5) as u8).min(TOP) };
            texels[index][channel] = level * SPACING;
            level
        });
    }
    range
}

/// By how many steps a value may be off, if that makes it the predicted one and so almost free.
#[inline(always)]
fn slack(cell: [f32; 4], channel: usize) -> f32 {
    let (heat, is_air) = (cell[3], cell[3] < 0.01);
    // Solids stay exactly still, and air exactly cold.
    if heat > HOT || cell[channel] == 0.0 || (is_air && channel == 3) {
        0.0
    } else if is_air {
        1.5
    } else {
        1.0
    }
}

/// The step between the levels of a component of velocity, and the level of 0.
fn scale(frame: &[[f32; 4]], channel: usize) -> (f32, f32) {
    let widen = |(low, high): (f32, f32), cell: &[f32; 4]| {
        (low.min(cell[channel]), high.max(cell[channel]))
    };
    let (low, high) = frame.iter().fold((-1e-6, 1e-6), widen);
    // With 8 bits of mantissa, products with a byte are exact, and so rest decodes to exactly 0.
    let step = (high - low) / f32::from(TOP - 1) / f32::from(SPACING);
    let step = f32::from_bits((step.to_bits() | 0xffff) + 1) * f32::from(SPACING);
    (step, (-low / step).ceil())
}

/// Appends each channel of one frame, as differences from its prediction.
pub(super) fn pack(cells: [usize; 3], texels: &[[u8; 4]], differences: &mut Vec<u8>) {
    for channel in [0, 1, 2, 3] {
        scan(cells, |index, predicted| {
            let level = texels[index][channel] / SPACING;
            differences.push(level.wrapping_sub(predicted));
            level
        });
    }
}

/// Undoes [`pack`]. Any differences give some frame.
pub(super) fn unpack(cells: [usize; 3], differences: &[u8], texels: &mut [[u8; 4]]) {
    for (channel, differences) in differences.chunks(texels.len()).enumerate() {
        scan(cells, |index, predicted| {
            let level = predicted.wrapping_add(differences[index]).min(TOP);
            texels[index][channel] = level * SPACING;
            level
        });
    }
}
