//! Whether an effect is within the limits.

use super::{Blend, Curve, Effect, Layer, Shape, Spread};
use crate::base::{
    bounds::{Bounds, Fault},
    error::{Error, Result},
    limits::{MAX_IMAGE_SIDE, MAX_KEYS, MAX_LAYERS, MAX_LIFE},
};

type Checked = Result<(), Fault>;

impl Effect {
    /// Fails if it holds a value that a scene file could not: see [`limits`](crate::limits).
    pub fn check(&self) -> Result<()> {
        let (name, count) = (self.name.escape_debug(), self.layers.len());
        if count > MAX_LAYERS {
            return Err(Error::invalid(format!(
                "effect `{name}` has {count} layers, above the limit of {MAX_LAYERS}"
            )));
        }
        self.layers.iter().try_for_each(|layer| {
            layer.check_keys().map_err(|Fault { message, .. }| {
                let layer = layer.name.escape_debug();
                Error::invalid(format!("in layer `{layer}` of effect `{name}`, {message}"))
            })
        })
    }
}

impl Layer {
    pub(crate) fn check_keys(&self) -> Checked {
        self.check_birth()?;
        self.check_shape()?;
        self.check_motion()?;
        self.check_look()
    }

    fn check_birth(&self) -> Checked {
        self.rate.check("rate", Bounds::RATE)?;
        self.burst.check("burst", Bounds::BURST)?;
        self.delay.check("delay", Bounds::TIME)?;
        self.duration.check("duration", Bounds::TIME)?;
        self.life.check("life", Bounds::LIFE)?;
        Bounds::SHARE.check("taper", self.taper)?;
        if let Some(flicker) = self.flicker {
            Bounds::SHARE.check("flicker.amount", flicker.amount)?;
            Bounds::SPAN.check("flicker.size", flicker.size)?;
            Bounds::FREQUENCY.check("flicker.rate", flicker.rate)?;
        }
        if let Some(puff) = self.puff {
            Bounds::SHARE.check("puff.amount", puff.amount)?;
            Bounds::FREQUENCY.check("puff.rate", puff.rate)?;
        }
        match self.longest_life() {
            ..=MAX_LIFE => Ok(()),
            life => Err(Fault::new(
                "life",
                format!(
                    "`life` reaches {life} with flicker and puff, above the limit of {MAX_LIFE}"
                ),
            )),
        }
    }

    fn check_shape(&self) -> Checked {
        match self.shape {
            Shape::Point => {}
            Shape::Box { size } => size.check("shape.size", Bounds::LENGTH)?,
            Shape::Line { length } => length.check("shape.length", Bounds::LENGTH)?,
            Shape::Disc { radius } | Shape::Ring { radius } | Shape::Sphere { radius, .. } => {
                radius.check("shape.radius", Bounds::LENGTH)?;
            }
            Shape::Cone { radius, angle } => {
                radius.check("shape.radius", Bounds::LENGTH)?;
                angle.check("shape.angle", Bounds::CONE_ANGLE)?;
            }
            Shape::Sheets { count, radius, within } => {
                Bounds::SHEETS.check("shape.count", count)?;
                radius.check("shape.radius", Bounds::LENGTH)?;
                Bounds::LENGTH.check("shape.within", within)?;
            }
        }
        Bounds::SIGNED.check_all("axis", self.axis)?;
        let has_length = self.axis.iter().any(|part| part.abs() >= 1e-6);
        Fault::unless(has_length, "axis", "`axis` is a direction, so it cannot be zero")?;
        self.position.check("position", Bounds::SIGNED)?;
        self.velocity.check("velocity", Bounds::SIGNED)?;
        self.speed.check("speed", Bounds::SIGNED)?;
        self.heading.check("heading", Bounds::SIGNED)?;
        self.inherit.check("inherit", Bounds::INHERIT)
    }

    fn check_motion(&self) -> Checked {
        self.force.check("force", Bounds::SIGNED)?;
        self.mass.check("mass", Bounds::MASS)?;
        self.buoyancy.check("buoyancy", Bounds::SIGNED)?;
        self.drag.check("drag", Bounds::DRAG)?;
        self.pull.check("pull", Bounds::PULL)?;
        self.radial.check("radial", Bounds::SIGNED)?;
        self.tangential.check("tangential", Bounds::SIGNED)?;
        if let Some(flow) = &self.turbulence {
            flow.strength.check("turbulence.strength", Bounds::LENGTH)?;
            Bounds::SPAN.check("turbulence.size", flow.size)?;
            Bounds::OCTAVES.check("turbulence.octaves", flow.octaves)?;
            Bounds::ROUGHNESS.check("turbulence.roughness", flow.roughness)?;
            Bounds::STRETCH.check("turbulence.stretch", flow.stretch)?;
            Bounds::SIGNED.check("turbulence.rise", flow.rise)?;
            Bounds::FREQUENCY.check("turbulence.churn", flow.churn)?;
        }
        if let Some(orbit) = &self.orbit {
            orbit.radius.check("orbit.radius", Bounds::SIGNED)?;
            orbit.speed.check("orbit.speed", Bounds::SIGNED)?;
        }
        self.bounce.check("bounce", Bounds::SHARE)
    }

    fn check_look(&self) -> Checked {
        self.size.check("size", Bounds::LENGTH)?;
        self.color.check("color", Bounds::LIGHT)?;
        self.alpha.check("alpha", Bounds::LIGHT)?;
        self.temperature.check("temperature", Bounds::TEMPERATURE)?;
        self.rotation.check("rotation", Bounds::SIGNED)?;
        self.streak.check("streak", Bounds::STREAK)?;
        self.glow.check("glow", Bounds::LIGHT)?;
        let side = self.texture.as_ref().map_or(0, |image| image.width().max(image.height()));
        if side > MAX_IMAGE_SIDE {
            let message = format!("`texture` is above the limit of {MAX_IMAGE_SIDE} pixels a side");
            return Err(Fault::new("texture", message));
        }
        match (self.blend, self.display) {
            (Blend::Screen, false) => {
                Err(Fault::new("blend", "`blend = \"screen\"` needs `display = true`"))
            }
            (Blend::Smoke | Blend::Haze, true) => Err(Fault::new(
                "display",
                "smoke and haze work on linear light, so they cannot have `display = true`",
            )),
            _ => Ok(()),
        }
    }
}

/// A value that is made of spreads.
trait Varied {
    fn check(&self, key: &'static str, bounds: Bounds) -> Checked;
}

impl Varied for Spread<f32> {
    fn check(&self, key: &'static str, bounds: Bounds) -> Checked {
        bounds.check_spread(key, self.mean, self.variance)
    }
}

impl Varied for Spread<[f32; 3]> {
    fn check(&self, key: &'static str, bounds: Bounds) -> Checked {
        (0..3).try_for_each(|axis| bounds.check_spread(key, self.mean[axis], self.variance[axis]))
    }
}

impl<T: Varied> Varied for Option<T> {
    fn check(&self, key: &'static str, bounds: Bounds) -> Checked {
        self.iter().try_for_each(|value| value.check(key, bounds))
    }
}

impl<T> Varied for Curve<T>
where
    Spread<T>: Varied,
{
    fn check(&self, key: &'static str, bounds: Bounds) -> Checked {
        let keys = match self {
            Self::Constant(value) => return value.check(key, bounds),
            Self::Linear { start, end } => {
                return start.check(key, bounds).and(end.check(key, bounds));
            }
            Self::Keys(keys) => keys,
        };
        if !(1..=MAX_KEYS).contains(&keys.len()) {
            let message = format!("`{key}` has {} keys, but must have 1 to {MAX_KEYS}", keys.len());
            return Err(Fault::new(key, message));
        }
        let in_life = keys.iter().all(|point| (0.0..=1.0).contains(&point.at));
        if !in_life || !keys.is_sorted_by(|a, b| a.at < b.at) {
            return Err(Fault::new(key, format!("the keys of `{key}` must rise within 0 to 1")));
        }
        keys.iter().try_for_each(|point| point.value.check(key, bounds))
    }
}
