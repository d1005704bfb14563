//! What a map looks like.

use super::*;

#[test]
fn all_eight_flips_look_as_in_tiled() {
    let gids: Vec<_> = (0..8_u32).map(|flags| (1 | (flags << 29)).to_string()).collect();
    let row = gids.join(",");
    let expected = ["abaccdbdbacadcdb", "cdbdabacdcdbbaca"];
    let by_flags = loaded(8, 1, &layer("", "", &[&row]));
    assert_eq!(picture(&by_flags), expected);
    assert_eq!(tiles(&by_flags).tiles.len(), 1);

    // An offset tile has its flips cut into its pixels instead.
    let moved = loaded(8, 2, &layer(r#"offsety="1""#, "", &[&row]));
    assert_eq!(picture(&moved)[1..3], expected);
}

#[test]
fn groups_pass_on_opacity_tint_visibility_and_solidity() {
    let body = format!(
        r##"<group opacity="0.5" tintcolor="#ff80ff">{}<group visible="0">{SOLID}{}</group></group>{}"##,
        layer(r#"opacity="0.5""#, "", &["1,0,0"]),
        layer("", "", &["0,2,0"]),
        layer(r#"parallaxx="2""#, "", &["0,0,3"]),
    );
    let map = loaded(3, 1, &body);
    assert_eq!(picture(&map), ["ab..ij", "cd..kl"]);
    assert_eq!(walls(&map), [".#."]);
    assert_eq!(
        tiles(&map).layers.iter().map(|layer| layer.opacity).collect::<Vec<_>>(),
        [0.25, 1.0]
    );
    assert_eq!(pixel(&map, 0, 0), Some([b'a', 100, 0, 255]));
    assert!(map.warnings[0].message.contains("parallax"));
}

#[test]
fn a_tile_may_be_animated_and_solid() {
    let tile = format!(
        r#"<tile id="0">{SOLID}<animation><frame tileid="1" duration="250"/><frame tileid="2" duration="500"/></animation></tile></tileset>"#
    );
    let body = TILESET.replace("</tileset>", &tile) + &layer("", "", &["1,2"]);
    let map = Folder::new().load(map(2, 1, &body)).unwrap();
    let frames = tiles(&map).tiles[0].frames.iter();
    let frames: Vec<_> = frames.map(|(image, seconds)| (image.pixels()[0][0], *seconds)).collect();
    assert_eq!(frames, [(b'e', 0.25), (b'i', 0.5)]);
    assert_eq!(walls(&map), ["#."]);
}

#[test]
fn large_tiles_stand_on_their_cell_and_overlap_in_render_order() {
    let tileset = r#"<tileset firstgid="1" tilewidth="4" tileheight="4"><tileoffset x="1" y="0"/><image source="sheet.png"/></tileset>"#;
    let text = map(4, 2, &format!("{tileset}{}", layer("", SOLID, &["0,0,0,0", "1,1,0,0"])));
    let map = Folder::new().load(&text).unwrap();
    assert_eq!(picture(&map), [".ababef.", ".cdcdgh.", ".ijijmn.", ".klkl.p."]);
    assert_eq!(walls(&map), ["....", "##.."]);

    let leftward = Folder::new().load(text.replace("<map ", r#"<map renderorder="left-down" "#));
    assert_eq!(picture(&leftward.unwrap()), [".abefef.", ".cdghgh.", ".ijmnmn.", ".klkp.p."]);
}

#[test]
fn tile_objects_are_placed_scaled_turned_and_sorted() {
    let objects = r#"<objectgroup>
        <object gid="1" x="0" y="4" width="4" height="4"/>
        <object gid="2" x="3" y="2"/>
        <object gid="2147483651" x="6" y="1" width="2" height="2" rotation="90"/>
        <object gid="4" x="4" y="4" visible="0"/>
    </objectgroup>"#;
    assert_eq!(picture(&loaded(4, 2, objects)), ["aabbf...", "aabbh.lj", "ccdd..ki", "ccdd...."]);
}

#[test]
fn an_image_layer_is_drawn() {
    let map = loaded(
        3,
        1,
        r#"<imagelayer offsetx="1" offsety="-1"><image source="sheet.png"/></imagelayer>"#,
    );
    assert_eq!(picture(&map), [".cdgh.", ".ijmn."]);
}

#[test]
fn old_layers_are_placed_by_x_and_y() {
    let image = r#"<imagelayer x="3" y="-2"><image source="sheet.png"/></imagelayer>"#;
    let body = layer(r#"x="-1""#, SOLID, &["2,1"]) + image;
    let map = loaded(3, 1, &body);
    assert_eq!(
        (picture(&map), walls(&map)),
        (vec!["ab.ijm".into(), "cd.kl.".into()], vec!["#..".into()])
    );
}

#[test]
fn an_image_layer_repeats_and_shares_its_tiles() {
    let image = r#"<imagelayer offsetx="1" repeatx="1"><image source="sheet.png"/></imagelayer>"#;
    let map = loaded(5, 3, image);
    assert_eq!(picture(&map)[2..5], ["nijmnijmni", "pkl.pkl.pk", ".........."]);
    assert_eq!(tiles(&map).tiles.len(), 4);
}

#[test]
fn a_scaled_tile_may_keep_its_proportions_and_its_offset_scales() {
    let tileset = |more| TILESET.replace("name=", &format!("{more} name="));
    let object = r#"<objectgroup><object gid="1" y="2" width="6" height="2"/></objectgroup>"#;
    let fitted = map(3, 1, &(tileset(r#"fillmode="preserve-aspect-fit""#) + object));
    assert_eq!(picture(&Folder::new().load(fitted).unwrap()), ["..ab..", "..cd.."]);

    let tileset =
        tileset(r#"tilerendersize="grid""#).replace("<image", r#"<tileoffset x="1"/><image"#);
    let wide = map(2, 1, &(tileset + &layer("", "", &["1,0"])));
    let wide = wide.replacen(r#"tilewidth="2""#, r#"tilewidth="4""#, 1);
    assert_eq!(picture(&Folder::new().load(wide).unwrap()), ["..aabb..", "..ccdd.."]);
}

#[test]
fn animations_stop_on_a_frame_of_no_length_and_may_be_properties() {
    let frames = |tile: &str| {
        let tileset =
            TILESET.replace("</tileset>", &format!(r#"<tile id="0">{tile}</tile></tileset>"#));
        let map = Folder::new().load(map(1, 1, &(tileset + &layer("", "", &["1"])))).unwrap();
        let frames = tiles(&map).tiles[0].frames.iter();
        frames.map(|(image, seconds)| (image.pixels()[0][0], *seconds)).collect::<Vec<_>>()
    };
    let frame = |id, duration| format!(r#"<frame tileid="{id}" duration="{duration}"/>"#);
    let stopping =
        format!("<animation>{}{}{}</animation>", frame(1, 250), frame(2, 0), frame(3, 9));
    assert_eq!(frames(&stopping), [(b'e', 0.25), (b'i', 1e6)]);
    let old = properties(&[
        ("animation-frame0", "3"),
        ("animation-delay0", "50"),
        ("animation-frame1", "0"),
        ("animation-delay1", "25"),
    ]);
    assert_eq!(frames(&old), [(b'm', 0.5), (b'a', 0.25)]);
}
