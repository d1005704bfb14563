//! The event loop that finds when each cell catches.
//!
//! It is Dijkstra's algorithm with any-angle paths, as in Theta*: a cell is reached in a straight
//! line from its neighbour's *source* where that line is clear, and otherwise from the neighbour.
//! Steps between neighbours alone would make a circle an octagon, and a long ellipse far too short.
//!
//! The front is a pure function of the burnt cells, the doused cells and the wind. After any of
//! those changes out of turn it is rebuilt, which is also how time runs backwards without snapshots.
//!
//! At one instant, the front moves first, then embers land, then commands run. What a command
//! causes comes strictly later, so a command for the present never has to undo anything.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    burns::{Burn, BurnLog, Record},
    chunked::ChunkedVec,
    embers::Embers,
    front::{Candidate, Front},
    fuel::FuelMap,
    history::{Action, History},
    ray::{Crossing, EdgePyramid, trace},
    states::{CellStates, State},
    wind::WindTable,
};
use crate::game::grid::Cell;

#[derive(Clone)]
pub(super) struct Solver {
    pub map: FuelMap,
    pub embers: Option<Embers>,
    pub log: BurnLog,
    pub wind: WindTable,
    /// Every event up to this time has run.
    pub time: f64,
    /// The number of commands that have run.
    pub commands_run: usize,
    states: CellStates,
    edges: EdgePyramid,
    /// Each doused cell and its time, in order.
    doused: ChunkedVec<(f64, Cell)>,
    front: Front,
    /// Whether the front must be rebuilt before it moves again.
    is_stale: bool,
    /// The bits of each waiting ember's launch time, and its cell.
    launches: BinaryHeap<Reverse<(u64, Cell)>>,
    /// The earliest time at which the front can light a cell. Overdue cells catch then.
    earliest: f64,
}

impl Solver {
    pub fn new(map: FuelMap, embers: Option<Embers>) -> Self {
        Self {
            embers,
            log: BurnLog::default(),
            wind: WindTable::new(),
            time: 0.0,
            commands_run: 0,
            states: CellStates::new(map.size()),
            edges: EdgePyramid::new(&map),
            doused: ChunkedVec::default(),
            front: Front::default(),
            is_stale: false,
            launches: BinaryHeap::new(),
            earliest: 0.0,
            map,
        }
    }

    /// The index in the log of a cell that has caught.
    pub fn record_of(&self, cell: Cell) -> Option<u32> {
        match self.map.contains(cell).then(|| self.states.get(self.map.offset(cell))) {
            Some(State::Lit(index)) => Some(index),
            _ => None,
        }
    }

    pub fn is_doused(&self, cell: Cell) -> bool {
        self.map.contains(cell) && self.states.is_doused(self.map.offset(cell))
    }

    /// Runs every event up to and including `until`.
    pub fn advance(&mut self, history: &History, until: f64) {
        self.time = until;
        loop {
            let command = history.get(self.commands_run).filter(|next| next.start() <= until);
            let end = command.map_or(until, |command| command.start());
            self.spread(end);
            let Some(command) = command else { return };
            match command.action {
                Action::Ignite(cell) => self.ignite(cell, end),
                Action::Douse { centre, radius } => self.douse(centre, radius, end),
                Action::Wind(wind) => self.is_stale |= self.wind.set(end, wind),
            }
            self.commands_run += 1;
            self.earliest = end.next_up();
        }
    }

    /// Undoes every event after `time`.
    pub fn rewind(&mut self, history: &History, time: f64) {
        let mut cells = Vec::new();
        while let Some((_, cell)) = self.doused.pop_if(|&(doused, _)| doused > time) {
            self.states.set_doused(self.map.offset(cell), false);
            self.edges.add(self.map.offset(cell), -1);
            if let Some(index) = self.record_of(cell) {
                self.log.set_out(index, self.burnout(cell, self.log[index].burn.lit));
            }
            // Dousing can have cut the cell's neighbours off from the fire as well.
            cells.extend(self.around(cell));
        }
        while let Some(record) = self.log.pop_after(time) {
            self.states.set(self.map.offset(record.burn.cell), State::Unburnt);
            cells.push(record.burn.cell);
        }
        self.time = time;
        self.wind.rewind(time);
        self.commands_run = history.started_by(time);
        self.earliest = time.next_up();
        self.rebuild_front(cells);
        let launches = self.log.overlapping(time, time).filter_map(|burn| self.launch(burn));
        self.launches = launches.filter(|next| f64::from_bits(next.0.0) > time).collect();
    }

    /// Moves the front and lands embers, up to and including `until`.
    fn spread(&mut self, until: f64) {
        if until < self.earliest {
            return;
        }
        if self.is_stale {
            self.rebuild_front(Vec::new());
        }
        loop {
            let launch =
                self.launches.peek().map_or(f64::INFINITY, |next| f64::from_bits(next.0.0));
            let next =
                self.front.earliest().map(|next| (next, next.arrival.time.max(self.earliest)));
            if let Some((next, time)) = next.filter(|&(_, time)| time <= until.min(launch)) {
                self.light(next.cell, time, next.source, next.arrival.normal);
            } else if launch <= until
                && let Some((Reverse((_, cell)), embers)) = self.launches.pop().zip(self.embers)
            {
                if !self.is_doused(cell) {
                    self.ignite(embers.landing(&self.map, cell, self.wind.wind_at(launch)), launch);
                }
            } else {
                return;
            }
        }
    }

    fn ignite(&mut self, cell: Cell, time: f64) {
        if self.map.fuel(cell).is_some() && self.record_of(cell).is_none() && !self.is_doused(cell)
        {
            self.light(cell, time, self.log.len(), 0);
        }
    }

    fn light(&mut self, cell: Cell, lit: f64, source: u32, normal: u8) {
        let (index, at) = (self.log.len(), self.map.offset(cell));
        if let State::Queued(slot) = self.states.get(at) {
            self.front.remove(slot);
        }
        let burn = Burn { cell, lit, out: self.burnout(cell, lit) };
        self.states.set(at, State::Lit(index));
        self.log.push(Record { burn, source, normal });
        self.launches.extend(self.launch(burn));
        self.earliest = lit;

        for next in self.around(cell) {
            let slot = match self.states.get(self.map.offset(next)) {
                State::Lit(_) => continue,
                State::Queued(slot) => Some(slot),
                State::Unburnt => None,
            };
            let best = slot.and_then(|slot| self.front.get(slot));
            if let Some(better) = self.improve(best, index, next) {
                self.queue(slot, better);
            }
        }
    }

    fn douse(&mut self, centre: Cell, radius: f32, time: f64) {
        let shifted = |by| Cell::new(centre.x.saturating_add(by), centre.y.saturating_add(by));
        for cell in self.map.cells_between(shifted(-radius as i32), shifted(radius as i32)) {
            let [dx, dy] = [cell.x - centre.x, cell.y - centre.y].map(f64::from);
            let is_within = (dx * dx + dy * dy).sqrt() as f32 <= radius;
            if !is_within || self.map.fuel(cell).is_none() || self.is_doused(cell) {
                continue;
            }
            self.states.set_doused(self.map.offset(cell), true);
            self.edges.add(self.map.offset(cell), 1);
            self.doused.push((time, cell));
            if let Some(index) = self.record_of(cell) {
                self.log.set_out(index, self.log[index].burn.out.min(time));
            }
            self.is_stale = true;
        }
    }

    /// Finds afresh the candidates of the queued cells and of `cells`.
    fn rebuild_front(&mut self, mut cells: Vec<Cell>) {
        for cell in self.front.drain() {
            self.states.set(self.map.offset(cell), State::Unburnt);
            cells.push(cell);
        }
        let mut neighbours = Vec::new();
        for cell in cells {
            if self.states.get(self.map.offset(cell)) != State::Unburnt {
                continue;
            }
            // In the order in which they caught, so that ties fall as they did in `light`.
            neighbours.extend(self.around(cell).filter_map(|next| self.record_of(next)));
            neighbours.sort_unstable();
            let improve = |best, neighbour| self.improve(best, neighbour, cell).or(best);
            if let Some(best) = neighbours.drain(..).fold(None, improve) {
                self.queue(None, best);
            }
        }
        self.is_stale = false;
    }

    /// An earlier way than `best` to reach `cell`, if the record `neighbour` offers one.
    fn improve(&self, best: Option<Candidate>, neighbour: u32, cell: Cell) -> Option<Candidate> {
        let Record { burn, source, normal } = self.log[neighbour];
        let known = best.filter(|best| best.source == source);
        // Through uniform fuel no path beats the straight one.
        if known.is_some_and(|known| known.is_uniform) || self.is_doused(burn.cell) {
            return None;
        }
        // Fire goes only to a neighbour that it could step to, so it never slips past a corner.
        let crossing = trace(&self.map, &self.states, &self.edges, burn.cell, cell)?;
        let candidate = |source: u32, crossing: Crossing| {
            let from = self.log[source].burn;
            let offset = [cell.x - from.cell.x, cell.y - from.cell.y];
            let offset = offset.map(|part| f64::from(part) * crossing.slowness);
            let arrival = self.wind.arrival(from.lit, offset, normal);
            Candidate { cell, arrival, source, is_uniform: crossing.is_uniform }
        };
        let straight = (known.is_none() && source != neighbour)
            .then(|| trace(&self.map, &self.states, &self.edges, self.log[source].burn.cell, cell))
            .flatten()
            .map(|crossing| candidate(source, crossing));
        let step = straight.is_none_or(|it| !it.is_uniform).then(|| candidate(neighbour, crossing));
        [straight, step].into_iter().flatten().fold(None, |better, offer| {
            let wins = better.or(best).is_none_or(|it| offer.arrival.time < it.arrival.time);
            if wins { Some(offer) } else { better }
        })
    }

    fn queue(&mut self, slot: Option<u32>, candidate: Candidate) {
        let slot = self.front.put(slot, candidate);
        self.states.set(self.map.offset(candidate.cell), State::Queued(slot));
    }

    /// A cell and its neighbours on the map.
    fn around(&self, Cell { x, y }: Cell) -> impl Iterator<Item = Cell> + use<> {
        let (first, last) = (self.map.origin(), self.map.last());
        let cells = (0..9).map(move |index| Cell::new(x + index % 3 - 1, y + index / 3 - 1));
        cells.filter(move |it| {
            (first.x..=last.x).contains(&it.x) && (first.y..=last.y).contains(&it.y)
        })
    }

    fn burnout(&self, cell: Cell, lit: f64) -> f64 {
        lit + self.map.fuel(cell).map_or(0.0, |fuel| fuel.burn.into())
    }

    fn launch(&self, burn: Burn) -> Option<Reverse<(u64, Cell)>> {
        let time = self.embers?.launch_time(&self.map, burn.cell, burn.lit)?;
        Some(Reverse((time.to_bits(), burn.cell)))
    }
}
