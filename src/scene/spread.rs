//! A scene's fuel, its ignitions, and the look of the fire that spreads from them.

use std::sync::Arc;

use super::{
    keys::{IgnitionKeys, SpreadKeys},
    model::Spreading,
    node::{Node, Site},
};
use crate::{
    base::{error::Result, limits::MAX_IGNITED_CELLS},
    fire::effect::Effect,
    game::{
        grid::{Cell, line},
        spread::{Fuel, FuelMap},
        terrain::{NO_FUEL, Terrain},
    },
};

/// Takes the fuel out of `terrain`. `None` if there is none.
pub(super) fn load(
    (keys, ignitions): (SpreadKeys, &[IgnitionKeys]),
    terrain: Option<&mut Terrain>,
    tree: &Node,
    mut find_effect: impl FnMut(&str, &Site) -> Result<Arc<Effect>>,
) -> Result<Option<Spreading>> {
    let Some(terrain) = terrain.filter(|terrain| !terrain.fuel.is_empty()) else {
        let Some(node) = tree.list("ignition").first() else { return Ok(None) };
        let help = "give the map some, as in `legend.G.fuel = { spread = 1.0, burn = 6.0 }`";
        return Err(node
            .nearest("cell")
            .site
            .error_with("no cell has fuel to ignite", help.to_owned()));
    };
    let (cells, grid) = (std::mem::take(&mut terrain.fuel), &terrain.grid);
    let fuel = FuelMap::from_fn(grid.origin(), [grid.width(), grid.height()], |cell| {
        let fuel @ [spread, burn] = cells[terrain.index(cell)];
        (fuel != NO_FUEL).then_some(Fuel::new(spread, burn))
    });
    let fuel = fuel.map_err(|error| tree.nearest("map").site.error(error.to_string()))?;
    let [flame, smoke, props] =
        [("flame", keys.flame), ("smoke", keys.smoke), ("props", keys.props)].map(|(key, name)| {
            name.map(|name| find_effect(&name, &tree.nearest("spread").nearest(key).site))
                .transpose()
        });
    Ok(Some(Spreading {
        ignitions: ignited_cells(ignitions, tree.list("ignition"), &fuel)?,
        fuel,
        embers: keys.embers.map(|keys| keys.0),
        flame: flame?,
        smoke: smoke?,
        props: props?,
        scale: keys.scale,
        light: keys.light,
    }))
}

fn ignited_cells(
    keys: &[IgnitionKeys],
    nodes: &[Node],
    fuel: &FuelMap,
) -> Result<Vec<(f64, Cell)>> {
    let (mut ignitions, mut crossed) = (Vec::new(), 0);
    for (&IgnitionKeys { cell, to, time }, node) in keys.iter().zip(nodes) {
        let to = if node.has("to") { to } else { cell };
        for (key, end) in [("cell", cell), ("to", to)] {
            fuel.check_ignitable(end)
                .map_err(|error| node.nearest(key).site.error(error.to_string()))?;
        }
        for cell in line(cell, to) {
            crossed += 1;
            ignitions.extend(fuel.fuel(cell).map(|_| (time, cell)));
        }
        if crossed > MAX_IGNITED_CELLS {
            let message = format!("the ignitions are above the limit of {MAX_IGNITED_CELLS} cells");
            return Err(node.nearest("cell").site.error(message));
        }
    }
    ignitions.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(ignitions)
}
