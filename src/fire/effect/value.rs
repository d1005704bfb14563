//! Values that vary from particle to particle, and over a particle's life.

use glam::Vec3;

use crate::base::aabb::Aabb;

/// A value drawn uniformly from `mean - variance` to `mean + variance`, each axis on its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread<T> {
    /// The middle of the range.
    pub mean: T,
    /// Half the width of the range.
    pub variance: T,
}

impl<T> Spread<T> {
    /// `mean` ± `variance`.
    pub const fn new(mean: T, variance: T) -> Self {
        Self { mean, variance }
    }
}

impl<T: Default> From<T> for Spread<T> {
    fn from(mean: T) -> Self {
        Self { mean, variance: T::default() }
    }
}

impl Spread<f32> {
    pub(crate) fn min(self) -> f32 {
        self.mean - self.variance.abs()
    }

    pub(crate) fn max(self) -> f32 {
        self.mean + self.variance.abs()
    }

    /// The greatest magnitude.
    pub(crate) fn largest(self) -> f32 {
        self.mean.abs() + self.variance.abs()
    }

    /// The value for a draw `u` in -1..1.
    pub(crate) fn at(self, u: f32) -> f32 {
        self.mean + u * self.variance
    }
}

impl Spread<[f32; 3]> {
    pub(crate) fn range(self) -> Aabb {
        Aabb::around(self.mean.into(), Vec3::from(self.variance).abs())
    }
}

/// One point of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key<T> {
    /// The fraction of the particle's life, from 0 to 1.
    pub at: f32,
    /// The value there.
    pub value: Spread<T>,
}

impl<T> Key<T> {
    /// `value` at the fraction `at` of life.
    pub fn new(at: f32, value: impl Into<Spread<T>>) -> Self {
        Self { at, value: value.into() }
    }
}

/// A value over a particle's life.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Curve<T> {
    /// Drawn once, at birth.
    Constant(Spread<T>),
    /// A straight line between two values that are drawn independently.
    #[non_exhaustive]
    Linear {
        /// The value at birth.
        start: Spread<T>,
        /// The value at death.
        end: Spread<T>,
    },
    /// Straight lines between keys in rising order. One draw serves all the keys, so a particle
    /// that starts above the mean stays above it.
    Keys(Vec<Key<T>>),
}

impl<T: Copy + Default> Curve<T> {
    /// A straight line from `start` to `end`.
    pub fn linear(start: impl Into<Spread<T>>, end: impl Into<Spread<T>>) -> Self {
        Self::Linear { start: start.into(), end: end.into() }
    }

    /// Straight lines between `(at, value)` pairs.
    pub fn keys(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        Self::Keys(keys.into_iter().map(|(at, value)| Key::new(at, value)).collect())
    }

    /// The curve as keys, whichever way it was written.
    pub(crate) fn to_keys(&self) -> Vec<Key<T>> {
        match *self {
            Self::Constant(value) => vec![Key { at: 0.0, value }],
            Self::Linear { start, end } => {
                vec![Key { at: 0.0, value: start }, Key { at: 1.0, value: end }]
            }
            Self::Keys(ref keys) => keys.clone(),
        }
    }

    /// The two values on either side of `at`, and how far it is from the first to the second.
    pub(crate) fn around(&self, at: f32) -> (Spread<T>, Spread<T>, f32) {
        match *self {
            Self::Constant(value) => (value, value, 0.0),
            Self::Linear { start, end } => (start, end, at),
            Self::Keys(ref keys) => {
                let next = keys.partition_point(|key| key.at <= at);
                match (next.checked_sub(1).map(|last| &keys[last]), keys.get(next)) {
                    (Some(a), Some(b)) => (a.value, b.value, (at - a.at) / (b.at - a.at)),
                    (Some(only), None) | (None, Some(only)) => (only.value, only.value, 0.0),
                    (None, None) => Default::default(),
                }
            }
        }
    }
}

impl<T: Default> From<T> for Curve<T> {
    fn from(value: T) -> Self {
        Self::Constant(value.into())
    }
}

impl Curve<f32> {
    pub(crate) fn mean_at(&self, at: f32) -> f32 {
        let (a, b, between) = self.around(at);
        a.mean + (b.mean - a.mean) * between
    }

    /// The least and the greatest value that any particle takes.
    pub(crate) fn range(&self) -> (f32, f32) {
        self.to_keys().iter().fold((f32::MAX, f32::MIN), |(low, high), key| {
            (low.min(key.value.min()), high.max(key.value.max()))
        })
    }
}
