//! Where particles are born.

use super::{
    keys::{KeyValue, Kinds, LayerKey, Row, key},
    value::Spread,
};
use crate::base::bounds::Bounds;

/// The region in which a layer's particles are born, centred on the emitter. Flat shapes lie
/// across the layer's axis. Each shape also has an outward direction, which `speed` follows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The emitter's own place. Outward is any direction.
    #[default]
    Point,
    /// A solid box. Outward is along the axis.
    #[non_exhaustive]
    Box {
        /// Its edges, in metres.
        size: Spread<[f32; 3]>,
    },
    /// A filled circle. Outward is away from its centre.
    #[non_exhaustive]
    Disc {
        /// In metres.
        radius: Spread<f32>,
    },
    /// The edge of a circle. Outward is away from its centre.
    #[non_exhaustive]
    Ring {
        /// In metres; the variance gives it a width.
        radius: Spread<f32>,
    },
    /// A solid ball, or its surface. Outward is away from its centre.
    #[non_exhaustive]
    Sphere {
        /// In metres.
        radius: Spread<f32>,
        /// Births on the surface only.
        hollow: bool,
    },
    /// A nozzle: a filled circle from which the outward directions fan round the axis.
    #[non_exhaustive]
    Cone {
        /// Of the nozzle, in metres.
        radius: Spread<f32>,
        /// Between the axis and the outermost direction, in degrees.
        angle: Spread<f32>,
    },
    /// A segment across the axis, along x by default. Outward is along the axis.
    #[non_exhaustive]
    Line {
        /// In metres.
        length: Spread<f32>,
    },
    /// A cluster of rings. Each rises as a thin sheet, whose folds give flame its bright edges.
    /// Outward is away from the centre of the particle's own ring.
    #[non_exhaustive]
    Sheets {
        /// How many rings.
        count: u32,
        /// Of each ring, in metres.
        radius: Spread<f32>,
        /// The radius of the circle that holds them all, in metres.
        within: f32,
    },
}

impl Shape {
    /// A [`Box`](Self::Box).
    pub fn cuboid(size: impl Into<Spread<[f32; 3]>>) -> Self {
        Self::Box { size: size.into() }
    }

    /// A [`Disc`](Self::Disc).
    pub fn disc(radius: impl Into<Spread<f32>>) -> Self {
        Self::Disc { radius: radius.into() }
    }

    /// A [`Ring`](Self::Ring).
    pub fn ring(radius: impl Into<Spread<f32>>) -> Self {
        Self::Ring { radius: radius.into() }
    }

    /// A solid [`Sphere`](Self::Sphere).
    pub fn sphere(radius: impl Into<Spread<f32>>) -> Self {
        Self::Sphere { radius: radius.into(), hollow: false }
    }

    /// The surface of a [`Sphere`](Self::Sphere).
    pub fn hollow_sphere(radius: impl Into<Spread<f32>>) -> Self {
        Self::Sphere { radius: radius.into(), hollow: true }
    }

    /// A [`Cone`](Self::Cone).
    pub fn cone(radius: impl Into<Spread<f32>>, angle: impl Into<Spread<f32>>) -> Self {
        Self::Cone { radius: radius.into(), angle: angle.into() }
    }

    /// A [`Line`](Self::Line).
    pub fn line(length: impl Into<Spread<f32>>) -> Self {
        Self::Line { length: length.into() }
    }

    /// [`Sheets`](Self::Sheets).
    pub fn sheets(count: u32, radius: impl Into<Spread<f32>>, within: f32) -> Self {
        Self::Sheets { count, radius: radius.into(), within }
    }

    pub(crate) fn geometry(&self) -> Geometry {
        let none: Spread<f32> = Spread::default();
        let first = |one: Spread<f32>| Spread::new([one.mean, 0.0, 0.0], [one.variance, 0.0, 0.0]);
        let (kind, draws, outward, radius, measures, reach) = match *self {
            Self::Point => ("point", 0, Outward::Anywhere, none, first(none), 0.0),
            Self::Box { size } => {
                ("box", 3, Outward::Along, none, size, size.range().max.length() / 2.0)
            }
            Self::Disc { radius } => {
                ("disc", 2, Outward::Across, radius, first(none), radius.max())
            }
            Self::Ring { radius } => {
                ("ring", 1, Outward::Across, radius, first(none), radius.max())
            }
            Self::Sphere { radius, hollow } => {
                let (kind, draws) = if hollow { ("shell", 2) } else { ("ball", 3) };
                (kind, draws, Outward::Anywhere, radius, first(none), radius.max())
            }
            Self::Cone { radius, angle } => {
                ("cone", 2, Outward::Within(angle.max()), radius, first(angle), radius.max())
            }
            Self::Line { length } => {
                ("line", 1, Outward::Along, none, first(length), length.max() / 2.0)
            }
            Self::Sheets { count, radius, within } => {
                let farthest = (within - radius.mean).max(0.0);
                let measures = [count as f32, if count > 1 { farthest } else { 0.0 }, 0.0];
                ("sheets", 1, Outward::Across, radius, measures.into(), farthest + radius.max())
            }
        };
        Geometry { kind, draws, outward, radius, measures, reach }
    }

    /// The farthest from the emitter that a birth can be, in metres.
    pub(crate) fn reach(&self) -> f32 {
        self.geometry().reach
    }
}

/// The first random draws for the place within a shape, its radius and its other measures.
pub(crate) const DRAW_SHAPE: u32 = 0;
pub(crate) const DRAW_RADIUS: u32 = 3;
pub(crate) const DRAW_MEASURES: u32 = 46;

/// All that the rest of the code knows of a shape.
pub(crate) struct Geometry {
    /// `birth.wgsl` places births by the function `site_in_<kind>`.
    pub kind: &'static str,
    /// The random numbers that pick a place in it.
    pub draws: usize,
    pub outward: Outward,
    pub radius: Spread<f32>,
    /// A box's edges, a line's length, a cone's angle, or the count of sheets and how far from the
    /// middle the farthest is.
    pub measures: Spread<[f32; 3]>,
    pub reach: f32,
}

/// Where a shape's outward directions point, relative to the layer's axis.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outward {
    Anywhere,
    Along,
    /// The shape then lies flat across the axis too.
    Across,
    /// So many degrees of it.
    Within(f32),
}

const RADIUS: Spread<f32> = Spread::new(0.25, 0.0);

/// Each kind of shape, with its defaults.
const KINDS: [(&str, Shape); 8] = [
    ("point", Shape::Point),
    ("box", Shape::Box { size: Spread::new([0.5; 3], [0.0; 3]) }),
    ("disc", Shape::Disc { radius: RADIUS }),
    ("ring", Shape::Ring { radius: RADIUS }),
    ("sphere", Shape::Sphere { radius: RADIUS, hollow: false }),
    ("cone", Shape::Cone { radius: RADIUS, angle: Spread::new(15.0, 0.0) }),
    ("line", Shape::Line { length: Spread::new(1.0, 0.0) }),
    ("sheets", Shape::Sheets { count: 6, radius: RADIUS, within: 0.5 }),
];

fn metres<T>() -> Row<T> {
    key().within(Bounds::LENGTH).unit("m").slider(0.0, 2.0)
}

impl Kinds for Shape {
    fn kinds(&self) -> Vec<&'static str> {
        KINDS.map(|(word, _)| word).into()
    }

    fn set_kind(&mut self, index: usize) {
        *self = KINDS[index].1.clone();
    }

    #[rustfmt::skip]
    fn keys(&mut self) -> Vec<LayerKey<'_>> {
        let round = |radius| metres::<Spread<f32>>().bind("radius", "Of the disc, ring, sphere or nozzle, or of each sheet.", radius);
        match self {
            Self::Point => vec![],
            Self::Box { size } => vec![metres().bind("size", "The edges of a box.", size)],
            Self::Line { length } => vec![metres().bind("length", "Of a line.", length)],
            Self::Disc { radius } | Self::Ring { radius } => vec![round(radius)],
            Self::Sphere { radius, hollow } => vec![
                round(radius),
                key().bind("hollow", "Births on the sphere's surface only.", hollow),
            ],
            Self::Cone { radius, angle } => vec![
                round(radius),
                key().within(Bounds::up_to(180.0)).unit("°").slider(0.0, 90.0)
                    .bind("angle", "Between a cone's axis and its outermost direction.", angle),
            ],
            Self::Sheets { count, radius, within } => vec![
                key().within(Bounds::new(1.0, 1024.0)).slider(1.0, 32.0).bind("count", "How many sheets.", count),
                round(radius),
                metres().bind("within", "The radius of the circle that holds all the sheets.", within),
            ],
        }
    }
}

impl<'a> From<&'a mut Shape> for KeyValue<'a> {
    fn from(shape: &'a mut Shape) -> Self {
        Self::Kinds(shape)
    }
}
