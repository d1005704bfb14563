use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use pyrelight::grid::{Grid, Map, MapError, Scenario};

use crate::support::{at, grid, seeded};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS.\n@OTW\n";
const SCENARIO: &str = "version 1\n0\tmaps/dao/yard.map\t4\t2\t0\t0\t3\t0\t3.5\n";

/// The same text as other tools and editors would write it.
fn dialects(text: &str) -> [String; 8] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n"),
        text.replace('\t', " "),
        text.replace('\t', "  \t"),
        text.trim_end().to_owned(),
        format!("\u{feff}{text}"),
        format!("{text}\n \r\n"),
    ]
}

#[track_caller]
fn assert_error(error: MapError, line: usize, column: Option<usize>, cause: &str) {
    assert_eq!((error.line(), error.column()), (Some(line), column), "{error}");
    assert!(error.to_string().contains(cause), "`{error}` lacks `{cause}`");
}

#[test]
fn every_letter_is_read() {
    let map = Map::parse(MAP).unwrap();
    assert_eq!(map.rows(), [".GS.", "@OTW"]);
    assert_eq!(map.grid(), &Grid::from_fn(4, 2, |cell| cell.y == 0).unwrap());
    assert_eq!(map.into_grid(), grid(".gs. /@otw"));
}

#[test]
fn map_dialects_read_alike() {
    let more = [
        MAP.to_uppercase(),
        MAP.to_lowercase(),
        format!("\n\n{MAP}"),
        MAP.replace("map\n", "\nmap\n\n"),
        MAP.replace("height 2\nwidth 4", " width\t4\n height  2"),
    ];
    for text in dialects(MAP).into_iter().chain(more) {
        assert_eq!(Map::parse(&text), Ok(Map::parse(MAP).unwrap()), "{text:?}");
    }
}

#[test]
fn a_bad_map_gives_the_place_and_the_cause() {
    for (old, new, line, column, cause) in [
        (MAP, "", 1, None, "expected `type octile`, found the end of the file"),
        (MAP, SCENARIO, 1, Some(1), "expected `type octile`, found `version 1`"),
        ("octile", "octile-corner", 1, Some(6), "`octile-corner` is not supported"),
        ("height", "hieght", 2, Some(1), "expected `height`"),
        ("width 4", "height 4", 3, Some(1), "expected `width`"),
        ("height 2", "height 0", 2, Some(8), "from 1 to 8192, not `0`"),
        ("height 2", "height -2", 2, Some(8), "not `-2`"),
        ("width 4", "width 8193", 3, Some(7), "the width must"),
        ("width 4", "width 99999999999999999999", 3, Some(7), "from 1 to 8192"),
        ("map\n", "", 4, Some(1), "expected `map`, found `.GS.`"),
        ("@OTW", "@OT", 6, Some(4), "length is 3, but the map's width is 4"),
        (".GS.", ".GS...", 5, Some(5), "length is 6"),
        ("@OTW", "\n@OTW", 6, Some(1), "length is 0"),
        ("@OTW", "@O#W", 6, Some(3), "unknown letter '#'"),
        ("@OTW", "@é\0W", 6, Some(2), "unknown letter 'é'"),
        ("@OTW\n", "", 5, None, "after 1 of its 2 rows"),
        ("@OTW\n", "@OTW\n\n....", 8, Some(1), "more rows than the map's height of 2"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            assert_error(
                Map::parse(&MAP.replace(old, new).replace('\n', end)).unwrap_err(),
                line,
                column,
                cause,
            );
        }
    }
}

#[test]
fn bad_rows_give_the_row_and_the_cause() {
    assert_error(Grid::from_rows(&["...", ".."]).unwrap_err(), 2, Some(3), "length is 2");
    assert_error(Grid::from_rows(&[". ."]).unwrap_err(), 1, Some(2), "unknown letter ' '");
    assert!(Grid::from_rows(&[""; 0]).is_err() && Grid::from_rows(&[""]).is_err());
}

#[test]
fn a_message_quotes_little_and_no_control_characters() {
    let message = Map::parse(&"\u{1b}[31m".repeat(1000)).unwrap_err().to_string();
    assert!(message.chars().count() < 100 && !message.contains('\u{1b}'), "{message}");
}

#[test]
fn scenario_dialects_read_alike() {
    let scenario = Scenario::parse(SCENARIO).unwrap();
    let [query] = scenario.queries() else { panic!("{scenario:?}") };
    assert_eq!((query.start, query.goal, query.length), (at(0, 0), at(3, 0), 3.5));
    assert_eq!((query.map.as_str(), query.width, query.height, query.line), ("yard.map", 4, 2, 2));

    let more = [
        ("version 1", "Version 1.0"),
        ("maps/dao/", ""),
        ("/", "\\"),
        ("dao", "old maps"),
        ("3.5", "3.50000000"),
    ];
    for text in
        dialects(SCENARIO).into_iter().chain(more.map(|(old, new)| SCENARIO.replace(old, new)))
    {
        assert_eq!(Scenario::parse(&text).as_ref(), Ok(&scenario), "{text:?}");
    }
    assert_eq!(Scenario::parse(&SCENARIO.replace('\n', "\n\n")).unwrap().queries()[0].line, 3);
}

#[test]
fn a_bad_scenario_gives_the_place_and_the_cause() {
    for (old, new, line, column, cause) in [
        (SCENARIO, "\n", 1, None, "found the end of the file"),
        ("version 1\n", "", 1, Some(1), "expected `version 1`"),
        ("version 1", "version 2", 1, Some(9), "version `2` is not supported"),
        ("\t3.5", "", 2, None, "not 8"),
        ("3.5", "3.5\t1", 2, None, "not 10"),
        ("3.5", "3,5", 2, Some(33), "decimal comma"),
        ("3.5", "NaN", 2, Some(33), "not `NaN`"),
        ("3.5", "-1", 2, Some(33), "0 or more"),
        ("\t3\t", "\t3.0\t", 2, Some(29), "the goal x must be a whole number"),
        ("\t4\t", "\t40000\t", 2, Some(21), "the width must"),
    ] {
        assert_error(
            Scenario::parse(&SCENARIO.replace(old, new)).unwrap_err(),
            line,
            column,
            cause,
        );
    }
}

#[test]
fn a_query_is_checked_against_its_map() {
    let check = |text: &str, rows| Scenario::parse(text).unwrap().queries()[0].check(&grid(rows));
    assert_eq!(check(SCENARIO, "..../...."), Ok(()));
    assert_error(
        check(SCENARIO, "../../../..").unwrap_err(),
        2,
        None,
        "4 by 2 cells, but this one is 2 by 4",
    );
    assert_error(
        check(SCENARIO, "@.../....").unwrap_err(),
        2,
        None,
        "the start (0, 0) is in a wall",
    );
    let off = SCENARIO.replace("\t3\t", "\t-3\t");
    assert_error(check(&off, "..../....").unwrap_err(), 2, None, "the goal (-3, 0) is off the map");
}

#[test]
fn a_length_of_zero_has_two_meanings() {
    let scenario =
        Scenario::parse("version 1\n0 m 4 2 1 1 1 1 0\n0 m 4 2 1 1 2 0 0\n0 m 4 2 1 1 2 0 1.41")
            .unwrap();
    let agreement = |length| {
        scenario.queries().iter().map(|query| query.agrees_with(length)).collect::<Vec<_>>()
    };
    assert_eq!(agreement(None), [false, true, false]);
    assert_eq!(agreement(Some(0.0)), [true, false, false]);
    assert_eq!(agreement(Some(2f64.sqrt())), [false, false, true]);
    assert_eq!(agreement(Some(1.42)), [false; 3]);
}

/// `text` with a few runs of characters replaced by troublesome ones.
fn mutations(text: &'static str) -> impl Strategy<Value = String> {
    let pieces = &[
        "", "\n", "\r", "\t", " ", "\u{a0}", "\u{feff}", "\0", "é", "🔥", ".", "@", ",", "-", "0",
        "8192", "1e999",
    ];
    vec((any::<Index>(), 0..6usize, select(pieces)), 1..4).prop_map(move |edits| {
        let mut chars: Vec<char> = text.chars().collect();
        for (place, count, piece) in edits {
            let start = place.index(chars.len() + 1);
            chars.splice(start..chars.len().min(start + count), piece.chars());
        }
        chars.into_iter().collect()
    })
}

/// A caller must be able to point at the place in the text.
fn assert_within(error: &MapError, text: &str) {
    let text = text.replace("\r\n", "\n");
    let line = text.split(['\r', '\n']).nth(error.line().unwrap() - 1).unwrap();
    assert!(
        (1..=line.chars().count() + 1).contains(&error.column().unwrap_or(1)),
        "{error:?} in {text:?}"
    );
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn a_mutated_map_is_read_or_refused(text in mutations(MAP)) {
        match Map::parse(&text) {
            Ok(map) => prop_assert_eq!(&Grid::from_rows(map.rows()).unwrap(), map.grid()),
            Err(error) => assert_within(&error, &text),
        }
    }

    #[test]
    fn a_mutated_scenario_is_read_or_refused(text in mutations(SCENARIO)) {
        match Scenario::parse(&text) {
            Ok(scenario) => prop_assert!(scenario.queries().iter().all(|query| query.length.is_finite())),
            Err(error) => assert_within(&error, &text),
        }
    }

    #[test]
    fn mutated_rows_are_read_or_refused(text in mutations(".GS./@OTW/....")) {
        let rows: Vec<_> = text.split('/').collect();
        match Grid::from_rows(&rows) {
            Ok(grid) => prop_assert_eq!(grid.height() as usize, rows.len()),
            Err(error) => prop_assert!(error.line().is_none_or(|line| line <= rows.len())),
        }
    }
}
