//! The searches that actors share, with their working memory, so that a tick allocates nothing.

use super::{
    board::Board,
    body::Id,
    danger::Risk,
    geometry::{STRAIGHT, moves_apart},
    local_map::{Access, LocalMap},
};
use crate::game::grid::{Cell, Pathfinder};

/// A squad walks up to this many cells to avoid one cell of a hazard.
pub const HAZARD_COST: u32 = 16;
/// Seconds after which someone who found no way looks again.
pub const RETRY_SECONDS: f64 = 0.5;
/// How many cells are searched for safe ground.
const ESCAPE_SEARCH: usize = 2048;
/// How far a detour may stray beyond its two ends.
const DETOUR_MARGIN: u32 = 4;

/// What a step on to `cell` costs a squad member, as a multiple of its length.
pub fn squad_cost(cell: Cell, board: &Board) -> f32 {
    match cell {
        _ if !board.is_safe(cell) => f32::INFINITY,
        _ if board.fires.is_hazard(cell) => HAZARD_COST as f32,
        _ => 1.0,
    }
}

#[derive(Default)]
pub struct Router {
    pub finder: Pathfinder,
    /// The ground round the leader whose followers are choosing their moves.
    pub formation_map: LocalMap,
    /// For all other searches of nearby cells.
    pub search_map: LocalMap,
    /// The result of the last search, both ends included.
    pub path: Vec<Cell>,
    /// The indices of the squads that have something to decide in this tick.
    pub active: Vec<usize>,
    /// The actors or squads that are to step at once.
    pub cycle: Vec<Id>,
    /// Nodes expanded by A* so far, as a measure of work.
    pub expanded: usize,
}

impl Router {
    /// A squad member's path: the shortest, unless that meets a hazard or danger. It never leads
    /// from safe ground into danger.
    pub fn safe_path(&mut self, board: &Board, from: Cell, to: Cell) -> bool {
        let cost = |cell| squad_cost(cell, board);
        board.is_safe(to)
            && self.finder.shortest_into(&board.grid, from, to, &mut self.path)
            && (self.path[1..].iter().all(|&cell| cost(cell) == 1.0)
                || self.cheapest(board, from, to, cost))
    }

    pub fn cheapest(
        &mut self,
        board: &Board,
        from: Cell,
        to: Cell,
        cost: impl Fn(Cell) -> f32,
    ) -> bool {
        let found = self.finder.astar_into(&board.grid, from, to, cost, &mut self.path);
        self.expanded = self.expanded.saturating_add(self.finder.expanded());
        found
    }

    /// Replaces `path[next..=rejoin]` by the cheapest way from `from` that stays near its two ends,
    /// so that the search is short however large the map. Says whether there is one.
    pub fn detour(
        &mut self,
        board: &Board,
        from: Cell,
        path: &mut Vec<Cell>,
        [next, rejoin]: [usize; 2],
        cost: impl Fn(Cell) -> f32,
    ) -> bool {
        let to = path[rejoin];
        let reach = moves_apart(from, to) + 2 * DETOUR_MARGIN;
        let is_near = |cell| moves_apart(from, cell) + moves_apart(cell, to) <= reach;
        let found =
            self.cheapest(
                board,
                from,
                to,
                |cell| if is_near(cell) { cost(cell) } else { f32::INFINITY },
            );
        if found {
            self.path.extend_from_slice(&path[rejoin + 1..]);
            path.truncate(next);
            path.extend_from_slice(&self.path[1..]);
        }
        found
    }

    /// The least risky path from `from` to a safe cell that is not `occupied`.
    pub fn escape(&mut self, board: &Board, from: Cell, occupied: impl Fn(Cell) -> bool) -> bool {
        let access = |cell| {
            let risk = board.risk(cell);
            let cells = match risk {
                Risk::Safe => 0,
                Risk::BesideDanger => 1,
                Risk::Threatened => 4,
                Risk::Burning => 32,
            };
            let toll = (cells + 3 * u32::from(occupied(cell))) * STRAIGHT;
            Access { toll, unavailable: risk != Risk::Safe || occupied(cell), dead_end: false }
        };
        let (map, mut searched) = (&mut self.search_map, 0);
        map.explore(&board.grid, from, access, |node| {
            searched += 1;
            !node.access.unavailable || searched >= ESCAPE_SEARCH
        });
        let refuge = map.ranked.iter().find(|&&node| !map.nodes[node].access.unavailable);
        refuge.inspect(|&&node| map.trace(node, &mut self.path)).is_some()
    }

    /// The first step out of danger for a follower or monster.
    pub fn escape_step(&mut self, board: &Board, from: Cell) -> Option<Cell> {
        self.escape(board, from, |cell| !board.is_empty(cell)).then(|| self.path[1])
    }
}
