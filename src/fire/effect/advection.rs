//! How a layer rides a solved flow.

use std::sync::Arc;

use super::{
    keys::{key, keys, look},
    motion::Force,
    value::Curve,
};
use crate::{base::bounds::Bounds, fire::flow::Flow};

keys! {
    /// How a layer rides a solved [`Flow`]. The gas carries its particles, and each particle has a
    /// heat, which is 1 at its birth and falls to that of the coldest gas that it has met.
    ///
    /// The curves here run over that heat, from 0 to 1, and not over life.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Advection {
        keys:
        /// The flow. A scene names one of its `[flow.NAME]` tables, a built-in flow or a file; by
        /// default `pool`.
        table: Option<Arc<Flow>> = None, key().path().derived();
        /// Of the middle of the flow's floor, from the emitter.
        position: [f32; 3] = [0.0; 3], key().unit("m").slider(-2.0, 2.0);
        /// Multiplies the flow's lengths. By Froude's law it then takes √`scale` times as long.
        scale: f32 = 1.0, key().within(Bounds::SCALE).log_slider(0.1, 10.0);
        /// Multiplies its heights alone, and its time by the square root.
        stretch: f32 = 1.0, key().within(Bounds::new(0.01, 100.0)).log_slider(0.25, 4.0);
        /// Looks at the flow this many times in a tick. Fast flames need 2 or 3 to stay smooth.
        substeps: u32 = 1, key().within(Bounds::new(1.0, 8.0)).slider(1.0, 4.0);
        /// The most heat that a particle can lose in a second. At 0 it takes none from the gas.
        cooling: f32 = 0.0, key().within(Bounds::up_to(1e3)).unit("1/s").slider(0.0, 30.0);
        /// A particle goes out for good when its heat falls below this.
        out: f32 = 0.0, key().share();
        /// Over heat. It multiplies the layer's colour as the layer's own `temperature` does.
        temperature: Option<Curve<f32>> = None,
            look().draw(53).within(Bounds::TEMPERATURE).unit("K").slider(600.0, 3000.0);
        /// Over heat. It multiplies the layer's `alpha`.
        alpha: Curve<f32> = 1.0.into(), look().draw(55).within(Bounds::LIGHT).slider(0.0, 2.0);
        /// Over heat. It multiplies the optical depth of the layer's `soot`.
        soot: Curve<f32> = 1.0.into(), look().draw(57).within(Bounds::LIGHT).slider(0.0, 2.0);
    }
}

impl Advection {
    /// Metres here for each metre of the table.
    pub(crate) fn lengths(&self) -> glam::Vec3 {
        glam::Vec3::new(1.0, self.stretch, 1.0) * self.scale
    }

    /// Seconds of the table for each second here.
    pub(crate) fn pace(&self) -> f32 {
        (self.scale * self.stretch).sqrt().recip()
    }
}

/// How far it carries particles is found by tracing some through it.
pub(super) const FLOW: Force<Option<Advection>> = Force {
    acceleration: None,
    needs_steps: Option::is_some,
    bound: |advection, motion| {
        let Some((advection, flow)) = advection.as_ref().and_then(|a| Some((a, a.table.as_ref()?)))
        else {
            return;
        };
        let ends = flow
            .ranges()
            .iter()
            .flat_map(|[low, span]| (0..3).flat_map(|axis| [low[axis], low[axis] + span[axis]]));
        motion.flow = ends.map(f32::abs).fold(0.0, f32::max)
            * advection.lengths().max_element()
            * advection.pace();
    },
};
