//! Noticing that files have changed. Looking at their paths, instead of holding them open, also
//! follows an editor that saves by renaming.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// The parts of the longest path of a shader, such as `wide/splat/sums.wgsl`.
const SHADER_DEPTH: usize = 3;

/// When a file was last written, and its length; `None` while there is no such file.
type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|file| (file.modified().ok(), file.len()))
}

#[derive(Default)]
pub struct Watcher {
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl Watcher {
    /// Whether any of `files` has changed since the last call. A file that is new to the list
    /// counts as changed, since it may have been written after it was read.
    pub fn poll(&mut self, files: impl IntoIterator<Item = PathBuf>) -> bool {
        let now: BTreeMap<_, _> =
            files.into_iter().map(|file| (file.clone(), stamp(&file))).collect();
        let has_changed = now.iter().any(|(file, stamp)| self.stamps.get(file) != Some(stamp));
        self.stamps = now;
        has_changed
    }

    /// The same for a folder and what is in it, as deep as shaders lie.
    pub fn poll_folder(&mut self, folder: &Path) -> bool {
        let mut paths = vec![folder.to_owned()];
        let mut level = paths.clone();
        for _ in 0..SHADER_DEPTH {
            let entries = level.iter().flat_map(fs::read_dir).flatten().flatten();
            level = entries.map(|entry| entry.path()).collect();
            paths.extend_from_slice(&level);
        }
        self.poll(paths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_renaming_and_removing_are_each_noticed_once() {
        let folder = tempfile::tempdir().unwrap();
        let (file, draft) = (folder.path().join("a.toml"), folder.path().join("a.tmp"));
        let mut watcher = Watcher::default();
        let mut polls = || [(); 2].map(|()| watcher.poll([file.clone()]));
        fs::write(&file, "1").unwrap();
        assert_eq!(polls(), [true, false]);
        fs::write(&file, "12").unwrap();
        assert_eq!(polls(), [true, false]);
        fs::write(&draft, "123").unwrap();
        fs::rename(&draft, &file).unwrap();
        assert_eq!(polls(), [true, false]);
        fs::remove_file(&file).unwrap();
        assert_eq!(polls(), [true, false]);
    }
}
