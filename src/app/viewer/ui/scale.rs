//! How a number is dragged and shown.

use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Scale<'a> {
    /// What is allowed.
    pub bounds: [f64; 2],
    /// What is usual, which a bar spans.
    pub span: [f64; 2],
    pub is_logarithmic: bool,
    pub is_whole: bool,
    pub unit: &'a str,
}

impl<'a> Scale<'a> {
    pub const SHARE: Self = Self {
        bounds: [0.0, 1.0],
        span: [0.0, 1.0],
        is_logarithmic: false,
        is_whole: false,
        unit: "",
    };

    /// For a factor.
    pub const fn times(bounds: [f64; 2]) -> Self {
        Self { bounds, span: bounds, is_logarithmic: true, ..Self::SHARE }
    }

    pub fn of(schema: &'a Value) -> Self {
        let bound = |key: &str, otherwise| schema[key].as_f64().unwrap_or(otherwise);
        let bounds = [bound("minimum", f64::MIN), bound("maximum", f64::MAX)];
        let usual = [bounds[0].max(-10.0), bounds[1].min(10.0)];
        Self {
            bounds,
            span: [0, 1].map(|end| schema["x-slider"][end].as_f64().unwrap_or(usual[end])),
            is_logarithmic: schema["x-log"] == true,
            is_whole: schema["x-kind"] == "integer" || schema["items"]["type"] == "integer",
            unit: schema["x-unit"].as_str().unwrap_or_default(),
        }
    }

    /// The scale of the variance round `mean`. A spread may reach below 0 but past no other bound.
    pub fn of_variance(self, mean: f64) -> Self {
        let [low, high] = self.bounds;
        let most = (high - mean).min(if low == 0.0 { high } else { mean - low }).max(0.0);
        let usual = if self.is_logarithmic {
            mean.max(self.span[0])
        } else {
            (self.span[1] - self.span[0]) / 4.0
        };
        Self { bounds: [0.0, most], span: [0.0, usual], is_logarithmic: false, unit: "", ..self }
    }

    /// How far along the span `value` is, from 0 to 1.
    pub fn share(&self, value: f64) -> f32 {
        let measure =
            |value: f64| if self.is_logarithmic { value.max(self.span[0]).ln() } else { value };
        let [low, high] = self.span.map(measure);
        ((measure(value) - low) / (high - low).max(1e-12)).clamp(0.0, 1.0) as f32
    }

    /// The change for each point that the pointer moves, near `value`.
    pub fn speed(&self, value: f64) -> f64 {
        const POINTS: f64 = 240.0;
        let [low, high] = self.span;
        if self.is_logarithmic {
            value.max(low) * (high / low).ln() / POINTS
        } else {
            (high - low) / POINTS
        }
    }
}
