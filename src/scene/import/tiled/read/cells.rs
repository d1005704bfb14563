//! The cells of a tile layer, in any encoding, and never more of them than were announced.

use std::io::Read;

use flate2::read::{GzDecoder, ZlibDecoder};
use glam::IVec2;

use super::{
    element::{Element, Node},
    json::Json,
};
use crate::{
    base::error::{Result, quoted},
    game::grid::MAX_SIDE,
    scene::import::{
        encoded,
        tiled::model::{Chunk, MAX_CELLS},
        xml,
    },
};

/// The farthest that a layer or a chunk can be from the origin, in cells.
const MAX_OFFSET: i64 = 1 << 20;

/// The chunks of `layer`. Their cells are added to `total`, which must stay within the limit.
pub(super) fn read(layer: Element, total: &mut usize) -> Result<Vec<Chunk>> {
    // JSON has on the layer what XML has on its `data`.
    let data = if layer.json().is_some() { Some(layer) } else { layer.child("data") };
    let Some(data) = data else { return Ok(Vec::new()) };
    let corner = |element: Element, names: [&str; 2]| {
        IVec2::from(names.map(|name| element.whole(name, -MAX_OFFSET..=MAX_OFFSET).unwrap_or(0)))
    };
    let position = corner(layer, ["x", "y"]);
    // Each part is what holds the cells, what gives their size, and where they start.
    let chunks = data.children(&["chunk"], "chunks").into_iter();
    let mut parts: Vec<_> = chunks.map(|chunk| (chunk, chunk, corner(chunk, ["x", "y"]))).collect();
    if parts.is_empty() {
        parts.push((data, layer, corner(layer, ["startx", "starty"])));
    }

    let word = |name| data.text(name).unwrap_or_default().to_ascii_lowercase();
    let format = Format { encoding: word("encoding"), compression: word("compression") };
    let mut chunks = Vec::new();
    for (holder, frame, start) in parts.into_iter().filter(|(holder, ..)| has_cells(*holder)) {
        let side = |name| frame.required(name, 1..=MAX_SIDE.into()).map(|side| side as usize);
        let width = side("width")?;
        let count = width * side("height")?;
        *total += count;
        if *total > MAX_CELLS {
            let message = format!("the layers hold more than the limit of {MAX_CELLS} cells");
            return Err(layer.error(&message, None));
        }
        let mut cells = Cells {
            layer,
            count,
            chunk: Chunk { origin: position + start, width, gids: Vec::new() },
        };
        cells.decode(holder, &format).map_err(|why| layer.error(&why, None))?;
        chunks.push(cells.chunk);
    }
    Ok(chunks)
}

fn has_cells(holder: Element) -> bool {
    match holder.node {
        Node::Xml(_, node) => node.children().any(|child| {
            xml::is(child, "tile")
                || child.is_text() && child.text().is_some_and(|text| !text.trim().is_empty())
        }),
        Node::Json(json) => match json.get("data") {
            Some(Json::Integers(gids)) => !gids.is_empty(),
            other => other.is_some(),
        },
    }
}

struct Format {
    encoding: String,
    compression: String,
}

/// A chunk as it is filled.
struct Cells<'a> {
    layer: Element<'a>,
    count: usize,
    chunk: Chunk,
}

impl Cells<'_> {
    fn decode(&mut self, holder: Element, format: &Format) -> Result<(), String> {
        let most = self.count + 1;
        match (holder.node, format.encoding.as_str()) {
            (Node::Xml(_, node), "base64") => self.base64(&xml::content(node), format)?,
            (Node::Json(_), "base64") => {
                self.base64(&holder.text("data").unwrap_or_default(), format)?;
            }
            (Node::Xml(_, node), "csv") => {
                let text = xml::content(node);
                for (index, field) in text.trim().splitn(most, ',').enumerate() {
                    // A comma may follow the last cell.
                    if index < self.count || !field.is_empty() {
                        self.push(field.trim());
                    }
                }
            }
            (Node::Xml(_, node), "") => {
                for tile in node.children().filter(|&child| xml::is(child, "tile")).take(most) {
                    self.push(xml::attribute(tile, "gid").unwrap_or("0"));
                }
                // Tiled lets these stop early.
                if self.chunk.gids.len() < self.count && !self.chunk.gids.is_empty() {
                    return Ok(());
                }
            }
            (Node::Json(json), "" | "csv") => match json.get("data") {
                Some(Json::Integers(gids)) => self.chunk.gids.clone_from(gids),
                Some(Json::List(items)) => {
                    for item in items {
                        self.push(&item.text().unwrap_or_default());
                    }
                }
                _ => return Err("its `data` is not a list, and its `encoding` not base64".into()),
            },
            (_, other) => {
                return Err(format!("the encoding {} is neither csv nor base64", quoted(other)));
            }
        }
        let count = self.count;
        match self.chunk.gids.len() {
            found if found < count => Err(format!("it has only {found} of its {count} cells")),
            found if found > count => Err(format!("it has more than its {count} cells")),
            _ => Ok(()),
        }
    }

    fn push(&mut self, written: &str) {
        let Chunk { origin, width, gids } = &mut self.chunk;
        gids.push(written.parse().unwrap_or_else(|_| {
            let x = origin.x + (gids.len() % *width) as i32;
            let y = origin.y + (gids.len() / *width) as i32;
            let cause = format!("{} is not a tile number", quoted(written));
            self.layer.warn(&format!("cell ({x}, {y}) is left empty: {cause}"));
            0
        }));
    }

    fn base64(&mut self, text: &str, format: &Format) -> Result<(), String> {
        let bytes = encoded::base64(text)
            .and_then(|bytes| decompress(bytes, &format.compression, 4 * self.count))
            .map_err(|why| format!("its data cannot be read: {why}"))?;
        self.chunk.gids = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(())
    }
}

fn decompress(bytes: Vec<u8>, compression: &str, limit: usize) -> Result<Vec<u8>, String> {
    let decoder: Box<dyn Read> = match compression {
        "" => return Ok(bytes),
        // Tiled has one decoder for both, so either name may stand for either.
        "gzip" | "zlib" if bytes.starts_with(&[0x1f, 0x8b]) => Box::new(GzDecoder::new(&bytes[..])),
        "gzip" | "zlib" => Box::new(ZlibDecoder::new(&bytes[..])),
        "zstd" => {
            Box::new(zstd::Decoder::with_buffer(&bytes[..]).map_err(|error| error.to_string())?)
        }
        other => {
            return Err(format!("the compression {} is not gzip, zlib or zstd", quoted(other)));
        }
    };
    encoded::inflate(decoder, limit)
}
