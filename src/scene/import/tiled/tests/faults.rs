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
    assert_refused(&folder, r#"{ "type": "tileset" }"#, &["map.tmx", "not a Tiled map"]);
    assert_refused(&folder, "{\n\"width\": 1,5 }", &["map.tmx:2:12", "decimal comma"]);
    assert_refused(&folder, TILESET, &["not a Tiled map"]);
}

/// Loads `map`, which must give one warning, and that with all of `parts`.
#[track_caller]
fn warned(folder: &Folder, map: impl AsRef<[u8]>, parts: &[&str]) -> TiledMap {
    let map = folder.load(map).unwrap();
    let [warning] = &map.warnings[..] else { panic!("{:?}", map.warnings) };
    assert!(parts.iter().all(|part| warning.to_string().contains(part)), "{warning}");
    map
}

#[test]
fn a_missing_file_is_a_warning_on_the_one_that_asked() {
    let folder = Folder::new();
    let tileset = r#"<tileset firstgid="1" source="sets/set.tsx"/>"#;
    let text = map(2, 1, &format!("{tileset}{}", layer("", SOLID, &["1,2"])));
    let bare = warned(&folder, &text, &["map.tmx: the tileset `sets/set.tsx` is left out"]);
    assert_eq!(walls(&bare), ["##"]);
    folder.write("sets/set.tsx", "<tileset>\n<image </tileset>");
    warned(&folder, &text, &["set.tsx:2:", "invalid XML"]);
    folder.write("sets/set.tsx", TILESET);
    warned(&folder, &text, &["set.tsx: the image `sheet.png` is left out", "no such file"]);
    folder.write("sets/sheet.png", b"II*\0");
    warned(&folder, &text, &["set.tsx", "sheet.png", "TIFF"]);

    let instance =
        |name| map(1, 1, &format!(r#"<objectgroup><object template="{name}"/></objectgroup>"#));
    warned(&folder, instance("gone.tx"), &["map.tmx: the template `gone.tx` is left out"]);
    folder.write("self.tx", r#"<template><object template="self.tx"/></template>"#);
    warned(&folder, instance("self.tx"), &["self.tx:1:", "cannot use a template"]);
}

#[test]
fn one_bad_tile_or_field_is_a_warning_that_names_its_place() {
    let folder = Folder::new();
    let text = map(3, 1, &format!("{TILESET}\n{}", layer("", "", &["1,0,2"])));
    for (from, to, parts) in [
        ("1,0,", "1,5,", &["layer `L`: cell (1, 0)", "`own` has no tile 4"][..]),
        ("1,0,", "1,x,", &["map.tmx:4:1", "cell (1, 0)", "`x` is not a tile number"]),
        ("1,0,", "1,,", &["layer `L`: cell (1, 0) is left empty"]),
        ("<layer", "<layer opacity=\"0,5\"", &["map.tmx:4:1", "`opacity`", "decimal comma"]),
        ("<layer", "<layer offsetx=\"\"", &["layer `L`: `offsetx` is empty"]),
        ("<layer", "<layer tintcolor=\"#12\"", &["`tintcolor` must be a colour"]),
        ("<map", "<map renderorder=\"up\"", &["`renderorder` must be one of"]),
        ("</map>", r#"<imagelayer name="i"><image source=""/></imagelayer></map>"#, &["`i`"]),
        ("</map>", r#"<objectgroup><object id="3" gid="9"/></objectgroup></map>"#, &["object 3"]),
    ] {
        let map = warned(&folder, text.replace(from, to), parts);
        assert_eq!(picture(&map), ["ab..ef", "cd..gh"], "{to}");
    }
    let bare = text.replace(TILESET, "").replace("1,0,2", "0,7,7");
    warned(&folder, bare, &["cell (1, 0), like 1 more,", "tile 7 is in no tileset"]);

    let many = folder.load(map(150, 1, &layer("", "", &[&["x"; 150].join(",")]))).unwrap();
    assert_eq!(messages(&many)[100..], ["there are 50 more warnings"]);
}

#[test]
fn a_layer_of_the_wrong_size_is_refused_unless_tiled_opens_it() {
    let folder = Folder::new();
    let text = map(2, 1, &format!("{TILESET}\n{}", layer("", "", &["1,2"])));
    assert_refused(&folder, text.replace("1,2", "1"), &["map.tmx:4:1", "only 1 of its 2"]);
    assert_refused(&folder, text.replace("1,2", "1,2,3"), &["more than its 2"]);
    assert_eq!(picture(&folder.load(text.replace("1,2", "")).unwrap())[0], "....");
    let short = text.replace("1,2", r#"<tile gid="2"/>"#).replace(r#" encoding="csv""#, "");
    assert_eq!(picture(&folder.load(short).unwrap())[0], "ef..");
}

#[test]
fn small_files_cannot_ask_for_vast_work() {
    let folder = Folder::new();
    let refused = |side, body: &str, cause| {
        assert_refused(&folder, map(side, side, &format!("{TILESET}{body}")), &[cause]);
    };
    refused(100_000, "", "limit");
    refused(1, r#"<layer width="8192" height="8192"><data><tile/></data></layer>"#, "limit");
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
    folder.write("long.png", png(&[0; 4 * 8193], 8193));
    refused(1, r#"<imagelayer><image source="long.png"/></imagelayer>"#, "limit of 8192");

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
    mutate(&map(2, 2, &body));
    mutate(super::json::NEW);
    mutate(super::json::OLD);
}

fn mutate(text: &str) {
    let folder = Folder::new();
    super::json::write_linked_files(&folder);
    folder.load(text).unwrap();
    let digits: Vec<_> =
        text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let hostile =
        ["0", "-1", "1", "99", "4294967295", "2147483647", "-1048576", "1e7", "1e-30", "NaN", ""];
    let (mut random, mut accepted) = (Pcg32::new(1, 1), 0);
    let mut below = |end: usize| random.next_u32() as usize % end;
    for round in 0..1500 {
        let mut bytes = text.as_bytes().to_vec();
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
    assert!((100..1400).contains(&accepted), "{accepted} accepted");
}
