//! One map in XML, in today's JSON and in that of Tiled before 1.2.

use super::*;

pub const NEW: &str = r##"{ "type": "map", "version": "1.10", "infinite": false,
"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 2, "tileheight": 2,
"tilesets": [{ "firstgid": 1, "source": "sets\/own.tsj" }],
"layers": [
  { "type": "group", "opacity": 0.5, "tintcolor": "#ff00ff", "layers": [
    { "type": "tilelayer", "width": 3, "height": 2, "data": [1, 0, 2147483650, 0, 3, 0] }] },
  { "type": "tilelayer", "visible": false, "encoding": "base64", "compression": "",
    "chunks": [{ "x": 1, "y": 0, "width": 1, "height": 1, "data": "AQAAAA==" }],
    "properties": [{ "name": "solid", "type": "bool", "value": true }] },
  { "type": "imagelayer", "image": "" },
  { "type": "objectgroup", "objects": [
    { "id": 1, "template": "rock.tj", "x": 4, "y": 4 },
    { "id": 2, "type": "monster", "x": 1, "y": 1, "ellipse": false,
      "polyline": [{ "x": 0, "y": 0 }, { "x": 0, "y": 2 }],
      "properties": [{ "name": "sight", "type": "float", "value": 2.5 }] }] }] }"##;

pub const OLD: &str = r##"{ "version": 1, "width": 3, "height": 2, "tilewidth": 2, "tileheight": 2,
"tilesets": [{ "firstgid": 1, "name": "own", "tilewidth": 2, "tileheight": 2,
  "image": "sheet.png", "transparentcolor": "#62c800",
  "tiles": { "2": { "animation": [{ "tileid": 3, "duration": 40 }] } },
  "tileproperties": { "2": { "solid": "true" } } }],
"layers": [
  { "type": "group", "opacity": 0.5, "tintcolor": "fuchsia", "layers": [
    { "type": "tilelayer", "width": 3, "height": 2, "data": [1, 0, -2147483646, 0, 3, 0] }] },
  { "type": "tilelayer", "visible": false, "startx": 1, "width": 1, "height": 1, "data": ["1"],
    "properties": { "solid": true } },
  { "type": "objectgroup", "objects": [
    { "id": 1, "gid": 4, "x": 4, "y": 4, "width": 0, "height": 0, "name": null },
    { "id": 2, "type": "monster", "x": 1, "y": 1, "properties": { "sight": "2.5" },
      "polyline": [{ "x": 0, "y": 0 }, { "x": 0, "y": 2 }] }] }] }"##;

pub fn write_linked_files(folder: &Folder) {
    let tileset = r##"{ "type": "tileset", "name": "own", "tilewidth": 2, "tileheight": 2,
        "image": "..\/sheet.png", "transparentcolor": "#62c800",
        "tiles": [{ "id": 2, "animation": [{ "tileid": 3, "duration": 40 }],
            "properties": [{ "name": "solid", "value": true }] }] }"##;
    folder.write("sets/own.tsj", tileset);
    let template = r#"{ "type": "template", "object": { "gid": 13, "width": 2, "height": 2 },
        "tileset": { "firstgid": 10, "source": "sets/own.tsj" } }"#;
    folder.write("rock.tj", template);
}

#[test]
fn json_of_any_age_gives_the_map_that_xml_does() {
    let folder = Folder::new();
    write_linked_files(&folder);
    let body = format!(
        r##"<tileset firstgid="1" name="own" tilewidth="2" tileheight="2">
            <image source="sheet.png" trans="62c800"/>
            <tile id="2">{SOLID}<animation><frame tileid="3" duration="40"/></animation></tile>
        </tileset>
        <group opacity="0.5" tintcolor="#f0f">{}</group>{}
        <objectgroup><object id="1" gid="4" x="4" y="4"/>
            <object id="2" type="monster" x="1" y="1">{}<polyline points="0,0 0,2"/></object>
        </objectgroup>"##,
        layer("", "", &["1,0,2147483650", "0,3,0"]),
        layer(r#"visible="0""#, SOLID, &["0,1"]),
        properties(&[("sight", "2.5")]),
    );
    let xml = folder.load(map(3, 2, &body)).unwrap();
    assert_eq!(picture(&xml), ["a...fe", "cd..hg", "..mnmn", "...p.p"]);
    assert_eq!((walls(&xml), xml.spawns.len()), (vec![".#.".into(), ".#.".into()], 1));
    for text in [NEW, OLD] {
        let json = folder.load(text).unwrap();
        assert_eq!(messages(&json), [""; 0]);
        assert_eq!((&json.terrain, &json.spawns), (&xml.terrain, &xml.spawns));
    }
}

#[test]
fn a_bad_cell_or_field_in_json_names_its_layer() {
    let text = OLD.replace("[\"1\"]", "[null], \"name\": \"L\", \"opacity\": \"half\"");
    let map = Folder::new().load(text).unwrap();
    let [cell, field] = messages(&map)[..] else { panic!("{:?}", map.warnings) };
    assert!(cell.starts_with("layer `L`: cell (1, 0) is left empty"), "{cell}");
    assert!(field.starts_with("layer `L`: `opacity` must be a number"), "{field}");
}
