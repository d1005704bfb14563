//! How linear light becomes a picture.

/// How linear light becomes a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Post {
    /// Multiplies the light.
    pub exposure: f32,
    /// The share of the fire's light that is added again as a wide glow.
    pub bloom: f32,
    /// The tone curve.
    pub tonemap: Tonemap,
    /// Hides the steps of 8-bit output. It applies only with a tone curve.
    pub dither: bool,
}

impl Post {
    /// Leaves the light as it is, for a host that does its own post-processing.
    pub const LINEAR: Self =
        Self { exposure: 1.0, bloom: 0.0, tonemap: Tonemap::None, dither: false };
}

impl Default for Post {
    fn default() -> Self {
        Self { exposure: 1.0, bloom: 0.08, tonemap: Tonemap::Film, dither: true }
    }
}

/// A curve from linear light to display values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tonemap {
    /// Lets bright orange run through yellow to white, as film does.
    #[default]
    Film,
    /// None: an 8-bit target clamps, a float target keeps everything.
    None,
}
