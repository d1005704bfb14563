//! Lines and words of a text file, with their places.

use super::{
    MAX_SIDE,
    error::{Cause, MapError},
};

/// One line, without its end or trailing white space.
#[derive(Clone, Copy)]
pub(super) struct TextLine<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl TextLine<'_> {
    /// An error at `word`, which must be a slice of this line.
    pub fn error_at(&self, word: &str, cause: Cause) -> MapError {
        let offset = word.as_ptr().addr() - self.text.as_ptr().addr();
        cause.at(self.number, self.text[..offset].chars().count() + 1)
    }

    /// The error for a line that is not the `expected` one.
    pub fn unexpected(&self, expected: &'static str) -> MapError {
        let found = self.text.trim_start();
        self.error_at(found, Cause::Unexpected { expected, found: excerpt(found) })
    }

    /// The word after `key`, if the line is just those two words.
    pub fn value_of(&self, key: &str) -> Option<&str> {
        let mut words = self.text.split_whitespace();
        let (first, value) = (words.next()?, words.next()?);
        (first.eq_ignore_ascii_case(key) && words.next().is_none()).then_some(value)
    }

    /// Reads `word` as the width or height of a map.
    pub fn side(&self, name: &'static str, word: &str) -> Result<u32, MapError> {
        let side = word.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        side.ok_or_else(|| self.error_at(word, Cause::Side { name, found: excerpt(word) }))
    }
}

/// The lines of a text, ended by LF, CRLF or CR, without a byte-order mark or trailing blank lines.
pub(super) struct TextLines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> TextLines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.strip_prefix('\u{feff}').unwrap_or(text).trim_end(), number: 0 }
    }

    /// The next line that is not blank, which should hold what is `expected`.
    pub fn require(&mut self, expected: &'static str) -> Result<TextLine<'a>, MapError> {
        self.find(|line| !line.text.is_empty())
            .ok_or_else(|| self.error_here(Cause::Ended { expected }))
    }

    /// An error on the line last read.
    pub fn error_here(&self, cause: Cause) -> MapError {
        cause.on_line(self.number.max(1))
    }
}

impl<'a> Iterator for TextLines<'a> {
    type Item = TextLine<'a>;

    fn next(&mut self) -> Option<TextLine<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = self
            .rest
            .bytes()
            .position(|byte| matches!(byte, b'\r' | b'\n'))
            .unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.number += 1;
        Some(TextLine { number: self.number, text: text.trim_end() })
    }
}

/// `text` made fit for a message: short, and without control characters.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut chars = text.chars().map(|c| match c {
        '\t' => ' ',
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    });
    let mut excerpt: String = chars.by_ref().take(LONGEST).collect();
    if chars.next().is_some() {
        excerpt.push('…');
    }
    excerpt
}
