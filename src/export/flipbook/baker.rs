//! One bake in progress: what every pass over the cells shares.

use super::{cell, framing::Framing, settings::Flipbook, timeline::Timeline};
use crate::{
    base::{camera::Viewpoint, error::Result, image::Image},
    export::{
        headless::{Headless, Output},
        pixels,
    },
    scene::Scene,
    world::World,
};

pub(super) struct Baker<'a> {
    pub flipbook: &'a Flipbook,
    pub headless: &'a mut Headless,
    pub scene: &'a Scene,
    pub timeline: &'a Timeline,
    pub viewpoint: Viewpoint,
    /// `None` with the scene's own camera.
    pub framing: Option<&'a Framing>,
    /// Called before each picture of a cell.
    pub step: &'a mut dyn FnMut() -> Result<()>,
}

impl Baker<'_> {
    /// `scene` as the cells see it.
    pub fn world(&self, scene: &Scene) -> Result<World> {
        let mut world = self.timeline.world(scene)?;
        world.set_viewpoint(Some(self.viewpoint));
        Ok(world)
    }

    /// Takes `scene` through the cells. A pass keeps to one scene, so that no cell replays particles.
    pub fn each_cell(
        &mut self,
        scene: &Scene,
        mut visit: impl FnMut(&mut Self, &mut World, u32) -> Result<()>,
    ) -> Result<()> {
        let mut world = self.world(scene)?;
        (0..self.timeline.cells).try_for_each(|index| {
            world.seek(self.timeline.time(index))?;
            visit(self, &mut world, index)
        })
    }

    /// A picture of `size` with `samples` along each side of a pixel, faded at its edges.
    pub fn sample(
        &mut self,
        world: &World,
        (size, samples): ([u32; 2], u32),
        output: Output,
    ) -> Result<Image<f32>> {
        (self.step)()?;
        let image = self.headless.render_float(world, size.map(|side| side * samples), output)?;
        let mut image = pixels::shrunk(image, samples)?;
        if let Some(framing) = self.framing {
            framing.feather(&mut image, if output == Output::TransparentLinear { 2 } else { 1 });
        }
        Ok(image)
    }

    /// A whole cell, premultiplied.
    pub fn draw(&mut self, world: &World, output: Output) -> Result<Image<f32>> {
        let image =
            self.sample(world, (self.flipbook.inner(), self.flipbook.supersample), output)?;
        cell::padded(&image, self.flipbook.padding)
    }

    pub fn blank_sheet<T: Copy + Default>(&self) -> Result<Image<T>> {
        pixels::blank(self.flipbook.size())
    }

    /// Puts the pixels of a whole cell in its place.
    pub fn paste<T: Copy>(
        &self,
        pixels: impl IntoIterator<Item = [T; 4]>,
        index: u32,
        sheet: &mut Image<T>,
    ) -> Result<()> {
        let [width, height] = self.flipbook.cell;
        let image = Image::new(width, height, pixels.into_iter().collect())?;
        cell::paste(&image, sheet, self.flipbook.corner(index));
        Ok(())
    }
}
