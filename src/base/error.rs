//! What can go wrong, and where.

use std::{
    fmt, io,
    ops::Range,
    path::{Path, PathBuf},
};

/// A result whose error is Pyrelight's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every way in which Pyrelight can fail.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, a setting or an argument is wrong or missing.
    #[error("{0}")]
    Input(Box<Diagnostic>),
    /// A file could not be written, or a file that exists could not be read.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// There is no adapter that can run compute shaders; the text says what to install.
    #[error("{message}")]
    #[non_exhaustive]
    NoAdapter {
        /// What is missing.
        message: String,
    },
    /// The device was lost, ran out of memory or refused a command. Make a new one to go on.
    #[error("the GPU failed: {message}")]
    #[non_exhaustive]
    Gpu {
        /// The cause.
        message: String,
    },
}

impl Error {
    /// Bad input that has no place in a file.
    pub fn invalid(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }

    /// A failure to read or write `path`.
    pub fn io(path: impl Into<PathBuf>, source: io::Error) -> Self {
        Self::Io { path: path.into(), source }
    }

    /// The lack of an adapter, or of a display for it.
    pub fn no_adapter(message: impl Into<String>) -> Self {
        Self::NoAdapter { message: message.into() }
    }

    /// A failure of the device.
    pub fn gpu(message: impl Into<String>) -> Self {
        Self::Gpu { message: message.into() }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(Box::new(diagnostic))
    }
}

/// An error or a warning about some input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The cause.
    pub message: String,
    /// The way out, if one is known.
    pub help: Option<String>,
    /// The file at fault.
    pub file: Option<PathBuf>,
    /// The place in it.
    pub place: Option<Place>,
}

/// A place in a text file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The whole line.
    pub text: String,
    /// The bytes of `text` that are at fault.
    pub span: Range<usize>,
}

impl Diagnostic {
    /// A message with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, file: None, place: None }
    }

    /// Adds the way out.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Names the file.
    pub fn in_file(self, file: impl AsRef<Path>) -> Self {
        Self { file: Some(file.as_ref().into()), ..self }
    }

    /// Points at the bytes `span` of `source`.
    pub fn at(self, source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let text = source[line_start..].lines().next().unwrap_or_default();
        let from = (start - line_start).min(text.len());
        let to = text.floor_char_boundary(span.end.saturating_sub(line_start)).max(from);
        let place = Place {
            line: source[..start].matches('\n').count() + 1,
            column: text[..from].chars().count() + 1,
            text: text.into(),
            span: from..to,
        };
        Self { place: Some(place), ..self }
    }

    /// Points at one character of `source`, both numbers counted from 1.
    pub fn at_line(self, source: &str, line: usize, column: usize) -> Self {
        let lines = source.split_inclusive('\n').take(line.saturating_sub(1));
        let line_start: usize = lines.map(str::len).sum();
        let before = source[line_start..].chars().take(column.saturating_sub(1));
        let start =
            line_start + before.take_while(|&c| c != '\n').map(char::len_utf8).sum::<usize>();
        self.at(source, start..source.ceil_char_boundary(start + 1))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, &self.place) {
            (Some(file), Some(at)) => write!(f, "{}:{}:{}: ", file.display(), at.line, at.column)?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(at)) => write!(f, "{}:{}: ", at.line, at.column)?,
            (None, None) => {}
        }
        write!(f, "{}", self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}
