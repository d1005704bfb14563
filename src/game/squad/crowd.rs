//! All the squads and monsters on one map.

use std::fmt;
use std::sync::Arc;

use rand_pcg::Pcg32;

use super::{
    Actor, Fire, Monster, Role, Slot, Squad, SquadId, Strategy,
    error::{Cause, CrowdError},
    floor::{Floor, Id},
    leader::Leader,
    monster::Hunter,
    muster::{check_cell, place_monster, place_squad},
    party::Party,
    work::{Scratch, Work},
};
use crate::game::grid::{Cell, Grid};

/// Squads and monsters on a grid, advanced one fixed tick at a time.
///
/// Monsters and [`Optimal`](Strategy::Optimal) followers give way to every leader and to one
/// another. Leaders wait for no one, so two of them may share a cell.
///
/// A clone is a snapshot that plays on exactly as the original does. It shares the grid and copies
/// no working memory, so its size depends on the actors alone.
#[derive(Clone)]
pub struct Crowd {
    floor: Floor,
    parties: Vec<Party>,
    /// In order of id.
    hunters: Vec<Hunter>,
    /// The floor's actors without the removed ones, while there are any of those.
    present: Vec<Actor>,
    seed: u64,
    tick_rate: f64,
    /// Whether walls or hazards have changed since paths were planned.
    stale: bool,
    work: Scratch<Work>,
}

impl Crowd {
    /// An empty crowd with `tick_rate` ticks a second, clamped to 0.01 to 1,000,000; NaN counts as 60.
    pub fn new(grid: Grid, seed: u64, tick_rate: f64) -> Self {
        Self {
            floor: Floor::new(grid),
            parties: Vec::new(),
            hunters: Vec::new(),
            present: Vec::new(),
            seed,
            tick_rate: if tick_rate.is_nan() { 60.0 } else { tick_rate.clamp(0.01, 1e6) },
            stale: false,
            work: Scratch::default(),
        }
    }

    fn rng(&self, id: Id) -> Pcg32 {
        // Streams that start from one state are correlated, so the state differs too.
        Pcg32::new(self.seed ^ (id as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15), id as u64)
    }

    /// Adds a leader and its followers. A follower or monster on its start is put beside them.
    ///
    /// # Errors
    /// If a cell is off the map, in a wall or cannot be reached from the start; if there are more
    /// followers than free cells within reach; or if a number is out of range.
    pub fn add_squad(&mut self, squad: &Squad) -> Result<SquadId, CrowdError> {
        self.floor.prepare();
        let id = SquadId(self.parties.len() as u32);
        let actor = place_squad(squad, id, &mut self.floor, &mut self.work.survey)?;
        let mut leader = Leader::new(actor, squad, self.floor.now);
        leader.replan(&mut self.floor, &mut self.work.finder);
        self.parties.push(Party::new(leader, squad, self.rng(actor), &mut self.floor));
        self.list_present();
        Ok(id)
    }

    /// Adds a monster, on the nearest free cell if its start is taken, and returns its actor's id.
    ///
    /// # Errors
    /// If a cell is off the map, in a wall or cannot be reached from the start; if no cell is free;
    /// or if a number is out of range.
    pub fn add_monster(&mut self, monster: &Monster) -> Result<u32, CrowdError> {
        self.floor.prepare();
        let id = place_monster(monster, &mut self.floor, &mut self.work.survey)?;
        let place = self.hunters.partition_point(|hunter| hunter.id < id);
        self.hunters.insert(place, Hunter::new(id, monster, self.rng(id), self.floor.now));
        self.list_present();
        Ok(id as u32)
    }

    /// Takes a monster out, and says whether there was one. A later monster may get its id.
    pub fn remove_monster(&mut self, actor: u32) -> bool {
        let Ok(place) = self.hunters.binary_search_by_key(&(actor as Id), |hunter| hunter.id)
        else {
            return false;
        };
        let id = self.hunters.remove(place).id;
        self.floor.prepare();
        self.floor.set_solid(id, false);
        self.floor.vacant.insert(id);
        self.parties.iter_mut().for_each(|party| party.rouse(self.floor.now));
        self.list_present();
        true
    }

    fn list_present(&mut self) {
        let Floor { actors, vacant, .. } = &self.floor;
        self.present.clear();
        if !vacant.is_empty() {
            self.present.extend(actors.iter().filter(|actor| !vacant.contains(&(actor.id as Id))));
        }
    }

    pub(crate) fn cells_searched(&self) -> usize {
        self.work.survey.searched
    }

    /// The squads, in the order added.
    pub fn squads(&self) -> impl ExactSizeIterator<Item = SquadId> + use<> {
        (0..self.parties.len() as u32).map(SquadId)
    }

    /// Replaces a squad's route by one stop. The leader finishes the step that it is on, then goes.
    ///
    /// # Errors
    /// If `goal` is off the map, in a wall or cannot be reached. The old route then stands.
    pub fn send_leader(&mut self, squad: SquadId, goal: Cell) -> Result<(), CrowdError> {
        let party = self
            .parties
            .get_mut(squad.index())
            .ok_or(Cause::NoSuchSquad(squad.index()).of("squad"))?;
        check_cell(&self.floor.grid, "goal", goal, self.floor.post(party.leader.id))?;
        party.leader.send(goal, &mut self.floor, &mut self.work.finder);
        Ok(())
    }

    /// A squad's strategy; `None` if this crowd has no such squad.
    pub fn strategy(&self, squad: SquadId) -> Option<Strategy> {
        self.parties.get(squad.index()).map(Party::strategy)
    }

    /// Changes a squad's strategy. Followers that overlap walk apart; no one jumps.
    pub fn set_strategy(&mut self, squad: SquadId, strategy: Strategy) {
        if let Some(party) = self.parties.get_mut(squad.index()) {
            self.floor.prepare();
            party.set_strategy(strategy, &mut self.floor);
            self.list_present();
        }
    }

    /// Opens or blocks a cell, and says whether it now is as asked: a cell that an actor holds, or
    /// has not yet wholly left, cannot be blocked, nor one off the map opened.
    ///
    /// Everyone plans again. A leader cut off from its stop waits until a way opens.
    pub fn set_open(&mut self, cell: Cell, open: bool) -> bool {
        let floor = &mut self.floor;
        if floor.grid.contains(cell)
            && floor.grid.is_open(cell) != open
            && (open || !floor.is_touched(cell))
        {
            Arc::make_mut(&mut floor.grid).set_open(cell, open);
            self.stale = true;
        }
        floor.grid.is_open(cell) == open
    }

    /// The map as it is now.
    pub fn grid(&self) -> &Grid {
        &self.floor.grid
    }

    /// Replaces the fires. This is cheap enough for every tick while the hazards stay the same.
    pub fn set_fires(&mut self, fires: &[Fire]) {
        self.stale |= self.floor.fires.set(fires);
    }

    /// Advances everyone by one tick. It allocates only for a path or search larger than any before.
    pub fn tick(&mut self) {
        let Self { floor, parties, hunters, work, .. } = self;
        floor.prepare();
        if std::mem::take(&mut self.stale) {
            for party in parties.iter_mut() {
                party.leader.replan(floor, &mut work.finder);
                party.rouse(floor.now);
            }
            hunters.iter_mut().for_each(Hunter::forget_path);
        }
        floor.tick += 1;
        (floor.before, floor.now) = (floor.now, floor.tick as f64 / self.tick_rate);
        for Party { leader, .. } in parties.iter() {
            if leader.is_due(floor)
                && let Some(&next) = leader.ahead().first()
            {
                floor.expect_leader(next);
            }
        }
        for party in parties {
            party.update(floor, work);
        }
        for hunter in hunters {
            hunter.update(floor, &mut work.finder);
        }
        floor.draw();
        self.list_present();
    }

    /// How many ticks have passed.
    pub fn ticks(&self) -> u64 {
        self.floor.tick
    }

    /// Every actor, in order of id.
    pub fn actors(&self) -> &[Actor] {
        if self.floor.vacant.is_empty() { &self.floor.actors } else { &self.present }
    }

    /// The actor with this id, if there is one.
    pub fn actor(&self, id: u32) -> Option<&Actor> {
        self.floor.actors.get(id as Id).filter(|_| !self.floor.vacant.contains(&(id as Id)))
    }

    /// A squad's leader; `None` if this crowd has no such squad.
    pub fn leader(&self, squad: SquadId) -> Option<&Actor> {
        Some(&self.floor.actors[self.parties.get(squad.index())?.leader.id])
    }

    /// The cells that a leader or monster has still to walk, after the one that it holds.
    ///
    /// It is empty for a follower, which chooses one step at a time: see [`slots`](Self::slots).
    pub fn path(&self, actor: u32) -> &[Cell] {
        let id = actor as Id;
        match self.actor(actor) {
            Some(Actor { role: Role::Leader, squad: Some(squad), .. }) => {
                self.parties[squad.index()].leader.ahead()
            }
            Some(Actor { role: Role::Monster, .. }) => {
                self.hunters[self.hunters.partition_point(|hunter| hunter.id < id)].ahead()
            }
            _ => &[],
        }
    }

    /// The places round a squad's leader, and who is bound for each. [`Leader`](Strategy::Leader)
    /// and [`Lag`](Strategy::Lag) have none.
    pub fn slots(&self, squad: SquadId) -> Vec<Slot> {
        self.parties.get(squad.index()).map(|party| party.slots(&self.floor)).unwrap_or_default()
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut crowd = f.debug_struct("Crowd");
        crowd.field("ticks", &self.ticks()).field("squads", &self.parties.len());
        crowd.field("monsters", &self.hunters.len()).finish_non_exhaustive()
    }
}
