//! All the squads and monsters on one map.

use std::{fmt, ops::RangeInclusive, sync::Arc};

use super::{
    Actor, Danger, Fire, Role, Slot, SquadId, Strategy,
    board::Board,
    body::Id,
    error::{Cause, CrowdError},
    geometry::cell_at,
    routing::Router,
    scratch::Scratch,
    simulation::Simulation,
    spawn::{Spawner, check_cell, check_number},
    squad_state::SquadState,
    steering::Steering,
};
use crate::game::grid::{Cell, Grid};

/// Ticks a second.
pub(super) const TICK_RATES: RangeInclusive<f64> = 0.01..=1e6;

/// Squads and monsters on a grid, advanced one fixed tick at a time.
///
/// Monsters and [`Optimal`](Strategy::Optimal) followers give way to every leader and to one
/// another. Leaders give way only to other leaders. No arrangement of squads can deadlock.
///
/// A clone is a snapshot that plays on exactly as the original does. It shares the grid and copies
/// no working memory, so its size depends on the actors and the cells in danger alone. With the
/// `serde` feature a crowd can be saved, and a loaded one plays on exactly too.
#[derive(Clone)]
pub struct Crowd {
    pub(super) state: Simulation,
    /// The board's actors without the removed ones, while there are any of those.
    present: Vec<Actor>,
    pub(super) router: Scratch<Router>,
    pub(super) spawner: Scratch<Spawner>,
}

impl Crowd {
    /// An empty crowd with `tick_rate` ticks a second, clamped to 0.01 to 1,000,000; NaN counts as 60.
    pub fn new(grid: Grid, seed: u64, tick_rate: f64) -> Self {
        let clamped = tick_rate.clamp(*TICK_RATES.start(), *TICK_RATES.end());
        Self::from_state(Simulation {
            board: Board::new(grid, if tick_rate.is_nan() { 60.0 } else { clamped }),
            squads: Vec::new(),
            monsters: Vec::new(),
            squads_added: 0,
            seed,
            stale: false,
        })
    }

    pub(super) fn from_state(state: Simulation) -> Self {
        let (present, router, spawner) = Default::default();
        let mut crowd = Self { state, present, router, spawner };
        crowd.list_present();
        crowd
    }

    fn has_removed_actors(&self) -> bool {
        self.state.board.free_ids.iter().any(|ids| !ids.is_empty())
    }

    /// Call this after any change to an actor.
    pub(super) fn list_present(&mut self) {
        let Board { actors, bodies, .. } = &self.state.board;
        self.present.clear();
        if self.has_removed_actors() {
            self.present.extend(actors.iter().filter(|actor| bodies[actor.id as Id].present));
        }
    }

    pub(super) fn find_squad(&self, squad: SquadId) -> Result<usize, CrowdError> {
        SquadState::find(&self.state.squads, squad)
            .ok_or(Cause::NoSuchSquad(squad.index()).of("squad"))
    }

    fn squad(&self, squad: SquadId) -> Option<&SquadState> {
        Some(&self.state.squads[SquadState::find(&self.state.squads, squad)?])
    }

    /// The squads, in the order added.
    pub fn squads(&self) -> impl ExactSizeIterator<Item = SquadId> + use<> {
        Vec::from_iter(self.state.squads.iter().map(|squad| squad.id)).into_iter()
    }

    /// Replaces a squad's route by one stop, and ends any steering. The leader finishes the step
    /// that it is on, then goes.
    ///
    /// # Errors
    /// If `goal` is off the map, in a wall or cannot be reached. The old route then stands.
    pub fn send_leader(&mut self, squad: SquadId, goal: Cell) -> Result<(), CrowdError> {
        let index = self.find_squad(squad)?;
        let (board, squad) = (&mut self.state.board, &mut self.state.squads[index]);
        check_cell(&board.grid, "goal", goal, board.post(squad.leader.id))?;
        if !board.danger.is_empty() {
            board.prepare();
        }
        squad.leader.send(goal, board, &mut self.router);
        if squad.leader.ahead().is_empty() {
            squad.wake(board.now);
        }
        if squad.steering != Steering::Off {
            squad.steering = Steering::Ending;
        }
        Ok(())
    }

    /// Takes a squad's leader off its route and puts it at `position` from the next tick on. Call
    /// it before each tick to steer the leader as with a stick, at up to the squad's speed.
    ///
    /// [`Optimal`](Strategy::Optimal) followers move with it at once and keep clear of it. The cell
    /// that it holds trails the position a little. It avoids neither danger nor other leaders.
    /// [`send_leader`](Self::send_leader) ends the steering.
    ///
    /// # Errors
    /// If `position` is not finite, off the map or in a wall. The leader then stays where it was.
    pub fn steer_leader(&mut self, squad: SquadId, position: [f64; 2]) -> Result<(), CrowdError> {
        let index = self.find_squad(squad)?;
        let (board, squad) = (&mut self.state.board, &mut self.state.squads[index]);
        for value in position {
            let fits = f64::from(value.round() as i32) == value.round();
            check_number("position", value as f32, fits, "on the map")?;
        }
        check_cell(&board.grid, "position", cell_at(position), cell_at(position))?;
        if !matches!(squad.steering, Steering::At(_)) {
            squad.wake(board.now);
        }
        squad.steering.steer(position, &mut squad.leader, board);
        Ok(())
    }

    /// A squad's strategy; `None` if this crowd has no such squad.
    pub fn strategy(&self, squad: SquadId) -> Option<Strategy> {
        self.squad(squad).map(SquadState::strategy)
    }

    /// Changes a squad's strategy. Followers that overlap walk apart; no one jumps.
    pub fn set_strategy(&mut self, squad: SquadId, strategy: Strategy) {
        if let Ok(index) = self.find_squad(squad)
            && self.state.squads[index].strategy() != strategy
        {
            self.state.board.prepare();
            self.state.squads[index].set_strategy(strategy, &mut self.state.board);
            self.spawner.forget();
            self.list_present();
        }
    }

    /// Opens or blocks a cell, and says whether it now is as asked: a cell that an actor holds, or
    /// has not yet wholly left, cannot be blocked, nor one off the map opened.
    ///
    /// Everyone plans again. A leader cut off from its stop waits until a way opens.
    pub fn set_open(&mut self, cell: Cell, open: bool) -> bool {
        let board = &mut self.state.board;
        if board.grid.contains(cell)
            && board.grid.is_open(cell) != open
            && (open || !board.is_touched(cell))
        {
            Arc::make_mut(&mut board.grid).set_open(cell, open);
            self.state.stale = true;
            self.spawner.forget();
        }
        board.grid.is_open(cell) == open
    }

    /// The map as it is now.
    pub fn grid(&self) -> &Grid {
        &self.state.board.grid
    }

    /// Replaces the fires. This is cheap enough for every tick while the hazards stay the same.
    pub fn set_fires(&mut self, fires: &[Fire]) {
        self.state.stale |= self.state.board.fires.set(fires);
    }

    /// Marks one cell as burning or about to burn, or unmarks it. A cell off the map is ignored.
    ///
    /// No one walks on to a marked cell or the eight round it: squads and monsters go round, or wait
    /// until they can. Whoever is on such a cell flees to safe ground, and then carries on.
    ///
    /// A call touches those nine cells only. An actor plans again only if its own path is affected.
    pub fn set_danger(&mut self, cell: Cell, danger: Danger) {
        let board = &mut self.state.board;
        if board.grid.contains(cell) {
            board.danger.set(&board.grid, cell, danger);
        }
    }

    /// What [`set_danger`](Self::set_danger) last marked `cell` with.
    pub fn danger(&self, cell: Cell) -> Danger {
        self.state.board.danger.marks.get(&cell).copied().unwrap_or_default()
    }

    /// Advances everyone by one tick. It allocates only for a path or search larger than any before.
    pub fn tick(&mut self) {
        self.state.tick(&mut self.router);
        self.spawner.forget();
        self.list_present();
    }

    /// How many ticks have passed.
    pub fn ticks(&self) -> u64 {
        self.state.board.tick
    }

    /// Every actor, in order of id.
    pub fn actors(&self) -> &[Actor] {
        if self.has_removed_actors() { &self.present } else { &self.state.board.actors }
    }

    /// The actor with this id, if there is one.
    pub fn actor(&self, id: u32) -> Option<&Actor> {
        let board = &self.state.board;
        board.actors.get(id as Id).filter(|_| board.bodies[id as Id].present)
    }

    /// A squad's leader; `None` if this crowd has no such squad.
    pub fn leader(&self, squad: SquadId) -> Option<&Actor> {
        Some(&self.state.board.actors[self.squad(squad)?.leader.id])
    }

    /// The cells that a leader or monster has still to walk, after the one that it holds.
    ///
    /// It is empty for a follower, which chooses one step at a time: see [`slots`](Self::slots).
    pub fn path(&self, actor: u32) -> &[Cell] {
        let monsters = &self.state.monsters;
        match self.actor(actor) {
            Some(&Actor { role: Role::Leader, squad: Some(squad), .. }) => {
                self.squad(squad).map_or(&[], |squad| squad.leader.ahead())
            }
            Some(Actor { role: Role::Monster, .. }) => {
                monsters[monsters.partition_point(|monster| monster.id < actor as Id)].ahead()
            }
            _ => &[],
        }
    }

    /// The places round a squad's leader, and who is bound for each. [`Leader`](Strategy::Leader)
    /// and [`Lag`](Strategy::Lag) have none.
    pub fn slots(&self, squad: SquadId) -> Vec<Slot> {
        self.squad(squad).map(|squad| squad.slots(&self.state.board)).unwrap_or_default()
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut crowd = f.debug_struct("Crowd");
        crowd.field("ticks", &self.ticks()).field("squads", &self.state.squads.len());
        crowd.field("monsters", &self.state.monsters.len()).finish_non_exhaustive()
    }
}
