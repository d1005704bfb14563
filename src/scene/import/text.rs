//! Values as people type them, and messages about them.

use std::{ops::RangeInclusive, path::Path};

use crate::base::error::{Diagnostic, Error, quoted};

/// A finite number, or the end of a sentence that says why `text` is none.
pub(super) fn number(text: &str) -> Result<f64, String> {
    let parse = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    parse(text).ok_or_else(|| match parse(&text.replacen(',', ".", 1)) {
        Some(_) => format!("has a decimal comma in {}: write it with a point", quoted(text)),
        None => format!("must be a number, not {}", quoted(text)),
    })
}

/// A whole number in `range`, or the end of a sentence that says why `text` is none.
pub(super) fn whole(text: &str, range: RangeInclusive<i64>) -> Result<i64, String> {
    match number(text)? {
        number if number.fract() == 0.0 && range.contains(&(number as i64)) => Ok(number as i64),
        _ => {
            let (least, most) = range.into_inner();
            Err(format!("must be a whole number from {least} to {most}, not {}", quoted(text)))
        }
    }
}

/// What the word `text` stands for, in any letter case, or the end of a sentence that lists the words.
pub(super) fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
        format!("must be one of {}, not {}", words.join(", "), quoted(text))
    })
}

/// A boolean, or the end of a sentence that says why `text` is none.
pub(super) fn boolean(text: &str) -> Result<bool, String> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(format!("must be true or false, not {}", quoted(text))),
    }
}

/// What went wrong, for a message that names the file itself.
pub(super) fn cause(error: Error) -> String {
    match error {
        Error::Input(diagnostic) => diagnostic.message,
        Error::Io { source, .. } => source.to_string(),
        other => other.to_string(),
    }
}

/// A JSON parser's `error`, at its place in the `text` of the file `path`.
pub(super) fn json_fault(path: &Path, text: &str, error: &serde_json::Error) -> Diagnostic {
    let (line, column) = (error.line(), error.column());
    let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
    let message = if error.is_data() { cause } else { format!("invalid JSON: {cause}") };
    let fault = Diagnostic::new(message).in_file(path).at_line(text, line, column);
    let after_comma = error.is_syntax()
        && fault.place.as_ref().is_some_and(|place| {
            let (before, rest) = place.text.split_at(place.span.start);
            before.ends_with(',') && rest.starts_with(|c: char| c.is_ascii_digit())
        });
    if after_comma { fault.with_help("write a decimal comma as a point") } else { fault }
}
