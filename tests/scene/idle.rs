//! Valid keys that do nothing get a warning at their line.

use pyrelight::Scene;

use crate::support::{EMITTER, LAYER, parse, refusal};

#[test]
fn each_idle_key_is_named() {
    let campfire = "format = 1\n[[emitter]]\n";
    for (text, line, words) in [
        (format!("{campfire}[effect.mine.flame]"), 3, "no emitter burns"),
        (format!("{LAYER}[effect.mine.flame]\n[[emitter]]"), 5, "no emitter burns"),
        (format!("{campfire}[effect.campfire.smoke]\nenabled = false"), 3, "replaces the whole"),
        (format!("{LAYER}burst = 10\nduration = 2"), 6, "without a `rate`"),
        (format!("{EMITTER}loop = true"), 5, "without a `path`"),
        (format!("wind = [1, 0, 0]\n{LAYER}"), 1, "feels the `wind`"),
        (format!("{EMITTER}prop = 'logs'"), 5, "`prop` does nothing"),
        (format!("{EMITTER}[camera]\nposition = [0, 9, 0]\norbit = 5"), 7, "`orbit` does nothing"),
        (format!("{EMITTER}[lighting]"), 5, "`lighting` does nothing"),
    ] {
        let scene = parse(&text).unwrap();
        let [warning] = scene.warnings() else { panic!("{text}: {:?}", scene.warnings()) };
        assert!(warning.message.contains(words), "{text}: {warning:?}");
        assert_eq!(warning.place.as_ref().unwrap().line, line, "{text}");
    }
}

#[test]
fn keys_that_work_get_none() {
    for text in [
        format!("{LAYER}[effect.spare.flame]"),
        format!("{LAYER}burst = 10\nrate = 5\nduration = 2"),
        format!("{EMITTER}loop = false\nprop = false"),
        format!("wind = [1, 0, 0]\n{LAYER}drag = 1"),
        format!("map.size = [9, 9]\n{EMITTER}prop = 'logs'\n[lighting]"),
    ] {
        assert!(parse(&text).unwrap().warnings().is_empty(), "{text}");
    }
    for (name, _) in Scene::builtins() {
        assert!(Scene::open(name).unwrap().warnings().is_empty(), "{name}");
    }
}

#[test]
fn slips_of_toml_get_a_way_out() {
    for (text, words) in [
        (format!("{EMITTER}wind = [1, 0, 0]"), "above the first `[header]`"),
        (format!("{LAYER}life = [0.5, 1.0]"), "variance = 1"),
        (format!("{LAYER}texture = \"art\\flame.png\""), "starts an escape"),
    ] {
        assert!(refusal(parse(&text)).help.unwrap().contains(words), "{text}");
    }
}
