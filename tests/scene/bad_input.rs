//! Each kind of mistake, with `‹` at the place that its error must name.

use pyrelight::{Scene, Source};

use crate::support::*;

#[track_caller]
fn check(start: &str, cases: &[(&str, &str)]) {
    for (marked, words) in cases {
        assert_refused_at_mark(&format!("{start}{marked}"), words);
    }
}

#[test]
fn format_and_syntax() {
    check(
        "",
        &[
            ("‹", "start the file with `format = 1`"),
            ("‹seed = 1", "there is no `format`"),
            ("new_key = 1\nformat = ‹2", "format 2 is newer"),
            ("format = ‹0", "`format` is 0"),
            ("format = ‹'1'", "without quotes"),
            ("format = 1\nseed = 1\n‹seed = 2", "duplicate key"),
            ("format = 1\nseed = 1\n‹Seed = 2", "two letter cases"),
            ("format = 1\n‹[emitter]", "double the brackets"),
            ("format = 1\natlas = ‹“a.toml”", "straight quotes"),
            ("format = 1\natlas = \"art\\‹sprites.toml\"", "single quotes"),
        ],
    );
}

#[test]
fn misspelt_keys_and_words_get_a_suggestion() {
    check(
        "format = 1\n",
        &[
            ("‹tickrate = 30", "did you mean `tick_rate`?"),
            ("[[‹emitters]]", "did you mean `emitter`?"),
            ("[post]\n‹quality = 1", "the choices are `exposure`, `bloom`"),
            ("[post]\ntonemap = ‹'flim'", "did you mean `film`?"),
            ("[[emitter]]\neffect = ‹'plum'", "did you mean `plume`?"),
            ("[[squad]]\nstrategy = ‹'least_used'", "did you mean `least-used`?"),
            ("[[prop]]\nsprite = ‹'barel'", "did you mean `barrel`?"),
            ("‹[[prop]]", "has no `sprite`"),
            ("[effect.e]\n‹rate = 5", "[effect.NAME.LAYER]"),
        ],
    );
    check(
        LAYER,
        &[
            ("‹colour = 1", "did you mean `color`?"),
            ("life = { mean = 1, ‹varience = 0.1 }", "did you mean `variance`?"),
            ("size = { ‹strat = 1, end = 0 }", "did you mean `start`?"),
            ("size = { start = 1, ‹variance = 0.1 }", "unknown key `variance`"),
            ("shape = ‹'disk'", "did you mean `disc`?"),
            ("shape = { kind = 'box', ‹radius = 1 }", "unknown key `radius`"),
            ("shape = ‹{ radius = 1 }", "no `kind`"),
        ],
    );
}

#[test]
fn wrong_types() {
    check(
        LAYER,
        &[
            ("rate = ‹'fast'", "`rate` must be a number, not the string `fast`"),
            ("rate = ‹1979-05-27", "not a date"),
            ("enabled = ‹1", "`true` or `false`"),
            ("velocity = ‹1.5", "a list of 3 numbers"),
            ("velocity = ‹[0, 1]", "not a list of 2"),
            ("velocity = [0, ‹true, 0]", "must be a number"),
            ("size = ‹[0.1, 0.2]", "`[at, value]`"),
            ("size = [‹[0, 1, 2]]", "`[at, value]`"),
            ("life = ‹{ start = 1, end = 2 }", "cannot change over life"),
            ("taper = { mean = 0.5, variance = ‹0.1 }", "cannot have a variance"),
            ("turbulence = ‹0.5", "must be a table"),
            ("turbulence.octaves = ‹2.5", "whole number"),
        ],
    );
}

#[test]
fn decimal_commas() {
    check(
        LAYER,
        &[
            ("life = ‹1,5", "decimal comma is not understood; write `1.5`"),
            ("life = { mean = ‹1,5, variance = 0 }", "decimal comma"),
            ("life = ‹'1,5'", "decimal comma"),
            ("velocity = ‹[0,0, 1,5, 0,0]", "decimal comma"),
        ],
    );
}

#[test]
fn numbers_out_of_range() {
    check(
        LAYER,
        &[
            ("life = ‹nan", "`life` is NaN"),
            ("life = ‹-1", "`life` is -1, but must be from 0 to 60"),
            ("force = [0, ‹inf, 0]", "`force` is inf"),
            ("force = [0, 0, ‹1e300]", "`force` is 1e300"),
            ("life = { mean = 1, variance = ‹-0.1 }", "`variance` is -0.1"),
            ("mass = { mean = 1, variance = ‹1 }", "`mass` reaches 0"),
            ("color = { start = [1, ‹-1, 0], end = 0 }", "`color` is -1"),
            ("size = [[0, 1], [0.5, 1], [‹0.5, 2]]", "must rise"),
            ("size = [{ at = ‹1.5, value = 1 }]", "`at` is 1.5"),
            ("axis = ‹[0, 0, 0]", "cannot be zero"),
        ],
    );
    check(
        "format = 1\n[detail]\n",
        &[
            ("lod = { near = ‹50, far = 50 }", "`lod.near` is 50, but must be below `lod.far`"),
            ("lod = { floor = ‹1.5 }", "`floor` is 1.5"),
            ("cull = ‹-0.1", "`cull` is -0.1"),
            ("budget = ‹0", "`budget` is 0"),
        ],
    );
}

#[test]
fn keys_that_contradict_each_other() {
    check(
        LAYER,
        &[
            ("blend = ‹'screen'", "needs `display = true`"),
            ("blend = 'smoke'\ndisplay = ‹true", "cannot have `display = true`"),
            ("blend = 'haze'\ndisplay = ‹true", "cannot have `display = true`"),
        ],
    );
    check(
        EMITTER,
        &[
            ("start = 2\nstop = ‹1", "before `start`"),
            ("path = [{ time = 1 }, { time = ‹1 }]", "must rise"),
            ("path = [{ time = 0 }]\nloop = ‹true", "must last"),
            ("carrier = ‹0", "there is no squad 0"),
            ("grid = { scale_variance = ‹1 }", "`scale` reaches 0"),
            ("position = [1e7, 0, 0]\ngrid = ‹{ count = [2, 1] }", "in one copy, `position`"),
        ],
    );
    check(
        "format = 1\n[camera]\n",
        &[
            ("position = [1, 2, 3]\ntarget = ‹[1, 2, 3]", "the same point"),
            ("keys = [{ time = 2 }, { time = ‹1 }]", "must rise"),
            ("follow = ‹true", "there is no squad 0"),
        ],
    );
}

#[test]
fn maps_and_actors() {
    check(
        "format = 1\n",
        &[
            ("‹[map]", "no `file`, `rows` or `size`"),
            ("[map]\nfile = 'a.map'\nrows = ‹['.']", "not both"),
            ("[map]\nrows = ['...', '.‹x.']", "unknown letter `x`"),
            ("[map]\nrows = ['...', '..‹']", "has 2 cells, but the first has 3"),
            ("[map]\nrows = '''\n  ...\n  ...‹.\n'''", "has 4 cells"),
            ("[map]\nrows = ['...', ‹3]", "list of strings"),
            ("[map]\nrows = ‹[]", "each side must be from 1"),
            ("[map]\nrows = '.'\nlegend.‹ab = {}", "one visible letter"),
            ("[map]\nrows = '.'\nlegend.a.ground = ‹'gras'", "did you mean `grass`?"),
        ],
    );
    check(
        "format = 1\n[map]\nrows = ['..@.', '..@.']\n",
        &[
            ("[[squad]]\nfollowers = 1\nstart = ‹[2, 0]", "cell (2, 0) is in a wall"),
            ("[[squad]]\nfollowers = 1\nstart = ‹[9, 0]", "off the map"),
            ("[[squad]]\nfollowers = ‹4", "more followers (4) than free cells"),
            ("[[squad]]\nfollowers = 1\nroute = [[1, 1], ‹[3, 1]]", "cannot be reached"),
            ("[[squad]]\nstart = [‹0.5, 0]", "whole number"),
            ("[[monster]]\npatrol = [[0, 1], ‹[2, 1]]", "in a wall"),
        ],
    );
}

#[test]
fn a_missing_file_is_blamed_on_the_key_that_names_it() {
    check(LAYER, &[("texture = ‹'no such.png'", "there is no file `no such.png`")]);
    check(
        "format = 1\n",
        &[
            ("map.file = ‹'no such.map'", "there is no file"),
            ("atlas = ‹'no such.toml'", "there is no file"),
            ("[[emitter]]\neffect = ‹'no such.toml'", "there is no file"),
        ],
    );
    let folder = Folder::new();
    folder.write("smoke.png", "");
    let scene = folder.write("a.toml", format!("{LAYER}texture = 'smok.png'"));
    assert_says(Scene::open(scene), "did you mean `smoke.png`?");
    let scene = folder.write("a.toml", format!("{LAYER}texture = 'smoke.png'"));
    assert_says(Scene::open(&scene), "a.toml:5:11: ");
    assert_says(Scene::open(&scene), "not a PNG image");
}

#[test]
fn a_mistake_in_a_named_file_is_blamed_on_that_file() {
    let folder = Folder::new();
    folder.write("yard.map", "type octile\nheight 2\nwidth 2\nmap\n..\n.x\n");
    let scene = folder.write("a.toml", "format = 1\nmap.file = 'yard.map'");
    assert_says(Scene::open(scene), "yard.map:6:2: unknown letter");
    folder.write("fire.toml", format!("{LAYER}life = -1"));
    let scene = folder.write("a.toml", "format = 1\n[[emitter]]\neffect = 'fire.toml'");
    assert_says(Scene::open(scene), "fire.toml:5:8: `life` is -1");
}

#[test]
fn what_cannot_be_opened() {
    let folder = Folder::new();
    folder.write("yard.toml", "format = 1");
    assert_says(Source::open("plum"), "did you mean `plume`?");
    assert_says(Source::open(folder.path().join("yrad.toml")), "did you mean `yard.toml`?");
    assert_says(Source::open(folder.path()), "a folder");
    assert_says(Source::open(folder.write("a.toml", b"format = 1\n# caf\xe9")), "a.toml:2:6: ");
    assert_says(Source::open(folder.write("a.toml", b"\xff\xfe\0\0f\0\0\0")), "UTF-32");
    assert_says(Source::open(folder.write("a.toml", b"\xff\xfef\0o")), "damaged");
    assert_says(Source::open(folder.write("a.toml", b"PK\x03\x04\0\0")), "not a text file");
}

#[test]
fn a_message_carries_no_control_character_from_the_file() {
    for text in ["\"\\u001b[2J\" = 1", "blend = \"\\u001b[2J\"", "texture = \"\\u001b[2J\""] {
        let said = refusal(parse(&format!("{LAYER}{text}"))).to_string();
        assert!(said.contains("[2J") && !said.contains(char::is_control), "{said:?}");
    }
}
