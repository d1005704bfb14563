//! Walks a squad through a door and prints the map as it goes. Needs no GPU.

use pyrelight::grid::{Cell, Grid};
use pyrelight::squad::{Crowd, Monster, Role, Squad};

const MAP: [&str; 7] = [
    "..............@...............",
    "..............@...............",
    "..............@......@@.......",
    "..............@......@@.......",
    "..............@...............",
    "..............................",
    "..............@...............",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (seed, ticks_a_second) = (7, 60.0);
    let mut crowd = Crowd::new(Grid::from_rows(&MAP)?, seed, ticks_a_second);
    let mut squad = Squad::new(Cell::new(2, 1));
    squad.route = vec![Cell::new(26, 2)];
    crowd.add_squad(&squad)?;
    crowd.add_monster(&Monster::new(Cell::new(18, 0)))?;

    println!("L leader, o follower, M monster, * the leader's path");
    for tick in 0..=540 {
        if tick % 180 == 0 {
            println!("\ntick {tick}\n{}", picture(&crowd));
        }
        crowd.tick();
    }
    Ok(())
}

fn picture(crowd: &Crowd) -> String {
    let mut rows = MAP.map(|row| row.chars().collect::<Vec<_>>());
    let mut put = |cell: Cell, letter| rows[cell.y as usize][cell.x as usize] = letter;
    for actor in crowd.actors() {
        if actor.role == Role::Leader {
            crowd.path(actor.id).iter().for_each(|&cell| put(cell, '*'));
        }
        let letter = match actor.role {
            Role::Leader => 'L',
            Role::Follower => 'o',
            _ => 'M',
        };
        put(actor.cell, letter);
    }
    rows.map(String::from_iter).join("\n")
}
