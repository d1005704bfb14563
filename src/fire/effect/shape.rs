//! Where particles are born.

use std::sync::Arc;

use glam::Vec3;

use super::{
    keys::{KeyValue, Kinds, LayerKey, Row, key},
    value::Spread,
};
use crate::{
    base::{
        aabb::Aabb,
        bounds::{Bounds, Fault},
        image::Image,
    },
    fire::mesh::Mesh,
};

/// The region in which a layer's particles are born, centred on the emitter. Flat shapes lie
/// across the layer's axis. Each shape also has an outward direction, which `speed` follows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The emitter's own place. Outward is any direction.
    #[default]
    Point,
    /// A solid box, or its faces. Outward is along the axis, or out of the face.
    #[non_exhaustive]
    Box {
        /// Its edges, in metres.
        size: Spread<[f32; 3]>,
        /// Births on the faces only.
        hollow: bool,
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
    /// The surface of a mesh, evenly by area, in the mesh's own coordinates. Outward is along the
    /// triangle's normal.
    #[non_exhaustive]
    Mesh {
        /// Its triangles.
        mesh: Option<Arc<Mesh>>,
        /// Multiplies its lengths.
        scale: f32,
        /// Unless it is 0, births gather on this many rings that wander over the surface, and rise as
        /// sheets of flame.
        patches: u32,
        /// Of those rings, in metres.
        radius: Spread<f32>,
        /// Lifts births off the surface, in metres.
        offset: f32,
    },
    /// A picture, by its alpha. It stands upright and faces +z, which is outward.
    #[non_exhaustive]
    Image {
        /// Its pixels.
        image: Option<Arc<Image>>,
        /// Its width, height and thickness, in metres. A height of 0 keeps its proportions.
        size: [f32; 3],
        /// Births on the edge of its alpha only.
        outline: bool,
        /// Multiplies each particle's colour by that of its pixel.
        color: bool,
    },
}

impl Shape {
    /// A [`Box`](Self::Box).
    pub fn cuboid(size: impl Into<Spread<[f32; 3]>>) -> Self {
        Self::Box { size: size.into(), hollow: false }
    }

    /// The faces of a [`Box`](Self::Box).
    pub fn hollow_cuboid(size: impl Into<Spread<[f32; 3]>>) -> Self {
        Self::Box { size: size.into(), hollow: true }
    }

    /// All of a [`Mesh`](Self::Mesh).
    pub fn mesh(mesh: impl Into<Arc<Mesh>>) -> Self {
        Self::mesh_patches(mesh, 0, RADIUS.mean)
    }

    /// `count` patches on a [`Mesh`](Self::Mesh).
    pub fn mesh_patches(mesh: impl Into<Arc<Mesh>>, count: u32, radius: f32) -> Self {
        let (mesh, radius) = (Some(mesh.into()), radius.into());
        Self::Mesh { mesh, scale: 1.0, patches: count, radius, offset: 0.0 }
    }

    /// An [`Image`](Self::Image), `width` metres wide.
    pub fn image(image: impl Into<Arc<Image>>, width: f32) -> Self {
        let (image, size) = (Some(image.into()), [width, 0.0, 0.0]);
        Self::Image { image, size, outline: false, color: false }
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
            Self::Box { size, hollow } => {
                let (kind, outward) = if hollow {
                    ("hollow_box", Outward::Anywhere)
                } else {
                    ("box", Outward::Along)
                };
                (kind, 3, outward, none, size, size.range().max.length() / 2.0)
            }
            Self::Mesh { ref mesh, scale, patches, radius, offset } => {
                let (kind, draws) = if patches > 0 { ("patches", 1) } else { ("mesh", 3) };
                let reach = mesh.as_ref().map_or(0.0, |mesh| mesh.extent.reach() * scale + offset);
                (kind, draws, Outward::Anywhere, none, [scale, offset, radius.mean].into(), reach)
            }
            Self::Image { ref image, size: [width, height, depth], outline, .. } => {
                let (kind, draws) = if outline { ("outline", 1) } else { ("image", 3) };
                let aspect = image.as_ref().map_or(1.0, |i| i.height() as f32 / i.width() as f32);
                let size = [width, if height > 0.0 { height } else { width * aspect }, depth];
                (kind, draws, Outward::Anywhere, none, size.into(), Vec3::from(size).length() / 2.0)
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
        let (extent, centre) = match (self, self.as_mesh()) {
            (&Self::Mesh { scale, offset, .. }, Some(mesh)) => {
                (Some(mesh.extent.times(scale).plus(Aabb::ball(offset))), mesh.centroid * scale)
            }
            (Self::Image { .. }, _) => {
                (Some(Aabb::around(Vec3::ZERO, Vec3::from(measures.mean) / 2.0)), Vec3::ZERO)
            }
            _ => (None, Vec3::ZERO),
        };
        Geometry { kind, draws, outward, radius, measures, reach, extent, centre }
    }

    pub(crate) fn as_mesh(&self) -> Option<&Arc<Mesh>> {
        if let Self::Mesh { mesh, .. } = self { mesh.as_ref() } else { None }
    }

    /// Fails if it lacks its mesh, or has no picture to be seen.
    pub(crate) fn check_file(&self) -> Result<(), Fault> {
        let cause = match self {
            Self::Mesh { mesh: None, .. } | Self::Image { image: None, .. } => {
                "this `shape` has no `file`"
            }
            Self::Image { image: Some(image), .. } if image.pixels().iter().all(|p| p[3] == 0) => {
                "the picture of this `shape` is blank: every pixel is transparent"
            }
            Self::Image { size, .. } if size[0] < 1e-3 => {
                "the picture of this `shape` needs a width in `size`"
            }
            _ => return Ok(()),
        };
        Err(Fault::new("shape.file", cause))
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
    /// middle the farthest is. A mesh's scale, offset and patches' radius. A picture's size.
    pub measures: Spread<[f32; 3]>,
    pub reach: f32,
    /// A tighter bound than `reach`, for a mesh or a picture.
    pub extent: Option<Aabb>,
    /// The mean of its births.
    pub centre: Vec3,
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
const KINDS: [(&str, Shape); 10] = [
    ("point", Shape::Point),
    ("box", Shape::Box { size: Spread::new([0.5; 3], [0.0; 3]), hollow: false }),
    ("disc", Shape::Disc { radius: RADIUS }),
    ("ring", Shape::Ring { radius: RADIUS }),
    ("sphere", Shape::Sphere { radius: RADIUS, hollow: false }),
    ("cone", Shape::Cone { radius: RADIUS, angle: Spread::new(15.0, 0.0) }),
    ("line", Shape::Line { length: Spread::new(1.0, 0.0) }),
    ("sheets", Shape::Sheets { count: 6, radius: RADIUS, within: 0.5 }),
    ("mesh", Shape::Mesh { mesh: None, scale: 1.0, patches: 0, radius: RADIUS, offset: 0.0 }),
    ("image", Shape::Image { image: None, size: [1.0, 0.0, 0.0], outline: false, color: false }),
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
        let round = |radius| metres::<Spread<f32>>().bind("radius", "Of the disc, ring, sphere or nozzle, or of each sheet or patch.", radius);
        let surface = |hollow| key::<bool>().bind("hollow", "Births on the surface of the box or sphere only.", hollow);
        const FILE: &str = "An OBJ, glTF or GLB model or the built-in `house` or `wall`; or a picture or the built-in `logo`.";
        const SIZE: &str = "The edges of a box. For an image its width, or its width and height, or those and its thickness.";
        match self {
            Self::Point => vec![],
            Self::Box { size, hollow } => vec![metres().bind("size", SIZE, size), surface(hollow)],
            Self::Mesh { mesh, scale, patches, radius, offset } => vec![
                key().path().derived().bind("file", FILE, mesh),
                key().within(Bounds::MESH_SCALE).log_slider(0.01, 100.0).bind("scale", "Multiplies a mesh's lengths.", scale),
                key().within(Bounds::up_to(1024.0)).slider(0.0, 64.0)
                    .bind("patches", "Gathers births on so many rings, which wander over a mesh and rise as sheets.", patches),
                round(radius),
                metres().bind("offset", "Lifts births off a mesh.", offset),
            ],
            Self::Image { image, size, outline, color } => vec![
                key().path().derived().bind("file", FILE, image),
                metres().bind("size", SIZE, size).map(|(value, draw)| match value {
                    KeyValue::Vector(size) => (KeyValue::Lengths(size), draw),
                    other => (other, draw),
                }),
                key().bind("outline", "Births on the edge of an image's alpha only.", outline),
                key().bind("color", "Multiplies each particle's colour by that of its pixel.", color),
            ],
            Self::Line { length } => vec![metres().bind("length", "Of a line.", length)],
            Self::Disc { radius } | Self::Ring { radius } => vec![round(radius)],
            Self::Sphere { radius, hollow } => vec![round(radius), surface(hollow)],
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
