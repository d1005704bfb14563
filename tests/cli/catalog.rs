use crate::support::{FIRE, Folder};

#[test]
fn every_listed_scene_can_be_copied_and_checked_without_a_gpu() {
    let folder = Folder::new();
    let list = folder.without_gpu("list").exits(0).stdout;
    let names: Vec<_> = list.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"campfire") && names.contains(&"plume"), "{list}");
    for name in names {
        folder.without_gpu(&format!("new {name}")).exits(0);
        folder.without_gpu(&format!("check {name}.toml")).exits(0);
    }
}

#[test]
fn a_new_scene_points_to_its_schema_and_replaces_nothing() {
    let folder = Folder::new();
    folder.run("new fire").exits(2).says("--force");
    folder.run("new tortch -o t.toml").exits(2).says("plume");
    folder.assert_untouched();
    folder.ok("new fire --from plume --force");
    let text = folder.text("fire.toml");
    assert_ne!(text, FIRE);
    let schema = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
    assert_eq!(folder.json(schema), folder.ok("schema").json());
    assert!(folder.json(schema)["properties"]["emitter"].is_object());
}

#[test]
fn a_listed_adapter_can_be_chosen() {
    let folder = Folder::new();
    let list = folder.ok("adapters").stdout;
    let word = list.split_whitespace().next().unwrap();
    folder.ok(&format!("simulate fire.toml --stats s.json --adapter {word}"));
    assert!(list.starts_with(folder.json("s.json")["adapter"].as_str().unwrap()));
    folder.run("render fire.toml --adapter abacus").exits(3).says(word);
}

#[test]
fn completions_know_the_commands() {
    let script = Folder::new().ok("completions bash").stdout;
    assert!(script.contains("bake") && script.contains("--supersample"));
}

#[test]
fn the_manual_names_every_option() {
    let manual =
        include_str!("../../docs/commands.md").to_owned() + include_str!("../../docs/baking.md");
    let script = Folder::new().ok("completions bash").stdout;
    let words = script.split(|c: char| !c.is_alphanumeric() && c != '-');
    let missing: Vec<_> = words.filter(|it| it.starts_with("--") && !manual.contains(it)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn a_file_with_the_name_of_a_built_in_scene_is_not_taken_for_it() {
    let folder = Folder::new();
    folder.write("torch", "not a scene");
    folder.write("camp", "not a scene");
    folder.ok("new torch");
    folder.ok("check torch.toml");
    assert!(folder.ok("simulate --time 0 --actors -").stdout.contains("leader"));
}

#[test]
fn a_fire_is_made_from_its_size_and_power() {
    let folder = Folder::new();
    folder.without_gpu("new pan --diameter 0.5 --power 80").exits(0);
    assert!(folder.text("pan.toml").contains("0.5 m across at 80 kW"));
    folder.without_gpu("check pan.toml --set effect.fire.flame.rate=9").exits(0);
    folder.run("new other --diameter 0.5").exits(2).says("--power");
    folder.run("new other --diameter 500 --power 1").exits(2).says("diameter");
}

#[test]
fn a_solved_flow_is_cached_and_a_damaged_cache_is_solved_again() {
    let folder = Folder::new();
    let flow = "[flow.f]\ncells = 8\nwarm_up = 0.2\nduration = 0.5\n";
    let text =
        format!("format = 1\n{flow}[[emitter]]\neffect = 'e'\n[effect.e.l]\nflow.table = 'f'");
    folder.write("flow.toml", text);
    let simulate = || {
        let mut command = folder.command("simulate flow.toml --time 1 --particles -");
        let output = command.env("PYRELIGHT_CACHE", folder.path("cache")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    let solved = simulate();
    let [name] = &folder.names("cache/flows")[..] else {
        panic!("{:?}", folder.names("cache/flows"))
    };
    let name = format!("cache/flows/{name}");
    let table = folder.bytes(&name);
    assert_eq!(simulate(), solved);
    folder.write(&name, &table[..table.len() / 2]);
    assert_eq!(simulate(), solved);
    assert_eq!(folder.bytes(&name), table);
}

#[test]
fn check_refuses_a_frame_that_render_would() {
    let folder = Folder::new();
    let layer = "rate = 1e6\nsize = 50\nblend = 'alpha'";
    folder.write(
        "huge.toml",
        format!("format = 1\n[[emitter]]\neffect = 'e'\n[effect.e.l]\n{layer}"),
    );
    let change = "--set detail.lod=false";
    folder
        .without_gpu(&format!("check huge.toml {change}"))
        .exits(2)
        .says("huge.toml")
        .says("limit");
    folder.run(&format!("render huge.toml {change}")).exits(2).says("limit");
}

#[test]
fn a_scene_is_started_from_a_model() {
    let folder = Folder::new();
    folder.write("door.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    folder.without_gpu("new door --from door.obj").exits(0);
    assert!(folder.text("door.toml").contains("burn = true"));
    folder.without_gpu("check door.toml").exits(0);
    folder.run("new ../door --from door.obj").exits(2).says("model's folder");
}
