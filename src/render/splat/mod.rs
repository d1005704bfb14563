//! The compute path: deposits particles into an image pyramid, and resolves it to the medium.

mod cut;
mod planes;

use glam::IVec2;
use wgpu::{TextureFormat, TextureUsages};

pub(super) use cut::LIST_CUT;
use cut::{CHUNK_WORDS, CutParticles};
use planes::{Extent, MARK_SIZE, PLANES, PlaneLayout, TEXEL_BYTES, window};

use super::{
    batch_view::{BatchView, MOST_STREAK_POINTS},
    gpu::{
        Commands, ComputePass, Gpu, GrowingBuffer, Program, Readback, Resource, Texture, Variant,
        shader_files,
    },
    layout::{Level, Plane, Pyramid},
    particle_program::look_program,
    rect::Rect,
    smoke,
    view_plan::{ViewPlan, precision_scale},
};
use crate::base::{error::Result, layout::constants};

pub(super) static DEPOSIT: Program = look_program!(
    "deposit",
    [
        "smoke/air.wgsl",
        "smoke/grid.wgsl",
        "smoke/shade.wgsl",
        "smoke/cull.wgsl",
        "splat/pyramid.wgsl",
        "splat/sums.wgsl",
        "splat/cut.wgsl",
        "splat/deposit.wgsl"
    ],
    ["SMOKE", "ORDERED", "DEPTH", "NEAREST", "SATURATES"],
    constants![MARK_SIZE, MOST_STREAK_POINTS, KERNEL_VARIANCE, PLANES, MOST_SUM, CHUNK_WORDS]
        + &smoke::declarations()
);
pub(super) static RESOLVE: Program = Program {
    flags: &["BLURRED", "SHARP", "COARSER", "SMOKE"],
    general: &["SMOKE"],
    declarations: || constants![MARK_SIZE, PLANES, STRIP, MARGIN],
    ..Program::new(
        "resolve",
        shader_files!["common.wgsl", "words.wgsl", "splat/pyramid.wgsl", "splat/resolve.wgsl"],
    )
};
pub(super) static WIPE: Program = Program {
    declarations: || constants![MARK_SIZE, PLANES, WIPE_THREADS],
    ..Program::new("wipe", shader_files!["words.wgsl", "splat/pyramid.wgsl", "splat/wipe.wgsl"])
};

/// In a workgroup. With so many, one dispatch covers the largest buffer.
const WIPE_THREADS: u32 = 256;
/// Blocks of 2×2 texels that one thread resolves.
const STRIP: u32 = 6;
/// How far the window of a level reaches above and left of the screen.
const MARGIN: i32 = 3;
/// The variance of the kernel along one axis, over its width squared. It is 1/32; a little more
/// suits the planes' blur, which is more pointed than the kernel.
const KERNEL_VARIANCE: f32 = 0.036;

/// Where the bound on a texel's light leaves fewer integer steps in a unit than the first of these,
/// dim fires would turn grainy. There are then as many as the second, and sums stop at `MOST_SUM`,
/// which is more light than a 16-bit picture holds.
const PRECISIONS: [f32; 2] = [2048.0, 16_384.0];
const MOST_SUM: u32 = 1 << 30;

/// Sums to one texel wait for each other, and this many could take a second. More are split over
/// submissions, or the driver would reset the GPU.
const SUMS_A_SUBMISSION: f64 = 2e9;

/// The twin of `plane_for` in `deposit.wgsl`, before its blending.
fn plane_for(width: f32) -> f32 {
    let variance = KERNEL_VARIANCE * width * width;
    let blurred = 1.0 + 0.5 * ((12.0 * variance + 3.0) / 11.0).log2();
    if blurred < 1.0 { (2.0 * variance - 1.0 / 3.0).max(0.0) } else { blurred }
}

#[derive(Default)]
pub(super) struct SplatPass {
    /// All zeros between draws.
    sums: GrowingBuffer,
    marks: GrowingBuffer,
    /// The marks of this frame's last draw, and their bytes.
    marked: Option<(wgpu::Buffer, u64)>,
    /// For each batch that may have any, in turn.
    cut: Vec<CutParticles>,
    /// Bound for those that have none.
    uncut: GrowingBuffer,
    /// The resolved levels from 1 up. Level 0 is the medium.
    levels: [Option<Texture>; 13],
}

impl SplatPass {
    pub fn begin_frame(&mut self) {
        self.marked = None;
    }

    /// The bytes that `wipe.wgsl` wrote in the last draw, which must have been submitted.
    pub fn wiped_bytes(&self, gpu: &mut Gpu) -> Result<u64> {
        let Some((marks, bytes)) = &self.marked else { return Ok(0) };
        let readback = gpu.submit(|commands| Ok(Readback::of_buffer(commands, marks, *bytes)))?;
        let words = readback.read::<u32>(gpu)?.into_iter().map(u64::from);
        let rows: u64 = words.map(|word| u64::from((word | word << 1).count_ones())).sum();
        Ok(rows * u64::from(MARK_SIZE.x + 1) * TEXEL_BYTES)
    }

    /// Replaces a rectangle of the medium, and of the smoke's sums if any smoke is splatted, with the
    /// batches that are splatted. What it leaves to the rasteriser is listed in `orders`.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
        images: &[(Rect, &Texture)],
        orders: &mut [Option<Resource>],
    ) -> Result<()> {
        let splatted: Vec<_> = plan.batches.iter().filter(|view| view.splat).collect();
        let smoky: Vec<_> = splatted.iter().copied().filter(|view| view.smoke).collect();
        let (mut extents, mut pyramid) = (Vec::new(), Pyramid::default());
        for (index, (&(rect, _), batches)) in images.iter().zip([&splatted, &smoky]).enumerate() {
            let planes = planes(plan, batches);
            extents.push(Extent {
                rect,
                planes,
                unmarked: batches.iter().any(|view| view.nearest),
            });
            (pyramid.lowest_plane[index], pyramid.highest_plane[index]) =
                (planes[0] as f32, planes[1] as f32);
            pyramid.precision_scale[index] =
                precision_scale(batches.iter().map(|view| view.most_light).sum());
        }
        let saturates =
            pyramid.precision_scale[..extents.len()].iter().any(|&it| it < PRECISIONS[0]);
        if saturates {
            pyramid.precision_scale = pyramid.precision_scale.map(|scale| scale.max(PRECISIONS[1]));
        }
        let gpu = &mut *commands.gpu;
        // An image too large for one binding is drawn in bands.
        let bands = PlaneLayout::bands(&extents, gpu.largest_binding() / 8 * 7);
        let most = |bytes: fn(&PlaneLayout) -> u64| bands.iter().map(bytes).max().unwrap_or(0);
        let sums = self.sums.reserve(gpu, "splat sums", most(|band| band.sum_bytes))?;
        let marks = self.marks.reserve(gpu, "splat marks", most(|band| band.mark_bytes))?;
        let buffers = [("sums", sums.into()), ("marks", marks.into())];
        let mut levels = Vec::new();
        for (level, slot) in (1..extents[0].planes[1]).zip(&mut self.levels) {
            let size = window(Rect::covering(plan.size), level).1.into();
            let (format, usage) = (TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING);
            levels.push(Resource::from(gpu.ensure(slot, "image", size, format, usage)?));
        }

        let uncut = Resource::from(self.uncut.reserve(gpu, "cut particles", 0)?);
        let mut deposits: Vec<_> = splatted.iter().map(|&view| (view, uncut.clone())).collect();
        self.cut.resize_with(splatted.iter().filter(|view| view.quads).count(), Default::default);
        for ((view, bits), cut) in deposits.iter_mut().filter(|it| it.0.quads).zip(&mut self.cut) {
            *bits = cut.begin(commands, view)?;
        }

        for band in &bands {
            commands.clear(marks, 0..band.mark_bytes);
            (pyramid.planes, pyramid.mark_words) = (band.planes, (band.mark_bytes / 4) as u32);
            let own = [&[("pyramid", commands.gpu.uniform(&pyramid))][..], &buffers].concat();
            deposit(commands, plan, &deposits, (saturates, &own))?;
            commands.compute("resolve", |pass| {
                band.extents.iter().enumerate().try_for_each(|(index, extent)| {
                    let coarser = &levels[..extent.planes[1].saturating_sub(1) as usize];
                    let levels = [&[images[index].1.into()], coarser].concat();
                    let planes = &band.planes[index * PLANES as usize..];
                    let step = 1.0 / pyramid.precision_scale[index];
                    resolve(pass, (extent, planes), (step, !smoky.is_empty()), &buffers, &levels)
                })?;
                let groups = [(pyramid.mark_words * MARK_SIZE.x).div_ceil(WIPE_THREADS), 1];
                pass.dispatch((&WIPE, "wipe"), &Variant::default(), &[&own], groups)
            })?;
            band.unmarked_bytes().for_each(|bytes| commands.clear(sums, bytes));
            self.marked = Some(((**marks).clone(), band.mark_bytes));
        }

        let orders = plan.batches.iter().zip(orders).filter(|(view, _)| view.splat && view.quads);
        let cut = deposits.into_iter().filter(|it| it.0.quads).zip(&mut self.cut);
        for (((view, bits), cut), (_, order)) in cut.zip(orders) {
            *order = Some(cut.list(commands, view, bits)?);
        }
        Ok(())
    }
}

/// Each batch comes with the bits of its cut particles.
fn deposit(
    commands: &mut Commands<'_>,
    plan: &ViewPlan<'_>,
    mut batches: &[(&BatchView<'_>, Resource)],
    (saturates, own): (bool, &[(&'static str, Resource)]),
) -> Result<()> {
    loop {
        let totals = batches.iter().scan(0.0, |total, (view, _)| {
            *total += view.sums;
            Some(*total)
        });
        let count = totals.take_while(|&total| total <= SUMS_A_SUBMISSION).count().max(1);
        let (now, later) = batches.split_at(count);
        commands.compute("deposit", |pass| {
            now.iter().try_for_each(|(view, cut)| {
                let variant = plan.summing_variant(view);
                let own = [own, &[("cut", cut.clone())]].concat();
                pass.dispatch(
                    (&DEPOSIT, "deposit"),
                    &variant.flag("NEAREST", view.nearest).flag("SATURATES", saturates),
                    &plan.resources(view.batch, &own),
                    view.batch.groups(),
                )
            })
        })?;
        if later.is_empty() {
            return Ok(());
        }
        commands.submit_so_far()?;
        batches = later;
    }
}

/// Fills each of `levels` from its planes and the level above it, the coarsest first.
fn resolve(
    pass: &mut ComputePass<'_>,
    (&Extent { rect, planes: [lowest, highest], .. }, planes): (&Extent, &[Plane]),
    (step, smoke): (f32, bool),
    buffers: &[(&str, Resource)],
    levels: &[Resource],
) -> Result<()> {
    for (level, result) in levels.iter().enumerate().rev() {
        let everything = Rect { first: IVec2::MIN, last: IVec2::MAX };
        let (stored, margin) = if level == 0 { (rect, 0) } else { (everything, MARGIN) };
        let plane = planes[level + 1];
        let coarser = levels.get(level + 1);
        let is_blurred = (lowest..=highest).contains(&(level as u32 + 1));
        let all_or_none = |has_any: bool| if has_any { u32::MAX } else { 0 };
        let uniform = Level {
            blurred: plane,
            sharp: planes[0],
            first_stored: stored.first.into(),
            last_stored: stored.last.into(),
            margin,
            step,
            blurred_rows: all_or_none(is_blurred),
            sharp_rows: all_or_none(level == 0),
            coarser_weight: f32::from(coarser.is_some()) / 16.0,
            ..Level::default()
        };
        // The coarser levels are small, so they share a pipeline; if it can be, that of level 0.
        let variant = &Variant::default()
            .flag("BLURRED", level > 0 || is_blurred)
            .flag("SHARP", lowest == 0)
            .flag("COARSER", levels.len() > 1)
            .flag("SMOKE", smoke);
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
fn planes(plan: &ViewPlan<'_>, batches: &[&BatchView<'_>]) -> [u32; 2] {
    // The top plane's blur spans the screen.
    let top = plan.size[0].max(plan.size[1]).ilog2().clamp(2, 14);
    let reached = batches.iter().map(|view| match view.widths {
        _ if view.nearest => [0, 0],
        // Within a fifth of a step from a plane, a particle lies in that plane alone.
        [narrowest, widest] => {
            [(plane_for(narrowest) + 0.2).floor() as u32, (plane_for(widest) - 0.2).ceil() as u32]
        }
    });
    let [lowest, highest] = reached.fold([top, 0], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    [lowest, highest.clamp(lowest, top)]
}
