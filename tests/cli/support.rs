use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use pyrelight::Image;
use serde_json::Value;
use tempfile::TempDir;

/// Flame and smoke, small enough to be quick on a software adapter.
pub const FIRE: &str = r#"format = 1
time = 1.0

[camera]
position = [0.0, 0.6, 5.0]
target = [0.0, 0.6, 0.0]
ortho = 2.4

[post]
tonemap = "none"
bloom = 0.0
dither = false

[detail]
lod = false

[[emitter]]
effect = "fire"

[effect.fire.flame]
rate = 400
life = { mean = 0.6, variance = 0.2 }
position = { mean = [0.0, 0.0, 0.0], variance = [0.2, 0.0, 0.2] }
velocity = { mean = [0.0, 1.0, 0.0], variance = [0.1, 0.3, 0.1] }
turbulence = { strength = 1.0 }
size = 0.25
color = [1.0, 0.4, 0.1]
alpha = { start = 0.08, end = 0.0 }

[effect.fire.smoke]
rate = 60
life = 0.8
position = { mean = [0.0, 0.5, 0.0], variance = [0.3, 0.1, 0.3] }
velocity = [0.0, 0.6, 0.0]
size = 0.4
color = [0.05, 0.05, 0.05]
alpha = { start = 0.2, end = 0.0 }
blend = "alpha"
"#;

/// The cell 5,3 is walled in.
pub const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n......\n.@@...\n....@@\n....@.\n";

/// An empty folder but for `fire.toml` and `yard.map`, in which commands run.
pub struct Folder(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "{words:?} is not in:\n{}", self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("fire.toml", FIRE);
        folder.write("yard.map", MAP);
        folder
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pyrelight"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Outcome {
        self.run(line).exits(0)
    }

    /// Runs with only a backend that is not compiled in.
    pub fn without_gpu(&self, line: &str) -> Outcome {
        self.command(line).env("WGPU_BACKEND", "webgpu").output().unwrap().into()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    #[track_caller]
    pub fn image(&self, name: &str) -> Image {
        Image::open(self.path(name)).unwrap()
    }

    /// The sorted names in a subfolder, hidden ones included.
    pub fn names(&self, subfolder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(subfolder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        assert_eq!(self.names(""), ["fire.toml", "yard.map"]);
        assert_eq!((self.text("fire.toml"), self.text("yard.map")), (FIRE.into(), MAP.into()));
    }
}

/// The sum of the differences of every channel.
pub fn distance(a: &Image, b: &Image) -> u64 {
    assert_eq!((a.width(), a.height()), (b.width(), b.height()));
    let pairs = a.pixels().as_flattened().iter().zip(b.pixels().as_flattened());
    pairs.map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
}

pub fn light(image: &Image) -> u64 {
    image.pixels().iter().flat_map(|pixel| &pixel[..3]).map(|&value| u64::from(value)).sum()
}

/// The width of an OpenEXR file, and its pixels.
pub fn read_exr(folder: &Folder, name: &str) -> (usize, Vec<[f32; 4]>) {
    let image = exr::prelude::read_first_rgba_layer_from_file(
        folder.path(name),
        |size, _| (size.width(), vec![[0.0; 4]; size.area()]),
        |(width, pixels), at, (r, g, b, a): (f32, f32, f32, f32)| {
            pixels[at.y() * *width + at.x()] = [r, g, b, a];
        },
    );
    image.unwrap().layer_data.channel_data.pixels
}
