//! Baking a flipbook, from the scene to the sheet.

use super::{
    baker::Baker,
    cell,
    engine::Engine,
    framing::{self, Framing},
    maps::{self, Maps},
    settings::Flipbook,
    sheet::Sheet,
    timeline::Timeline,
    trial::Trial,
};
use crate::{
    base::error::{Diagnostic, Result},
    export::{
        alpha::{self, Alpha, to_8_bit},
        headless::{Headless, Output},
        period::check_loop,
        still::Picture,
        stylize::Stylizer,
    },
    fire::Lod,
    scene::Scene,
    world::World,
};

impl Flipbook {
    /// As [`check`](Self::check), and fails too if `scene` has no emitter, or none that burns in the
    /// stretch of time. Needs no GPU.
    pub fn check_scene(&self, scene: &Scene) -> Result<()> {
        self.prepare(scene).map(drop)
    }

    /// Bakes `scene`, with its level of detail off and its camera still. It writes no file.
    ///
    /// `progress` is called before each picture that is drawn, with the work done so far, counted in
    /// cells: it stays 0 while the fire is being framed, and then rises towards
    /// [`cells`](Self::cells). To cancel, return an error from it, which `bake` returns in turn.
    pub fn bake(
        &self,
        headless: &mut Headless,
        scene: &Scene,
        mut progress: impl FnMut(u32) -> Result<()>,
    ) -> Result<Sheet> {
        let (scene, mut timeline) = self.prepare(scene)?;
        let is_framed = !self.keep_camera && scene.grid().is_none();
        let mut framing = None;
        if is_framed || self.retime {
            let cutoff = scene.style.as_ref().map(|style| style.cutoff);
            let find = |trial: &Trial| framing::essentials(trial, cutoff);
            let (trial, held) =
                Trial::run(headless, (&scene, &timeline), find, &mut || progress(0))?;
            framing = is_framed.then(|| Framing::new(&trial, held, self.inner()));
            if self.retime {
                timeline.retime(&trial.changes);
            }
        }
        let own_viewpoint = timeline.world(&scene)?.viewpoint();
        let viewpoint = framing.as_ref().map_or(own_viewpoint, |framing| framing.viewpoint);
        let (mut drawn, pictures_a_cell) = (0, 1 + maps::pictures_a_cell(self));
        let mut baker = Baker {
            flipbook: self,
            headless,
            scene: &scene,
            timeline: &timeline,
            viewpoint,
            framing: framing.as_ref(),
            step: &mut || {
                drawn += 1;
                progress((drawn - 1) / pictures_a_cell)
            },
        };

        let mut warnings = self.warnings();
        let picture = colors(&mut baker, &mut warnings)?;
        let Maps { sheets, motion, scales, emission } =
            maps::bake(&mut baker, &picture, &mut warnings)?;
        let mut world = baker.world(&scene)?;
        let pivot = self.pivot(&world);
        if timeline.looped {
            let Timeline { start, seconds, .. } = timeline;
            warnings.extend(check_loop(headless, &mut world, start, seconds, self.inner())?);
        }
        let fit = |framing: Framing| framing::fitting_cell(self.cell, self.padding, framing.aspect);
        Ok(Sheet {
            picture,
            motion,
            maps: sheets,
            seconds: timeline.seconds,
            looped: timeline.looped,
            viewpoint,
            fitting_cell: framing.map_or(self.cell, fit),
            warnings,
            flipbook: self.clone(),
            name: scene.name().into(),
            is_stylized: scene.style.is_some(),
            timeline,
            pivot,
            scales,
            emission,
        })
    }

    /// The scene as it is baked.
    fn prepare(&self, scene: &Scene) -> Result<(Scene, Timeline)> {
        self.check()?;
        let mut scene = scene.clone();
        (scene.settings.detail.lod, scene.settings.detail.cull) = (Lod::Off, 0.0);
        if let Some(palette) = &self.palette {
            scene.set_palette(palette.clone());
        }
        scene.style.take_if(|_| self.linear);
        let timeline = Timeline::of(self, &mut scene)?;
        Ok((scene, timeline))
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let is_odd =
            self.engine == Some(Engine::Unreal) && self.motion && self.grid[0] != self.grid[1];
        let message = "Unreal's own function for motion vectors needs as many columns as rows";
        Vec::from_iter(is_odd.then(|| Diagnostic::new(message)))
    }

    fn pivot(&self, world: &World) -> [f32; 2] {
        let place = world.fires().ids().next().and_then(|id| world.fires().position(id));
        let pixel = place.and_then(|place| world.camera(self.inner()).project(place));
        let share =
            |at: [f32; 2], axis: usize| (at[axis] + self.padding as f32) / self.cell[axis] as f32;
        pixel.map_or([0.5; 2], |at| [share(at, 0), share(at, 1)])
    }
}

/// The sheet itself.
fn colors(baker: &mut Baker<'_>, warnings: &mut Vec<Diagnostic>) -> Result<Picture> {
    let (flipbook, scene) = (baker.flipbook, baker.scene);
    let stylizer = scene.style.as_ref().map(|style| Stylizer::new(style, flipbook.inner()));
    // With a hard alpha, nothing is blended.
    let for_linear_blend = flipbook.conventions().blends_linear_light && stylizer.is_none();
    let (mut picture, output) = match (flipbook.linear, for_linear_blend) {
        (true, _) => (Picture::Linear(baker.blank_sheet()?), Output::Linear),
        (_, true) => (Picture::Display(baker.blank_sheet()?), Output::TransparentLinear),
        _ => (Picture::Display(baker.blank_sheet()?), Output::Transparent),
    };
    let may_clip = baker.framing.is_none() && scene.grid().is_none();
    let mut is_clipped = false;
    baker.each_cell(scene, |baker, world, index| {
        let image = match &stylizer {
            Some(stylizer) => {
                let samples = stylizer.samples().max(flipbook.supersample);
                let output = Output::WithoutBloom;
                stylizer.apply(&baker.sample(world, (stylizer.blocks(), samples), output)?)?
            }
            None => baker.sample(world, (flipbook.inner(), flipbook.supersample), output)?,
        };
        is_clipped |= may_clip && cell::touches_edge(&image);
        let (image, corner) = (cell::padded(&image, flipbook.padding)?, flipbook.corner(index));
        match (&mut picture, flipbook.alpha) {
            (Picture::Display(sheet), kind) if for_linear_blend => {
                cell::paste(&alpha::for_linear_blend(&image, kind)?, sheet, corner);
            }
            (Picture::Display(sheet), kind) => cell::paste(&to_8_bit(&image, kind)?, sheet, corner),
            (Picture::Linear(sheet), Alpha::Premultiplied) => cell::paste(&image, sheet, corner),
            (Picture::Linear(sheet), Alpha::Straight) => {
                cell::paste(&alpha::straightened(&image), sheet, corner);
            }
        }
        Ok(())
    })?;
    if is_clipped {
        warnings.push(Diagnostic::new("the scene's camera clips the fire or its glow"));
    }
    Ok(picture)
}
