//! The keys of fire that spreads.

use crate::support::*;

const FIELD: &str =
    "format = 1\n[map]\nrows = ['GGG', 'GWG']\nlegend.G.fuel = { spread = 1, burn = 2 }\n";

#[test]
fn a_bad_ignition_is_refused_where_it_is_written() {
    for (keys, words) in [
        ("cell = ‹[3, 0]", "off the map"),
        ("cell = ‹[1, 1]", "no fuel"),
        ("cell = [0, 0]\nto = ‹[0, -1]", "off the map"),
        ("cell = [0, 0]\ntime = ‹-1", "`time`"),
    ] {
        assert_refused_at_mark(
            &format!("{FIELD}[[ignition]]\ncell = [0, 0]\n[[ignition]]\n{keys}"),
            words,
        );
    }
    assert_says(parse(&format!("{FIELD}[[ignition]]\ntime = 1")), "`cell`");
    for map in ["", "map.size = [4, 4]\n"] {
        assert_refused_at_mark(
            &format!("format = 1\n{map}[[ignition]]\ncell = ‹[0, 0]"),
            "no cell has fuel",
        );
    }
}

#[test]
fn bad_fuel_or_a_bad_look_is_refused_where_it_is_written() {
    for (keys, words) in [
        ("legend.T.fuel = { spread = ‹-1, burn = 2 }", "`spread`"),
        ("legend.T.fuel = { spread = ‹nan }", "`spread`"),
        ("legend.T.fuel = { burn = ‹0 }", "`burn`"),
        ("[spread]\nflame = ‹'grasfire'", "grasfire"),
        ("[spread]\nembers.chance = ‹2", "`chance`"),
    ] {
        assert_refused_at_mark(&format!("{FIELD}{keys}"), words);
    }
}

#[test]
fn ignitions_have_a_limit() {
    let map = "format = 1\nmap = { size = [2000, 1], fill = 'G', legend.G.fuel = {} }\n";
    let lines = |count| {
        format!("{map}{}", "[[ignition]]\ncell = [-1000, 0]\nto = [999, 0]\n".repeat(count))
    };
    parse(&lines(50)).unwrap();
    assert_says(parse(&lines(51)), "limit of 100000 cells");
}
