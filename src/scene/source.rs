//! The text of a scene, and where it came from.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    builtin, foreign, meshes, model_view,
    node::Node,
    syntax,
    words::{choices, did_you_mean},
};
use crate::{
    base::{
        error::{Diagnostic, Error, Result, quoted},
        files,
        image::Image,
    },
    game::terrain::{middle, whole_view},
};

/// The TOML text of a scene, and where it came from.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    /// The file that was read, which may have been in another format.
    pub(super) file: Option<PathBuf>,
    is_converted: bool,
    /// A texture that came out of the file, and the name by which the text knows it.
    pub(super) texture: Option<(String, Arc<Image>)>,
    /// The file that it was read from, if it was not embedded.
    pub(super) texture_file: Option<PathBuf>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) skips_tiles: bool,
}

impl Source {
    /// Text that is in no file. Its paths are relative to the current folder.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: files::tidy(text.into()),
            file: None,
            is_converted: false,
            texture: None,
            texture_file: None,
            warnings: Vec::new(),
            skips_tiles: false,
        }
    }

    /// A TOML file that the caller has read, as an engine's asset system does. Messages name
    /// `path`, and the paths in the text are relative to it.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let path = path.as_ref();
        let text = files::decode_text(bytes).map_err(|error| files::in_file(error, path))?;
        Ok(Self::read_from(path, text))
    }

    /// The built-in scene called `name`, whatever files there are.
    pub fn builtin(name: &str) -> Result<Self> {
        let (name, text) = builtin::scene(name).ok_or_else(|| {
            let names: Vec<_> = builtin::SCENES.iter().map(|&(name, _)| name).collect();
            let message = format!("there is no built-in scene {}", quoted(name));
            Diagnostic::new(message).with_help(format!("there are: {}", names.join(", ")))
        })?;
        Ok(Self::new(name, text))
    }

    /// Reads a scene file or, if there is no such file, takes the built-in scene of that name.
    ///
    /// A Moving AI `.map` or a Tiled map becomes a scene that shows the whole map, a
    /// Particle Designer file one that shows the emitter, and a model one that shows it burning.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        let written = path.to_string_lossy();
        if !path.is_file()
            && let Some((name, text)) = builtin::scene(&written)
        {
            return Ok(Self::new(name, text));
        }
        let path = if path.exists() { path.into() } else { files::resolve("", &written) };
        if !path.exists() {
            return Err(not_found(&path));
        }
        if meshes::is_any_model_path(&path) {
            let file = toml_string(&path.file_name().unwrap_or_default().to_string_lossy());
            let text = model_view::scene_text(&file, &meshes::read(&path, &mut Vec::new())?);
            return Ok(Self { is_converted: true, ..Self::read_from(&path, text) });
        }
        if foreign::is_map(&path) { Self::of_map(&path) } else { Self::of_file(&path) }
    }

    /// Reads a TOML or a Particle Designer file.
    pub(super) fn of_file(path: &Path) -> Result<Self> {
        if !foreign::is_emitter_path(path) {
            return Ok(Self::read_from(path, files::read_text(path)?));
        }
        let foreign::Emitter { toml, texture, texture_file, warnings } = foreign::emitter(path)?;
        let texture = texture.map(|(name, image)| (name, Arc::new(image)));
        Ok(Self {
            is_converted: true,
            texture,
            texture_file,
            warnings,
            ..Self::read_from(path, toml)
        })
    }

    fn read_from(path: &Path, text: String) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self { file: Some(path.into()), ..Self::new(name, text) }
    }

    fn of_map(path: &Path) -> Result<Self> {
        let (grid, has_fires) = if foreign::is_tiled_path(path) {
            let map = foreign::tiled_undrawn(path)?;
            (map.terrain.grid, !map.fires.is_empty())
        } else {
            (foreign::moving_ai(path)?.into_grid(), false)
        };
        let ([x, z], height) = (middle(&grid), whole_view(&grid));
        let file = toml_string(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut text = format!("format = 1\n\n[map]\nfile = {file}\n\n[camera]\n");
        let view = if foreign::is_tiled_path(path) {
            let light = if has_fires { 0.35 } else { 1.0 };
            format!(
                "position = [{x:?}, 50.0, {z:?}]\ntarget = [{x:?}, 0.0, {z:?}]\northo = {height:?}\n\n\
                 [lighting]\nambient = {light:?}\nmoon = 0.0\n{}",
                if has_fires { "" } else { "\n[post]\ntonemap = \"none\"\n" }
            )
        } else {
            let distance = 2.3 * (height + 2.0);
            let (y, south) = ((0.87 * distance).ceil(), z + (0.5 * distance).ceil());
            format!(
                "position = [{x:?}, {y:?}, {south:?}]\ntarget = [{x:?}, 0.0, {z:?}]\nfov = 30.0\n\n\
                 [lighting]\nambient = [0.5, 0.52, 0.6]\nmoon = [0.7, 0.66, 0.56]\n"
            )
        };
        text += &view;
        Ok(Self { is_converted: true, ..Self::read_from(path, text) })
    }

    /// The built-in scene's name, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The TOML text, with every line ending in `\n`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The TOML file that the text may be saved over, if it came from one.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|_| !self.is_converted)
    }

    /// The folder that paths in the text are relative to. The empty path is the current folder.
    pub fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Edited text from the same origin.
    #[must_use]
    pub fn with_text(&self, text: String) -> Self {
        Self {
            name: self.name.clone(),
            text: files::tidy(text),
            file: self.file.clone(),
            is_converted: self.is_converted,
            texture: self.texture.clone(),
            texture_file: self.texture_file.clone(),
            warnings: self.warnings.clone(),
            skips_tiles: self.skips_tiles,
        }
    }

    /// For a scene that is only simulated, as on a server: the pictures of a Tiled map are not
    /// decoded, and so that map is not drawn.
    #[must_use]
    pub fn without_tiles(self) -> Self {
        Self { skips_tiles: true, ..self }
    }

    pub(super) fn tree(&self) -> Result<Node> {
        let label = match &self.file {
            Some(file) if self.is_converted => format!("{} (as TOML)", file.display()).into(),
            Some(file) => file.clone(),
            None => PathBuf::from(&self.name),
        };
        syntax::parse(label, &self.text)
    }
}

fn not_found(path: &Path) -> Error {
    let written = path.to_string_lossy();
    let neighbour = neighbour_of(path);
    if path.extension().is_some() || path.components().count() > 1 {
        let diagnostic = Diagnostic::new("there is no such file").in_file(path);
        return Diagnostic { help: neighbour, ..diagnostic }.into();
    }
    let names: Vec<_> = builtin::SCENES.iter().map(|&(name, _)| name).collect();
    let help = did_you_mean(&written, &names)
        .or_else(|| neighbour_of(&path.with_extension("toml")))
        .or_else(|| choices(&written, &names));
    let message = format!("there is no file or built-in scene called {}", quoted(&written));
    Diagnostic { help, ..Diagnostic::new(message) }.into()
}

/// Suggests a file of a similar name in the same folder.
pub(super) fn neighbour_of(path: &Path) -> Option<String> {
    let mut names: Vec<_> = files::names_in(path.parent()?).collect();
    names.sort();
    did_you_mean(path.file_name()?.to_str()?, &names)
}

fn toml_string(text: &str) -> String {
    let mut string = String::from('"');
    for c in text.chars() {
        if c.is_control() || c == '"' || c == '\\' {
            // Writing to a string cannot fail.
            let _ = write!(string, "\\u{:04x}", u32::from(c));
        } else {
            string.push(c);
        }
    }
    string + "\""
}
