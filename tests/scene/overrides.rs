//! `KEY=VALUE` gives what the same edit to the file gives.

use pyrelight::Source;

use crate::support::*;

#[track_caller]
fn assert_edit(before: &str, overrides: &[&str], after: &str) {
    assert_eq!(content(parse_with(before, overrides)), content(parse(after)));
}

#[test]
fn keys_are_replaced_and_added() {
    assert_edit("format = 1\nseed = 1", &["seed=2", " SEED = 3 "], "format = 1\nseed = 3");
    assert_edit("format = 1", &["post.tonemap=none"], "format = 1\npost.tonemap = 'none'");
    assert_edit(
        "format = 1",
        &["emitter.0.effect=plume"],
        "format = 1\n[[emitter]]\neffect = 'plume'",
    );
    assert_edit(
        EMITTER,
        &["emitter.0.position=[1, 2, 3]", "emitter.0.position.1=5"],
        &format!("{EMITTER}position = [1, 5, 3]"),
    );
    assert_edit(
        LAYER,
        &["effect.e.'a.b'={ rate = 5 }"],
        &format!("{LAYER}[effect.e.'a.b']\nrate = 5"),
    );
}

#[test]
fn short_forms_keep_what_they_said() {
    for (before, edit, after) in [
        ("life = 2", "life.variance=1", "life = { mean = 2, variance = 1 }"),
        ("size = 2", "size.end=1", "size = { start = 2, end = 1 }"),
        ("color = [1, 2, 3]", "color.end=0", "color = { start = [1, 2, 3], end = 0 }"),
        ("shape = 'disc'", "shape.radius=1", "shape = { kind = 'disc', radius = 1 }"),
        ("puff = false", "puff.rate=1", "puff = { rate = 1 }"),
    ] {
        let edit = format!("effect.e.flame.{edit}");
        assert_edit(&format!("{LAYER}{before}"), &[&edit], &format!("{LAYER}{after}"));
    }
}

#[test]
fn a_builtin_effect_is_edited_as_a_copy() {
    let user = "format = 1\n[[emitter]]\neffect = 'plume'\n";
    let plume = Source::open("plume").unwrap();
    let effect = &plume.text()[plume.text().find("[effect.").unwrap()..];
    let edited = format!("{user}{}", effect.replace("100_000", "5"));
    assert_edit(user, &["effect.plume.flame.rate=5"], &edited);
    assert_edit(user, &[], &format!("{user}{effect}"));
}

#[test]
fn errors_name_the_override() {
    for (edit, words) in [
        ("seed", "expected KEY=VALUE"),
        ("=1", "expected KEY=VALUE"),
        ("seed=", "must be a number"),
        ("seed=-1", "`seed` is -1"),
        ("seed.low=1", "not a table"),
        ("post.blom=1", "did you mean `bloom`?"),
        ("post.bloom=0,5", "decimal comma"),
        ("wind=[1, 2", "not valid TOML"),
        ("emitter.2.scale=1", "not an index into a list of 1"),
        ("emitter.1.scale=1", "not an index into a list of 1"),
        ("emitter.scale=1", "count from 0"),
        ("effect.e.flme.rate=1", "did you mean `flame`?"),
        ("effect.plum.flame.rate=1", "did you mean `plume`?"),
    ] {
        let said = refusal(parse_with(&format!("seed = 1\n{LAYER}"), &[edit])).to_string();
        assert!(said.starts_with(&format!("in the override `{edit}`: ")), "{said}");
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn numbers_may_be_typed_loosely() {
    let scene = parse_with(LAYER, &["post.bloom=.5", "post.exposure=2.", "seed=007"]).unwrap();
    assert_eq!((scene.post().bloom, scene.post().exposure, scene.settings().seed), (0.5, 2.0, 7));
}

#[test]
fn an_edit_to_an_effect_that_nothing_burns_gets_a_warning() {
    let torch = "format = 1\n[[emitter]]\neffect = 'torch'";
    let warnings = |edit| parse_with(torch, &[edit]).unwrap().warnings().len();
    assert_eq!(["effect.torch.flame.rate=5", "effect.candle.flame.rate=5"].map(warnings), [0, 1]);
}
