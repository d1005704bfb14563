//! Maps that were saved by Tiled itself.

use super::*;
use crate::{
    base::image::Image,
    scene::{Scene, import::tiled::Spawn},
};

fn corpus(name: &str) -> PathBuf {
    let folder = std::env::var_os("PYRELIGHT_CORPUS").expect("PYRELIGHT_CORPUS is set");
    PathBuf::from(folder).join("tiled").join(name)
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn the_city_is_the_same_in_four_encodings() {
    let [csv, others @ ..] = ["external-tsx", "zlib", "zstd", "infinite-base64-compressed"]
        .map(|name| load(&corpus(&format!("city/example-city-{name}.tmx"))).unwrap());
    for other in others {
        assert!(other.terrain == csv.terrain && other.spawns == csv.spawns, "{:?}", other.files[0]);
    }
    assert_eq!(Scene::open(&csv.files[0]).unwrap().warnings(), []);
    assert!(matches!(&csv.spawns[..], [Spawn::Squad(squad)] if squad.start == Cell::new(23, 6)));

    // The `tiled` crate decodes the same cells by itself, as a check on ours.
    let reference = tiled::Loader::new().load_tmx_map(&csv.files[0]).unwrap();
    let sheet = Image::open(&csv.files[2]).unwrap();
    let layers: Vec<_> = reference.layers().filter_map(|layer| layer.as_tile_layer()).collect();
    for (x, y) in (0..100).flat_map(|y| (0..100).map(move |x| (x, y))) {
        let is_solid = layers[2..].iter().any(|layer| layer.get_tile(x, y).is_some());
        assert_eq!(csv.terrain.grid.is_open(Cell::new(x, y)), !is_solid);

        let ground = layers[0].get_tile(x, y).unwrap();
        let value = tiles(&csv).layers[0].cells[(y * 100 + x) as usize];
        let flips = [ground.flip_h, ground.flip_v, ground.flip_d];
        assert_eq!([31, 30, 29].map(|bit| value >> bit & 1 == 1), flips);
        let image = &tiles(&csv).tiles[(value & (u32::MAX >> 3)) as usize - 1].frames[0].0;
        let corner = (ground.id() / 27 * 16 * sheet.width() + ground.id() % 27 * 16) as usize;
        let rows = sheet.pixels()[corner..].chunks(sheet.width() as usize);
        assert!(rows.zip(image.pixels().chunks(16)).all(|(row, ours)| row[..16] == *ours));
    }
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn the_infinite_map_loads_and_the_rest_are_refused() {
    let map = load(&corpus("infinite/orthogonal-infinite.tmx")).unwrap();
    assert!(map.terrain.grid.origin().x < -32 && map.terrain.grid.origin().y < -16);
    let used = |layer: &TileLayer| layer.cells.iter().filter(|&&cell| cell != 0).count();
    assert_eq!(tiles(&map).layers[..3].iter().map(used).collect::<Vec<_>>(), [580, 23, 2]);
    assert_eq!(walls(&map).concat().matches('#').count(), 23);
    assert_eq!((map.spawns.len(), map.files.len(), map.warnings), (1, 4, vec![]));

    let refused = [
        ("city/example-city.json", "JSON"),
        ("infinite/orthogonal-infinite.tmj", "JSON"),
        ("hex/map_tests/hexagonal/map.tmx", "hexagonal\""),
    ];
    for (name, cause) in refused {
        assert!(load(&corpus(name)).unwrap_err().to_string().contains(cause));
    }
}
