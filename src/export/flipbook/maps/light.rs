//! Smoke lit from six sides, and the normals that follow from it.

use glam::{Vec2, Vec3};

use super::variant;
use crate::{
    base::{
        error::{Diagnostic, Result},
        image::{Image, srgb_to_linear},
    },
    export::{
        alpha::bleed,
        flipbook::{baker::Baker, cell, map::Map, settings::Flipbook, trial::Axes},
        headless::Output,
        pixels::{byte, cover, places},
        still::Picture,
    },
    fire::Sun,
    world::World,
};

/// Below this albedo, smoke is black and takes no light.
const DARKEST: f32 = 1e-4;
/// Flame takes its normals from its alpha, as a relief that is this share of the cell high.
const RELIEF: f32 = 0.06;
/// That relief is blurred by the cell's longer side over this.
const BLUR_DIVISOR: u32 = 100;
/// Mixing three sides flattens an oblique light, so opposite sides are set this much farther apart.
const CONTRAST: f32 = 0.2;
/// Keeps smoke that all sides light alike facing the camera.
const FACING: f32 = 0.1;

pub(super) struct Lit {
    pub six_way: Option<[Image; 2]>,
    pub normal: Option<Image>,
    pub albedo: [f32; 3],
}

/// What a pixel of smoke makes of light.
#[derive(Clone, Copy, Default)]
struct Response {
    /// From the right, top and back, and from the left, bottom and front; 1 if nothing shades it.
    sides: [[f32; 3]; 2],
    opacity: f32,
}

pub(super) fn bake(
    baker: &mut Baker<'_>,
    colors: &Picture,
    emission: Option<&Image>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Lit> {
    let (flipbook, scene) = (baker.flipbook, variant::smoke(baker.scene));
    let blank = |map| flipbook.maps.contains(&map).then(|| baker.blank_sheet()).transpose();
    let mut six_way = blank(Map::SixWay)?.map(|sheet: Image| [sheet.clone(), sheet]);
    let mut normal = blank(Map::Normal)?;
    let albedo = variant::albedo(&scene);
    if six_way.is_some() && albedo.is_none() {
        warnings.push(Diagnostic::new(
            "there is no smoke to light, so the six-way maps hold only emission",
        ));
    }
    let albedo = albedo.unwrap_or_default();
    baker.each_cell(&scene, |baker, world, index| {
        let responses = responses(baker, world, albedo)?;
        let corner = flipbook.corner(index);
        if let Some((sheets, emission)) = six_way.as_mut().zip(emission) {
            let glows = cell::within(emission, corner, flipbook.cell)
                .map(|&[r, g, b, _]| byte(srgb_to_linear(f32::from(r.max(g).max(b)) / 255.0)));
            let [a, mut b] = [0, 1].map(|side| packed(&responses, side, flipbook.cell));
            if let Ok(b) = &mut b {
                b.pixels_mut().iter_mut().zip(glows).for_each(|(pixel, glow)| pixel[3] = glow);
            }
            cell::paste(&a?, &mut sheets[0], corner);
            cell::paste(&b?, &mut sheets[1], corner);
        }
        if let Some(sheet) = &mut normal {
            baker.paste(
                normals(flipbook, &responses, covers(flipbook, colors, index)),
                index,
                sheet,
            )?;
        }
        Ok(())
    })?;
    Ok(Lit { six_way, normal, albedo: albedo.into() })
}

fn responses(baker: &mut Baker<'_>, world: &mut World, albedo: Vec3) -> Result<Vec<Response>> {
    let Axes { right, up, forward } = Axes::of(&baker.viewpoint);
    // So bright that the lightest smoke shows as white.
    let sun = [3.0 / albedo.element_sum().max(3.0 * DARKEST); 3];
    let [width, height] = baker.flipbook.cell;
    let mut responses = vec![Response::default(); (width * height) as usize];
    for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
        for (axis, towards) in [right, up, forward].into_iter().enumerate() {
            world.set_sun(Sun::new((towards * sign).as_vec3().into(), sun));
            let image = baker.draw(world, Output::Linear)?;
            for (response, &[r, g, b, opacity]) in responses.iter_mut().zip(image.pixels()) {
                response.sides[side][axis] = ((r + g + b) / (3.0 * opacity.max(1e-6))).min(1.0);
                response.opacity = opacity;
            }
        }
    }
    Ok(responses)
}

/// Three sides, with the opacity as straight alpha.
fn packed(responses: &[Response], side: usize, [width, height]: [u32; 2]) -> Result<Image> {
    let pixel = |response: &Response| {
        let [own, opposite] = [side, 1 - side].map(|side| Vec3::from(response.sides[side]));
        let [x, y, z] = (own + CONTRAST * (own - opposite)).to_array();
        Some([x, y, z, response.opacity].map(byte)).filter(|it| it[3] > 0).unwrap_or_default()
    };
    let mut image = Image::new(width, height, responses.iter().map(pixel).collect())?;
    bleed(&mut image);
    Ok(image)
}

fn covers(flipbook: &Flipbook, colors: &Picture, index: u32) -> Vec<f32> {
    let corner = flipbook.corner(index);
    let shown = |pixel: [f32; 4]| if flipbook.is_premultiplied() { cover(pixel) } else { pixel[3] };
    match colors {
        Picture::Display(sheet) => cell::within(sheet, corner, flipbook.cell)
            .map(|pixel| shown(pixel.map(|byte| f32::from(byte) / 255.0)))
            .collect(),
        Picture::Linear(sheet) => {
            cell::within(sheet, corner, flipbook.cell).copied().map(shown).collect()
        }
    }
}

/// Thick smoke faces the side that lights it most. Flame and thin smoke have no such side.
fn normals(flipbook: &Flipbook, responses: &[Response], covers: Vec<f32>) -> Vec<[u8; 4]> {
    let [width, height] = flipbook.cell;
    let side = width.max(height);
    let relief = cell::blurred(covers, flipbook.cell, (side / BLUR_DIVISOR).max(1));
    let at = |x: u32, y: u32| relief[(y.min(height - 1) * width + x.min(width - 1)) as usize];
    let green = if flipbook.conventions().normal_green_down { -1.0 } else { 1.0 };
    let normal = |([x, y], response): ([u32; 2], &Response)| {
        let fall = Vec2::new(
            at(x.saturating_sub(1), y) - at(x + 1, y),
            at(x, y + 1) - at(x, y.saturating_sub(1)),
        );
        let of_relief = (fall * RELIEF * side as f32 / 2.0).extend(1.0).normalize();
        let brighter = Vec3::from(response.sides[0]) - Vec3::from(response.sides[1]);
        let of_smoke = brighter.with_z((-brighter.z).max(0.0) + FACING).normalize();
        let normal = of_relief.lerp(of_smoke, response.opacity).normalize_or(Vec3::Z);
        [normal.x, normal.y * green, normal.z, 1.0].map(|part| byte(0.5 + 0.5 * part))
    };
    places(flipbook.cell).zip(responses).map(normal).collect()
}
