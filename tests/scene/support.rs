use std::{
    fmt::Debug,
    fs,
    path::{Path, PathBuf},
};

use pyrelight::{Diagnostic, Error, Result, Scene, Source};
use tempfile::TempDir;

/// The start of a scene, after which come the keys of one layer.
pub const LAYER: &str = "format = 1\n[[emitter]]\neffect = 'e'\n[effect.e.flame]\n";
/// The start of a scene, after which come the keys of one emitter.
pub const EMITTER: &str = "format = 1\n[effect.e.flame]\n[[emitter]]\neffect = 'e'\n";

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn parse(text: &str) -> Result<Scene> {
    parse_with(text, &[])
}

pub fn parse_with(text: &str, overrides: &[&str]) -> Result<Scene> {
    let overrides: Vec<_> = overrides.iter().map(|&text| text.to_owned()).collect();
    Scene::parse(&Source::new("test.toml", text), &overrides)
}

/// All that a scene says, without where it came from.
#[track_caller]
pub fn content(scene: Result<Scene>) -> String {
    let all = format!("{:?}", scene.unwrap());
    all[all.find("time:").unwrap()..all.rfind("files:").unwrap()].into()
}

#[track_caller]
pub fn refusal<T: Debug>(result: Result<T>) -> Diagnostic {
    match result {
        Err(Error::Input(diagnostic)) => *diagnostic,
        other => panic!("expected bad input, got {other:?}"),
    }
}

#[track_caller]
pub fn assert_says<T: Debug>(result: Result<T>, words: &str) {
    let said = refusal(result).to_string();
    assert!(said.contains(words), "expected `{words}` in: {said}");
}

/// Loads `marked` without its `‹`, and expects an error at that mark which says `words`.
#[track_caller]
pub fn assert_refused_at_mark(marked: &str, words: &str) {
    let (before, after) = marked.split_once('‹').unwrap();
    let text = format!("{before}{after}");
    let diagnostic = refusal(parse(&text));
    let line = before.matches('\n').count();
    let column = before.rsplit('\n').next().unwrap().chars().count();
    let said = diagnostic.to_string();
    let place = format!("test.toml:{}:{}: ", line + 1, column + 1);
    assert!(said.starts_with(&place) && said.contains(words), "{marked}\n{place}{words}\n{said}");
    assert_eq!(diagnostic.place.unwrap().text, text.lines().nth(line).unwrap_or_default());
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }
}
