//! The fire's own light, and the temperature that its hue tells.

use super::variant;
use crate::{
    base::{
        error::{Diagnostic, Result},
        image::{Image, linear_to_srgb},
    },
    export::{
        flipbook::{baker::Baker, map::HOTTEST},
        headless::Output,
        pixels::byte,
    },
    scene::Scene,
};

/// Flame that is fainter than this display value counts as cooler, down to 0 K where there is none.
const FAINT: f32 = 0.12;

/// Display values over black.
pub(super) fn display(baker: &mut Baker<'_>) -> Result<Image> {
    let scene = variant::emission(baker.scene);
    sheet_of(baker, &scene, Output::Transparent, |[r, g, b, _]| [r, g, b, 1.0].map(byte))
}

pub(super) fn linear(baker: &mut Baker<'_>) -> Result<Image<f32>> {
    let scene = variant::emission(baker.scene);
    sheet_of(baker, &scene, Output::Linear, |[r, g, b, _]| [r, g, b, 1.0])
}

/// Measured as a two-colour pyrometer does, so that it follows the flame that shows.
pub(super) fn temperature(baker: &mut Baker<'_>, warnings: &mut Vec<Diagnostic>) -> Result<Image> {
    if !variant::has_temperature(baker.scene) {
        let message = "no layer has a `temperature`, so that map goes by the hue of the fire";
        warnings.push(Diagnostic::new(message));
    }
    let scene = variant::black_bodies(baker.scene);
    sheet_of(baker, &scene, Output::Linear, |[red, green, ..]| {
        let shown = (linear_to_srgb(red.max(green)) / FAINT).min(1.0);
        let grey = byte(kelvin(red, green) / HOTTEST * shown * shown * (3.0 - 2.0 * shown));
        [grey, grey, grey, 255]
    })
}

/// The inverse of the hue of `black_body` in `particle.wgsl`.
fn kelvin(red: f32, green: f32) -> f32 {
    let ratio = green / red.max(f32::MIN_POSITIVE);
    3840.0 / (0.53 - ratio.ln()).max(3840.0 / HOTTEST)
}

fn sheet_of<T: Copy + Default>(
    baker: &mut Baker<'_>,
    scene: &Scene,
    output: Output,
    convert: impl Fn([f32; 4]) -> [T; 4],
) -> Result<Image<T>> {
    let mut sheet = baker.blank_sheet()?;
    baker.each_cell(scene, |baker, world, index| {
        let image = baker.draw(world, output)?;
        baker.paste(image.pixels().iter().copied().map(&convert), index, &mut sheet)
    })?;
    Ok(sheet)
}
