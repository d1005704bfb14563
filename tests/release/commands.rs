//! Every command, flag and choice of 0.1.0, at tiny sizes, and the output that scripts read.

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::files::frozen;

const FIRE: &str = "format = 1\ntime = 1\n[[emitter]]\neffect = 'e'\n\
                    [effect.e.flame]\nrate = 200\nvelocity = [0, 1, 0]\nsize = 0.3\n";
const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n....\n..@.\n";
const SCENARIO: &str = "version 1\n0\tyard.map\t4\t2\t0\t0\t3\t0\t3\n";
/// The flags that every command which draws has.
const SHARED: &str =
    "fire.toml --seed 2 --set post.bloom=0 --size 16x16 --draw auto --shaders SHADERS";
const STATS: &str = "adapter backend born_per_second alive drawn budget_share slots pool_bytes \
                     gpu_bytes ticks dispatches draws";

/// A folder of small inputs, in which commands run.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in [("fire.toml", FIRE), ("yard.map", MAP), ("yard.scen", SCENARIO)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        for name in ["jet.pex", "spark.png"] {
            fs::copy(frozen("import").join(name), folder.path().join(name)).unwrap();
        }
        fs::create_dir(folder.path().join("out")).unwrap();
        Self(folder)
    }

    /// Runs `line`, split at spaces and with no display. Returns its output, then its messages.
    #[track_caller]
    fn exits(&self, status: i32, line: &str) -> [String; 2] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pyrelight"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        // Shaders suit one version only, so the flag is given today's.
        let shaders = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");
        let words = line.split_whitespace().map(|word| word.replace("SHADERS", shaders));
        let output = command.args(words).current_dir(&self.0).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {texts:?}");
        texts
    }

    #[track_caller]
    fn prints(&self, line: &str) -> String {
        let [output, _] = self.exits(0, line);
        output
    }

    /// `files` are parted by spaces.
    #[track_caller]
    fn writes(&self, line: &str, files: &str) {
        self.exits(0, line);
        for file in files.split_whitespace() {
            let size = fs::metadata(self.0.path().join(file)).map_or(0, |found| found.len());
            assert!(size > 0, "{line}: no {file}");
        }
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// `--adapter`, with the backend of the best adapter.
    fn adapter_flag(&self) -> String {
        let adapters = self.prints("adapters");
        let best = adapters.lines().next().unwrap();
        let is_used = |backend: &&str| best.contains(&format!("({backend})"));
        format!(
            "--adapter {}",
            ["vulkan", "metal", "dx12", "gl"].into_iter().find(is_used).unwrap()
        )
    }
}

/// `paths` are parted by spaces, and their parts by slashes.
#[track_caller]
fn assert_has_keys(json: &str, paths: &str) {
    let value: Value = serde_json::from_str(json).unwrap();
    for path in paths.split_whitespace() {
        assert!(value.pointer(&format!("/{path}")).is_some(), "no {path} in {json}");
    }
}

#[test]
fn render() {
    let folder = Folder::new();
    let all = format!("{SHARED} {} --time 1 --overlays --stats s.json", folder.adapter_flag());
    folder.writes(&format!("render {all} --show fire"), "pyrelight.png");
    assert_has_keys(&folder.text("s.json"), STATS);
    for (flags, files) in [
        ("--output a.exr --draw splat", "a.exr"),
        ("-o a.gif --loop 0.2 --fps 10 --draw quads", "a.gif"),
        ("-o a.apng --frames 5..7 --alpha straight", "a.apng"),
        ("--frames 5..7 --resume --alpha premultiplied", "pyrelight-frames/00006.png"),
        ("-o linear --frames 5..6 --exr", "linear/00005.exr"),
        ("-o b.png --show importance", "b.png"),
        ("-o c.png --show curvature", "c.png"),
        ("-o d.png --show lod", "d.png"),
        ("-o e.png --show overdraw", "e.png"),
    ] {
        folder.writes(&format!("render fire.toml --size 16x16 {flags}"), files);
    }
}

#[test]
fn simulate() {
    let folder = Folder::new();
    let dumps = "--particles p.csv --actors a.jsonl --stats s.json --set squad.0.start=[0,0]";
    folder.prints(&format!("simulate {SHARED} {} --time 0.5 {dumps}", folder.adapter_flag()));
    let header = "id,emitter,layer,age,life,x,y,z,vx,vy,vz,size,r,g,b,alpha,weight";
    assert_eq!(folder.text("p.csv").lines().next(), Some(header));
    let keys = "tick actors/0/id actors/0/role actors/0/cell/1 actors/0/x actors/0/y";
    assert_has_keys(folder.text("a.jsonl").lines().last().unwrap(), keys);
    assert_has_keys(&folder.text("s.json"), STATS);
    assert_has_keys(&folder.prints("simulate yard.map --time 0 --actors -"), "tick actors");
}

#[test]
fn bench() {
    let folder = Folder::new();
    let flags = "--frames 1 --time 1 --json --trace t.json --stats s.json";
    let report = folder.prints(&format!("bench {SHARED} {} {flags}", folder.adapter_flag()));
    let keys = "scene size frames frame_ms frame_ms_range passes timer";
    assert_has_keys(&report, &format!("{STATS} {keys}"));
    assert_has_keys(&folder.text("t.json"), "traceEvents/0/dur");
    assert_has_keys(&folder.text("s.json"), STATS);
    // Timing every built-in scene takes minutes, so this stops where it asks for the adapter.
    let [_, messages] = folder.exits(3, "bench --all --frames 1 --adapter no-such-adapter");
    assert!(messages.contains("no-such-adapter"), "{messages}");
}

#[test]
fn bake() {
    let folder = Folder::new();
    let flags = "-o a.png --grid 2x1 --loop 1 --padding 1 --supersample 2 --alpha premultiplied \
                 --keep-camera --motion m.png --sidecar side.json --stats s.json";
    folder.writes(&format!("bake {SHARED} {} {flags}", folder.adapter_flag()), "a.png m.png");
    assert_has_keys(&folder.text("s.json"), STATS);
    let within = |table: &str, keys: &str| {
        keys.split_whitespace().map(|key| format!("{table}/{key} ")).collect::<String>()
    };
    let frame = "frame/x rotated trimmed spriteSourceSize/w sourceSize/w pivot/x duration";
    let meta = "app version image format size/w scale columns rows padding fps loop \
                premultipliedAlpha metresPerPixel motion/image motion/scale";
    let keys = within("frames/fire_0001", frame) + &within("meta", meta) + "animations/fire/1";
    assert_has_keys(&folder.text("side.json"), &keys);
    let linear = "bake fire.toml --output b.exr --grid 1x1 --size 16x16 --alpha straight";
    folder.writes(linear, "b.exr b.json");
}

#[test]
fn path_and_compare() {
    let folder = Folder::new();
    for method in ["shortest", "astar", "line", "diagonal"] {
        let answer = folder.prints(&format!("path yard.map --from 0,0 --to 3,0 --method {method}"));
        assert_eq!(answer, "length 3.00000000\ncells 0,0 1,0 2,0 3,0\n");
    }
    assert_eq!(folder.prints("path yard.map --scen yard.scen"), "0,0\t3,0\t3.00000000\n");
    let json = folder.prints("path yard.map --from 0,0 --to 1,1 --json -o a.png");
    assert_has_keys(&json, "cells/1/1 length");
    folder.exits(1, "path yard.map --from 0,1 --to 3,1 --method line --output b.png");

    folder.writes("compare a.png a.png -o same.png", "same.png");
    folder.exits(1, "compare a.png b.png");
    let errors = folder.prints("compare a.png b.png --max 1 --json --output heat.png");
    assert_has_keys(&errors, "lit_mean mean");
}

#[test]
fn import_new_and_check() {
    let folder = Folder::new();
    folder.writes("import jet.pex --y-up", "jet.toml jet-texture.png");
    folder.writes("import jet.pex -o jet.toml --y-down --force", "jet.toml");
    folder.writes("import jet.pex --output out", "out/jet.toml");
    folder.writes("new torch", "torch.toml pyrelight.schema.json");
    folder.writes("new candle -o wick.toml", "wick.toml");
    folder.writes("new beacon --from bonfire --output wick.toml --force", "wick.toml");
    let report = folder.prints("check jet.toml jet.pex wick.toml yard.map yard.scen --set seed=1");
    assert_eq!(report.matches(": ok\n").count(), 5);
    folder.exits(2, "check missing.toml");
}

#[test]
fn commands_that_describe_the_program() {
    let folder = Folder::new();
    assert!(folder.prints("list").lines().any(|line| line.starts_with("campfire ")));
    assert_has_keys(&folder.prints("schema"), "properties/emitter");
    let shells = ["bash", "elvish", "fish", "powershell", "zsh"];
    let others = ["--version", "-V", "--help", "-h", "help", "help render", "render --help"];
    for line in
        shells.map(|shell| format!("completions {shell}")).iter().map(|it| &**it).chain(others)
    {
        assert!(folder.prints(line).contains("pyrelight"), "{line}");
    }
}

/// Status 3 shows that the flags were accepted, since bad usage is 2. Only on Linux can a test deny
/// the viewer a display.
#[test]
#[cfg(target_os = "linux")]
fn view() {
    let folder = Folder::new();
    for command in ["", "view"] {
        let line = format!("{command} {SHARED} --adapter any --target-fps 30");
        let [_, messages] = folder.exits(3, &line);
        assert!(messages.contains("pyrelight render"), "{messages}");
    }
}
