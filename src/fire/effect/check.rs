//! Whether an effect is within the limits.

use super::{
    Blend, Effect, Layer, Shape,
    flat::{FlatKey, Form},
};
use crate::base::{
    bounds::Fault,
    error::{Error, Result, quoted},
    limits::{MAX_IMAGE_SIDE, MAX_KEYS, MAX_LAYERS, MAX_LIFE},
};

type Checked = Result<(), Fault>;

impl Effect {
    /// Fails unless it has a mesh, and each of its meshes has the `given` number of vertices.
    pub(crate) fn check_vertex_count(&self, given: usize) -> Result<()> {
        let shapes = self.layers.iter().map(|layer| &layer.shape);
        let mut counts =
            shapes.filter_map(Shape::as_mesh).map(|mesh| mesh.positions.len()).peekable();
        if counts.peek().is_none() {
            return Err(Error::invalid("no layer of this fire has a mesh for its shape"));
        }
        if let Some(count) = counts.find(|&count| count != given) {
            return Err(Error::invalid(format!(
                "the fire's mesh has {count} vertices, not {given}"
            )));
        }
        Ok(())
    }

    /// Fails if it holds a value that a scene file could not: see [`limits`](crate::limits).
    pub fn check(&self) -> Result<()> {
        let (name, count) = (quoted(&self.name), self.layers.len());
        if count > MAX_LAYERS {
            return Err(Error::invalid(format!(
                "effect {name} has {count} layers, above the limit of {MAX_LAYERS}"
            )));
        }
        self.layers.iter().enumerate().try_for_each(|(index, layer)| {
            let has_table = layer.flow.is_some() == layer.advection().is_some();
            Fault::unless(has_table, "flow", "`flow` has no `table`")
                .and_then(|()| layer.shape.check_file())
                .and_then(|()| layer.check_keys())
                .and_then(|()| self.check_family(index))
                .and_then(|()| layer.check_flipbook())
                .map_err(|Fault { message, .. }| {
                    let layer = quoted(&layer.name);
                    Error::invalid(format!("in layer {layer} of effect {name}, {message}"))
                })
        })
    }
}

impl Layer {
    pub(crate) fn check_flipbook(&self) -> Checked {
        let Some(book) = self.flipbook else { return Ok(()) };
        Fault::unless(self.texture.is_some(), "flipbook", "`flipbook` needs a `texture`")?;
        let fits = book.frames <= book.columns * book.rows;
        Fault::unless(fits, "flipbook.frames", "`frames` is more than `columns` × `rows`")
    }

    pub(crate) fn check_keys(&self) -> Checked {
        self.flat_keys().iter().try_for_each(check_range)?;
        let life = self.longest_life();
        if life > MAX_LIFE {
            let message = format!(
                "`life` reaches {life} with flicker and puff, above the limit of {MAX_LIFE}"
            );
            return Err(Fault::new("life", message));
        }
        let has_length = self.axis.iter().any(|part| part.abs() >= 1e-6);
        Fault::unless(has_length, "axis", "`axis` is a direction, so it cannot be zero")?;
        let side = self.texture.as_ref().map_or(0, |image| image.width().max(image.height()));
        if side > MAX_IMAGE_SIDE {
            let message = format!("`texture` is above the limit of {MAX_IMAGE_SIDE} pixels a side");
            return Err(Fault::new("texture", message));
        }
        let is_swept = self.shape.geometry().draws == 1 && self.burst == 0.0.into();
        Fault::unless(
            self.sheet.is_none() || is_swept,
            "sheet",
            "`sheet` needs a `ring`, a `line`, `sheets`, a mesh's `patches` or an image's `outline` for its shape, and no `burst`",
        )?;
        Fault::unless(
            self.orbit.is_none() || self.sheet.is_none() && self.flow.is_none(),
            "orbit",
            "`orbit` replaces all other motion, so it cannot have a `sheet` or a `flow`",
        )?;
        let only_adds = self.blend == Blend::Add && !self.display;
        Fault::unless(
            self.soot.is_none() || only_adds,
            "soot",
            "`soot` needs `blend = \"add\"`, on linear light",
        )?;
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

fn check_range(FlatKey { path: key, bounds, form, is_in_use, values, .. }: &FlatKey) -> Checked {
    if matches!(form, Form::Curve { .. }) && *is_in_use {
        if !(1..=MAX_KEYS).contains(&values.len()) {
            let message =
                format!("`{key}` has {} keys, but must have 1 to {MAX_KEYS}", values.len());
            return Err(Fault::new(key, message));
        }
        let in_life = values.iter().all(|point| (0.0..=1.0).contains(&point.at));
        if !in_life || !values.is_sorted_by(|a, b| a.at < b.at) {
            return Err(Fault::new(key, format!("the keys of `{key}` must rise within 0 to 1")));
        }
    }
    let mut parts =
        values.iter().flat_map(|point| point.value.mean.into_iter().zip(point.value.variance));
    parts.try_for_each(|(mean, variance)| bounds.check_spread(key, mean, variance))
}
