//! The sheets beside the colours, which an engine relights and blends a flipbook with.

mod emission;
mod light;
mod surface;
mod variant;

use super::{baker::Baker, map::Map, settings::Flipbook};
use crate::{
    base::{
        error::{Diagnostic, Result},
        image::Image,
    },
    export::still::Picture,
};

/// One sheet of a [`Map`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapSheet {
    /// What its file adds to the name of the main sheet, such as `six-way-a` or `normal`.
    pub name: &'static str,
    /// The cells. Only emission holds colours; the other maps are data, with no sRGB curve.
    pub picture: Picture,
}

/// What the bytes of the maps stand for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scales {
    /// The motion of 127 steps, in pixels or in cells.
    pub motion: f32,
    /// Linear RGB that multiplies the six-way maps.
    pub albedo: [f32; 3],
    /// Metres beyond the first emitter, at a depth of 255 and of 1.
    pub depths: [f32; 2],
}

#[derive(Default)]
pub(super) struct Maps {
    pub sheets: Vec<MapSheet>,
    pub motion: Option<Image>,
    pub scales: Scales,
    /// Display values, for relighting.
    pub emission: Option<Image>,
}

/// The passes over the cells that the maps need.
struct Passes {
    emission: bool,
    linear_emission: bool,
    light: bool,
    temperature: bool,
    surface: bool,
}

impl Passes {
    fn of(flipbook: &Flipbook) -> Self {
        let has = |map| flipbook.maps.contains(&map);
        Self {
            emission: has(Map::SixWay) || has(Map::Emission) && !flipbook.linear,
            linear_emission: has(Map::Emission) && flipbook.linear,
            light: has(Map::SixWay) || has(Map::Normal),
            temperature: has(Map::Temperature),
            surface: has(Map::Depth) || flipbook.has_motion(),
        }
    }
}

pub(super) fn pictures_a_cell(flipbook: &Flipbook) -> u32 {
    let Passes { emission, linear_emission, light, temperature, surface } = Passes::of(flipbook);
    6 * u32::from(light)
        + [emission, linear_emission, temperature, surface].map(u32::from).iter().sum::<u32>()
}

/// The maps that go with the sheet `colors`.
pub(super) fn bake(
    baker: &mut Baker<'_>,
    colors: &Picture,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Maps> {
    let (flipbook, passes) = (baker.flipbook, Passes::of(baker.flipbook));
    let mut maps = Maps::default();
    let mut add = |map: Map, pictures: Vec<Picture>| {
        let sheets =
            map.sheet_names().iter().zip(pictures).filter(|_| flipbook.maps.contains(&map));
        maps.sheets.extend(sheets.map(|(&name, picture)| MapSheet { name, picture }));
    };
    let mut emission = passes.emission.then(|| emission::display(baker)).transpose()?;
    if passes.light {
        let lit = light::bake(baker, colors, emission.as_ref(), warnings)?;
        add(Map::SixWay, lit.six_way.into_iter().flatten().map(Picture::Display).collect());
        add(Map::Normal, lit.normal.into_iter().map(Picture::Display).collect());
        maps.scales.albedo = lit.albedo;
    }
    if passes.linear_emission {
        add(Map::Emission, vec![Picture::Linear(emission::linear(baker)?)]);
    } else if flipbook.maps.contains(&Map::Emission) {
        add(Map::Emission, emission.iter().cloned().map(Picture::Display).collect());
    }
    if passes.temperature {
        add(Map::Temperature, vec![Picture::Display(emission::temperature(baker, warnings)?)]);
    }
    if passes.surface {
        let surfaces = surface::Surfaces::bake(baker)?;
        if flipbook.maps.contains(&Map::Depth) {
            let (sheet, depths) = surfaces.depth(baker)?;
            add(Map::Depth, vec![Picture::Display(sheet)]);
            maps.scales.depths = depths;
        }
        if flipbook.has_motion() {
            let (sheet, scale) = surfaces.motion(baker)?;
            (maps.motion, maps.scales.motion) = (Some(sheet), scale);
        }
    }
    maps.emission = emission.take_if(|_| flipbook.maps.contains(&Map::SixWay));
    Ok(maps)
}
