//! A TOML tree in which every key and value knows where it was written.

use std::{ops::Range, path::PathBuf, sync::Arc};

use super::words::{quoted, same};
use crate::base::{
    bounds::Fault,
    error::{Diagnostic, Error},
};

/// Text that nodes are read from.
#[derive(Debug)]
pub(super) struct Document {
    /// `None` for an override.
    pub file: Option<PathBuf>,
    pub text: String,
}

/// Some bytes of a document.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub document: Arc<Document>,
    pub span: Range<usize>,
}

impl Site {
    /// The text as it was written.
    pub fn text(&self) -> &str {
        self.document.text.get(self.span.clone()).unwrap_or_default()
    }

    /// The bytes `part` of [`text`](Self::text).
    pub fn part(&self, part: Range<usize>) -> Self {
        let start = self.span.start;
        Self { document: self.document.clone(), span: start + part.start..start + part.end }
    }

    /// This takes time in proportion to the document, so it is not for loops.
    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        let Document { file, text } = &*self.document;
        match file {
            Some(file) => Diagnostic::new(message).in_file(file).at(text, self.span.clone()),
            None => {
                Diagnostic::new(format!("in the override {}: {}", quoted(text), message.into()))
            }
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.diagnostic(message).into()
    }

    pub fn error_with(&self, message: impl Into<String>, help: impl Into<Option<String>>) -> Error {
        Diagnostic { help: help.into(), ..self.diagnostic(message) }.into()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub data: Data,
    pub site: Site,
}

#[derive(Clone, Debug)]
pub(super) enum Data {
    Boolean(bool),
    Integer(i128),
    Float(f64),
    String(String),
    Date,
    List(Vec<Node>),
    /// In file order. No two keys differ only in case.
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub key: String,
    pub site: Site,
    pub value: Node,
}

impl Node {
    /// Nothing, unless it is a table.
    pub fn entries(&self) -> &[Entry] {
        if let Data::Table(entries) = &self.data { entries } else { &[] }
    }

    /// Nothing, unless it is a list.
    pub fn items(&self) -> &[Node] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    /// Nothing, unless it is a string.
    pub fn text(&self) -> Option<&str> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.data, Data::Table(_))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| same(&entry.key, key)).map(|entry| &entry.value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The items of the list at `key`, if there is one.
    pub fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// The node at a dotted key or, if that was not written, the nearest one above it.
    pub fn nearest(&self, dotted: &str) -> &Node {
        let mut node = self;
        for key in dotted.split('.') {
            let Some(child) = node.get(key) else { break };
            node = child;
        }
        node
    }

    /// Gives `fault` the place of its key.
    pub fn blame(&self, fault: Fault) -> Error {
        self.nearest(&fault.key).site.error(fault.message)
    }

    /// The error for a value of the wrong type.
    pub fn mismatch(&self, key: &str, wanted: &str) -> Error {
        let found = match &self.data {
            Data::Boolean(value) => format!("`{value}`"),
            Data::Integer(_) | Data::Float(_) => "a number".into(),
            Data::String(text) => format!("the string {}", quoted(text)),
            Data::Date => "a date".into(),
            Data::List(items) => format!("a list of {}", items.len()),
            Data::Table(_) => "a table".into(),
        };
        self.site.error_with(format!("`{key}` must be {wanted}, not {found}"), self.likely_slip())
    }

    fn likely_slip(&self) -> Option<String> {
        let comma = "a decimal comma is not understood: write a point, as in 1.5";
        let is_number = |text: &str| text.trim().parse::<f64>().is_ok_and(f64::is_finite);
        let help = match &self.data {
            Data::String(text) if is_number(text) || text == "true" || text == "false" => {
                "write it without quotes"
            }
            Data::String(text) if is_number(&text.replace(',', ".")) => comma,
            // In `[0,5, 1,0, 2]` the commas without a space after them are decimal.
            Data::List(items)
                if self.site.text().contains(", ")
                    && items.windows(2).any(|pair| pair[0].is_whole_part_of(&pair[1])) =>
            {
                comma
            }
            _ => return None,
        };
        Some(help.into())
    }

    fn is_whole_part_of(&self, next: &Node) -> bool {
        matches!((&self.data, &next.data), (Data::Integer(_), Data::Integer(0..)))
            && self.site.span.end + 1 == next.site.span.start
    }
}
