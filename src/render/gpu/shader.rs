//! Shader sources: plain concatenation, under a header of constants that picks a variant.

use std::{
    collections::HashMap,
    fmt::Write,
    path::{Path, PathBuf},
};

use naga::valid::Capabilities;

use crate::base::error::{Diagnostic, Error, Result};

/// WGSL files that are compiled together. Declare one with [`program!`].
pub(crate) struct Program {
    pub name: &'static str,
    /// Each file's name and text.
    pub files: &'static [(&'static str, &'static str)],
    /// Names of `bool` constants, one for each bit of [`Variant::flags`].
    pub flags: &'static [&'static str],
    /// Names of `u32` constants, one for each of [`Variant::numbers`].
    pub numbers: &'static [&'static str],
}

/// `program!("name", ["file.wgsl", ..], flags, numbers)` embeds files from `shaders/`.
macro_rules! program {
    ($name:literal, [$($file:literal),+ $(,)?], $flags:expr, $numbers:expr) => {
        $crate::render::gpu::Program {
            name: $name,
            files: &[$((
                $file,
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file)),
            )),+],
            flags: $flags,
            numbers: $numbers,
        }
    };
}

pub(crate) use program;

/// Files that stand in for the ones of the same name on devices with 64-bit integers.
const WIDE_FILES: &[(&str, &str)] =
    program!("wide", ["wide/sums.wgsl", "wide/words.wgsl"], &[], &[]).files;

/// The values of a program's constants. Code that they switch off costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub flags: u64,
    pub numbers: [u32; 4],
}

impl Variant {
    /// Flags in the order in which the program names them.
    pub fn of(flags: &[bool]) -> Self {
        let flags = flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
        Self { flags, numbers: [0; 4] }
    }

    /// Numbers in the order in which the program names them.
    pub fn with_numbers(mut self, numbers: &[u32]) -> Self {
        self.numbers[..numbers.len()].copy_from_slice(numbers);
        self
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
        for &(name, _) in programs.iter().flat_map(|program| program.files).chain(WIDE_FILES) {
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
            for is_wide in [false, true] {
                shaders.compile(program, Variant::default(), is_wide)?;
            }
        }
        Ok(shaders)
    }

    pub fn compile(&self, program: &Program, variant: Variant, is_wide: bool) -> Result<Compiled> {
        let mut text = String::new();
        for (bit, name) in program.flags.iter().enumerate() {
            let _ = writeln!(text, "const {name}: bool = {};", variant.flags >> bit & 1 == 1);
        }
        for (name, value) in program.numbers.iter().zip(variant.numbers) {
            let _ = writeln!(text, "const {name}: u32 = {value}u;");
        }
        let mut pieces = Vec::new();
        for file in program.files {
            let wide =
                WIDE_FILES.iter().find(|(name, _)| name.strip_prefix("wide/") == Some(file.0));
            let &(name, embedded) = wide.filter(|_| is_wide).unwrap_or(file);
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
