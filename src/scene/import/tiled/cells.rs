//! The cells of a tile layer, in any encoding, and never more of them than were announced.

use std::io::Read;

use flate2::read::{GzDecoder, ZlibDecoder};
use glam::IVec2;
use roxmltree::Node;

use super::{MAX_CELLS, screen::whole};
use crate::{
    base::error::Result,
    game::grid::MAX_SIDE,
    scene::import::{
        encoded,
        text::quoted,
        xml::{self, Xml},
    },
};

/// The farthest that a chunk can be from the origin, in cells.
const MAX_OFFSET: i64 = 1 << 20;

/// A rectangle of a layer. A finite layer is a single one.
pub(super) struct Chunk {
    origin: IVec2,
    width: usize,
    gids: Vec<u32>,
}

impl Chunk {
    /// Each cell that is not empty, with its tile's number and flips.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, u32)> {
        let rows = self.gids.chunks_exact(self.width).zip(self.origin.y..);
        rows.flat_map(|(row, y)| {
            let cells = row.iter().zip(self.origin.x..).filter(|(gid, _)| **gid != 0);
            cells.map(move |(&gid, x)| (IVec2::new(x, y), gid))
        })
    }
}

/// The chunks of `layer`. Their cells are added to `total`, which must stay within the limit.
pub(super) fn read(xml: &Xml, layer: Node, total: &mut usize) -> Result<Vec<Chunk>> {
    let Some(data) = layer.children().find(|&child| xml::is(child, "data")) else {
        return Ok(Vec::new());
    };
    let name = quoted(xml::attribute(layer, "name").unwrap_or_default());
    let mut read = |content: Node, frame: Node| {
        let chunk = chunk(data, content, frame, total);
        chunk.map_err(|why| xml.fault(frame, format!("layer {name}: {why}")).into())
    };
    let chunks = data.children().filter(|&child| xml::is(child, "chunk"));
    let is_bare = data.first_element_child().is_none() && xml::content(data).trim().is_empty();
    let is_infinite = xml::attribute(xml.root(), "infinite") == Some("1");
    if chunks.clone().next().is_some() || (is_infinite && is_bare) {
        chunks.map(|chunk| read(chunk, chunk)).collect()
    } else {
        Ok(vec![read(data, layer)?])
    }
}

/// `data` says how the cells in `content` are encoded, and `frame` where they lie.
fn chunk(data: Node, content: Node, frame: Node, total: &mut usize) -> Result<Chunk, String> {
    let number = |name, least, most| {
        let written = xml::attribute(frame, name).unwrap_or("0");
        whole(written, least, most).map_err(|why| format!("`{name}` {why}"))
    };
    let side = |name| number(name, 1, MAX_SIDE.into()).map(|side| side as usize);
    let offset = |name| number(name, -MAX_OFFSET, MAX_OFFSET).map(|offset| offset as i32);
    let (width, origin) = (side("width")?, IVec2::new(offset("x")?, offset("y")?));
    let count = width * side("height")?;
    *total += count;
    if *total > MAX_CELLS {
        return Err(format!("the layers hold more than the limit of {MAX_CELLS} cells"));
    }

    let word = |name| xml::attribute(data, name).unwrap_or_default().to_ascii_lowercase();
    let gid = |text: &str| {
        text.trim().parse().map_err(|_| format!("{} is not a tile number", quoted(text.trim())))
    };
    let text = xml::content(content);
    let gids: Vec<u32> = match word("encoding").as_str() {
        "" => {
            let tiles = content.children().filter(|&child| xml::is(child, "tile"));
            tiles
                .map(|tile| xml::attribute(tile, "gid").map_or(Ok(0), gid))
                .collect::<Result<_, _>>()?
        }
        "csv" => {
            text.trim().split_terminator(',').take(count + 1).map(gid).collect::<Result<_, _>>()?
        }
        "base64" => {
            let bytes = binary(&text, &word("compression"), 4 * count);
            let bytes = bytes.map_err(|why| format!("its data cannot be read: {why}"))?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
        other => return Err(format!("the encoding {} is neither csv nor base64", quoted(other))),
    };
    match gids.len() {
        found if found < count => Err(format!("it has only {found} of its {count} cells")),
        found if found > count => Err(format!("it has more than its {count} cells")),
        _ => Ok(Chunk { origin, width, gids }),
    }
}

fn binary(text: &str, compression: &str, limit: usize) -> Result<Vec<u8>, String> {
    let bytes = encoded::base64(text)?;
    let decoder: Box<dyn Read> = match compression {
        "" => return Ok(bytes),
        "gzip" => Box::new(GzDecoder::new(&bytes[..])),
        "zlib" => Box::new(ZlibDecoder::new(&bytes[..])),
        "zstd" => {
            Box::new(zstd::Decoder::with_buffer(&bytes[..]).map_err(|error| error.to_string())?)
        }
        other => {
            return Err(format!("the compression {} is not gzip, zlib or zstd", quoted(other)));
        }
    };
    encoded::inflate(decoder, limit)
}
