//! The compute path: deposits particles into an image pyramid, and resolves it to the medium.

mod arrangement;

use glam::IVec2;
use wgpu::{TextureFormat, TextureUsages};

use arrangement::{Arrangement, window};

use super::{
    gpu::{Commands, ComputePass, Growing, Resource, Texture, Variant},
    layout::{Level, Pyramid},
    programs::{DEPOSIT, RESOLVE},
    sight::{Rect, Sight, Sighting, WIDEST_SPLAT_NEAR_DEPTH, precision_scale},
};
use crate::base::error::Result;

/// Mirrored in `resolve.wgsl`.
const STRIP: u32 = 6;
/// How far the window of a level reaches above and left of the screen.
const MARGIN: i32 = 3;

/// The twin of `plane_for` in `deposit.wgsl`, before its blending.
fn plane_for(width: f32) -> f32 {
    let variance = 0.036 * width * width;
    let blurred = 1.0 + 0.5 * ((12.0 * variance + 3.0) / 11.0).log2();
    if blurred < 1.0 { (2.0 * variance - 1.0 / 3.0).max(0.0) } else { blurred }
}

#[derive(Default)]
pub(super) struct Splatter {
    sums: Growing,
    marks: Growing,
    /// The resolved levels from 1 up. Level 0 is the medium.
    levels: [Option<Texture>; 13],
}

impl Splatter {
    /// Replaces `rect` of `medium` with the sightings that are splatted, of which there must be one.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        sight: &Sight<'_>,
        rect: Rect,
        medium: &Texture,
    ) -> Result<()> {
        let sightings: Vec<_> = sight.sightings.iter().filter(|sighting| sighting.splat).collect();
        let planes = planes(sight, &sightings);
        let smoke = sightings.iter().any(|sighting| sighting.smoke);
        let scale = precision_scale(sightings.iter().map(|sighting| sighting.most_light).sum());
        let unmarked = sightings.iter().any(|sighting| sighting.nearest);
        let gpu = &mut *commands.gpu;
        // An image too large for one binding is drawn in bands.
        let bands = Arrangement::bands(rect, planes, unmarked, gpu.largest_binding() / 8 * 7);
        let most = |bytes: fn(&Arrangement) -> u64| bands.iter().map(bytes).max().unwrap_or(0);
        let sums = self.sums.reserve(gpu, "splat sums", most(|band| band.sum_bytes))?;
        let marks = self.marks.reserve(gpu, "splat marks", most(|band| band.mark_bytes))?;
        let buffers = [("sums", sums.into()), ("marks", marks.into())];
        let mut levels = vec![Resource::from(medium)];
        for (level, slot) in (1..planes[1]).zip(&mut self.levels) {
            let size = window(Rect::covering(sight.size), level).1.into();
            let (format, usage) = (TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING);
            levels.push(gpu.ensure(slot, "image", size, format, usage)?.into());
        }

        for band in &bands {
            commands.encoder.clear_buffer(sums, 0, Some(band.sum_bytes));
            commands.encoder.clear_buffer(marks, 0, Some(band.mark_bytes));
            let pyramid = Pyramid {
                planes: band.planes,
                lowest_plane: planes[0] as f32,
                highest_plane: planes[1] as f32,
                precision_scale: scale,
                ..Pyramid::default()
            };
            let pyramid = [("pyramid", commands.gpu.uniform(&pyramid))];
            commands.compute("deposit", |pass| {
                sightings.iter().try_for_each(|sighting| {
                    let batch = sighting.batch;
                    let variant = sight
                        .variant(sighting, &[sighting.smoke, sight.has_depth, sighting.nearest]);
                    let resources = [
                        &pyramid[..],
                        &buffers,
                        &batch.resources,
                        &sight.simulation.resources,
                        &sight.resources,
                    ];
                    pass.dispatch((&DEPOSIT, "deposit"), variant, &resources, batch.groups())
                })
            })?;
            commands.compute("resolve", |pass| {
                resolve(pass, (band, planes), (1.0 / scale, smoke), &buffers, &levels)
            })?;
        }
        Ok(())
    }
}

/// Fills each of `levels` from its planes and the level above it, the coarsest first.
fn resolve(
    pass: &mut ComputePass<'_>,
    (band, [lowest, highest]): (&Arrangement, [u32; 2]),
    (step, smoke): (f32, bool),
    buffers: &[(&str, Resource)],
    levels: &[Resource],
) -> Result<()> {
    for (level, result) in levels.iter().enumerate().rev() {
        let everything = Rect { first: IVec2::MIN, last: IVec2::MAX };
        let (stored, margin) = if level == 0 { (band.rect, 0) } else { (everything, MARGIN) };
        let plane = band.planes[level + 1];
        let uniform = Level {
            blurred: plane,
            sharp: band.planes[0],
            first_stored: stored.first.into(),
            last_stored: stored.last.into(),
            margin,
            step,
        };
        let coarser = levels.get(level + 1);
        let blurred = (lowest..=highest).contains(&(level as u32 + 1));
        let variant = Variant::of(&[blurred, level == 0 && lowest == 0, coarser.is_some(), smoke]);
        let own = [
            ("level", pass.gpu.uniform(&uniform)),
            ("coarser", coarser.cloned().unwrap_or_else(|| pass.gpu.blank())),
            ("result", result.clone()),
        ];
        let [across, down] = plane.size.map(|side| (side - 2) / 2);
        let groups = [down.div_ceil(4 * STRIP), across.div_ceil(16)];
        pass.dispatch((&RESOLVE, "resolve"), variant, &[&own, buffers], groups)?;
    }
    Ok(())
}

/// The lowest and the highest plane that any particle can reach.
fn planes(sight: &Sight<'_>, sightings: &[&Sighting<'_>]) -> [u32; 2] {
    // The top plane's blur spans the screen.
    let top = sight.size[0].max(sight.size[1]).ilog2().clamp(2, 14);
    let split = if sight.has_depth { WIDEST_SPLAT_NEAR_DEPTH } else { f32::MAX };
    let reached = sightings.iter().map(|sighting| match sighting.widths {
        _ if sighting.nearest => [0, 0],
        // Within a fifth of a step from a plane, a particle lies in that plane alone.
        [narrowest, widest] => [
            (plane_for(narrowest) + 0.2).floor() as u32,
            (plane_for(widest.min(split)) - 0.2).ceil() as u32,
        ],
    });
    let [lowest, highest] = reached.fold([top, 0], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    [lowest, highest.clamp(lowest, top)]
}
