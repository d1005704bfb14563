//! Image layers.

use std::collections::{HashMap, HashSet, hash_map::Entry};

use glam::{BVec2, DAffine2, IVec2};

use super::{
    builder::{Builder, Style},
    stamp::Frame,
};
use crate::{base::error::Result, scene::import::tiled::model::ImageRef};

pub(super) fn add(
    builder: &mut Builder,
    image: &ImageRef,
    repeat: BVec2,
    style: Style,
    owner: &str,
) -> Result<()> {
    builder.pictures.locate(image, &mut builder.sources)?;
    if !style.is_drawn {
        return Ok(());
    }
    let Some(mut picture) = builder.pictures.whole(image, &mut builder.sources)? else {
        return Ok(());
    };
    let (size, cell_size) = (picture.size.as_ivec2(), builder.map.cell_size);
    let offset = (style.offset + 0.5).floor().as_i64vec2();
    let (origin, cells) = (builder.canvas.origin, builder.canvas.size);
    // Along one axis: each cell of the map that shows the image, and the pixel at which it starts.
    let spans = |axis: usize, repeats: bool| -> Vec<(i32, i32)> {
        let (length, side) = (i64::from(size[axis]), i64::from(cell_size[axis]));
        let starts = (origin[axis]..origin[axis] + cells[axis]).map(|cell| {
            let start = i64::from(cell) * side - offset[axis];
            (cell, if repeats { start.rem_euclid(length) } else { start })
        });
        let showing = starts.filter(|&(_, start)| start > -side && start < length);
        showing.map(|(cell, start)| (cell, start as i32)).collect()
    };
    let distinct = |axis| {
        let starts = spans(axis, repeat.test(axis)).into_iter().map(|(_, start)| start);
        starts.collect::<HashSet<_>>().len() as u64
    };
    if builder.cutter.has_room(distinct(0) * distinct(1)) {
        picture.repeat = repeat;
    } else if repeat.any() {
        let cause = "repeating it would pass the limit on the pixels of distinct tiles";
        builder.sources.warn(format!("{owner}: the image is drawn once, since {cause}"));
    }

    let (columns, rows) = (spans(0, picture.repeat.x), spans(1, picture.repeat.y));
    picture.size = cell_size;
    let mut frame =
        [Frame { picture, seconds: 1.0, placement: DAffine2::from_scale(cell_size.as_dvec2()) }];
    let mut stamps = HashMap::new();
    for (y, top) in rows {
        for &(x, left) in &columns {
            let stamp = match stamps.entry((left, top)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    frame[0].picture.corner = IVec2::new(left, top);
                    let stamp = builder.cutter.cut(&frame, style.tint, u8::MAX);
                    entry.insert(stamp.map_err(|why| builder.sources.error(why))?)
                }
            };
            builder.draw(stamp, IVec2::new(x, y), 0)?;
        }
    }
    Ok(())
}
