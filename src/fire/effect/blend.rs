//! How a layer combines with what is behind it.

/// How a layer combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Adds colour × alpha.
    #[default]
    Add,
    /// Absorbs, with alpha as optical depth, and tends to its colour where thick. It hides what is
    /// behind it and not what is in front.
    Smoke,
    /// Covers, with alpha as opacity. Sorted back to front.
    Alpha,
    /// Brightens towards white without passing it. Only on display values.
    Screen,
    /// Invisible, but bends what is behind it by alpha × the particle's size.
    Haze,
}
