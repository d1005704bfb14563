//! The engines whose rules an emitter follows. They agree on the keys, but not on all they mean.

/// Seconds in one step of the programs that these effects were tuned in.
pub(super) const STEP: f32 = 1.0 / 60.0;

/// The container decides: each is the usual one of one engine.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Engine {
    /// cocos2d-x, for a plist.
    Cocos,
    /// For a pex file.
    Starling,
    /// For JSON.
    Solar2d,
}
