//! The lists of cells, against a filter over all burns.

use pyrelight::spread::Burn;

use crate::support::{GRASS, Game, at, lit, map};

#[test]
fn each_list_has_just_the_cells_that_its_times_select() {
    for seed in 0..6 {
        let fire = at(Game::new(seed).planned(), Game::END);
        assert!(fire.burns().is_sorted_by_key(|burn| burn.lit));
        assert!(fire.burns().all(|burn| fire.burn(burn.cell) == Some(burn)));
        let those = |test: &dyn Fn(&Burn) -> bool| fire.burns().filter(test).collect::<Vec<_>>();
        for (from, to) in (-1..48).map(|half| (f64::from(half) / 2.0, f64::from(half + 3) / 2.0)) {
            assert!(fire.alight_at(from).eq(those(&|it| it.lit <= from && from < it.out)));
            assert!(fire.lit_between(from, to).eq(those(&|it| from < it.lit && it.lit <= to)));
            assert!(fire.out_between(from, to).eq(those(&|it| from < it.out && it.out <= to)));
            assert_eq!(fire.lit_between(to, from).len() + fire.out_between(to, from).count(), 0);
        }
    }
}

#[test]
fn the_wind_changes_on_the_next_quarter_second_to_the_last_value_given() {
    let mut fire = lit(map(2, |_| Some(GRASS)));
    for (time, x) in [(1.2, 2.0), (1.1, 1.0), (2.0, 3.0)] {
        fire.set_wind(time, [x, 0.0]).unwrap();
    }
    fire.set_time(3.0).unwrap();
    assert_eq!([1.24, 1.25, 1.99, 2.0].map(|time| fire.wind_at(time)[0]), [0.0, 2.0, 2.0, 3.0]);
}
