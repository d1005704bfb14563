//! Drawing a flipbook's cells.

use super::{cell, framing, motion::Motion, settings::Flipbook, sheet::Sheet, timeline::Timeline};
use crate::{
    base::{
        error::{Diagnostic, Result},
        image::Image,
    },
    export::{
        alpha::{self, Alpha, to_8_bit},
        headless::Headless,
        period::check_loop,
        still::Picture,
    },
    fire::Lod,
    scene::Scene,
    world::World,
};

impl Flipbook {
    /// Bakes `scene`, with its level of detail off and its camera still.
    ///
    /// `progress` is called before each frame with the number of cells done, which stays 0 while
    /// the fire is being framed. An error from it ends the bake.
    pub fn bake(
        &self,
        headless: &mut Headless,
        scene: &Scene,
        mut progress: impl FnMut(u32) -> Result<()>,
    ) -> Result<Sheet> {
        self.check()?;
        let mut scene = scene.clone();
        scene.settings_mut().detail.lod = Lod::Off;
        let timeline = Timeline::of(&mut scene, self.period, self.grid[0] * self.grid[1])?;
        let is_framed = !self.keep_camera && scene.grid().is_none();
        let mut viewpoint = timeline.world(&scene)?.viewpoint();
        if is_framed {
            let keep_going = &mut || progress(0);
            viewpoint = framing::fit(headless, &scene, &timeline, self.inner(), keep_going)?;
        }
        let mut world = timeline.world(&scene)?;
        world.set_viewpoint(Some(viewpoint));
        let pivot = self.pivot(&world);

        let mut picture = self.blank_sheet()?;
        let mut motion = self.motion.then(|| Motion::new(self));
        let mut is_clipped = false;
        for (index, time) in (0..).zip(timeline.times()) {
            progress(index)?;
            world.seek(time)?;
            let mut image = self.draw_cell(headless, &world)?;
            if is_framed {
                cell::feather(&mut image, framing::MARGIN);
            }
            is_clipped |= !is_framed && scene.grid().is_none() && cell::touches_edge(&image);
            self.paste(&cell::padded(&image, self.padding)?, index, &mut picture)?;
            if let Some(motion) = &mut motion {
                let particles = headless.particles(&world, self.inner())?;
                motion.add_cell(&particles, &world.camera(self.inner()), timeline.step());
            }
        }

        let mut warnings = Vec::new();
        if is_clipped {
            warnings.push(Diagnostic::new("the scene's camera clips the fire or its glow"));
        }
        if timeline.looped {
            let Timeline { start, seconds, .. } = timeline;
            warnings.extend(check_loop(headless, &mut world, start, seconds, self.inner())?);
        }
        let (motion, motion_scale) = motion.map(Motion::finish).transpose()?.unzip();
        Ok(Sheet {
            picture,
            motion,
            seconds: timeline.seconds,
            looped: timeline.looped,
            warnings,
            flipbook: self.clone(),
            name: scene.name().into(),
            pivot,
            metres_per_pixel: viewpoint.ortho.map(|metres| metres / self.inner()[1] as f32),
            motion_scale: motion_scale.unwrap_or_default(),
        })
    }

    fn pivot(&self, world: &World) -> [f32; 2] {
        let place = world.fires().ids().next().and_then(|id| world.fires().position(id));
        let pixel = place.and_then(|place| world.camera(self.inner()).project(place));
        let share =
            |at: [f32; 2], axis: usize| (at[axis] + self.padding as f32) / self.cell[axis] as f32;
        pixel.map_or([0.5; 2], |at| [share(at, 0), share(at, 1)])
    }

    /// One frame, premultiplied and without padding.
    fn draw_cell(&self, headless: &mut Headless, world: &World) -> Result<Image<f32>> {
        let size = self.inner().map(|side| side * self.supersample);
        let render =
            if self.linear { Headless::render_linear } else { Headless::render_transparent };
        cell::shrunk(&render(headless, world, size)?, self.supersample)
    }

    fn blank_sheet(&self) -> Result<Picture> {
        Ok(if self.linear {
            Picture::Linear(cell::blank(self.size())?)
        } else {
            Picture::Display(cell::blank(self.size())?)
        })
    }

    fn paste(&self, image: &Image<f32>, index: u32, sheet: &mut Picture) -> Result<()> {
        let corner = self.corner(index);
        match (sheet, self.alpha) {
            (Picture::Display(sheet), kind) => cell::paste(&to_8_bit(image, kind)?, sheet, corner),
            (Picture::Linear(sheet), Alpha::Premultiplied) => cell::paste(image, sheet, corner),
            (Picture::Linear(sheet), Alpha::Straight) => {
                cell::paste(&alpha::straightened(image), sheet, corner);
            }
        }
        Ok(())
    }
}
