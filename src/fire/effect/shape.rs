//! Where particles are born.

use glam::Vec3;

use super::Spread;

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

    pub(crate) fn radius(&self) -> Spread<f32> {
        match *self {
            Self::Point | Self::Box { .. } | Self::Line { .. } => Spread::default(),
            Self::Disc { radius }
            | Self::Ring { radius }
            | Self::Sphere { radius, .. }
            | Self::Cone { radius, .. }
            | Self::Sheets { radius, .. } => radius,
        }
    }

    /// What a particle draws besides a radius: a box's edges, a line's length or a cone's angle.
    pub(crate) fn measures(&self) -> Spread<[f32; 3]> {
        match *self {
            Self::Box { size } => size,
            Self::Line { length: one } | Self::Cone { angle: one, .. } => {
                Spread::new([one.mean, 0.0, 0.0], [one.variance, 0.0, 0.0])
            }
            _ => Spread::default(),
        }
    }

    /// The farthest from the emitter that a birth can be, in metres.
    pub(crate) fn reach(&self) -> f32 {
        match *self {
            Self::Box { size } => {
                (Vec3::from(size.mean) + Vec3::from(size.variance)).length() / 2.0
            }
            Self::Line { length } => length.max() / 2.0,
            Self::Sheets { radius, within, .. } => (within - radius.mean).max(0.0) + radius.max(),
            _ => self.radius().max(),
        }
    }
}
