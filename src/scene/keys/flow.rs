//! The keys of `[flow.NAME]`.

use crate::{
    base::bounds::Bounds,
    fire::flow::{FlowSettings, MAX_OBSTACLES, Obstacle, ObstacleKind},
    scene::field::{Field, Record, field, words},
};

impl Record for FlowSettings {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("width", &mut self.width, "The domain's size along x and z. It is centred on the origin and stands on solid ground.")
                .within(Self::EXTENT).unit("m").slider(0.2, 20.0),
            field("height", &mut self.height, "The domain's height.")
                .within(Self::EXTENT).unit("m").slider(0.2, 30.0),
            field("cells", &mut self.cells, "The table's cells along x and z. Cells are cubes.")
                .within(Self::CELLS).slider(8.0, 64.0),
            field("refinement", &mut self.refinement, "How much finer than the table the solver's grid is. Time grows as its fourth power.")
                .within(Self::REFINEMENT).slider(1.0, 2.0),
            field("source_radius", &mut self.source_radius, "Of the source, a level disc with a rounded rim.")
                .within(Self::SOURCE_RADIUS).unit("m").slider(0.05, 3.0),
            field("source_height", &mut self.source_height, "Of the source's centre.")
                .within(Self::SOURCE_EXTENT).unit("m").slider(0.0, 3.0),
            field("source_thickness", &mut self.source_thickness, "From the source's bottom to its top. Twice the radius makes it a ball.")
                .within(Self::SOURCE_EXTENT).unit("m").slider(0.0, 6.0),
            field("source_speed", &mut self.source_speed, "Of gas in the source, upward.")
                .within(Self::SOURCE_SPEED).unit("m/s").slider(0.0, 5.0),
            field("fuel", &mut self.fuel, "The heat of gas in the source. Heat above 1 counts as 1, so richer gas stays hot for longer.")
                .within(Self::FUEL).slider(0.0, 5.0),
            field("lumpiness", &mut self.lumpiness, "How uneven the source is, in space and time.")
                .share(),
            field("lump_size", &mut self.lump_size, "As a share of the source's radius.")
                .within(Self::LUMP_SIZE).slider(0.1, 1.0),
            field("puff_rate", &mut self.puff_rate, "Pulses of the source. A real fire D metres wide puffs at about 1.5 / √D.")
                .within(Self::PUFF_RATE).unit("Hz").slider(0.0, 5.0),
            field("puff_amount", &mut self.puff_amount, "The depth of those pulses.")
                .share(),
            field("lift", &mut self.lift, "The upward acceleration of gas at heat 1.")
                .within(Self::LIFT).unit("m/s²").slider(0.0, 50.0),
            field("density_ratio", &mut self.density_ratio, "The density of air over that of gas at heat 1. Light gas necks and rolls up more.")
                .within(Self::DENSITY_RATIO).slider(1.0, 6.0),
            field("cooling", &mut self.cooling, "The rate at which heat decays.")
                .within(Self::COOLING).unit("1/s").slider(0.0, 5.0),
            field("confinement", &mut self.confinement, "Vorticity confinement, which keeps the eddies of hot gas spinning.")
                .within(Self::CONFINEMENT).slider(0.0, 5.0),
            field("expansion", &mut self.expansion, "The rate at which gas at heat 1 swells.")
                .within(Self::EXPANSION).unit("1/s").slider(0.0, 30.0),
            field("expansion_time", &mut self.expansion_time, "The time in which `expansion` fades to nothing. In a loop it never does.")
                .within(Self::DURATION).unit("s").slider(0.05, 2.0),
            field("burn_time", &mut self.burn_time, "How long the source burns. In a loop it never stops.")
                .within(Self::SECONDS).unit("s").slider(0.0, 5.0),
            field("warm_up", &mut self.warm_up, "The time solved before the table starts.")
                .within(Self::SECONDS).unit("s").slider(0.0, 10.0),
            field("duration", &mut self.duration, "The time that the table covers.")
                .within(Self::DURATION).unit("s").slider(0.5, 10.0),
            field("frame_rate", &mut self.frame_rate, "The table's frames a second.")
                .within(Self::FRAME_RATE).unit("Hz").slider(5.0, 40.0),
            field("loop", &mut self.looped, "Whether the table's end leads back to its start. If not, it plays once from the effect's start."),
            field("seed", &mut self.seed, "Picks the source's lumps.")
                .within(Bounds::new(0.0, u32::MAX.into())).slider(0.0, 100.0),
            field("obstacles", &mut self.obstacles, "Solids that the gas goes round.").at_most(MAX_OBSTACLES),
        ]
    }
}

words!(ObstacleKind, [("box", ObstacleKind::Box), ("sphere", ObstacleKind::Sphere)]);

impl Record for Obstacle {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("kind", &mut self.kind, "Which shape."),
            field("position", &mut self.position, "Of its centre.").unit("m").slider(-5.0, 5.0),
            field("size", &mut self.size, "Its whole extent along each of its axes.")
                .within(Bounds::LENGTH).unit("m").slider(0.0, 5.0),
            field("rotation", &mut self.rotation, "About x, then y, then z.").degrees(),
        ]
    }
}
