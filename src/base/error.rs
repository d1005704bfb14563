//! What can go wrong, and where.
//!
//! Messages repeat text from files, and end up on terminals and in logs. They are made safe here
//! and nowhere else: no control characters, no bidirectional overrides, and a bounded length.

use std::{
    fmt, io,
    ops::Range,
    path::{Path, PathBuf},
};

/// The most characters in a message or its help. A shader compiler's report fits.
const MAX_MESSAGE_CHARS: usize = 4000;
/// The most characters of a user's text that a message quotes.
const MAX_QUOTED_CHARS: usize = 100;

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
    #[error("{}: {}", Diagnostic::escape(path.display()), Diagnostic::escape(source))]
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

    /// An [`Error::NoAdapter`], for a host that opens its own adapter or window. `message` should
    /// say what to install.
    pub fn no_adapter(message: impl Into<String>) -> Self {
        Self::NoAdapter { message: safe_message(&message.into()) }
    }

    /// An [`Error::Gpu`], for a host that hears of a device's failure in its own wgpu callbacks.
    pub fn gpu(message: impl Into<String>) -> Self {
        Self::Gpu { message: safe_message(&message.into()) }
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
    /// The whole line, as the file has it. [Escape](Diagnostic::escape) it before you print it.
    pub text: String,
    /// The bytes of `text` that are at fault.
    pub span: Range<usize>,
}

impl Diagnostic {
    /// A message with no place yet. Each of its lines is [escaped](Self::escape), and a very long
    /// message loses its middle.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: safe_message(&message.into()), help: None, file: None, place: None }
    }

    /// Adds the way out, made safe as the message is.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(safe_message(&help.into())), ..self }
    }

    /// Names the file.
    pub fn in_file(self, file: impl AsRef<Path>) -> Self {
        Self { file: Some(file.as_ref().into()), ..self }
    }

    /// Points at the bytes `span` of `source`, the file's whole text. A span that runs past its
    /// first line, or past the text, is cut there.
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

    /// Points at one character of `source`, the file's whole text. `line` and `column` count from
    /// 1, and `column` counts characters.
    pub fn at_line(self, source: &str, line: usize, column: usize) -> Self {
        let lines = source.split_inclusive('\n').take(line.saturating_sub(1));
        let line_start: usize = lines.map(str::len).sum();
        let before = source[line_start..].chars().take(column.saturating_sub(1));
        let start =
            line_start + before.take_while(|&c| c != '\n').map(char::len_utf8).sum::<usize>();
        self.at(source, start..source.ceil_char_boundary(start + 1))
    }

    /// Makes any text safe to print on one line. Control characters other than a tab, and marks
    /// that reorder or break the text round them, are written as Rust escapes.
    ///
    /// ```
    /// assert_eq!(pyrelight::Diagnostic::escape("a\x1b[2J\n"), r"a\u{1b}[2J\n");
    /// ```
    pub fn escape(text: impl fmt::Display) -> String {
        let mut escaped = String::new();
        for c in text.to_string().chars() {
            match c {
                '\t' => escaped.push(c),
                '\u{61c}'
                | '\u{200e}'
                | '\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}' => escaped.extend(c.escape_unicode()),
                _ if c.is_control() => escaped.extend(c.escape_debug()),
                _ => escaped.push(c),
            }
        }
        escaped
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_ref().map(|file| Self::escape(file.display())), &self.place) {
            (Some(file), Some(at)) => write!(f, "{file}:{}:{}: ", at.line, at.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(at)) => write!(f, "{}:{}: ", at.line, at.column)?,
            (None, None) => {}
        }
        // The fields are public, so they may have changed since they were made safe.
        write!(f, "{}", safe_message(&self.message))?;
        self.help.iter().try_for_each(|help| write!(f, "; {}", safe_message(help)))
    }
}

/// A user's text as part of a message: in backticks, short, and on one line.
pub(crate) fn quoted(text: &str) -> String {
    let (start, rest) = text.split_at(char_offset(text, MAX_QUOTED_CHARS));
    format!("`{}{}`", Diagnostic::escape(start), if rest.is_empty() { "" } else { "…" })
}

/// Line breaks stay, since drivers and shader compilers report over several lines. Of a long
/// message both ends stay, since the cause often follows the text that is quoted.
fn safe_message(message: &str) -> String {
    let escaped = message.lines().map(Diagnostic::escape).collect::<Vec<_>>().join("\n");
    let (length, kept) = (escaped.chars().count(), MAX_MESSAGE_CHARS / 2 - 1);
    if length <= MAX_MESSAGE_CHARS {
        return escaped;
    }
    let [head, tail] = [kept, length - kept].map(|chars| char_offset(&escaped, chars));
    format!("{}…{}", &escaped[..head], &escaped[tail..])
}

/// The byte offset after `chars` characters, or the end.
fn char_offset(text: &str, chars: usize) -> usize {
    text.char_indices().nth(chars).map_or(text.len(), |(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}[2J\u{9b}\r\u{202e}\u{2066}\u{2028}é";
    const ESCAPED: &str = r"a\u{1b}[2J\u{9b}\r\u{202e}\u{2066}\u{2028}é";

    #[test]
    fn every_part_of_every_error_is_escaped() {
        let diagnostic = Diagnostic::new(HOSTILE).with_help(HOSTILE).in_file(HOSTILE);
        assert_eq!((&*diagnostic.message, diagnostic.help.as_deref()), (ESCAPED, Some(ESCAPED)));
        assert_eq!(diagnostic.to_string(), format!("{ESCAPED}: {ESCAPED}; {ESCAPED}"));
        let io = Error::io(HOSTILE, io::Error::other(HOSTILE));
        assert_eq!(io.to_string(), format!("{ESCAPED}: {ESCAPED}"));
        assert_eq!(Error::no_adapter(HOSTILE).to_string(), ESCAPED);
        assert!(Error::gpu(HOSTILE).to_string().ends_with(ESCAPED));
    }

    #[test]
    fn a_message_keeps_its_lines_and_a_quotation_does_not() {
        assert_eq!(Diagnostic::new(format!("{}\nb", quoted("x\ny"))).message, "`x\\ny`\nb");
    }

    #[test]
    fn long_text_is_cut_and_the_cause_survives() {
        let long = "火".repeat(100_000);
        assert_eq!(quoted(&long), format!("`{}…`", "火".repeat(MAX_QUOTED_CHARS)));
        let message = Diagnostic::new(format!("the key {long} is unknown")).message;
        assert!(message.starts_with("the key 火") && message.ends_with("火 is unknown"));
        assert!(message.chars().count() <= MAX_MESSAGE_CHARS);
        assert_eq!(Diagnostic::new(&message).message, message, "wrapping it again cuts no more");
    }
}
