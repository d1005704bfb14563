//! The moments at which a particle can have children.

/// When a parent gives birth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// All its life, at the child's `rate`.
    #[default]
    Life,
    /// The child's `burst`, as it dies.
    Death,
    /// The child's `burst`, when it first meets a collider or bounces off the ground.
    Hit,
}
