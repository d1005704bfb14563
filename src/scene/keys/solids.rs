//! The keys of `[[collider]]` and `[[model]]`.

use crate::{
    base::{bounds::Bounds, limits::MAX_WAYPOINTS},
    fire::{Collider, ColliderShape, effect::Creep},
    scene::field::{Destination, Field, Record, field, words},
};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) enum ColliderKind {
    Plane,
    Box,
    Sphere,
    Capsule,
    Mesh,
}

words!(
    ColliderKind,
    [
        ("box", ColliderKind::Box),
        ("plane", ColliderKind::Plane),
        ("sphere", ColliderKind::Sphere),
        ("capsule", ColliderKind::Capsule),
        ("mesh", ColliderKind::Mesh),
    ]
);

pub(in crate::scene) struct ColliderKeys {
    pub kind: ColliderKind,
    /// Its shape is a placeholder.
    pub collider: Collider,
    pub size: [f32; 3],
    pub radius: f32,
    pub length: f32,
    pub file: String,
    pub scale: f32,
    pub flow: String,
}

impl Default for ColliderKeys {
    fn default() -> Self {
        Self {
            kind: ColliderKind::Box,
            collider: Collider::new(ColliderShape::Plane, [0.0; 3]),
            size: [1.0; 3],
            radius: 0.5,
            length: 1.0,
            file: String::new(),
            scale: 1.0,
            flow: String::new(),
        }
    }
}

impl Record for ColliderKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        let collider = &mut self.collider;
        vec![
            field("kind", &mut self.kind, "Its form. A plane is solid below its position, and a capsule stands upright."),
            field("position", &mut collider.position, "Of its centre.").position(),
            field("rotation", &mut collider.rotation, "About x, then y, then z.").degrees(),
            field("size", &mut self.size, "The whole edges of a box.").within(Collider::LENGTH).unit("m").slider(0.0, 5.0),
            field("radius", &mut self.radius, "Of a sphere or a capsule.").within(Collider::LENGTH).unit("m").slider(0.0, 2.0),
            field("length", &mut self.length, "Between the centres of a capsule's ends.").within(Collider::LENGTH).unit("m").slider(0.0, 5.0),
            field("file", &mut self.file, "A mesh's OBJ, glTF or GLB file.").path(),
            field("scale", &mut self.scale, "Multiplies a mesh's lengths.").within(Bounds::SCALE).log_slider(0.01, 100.0),
            field("path", &mut collider.path, "Places to pass through, in order of time, which replace `position` and `rotation`.")
                .at_most(MAX_WAYPOINTS),
            field("loop", &mut collider.looped, "Starts the `path` again when it reaches its last waypoint."),
            field("flow", &mut self.flow, "The `[flow.NAME]` in which it is an obstacle too. That flow must stand at the origin."),
        ]
    }
}

pub(in crate::scene) struct ModelKeys {
    pub file: String,
    pub position: [f64; 3],
    pub rotation: [f32; 3],
    pub scale: f32,
    pub color: [f32; 3],
    pub solid: bool,
    pub burn: bool,
    pub start: f64,
    pub creep: Option<Creep>,
}

impl Default for ModelKeys {
    fn default() -> Self {
        Self {
            file: String::new(),
            position: [0.0; 3],
            rotation: [0.0; 3],
            scale: 1.0,
            color: [1.0; 3],
            solid: true,
            burn: false,
            start: 0.0,
            creep: None,
        }
    }
}

impl Record for ModelKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        let creep = Destination::Owned(Box::new(super::layer::SwitchedTable(&mut self.creep)));
        vec![
            field("file", &mut self.file, "An OBJ, glTF or GLB file, or the built-in `house` or `wall`.").path().required(),
            field("position", &mut self.position, "Of its origin.").position(),
            field("rotation", &mut self.rotation, "About x, then y, then z.").degrees(),
            field("scale", &mut self.scale, "Multiplies its lengths.").within(Bounds::SCALE).log_slider(0.01, 100.0),
            field("color", &mut self.color, "Multiplies its own colours.").color().slider(0.0, 1.0),
            field("solid", &mut self.solid, "Whether it is a collider too."),
            field("burn", &mut self.burn, "Sets it alight, with flames and smoke that suit its size. It chars as it burns."),
            field("start", &mut self.start, "When it catches fire.").seconds(),
            Field::new("creep", creep, "Where the fire starts, from its origin, and how it spreads. By default it climbs from the bottom in a few seconds."),
        ]
    }
}
