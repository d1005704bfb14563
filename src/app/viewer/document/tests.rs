use std::{fs, sync::Arc};

use pyrelight::{Image, Source, World, effect::Effect, export::write_png, flow::Flow};
use serde_json::json;

use super::{
    Document, Reload,
    curve::{Curve, Form},
    tree::{entries, get, slot},
};
use crate::viewer::job;

const TEXT: &str = r#"# My fire.
format = 1

# The first.
[[emitter]]
effect = "mine"

# The second.
[[emitter]]
effect = "mine"
position = [2, 0, 0] # by the door

[effect.mine.flame]
Rate = 1_000 # births
life = { mean = 0.8, variance = 0.2 }
alpha = [
    [0.0, 0.0], # unseen at birth
    [0.5, 0.3],
]

# Sparks fly.
[effect.mine.sparks]
rate = 5

[post] # last
bloom = 0.1
"#;

fn document(text: &str) -> Document {
    Document::new(Source::new("test", text), Vec::new()).unwrap()
}

fn set(document: &mut Document, key: &str, value: serde_json::Value) -> pyrelight::Result<()> {
    document.edit_effect("mine", |layers| *slot(slot(layers, "flame"), key) = value)
}

fn first_effect(document: &Document) -> Effect {
    let world = World::new(document.scene()).unwrap();
    let first = world.fires().ids().next().unwrap();
    Effect::clone(&world.fires().get(first).unwrap().effect)
}

fn on_disk(text: &str) -> (tempfile::TempDir, std::path::PathBuf, Document) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fire.toml");
    fs::write(&path, text).unwrap();
    let document = Document::new(Source::open(&path).unwrap(), Vec::new()).unwrap();
    (folder, path, document)
}

#[test]
fn an_edit_changes_only_its_own_characters() {
    let mut document = document(TEXT);
    set(&mut document, "rate", json!(250)).unwrap();
    set(&mut document, "life", json!({ "mean": 0.8, "variance": 0.1 })).unwrap();
    set(&mut document, "alpha", json!([[0.0, 0.0], [0.5, 0.4]])).unwrap();
    document.move_fire(1, [0.0, 0.0, 1.5]).unwrap();
    let expected = TEXT
        .replace("1_000", "250")
        .replace("variance = 0.2", "variance = 0.1")
        .replace("0.3]", "0.4]")
        .replace("[2, 0, 0]", "[2, 0, 1.5]");
    assert_eq!(document.source().text(), expected);
    assert_eq!(first_effect(&document).layers[0].rate, 250.0.into());
}

#[test]
fn an_edit_that_changes_nothing_leaves_every_built_in_scene_as_it_is() {
    for (name, _) in pyrelight::Scene::builtins() {
        let mut document = Document::new(Source::open(name).unwrap(), Vec::new()).unwrap();
        document.edit(|_| {}).unwrap();
        assert!(!document.is_modified(), "{name}");
    }
}

#[test]
fn an_invalid_edit_is_turned_down() {
    let mut document = document(TEXT);
    assert!(set(&mut document, "life", json!(1e9)).unwrap_err().to_string().contains("life"));
    assert!(!document.is_modified() && !document.can_undo());
}

#[test]
fn a_drag_is_one_step_of_undo() {
    let mut document = document(TEXT);
    for rate in [200, 300, 400] {
        set(&mut document, "rate", json!(rate)).unwrap();
    }
    document.end_gesture();
    let dragged = document.source().text().to_owned();
    set(&mut document, "drag", json!(2.0)).unwrap();
    document.undo().unwrap();
    assert_eq!(document.source().text(), dragged);
    document.undo().unwrap();
    assert!(!document.is_modified() && !document.can_undo());
    document.redo().unwrap();
    assert_eq!(document.source().text(), dragged);
    set(&mut document, "mass", json!(2.0)).unwrap();
    assert!(!document.can_redo());
}

#[test]
fn fires_come_and_go_with_their_own_comments() {
    let mut document = document(TEXT);
    assert_eq!(document.place_fire("mine", [1.000_04, 0.0, -2.5]).unwrap(), 2);
    document.remove("emitter", 0).unwrap();
    let added = "door\n\n[[emitter]]\neffect = \"mine\"\nposition = [1.0, 0.0, -2.5]\n";
    let expected = TEXT
        .replace("\n# The first.\n[[emitter]]\neffect = \"mine\"\n", "")
        .replace("door\n", added);
    assert_eq!(document.source().text(), expected);
}

#[test]
fn layers_are_added_renamed_muted_and_removed_in_place() {
    let mut document = document(TEXT);
    assert_eq!(document.add_layer("mine", "FLAME", json!({ "rate": 7 })).unwrap(), "FLAME-2");
    document.rename_layer("mine", "flame", "a \"b\".c").unwrap();
    assert!(document.rename_layer("mine", "sparks", "flame-2").is_err());
    document.set_muted("mine", "sparks", true).unwrap();
    let layers = first_effect(&document).layers;
    let states: Vec<_> = layers.iter().map(|layer| (layer.name.as_str(), layer.enabled)).collect();
    assert_eq!(states, [("a \"b\".c", true), ("sparks", false), ("FLAME-2", true)]);
    assert!(document.scene_with(&document.solo_overrides("mine", "sparks")).is_ok());

    document.set_muted("mine", "sparks", false).unwrap();
    document.rename_layer("mine", "a \"b\".c", "flame").unwrap();
    document.remove_layer("mine", "FLAME-2").unwrap();
    assert_eq!(document.source().text(), TEXT);
}

#[test]
fn editing_a_built_in_effect_copies_it_whole() {
    for builtin in super::builtin_effects() {
        let name = &builtin.name;
        for start in [
            "format = 1\n",
            "format = 1\neffect = { other.a = {} }\n",
            "format = 1\n[Effect.b.c]\n",
        ] {
            let mut document =
                document(&format!("{start}[[emitter]]\neffect = \"{name}\" # kept\n"));
            let layer = entries(&builtin.layers).next().unwrap().0;
            document.set_muted(name, layer, true).unwrap();
            let mut expected = Effect::clone(&Effect::builtin(name).unwrap());
            expected.layers[0].enabled = false;
            assert_eq!(first_effect(&document), expected, "{name}");
            assert!(document.defines(name) && document.source().text().contains("# kept"));
        }
    }
}

#[test]
fn a_forked_effect_belongs_to_one_fire() {
    let mut document = document(TEXT);
    assert_eq!(document.fork_effect(1).unwrap(), "mine-2");
    assert_eq!([document.effect_of(0), document.effect_of(1)], ["mine", "mine-2"]);
    assert_eq!(document.layers("mine"), document.layers("mine-2"));
}

#[test]
fn saving_keeps_line_ends_and_leaves_out_overrides() {
    let (_folder, path, _) = on_disk(&TEXT.replace('\n', "\r\n"));
    let mut document = Document::new(Source::open(&path).unwrap(), vec!["seed=9".into()]).unwrap();
    set(&mut document, "rate", json!(250)).unwrap();
    document.save_as(&path).unwrap();
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        TEXT.replace("1_000", "250").replace('\n', "\r\n")
    );
    assert!(!document.is_modified() && !document.changed_on_disk() && document.can_undo());
    assert_eq!(document.scene().settings().seed, 9);
}

#[test]
fn a_copy_in_another_folder_still_finds_its_files() {
    let (folder, path, _) = on_disk(TEXT);
    write_png(folder.path().join("dot.png"), &Image::new(1, 1, vec![[255; 4]]).unwrap()).unwrap();
    fs::write(folder.path().join("other.toml"), "format = 1\n[effect.a.b]").unwrap();
    let text = TEXT.replace("rate = 5", "texture = \"dot.png\"")
        + "[[emitter]]\neffect = \"other.toml#a\"\n";
    fs::write(&path, text).unwrap();
    let mut document = Document::new(Source::open(&path).unwrap(), Vec::new()).unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    document.save_as(&folder.path().join("sub/copy.toml")).unwrap();
    assert_eq!(document.layers("mine").unwrap()["sparks"]["texture"], "../dot.png");
    assert_eq!([document.effect_of(0), document.effect_of(2)], ["mine", "../other.toml#a"]);
    assert_eq!(document.source().name(), "copy");
}

#[test]
fn a_copy_finds_its_models_and_flows_and_still_names_built_in_ones() {
    let (folder, path, mut document) = on_disk(TEXT);
    let file = |name| folder.path().join(name);
    fs::write(file("leaf.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    let mut still = pyrelight::flow::FlowSettings::default();
    (still.cells, still.warm_up, still.duration) = (8, 0.0, 0.05);
    fs::write(file("gas.flow"), Flow::solve(&still).unwrap().to_bytes()).unwrap();
    document.add_model(&file("leaf.obj"), [0.0; 3]).unwrap();
    document.add_collider("mesh", [0.0; 3], 1.0).unwrap();
    set(&mut document, "shape", json!({ "kind": "mesh", "file": "leaf.obj" })).unwrap();
    set(&mut document, "flow", json!({ "table": "gas.flow" })).unwrap();
    fs::create_dir(file("sub")).unwrap();
    document.save_as(&path.with_file_name("sub/copy.toml")).unwrap();
    let text = document.source().text();
    assert_eq!(text.matches("\"../leaf.obj\"").count(), 2);
    assert!(text.contains("\"../gas.flow\"") && text.contains("file = \"wall\""), "{text}");
}

#[test]
fn children_follow_a_renamed_layer() {
    let mut document = document(&TEXT.replace("rate = 5", "parent = { layer = 'flame' }"));
    document.rename_layer("mine", "flame", "blaze").unwrap();
    assert_eq!(document.layers("mine").unwrap()["sparks"]["parent"]["layer"], "blaze");
}

#[test]
fn an_imported_emitter_is_saved_with_its_texture() {
    let folder = tempfile::tempdir().unwrap();
    let (file, dot) = (|name| folder.path().join(name), Image::new(1, 1, vec![[9; 4]]).unwrap());
    write_png(file("dot.png"), &dot).unwrap();
    let emitter = r#"{"maxParticles": 9, "particleLifespan": 1, "textureFileName": "dot.png"}"#;
    fs::write(file("jet.json"), emitter).unwrap();
    fs::write(file("copy-texture.png"), "the user's own").unwrap();
    let mut document = Document::new(Source::open(file("jet.json")).unwrap(), Vec::new()).unwrap();
    let before = first_effect(&document);
    document.save_as(&file("copy.toml")).unwrap();
    assert!(before.layers[0].texture.is_some() && first_effect(&document) == before);
    assert_eq!(fs::read(file("copy-texture.png")).unwrap(), b"the user's own");
}

#[test]
fn a_built_in_texture_is_saved_by_its_name() {
    let (folder, text) =
        (tempfile::tempdir().unwrap(), TEXT.replace("rate = 5", "texture = 'logo'"));
    let mut document = Document::new(Source::new("fire", &text), Vec::new()).unwrap();
    document.save_as(&folder.path().join("fire.toml")).unwrap();
    assert_eq!(document.layers("mine").unwrap()["sparks"]["texture"], "logo");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// A value of each kind that a layer's keys take.
fn random_value(dice: &mut impl FnMut(u32) -> u32) -> (&'static str, serde_json::Value) {
    let mut number = || f64::from(1 + dice(1 << 20)) / 1e6;
    let [a, b, c] = [number(), number(), number()];
    let name = ["=1+1", "a,\"b\"", "fumée 火", "x.y\\z", "# ]\t'"][dice(5) as usize];
    match dice(7) {
        0 => ("rate", json!(dice(100_000))),
        1 => ("life", json!({ "mean": a, "variance": a * b / 2.0 })),
        2 => ("velocity", json!({ "mean": [a, -b, c * 1e-9], "variance": c })),
        3 => ("size", json!({ "start": a, "end": { "mean": b, "variance": b / 3.0 } })),
        4 => ("color", json!([[0.0, [a, b, c]], [c / 2.0, [c, a, b]]])),
        5 => ("shape", json!({ "kind": "cone", "radius": a, "angle": 80.0 * b })),
        _ => (name, json!({ "rate": a })),
    }
}

#[test]
fn any_edited_scene_survives_saving_and_loading() {
    use rand_pcg::{Pcg32, rand_core::Rng};

    for seed in 0..20 {
        let mut random = Pcg32::new(seed, 1);
        let (_folder, path, mut document) = on_disk(TEXT);
        let mut expected = document.layers("mine").unwrap().clone();
        for _ in 0..12 {
            let (key, value) = random_value(&mut |end| random.next_u32() % end);
            let edit = |layers: &mut serde_json::Value| {
                let is_layer = value.get("rate").is_some();
                *slot(if is_layer { layers } else { slot(layers, "flame") }, key) = value.clone();
            };
            edit(&mut expected);
            document.edit_effect("mine", edit).unwrap();
        }
        let edited = first_effect(&document);
        document.save_as(&path).unwrap();
        let loaded = Document::new(Source::open(&path).unwrap(), Vec::new()).unwrap();
        assert_eq!(loaded.layers("mine").unwrap().clone(), expected, "seed {seed}");
        assert_eq!(first_effect(&loaded), edited, "seed {seed}");
        assert!(loaded.source().text().contains("# Sparks fly."), "seed {seed}");
    }
}

#[test]
fn a_reload_never_loses_edits() {
    let (_folder, path, mut document) = on_disk(TEXT);
    fs::write(&path, TEXT.replace("0.1\n", "0.5\n")).unwrap();
    assert_eq!(document.reload(false).unwrap(), Reload::Done);
    assert_eq!(document.scene().post().bloom, 0.5);

    set(&mut document, "rate", json!(250)).unwrap();
    fs::write(&path, TEXT).unwrap();
    assert_eq!(document.reload(false).unwrap(), Reload::Conflict);
    assert!(document.changed_on_disk() && document.source().text().contains("250"));
    assert_eq!(document.reload(true).unwrap(), Reload::Done);
    assert_eq!(document.source().text(), TEXT);
    document.undo().unwrap();
    assert_eq!(*get(&document.layers("mine").unwrap()["flame"], "rate"), 250);
}

#[test]
fn curves_are_read_and_written_in_each_spelling() {
    let spellings = [
        json!(0.5),
        json!({ "mean": 0.5, "variance": 0.1 }),
        json!({ "start": 0.5, "end": { "mean": 1.5, "variance": 0.1 } }),
        json!([[0.0, 0.5], [0.4, { "mean": 1.5, "variance": 0.1 }]]),
        json!([{ "at": 0.2, "value": 0.5 }]),
    ];
    for value in spellings {
        assert_eq!(Curve::read(&value, &json!(1.0)).write(&value), value);
    }
    let grey = Curve::read(&json!({ "End": 0.5 }), &json!([1.0, 0.0, 0.0]));
    assert_eq!(grey.at(0.5).mean, [0.75, 0.25, 0.25]);
}

#[test]
fn keys_stay_in_order_and_within_the_limit() {
    let mut curve = Curve::read(&json!({ "start": 0.0, "end": 1.0 }), &json!(1.0));
    assert_eq!((curve.insert(0.25), curve.insert(0.25), curve.form), (Some(1), None, Form::Keys));
    assert_eq!(curve.keys[1].1.mean, [0.25]);
    curve.slide(1, 7.0);
    assert_eq!(curve.keys[1].0, 0.99);
    (1..20).for_each(|step| _ = curve.insert(f64::from(step) / 20.0));
    set(&mut document(TEXT), "alpha", curve.write(&json!([]))).unwrap();
    (0..20).for_each(|_| curve.remove(0));
    assert_eq!(curve.write(&json!([])), 1.0);
}

const SOLVED: &str = "format = 1
[[emitter]]
effect = 'mine'
[effect.mine.flame]
flow = { table = 'gas' }
[flow.gas]
cells = 16
height = 1.2
warm_up = 0
duration = 0.1
";

fn ridden(document: &Document) -> Arc<Flow> {
    first_effect(document).layers.remove(0).flow.unwrap().table.unwrap()
}

/// The cells across each table that the scene rides until its flow is solved.
fn solve(document: &mut Document) -> Vec<u32> {
    let mut cells = Vec::new();
    job::until(|| {
        if document.poll_solver().unwrap() {
            cells.push(ridden(document).settings().cells);
        }
        document.solver().progress().is_none()
    });
    cells
}

#[test]
fn an_edited_flow_shows_its_last_table_then_a_coarse_one_and_is_solved_only_once() {
    let mut document = document(SOLVED);
    assert_eq!(solve(&mut document), [14, 16]);
    let first = ridden(&document);
    assert_eq!(*first, Flow::solve(first.settings()).unwrap());
    set(&mut document, "rate", json!(250)).unwrap();
    document.end_gesture();
    assert!(solve(&mut document).is_empty());

    document.edit(|values| values["flow"]["gas"]["lift"] = 9.into()).unwrap();
    assert!(Arc::ptr_eq(&ridden(&document), &first));
    assert_eq!((solve(&mut document), ridden(&document).settings().lift), (vec![14, 16], 9.0));
    document.undo().unwrap();
    assert!(Arc::ptr_eq(&ridden(&document), &first) && solve(&mut document).is_empty());
}

#[test]
fn a_flow_that_cannot_be_solved_says_why_until_it_is_mended() {
    let mut document = document(&format!("{SOLVED}obstacles = [{{ size = [9, 1, 9] }}]"));
    solve(&mut document);
    assert!(document.solver().failure().unwrap().to_string().contains("bury the source"));
    document.edit(|values| values["flow"]["gas"]["obstacles"] = json!([])).unwrap();
    solve(&mut document);
    assert!(document.solver().failure().is_none());
}

#[test]
fn a_copy_of_a_built_in_flow_needs_no_solve() {
    for name in ["pool", "oil", "blast"] {
        let mut document = document(&SOLVED.replace("'gas'", &format!("'{name}'")));
        document.fork_flow("mine", name).unwrap();
        assert!(document.source().text().contains(&format!("[flow.my-{name}]\n")));
        assert_eq!(
            document.layers("mine").unwrap()["flame"]["flow"]["table"],
            format!("my-{name}")
        );
        assert_eq!(ridden(&document), Flow::builtin(name).unwrap());
    }
}
