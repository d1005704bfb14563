//! The commands that the README and the manual print.

use std::{fs, path::Path};

use crate::{
    import::JET,
    support::{FIRE, Folder},
};

const TOWN: &str = r#"<map width="48" height="16" tilewidth="8" tileheight="8"/>"#;

/// The arguments of each `pyrelight` in the page's `sh` blocks.
fn commands(page: &str) -> Vec<String> {
    let page = page.replace("\\\n", " ").replace("{}..$(({} + 100))", "0..100");
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let lines = blocks.flat_map(str::lines).filter(|line| !line.contains("cargo "));
    let calls =
        lines.filter_map(|line| line.split_once("pyrelight")?.1.split(['#', '|', '\'']).next());
    calls.map(String::from).collect()
}

/// The same command with few pixels, frames and particles.
fn shrunk(command: &str) -> String {
    let mut words: Vec<_> = command.split_whitespace().collect();
    let draws = matches!(words.first(), Some(&("render" | "bake")));
    if draws && !words.contains(&"--size") {
        words.extend(["--size", ""]);
    }
    for (flag, small) in [("--size", "32x32"), ("--frames", "0..2"), ("--grid", "2x2")] {
        if let Some(at) = words.iter().position(|&word| word == flag) {
            words[at + 1] = small;
        }
    }
    words.join(" ") + if draws { " --set detail.budget=2000" } else { "" }
}

#[test]
fn every_command_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in pages.filter(|path| path.is_file()).chain([root.join("README.md")]) {
        let folder = Folder::new();
        for scene in ["mine.toml", "my-fire.toml", "torch.toml"] {
            folder.write(scene, FIRE);
        }
        folder.write("yard.toml", "format = 1\nmap.file = 'yard.map'\n[[squad]]\nstart = [0, 0]");
        folder.write("comet.plist", JET);
        folder.write("town.tmx", TOWN);
        for command in commands(&fs::read_to_string(&page).unwrap()) {
            let mut process = folder.command(&shrunk(&command));
            process.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
            let first = command.split_whitespace().next().unwrap_or("view");
            let opens_window = first == "view" || first.ends_with(".toml");
            // Elsewhere there is no way to deny the viewer a display.
            if opens_window && cfg!(not(target_os = "linux")) {
                continue;
            }
            let output = process.output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let status = if opens_window { 3 } else { 0 };
            assert_eq!(output.status.code(), Some(status), "{page:?}: {command}: {said}");
            count += 1;
        }
    }
    assert!(count > 20, "only {count} commands were found");
}
