//! Moving AI benchmark maps, with their published answers.

use std::fs;
use std::path::PathBuf;

use pyrelight::grid::{Map, Pathfinder, Scenario};

use crate::support::walk;

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn every_query_has_its_published_length() {
    let folder =
        PathBuf::from(std::env::var_os("PYRELIGHT_CORPUS").expect("PYRELIGHT_CORPUS is set"))
            .join("movingai");
    let mut finder = Pathfinder::new();
    let (mut files, mut queries, mut unreachable) = (0, 0, 0);
    for entry in fs::read_dir(&folder).unwrap() {
        let file = entry.unwrap().path();
        if file.extension().is_none_or(|extension| extension != "scen") {
            continue;
        }
        let scenario = Scenario::parse(&fs::read_to_string(&file).unwrap()).unwrap();
        let map = Map::parse(&fs::read_to_string(folder.join(&scenario.queries()[0].map)).unwrap())
            .unwrap();
        let grid = map.grid();
        for query in scenario.queries() {
            query.check(grid).unwrap();
            let (from, to) = (query.start, query.goal);
            let shortest = (finder.shortest(grid, from, to), finder.expanded());
            let astar = (finder.astar(grid, from, to, |_| 1.0), finder.expanded());
            let exists = query.length > 0.0 || from == to;
            for (path, expanded) in [shortest, astar] {
                let length = path.map(|path| walk(grid, path.cells(), from, to, |_| 1.0));
                assert_eq!(length.is_some(), exists, "{query:?}");
                assert!(
                    length.map_or(expanded == 0, |length| (length - query.length).abs() <= 0.006),
                    "{length:?}, {query:?}"
                );
                assert!(query.agrees_with(length));
            }
            queries += 1;
            unreachable += usize::from(!exists);
        }
        files += 1;
    }
    println!("{files} files, {queries} queries, {unreachable} of them without a path");
    assert!(queries > 0, "no scenario in {}", folder.display());
}
