//! Maps that were saved by Tiled itself.

use super::*;
use crate::base::image::Image;

fn corpus(name: &str) -> PathBuf {
    let folder = std::env::var_os("PYRELIGHT_CORPUS").expect("PYRELIGHT_CORPUS is set");
    PathBuf::from(folder).join("tiled").join(name)
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn the_city_is_the_same_in_five_encodings() {
    let names =
        ["-external-tsx.tmx", "-zlib.tmx", "-zstd.tmx", "-infinite-base64-compressed.tmx", ".json"];
    let [csv, others @ ..] =
        names.map(|name| load(&corpus(&format!("city/example-city{name}"))).unwrap());
    for other in others {
        assert!(other.terrain == csv.terrain && other.spawns == csv.spawns, "{:?}", other.files[0]);
    }
    assert_eq!(csv.warnings, []);
    assert!(matches!(&csv.spawns[..], [Spawn::Squad(squad)] if squad.start == Cell::new(23, 6)));

    // `serde_json` alone reads the same cells, as a check on our decoding.
    let json = fs::read(corpus("city/example-city.json")).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    let gid =
        |layer: usize, index: usize| json["layers"][layer]["data"][index].as_u64().unwrap() as u32;
    let sheet = Image::open(&csv.files[2]).unwrap();
    for (index, wall) in walls(&csv).concat().chars().enumerate() {
        assert_eq!(wall == '#', gid(2, index) != 0 || gid(3, index) != 0);

        let (value, ground) = (tiles(&csv).layers[0].cells[index], gid(0, index));
        assert_eq!(value >> 29, ground >> 29);
        let [tile, id] = [value, ground].map(|number| (number & (u32::MAX >> 3)) - 1);
        let image = &tiles(&csv).tiles[tile as usize].frames[0].0;
        let corner = (id / 27 * 16 * sheet.width() + id % 27 * 16) as usize;
        let rows = sheet.pixels()[corner..].chunks(sheet.width() as usize);
        assert!(rows.zip(image.pixels().chunks(16)).all(|(row, ours)| row[..16] == *ours));
    }
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn the_infinite_map_loads_in_both_formats_and_the_hexagonal_one_is_refused() {
    let map = load(&corpus("infinite/orthogonal-infinite.tmx")).unwrap();
    assert!(map.terrain.grid.origin().x < -32 && map.terrain.grid.origin().y < -16);
    let used = |layer: &TileLayer| layer.cells.iter().filter(|&&cell| cell != 0).count();
    assert_eq!(tiles(&map).layers[..3].iter().map(used).collect::<Vec<_>>(), [580, 23, 2]);
    assert_eq!(walls(&map).concat().matches('#').count(), 23);
    assert_eq!((map.spawns.len(), map.files.len(), messages(&map)), (1, 4, vec![]));
    let json = load(&corpus("infinite/orthogonal-infinite.tmj")).unwrap();
    assert!(json.terrain == map.terrain && json.spawns == map.spawns && json.warnings.is_empty());

    for name in ["map.tmx", "map.json"] {
        let error = load(&corpus(&format!("hex/map_tests/hexagonal/{name}"))).unwrap_err();
        assert!(error.to_string().contains("hexagonal`"));
    }
}
