//! Checks newcomers against the map, and finds them somewhere to stand.

use super::{
    Monster, Role, Squad, SquadId,
    error::{Cause, CrowdError},
    floor::{Floor, Id},
    geometry::{centre, shifted},
    glide::Glide,
    survey::Survey,
};
use crate::game::grid::{Cell, Grid};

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

fn check_number(
    name: &'static str,
    value: f32,
    is_fine: bool,
    wanted: &'static str,
) -> Result<(), CrowdError> {
    if is_fine { Ok(()) } else { Err(Cause::OutOfRange { name, value, wanted }.of(name)) }
}

fn check_speed(speed: f32) -> Result<(), CrowdError> {
    check_number("speed", speed, speed > 0.0 && speed <= 1000.0, "above 0 and at most 1000")
}

fn check_not_negative(name: &'static str, value: f32) -> Result<(), CrowdError> {
    check_number(name, value, value >= 0.0, "0 or more")
}

fn check_squad(squad: &Squad, floor: &Floor) -> Result<(), CrowdError> {
    let Squad { start, followers, ref follower_starts, .. } = *squad;
    check_cell(&floor.grid, "start", start, start)?;
    if followers > Squad::MAX_FOLLOWERS {
        return Err(Cause::TooManyFollowers(followers).of("followers"));
    }
    if follower_starts.len() > followers as usize {
        return Err(
            Cause::TooManyStarts { starts: follower_starts.len(), followers }.of("follower_starts")
        );
    }
    for (index, &cell) in follower_starts.iter().enumerate() {
        check_cell(&floor.grid, "follower_starts", cell, start)?;
        if cell == start || !floor.is_empty(cell) || follower_starts[..index].contains(&cell) {
            return Err(Cause::Taken(cell).of("follower_starts"));
        }
    }
    squad.route.iter().try_for_each(|&stop| check_cell(&floor.grid, "route", stop, start))?;
    check_speed(squad.speed)?;
    check_not_negative("pause", squad.pause)?;
    check_not_negative("follow_range", squad.follow_range)
}

/// Adds to `cells` the empty cells nearest `start` until there are `count`, or no more.
fn find_room(floor: &Floor, survey: &mut Survey, start: Cell, count: usize, cells: &mut Vec<Cell>) {
    if cells.len() < count {
        survey.explore(floor, start, None, |spot| {
            if cells.len() < count && floor.is_empty(spot.cell) && !cells.contains(&spot.cell) {
                cells.push(spot.cell);
            }
            cells.len() == count
        });
    }
}

/// Adds a squad's actors, and returns its leader. Whoever holds the start is put beside them.
pub fn place_squad(
    squad: &Squad,
    id: SquadId,
    floor: &mut Floor,
    survey: &mut Survey,
) -> Result<Id, CrowdError> {
    check_squad(squad, floor)?;
    let Squad { start, followers, speed, .. } = *squad;
    let displaced = floor.holder(start);
    let wanted = followers as usize + usize::from(displaced.is_some());
    let mut cells = squad.follower_starts.clone();
    find_room(floor, survey, start, wanted, &mut cells);
    if cells.len() < followers as usize {
        return Err(Cause::NoRoom { cell: start, followers, free: cells.len() }.of("followers"));
    }
    if let Some(other) = displaced {
        let &cell = cells.get(followers as usize).ok_or(Cause::Taken(start).of("start"))?;
        floor.shift(other, cell);
        (floor.actors[other].position, floor.bodies[other].glide) =
            (centre(cell), Glide::still(centre(cell)));
    }
    let leader = floor.add(Role::Leader, Some(id), start, speed);
    for &cell in &cells[..followers as usize] {
        floor.add(Role::Follower, Some(id), cell, speed);
    }
    Ok(leader)
}

/// Adds a monster's actor on its start, or on the nearest empty cell.
pub fn place_monster(
    monster: &Monster,
    floor: &mut Floor,
    survey: &mut Survey,
) -> Result<Id, CrowdError> {
    let start = monster.start;
    check_cell(&floor.grid, "start", start, start)?;
    monster.patrol.iter().try_for_each(|&stop| check_cell(&floor.grid, "patrol", stop, start))?;
    check_speed(monster.speed)?;
    check_not_negative("sight", monster.sight)?;
    let mut cells = Vec::from_iter(floor.is_empty(start).then_some(start));
    find_room(floor, survey, start, 1, &mut cells);
    let &cell = cells.first().ok_or(Cause::Taken(start).of("start"))?;
    let id = floor.add(Role::Monster, None, cell, monster.speed);
    floor.set_solid(id, true);
    Ok(id)
}
