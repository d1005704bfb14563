//! The top-level keys, and those of `[detail]`, `[post]` and `[camera]`.

use super::{
    AtlasOrPath, ColliderKeys, EffectKeys, EmitterKeys, IgnitionKeys, MapKeys, ModelKeys,
    SpreadKeys, control::control, squad_index::SquadIndex,
};
use crate::{
    base::{
        bounds::Bounds,
        camera::Viewpoint,
        error::Result,
        limits::{
            MAX_ACTORS, MAX_COLLIDERS, MAX_EMITTERS, MAX_MODELS, MAX_SCENE_FLOWS, MAX_SCENE_LAYERS,
        },
    },
    fire::{Detail, Importance, Lod, Post, Sampling, Settings, Tonemap, flow::FlowSettings},
    game::squad::{Monster, Squad},
    scene::{
        field::{Blank, Choice, Field, Named, Record, Rule, Value, field, read_new, words},
        model::{CameraKey, CameraRig, Lighting, Prop},
        node::{Data, Node},
        style::Style,
    },
};

/// The newest `format` that can be read.
pub(in crate::scene) const FORMAT: u32 = 1;

/// A whole file, with names and paths still as they were written.
#[derive(Default)]
pub(in crate::scene) struct SceneKeys {
    pub format: u32,
    pub time: f64,
    pub settings: Settings,
    pub background: [f32; 3],
    pub post: Post,
    pub style: Option<Style>,
    pub camera: CameraKeys,
    pub emitters: Vec<EmitterKeys>,
    pub effects: Named<EffectKeys>,
    pub flows: Named<FlowSettings>,
    pub colliders: Vec<ColliderKeys>,
    pub models: Vec<ModelKeys>,
    pub map: Option<MapKeys>,
    pub ignitions: Vec<IgnitionKeys>,
    pub spread: SpreadKeys,
    pub props: Vec<Prop>,
    pub lighting: Lighting,
    pub atlas: Option<AtlasOrPath>,
    pub squads: Vec<Squad>,
    pub monsters: Vec<Monster>,
}

impl Record for SceneKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        let settings = &mut self.settings;
        vec![
            field("format", &mut self.format, "The version of the file format.")
                .within(Bounds::new(1.0, FORMAT.into())).required(),
            field("seed", &mut settings.seed, "Another seed gives other flames.")
                .within(Bounds::new(0.0, u64::MAX as f64)).slider(0.0, 100.0),
            field("tick_rate", &mut settings.tick_rate, "Simulation steps a second.")
                .within(Bounds::TICK_RATE).unit("Hz").slider(15.0, 240.0),
            field("time", &mut self.time, "The moment that a still picture shows; by default one when the scene is burning.")
                .seconds().derived(),
            control("wind", (&mut settings.wind, &mut settings.wind_keys), "Its variance is the strength of gusts. Layers feel it through `drag`.")
                .unit("m/s").slider(-10.0, 10.0),
            field("background", &mut self.background, "Linear RGB.").color().slider(0.0, 1.0),
            field("detail", &mut settings.detail, "How many particles are spent, and where."),
            field("post", &mut self.post, "How linear light becomes a picture."),
            field("style", &mut self.style, "Flat colours and hard edges, in what `render` and `bake` write."),
            field("camera", &mut self.camera, "Where the camera stands and how it moves."),
            field("emitter", &mut self.emitters, "The fires.").at_most(MAX_EMITTERS),
            field("effect", &mut self.effects, "Effects by name, each a table of named layers.")
                .at_most(MAX_SCENE_LAYERS),
            field("flow", &mut self.flows, "Flows by name, which are solved when a layer rides them.")
                .at_most(MAX_SCENE_FLOWS),
            field("collider", &mut self.colliders, "Solids that flames slide along and sparks bounce off. They are not drawn.")
                .at_most(MAX_COLLIDERS),
            field("model", &mut self.models, "Meshes that are drawn and lit, and can burn.").at_most(MAX_MODELS),
            field("map", &mut self.map, "The ground and its walls."),
            field("ignition", &mut self.ignitions, "Where and when the map's fuel is lit."),
            field("spread", &mut self.spread, "How fire that spreads over the map looks, and whether it throws embers."),
            field("prop", &mut self.props, "Upright sprites that stand still."),
            field("lighting", &mut self.lighting, "The light that does not come from fires."),
            field("atlas", &mut self.atlas, "Your own sprites, or the path of a TOML file with the same keys."),
            field("squad", &mut self.squads, "Leaders and their followers.").at_most(MAX_ACTORS),
            field("monster", &mut self.monsters, "Actors that patrol, chase leaders and shun fire.")
                .at_most(MAX_ACTORS),
        ]
    }
}

impl Record for Detail {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("sampling", &mut self.sampling, "How attributes are drawn at birth: `even` leaves no grain."),
            field("lod", &mut self.lod, "How births fall with distance: by the fire's size on screen, not at all, or by a linear rule."),
            field("cull", &mut self.cull, "The share of flame left undrawn. Opaque layers also lose births.").share(),
            field("importance", &mut self.importance, "What decides which particles `cull` leaves out."),
            field("refresh", &mut self.refresh, "Ticks for which a record of importance is reused.")
                .within(Bounds::REFRESH).slider(1.0, 10.0),
            field("budget", &mut self.budget, "The most particles alive at once.")
                .within(Bounds::BUDGET).log_slider(1e3, 1.6e7),
        ]
    }
}

words!(Sampling, [("even", Sampling::Even), ("random", Sampling::Random)]);
words!(Tonemap, [("film", Tonemap::Film), ("none", Tonemap::None)]);
words!(
    Importance,
    [
        ("both", Importance::Both),
        ("visual", Importance::Visual),
        ("curvature", Importance::Curvature),
        ("none", Importance::None),
    ]
);

pub(in crate::scene) struct LinearLod {
    near: f32,
    far: f32,
    floor: f32,
}

impl Default for LinearLod {
    fn default() -> Self {
        Self { near: 5.0, far: 50.0, floor: 0.05 }
    }
}

impl Record for LinearLod {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("near", &mut self.near, "Up to here every birth takes place.")
                .within(Bounds::LENGTH).unit("m").slider(0.0, 50.0),
            field("far", &mut self.far, "From here on only `floor` of them do.")
                .within(Bounds::LENGTH).unit("m").slider(1.0, 200.0),
            field("floor", &mut self.floor, "The least share of births.").share(),
        ]
    }
}

impl Value for Lod {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        *self = match node.data {
            Data::Boolean(false) => Self::Off,
            Data::Boolean(true) => Self::Screen,
            Data::String(_) => {
                Choice { words: &[("screen", Self::Screen)] }.read(node, rule.key)?
            }
            Data::Table(_) => {
                let LinearLod { near, far, floor } = read_new(node, rule)?;
                Self::Linear { near, far, floor }
            }
            _ => {
                return Err(
                    node.mismatch(rule.key, "\"screen\", `false` or `{ near, far, floor }`")
                );
            }
        };
        Ok(())
    }
}

impl Record for Post {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("exposure", &mut self.exposure, "Multiplies the light.")
                .within(Bounds::LIGHT).log_slider(0.05, 20.0),
            field("bloom", &mut self.bloom, "The share of the fire's light that is added again as a wide glow.")
                .within(Bounds::BLOOM).slider(0.0, 1.0),
            field("tonemap", &mut self.tonemap, "The tone curve: `film` runs bright orange through yellow to white, `none` clamps."),
            field("dither", &mut self.dither, "Hides the steps of 8-bit output. It applies only with a tone curve."),
        ]
    }
}

#[derive(Default)]
pub(in crate::scene) struct CameraKeys {
    pub rig: CameraRig,
    pub follow: SquadIndex,
}

#[rustfmt::skip]
fn viewpoint_fields<'a>(
    position: &'a mut [f64; 3],
    target: &'a mut [f64; 3],
    fov: &'a mut f32,
    ortho: &'a mut Option<f32>,
) -> [Field<'a>; 4] {
    [
        field("position", position, "Where the camera stands.").position(),
        field("target", target, "The point that it looks at.").position(),
        field("fov", fov, "The vertical field of view.")
            .within(Bounds::new(0.1, 170.0)).unit("°").slider(10.0, 100.0),
        field("ortho", ortho, "Makes the view orthographic and this high.")
            .within(Bounds::SPAN).unit("m").log_slider(0.5, 200.0),
    ]
}

impl Record for CameraKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        let rig = &mut self.rig;
        let mut fields = Vec::new();
        let Viewpoint { position, target, fov, ortho, oblique } = &mut rig.viewpoint;
        fields.extend(viewpoint_fields(position, target, fov, ortho));
        fields.extend([
            field("oblique", oblique, "With `ortho`, the least share of their size at which heights show. At 1, flames and walls rise up the screen even from straight above. By default 1 over a Tiled map, and else 0.")
                .share().derived(),
            field("orbit", &mut rig.orbit, "Turns it round the vertical through the target.")
                .unit("°/s").slider(-90.0, 90.0),
            field("follow", &mut self.follow, "The squad whose leader `position` and `target` are measured from."),
            field("loop", &mut rig.looped, "Starts the keys again after the last."),
            field("keys", &mut rig.keys, "Views in order of time. What a key leaves out carries over."),
        ]);
        fields
    }
}

impl Record for CameraKey {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = vec![field("time", &mut self.time, "When the camera is here.").seconds()];
        let Viewpoint { position, target, fov, ortho, .. } = &mut self.viewpoint;
        fields.extend(viewpoint_fields(position, target, fov, ortho).map(Field::derived));
        fields.push(field("cut", &mut self.cut, "Arrives in one cut instead of gliding."));
        fields
    }
}

impl Blank for CameraKey {
    fn blank() -> Self {
        Self { time: 0.0, viewpoint: Viewpoint::default(), cut: false }
    }
}
