//! Fine detail that is added as particles are drawn.

use super::{
    keys::{key, keys},
    turbulence::Turbulence,
    value::Curve,
};
use crate::base::bounds::Bounds;

keys! {
    /// Waves that displace particles as they are drawn. Unlike turbulence they do not add up over
    /// life, so they curl a sheet or a billow without pulling it apart.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Wrinkles {
        keys:
        /// Typical displacement along each axis. A tenth of `size` curls well.
        depth: Curve<f32> = 0.01.into(),
            key().draw(59).within(Bounds::LENGTH).unit("m").log_slider(0.001, 1.0);
        /// Wavelength of the largest wrinkles.
        size: f32 = 0.1, key().within(Bounds::SPAN).unit("m").log_slider(0.02, 10.0);
        /// Speed at which they travel upward. That of the particles looks best.
        rise: f32 = 2.0, key().unit("m/s").slider(0.0, 6.0);
        /// How often they change their form.
        churn: f32 = 1.0, key().within(Bounds::FREQUENCY).unit("Hz").slider(0.0, 5.0);
    }
}

/// The farthest that they move a particle, over their `depth`.
pub(crate) const WRINKLE_REACH: f32 = 4.0;

impl Wrinkles {
    /// Swirls of the same pattern.
    pub(crate) fn pattern(&self) -> Turbulence {
        let &Self { size, rise, churn, .. } = self;
        Turbulence {
            size,
            rise,
            churn,
            octaves: 3,
            roughness: 0.55,
            stretch: 1.35,
            ..Turbulence::default()
        }
    }

    /// The farthest that they move a particle along an axis.
    pub(crate) fn reach(&self) -> f32 {
        WRINKLE_REACH * self.depth.range().1
    }
}
