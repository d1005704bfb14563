//! The result is a function of the commands and the time, bit for bit.

use crate::support::{Game, Random, at, give, outcome};

const SEEDS: std::ops::Range<u64> = 0..36;

#[test]
fn neither_the_tick_rate_nor_when_a_command_is_given_matters() {
    for seed in SEEDS {
        let game = Game::new(seed);
        let wanted = outcome(&at(game.planned(), Game::END));
        assert!(wanted.len() > 100);
        // At 120 ticks a second each command is for the present; at the other rates, for the past.
        for rate in [1.0, 7.0, 120.0] {
            let (mut fire, mut orders) = (game.unlit.clone(), game.orders.iter().peekable());
            for time in (0..=(Game::END * rate) as u32).map(|tick| f64::from(tick) / rate) {
                fire.set_time(time).unwrap();
                while let Some(&order) = orders.next_if(|order| order.0 <= time) {
                    give(&mut fire, order);
                }
            }
            assert!(outcome(&fire) == wanted, "seed {seed} at {rate} ticks a second");
        }
    }
}

#[test]
fn seeking_back_and_forth_gives_what_playing_gives() {
    for seed in SEEDS {
        let (planned, mut random) = (Game::new(seed).planned(), Random::new(seed));
        let mut fire = planned.clone();
        for _ in 0..8 {
            let time = f64::from(random.below(24 * 8)) / 8.0;
            fire.set_time(time).unwrap();
            assert!(outcome(&fire) == outcome(&at(planned.clone(), time)), "seed {seed} at {time}");
        }
    }
}

#[test]
fn rolling_back_forgets_later_commands_and_leaves_a_clone_alone() {
    for seed in SEEDS {
        let mut game = Game::new(seed);
        let mut fire = at(game.planned(), Game::END);
        let (clone, before) = (fire.clone(), outcome(&fire));
        let time = game.orders[12].0;
        fire.roll_back(time).unwrap();
        assert_eq!(fire.time(), time);
        game.orders.retain(|order| order.0 <= time);
        let wanted = outcome(&at(game.planned(), Game::END));
        assert!(outcome(&at(fire, Game::END)) == wanted, "seed {seed}");
        assert!(outcome(&clone) == before && before != wanted, "seed {seed}");
    }
}

/// A saved fire is replayed when loaded, so these bits must hold on every platform and in every
/// version. A change to the solver that moves them needs a new version of the saved form.
#[test]
fn the_bits_of_the_result_are_frozen() {
    let mut sum = crc32fast::Hasher::new();
    for seed in 0..6 {
        for burn in at(Game::new(seed).planned(), Game::END).burns() {
            sum.update([burn.cell.x, burn.cell.y].map(i32::to_le_bytes).as_flattened());
            sum.update([burn.lit, burn.out].map(f64::to_le_bytes).as_flattened());
        }
    }
    assert_eq!(sum.finalize(), 3_871_246_760);
}
