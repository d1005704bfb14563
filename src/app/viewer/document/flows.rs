//! The flows that layers ride.

use pyrelight::{Error, Result, flow::Flow};
use serde_json::{Value, json};

use super::{
    Document,
    tree::{get, is_on, number, slot, unused_name},
};

/// What a layer rides if it does not say.
const DEFAULT_FLOW: &str = "pool";

/// The name of the flow that `layer` rides, if it rides one.
pub fn flow_of(layer: &Value) -> Option<&str> {
    let flow = Some(get(layer, "flow")).filter(|flow| is_on(flow))?;
    Some(get(flow, "table").as_str().filter(|name| !name.is_empty()).unwrap_or(DEFAULT_FLOW))
}

impl Document {
    pub fn defines_flow(&self, name: &str) -> bool {
        get(get(&self.values, "flow"), name).is_object()
    }

    /// Copies a built-in flow's settings into the scene, for all that ride it in `effect`.
    pub fn fork_flow(&mut self, effect: &str, flow: &str) -> Result<()> {
        let keys = keys_of(&*Flow::builtin(&flow.to_lowercase())?);
        let name = unused_name(&format!("my-{flow}"), |name| self.defines_flow(name));
        let layers = self.layers(effect).ok_or_else(|| Error::invalid("there is no such effect"));
        let mut layers = layers?.clone();
        let all = layers.as_object_mut().into_iter().flat_map(|layers| layers.values_mut());
        for layer in all.filter(|layer| flow_of(layer) == Some(flow)) {
            *slot(slot(layer, "flow"), "table") = name.as_str().into();
        }
        self.edit(|values| *slot(slot(values, "flow"), &name) = keys)?;
        self.edit_effect(effect, |own| *own = layers)
    }
}

/// The `[flow.NAME]` table that solves to `flow`, which has no obstacles.
fn keys_of(flow: &Flow) -> Value {
    let settings = flow.settings();
    let mut keys =
        json!({ "cells": settings.cells, "loop": settings.looped, "seed": settings.seed });
    // By way of text, so that 0.1 does not become 0.10000000149.
    macro_rules! copy {
        ($($key:ident)*) => {$(
            keys[stringify!($key)] = number(settings.$key.to_string().parse().unwrap_or_default());
        )*};
    }
    copy!(
        width height refinement source_radius source_height source_thickness source_speed fuel
        lumpiness lump_size puff_rate puff_amount lift density_ratio cooling confinement expansion
        expansion_time burn_time warm_up duration frame_rate
    );
    keys
}
