//! What particles do at a collider.

/// What a layer's particles do when they meet a [`Collider`](crate::Collider).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collide {
    /// They bounce if the layer has `bounce`, and otherwise slide.
    #[default]
    Auto,
    /// They turn along the surface and fan out, as gas does.
    Slide,
    /// They rebound with the share `bounce` of their speed, or else with half.
    Bounce,
    /// They end there.
    Die,
    /// They pass through.
    Off,
}
