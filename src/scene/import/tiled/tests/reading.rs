//! Encodings, tilesets and files as people save them.

use std::io::Read;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{
    Compression,
    read::{GzEncoder, ZlibEncoder},
};

use super::*;

/// A `data` element's attributes and content, in each encoding.
pub fn encodings(gids: &[u32]) -> Vec<(String, String)> {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let binary = |compression: &str, encoder: &mut dyn Read| {
        let mut packed = Vec::new();
        encoder.read_to_end(&mut packed).unwrap();
        let mut text = STANDARD.encode(packed);
        text.insert_str(8, "\n  ");
        (format!(r#"encoding="base64" compression="{compression}""#), format!("\n {text}\n"))
    };
    let element =
        |&gid| if gid == 0 { "<tile/>".into() } else { format!(r#"<tile gid="{gid}"/>"#) };
    vec![
        (r#"encoding="csv""#.into(), gids.iter().map(|gid| format!("{gid},")).collect()),
        (String::new(), gids.iter().map(element).collect()),
        binary("", &mut &bytes[..]),
        binary("gzip", &mut GzEncoder::new(&bytes[..], Compression::fast())),
        binary("zlib", &mut ZlibEncoder::new(&bytes[..], Compression::fast())),
        binary("zstd", &mut zstd::stream::read::Encoder::new(&bytes[..], 1).unwrap()),
    ]
}

#[test]
fn every_encoding_gives_the_same_map_finite_or_not() {
    for (attributes, content) in encodings(&[1, 0, 4, 2 | TileLayer::FLIP_X]) {
        let layer = |content| {
            format!(
                r#"<layer width="2" height="2">{SOLID}<data {attributes}>{content}</data></layer>"#
            )
        };
        let finite = loaded(2, 2, &layer(content.clone()));
        assert_eq!(picture(&finite), ["ab..", "cd..", "mnfe", ".phg"], "{attributes}");
        assert_eq!(walls(&finite), ["#.", "##"]);

        let chunk = |x| format!(r#"<chunk x="{x}" y="-7" width="2" height="2">{content}</chunk>"#);
        let body = format!("{TILESET}{}", layer(chunk(0) + &chunk(-3)));
        let infinite = map(9, 9, &body).replace(r#"infinite="0""#, r#"infinite="1""#);
        let infinite = Folder::new().load(infinite).unwrap();
        assert_eq!(infinite.terrain.grid.origin(), Cell::new(-3, -7));
        assert_eq!(walls(&infinite), ["#..#.", "##.##"]);
        assert_eq!(picture(&infinite)[2], "mnfe..mnfe");
    }
}

#[test]
fn tilesets_may_be_several_external_old_spaced_or_collections() {
    let folder = Folder::new();
    let spaced = folder.image("art/spaced.png", &["......", ".AB.EF", ".CD.GZ"]);
    let lone = folder.image("lone.png", &["123", "456"]);
    let old = folder.write(
        "sets/old.tsx",
        r#"<tileset name="old" tilewidth="2" tileheight="2" margin="1" spacing="1">
            <image source="../art/spaced.png" trans="5ac800"/></tileset>"#,
    );
    let body = format!(
        r#"{TILESET}<tileset firstgid="5" source="sets/old.tsx"> </tileset>
        <tileset firstgid="7" tilewidth="3" tileheight="2">
            <tile id="40" x="1" y="0" width="2" height="2"><image source="lone.png"/></tile>
        </tileset>{}"#,
        layer("", "", &["3,6,47"])
    );
    let map = folder.load(map(3, 1, &body)).unwrap();
    assert_eq!(picture(&map), ["ijEF23", "klG.56"]);
    let read: Vec<_> = map.files.iter().map(|path| path.canonicalize().unwrap()).collect();
    let all =
        [folder.0.path().join("map.tmx"), old, folder.0.path().join("sheet.png"), spaced, lone];
    assert_eq!(read, all.map(|path| path.canonicalize().unwrap()));
}

#[test]
fn ordinary_variants_give_the_clean_map() {
    let folder = Folder::new();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.image("mes tuiles/été.png", SHEET);
    let tileset: Vec<u8> =
        utf16(r#"<tileset tilewidth="2" tileheight="2"><image source="été.png"/></tileset>"#);
    folder.write("mes tuiles/set.tsx", tileset);
    let text = map(2, 1, &format!("{TILESET}\n{}", layer("", SOLID, &["1,0"])));
    let clean = folder.load(&text).unwrap();
    let variants = [
        format!("\u{feff}{text}").into(),
        utf16(&text.replace("UTF-8", "UTF-16")),
        format!("\n\n{}\n\n", text.replace('\n', " \r\n")).into(),
        text.replace("layer", "Layer").replace("solid", "Solid").replace("csv", "CSV").into(),
        text.replace(r#"type="bool" value="true""#, r#"value="True ""#).into(),
        text.replace("width=\"2\"", "Width=\"2.0 \"").into(),
        text.replace("</properties>", r#"<property name="c" type="color" value=""/></properties>"#)
            .into(),
        text.replace(TILESET, r#"<tileset firstgid="1" source="Mes Tuiles\SET.tsx"/>"#).into(),
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        assert_eq!(folder.load(variant).unwrap().terrain, clean.terrain, "variant {index}");
    }
}

#[test]
fn images_may_be_embedded_or_in_other_formats() {
    use image::{ImageFormat::*, Rgb, RgbImage};

    let folder = Folder::new();
    for format in [Jpeg, Bmp, Gif, WebP] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        RgbImage::from_pixel(2, 2, Rgb([200, 100, 50])).write_to(&mut bytes, format).unwrap();
        let data = STANDARD.encode(bytes.get_ref());
        let path = folder.write("sky.any", bytes.get_ref());
        for image in [
            r#"<image source="sky.any"/>"#.into(),
            format!(r#"<image source="file://{}"/>"#, path.display()),
            format!(r#"<image><data encoding="base64">{data}</data></image>"#),
        ] {
            let map = folder.load(map(1, 1, &format!("<imagelayer>{image}</imagelayer>"))).unwrap();
            let drawn = pixel(&map, 1, 1).unwrap_or_else(|| panic!("{:?}", map.warnings));
            let is_close = drawn.iter().zip([200, 100, 50, 255]).all(|(a, b)| a.abs_diff(b) <= 2);
            assert!(is_close, "{format:?}: {drawn:?}");
        }
    }
}

#[test]
fn a_map_that_is_not_drawn_has_the_same_cells_and_decodes_nothing() {
    let folder = Folder::new();
    let whole = fs::read(folder.image("wide.png", &["123456", "123456"])).unwrap();
    let body = format!(
        r#"<tileset firstgid="1"><tile id="0"><image source="wide.png"/></tile></tileset>
        <objectgroup>{SOLID}<object gid="1" y="2"/></objectgroup>"#
    );
    let drawn = folder.load(map(4, 1, &body)).unwrap();
    // The header alone gives the object its size.
    folder.write("wide.png", &whole[..40]);
    let undrawn = load_undrawn(&drawn.files[0]).unwrap();
    assert_eq!((walls(&undrawn), &undrawn.files), (vec!["###.".into()], &drawn.files));
    assert!(undrawn.warnings.is_empty() && tiles(&undrawn).tiles.is_empty());
    assert!(messages(&load(&drawn.files[0]).unwrap())[0].contains("damaged"));
}
