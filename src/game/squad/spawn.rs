//! Checks new actors against the map, and finds them free cells.

use super::{
    Monster, Role, Squad, SquadId,
    board::Board,
    body::Id,
    error::{Cause, CrowdError},
    geometry::{centre, shifted},
    local_map::{Access, LocalMap},
    motion::Motion,
};
use crate::game::grid::{Cell, Grid};

/// The greatest speed, in cells a second.
pub const MAX_SPEED: f32 = 1000.0;

/// Checks that `cell` can be walked to from `from`.
pub fn check_cell(
    grid: &Grid,
    field: &'static str,
    cell: Cell,
    from: Cell,
) -> Result<(), CrowdError> {
    let cause = if !grid.contains(cell) {
        let first = grid.origin();
        Cause::OffMap {
            cell,
            first,
            last: shifted(first, Cell::new(grid.width() as i32 - 1, grid.height() as i32 - 1)),
        }
    } else if !grid.is_open(cell) {
        Cause::Wall(cell)
    } else if !grid.connected(from, cell) {
        Cause::Unreachable { cell, from }
    } else {
        return Ok(());
    };
    Err(cause.of(field))
}

pub fn check_number(
    name: &'static str,
    value: f32,
    is_fine: bool,
    wanted: &'static str,
) -> Result<(), CrowdError> {
    if is_fine { Ok(()) } else { Err(Cause::OutOfRange { name, value, wanted }.of(name)) }
}

fn check_speed(speed: f32) -> Result<(), CrowdError> {
    check_number("speed", speed, speed > 0.0 && speed <= MAX_SPEED, "above 0 and at most 1000")
}

fn check_not_negative(name: &'static str, value: f32) -> Result<(), CrowdError> {
    check_number(name, value, value >= 0.0, "0 or more")
}

fn check_squad(squad: &Squad, board: &Board) -> Result<(), CrowdError> {
    let Squad { start, followers, ref follower_starts, .. } = *squad;
    check_cell(&board.grid, "start", start, start)?;
    if followers > Squad::MAX_FOLLOWERS {
        return Err(Cause::TooManyFollowers(followers).of("followers"));
    }
    if follower_starts.len() > followers as usize {
        return Err(
            Cause::TooManyStarts { starts: follower_starts.len(), followers }.of("follower_starts")
        );
    }
    for (index, &cell) in follower_starts.iter().enumerate() {
        check_cell(&board.grid, "follower_starts", cell, start)?;
        if cell == start || !board.is_empty(cell) || follower_starts[..index].contains(&cell) {
            return Err(Cause::Taken(cell).of("follower_starts"));
        }
    }
    squad.route.iter().try_for_each(|&stop| check_cell(&board.grid, "route", stop, start))?;
    check_speed(squad.speed)?;
    check_not_negative("pause", squad.pause)?;
    check_not_negative("follow_range", squad.follow_range)
}

/// Finds free cells. It remembers its last search, so that placing many actors on one start does
/// not search past all the earlier ones each time.
#[derive(Default)]
pub struct Spawner {
    map: LocalMap,
    /// The root of `map`, and how many of its nearest cells are known to be taken.
    resume: Option<(Cell, usize)>,
    /// How many cells lay nearer its start than the place found, summed over all searches.
    pub passed: usize,
    /// Cells explored so far, as a measure of work.
    pub explored: usize,
}

impl Spawner {
    /// Call this when a cell may have come free, or the map has changed.
    pub fn forget(&mut self) {
        self.resume = None;
    }

    /// Adds to `cells` the empty cells nearest `start` until there are `count`, or no more.
    fn find_room(&mut self, board: &Board, start: Cell, count: usize, cells: &mut Vec<Cell>) {
        if cells.len() >= count {
            return;
        }
        let map = &mut self.map;
        let resumed = self.resume.filter(|&(root, _)| root == start);
        let mut taken = resumed.map_or(0, |(_, taken)| taken);
        if resumed.is_none() {
            map.ranked.clear();
        }
        let mut rank = taken;
        while cells.len() < count && rank + 1 < board.grid.reachable_count(start) {
            if rank == map.ranked.len() {
                // Doubling keeps the total work in proportion to the last search.
                let (mut ranked, mut free) = (0, 0);
                map.explore(
                    &board.grid,
                    start,
                    |_| Access::default(),
                    |node| {
                        (ranked, free) =
                            (ranked + 1, free + usize::from(board.is_empty(node.cell)));
                        ranked > 2 * rank && free >= count
                    },
                );
                self.explored = self.explored.saturating_add(ranked);
            }
            let cell = map.nodes[map.ranked[rank]].cell;
            if !board.is_empty(cell) {
                taken += usize::from(taken == rank);
            } else if !cells.contains(&cell) {
                cells.push(cell);
            }
            rank += 1;
        }
        self.resume = Some((start, taken));
        self.passed = self.passed.saturating_add(rank);
    }

    /// `start` if it is empty, or else the nearest cell that is.
    pub fn free_cell(&mut self, board: &Board, start: Cell) -> Result<Cell, CrowdError> {
        let mut cells = Vec::from_iter(board.is_empty(start).then_some(start));
        self.find_room(board, start, 1, &mut cells);
        cells.first().copied().ok_or(Cause::Taken(start).of("start"))
    }

    /// Adds a squad's actors, and returns the leader and the followers. Whoever holds the start is
    /// put beside them.
    pub fn place_squad(
        &mut self,
        squad: &Squad,
        id: SquadId,
        board: &mut Board,
    ) -> Result<(Id, Vec<Id>), CrowdError> {
        check_squad(squad, board)?;
        let Squad { start, followers, speed, .. } = *squad;
        let (count, is_held) = (followers as usize, board.holder(start).is_some());
        let mut cells = squad.follower_starts.clone();
        self.find_room(board, start, count + usize::from(is_held), &mut cells);
        if cells.len() < count {
            return Err(Cause::NoRoom { cell: start, followers, free: cells.len() }.of("followers"));
        }
        if is_held {
            let &cell = cells.get(count).ok_or(Cause::Taken(start).of("start"))?;
            put_aside(start, cell, board);
            self.forget();
        }
        let step_time = 1.0 / f64::from(speed);
        let leader = board.add(Role::Leader, Some(id), None, start, step_time);
        let add = |&cell| board.add(Role::Follower, Some(id), Some(leader), cell, step_time);
        Ok((leader, cells[..count].iter().map(add).collect()))
    }

    /// Adds a monster's actor on its start, or on the nearest empty cell.
    pub fn place_monster(
        &mut self,
        monster: &Monster,
        board: &mut Board,
    ) -> Result<Id, CrowdError> {
        let start = monster.start;
        check_cell(&board.grid, "start", start, start)?;
        monster
            .patrol
            .iter()
            .try_for_each(|&stop| check_cell(&board.grid, "patrol", stop, start))?;
        check_speed(monster.speed)?;
        check_not_negative("sight", monster.sight)?;
        let cell = self.free_cell(board, start)?;
        let id = board.add(Role::Monster, None, None, cell, 1.0 / f64::from(monster.speed));
        board.set_solid(id, true);
        Ok(id)
    }
}

/// Frees the held cell `start` at once, by putting an actor on the empty cell `to`.
fn put_aside(start: Cell, to: Cell, board: &mut Board) {
    // A leader that has lent its cell leaves `start` when the borrower is moved.
    let id = board.holder(start).map_or(0, |holder| board.borrower(holder));
    board.shift(id, to);
    let (actor, body) = (&mut board.actors[id], &mut board.bodies[id]);
    (actor.position, actor.position_f64) = (centre(to).map(|x| x as f32), centre(to));
    (body.motion, body.drift) = (Motion::still(centre(to)), [0.0; 2]);
    let leader = body.leader;
    board.bodies[leader].disturbed = true;
}
