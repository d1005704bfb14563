//! Files as people save and type them.

use pyrelight::{Lod, Scene, Source, grid::Cell};

use crate::support::*;

const CLEAN: &str = r#"format = 1
# Feu à l'âtre
[detail]
sampling = "random"
budget = 1000
[[emitter]]
effect = "fire"
position = [1.0, 0.0, 2.0]
prop = "brazier"
[effect.fire.flame]
life = { mean = 2.0, variance = 1.0 }
shape = { kind = "disc", radius = 1.0 }
[map]
rows = """
.G
@T
"""
"#;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let (folder, clean) = (Folder::new(), content(parse(CLEAN)));
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let variants = [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', " \t\n").into(),
        format!("\n\n{CLEAN}\n\n").into(),
        CLEAN.trim_end().into(),
        CLEAN.replace(".0", "").into(),
        CLEAN.replace("1000", "1e3").replace("format = 1", "format = 1.0").into(),
    ];
    for (index, bytes) in variants.iter().enumerate() {
        assert_eq!(content(Scene::open(folder.write("Été 1/a b.TOML", bytes))), clean, "{index}");
    }
    assert_eq!(content(parse(&marked)), clean);
}

#[test]
fn keys_names_and_words_match_in_any_case() {
    let shouted = CLEAN.to_uppercase().replace("FIRE.FLAME", "fire.flame").replace("@T", "@t");
    assert_eq!(content(parse(&shouted)), content(parse(CLEAN)));
    assert_eq!(Scene::open("PLUME").unwrap().name(), "plume");
}

#[test]
fn paths_are_relative_to_their_file_and_forgive_backslashes_and_case() {
    let folder = Folder::new();
    let map =
        folder.write("Cartes été/Yard.MAP", "type octile\r\nheight 1\r\nwidth 2\r\nmap\r\n.@");
    let file = folder.write("scenes/a.toml", "format = 1\nmap.file = '..\\cartes ÉTÉ\\yard.map'");
    let scene = Scene::open(&file).unwrap();
    let grid = scene.grid().unwrap();
    assert!(grid.is_open(Cell::new(0, 0)) && !grid.is_open(Cell::new(1, 0)));
    let files: Vec<_> = scene.files().iter().map(|file| file.canonicalize().unwrap()).collect();
    assert_eq!(files, [file.canonicalize().unwrap(), map.canonicalize().unwrap()]);
}

#[test]
fn a_legend_changes_what_is_solid_in_a_map_file() {
    let folder = Folder::new();
    folder.write("a.map", "type octile\nheight 1\nwidth 2\nmap\nW@");
    let file =
        folder.write("a.toml", "format = 1\nmap = { file = 'a.map', legend.W.solid = false }");
    let scene = Scene::open(file).unwrap();
    assert_eq!([0, 1].map(|x| scene.grid().unwrap().is_open(Cell::new(x, 0))), [true, false]);
}

#[test]
fn only_a_toml_file_may_be_saved_over() {
    let folder = Folder::new();
    let file = folder.write("plume.toml", "format = 1");
    let edited = Source::open(&file).unwrap().with_text("format = 1\nseed = 5".into());
    assert_eq!((edited.path(), edited.folder()), (Some(file.as_path()), folder.path()));
    assert_eq!(Scene::parse(&edited, &[]).unwrap().settings().seed, 5);
    assert_eq!(Source::open("plume").unwrap().path(), None);

    let map = folder.write("it's a yard.Map", "type octile\nheight 1\nwidth 3\nmap\n.@.\n");
    let source = Source::open(map).unwrap();
    assert_eq!((source.path(), source.name()), (None, "it's a yard"));
    assert_eq!(Scene::parse(&source, &[]).unwrap().grid().unwrap().width(), 3);
}

#[test]
fn every_builtin_scene_loads_cleanly_and_is_described() {
    for (name, description) in Scene::builtins() {
        let scene = Scene::open(name).unwrap_or_else(|error| panic!("{error}"));
        assert!(scene.warnings().is_empty() && scene.files().is_empty(), "{name}");
        assert!(description.ends_with('.'), "{name}: {description}");
    }
}

#[test]
fn the_three_kinds_of_lod() {
    let lod =
        |value| parse(&format!("format = 1\ndetail.lod = {value}")).unwrap().settings().detail.lod;
    assert_eq!(lod("false"), Lod::Off);
    assert_eq!(lod("'screen'"), Lod::Screen);
    assert_eq!(lod("{ near = 1, far = 2, floor = 0.5 }"), Lod::linear(1.0, 2.0, 0.5));
}

#[test]
fn the_default_time_finds_the_scene_burning() {
    let time = |keys: &str| parse(&format!("{LAYER}{keys}")).unwrap().time();
    assert_eq!(time("life = { mean = 2, variance = 0.5 }"), 3.0);
    assert_eq!(time("burst = 10\nlife = 3"), 1.0);
    assert_eq!(parse(&format!("{EMITTER}start = 10")).unwrap().time(), 12.0);
    assert_eq!(parse(&format!("{EMITTER}stop = 0.5")).unwrap().time(), 0.5);
    assert_eq!(parse(&format!("time = 0.25\n{EMITTER}")).unwrap().time(), 0.25);
}

#[test]
fn an_effect_that_nothing_burns_is_a_warning() {
    let scene = parse("format = 1\n[effect.e.flame]").unwrap();
    assert!(scene.warnings()[0].message.contains("no emitter"));
}
