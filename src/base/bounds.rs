//! The range of each number, and the fault of a value that is outside it.

use super::{
    error::Error,
    limits::{
        MAX_BUDGET, MAX_MAGNITUDE, MAX_POSITION, MAX_TICK_RATE, MAX_TIME, MIN_REPEAT, MIN_TICK_RATE,
    },
};

/// The values that one number may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: f64,
    pub max: f64,
}

/// The range of every number, shared by the scene reader, the schema and the checks of Rust values.
/// Together they keep every product that the simulation forms finite in `f32`.
impl Bounds {
    pub const SHARE: Self = Self::new(0.0, 1.0);
    pub const SIGNED: Self = Self::new(-MAX_MAGNITUDE as f64, MAX_MAGNITUDE as f64);
    pub const LENGTH: Self = Self::new(0.0, MAX_MAGNITUDE as f64);
    /// A length that something is divided by.
    pub const SPAN: Self = Self::new(1e-3, MAX_MAGNITUDE as f64);
    pub const POSITION: Self = Self::new(-MAX_POSITION, MAX_POSITION);
    pub const TIME: Self = Self::new(0.0, MAX_TIME);
    pub const FREQUENCY: Self = Self::new(0.0, 1e3);
    /// A colour, or anything else that multiplies light.
    pub const LIGHT: Self = Self::new(0.0, 1e4);
    pub const SCALE: Self = Self::new(1e-3, 1e3);
    /// Wider, since a model may be in any unit.
    pub const MESH_SCALE: Self = Self::new(1e-5, 1e5);

    pub const TIME_SCALE: Self = Self::new(0.0, 100.0);
    pub const TEMPERATURE: Self = Self::new(0.0, 40_000.0);

    pub const TICK_RATE: Self = Self::new(MIN_TICK_RATE, MAX_TICK_RATE);
    pub const REPEAT: Self = Self::new(MIN_REPEAT, MAX_TIME);
    pub const REFRESH: Self = Self::new(1.0, 60.0);
    pub const BUDGET: Self = Self::new(1.0, MAX_BUDGET as f64);
    pub const BLOOM: Self = Self::new(0.0, 10.0);

    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max }
    }

    pub const fn up_to(max: f32) -> Self {
        Self::new(0.0, max as f64)
    }

    /// The bounds of a variance round a mean within these.
    pub const fn of_variance(self) -> Self {
        Self::new(0.0, self.max)
    }

    /// Whether `value` is within the bounds, or within them as `f32` rounds them.
    fn holds(self, value: f64) -> bool {
        let rounded = |bound: f64| f64::from(bound as f32);
        (self.min.min(rounded(self.min))..=self.max.max(rounded(self.max))).contains(&value)
    }

    pub fn check<T>(self, key: &str, value: T) -> Result<(), Fault>
    where
        T: Copy + Into<f64> + std::fmt::Debug,
    {
        if self.holds(value.into()) {
            return Ok(());
        }
        let (Self { min, max }, shown) = (self, format!("{value:?}"));
        let shown = shown.trim_end_matches(".0");
        Err(Fault::new(key, format!("`{key}` is {shown}, but must be from {min} to {max}")))
    }

    pub fn check_all<T>(self, key: &str, values: [T; 3]) -> Result<(), Fault>
    where
        T: Copy + Into<f64> + std::fmt::Debug,
    {
        values.into_iter().try_for_each(|value| self.check(key, value))
    }

    /// A spread may reach below a lower bound of 0, where its samples are clamped, but past no other.
    pub fn check_spread(self, key: &str, mean: f32, variance: f32) -> Result<(), Fault> {
        self.check(key, mean)?;
        let Self { min, max } = self;
        let cause = if variance.is_nan() || variance < 0.0 {
            format!("the variance of `{key}` is {variance}, but must be 0 or more")
        } else if !self.holds((mean + variance).into()) {
            format!(
                "`{key}` reaches {} with its variance, above the limit of {max}",
                mean + variance
            )
        } else if min != 0.0 && !self.holds((mean - variance).into()) {
            format!(
                "`{key}` reaches {} with its variance, below the limit of {min}",
                mean - variance
            )
        } else {
            return Ok(());
        };
        Err(Fault::new(key, cause))
    }
}

/// What is wrong with a value, and the dotted key by which a file's reader finds its place.
#[derive(Debug)]
pub(crate) struct Fault {
    pub key: String,
    pub message: String,
}

impl Fault {
    pub fn new(key: &str, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into() }
    }

    /// Fails with `message` unless `is_fine`.
    pub fn unless(is_fine: bool, key: &str, message: &str) -> Result<(), Self> {
        if is_fine { Ok(()) } else { Err(Self::new(key, message)) }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::invalid(fault.message)
    }
}
