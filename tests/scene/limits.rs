//! Each limit is accepted, and one step past it is refused by name.

use std::fs::File;

use pyrelight::{Scene, limits::*};

use crate::support::*;

#[track_caller]
fn assert_limit(limit: usize, scene: impl Fn(usize) -> String) {
    parse(&scene(limit)).unwrap();
    assert_says(parse(&scene(limit + 1)), &limit.to_string());
}

fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn numbers() {
    assert_limit(MAX_LIFE as usize, |n| format!("{LAYER}life = {n}"));
    assert_limit(MAX_LIFE as usize, |n| {
        format!("{LAYER}life = {{ mean = {}, variance = 1 }}", n - 1)
    });
    assert_limit(MAX_LIFE as usize, |n| {
        format!("{LAYER}life = {}\npuff.amount = 1", n as f32 / 2.0)
    });
    assert_limit(MAX_RATE as usize, |n| format!("{LAYER}rate = {n}"));
    assert_limit(MAX_BURST as usize, |n| format!("{LAYER}burst = {n}"));
    assert_limit(MAX_MAGNITUDE as usize, |n| format!("{LAYER}speed = {n}"));
    assert_limit(MAX_POSITION as usize, |n| format!("{EMITTER}position = [0, 0, {n}]"));
    assert_limit(MAX_TIME as usize, |n| format!("format = 1\ntime = {n}"));
    assert_limit(MAX_TICK_RATE as usize, |n| format!("format = 1\ntick_rate = {n}"));
    assert_limit(MAX_BUDGET as usize, |n| format!("format = 1\ndetail.budget = {n}"));
    assert_eq!(
        parse("format = 1\nseed = 9007199254740993").unwrap().settings().seed,
        (1 << 53) + 1
    );
}

#[test]
fn repeats() {
    parse(&format!("{EMITTER}repeat = {MIN_REPEAT}")).unwrap();
    assert_says(parse(&format!("{EMITTER}repeat = 0.049")), "from 0.05");
    assert_limit(MAX_REPEATS_ALIVE as usize, |n| {
        format!(
            "format = 1\neffect.e.x.life = {}\n[[emitter]]\neffect = 'e'\nrepeat = 0.5",
            n as f32 / 2.0
        )
    });
}

#[test]
fn counts() {
    let layers =
        |effect: usize, count| repeated(count, |layer| format!("[effect.e{effect}.l{layer}]\n"));
    assert_limit(MAX_KEYS, |n| {
        format!("{LAYER}size = [{}]", repeated(n, |at| format!("[0.{at}, 1],")))
    });
    assert_limit(MAX_LAYERS, |n| format!("format = 1\n{}", layers(0, n)));
    assert_limit(MAX_SCENE_LAYERS, |n| {
        let effects = repeated(n.div_ceil(MAX_LAYERS), |index| {
            let layers = layers(index, (n - index * MAX_LAYERS).min(MAX_LAYERS));
            // An effect counts once, however many emitters burn it.
            layers + &format!("[[emitter]]\neffect = 'e{index}'\n").repeat(2)
        });
        format!("format = 1\n{effects}")
    });
    assert_limit(MAX_EMITTERS, |n| {
        format!("{EMITTER}[[emitter]]\neffect = 'e'\ngrid.count = [{}, 1]", n - 1)
    });
    assert_says(
        parse(&format!("{EMITTER}grid.count = [100_000, 100_000]")),
        "10000000000 emitters",
    );
    let path = repeated(11, |time| format!("{{ time = {time} }},"));
    assert_says(parse(&format!("{EMITTER}path = [{path}]\ngrid.count = [1000, 100]")), "waypoints");
    let horde = |count, starts| {
        let monster = |n| format!("[[monster]]\nstart = [{}, 0]\n", n % starts);
        parse(&format!("format = 1\nmap.size = [100, 100]\n{}", repeated(count, monster)))
    };
    horde(3100, 1).unwrap();
    assert_says(horde(3200, 1), "limit of 5000000 cells");
    assert_says(horde(4000, 8), "limit of 5000000 cells");
    let squads = "[[squad]]\nfollowers = 63\n".repeat(MAX_ACTORS / 64 + 1);
    assert_says(parse(&format!("format = 1\n{squads}")), &MAX_ACTORS.to_string());
    assert_says(parse("format = 1\n[[squad]]\nroute = [[9000, 0]]"), "limit of 2048 a side");
    assert_says(parse(&format!("format = 1\nmap.rows = '{}'", ".".repeat(8193))), "8192");
    assert_says(parse(&format!("format = 1\nmap.rows = '''{}'''", ".\n".repeat(8193))), "8192");
}

#[test]
fn carried_fires() {
    let carried = |keys: &str| parse(&format!("{EMITTER}carrier = 0\n{keys}\n[[squad]]"));
    let world = |keys| pyrelight::World::new(&carried(keys).unwrap()).map(drop);
    assert!(world("grid.count = [10, 10]").is_ok());
    assert_says(world("grid.count = [300, 300]"), "limit of 2000000");
    assert_says(carried("velocity = [1, 0, 0]"), "cannot have a `velocity`");
    assert_says(carried("path = [{ time = 1 }]"), "cannot have a `path`");
}

#[test]
fn sizes() {
    let file = Folder::new();
    let huge = file.write("huge.toml", "");
    File::options().write(true).open(&huge).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_says(Scene::open(huge), "limit of 128 MiB");
    assert_says(parse(&"#".repeat(MAX_SCENE_BYTES + 1)), "limit of 8 MiB");
    let commas = "1,".repeat(MAX_SCENE_VALUES);
    assert_says(parse(&format!("format = 1\nwind = [{commas}]")), &MAX_SCENE_VALUES.to_string());
    parse(&format!("format = 1 # {commas}")).unwrap();
    for table in ["[[prop]]\n", "a.b = 1.5\n", "a = {}\n"] {
        assert_says(parse(&table.repeat(MAX_SCENE_TABLES + 1)), "more tables");
    }
}

#[test]
fn nesting() {
    let deep = 50_000;
    assert_says(parse(&format!("wind = {}{}", "[".repeat(deep), "]".repeat(deep))), "limit of 32");
    assert_says(parse(&format!("{}a = 1", "a.".repeat(deep))), "limit of 32");
    refusal(parse_with("format = 1", &[&format!("{}a=1", "a.".repeat(deep))]));
    // Neither dotted keys nor inline tables are too deep here, but their depths multiply.
    let levels = format!("{}1 = {{", "1.".repeat(25)).repeat(25) + &"}".repeat(25);
    assert_says(parse(&format!("a = ['''x'''', {{ {levels} }}]")), "limit of 32");
    let dots = ".[".repeat(40);
    parse(&format!("format = 1 # {dots}\n[effect.\"\\\"{dots}\".'{dots}']")).unwrap();
}
