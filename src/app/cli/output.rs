//! Where results go: checked before the work starts, and written whole.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{self, Path, PathBuf},
};

use pyrelight::{Diagnostic, Error, Result, Source, export};

use super::{interrupt, terminal};

/// The files that one command reads and writes, which must all be different.
pub struct Outputs {
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

/// A file that could be written when the command began, or standard output for `-`.
pub struct Output(PathBuf);

impl Outputs {
    /// No output may overwrite one of `inputs`.
    pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().map(|path| canonical_path(path.as_ref())).collect();
        Self { inputs, claimed: Vec::new() }
    }

    /// Reserves `path`, and checks that it can be written.
    pub fn claim(&mut self, path: &Path) -> Result<Output> {
        let output = self.check_distinct(path)?;
        self.claimed.push(canonical_path(path));
        if !output.is_stdout() {
            interrupt::deferred(|| export::check_writable(path))?;
            terminal::must_finish();
        }
        Ok(output)
    }

    pub fn claim_if(&mut self, path: Option<&PathBuf>) -> Result<Option<Output>> {
        path.map(|path| self.claim(path)).transpose()
    }

    /// Claims the path after a flag such as `--stats`, and refuses one that names a scene. Such a
    /// flag reads like a switch, so `render --stats fire.toml` is an easy mistake.
    pub fn claim_data(&mut self, path: &Path) -> Result<Output> {
        if is_source(path) {
            self.check_distinct(path)?;
            let diagnostic =
                Diagnostic::new("this names a scene or one of its files, not an output");
            let help =
                "put the output's name after the flag, as in `scene.toml --stats counts.json`";
            return Err(diagnostic.in_file(path).with_help(help).into());
        }
        self.claim(path)
    }

    pub fn claim_data_if(&mut self, path: Option<&PathBuf>) -> Result<Option<Output>> {
        path.map(|path| self.claim_data(path)).transpose()
    }

    /// Claims a file that may exist only if `force` is set.
    pub fn claim_new(&mut self, path: &Path, force: bool) -> Result<Output> {
        self.check_distinct(path)?;
        if !force && path.symlink_metadata().is_ok() {
            let diagnostic = Diagnostic::new("the file already exists").in_file(path);
            return Err(diagnostic.with_help("add `--force` to replace it").into());
        }
        self.claim(path)
    }

    /// Checks only that `path` is no input and no other output. It suits one of many files in a
    /// folder that is known to be writable.
    pub fn check_distinct(&self, path: &Path) -> Result<Output> {
        let file = canonical_path(path);
        let clash = if self.inputs.contains(&file) {
            "the output would overwrite a file that this command reads"
        } else if self.claimed.contains(&file) {
            "two outputs would go to the same place"
        } else {
            return Ok(Output(path.into()));
        };
        Err(Diagnostic::new(clash).in_file(path).with_help("choose another name").into())
    }
}

impl Output {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.stream(|file| file.write_all(bytes.as_ref()).map_err(|error| self.failed(error)))
    }

    pub fn write_json(&self, value: &serde_json::Value) -> Result<()> {
        self.write(format!("{value:#}\n"))
    }

    /// Writes content that is made as it is written.
    pub fn stream(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        terminal::ignore_closed_pipe(if self.is_stdout() {
            let mut stdout = BufWriter::new(io::stdout().lock());
            write(&mut stdout).and_then(|()| stdout.flush().map_err(|error| self.failed(error)))
        } else {
            interrupt::deferred(|| export::write_atomic_with(&self.0, write))
        })
    }

    /// Adds this output's name to `error`.
    pub fn failed(&self, error: io::Error) -> Error {
        Error::io(&self.0, error)
    }

    fn is_stdout(&self) -> bool {
        self.0 == Path::new("-") || self.0 == Path::new("/dev/stdout")
    }
}

/// Writes files that are of no use without one another: all of them, or none.
pub fn write_together(files: &[(&Output, &[u8])]) -> Result<()> {
    let (printed, stored): (Vec<_>, Vec<_>) =
        files.iter().copied().partition(|(output, _)| output.is_stdout());
    let stored = stored.into_iter().map(|(output, bytes)| (output.path(), bytes));
    terminal::ignore_closed_pipe(interrupt::deferred(|| export::write_all_atomic(stored)))?;
    printed.into_iter().try_for_each(|(output, bytes)| output.write(bytes))
}

/// The extension in lower case, or an empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Fails unless `path` ends in one of `extensions`.
pub fn require_extension(path: &Path, extensions: &[&str]) -> Result<()> {
    if extensions.contains(&extension(path).as_str()) {
        return Ok(());
    }
    let message = format!("the name of this output must end in .{}", extensions.join(" or ."));
    Err(Diagnostic::new(message).in_file(path).into())
}

fn is_source(path: &Path) -> bool {
    match extension(path).as_str() {
        "toml" | "map" | "scen" | "tmx" | "tmj" | "tsx" | "pex" | "plist" | "png" => true,
        "obj" | "gltf" | "glb" | "flow" | "tsj" | "tx" | "tj" => true,
        "jpg" | "jpeg" | "bmp" | "gif" | "webp" => true,
        "json" | "xml" => path.is_file() && Source::open(path).is_ok(),
        _ => Source::builtin(&path.to_string_lossy()).is_ok(),
    }
}

/// One spelling for all the paths of a file, whether or not it exists yet.
fn canonical_path(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let in_real_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    fs::canonicalize(&path).ok().or_else(in_real_folder).unwrap_or(path)
}
