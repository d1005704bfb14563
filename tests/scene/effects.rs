//! What the spellings of a layer mean, and where effects are found.

use pyrelight::{
    Scene,
    effect::{Blend, Curve, Effect, Key, Layer, Shape, Spread, Turbulence},
};

use crate::support::*;

fn layer(keys: &str) -> Layer {
    Effect::from_toml(&format!("{LAYER}{keys}")).unwrap().layers[0].clone()
}

#[test]
fn a_layer_gets_nothing_that_it_does_not_ask_for() {
    let mut expected = Layer::default();
    expected.name = "flame".into();
    assert_eq!(layer(""), expected);
    assert_eq!(layer("turbulence = false\nbounce = false\ntexture = ''"), expected);
    assert_eq!(layer("turbulence = true").turbulence, Some(Turbulence::default()));
}

#[test]
fn the_plume_is_the_benchmark_workload() {
    let flame = Effect::builtin("Plume").unwrap().layers[0].clone();
    let [a, b] = ["torch", "Torch"].map(|name| Effect::builtin(name).unwrap());
    assert!(std::sync::Arc::ptr_eq(&a, &b), "fires of one built-in effect are drawn together");
    assert_eq!((flame.rate, flame.life), (100_000.0.into(), Spread::new(1.0, 0.25)));
    assert_eq!(flame.velocity, Spread::new([0.0, 1.5, 0.0], [0.3, 0.5, 0.3]));
    assert_eq!(flame.color, Curve::linear([1.0, 0.6, 0.15], [0.6, 0.05, 0.0]));
    assert_says(Effect::builtin("plum"), "did you mean `plume`?");
}

#[test]
fn spreads_and_curves() {
    assert_eq!(layer("position.variance = 2").position, Spread::new([0.0; 3], [2.0; 3]));
    assert_eq!(layer("life = { mean = 0.5, variance = 2 }").life, Spread::new(0.5, 2.0));
    assert_eq!(layer("taper = { mean = 0.5, variance = 0 }").taper, 0.5);
    assert_eq!(layer("color = 2").color, [2.0; 3].into());
    assert_eq!(layer("color = [1, 2, 3]").color, [1.0, 2.0, 3.0].into());
    assert_eq!(layer("alpha.end = 0").alpha, Curve::linear(1.0, 0.0));
    let keys = Curve::Keys(vec![
        Key::new(0.0, [1.0, 0.0, 0.0]),
        Key::new(0.5, Spread::new([2.0; 3], [1.0; 3])),
    ]);
    let pairs = "color = [[0, [1, 0, 0]], [0.5, { mean = 2, variance = 1 }]]";
    let tables =
        "color = [{ at = 0, value = [1, 0, 0] }, { at = 0.5, value = { mean = 2, variance = 1 } }]";
    assert_eq!((layer(pairs).color, layer(tables).color), (keys.clone(), keys));
}

#[test]
fn a_burst_alone_has_no_rate() {
    assert_eq!(layer("burst = 5").rate, 0.0.into());
    assert_eq!(layer("burst = 5\nrate = 7").rate, 7.0.into());
}

#[test]
fn layers_keep_their_order_and_their_names() {
    let text = "format = 1\n[effect.E.z]\n[effect.E.'a,\"b\"']\n[effect.E.'=1+1']";
    let effect = Effect::from_toml(text).unwrap();
    let names: Vec<_> = effect.layers.iter().map(|layer| layer.name.as_str()).collect();
    assert_eq!((effect.name.as_str(), names), ("E", vec!["z", "a,\"b\"", "=1+1"]));
}

#[test]
fn an_effect_comes_from_another_file() {
    let folder = Folder::new();
    folder.write("one.toml", "format = 1\nseed = 9\n[effect.a.x]\nlife = 4.5");
    folder.write("two.toml", "format = 1\n[effect.long.x]\nlife = 7.5\n[effect.short.x]");
    // Were emitters followed, this file would lead back to the scene for ever.
    folder.write("none.toml", "format = 1\n[[emitter]]\neffect = 'scene.toml'");
    let open = |effect: &str| {
        Scene::open(
            folder.write("scene.toml", format!("format = 1\n[[emitter]]\neffect = '{effect}'")),
        )
    };
    let scene = open("one.toml").unwrap();
    assert_eq!((scene.time(), scene.settings().seed, scene.files().len()), (5.0, 0, 2));
    assert_eq!(open("two.toml#Long").unwrap().time(), 8.0);
    assert_says(open("two.toml"), "pick one, as in `FILE#long`");
    assert_says(open("two.toml#lung"), "did you mean `long`?");
    assert_says(open("none.toml"), "there is no `[effect.NAME]`");
}

#[test]
fn rust_values_meet_the_same_checks() {
    let check = |edit: fn(&mut Layer)| {
        let mut layer = Layer::default();
        edit(&mut layer);
        Effect::new("e", [layer]).check()
    };
    check(|_| {}).unwrap();
    assert_says(check(|layer| layer.life = f32::NAN.into()), "`life` is NaN");
    assert_says(check(|layer| layer.drag = Spread::new(1.0, -1.0)), "variance of `drag`");
    assert_says(check(|layer| layer.force.variance[2] = f32::INFINITY), "`force` reaches inf");
    assert_says(check(|layer| layer.shape = Shape::line(-1.0)), "`shape.length`");
    assert_says(check(|layer| layer.size = Curve::Keys(Vec::new())), "has 0 keys");
    assert_says(check(|layer| layer.size = Curve::keys([(0.5, 1.0), (0.2, 1.0)])), "must rise");
    assert_says(check(|layer| layer.blend = Blend::Screen), "needs `display = true`");
    assert_says(Effect::new("e", vec![Layer::default(); 33]).check(), "limit of 32");
}
