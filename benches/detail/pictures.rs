//! The docs' picture of culling and the debug views.

use pyrelight::{Image, Importance, Show, export::encode_png};

use crate::{
    measure::cull::{culled, unculled},
    support::{
        Bench, Result,
        scenes::{builtin, burning},
    },
};

const TILE: [u32; 2] = [320, 400];
const COLUMNS: usize = 3;

/// Above: every particle, half of them culled, and importance. Below: curvature, LOD and overdraw.
pub fn side_by_side(bench: &mut Bench) -> Result {
    if !bench.docs && !bench.quick {
        return Ok(());
    }
    let mut campfire = builtin("campfire", &[])?;
    // Dither would triple the size of the file.
    campfire.post_mut().dither = false;
    let (whole, half) = (unculled(&campfire), culled(&campfire, 0.5, Importance::Both));
    let views = [
        (&whole, Show::Fire),
        (&half, Show::Fire),
        (&half, Show::Importance),
        (&half, Show::Curvature),
        (&whole, Show::Lod),
        (&whole, Show::Overdraw),
    ];
    let [width, height] = bench.size(TILE);
    let tile = |&(scene, show)| {
        bench.gpu.renderer().set_show(show);
        Ok(bench.gpu.render(&burning(scene)?, [width, height])?)
    };
    let tiles: Result<Vec<Image>> = views.iter().map(tile).collect();
    bench.gpu.renderer().set_show(Show::Fire);

    let mut pixels = Vec::new();
    for row in tiles?.chunks(COLUMNS) {
        for start in (0..(width * height) as usize).step_by(width as usize) {
            pixels.extend(row.iter().flat_map(|tile| &tile.pixels()[start..][..width as usize]));
        }
    }
    let sheet =
        Image::new(width * COLUMNS as u32, height * (views.len() / COLUMNS) as u32, pixels)?;
    bench.publish("detail.png", encode_png(&sheet)?)
}
