//! Objects that block and objects that spawn.

use super::*;
use crate::game::squad::{Monster, Squad, Strategy};

#[test]
fn solid_shapes_block_the_cells_whose_centres_they_cover() {
    let objects = format!(
        r#"<objectgroup>{SOLID}
            <object x="0.4" y="0.4" width="4" height="2"/>
            <object x="7.9" y="0" width="0.1" height="6"/>
            <object x="10" y="0" width="8" height="8"><ellipse/></object>
            <object x="0" y="6"><polygon points="0,0 6.5,0 0,6.5"/></object>
            <object x="11" y="11"><polyline points="0,0 4,0"/></object>
            <object x="8" y="8"><point/></object>
            <object x="18.1" y="0.1"><polygon points="0,0 0.2,0 0,0.2"/></object>
            <object x="20" y="8" width="4" height="2" rotation="90"/>
            <object x="0" y="2" width="2" height="2">{}</object>
        </objectgroup>"#,
        properties(&[("solid", "false")])
    );
    let expected =
        ["##.#..##.#", "...#.####.", "...#.####.", "###...##..", "##..#....#", "#....###.#"];
    assert_eq!(walls(&loaded(10, 6, &objects)), expected);
}

#[test]
fn objects_place_fires_squads_and_monsters() {
    let folder = Folder::new();
    let torch = properties(&[("effect", "torch"), ("scale", "2"), ("prop", "stick")]);
    folder.write(
        "torch.tx",
        format!(r#"<template><object type="fire">{torch}<point/></object></template>"#),
    );
    let objects = format!(
        r#"<objectgroup offsetx="2">
            <object template="torch.tx" x="2" y="3">{}</object>
            <object name="Fire" x="0" y="0" width="2" height="2"/>
            <object class="squad" x="1" y="1">{}<polyline points="0,0 4,0 4,4"/></object>
            <object name="player-start" x="0" y="7.9"><point/></object>
            <object type="monster" x="7" y="7">{}<polyline points="0,0 -4,0"/></object>
            <object id="9" type="monster" x="70" y="7"/>
            <object name="camera" x="1" y="1"/>
        </objectgroup>"#,
        properties(&[("height", "1.5")]),
        properties(&[
            ("Followers", "3"),
            ("strategy", "Lag"),
            ("speed", "2.5"),
            ("pase", "9"),
            ("hp", "1")
        ]),
        properties(&[("sight", "4")]),
    );
    let map = folder.load(map(5, 4, &objects)).unwrap();

    let mut squad = Squad::new(Cell::new(1, 0));
    (squad.followers, squad.strategy, squad.speed) = (3, Strategy::Lag, 2.5);
    squad.route = vec![Cell::new(3, 0), Cell::new(3, 2)];
    let mut monster = Monster::new(Cell::new(4, 3));
    (monster.patrol, monster.sight) = (vec![Cell::new(2, 3), Cell::new(4, 3)], 4.0);
    let expected = [
        Spawn::Fire {
            effect: "torch".into(),
            position: [1.5, 1.5, 1.0],
            scale: 2.0,
            intensity: 1.0,
            light: 1.0,
            prop: Some("stick".into()),
        },
        Spawn::Fire {
            effect: "campfire".into(),
            position: [1.0, 0.0, 0.0],
            scale: 1.0,
            intensity: 1.0,
            light: 1.0,
            prop: None,
        },
        Spawn::Squad(squad),
        Spawn::Squad(Squad::new(Cell::new(1, 3))),
        Spawn::Monster(monster),
    ];
    assert_eq!(map.spawns, expected);
    let [slip, lost] = &map.warnings[..] else { panic!("{:?}", map.warnings) };
    assert!(slip.message.contains("`pause`"));
    assert_eq!(lost.message, "object 9 is left out: cell (36, 3) is off the map");
    assert!(map.files[1].ends_with("torch.tx"));
}

#[test]
fn a_bad_property_names_its_object() {
    for (name, value) in
        [("speed", "2,5"), ("strategy", "best"), ("followers", "-1"), ("solid", "yes")]
    {
        let object = format!(
            r#"<objectgroup><object id="4" type="squad">{}</object></objectgroup>"#,
            properties(&[(name, value)])
        );
        let message = Folder::new().load(map(2, 2, &object)).unwrap_err();
        assert!(
            message.contains(&format!("map.tmx: object 4: the property `{name}`")),
            "{message}"
        );
    }
}

#[test]
fn what_is_solid_is_a_wall_of_the_nearest_height_given() {
    let point = |x: u32, class: &str, pairs: &[(&str, &str)]| {
        format!(r#"<object type="{class}" x="{x}" y="1">{}<point/></object>"#, properties(pairs))
    };
    let objects = [
        point(1, "", &[]),
        point(3, "", &[("wall", "0")]),
        point(5, "", &[("Wall", "99")]),
        point(7, "fire", &[]),
        point(9, "", &[("wall", "true")]),
        point(11, "", &[("solid", "false"), ("wall", "brick")]),
    ];
    let fence = properties(&[("solid", "true"), ("wall", "0.5")]);
    let tiled = layer("", SOLID, &["0,0,0,0,0,0,1"]);
    let map =
        loaded(7, 1, &format!("{tiled}<objectgroup>{fence}{}</objectgroup>", objects.concat()));
    assert_eq!(walls(&map), ["#####.#"]);
    assert_eq!(tiles(&map).walls, [10, 0, 255, 0, 10, 0, 40]);

    for (value, cause) in [("-1", "0 or more"), ("brick", "brick")] {
        let object = point(1, "", &[("solid", "true"), ("wall", value)]);
        let body = format!("{TILESET}<objectgroup>{object}</objectgroup>");
        let error = Folder::new().load(super::map(1, 1, &body)).unwrap_err();
        assert!(error.contains("`wall`") && error.contains(cause), "{error}");
    }
}

#[test]
fn an_instance_overrides_its_template_in_either_spelling_of_class() {
    let folder = Folder::new();
    let tileset = TILESET.replace("firstgid=\"1", "firstgid=\"7");
    let object = r#"<object type="rock" gid="8" width="4" height="2"/>"#;
    folder.write("rock.tx", format!("<template>{tileset}{object}</template>"));
    let objects = r#"<objectgroup>
        <object template="rock.tx" x="0" y="2" width="9"/>
        <object template="rock.tx" class="fire" x="4" y="2" gid="1" width="2" height="2"/>
        <object template="rock.tx" type="fire" visible="0"/>
    </objectgroup>"#;
    let map = folder.load(map(3, 1, &format!("{TILESET}{objects}"))).unwrap();
    assert_eq!(picture(&map), ["eeffab", "gghhcd"]);
    assert!(matches!(map.spawns[..], [Spawn::Fire { .. }, Spawn::Fire { .. }]), "{:?}", map.spawns);
}

#[test]
fn layers_tiles_and_objects_give_cells_fuel() {
    let grass = properties(&[("spread", "1.5"), ("burn", "6")]);
    let tile = |id, pairs| format!(r#"<tile id="{id}">{}</tile>"#, properties(pairs));
    let tiles = tile(1, &[("Burn", "20")]) + &tile(2, &[("burn", "0")]) + "</tileset>";
    let body = format!(
        r#"{}{}{}<objectgroup><object x="8" width="4" height="2">{}</object></objectgroup>"#,
        TILESET.replace("</tileset>", &tiles),
        layer("", &grass, &["1,2,1,1,1,0,0"]),
        layer("", "", &["0,0,3,4,0,0,0"]),
        properties(&[("spread", "0"), ("burn", "2")]),
    );
    let map = Folder::new().load(map(7, 1, &body)).unwrap();
    let expected =
        [[1.5, 6.0], [1.5, 20.0], [0.0, 0.0], [1.5, 6.0], [0.0, 2.0], [0.0, 2.0], [0.0, 0.0]];
    assert_eq!((&map.terrain.fuel[..], messages(&map)), (&expected[..], vec![]));
}

#[test]
fn wrong_fuel_is_a_warning_that_names_its_place() {
    for (pairs, cause) in [
        ([("spread", "-1"), ("burn", "6")], "layer `L`: the property `spread` is -1"),
        ([("spread", "1"), ("burn", "true")], "layer `L`: the property `burn` must be a number"),
        ([("spread", "1"), ("brun", "6")], "takes both `spread` and `burn`"),
    ] {
        let map = loaded(1, 1, &layer("", &properties(&pairs), &["1"]));
        assert!(messages(&map)[0].contains(cause), "{:?}", messages(&map));
        assert!(map.terrain.fuel.is_empty());
    }
}
