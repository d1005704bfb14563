//! Shader sources: plain concatenation, under a header of constants that picks a variant.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use naga::valid::Capabilities;

use crate::base::{
    error::{Diagnostic, Error, Result},
    layout::{constant, constants},
};

/// Texels in a row of a [`Table`](super::Table).
pub(super) const TABLE_ROW_TEXELS: u32 = 2048;

/// WGSL files that are compiled together.
pub(crate) struct Program {
    pub name: &'static str,
    /// Each file's name and text, from [`shader_files!`].
    pub files: &'static [(&'static str, &'static str)],
    /// The `bool` constants that a [`Variant`] may set.
    pub flags: &'static [&'static str],
    /// Those of `flags` that only save time when they are off. Precompiling sets them all, which
    /// spares compiling each mix.
    pub general: &'static [&'static str],
    /// The `u32` constants that it may set.
    pub numbers: &'static [&'static str],
    /// Writes the constants and structs that the files share with Rust.
    pub declarations: fn() -> String,
    /// Writes the constants of a plain layer, for a variant that brings none.
    pub default_layer: fn() -> String,
}

impl Program {
    pub const fn new(name: &'static str, files: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            name,
            files,
            flags: &[],
            general: &[],
            numbers: &[],
            declarations: String::new,
            default_layer: String::new,
        }
    }
}

/// Embeds files from `shaders/`.
macro_rules! shader_files {
    ($($file:literal),+ $(,)?) => {
        &[$(($file, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file)))),+]
    };
}

pub(crate) use shader_files;

/// Files that stand in for the ones of the same name: `wide` on devices with 64-bit integers, and
/// `instanced` under the flag of that name.
const STAND_INS: &[(&str, &str)] =
    shader_files!["wide/splat/sums.wgsl", "wide/words.wgsl", "instanced/particles/uniforms.wgsl"];

/// The values of a program's constants; by default, false and 0. Code that they switch off costs
/// nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    values: Vec<(&'static str, u32)>,
    layer: Option<Arc<str>>,
}

impl Variant {
    /// With the WGSL constants that say what one layer uses.
    pub fn of_layer(constants: &Arc<str>) -> Self {
        Self { values: Vec::new(), layer: Some(constants.clone()) }
    }

    pub fn flag(self, name: &'static str, is_set: bool) -> Self {
        self.number(name, is_set.into())
    }

    pub fn number(mut self, name: &'static str, value: u32) -> Self {
        self.values.extend((value != 0).then_some((name, value)));
        self
    }

    /// The same whatever the order in which its constants were set.
    pub(super) fn sorted(&self) -> Self {
        let mut sorted = self.clone();
        sorted.values.sort_unstable();
        sorted.values.dedup();
        sorted
    }

    /// With all the general flags of `program` set.
    pub(super) fn general(&self, program: &Program) -> Self {
        program.general.iter().fold(self.clone(), |all, name| all.flag(name, true)).sorted()
    }

    fn header(&self, program: &Program) -> Result<String> {
        let is_known = |name: &&str| program.flags.contains(name) || program.numbers.contains(name);
        if let Some((name, _)) = self.values.iter().find(|(name, _)| !is_known(name)) {
            return Err(Error::gpu(format!("shader {} has no constant {name}", program.name)));
        }
        let value =
            |name: &str| self.values.iter().find(|set| set.0 == name).map_or(0, |set| set.1);
        let flags = program.flags.iter().map(|name| constant(name, value(name) != 0));
        let numbers = program.numbers.iter().map(|name| constant(name, value(name)));
        let layer = self.layer.as_deref().map_or_else(program.default_layer, String::from);
        Ok(flags
            .chain(numbers)
            .chain([layer, constants![TABLE_ROW_TEXELS], (program.declarations)()])
            .collect())
    }
}

/// The embedded sources, perhaps with some replaced by files on disk.
#[derive(Default)]
pub(crate) struct Shaders {
    replaced: HashMap<&'static str, (PathBuf, String)>,
}

/// A program that naga accepts.
pub(crate) struct Compiled {
    pub text: String,
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

impl Shaders {
    /// Reads whichever files of `programs` are in `folder`, and checks that all still compile.
    pub fn from_folder(folder: &Path, programs: &[&Program]) -> Result<Self> {
        let mut shaders = Self::default();
        for &(name, _) in programs.iter().flat_map(|program| program.files).chain(STAND_INS) {
            let path = folder.join(name);
            if path.is_file() && !shaders.replaced.contains_key(name) {
                let text = crate::base::files::read_text(&path)?;
                shaders.replaced.insert(name, (path, text));
            }
        }
        if shaders.replaced.is_empty() {
            let cause = Diagnostic::new("this folder holds none of Pyrelight's shaders");
            return Err(cause.in_file(folder).into());
        }
        for program in programs {
            for stands_in in [false, true] {
                let is_instanced = stands_in && program.flags.contains(&"INSTANCED");
                let variant = Variant::default().flag("INSTANCED", is_instanced);
                shaders.compile(program, &variant, stands_in)?;
            }
        }
        Ok(shaders)
    }

    pub fn compile(&self, program: &Program, variant: &Variant, is_wide: bool) -> Result<Compiled> {
        let mut text = variant.header(program)?;
        let mut pieces = Vec::new();
        let folders =
            [("wide/", is_wide), ("instanced/", variant.values.contains(&("INSTANCED", 1)))];
        for file in program.files {
            let stands_in = |(name, _): &&(&str, &str)| {
                folders
                    .iter()
                    .any(|&(folder, is_on)| is_on && name.strip_prefix(folder) == Some(file.0))
            };
            let &(name, embedded) = STAND_INS.iter().find(stands_in).unwrap_or(file);
            let (path, source) = match self.replaced.get(name) {
                Some((path, source)) => (path.as_path(), source.as_str()),
                None => (Path::new(name), embedded),
            };
            pieces.push((text.len(), path, source));
            text.extend([source, "\n"]);
        }
        let locate = |message: String, place: Option<naga::SourceLocation>| -> Error {
            let offset = place.map_or(0, |place| place.offset as usize);
            let diagnostic = Diagnostic::new(message);
            match pieces.iter().rfind(|&&(start, ..)| start <= offset) {
                Some(&(start, path, source)) => {
                    let length = place.map_or(0, |place| place.length as usize);
                    diagnostic.in_file(path).at(source, offset - start..offset - start + length)
                }
                None => diagnostic.in_file(program.name),
            }
            .into()
        };
        let module = naga::front::wgsl::parse_str(&text)
            .map_err(|error| locate(error.message().into(), error.location(&text)))?;
        let capabilities = Capabilities::default()
            | Capabilities::SHADER_INT64
            | Capabilities::SHADER_INT64_ATOMIC_ALL_OPS;
        let info = naga::valid::Validator::new(Default::default(), capabilities)
            .validate(&module)
            .map_err(|error| {
                let innermost = error.spans().last().map(|(span, _)| span.location(&text));
                locate(causes(error.as_inner()), innermost)
            })?;
        Ok(Compiled { text, module, info })
    }
}

fn causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
