//! What a game does to a [`World`] while it runs.

use std::sync::Arc;

use super::{
    host::Sprite,
    spreading::refused,
    state::World,
    timeline::{ActorTimeline, Order},
};
use crate::{
    base::error::{Error, Result},
    fire::Fires,
    game::{
        grid::{Cell, Grid},
        spread::Wildfire,
        squad::{Actor, Crowd},
    },
    scene::Atlas,
};

impl World {
    /// Lights a cell of fuel now. Going back and playing again repeats it.
    pub fn ignite(&mut self, cell: Cell) -> Result<()> {
        let wildfire = self.wildfire_mut()?;
        wildfire.ignite(wildfire.time(), cell).map_err(refused)
    }

    /// Puts out and soaks the fuel within `radius` metres of `centre` now. Going back and playing
    /// again repeats it.
    pub fn douse(&mut self, centre: Cell, radius: f32) -> Result<()> {
        let wildfire = self.wildfire_mut()?;
        wildfire.douse(wildfire.time(), centre, radius).map_err(refused)
    }

    /// Sets the wind from now on, for particles and for the spreading fire. It replaces the
    /// scene's keys and any later call.
    pub fn set_wind(&mut self, wind: [f32; 3]) -> Result<()> {
        self.fires_mut().set_wind(wind)?;
        self.lent_wind = None;
        self.drive_wildfire()
    }

    fn wildfire_mut(&mut self) -> Result<&mut Wildfire> {
        self.timeline.iter_mut().for_each(ActorTimeline::change_fires);
        self.wildfire.as_mut().ok_or_else(|| Error::invalid("the scene's map has no fuel"))
    }

    /// Puts back what [`fires`](Self::fires), [`crowd`](Self::crowd) and
    /// [`wildfire`](Self::wildfire) gave at one moment, in a world of the same scene, and goes to
    /// that moment. Actors cannot go back before it. On an error nothing changes.
    pub fn restore(
        &mut self,
        fires: Fires,
        crowd: Option<Crowd>,
        wildfire: Option<Wildfire>,
    ) -> Result<()> {
        let (time, settings) = (fires.time(), &self.scene.settings);
        let extent = |grid: &Grid| (grid.origin(), grid.width(), grid.height());
        let is_on_time = |crowd: &Crowd| {
            crowd.actors().is_empty() || crowd.ticks() as i64 == settings.tick_at(time).0
        };
        let fault = if fires.settings().tick_rate != settings.tick_rate {
            "fires have another tick rate than the scene"
        } else if crowd.as_ref().map(Crowd::grid).map(extent) != self.scene.grid().map(extent) {
            "crowd is not on the scene's map"
        } else if wildfire.as_ref().map(Wildfire::map) != self.wildfire().map(Wildfire::map) {
            "wildfire does not have the scene's fuel"
        } else if !crowd.as_ref().is_none_or(is_on_time) {
            "crowd is not at the time of the fires"
        } else {
            self.timeline =
                crowd.map(|crowd| ActorTimeline::new(&self.scene, crowd, &fires, self.memory));
            (self.fires, self.wildfire, self.lent_wind) = (fires, wildfire, None);
            return self.seek(time);
        };
        Err(Error::invalid(format!("the saved {fault}")))
    }

    /// Sends the leader of the scene's `squad`-th squad to `goal`. The order is remembered, so
    /// going back and playing again repeats it; any order that came later is forgotten.
    pub fn send_leader(&mut self, squad: usize, goal: Cell) -> Result<()> {
        self.order(Order::Send(squad, goal))
    }

    /// Puts that leader at `position`, the world's x and z, from the next tick on: see
    /// [`Crowd::steer_leader`]. It is remembered as [`send_leader`](Self::send_leader) is.
    pub fn steer_leader(&mut self, squad: usize, position: [f64; 2]) -> Result<()> {
        self.order(Order::Steer(squad, position))
    }

    fn order(&mut self, order: Order) -> Result<()> {
        self.timeline.as_mut().ok_or_else(|| Error::invalid("the scene has no squad"))?.order(order)
    }

    /// Changes the crowd now: adds or removes actors, say. A copy of the result is remembered as an
    /// order is, so this is not for every frame. `edit` must not tick the crowd.
    pub fn edit_crowd<T>(&mut self, edit: impl FnOnce(&mut Crowd) -> T) -> Result<T> {
        let (tick, _) = self.scene.settings.tick_at(self.time());
        let timeline =
            self.timeline.as_mut().ok_or_else(|| Error::invalid("the scene has no map"))?;
        timeline.run_to(tick as u64, (&self.fires, self.wildfire.as_ref()));
        let mut crowd = timeline.crowd.clone();
        let value = edit(&mut crowd);
        if crowd.ticks() != timeline.crowd.ticks() {
            return Err(Error::invalid("an edit cannot tick the crowd; `seek` does that"));
        }
        timeline.order(Order::Replace(crowd.into())).map(|()| value)
    }

    /// Adds the host's own art. Its sprites replace the scene's and the built-in ones of the same
    /// name, and those of any earlier call are gone. The next frame uploads it.
    pub fn set_atlas(&mut self, atlas: impl Into<Arc<Atlas>>) {
        self.host.atlas = Some(atlas.into());
    }

    /// Replaces the sprites that the host has placed. Call it in each frame to move and animate
    /// them. On an error the old ones stay.
    pub fn set_sprites(&mut self, sprites: impl IntoIterator<Item = Sprite>) -> Result<()> {
        self.host.set_sprites(sprites.into_iter().collect(), &self.scene)
    }

    /// Draws these besides the world's own actors, until the next call. They are those of a
    /// [`Crowd`] that the host ticks itself.
    pub fn set_actors(&mut self, actors: &[Actor]) {
        actors.clone_into(&mut self.host.actors);
    }
}
