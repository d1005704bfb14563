//! Bytes to text.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::base::error::{Diagnostic, Result};

/// Decodes UTF-8 or UTF-16 of either byte order, drops a byte-order mark, and turns CRLF and CR
/// into LF. Errors name no file.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    // Every format read here starts with an ASCII character, whose other byte is zero in UTF-16.
    let without_mark = match bytes {
        [1..0x80, 0, ..] => UTF_16LE,
        [0, 1..0x80, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, encoding, is_malformed) = without_mark.decode(bytes);
    let text = tidy(text.into_owned());
    let fault = if text.contains('\0') {
        Diagnostic::new("this is not a text file, or it is in UTF-32")
    } else if is_malformed {
        let start = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        Diagnostic::new(format!(
            "this is not {}: the text is damaged, or in an older encoding such as Windows-1252",
            encoding.name()
        ))
        .at(&text, start..start + char::REPLACEMENT_CHARACTER.len_utf8())
    } else {
        return Ok(text);
    };
    Err(fault.with_help("save it as UTF-8").into())
}

/// Drops a byte-order mark, and turns CRLF and CR into LF.
pub(crate) fn tidy(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
