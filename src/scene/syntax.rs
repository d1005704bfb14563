//! TOML text to nodes.

use std::{collections::HashSet, ops::Range, path::PathBuf, sync::Arc};

use toml::de::{DeTable, DeValue};

use super::{
    node::{Data, Document, Entry, Node, Site},
    words::quoted,
};
use crate::base::{
    error::{Diagnostic, Error, Result},
    limits::{MAX_NESTING, MAX_SCENE_BYTES, MAX_SCENE_TABLES, MAX_SCENE_VALUES},
};

/// Parses the text of `file`.
pub(super) fn parse(file: impl Into<PathBuf>, text: &str) -> Result<Node> {
    let file = file.into();
    if text.len() > MAX_SCENE_BYTES {
        let cause = format!("the text is larger than the limit of {} MiB", MAX_SCENE_BYTES >> 20);
        return Err(Diagnostic::new(cause).in_file(file).into());
    }
    let document = Arc::new(Document { file: Some(file), text: text.into() });
    let whole = Site { document, span: 0..0 };
    check_size(&whole.part(0..text.len()))?;
    let table = DeTable::parse(text).map_err(|error| syntax_error(&whole, &error))?;
    convert(DeValue::Table(table.into_inner()), whole.clone(), &whole)
}

/// Parses one value, which is all of `site`.
pub(super) fn parse_value(site: &Site) -> Result<Node> {
    check_size(site)?;
    let value = DeValue::parse(site.text()).map_err(|error| syntax_error(site, &error))?;
    convert(value.into_inner(), site.clone(), site)
}

/// The spans within `value` count from the start of `origin`.
fn convert(value: DeValue<'_>, site: Site, origin: &Site) -> Result<Node> {
    let too_large = |_| site.error("the number is too large");
    let data = match value {
        DeValue::Boolean(value) => Data::Boolean(value),
        DeValue::Integer(value) => {
            Data::Integer(i128::from_str_radix(value.as_str(), value.radix()).map_err(too_large)?)
        }
        DeValue::Float(value) => Data::Float(value.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::String(text) => Data::String(text.into()),
        DeValue::Datetime(_) => Data::Date,
        DeValue::Array(array) => {
            let mut items = Vec::with_capacity(array.len());
            for item in array {
                let site = origin.part(item.span());
                items.push(convert(item.into_inner(), site, origin)?);
            }
            Data::List(items)
        }
        DeValue::Table(table) => Data::Table(convert_table(table, origin)?),
    };
    Ok(Node { data, site })
}

fn convert_table(table: DeTable<'_>, origin: &Site) -> Result<Vec<Entry>> {
    let mut entries = Vec::with_capacity(table.len());
    let mut seen = HashSet::with_capacity(table.len());
    for (key, value) in table {
        let (site, value_site) = (origin.part(key.span()), origin.part(value.span()));
        let key = key.into_inner().into_owned();
        if !seen.insert(key.to_lowercase()) {
            return Err(site.error(format!("{} is given twice, in two letter cases", quoted(&key))));
        }
        entries.push(Entry { key, site, value: convert(value.into_inner(), value_site, origin)? });
    }
    Ok(entries)
}

/// Refuses, before it is parsed, a text whose tree would exhaust the memory or the stack.
fn check_size(site: &Site) -> Result<()> {
    let (mut values, mut tables) = (0, 0);
    // The depth inside each open bracket, and the dots since the last bracket, comma or line end.
    let (mut open, mut dots) = (Vec::new(), 0);
    let mut in_value = false;
    for (index, byte) in code(site.text()) {
        let depth = open.last().map_or(0, |&depth| depth) + dots;
        match byte {
            b'.' => dots += 1,
            b'=' => (values, tables, in_value) = (values + 1, tables + dots, true),
            b',' => (values, dots) = (values + 1, 0),
            b'[' | b'{' => {
                tables += usize::from(byte == b'{' || (!in_value && open.is_empty()));
                open.push(depth + 1);
                (values, dots) = (values + 1, 0);
            }
            b']' | b'}' => {
                tables += if in_value { 0 } else { dots };
                open.pop();
                dots = 0;
            }
            b'\n' => (dots, in_value) = (0, in_value && !open.is_empty()),
            _ => continue,
        }
        let counts = [
            (depth, MAX_NESTING, "levels of nesting"),
            (values, MAX_SCENE_VALUES, "values"),
            (tables, MAX_SCENE_TABLES, "tables"),
        ];
        if let Some((_, limit, what)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
            let message = format!("there are more {what} than the limit of {limit}");
            return Err(site.part(index..index + 1).error(message));
        }
    }
    Ok(())
}

/// The bytes that are outside strings and comments, with their offsets.
fn code(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.as_bytes();
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            match bytes.get(next..)? {
                [] => return None,
                rest @ [b'#', ..] => next += rest.iter().take_while(|&&byte| byte != b'\n').count(),
                rest @ &[quote @ (b'"' | b'\''), ..] => next += string_length(rest, quote),
                &[byte, ..] => {
                    next += 1;
                    return Some((next - 1, byte));
                }
            }
        }
    })
}

/// The length, quotes included, of the string that `bytes` starts with.
fn string_length(bytes: &[u8], quote: u8) -> usize {
    let fence = if bytes.starts_with(&[quote; 3]) { 3 } else { 1 };
    let mut length = fence;
    while let Some(rest @ &[byte, ..]) = bytes.get(length..) {
        // A string of many lines may end in two quotes of its own.
        let quotes = rest.iter().take(2 * fence - 1).take_while(|&&byte| byte == quote).count();
        if quotes >= fence || (fence == 1 && byte == b'\n') {
            return length + quotes;
        }
        length += if byte == b'\\' && quote == b'"' { 2 } else { 1 };
    }
    length
}

fn syntax_error(origin: &Site, error: &toml::de::Error) -> Error {
    let text = origin.document.text.get(origin.span.start..).unwrap_or_default();
    let span = error.span().unwrap_or_default();
    let start = text.floor_char_boundary(span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    if let Some(comma) = decimal_comma(line) {
        let site = origin.part(line_start + comma.start..line_start + comma.end);
        let help = format!("write {}", quoted(&site.text().replace(',', ".")));
        return site.error_with("a decimal comma is not understood", help);
    }
    let help = if line.contains('\\') && error.message().contains("escape") {
        Some("write a path with `/`, or between single quotes")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("write straight quotes, not curly ones")
    } else if line.contains(|c: char| !c.is_ascii() && c.is_whitespace() || c == '\u{200b}') {
        Some("the line has a no-break or other special space; type an ordinary one")
    } else if line.trim_start().starts_with("```") {
        Some("remove the Markdown fence round the text")
    } else {
        None
    };
    let cause = error.message().replace(char::is_control, " ");
    origin.part(span).error_with(format!("this is not valid TOML: {cause}"), help.map(String::from))
}

/// The first number after an `=` that has a comma in it, such as the `1,5` of `life = 1,5`.
fn decimal_comma(line: &str) -> Option<Range<usize>> {
    code(line).filter(|&(_, byte)| byte == b'=').find_map(|(equals, _)| {
        let value = line[equals + 1..].trim_start();
        let length = value.find(|c: char| !c.is_ascii_digit() && !"+-_,".contains(c));
        let number = value[..length.unwrap_or(value.len())].trim_end_matches(',');
        let start = line.len() - value.len();
        let (whole, fraction) = number.split_once(',')?;
        let is_digit = |c: char| c.is_ascii_digit();
        (whole.ends_with(is_digit) && fraction.starts_with(is_digit))
            .then(|| start..start + number.len())
    })
}
