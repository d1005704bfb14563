//! The keys of fire that spreads.

use crate::{
    base::{bounds::Bounds, limits::MAX_TIME},
    game::{
        grid::{Cell, MAX_SIDE},
        spread::{Embers, Fuel},
    },
    scene::field::{Field, Record, field},
};

pub(in crate::scene) struct SpreadKeys {
    pub flame: Option<String>,
    pub smoke: Option<String>,
    pub props: Option<String>,
    pub scale: f32,
    pub light: f32,
    pub embers: Option<EmberKeys>,
}

impl Default for SpreadKeys {
    fn default() -> Self {
        let [flame, smoke, props] =
            ["grassfire", "grass-smoke", "wildfire"].map(|name| Some(name.into()));
        Self { flame, smoke, props, scale: 1.0, light: 1.0, embers: None }
    }
}

impl Record for SpreadKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("flame", &mut self.flame, "The effect of one metre of the front, which lies along x. By default `grassfire`.").derived(),
            field("smoke", &mut self.smoke, "The effect above four metres of the front. By default `grass-smoke`.").derived(),
            field("props", &mut self.props, "The effect of a burning prop three metres tall. By default `wildfire`.").derived(),
            field("scale", &mut self.scale, "Multiplies every length of `flame` and `smoke`.")
                .within(Bounds::new(0.25, 16.0)).log_slider(0.5, 8.0),
            field("light", &mut self.light, "Multiplies the light that the front casts on the world.")
                .within(Bounds::LIGHT).slider(0.0, 4.0),
            field("embers", &mut self.embers, "Lets burning cells light others across a gap."),
        ]
    }
}

pub(in crate::scene) struct EmberKeys(pub Embers);

impl Default for EmberKeys {
    fn default() -> Self {
        Self(Embers::new(0.02, 8.0, 0))
    }
}

impl Record for EmberKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("chance", &mut self.0.chance, "The share of cells that throw an ember.").share(),
            field("range", &mut self.0.range, "The longest throw.")
                .within(Bounds::new(0.0, MAX_SIDE.into())).unit("m").slider(0.0, 40.0),
        ]
    }
}

pub(in crate::scene) struct FuelKeys(pub Fuel);

impl Default for FuelKeys {
    fn default() -> Self {
        Self(Fuel::new(1.0, 6.0))
    }
}

impl Record for FuelKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("spread", &mut self.0.spread, "The front's speed in still air.")
                .within(Bounds::LENGTH).unit("m/s").slider(0.0, 5.0),
            field("burn", &mut self.0.burn, "How long a cell is alight.")
                .within(Bounds::new(1e-3, MAX_TIME)).unit("s").slider(0.5, 30.0),
        ]
    }
}

#[derive(Default)]
pub(in crate::scene) struct IgnitionKeys {
    pub cell: Cell,
    pub to: Cell,
    pub time: f64,
}

impl Record for IgnitionKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        let cells = |key, cell, description| {
            field(key, cell, description).within(Bounds::POSITION).unit("cells").slider(0.0, 64.0)
        };
        vec![
            cells("cell", &mut self.cell, "The cell to light. It must have fuel.").required(),
            cells("to", &mut self.to, "Lights all the fuel on the line from `cell` to here.").derived(),
            field("time", &mut self.time, "When it is lit.").seconds(),
        ]
    }
}
