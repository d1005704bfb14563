//! Checking that a scene's actors fit its map.

use super::{foreign::Object, inputs::asked_at, node::Node, terrain};
use crate::{
    base::{
        error::{Diagnostic, Error, Result},
        limits::{MAX_ACTORS, MAX_CELLS_SEARCHED, MAX_OPEN_GROUND_SIDE},
    },
    game::{
        grid::Cell,
        squad::{Crowd, CrowdError, Monster, Squad},
        terrain::Terrain,
    },
};

/// Cells of open ground round all that actors visit: room for the largest squad, and to fill a view.
const MARGIN: i32 = 16;

/// Adds every actor to a crowd, as a world will, and gives the ground that they stand on. The actors
/// of `tree` come first in each list, and those of its map's file after them.
pub(super) fn place(
    terrain: Option<Terrain>,
    squads: &[Squad],
    monsters: &[Monster],
    tree: &Node,
    objects: &[Vec<Object>; 2],
) -> Result<Option<Terrain>> {
    let count =
        squads.iter().map(|squad| 1 + squad.followers as usize).sum::<usize>() + monsters.len();
    let first = ["squad", "monster", "map"].into_iter().find_map(|key| tree.get(key));
    let Some(first) = first.filter(|_| count > 0) else { return Ok(terrain) };
    if count > MAX_ACTORS {
        let message = format!("the scene has {count} actors, above the limit of {MAX_ACTORS}");
        return Err(first.site.error(message));
    }
    let has_map = terrain.is_some();
    let terrain = match terrain {
        Some(terrain) => terrain,
        None => ground_for(squads, monsters).map_err(|error| asked_at(&first.site, error))?,
    };
    let mut crowd = Crowd::new(terrain.grid.clone(), 0, 60.0);
    let refuse = |error: CrowdError, actors, index, lists: &[(&str, &[Cell])]| {
        if has_map || !error.is_out_of_room() {
            return blame(&error, tree, actors, index, lists);
        }
        let (width, height) = (terrain.grid.width(), terrain.grid.height());
        let cause = format!(
            "the open ground of {width} by {height} cells is full: the scene has {count} actors"
        );
        let help = "give the scene more ground with `[map] size`";
        asked_at(&first.site, Diagnostic::new(cause).with_help(help).into())
    };
    for (index, squad) in squads.iter().enumerate() {
        let lists = [("route", &squad.route[..]), ("follower_starts", &squad.follower_starts)];
        crowd
            .add_squad(squad)
            .map_err(|error| refuse(error, ("squad", &objects[0][..]), index, &lists))?;
        check_crowding(&crowd, squad.start).map_err(|error| asked_at(&first.site, error))?;
    }
    for (index, monster) in monsters.iter().enumerate() {
        let lists = [("patrol", &monster.patrol[..])];
        crowd
            .add_monster(monster)
            .map_err(|error| refuse(error, ("monster", &objects[1][..]), index, &lists))?;
        check_crowding(&crowd, monster.start).map_err(|error| asked_at(&first.site, error))?;
    }
    Ok(Some(terrain))
}

fn check_crowding(crowd: &Crowd, start: Cell) -> Result<()> {
    if crowd.cells_searched() > MAX_CELLS_SEARCHED {
        let cause = format!(
            "so many actors start near cell {start} that finding them places searches more than the limit of {MAX_CELLS_SEARCHED} cells"
        );
        return Err(Diagnostic::new(cause).with_help("spread their starts out").into());
    }
    Ok(())
}

fn ground_for(squads: &[Squad], monsters: &[Monster]) -> Result<Terrain> {
    let walked = squads.iter().flat_map(|squad| {
        [&squad.start].into_iter().chain(&squad.route).chain(&squad.follower_starts)
    });
    let prowled =
        monsters.iter().flat_map(|monster| [&monster.start].into_iter().chain(&monster.patrol));
    let cells = walked.chain(prowled).map(|cell| glam::IVec2::new(cell.x, cell.y));
    let low = cells.clone().fold(glam::IVec2::MAX, glam::IVec2::min) - MARGIN;
    let size = (cells.fold(glam::IVec2::MIN, glam::IVec2::max) + MARGIN + 1 - low).as_uvec2();
    if size.max_element() > MAX_OPEN_GROUND_SIDE {
        return Err(Error::invalid(format!(
            "the actors need {} by {} cells of open ground, above the limit of {MAX_OPEN_GROUND_SIDE} a side without a `[map]`",
            size.x, size.y
        )));
    }
    terrain::open_ground(Cell::new(low.x, low.y), size.x, size.y)
}

/// Gives `error` the place of the key, or of the cell in one of `lists`, that it is about.
fn blame(
    error: &CrowdError,
    tree: &Node,
    (kind, objects): (&str, &[Object]),
    index: usize,
    lists: &[(&str, &[Cell])],
) -> Error {
    let Some(actor) = tree.list(kind).get(index) else {
        let (site, object) = (&tree.nearest("map.file").site, index - tree.list(kind).len());
        return objects[object].blame(site.error(error.to_string()), site);
    };
    let node = actor.nearest(error.field());
    let cells = lists.iter().find(|(key, _)| *key == error.field()).map_or(&[][..], |list| list.1);
    let item = cells.iter().zip(node.items()).find(|&(&cell, _)| Some(cell) == error.cell());
    item.map_or(node, |(_, item)| item).site.error(error.to_string())
}

#[cfg(test)]
mod tests {
    use crate::scene::{Scene, Source};

    #[test]
    fn open_ground_that_is_full_says_so() {
        for actors in ["[[monster]]\n".repeat(1100), "[[squad]]\nfollowers = 60\n".repeat(20)] {
            let source = Source::new("full.toml", format!("format = 1\n{actors}"));
            let error = Scene::parse(&source, &[]).unwrap_err().to_string();
            assert!(
                error.contains("33 by 33 cells is full") && error.contains("`[map] size`"),
                "{error}"
            );
        }
    }
}
