use serde_json::json;

use crate::support::Folder;

#[test]
fn every_method_walks_a_clear_way() {
    let folder = Folder::new();
    let walk = |method: &str| {
        let line = format!("path yard.map --from 0,2 --to 3,3 --json --method {method}");
        let answer = folder.without_gpu(&line).exits(0).json();
        assert_eq!(answer["length"], 3.414_213_56, "{method}");
        answer["cells"].clone()
    };
    for method in ["shortest", "astar", "line"] {
        assert_eq!(walk(method), json!([[0, 2], [1, 2], [2, 3], [3, 3]]));
    }
    assert_eq!(walk("diagonal"), json!([[0, 2], [1, 3], [2, 3], [3, 3]]));
}

#[test]
fn only_a_search_goes_round_a_wall() {
    let folder = Folder::new();
    let line = "path yard.map --from 0,1 --to 3,1 --json --method";
    for method in ["shortest", "astar"] {
        assert_eq!(folder.ok(&format!("{line} {method}")).json()["length"], 5.0);
    }
    for method in ["line", "diagonal"] {
        folder.run(&format!("{line} {method}")).exits(1);
    }
}

#[test]
fn no_path_is_a_plain_no_and_a_bad_end_is_bad_input() {
    let folder = Folder::new();
    let none = folder.run("path yard.map --from 0,0 --to 5,3 --json").exits(1);
    assert_eq!(none.stdout, "{\"cells\": null, \"length\": null}\n");
    folder
        .run("path yard.map --from 1,1 --to 0,0 -o f.png")
        .exits(2)
        .says("start 1,1 is in a wall");
    folder.run("path yard.map --from 0,0 --to -1,0").exits(2).says("goal -1,0 is off the map");
    folder.run("path fire.toml --from 0,0 --to 1,0").exits(2).says("no map");
    folder.run("path yard.map --from 0,0").exits(2).says("--to");
    folder.assert_untouched();
}

#[test]
fn the_picture_shows_walls_the_path_and_its_ends() {
    let folder = Folder::new();
    folder.ok("path yard.map --from 0,0 --to 3,0 -o f.png");
    let image = folder.image("f.png");
    let at = |x: usize, y: usize| image.pixels()[(y * 32 + 16) * 192 + x * 32 + 16];
    let mut colors = vec![at(0, 0), at(1, 0), at(3, 0), at(4, 0), at(1, 1)];
    colors.sort_unstable();
    colors.dedup();
    assert_eq!((colors.len(), at(1, 0), at(4, 0)), (5, at(2, 0), at(0, 3)));
}

#[test]
fn a_scenario_gets_a_line_a_query() {
    let folder = Folder::new();
    let scenario = "version 1\n0 yard.map 6 4 0 1 3 1 5\n0 yard.map 6 4 0 0 5 3 0\n";
    folder.write("yard.scen", scenario);
    let answers = folder.ok("path yard.map --scen yard.scen").says("2 of 2").stdout;
    assert_eq!(answers, "0,1\t3,1\t5.00000000\n0,0\t5,3\tnone\n");
    assert_eq!(folder.ok("path yard.map --scen yard.scen --json").stdout.lines().count(), 2);

    folder.write("bad.scen", format!("{scenario}0 yard.map 6 4 1 1 0 0 1\n"));
    let refused = folder.run("path yard.map --scen bad.scen").exits(2).says("bad.scen:4");
    assert_eq!(refused.stdout, "");
}

#[test]
fn a_path_on_a_tiled_map_reads_no_image_and_overwrites_none() {
    let folder = Folder::new();
    folder.write("sky.png", "no picture at all");
    let layer = r#"<imagelayer><image source="sky.png"/></imagelayer>"#;
    let map = format!(r#"<map width="3" height="1" tilewidth="8" tileheight="8">{layer}</map>"#);
    folder.write("sky.tmx", map);
    let answer = folder.without_gpu("path sky.tmx --from 0,0 --to 2,0 --json").exits(0);
    assert_eq!((answer.json()["length"].as_f64(), &*answer.stderr), (Some(2.0), ""));
    folder.run("path sky.tmx --from 0,0 --to 2,0 -o sky.png").exits(2).says("overwrite");
}
