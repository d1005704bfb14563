//! The edge of a picture's alpha, by marching squares.

use glam::{IVec2, Vec2, Vec4};

use super::{
    entries::{Entry, chained, equal_pieces},
    picture::{Pixels, packed},
};

/// Round a square of four pixels.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

/// Where the outline passes between two pixels.
#[derive(Clone, Copy)]
struct Crossing {
    /// The sum of the two, which names it.
    name: [i32; 2],
    place: Vec2,
    color: Vec4,
    is_entering: bool,
}

pub(super) fn entries(pixels: &Pixels) -> Vec<Entry> {
    let level = pixels.most_alpha() / 2.0;
    let crossing = |from: IVec2, to: IVec2| {
        let (a, b) = (pixels.at(from), pixels.at(to));
        ((a.w > level) != (b.w > level)).then(|| Crossing {
            name: (from + to).into(),
            place: pixels.place(from.as_vec2().lerp(to.as_vec2(), (level - a.w) / (b.w - a.w))),
            color: a + b,
            is_entering: b.w > level,
        })
    };
    let mut segments = Vec::new();
    for square in
        (-1..pixels.count.y).flat_map(|y| (-1..pixels.count.x).map(move |x| IVec2::new(x, y)))
    {
        let sides =
            (0..4).map(|side| crossing(square + CORNERS[side], square + CORNERS[(side + 1) % 4]));
        let found: Vec<Crossing> = sides.flatten().collect();
        let entering = (0..found.len()).filter(|&index| found[index].is_entering);
        segments.extend(entering.map(|index| [found[index], found[(index + 1) % found.len()]]));
    }
    let parts: Vec<_> = chained(&segments, |ends| ends.map(|end| end.name))
        .into_iter()
        .map(|[from, to]| ([from, to], from.place.distance(to.place)))
        .collect();
    equal_pieces(&parts, |[from, to], start, length| Entry {
        start: from.place.lerp(to.place, start),
        way: (to.place - from.place) * length,
        corners: [0; 3],
        tag: packed(from.color),
    })
}
