//! Saving a crowd, and loading sound and damaged saves.

use pyrelight::squad::{Crowd, Danger, Fire, Monster, Strategy};
use rand_pcg::Pcg32;

use crate::crowds::busy;
use crate::members::reshuffle;
use crate::support::*;

/// The layout of a save: its version, its checksum and its state.
type Parts = (u32, u32, Vec<u8>);

fn save(crowd: &Crowd) -> Vec<u8> {
    postcard::to_allocvec(crowd).unwrap()
}

/// Does one of the things that a game can do to a crowd.
fn meddle(crowd: &mut Crowd, rng: &mut Pcg32) {
    let id = crowd.squads().nth(below(rng, crowd.squads().len() as u32) as usize).unwrap();
    let near = crowd.actors()[below(rng, crowd.actors().len() as u32) as usize].cell;
    let near = cell(near.x + below(rng, 5) as i32 - 2, near.y + below(rng, 5) as i32 - 2);
    let [x, y] = crowd.leader(id).unwrap().position_f64;
    match below(rng, 12) {
        0 => crowd.set_danger(near, [Danger::Burning, Danger::Threatened][below(rng, 2) as usize]),
        1 | 2 => (-7..8).for_each(|i| {
            (-7..8).for_each(|j| crowd.set_danger(cell(near.x + i, near.y + j), Danger::None))
        }),
        3 => drop(crowd.set_open(near, below(rng, 4) > 0)),
        4 => crowd.set_strategy(
            id,
            *Strategy::ALL.get(below(rng, 12) as usize).unwrap_or(&Strategy::Optimal),
        ),
        5 => crowd.set_fires(&[Fire::new(near.x as f32, near.y as f32, 2.0).hazard(1.2)]),
        6 => drop(crowd.steer_leader(id, [x + f64::from(below(rng, 30)) / 7.0 - 2.0, y + 0.1])),
        7 | 8 => drop(crowd.send_leader(id, random_cells(crowd.grid(), 1, rng)[0])),
        _ => reshuffle(crowd, rng),
    }
}

#[test]
fn a_loaded_crowd_plays_on_tick_for_tick() {
    for (seed, grid) in (0..8).zip([rooms(), serpent(), open(12, 12), rubble(5)].iter().cycle()) {
        let (rate, speed) =
            [(RATE, 4.0), (3.0, 4.0), (RATE, 45.0), (240.0, 9.0), (20.0, 0.5)][seed as usize % 5];
        let (mut crowd, mut rng) = (Crowd::new(grid.clone(), seed, rate), Pcg32::new(seed, 31));
        for stops in random_cells(grid, 12, &mut rng).chunks(4) {
            let mut config = squad(stops[0], 6, &stops[1..]);
            (config.speed, config.repeat) = (speed, true);
            crowd.add_squad(&config).unwrap();
            crowd.add_monster(&Monster::new(stops[1])).unwrap();
        }
        let mut loaded = crowd.clone();
        for turn in 0..160 {
            if turn % 4 == 0 {
                meddle(&mut loaded, &mut rng.clone());
                meddle(&mut crowd, &mut rng);
            }
            loaded = postcard::from_bytes(&save(&loaded)).unwrap();
            for _ in 0..below(&mut rng, 20) {
                crowd.tick();
                loaded.tick();
                assert_eq!(crowd.actors(), loaded.actors(), "seed {seed}, tick {}", crowd.ticks());
            }
        }
        assert_eq!(save(&crowd), save(&loaded));
    }
}

#[test]
fn a_save_does_not_grow_with_working_memory() {
    let (mut crowd, id) = crowd_of(open(400, 400), &squad(cell(5, 5), 7, &[cell(30, 30)]));
    crowd.set_danger(cell(17, 17), Danger::Burning);
    run(&mut crowd, 2.0);
    assert!(save(&crowd).len() < 400 * 400 / 8 + 3000);
    let handle = postcard::from_bytes(&postcard::to_allocvec(&id).unwrap()).unwrap();
    assert_eq!(crowd.leader(handle), crowd.leader(id));
}

/// `serde_json` comes with the `cli` feature.
#[cfg(feature = "cli")]
#[test]
fn json_keeps_every_bit_and_names_the_fault() {
    let mut crowd = busy(&rooms(), 3, 6, 3, false);
    run(&mut crowd, 7.3);
    let json = serde_json::to_value(&crowd).unwrap();
    assert_eq!(save(&serde_json::from_str(&json.to_string()).unwrap()), save(&crowd));
    let refusal = |key: &str, value: serde_json::Value| {
        let mut json = json.clone();
        json[key] = value;
        serde_json::from_str::<Crowd>(&json.to_string()).unwrap_err().to_string()
    };
    assert!(refusal("version", 2.into()).contains("saved in format 2"));
    assert!(refusal("checksum", 2.into()).contains("damaged: its checksum is wrong"));
}

#[test]
fn a_newer_cut_or_flipped_save_is_refused() {
    let bytes = save(&busy(&serpent(), 1, 2, 1, true));
    let is_refused = |bytes: &[u8]| postcard::from_bytes::<Crowd>(bytes).is_err();
    assert!(!is_refused(&bytes));
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1 << (index % 8);
        assert!(is_refused(&bytes[..index]) && is_refused(&flipped), "byte {index}");
    }
    let (version, checksum, state): Parts = postcard::from_bytes(&bytes).unwrap();
    assert!(is_refused(&postcard::to_allocvec(&(version + 1, checksum, state)).unwrap()));
}

#[test]
fn a_changed_save_with_a_right_checksum_is_refused_or_plays() {
    let (mut refused, mut played) = (0, 0);
    for (seed, grid) in (0..4).zip([serpent(), open(9, 9)].iter().cycle()) {
        let (mut crowd, mut rng) = (busy(grid, seed, 3, 2, true), Pcg32::new(seed, 32));
        for _ in 0..20 {
            meddle(&mut crowd, &mut rng);
            run(&mut crowd, 0.4);
            let (version, _, state): Parts = postcard::from_bytes(&save(&crowd)).unwrap();
            for _ in 0..50 {
                let mut state = state.clone();
                for _ in 0..=below(&mut rng, 2) {
                    let index = below(&mut rng, state.len() as u32) as usize;
                    let old = state[index];
                    let values =
                        [0, 1, 0x7f, 0xff, old.wrapping_add(1), old.wrapping_sub(2), old ^ 0x40];
                    state[index] = values[below(&mut rng, 7) as usize];
                }
                let bytes =
                    postcard::to_allocvec(&(version, crc32fast::hash(&state), state)).unwrap();
                let Ok(mut loaded) = postcard::from_bytes::<Crowd>(&bytes) else {
                    refused += 1;
                    continue;
                };
                played += 1;
                run(&mut loaded, 0.5);
                meddle(&mut loaded, &mut rng);
                run(&mut loaded, 0.5);
                assert!(
                    loaded
                        .actors()
                        .iter()
                        .all(|actor| actor.position.iter().all(|x| x.is_finite()))
                );
            }
        }
    }
    assert!(refused > 500 && played > 500, "{refused} refused, {played} played");
}

/// `format1.crowd` is frozen: two squads and a monster among walls, one second into their routes.
#[test]
fn a_save_of_the_first_format_still_loads() {
    let mut crowd: Crowd = postcard::from_bytes(include_bytes!("format1.crowd")).unwrap();
    assert_eq!((crowd.ticks(), crowd.actors().len()), (60, 9));
    assert!(*crowd.grid() == rooms() && crowd.danger(cell(9, 9)) == Danger::Burning);
    run(&mut crowd, 20.0);
    assert!(crowd.squads().map(|id| crowd.leader(id).unwrap().cell).eq([cell(27, 3), cell(3, 27)]));
}
