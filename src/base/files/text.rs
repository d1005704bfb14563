//! Bytes to text.

use crate::base::error::{Diagnostic, Error, Result};

const HELP: &str = "save it as UTF-8";

/// Decodes UTF-8 or UTF-16 of either byte order, drops a byte-order mark, and turns CRLF and CR
/// into LF. Errors name no file.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(Diagnostic::new("the text is in UTF-32").with_help(HELP).into());
        }
        [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes)?,
        // Every format read here starts with an ASCII character, whose other byte is then zero.
        [1..0x80, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..0x80, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ if bytes.contains(&0) => return Err(not_text()),
        _ => utf8(bytes)?.into(),
    };
    if text.contains('\0') { Err(not_text()) } else { Ok(tidy(text)) }
}

/// Drops a byte-order mark, and turns CRLF and CR into LF.
pub(crate) fn tidy(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn not_text() -> Error {
    Error::invalid("this is not a text file in UTF-8 or UTF-16")
}

fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| {
        let (before, after) = bytes.split_at(error.valid_up_to());
        let rest_of_line = after.split(|&byte| byte == b'\n' || byte == b'\r').next();
        let mut shown = tidy(String::from_utf8_lossy(before).into());
        let start = shown.len();
        shown += &String::from_utf8_lossy(rest_of_line.unwrap_or_default());
        let byte = after.first().copied().unwrap_or_default();
        Diagnostic::new(format!(
            "the byte {byte:#04x} is not UTF-8: the file may be in an older encoding, such as Windows-1252"
        ))
        .with_help(HELP)
        .at(&shown, start..start + char::REPLACEMENT_CHARACTER.len_utf8())
        .into()
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let text = text.ok().filter(|_| rest.is_empty());
    text.ok_or_else(|| Diagnostic::new("the UTF-16 text is damaged").with_help(HELP).into())
}
