//! Numbers and names as people type them, and how to repeat them safely.

use crate::base::error::Error;

/// `text` in quotes, cut short, and with nothing in it that a terminal or a comment would obey.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// Another crate's message, which may repeat a part of the input, without control characters.
pub(super) fn printable(message: impl ToString) -> String {
    message.to_string().chars().take(200).map(|c| if c.is_control() { '?' } else { c }).collect()
}

/// A finite number, or the end of a sentence that says why `text` is none.
pub(super) fn number(text: &str) -> Result<f64, String> {
    let parse = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    parse(text).ok_or_else(|| match parse(&text.replacen(',', ".", 1)) {
        Some(_) => format!("has a decimal comma in {}: write it with a point", quoted(text)),
        None => format!("must be a number, not {}", quoted(text)),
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
