use crate::support::{FIRE, Folder, MAP};

#[test]
fn a_fault_in_a_scene_is_shown_in_its_line() {
    let folder = Folder::new();
    folder.write("bad.toml", FIRE.replace("rate = 400", "rtae = 400"));
    for command in ["render bad.toml -o f.png", "check bad.toml", "bench bad.toml", "bad.toml"] {
        let outcome = folder.without_gpu(command).exits(2);
        outcome.says("bad.toml:21:1").says("21 | rtae = 400").says("^^^^").says("`rate`");
    }
    assert!(!folder.path("f.png").exists());
}

#[test]
fn check_goes_on_after_a_bad_file() {
    let folder = Folder::new();
    folder.write("short.map", MAP.replace(".@@...", ".@@"));
    folder.write("bad.SCEN", "version 1\n0 yard.map 6 4 0 0 one 1 1\n");
    folder
        .write("wall.toml", "format = 1\n[map]\nfile = \"yard.map\"\n[[squad]]\nstart = [1, 1]\n");
    let outcome =
        folder.without_gpu("check short.map bad.SCEN wall.toml gone.toml yard.map fire.toml");
    let outcome = outcome.exits(2).says("short.map:6").says("bad.SCEN:2").says("wall.toml:5");
    assert_eq!(outcome.says("gone.toml").stdout, "yard.map: ok\nfire.toml: ok\n");
}

#[test]
fn what_pasting_adds_to_a_scene_is_named() {
    let folder = Folder::new();
    folder.write("space.toml", "format =\u{a0}1\n");
    folder.write("fence.toml", "```toml\nformat = 1\n```\n");
    folder.run("check space.toml fence.toml").exits(2).says("no-break").says("Markdown fence");
}

#[test]
fn bad_usage_names_its_cause() {
    let folder = Folder::new();
    for (line, cause) in [
        ("render --size 0x10", "from 1 to"),
        ("render --size 99999x10", "limit of 8192"),
        ("render --time -1", "from 0 to"),
        ("render --time nan", "from 0 to"),
        ("render --time 1,5", "decimal point"),
        ("render --frames 5..5", "empty"),
        ("render --frames 0..4000000000", "limit"),
        ("render -o f.jpg", ".png, .exr, .gif or .apng"),
        ("render -o f.png --frames 0..2", "a folder"),
        ("render -o f.gif", "--loop"),
        ("render -o f.gif --loop 1 --fps 60", "at most 50"),
        ("render -o f.gif --loop 100", "limit"),
        ("render --set post.blom=1", "`bloom`"),
        ("render plum", "`plume`"),
        ("rendr", "`render`"),
        ("simulate", "--particles"),
    ] {
        folder.without_gpu(line).exits(2).says(cause);
    }
    folder.assert_untouched();
}

#[test]
fn with_no_adapter_it_says_what_to_install() {
    let folder = Folder::new();
    let frames = "render -o out --frames 0..2";
    for line in ["render", frames, "bench", "bake -o f.png", "simulate --particles p", "adapters"] {
        folder.without_gpu(line).exits(3).says("install");
    }
    folder.assert_untouched();
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_names_render() {
    let folder = Folder::new();
    for line in ["", "fire.toml", "view fire.toml"] {
        let mut command = folder.command(line);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        crate::support::Outcome::from(command.output().unwrap()).exits(3).says("render");
    }
}

#[test]
fn control_characters_in_a_file_do_not_reach_the_terminal() {
    let folder = Folder::new();
    folder.write("raw.toml", "format = 1\n\u{1b}[2J\u{9b}\u{7} = 1\n");
    folder.write("escaped.toml", "format = 1\n[[emitter]]\neffect = \"\\u001b[2J\\u009b\\r\"\n");
    folder.write("raw.map", MAP.replace(".@@...", ".\u{1b}[2J."));
    for file in ["raw.toml", "escaped.toml", "raw.map"] {
        let message = folder.run(&format!("check {file}")).exits(2).stderr;
        assert!(message.chars().all(|c| c == '\n' || !c.is_control()), "{message:?}");
    }
}

#[test]
fn a_command_that_is_misspelt_or_misplaced_is_named() {
    let folder = Folder::new();
    folder.run("chek fire.toml").exits(2).says("did you mean `check`?");
    folder.run("rendr torch -o f.png").exits(2).says("did you mean `render`?");
    folder.run("--seed 3 render torch").exits(2).says("write `render` first");
}
