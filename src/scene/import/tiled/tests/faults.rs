//! Maps that are unsupported, broken or hostile.

use rand_pcg::{Pcg32, rand_core::Rng};

use super::{reading::encodings, *};

#[track_caller]
fn assert_refused(folder: &Folder, map: impl AsRef<[u8]>, parts: &[&str]) {
    let message = folder.load(map).unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn unsupported_maps_name_the_cause_and_the_way_out() {
    let folder = Folder::new();
    for kind in ["isometric", "staggered", "hexagonal"] {
        assert_refused(&folder, map(1, 1, "").replace("orthogonal", kind), &[kind, "Orthogonal"]);
    }
    assert_refused(&folder, "{ \"layers\": [] }", &["map.tmx", "JSON", ".tmx"]);
    folder.write("set.tsj", "{}");
    let text = map(1, 1, r#"<tileset firstgid="1" source="set.tsj"/>"#);
    assert_refused(&folder, text, &["set.tsj", "JSON", ".tsx"]);
    assert_refused(&folder, TILESET, &["not a Tiled map"]);
}

#[test]
fn a_missing_file_names_the_one_that_asked() {
    let folder = Folder::new();
    let text = map(1, 1, r#"<tileset firstgid="1" source="sets/set.tsx"/>"#);
    assert_refused(&folder, &text, &["map.tmx: cannot read the tileset \"sets/set.tsx\""]);
    folder.write("sets/set.tsx", TILESET);
    assert_refused(&folder, &text, &["set.tsx: cannot read the image \"sheet.png\""]);
    folder.write("sets/sheet.png", "GIF89a");
    assert_refused(&folder, &text, &["set.tsx", "sheet.png", "GIF"]);
    let text = map(1, 1, r#"<objectgroup><object template="gone.tx"/></objectgroup>"#);
    assert_refused(&folder, text, &["map.tmx: cannot read the template \"gone.tx\""]);
}

#[test]
fn wrong_cells_and_numbers_are_refused() {
    let folder = Folder::new();
    let text = map(2, 1, &format!("{TILESET}\n{}", layer("", "", &["1,2"])));
    assert_refused(&folder, text.replace("1,2", "1"), &["map.tmx:4:1", "only 1 of its 2"]);
    assert_refused(&folder, text.replace("1,2", "1,2,3"), &["more than its 2"]);
    assert_refused(&folder, text.replace("1,2", "1,x"), &["\"x\" is not a tile number"]);
    assert_refused(&folder, text.replace("1,2", "1,5"), &["tile 4 of the tileset \"own\""]);
    assert_refused(&folder, text.replace(TILESET, ""), &["tile 1 is in no tileset"]);
    assert_refused(&folder, text.replace("<layer", "<layer opacity=\"0,5\""), &["decimal comma"]);
}

#[test]
fn small_files_cannot_ask_for_vast_work() {
    let folder = Folder::new();
    let refused = |side, body: &str, cause| {
        assert_refused(&folder, map(side, side, &format!("{TILESET}{body}")), &[cause]);
    };
    refused(100_000, "", "limit");
    refused(1, r#"<layer width="8192" height="8192"><data/></layer>"#, "limit");
    for (attributes, content) in &encodings(&[0; 4096])[3..] {
        let layer =
            format!(r#"<layer width="1" height="1"><data {attributes}>{content}</data></layer>"#);
        refused(1, &layer, "more than the limit of 4 bytes");
    }
    refused(1, &("<group>".repeat(10_000) + &"</group>".repeat(10_000)), "nested");
    refused(1, r#"<objectgroup><object gid="1" width="1e6" height="1e6"/></objectgroup>"#, "limit");
    refused(
        1,
        &format!("<objectgroup>{}</objectgroup>", r#"<object gid="1" y="2"/>"#.repeat(300)),
        "limit",
    );
    folder.write("self.tx", r#"<template><object template="self.tx"/></template>"#);
    refused(
        1,
        r#"<objectgroup><object template="self.tx"/></objectgroup>"#,
        "cannot use a template",
    );

    let chunk = |x| format!(r#"<chunk x="{x}" y="0" width="1" height="1">1</chunk>"#);
    let far = format!(
        r#"<layer width="1" height="1"><data encoding="csv">{}{}</data></layer>"#,
        chunk(0),
        chunk(99_999)
    );
    assert_refused(
        &folder,
        map(1, 1, &far).replace("infinite=\"0", "infinite=\"1"),
        &["100000 by 1"],
    );
    let boastful = TILESET.replace("tilecount=\"4", "tilecount=\"4000000000");
    assert!(folder.load(map(1, 1, &boastful)).is_ok());
}

#[test]
fn mutated_maps_load_or_are_refused() {
    let (attributes, content) = &encodings(&[1, 2, 3, 0])[5];
    let body = format!(
        r#"{TILESET}<tileset firstgid="5" tilewidth="3" tileheight="1" margin="1" spacing="0">
        <tileoffset x="1" y="1"/><image source="sheet.png"/>
        <tile id="0"><animation><frame tileid="1" duration="9"/></animation></tile>
        <tile id="2" x="1" y="1" width="2" height="3"><image source="sheet.png"/></tile></tileset>
        <group offsetx="1" opacity="1">{}</group>
        <layer width="2" height="2"><data {attributes}><chunk x="-1" y="0" width="2" height="2">{content}</chunk></data></layer>
        <objectgroup>{SOLID}<object gid="7" x="1" y="3" width="3" height="2" rotation="30"/>
        <object x="1" y="1"><polygon points="0,0 3,1 1,3"/></object>
        <object type="monster" x="0" y="0"><polyline points="0,0 2,2"/></object></objectgroup>"#,
        layer("", SOLID, &["1,5", "7,0"])
    );
    let (folder, text) = (Folder::new(), map(2, 2, &body));
    folder.load(&text).unwrap();
    let digits: Vec<_> =
        text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let hostile =
        ["0", "-1", "1", "99", "4294967295", "2147483647", "-1048576", "1e7", "1e-30", "NaN", ""];
    let (mut random, mut accepted) = (Pcg32::new(1, 1), 0);
    let mut below = |end: usize| random.next_u32() as usize % end;
    for round in 0..3000 {
        let mut bytes = text.clone().into_bytes();
        let mut places = [digits[below(digits.len())], digits[below(digits.len())]];
        places.sort_unstable();
        for at in places.into_iter().rev() {
            bytes.splice(at..=at, hostile[below(hostile.len())].bytes());
        }
        if round % 4 == 0 {
            let at = below(bytes.len());
            bytes[at] = below(128) as u8;
        }
        if let Ok(map) = folder.load(bytes) {
            let grid = &map.terrain.grid;
            let cells = (grid.width() * grid.height()) as usize;
            let fits = |value: &u32| (value & (u32::MAX >> 3)) as usize <= tiles(&map).tiles.len();
            assert!(
                tiles(&map)
                    .layers
                    .iter()
                    .all(|layer| layer.cells.len() == cells && layer.cells.iter().all(fits))
            );
            accepted += 1;
        }
    }
    assert!((200..2800).contains(&accepted), "{accepted} accepted");
}
