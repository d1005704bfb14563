//! One view of an XML element and of a JSON object, since Tiled gives both the same attributes.
//!
//! As in Tiled, an attribute that makes no sense counts as absent. Here it gets a warning too.

use std::{ops::RangeInclusive, path::Path, rc::Rc};

use glam::DVec2;

use super::json::Json;
use crate::{
    base::error::{Diagnostic, Error, Result, quoted},
    scene::import::{
        text,
        tiled::{
            model::{Link, PropertyMap},
            warnings::Warnings,
        },
        xml::{self, Xml},
    },
};

/// Pixels from the origin, and any other number.
const MAX_NUMBER: f64 = 1e7;

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Xml(&'a Xml<'a>, roxmltree::Node<'a, 'a>),
    Json(&'a Json),
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub node: Node<'a>,
    /// What messages call it.
    kind: &'static str,
    pub file: &'a Rc<Path>,
    warnings: &'a Warnings,
}

/// Parses the `text` of a map, a tileset or a template, and hands its root to `read`.
pub(super) fn parse<T>(
    path: &Path,
    text: &str,
    kind: &'static str,
    warnings: &Warnings,
    read: impl FnOnce(Element) -> T,
) -> Result<T> {
    let file = &Rc::from(path);
    let wrong = |found: &str| format!("not a Tiled {kind}: it is a {}", quoted(found));
    if text.trim_start().starts_with('{') {
        let json = Json::parse(path, text)?;
        let root = Element { node: Node::Json(&json), kind, file, warnings };
        return match root.text("type").filter(|found| !found.eq_ignore_ascii_case(kind)) {
            Some(found) => Err(Diagnostic::new(wrong(&found)).in_file(path).into()),
            None => Ok(read(root)),
        };
    }
    let xml = Xml::parse(path, text)?;
    if !xml::is(xml.root(), kind) {
        return Err(xml.fault(xml.root(), wrong(xml.root().tag_name().name())).into());
    }
    Ok(read(Element { node: Node::Xml(&xml, xml.root()), kind, file, warnings }))
}

impl<'a> Element<'a> {
    /// Another element of the same file.
    pub fn at(self, node: Node<'a>, kind: &'static str) -> Self {
        Self { node, kind, ..self }
    }

    pub fn json(self) -> Option<&'a Json> {
        if let Node::Json(json) = self.node { Some(json) } else { None }
    }

    /// In XML, the children called one of `tags`; in JSON, the list or the object at `key`.
    /// Messages call them by the first tag.
    pub fn children(self, tags: &[&'static str], key: &str) -> Vec<Self> {
        let child = |node| self.at(node, tags[0]);
        match self.node {
            Node::Xml(xml, node) => node
                .children()
                .filter(|&node| tags.iter().any(|tag| xml::is(node, tag)))
                .map(|node| child(Node::Xml(xml, node)))
                .collect(),
            Node::Json(json) => match json.get(key) {
                Some(Json::List(items)) => items.iter().map(Node::Json).map(child).collect(),
                Some(object @ Json::Object(_)) => vec![child(Node::Json(object))],
                _ => Vec::new(),
            },
        }
    }

    /// The child called `name`. Of several, the last counts.
    pub fn child(self, name: &'static str) -> Option<Self> {
        self.children(&[name], name).pop()
    }

    fn fault(self, message: &str) -> Diagnostic {
        let name = self.text("name").map(|name| quoted(&name)).or_else(|| self.text("id"));
        let name = name.map(|name| format!(" {name}")).unwrap_or_default();
        let message = format!("{}{name}: {message}", self.kind);
        match self.node {
            Node::Xml(xml, node) => xml.fault(node, message),
            Node::Json(_) => Diagnostic::new(message).in_file(self.file),
        }
    }

    pub fn error(self, message: &str, help: Option<&str>) -> Error {
        Diagnostic { help: help.map(String::from), ..self.fault(message) }.into()
    }

    pub fn warn(self, message: &str) {
        self.warnings.add(|| self.fault(message));
    }

    /// The attribute `name`, even if it is empty.
    pub fn written(self, name: &str) -> Option<String> {
        match self.node {
            Node::Xml(_, node) => xml::attribute(node, name).map(String::from),
            Node::Json(json) => json.get(name)?.text(),
        }
    }

    pub fn text(self, name: &str) -> Option<String> {
        self.written(name).filter(|text| !text.is_empty())
    }

    /// `parse` fails with the end of a sentence that starts with the attribute's name.
    fn parsed<T>(self, name: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let written = self.written(name)?;
        let value = if written.is_empty() { Err("is empty".into()) } else { parse(&written) };
        value.map_err(|why| self.warn(&format!("`{name}` {why}; it is ignored"))).ok()
    }

    pub fn number(self, name: &str) -> Option<f64> {
        self.parsed(name, number)
    }

    /// Two numbers, each 0 if absent.
    pub fn vector(self, x: &str, y: &str) -> DVec2 {
        DVec2::from([x, y].map(|name| self.number(name).unwrap_or(0.0)))
    }

    pub fn whole<T: TryFrom<i64>>(self, name: &str, range: RangeInclusive<i64>) -> Option<T> {
        self.parsed(name, |written| text::whole(written, range))?.try_into().ok()
    }

    /// A whole number that has no default.
    pub fn required(self, name: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let value = self.written(name).ok_or_else(|| "is missing".into());
        let value = value.and_then(|written| text::whole(&written, range));
        value.map_err(|why| self.error(&format!("`{name}` {why}"), None))
    }

    pub fn flag(self, name: &str) -> Option<bool> {
        match self.json().and_then(|json| json.get(name)) {
            Some(&Json::Bool(flag)) => Some(flag),
            _ => self.number(name).map(|number| number != 0.0),
        }
    }

    pub fn choice<T: Copy>(self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        self.parsed(name, |written| text::choice(written, choices))
    }

    /// RGBA, from `#RGB`, `#RRGGBB`, `#AARRGGBB` or an SVG colour's name. The `#` is optional.
    pub fn color(self, name: &str) -> Option<[u8; 4]> {
        self.parsed(name, |written| {
            let digits = written.trim_start_matches('#');
            let css = match digits.len() {
                _ if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => written.into(),
                8 => format!("#{}{}", &digits[2..], &digits[..2]),
                3 | 6 => format!("#{digits}"),
                _ => String::new(),
            };
            let color = color::parse_color(&css)
                .map_err(|_| format!("must be a colour, not {}", quoted(written)))?;
            Ok(color.to_alpha_color::<color::Srgb>().to_rgba8().to_u8_array())
        })
    }

    pub fn link(self, name: &str) -> Option<Link> {
        Some(Link { from: self.file.clone(), written: self.text(name)? })
    }

    /// Tiled 1.9 wrote `class`; earlier and later versions write `type`.
    pub fn class(self) -> Option<String> {
        self.text("class").or_else(|| self.text("type"))
    }

    pub fn properties(self) -> PropertyMap {
        let lists = match self.node {
            Node::Xml(..) => self.children(&["properties"], ""),
            Node::Json(json) => match json.get("properties") {
                Some(object @ Json::Object(_)) => return old_json_properties(object),
                _ => vec![self],
            },
        };
        let properties = lists.iter().flat_map(|list| list.children(&["property"], "properties"));
        let entries = properties.filter_map(|property| {
            let value = property.text("value").unwrap_or_else(|| match property.node {
                // A text of several lines stands inside the element.
                Node::Xml(_, node) => xml::content(node).trim().into(),
                Node::Json(_) => String::new(),
            });
            Some((property_name(&property.text("name")?), value))
        });
        entries.collect()
    }
}

/// Before Tiled 1.2, JSON had properties as the keys of an object.
pub(super) fn old_json_properties(object: &Json) -> PropertyMap {
    let entries = object.entries().iter();
    entries.map(|(name, value)| (property_name(name), value.text().unwrap_or_default())).collect()
}

fn property_name(written: &str) -> String {
    written.to_lowercase().replace(['-', ' '], "_")
}

pub(super) fn number(written: &str) -> Result<f64, String> {
    match text::number(written)? {
        number if number.abs() <= MAX_NUMBER => Ok(number),
        _ => Err(format!("is beyond the limit of ±{MAX_NUMBER}")),
    }
}
