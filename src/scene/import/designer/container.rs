//! The four containers of one flat set of keys: XML plist, binary plist, pex and JSON.

use std::{
    io::{self, Cursor, Read, Seek, SeekFrom},
    path::Path,
};

use base64::{Engine as _, engine::general_purpose::STANDARD};
use roxmltree::Node;

use super::{
    engine::Engine,
    fields::{Field, Fields},
};
use crate::{
    base::{
        error::{Diagnostic, Error, Result},
        files,
    },
    scene::import::{
        text::json_fault,
        xml::{self, Xml},
    },
};

const MAX_XML_BYTES: usize = 16 << 20;
/// JSON and binary plists are read whole, into trees many times their size.
const MAX_TREE_BYTES: usize = 4 << 20;

pub(super) fn read(path: &Path) -> Result<Fields> {
    let bytes = files::read_bytes(path)?;
    let fields = if bytes.starts_with(b"bplist") {
        binary_plist(path, &bytes)?
    } else {
        let text = files::decode_text(&bytes).map_err(|error| files::in_file(error, path))?;
        match text.trim_start().chars().next() {
            Some('{') => json(path, &text)?,
            Some('<') => markup(path, &text)?,
            Some(_) => return Err(not_an_emitter(path, "it is not a plist, pex or JSON file")),
            None => return Err(not_an_emitter(path, "the file is empty")),
        }
    };
    if fields.has("maxParticles") {
        Ok(fields)
    } else if fields.has("tilewidth") && fields.has("layers") {
        Err(not_an_emitter(path, "it is a Tiled map, which opens as it is"))
    } else if fields.has("frames") {
        Err(not_an_emitter(path, "it has no `maxParticles`, and looks like a sprite atlas"))
    } else {
        Err(not_an_emitter(path, "it has no `maxParticles`"))
    }
}

fn fault(path: &Path, message: String) -> Error {
    Diagnostic::new(message).in_file(path).into()
}

fn not_an_emitter(path: &Path, why: &str) -> Error {
    fault(path, format!("not a Particle Designer emitter: {why}"))
}

fn check_size(path: &Path, bytes: usize, limit: usize, kind: &str) -> Result<()> {
    if bytes > limit {
        let limit = limit >> 20;
        return Err(fault(
            path,
            format!("it is over the limit of {limit} MiB for {kind} emitters"),
        ));
    }
    Ok(())
}

fn json(path: &Path, text: &str) -> Result<Fields> {
    use serde_json::Value;

    check_size(path, text.len(), MAX_TREE_BYTES, "JSON")?;
    let object: serde_json::Map<_, _> =
        serde_json::from_str(text).map_err(|error| json_fault(path, text, &error))?;
    let mut fields = Fields::new(path, "", Engine::Solar2d);
    for (name, value) in object {
        let value = match value {
            Value::Null => {
                fields.warn(&name, "is null, and is taken as missing");
                continue;
            }
            Value::String(text) => Some(text),
            Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
            Value::Array(_) | Value::Object(_) => None,
        };
        fields.insert(&name.clone(), Field { name, value, span: None })?;
    }
    Ok(fields)
}

fn binary_plist(path: &Path, bytes: &[u8]) -> Result<Fields> {
    use plist::Value;

    check_size(path, bytes.len(), MAX_TREE_BYTES, "binary")?;
    let mut reader =
        Metered { bytes: Cursor::new(bytes), to_read: bytes.len() + 65536, seeks: 2048 };
    let dictionary = match Value::from_reader(&mut reader) {
        Ok(Value::Dictionary(dictionary)) => dictionary,
        Ok(_) => return Err(not_an_emitter(path, "the plist is not a dictionary")),
        Err(_) if reader.to_read == 0 || reader.seeks == 0 => {
            return Err(not_an_emitter(path, "the plist holds too many values"));
        }
        // The crate's own message is a debug dump.
        Err(_) => return Err(fault(path, "the binary plist cannot be read: it is damaged".into())),
    };
    let mut fields = Fields::new(path, "", Engine::Cocos);
    for (name, value) in dictionary {
        let value = match value {
            Value::String(text) => Some(text),
            Value::Real(number) => Some(number.to_string()),
            Value::Integer(number) => Some(number.to_string()),
            Value::Boolean(flag) => Some(flag.to_string()),
            Value::Data(data) => Some(STANDARD.encode(data)),
            _ => None,
        };
        fields.insert(&name.clone(), Field { name, value, span: None })?;
    }
    Ok(fields)
}

/// A binary plist may name one object many times, so that a few bytes unfold into a vast
/// tree. Each visit is a seek and a read, and this reader allows only so many.
struct Metered<'a> {
    bytes: Cursor<&'a [u8]>,
    to_read: usize,
    seeks: usize,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let allowed = buffer.len().min(self.to_read);
        let length = self.bytes.read(&mut buffer[..allowed])?;
        self.to_read -= length;
        Ok(length)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.seeks = self.seeks.checked_sub(1).ok_or(io::ErrorKind::InvalidData)?;
        self.bytes.seek(position)
    }
}

fn markup(path: &Path, text: &str) -> Result<Fields> {
    check_size(path, text.len(), MAX_XML_BYTES, "XML")?;
    let xml = Xml::parse(path, text)?;
    let mut fields = Fields::new(path, text, Engine::Cocos);
    if xml::is(xml.root(), "plist") {
        xml_plist(&xml, &mut fields)?;
    } else if xml::is(xml.root(), "particleEmitterConfig") {
        pex(&xml, &mut fields)?;
    } else {
        return Err(not_an_emitter(
            path,
            "its root is neither `plist` nor `particleEmitterConfig`",
        ));
    }
    Ok(fields)
}

/// Read as XML rather than through `plist`, so that a bad value is reported with its key and line.
fn xml_plist(xml: &Xml, fields: &mut Fields) -> Result<()> {
    let dictionary = xml.root().first_element_child().filter(|&node| xml::is(node, "dict"));
    let dictionary =
        dictionary.ok_or_else(|| not_an_emitter(xml.path(), "the plist is not a dictionary"))?;
    let mut elements = dictionary.children().filter(Node::is_element);
    while let Some(key) = elements.next() {
        let value = elements.next().filter(|&value| xml::is(key, "key") && !xml::is(value, "key"));
        let node = value.ok_or_else(|| xml.fault(key, "expected a `key`, then its value"))?;
        let value = match node.tag_name().name().to_ascii_lowercase().as_str() {
            flag @ ("true" | "false") => Some(flag.to_owned()),
            "real" | "integer" | "string" | "data" => Some(xml::content(node)),
            _ => None,
        };
        let name = xml::content(key).trim().to_owned();
        fields.insert(&name.clone(), Field { name, value, span: Some(xml.span(node)) })?;
    }
    Ok(())
}

/// `<gravity x="1"/>` is the plist's `gravityx`, and `<speed value="1"/>` its `speed`.
fn pex(xml: &Xml, fields: &mut Fields) -> Result<()> {
    fields.engine = Engine::Starling;
    for node in xml.root().children().filter(Node::is_element) {
        let element = node.tag_name().name();
        if node.attributes().next().is_none() && !xml::is(node, "texture") {
            return Err(xml
                .fault(node, "a pex setting needs an attribute, such as `value`")
                .into());
        }
        for attribute in node.attributes() {
            let part = attribute.name().to_ascii_lowercase();
            let key = match part.as_str() {
                "name" if xml::is(node, "texture") => "textureFileName".into(),
                "data" if xml::is(node, "texture") => "textureImageData".into(),
                "value" => element.into(),
                _ => format!("{element}{part}"),
            };
            let name = if part == "value" { element.into() } else { format!("{element}.{part}") };
            let (value, span) = (Some(attribute.value().into()), Some(xml.span(node)));
            fields.insert(&key, Field { name, value, span })?;
        }
    }
    Ok(())
}
