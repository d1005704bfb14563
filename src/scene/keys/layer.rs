//! The keys of `[effect.NAME.LAYER]`.

use crate::{
    base::{bounds::Bounds, error::Result, limits::MAX_LAYERS},
    fire::effect::{Blend, Flicker, Layer, Orbit, Puff, Shape, Spread, Turbulence},
    scene::{
        field::{Blank, Choice, Field, Record, Rule, Value, field, read_fields, read_new, words},
        node::Node,
        words::quoted,
    },
};

/// The layers of one effect, in file order.
#[derive(Default)]
pub(in crate::scene) struct EffectKeys(pub Vec<LayerKeys>);

#[derive(Default)]
pub(in crate::scene) struct LayerKeys {
    pub layer: Layer,
    pub texture: String,
}

impl Value for EffectKeys {
    fn read(&mut self, node: &Node, _: Rule) -> Result<()> {
        if !node.is_table() {
            return Err(node.mismatch("effect.NAME", "a table of layers"));
        }
        let count = node.entries().len();
        if count > MAX_LAYERS && node.entries().iter().all(|entry| entry.value.is_table()) {
            let message = format!("the effect has {count} layers, above the limit of {MAX_LAYERS}");
            return Err(node.entries()[MAX_LAYERS].site.error(message));
        }
        for entry in node.entries() {
            if !entry.value.is_table() {
                let help = "put a layer's keys under `[effect.NAME.LAYER]`".to_owned();
                let message = format!("an effect holds layers, and {} is none", quoted(&entry.key));
                return Err(entry.site.error_with(message, help));
            }
            let mut keys: LayerKeys = read_new(&entry.value, Rule::new("layer"))?;
            keys.layer.name.clone_from(&entry.key);
            if entry.value.has("burst") && !entry.value.has("rate") {
                keys.layer.rate = 0.0.into();
            }
            keys.layer.check_keys().map_err(|fault| entry.value.blame(fault))?;
            self.0.push(keys);
        }
        Ok(())
    }
}

impl Blank for EffectKeys {
    fn blank() -> Self {
        Self::default()
    }
}

impl Record for LayerKeys {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        let layer = &mut self.layer;
        let birth = [
            field("enabled", &mut layer.enabled, "A layer that is not enabled emits nothing."),
            field("rate", &mut layer.rate, "Births a second. It is 0 if only `burst` is given.")
                .within(Bounds::RATE).unit("1/s").log_slider(1.0, 1e6),
            field("burst", &mut layer.burst, "Births all at once, when the layer starts.")
                .within(Bounds::BURST).log_slider(1.0, 1e6),
            field("delay", &mut layer.delay, "From the emitter's start to the layer's.").seconds(),
            field("duration", &mut layer.duration, "How long `rate` lasts, if not until the emitter stops.")
                .seconds(),
            field("life", &mut layer.life, "How long a particle lives.")
                .within(Bounds::LIFE).unit("s").log_slider(0.05, 10.0),
            field("taper", &mut layer.taper, "The share of life lost at the rim of the shape, which narrows a flame towards its tip.")
                .share(),
            field("flicker", &mut layer.flicker, "Varies life with the place and time of birth, which tears off tongues."),
            field("puff", &mut layer.puff, "Varies life with the time of birth alone, so that the whole flame swells and sinks."),
        ];
        let shape = [
            field("shape", &mut layer.shape, "Where particles are born."),
            field("axis", &mut layer.axis, "The direction that `shape`, `heading`, `pull`, `tangential` and `orbit` are laid round.")
                .slider(-1.0, 1.0),
            field("position", &mut layer.position, "Added to the place of birth.")
                .unit("m").slider(-2.0, 2.0),
            field("velocity", &mut layer.velocity, "At birth.").unit("m/s").slider(-10.0, 10.0),
            field("speed", &mut layer.speed, "Added to the velocity along the shape's outward direction, or along `heading`.")
                .unit("m/s").slider(-5.0, 20.0),
            field("heading", &mut layer.heading, "An angle round the axis that replaces the outward direction, and starts an `orbit`.")
                .degrees(),
            field("inherit", &mut layer.inherit, "The share of the emitter's own velocity that a particle is born with.")
                .within(Bounds::INHERIT).slider(0.0, 1.0),
        ];
        let motion = [
            field("force", &mut layer.force, "A constant force along the world's axes.")
                .unit("N").slider(-20.0, 20.0),
            field("mass", &mut layer.mass, "Divides `force`.")
                .within(Bounds::MASS).unit("kg").log_slider(0.1, 10.0),
            field("buoyancy", &mut layer.buoyancy, "Upward acceleration.")
                .unit("m/s²").slider(-10.0, 20.0),
            field("drag", &mut layer.drag, "The rate at which velocity relaxes to the wind's.")
                .within(Bounds::DRAG).unit("1/s").slider(0.0, 10.0),
            field("pull", &mut layer.pull, "Acceleration towards the axis, for each metre from it.")
                .within(Bounds::PULL).unit("1/s²").slider(0.0, 30.0),
            field("radial", &mut layer.radial, "Acceleration away from the emitter.")
                .unit("m/s²").slider(-20.0, 20.0),
            field("tangential", &mut layer.tangential, "Acceleration round the axis.")
                .unit("m/s²").slider(-20.0, 20.0),
            field("turbulence", &mut layer.turbulence, "A swirling flow that carries the particles."),
            field("bounce", &mut layer.bounce, "The share of its speed that a particle keeps on hitting the ground, y = 0. Without it, particles fall through.")
                .share(),
            field("orbit", &mut layer.orbit, "Circles the axis in place of all other motion."),
        ];
        let look = [
            field("size", &mut layer.size, "The edge of a camera-facing square.")
                .within(Bounds::LENGTH).unit("m").log_slider(0.002, 2.0),
            field("color", &mut layer.color, "Linear RGB, which may exceed 1; display values if `display` is set.")
                .color().slider(0.0, 1.0),
            field("alpha", &mut layer.alpha, "Strength at the particle's centre.")
                .within(Bounds::LIGHT).log_slider(0.001, 2.0),
            field("temperature", &mut layer.temperature, "Multiplies `color` by a black body's colour, and by (temperature / 1500 K)⁴.")
                .within(Bounds::TEMPERATURE).unit("K").slider(600.0, 3000.0),
            field("rotation", &mut layer.rotation, "Of a textured particle, clockwise on screen.").degrees(),
            field("streak", &mut layer.streak, "The stretch of its motion over which a particle is smeared.")
                .within(Bounds::STREAK).unit("s").slider(0.0, 0.1),
            field("glow", &mut layer.glow, "The share of its own fire's light that a particle reflects.")
                .within(Bounds::LIGHT).slider(0.0, 2.0),
            field("blend", &mut layer.blend, "How the layer combines with what is behind it."),
            field("display", &mut layer.display, "Blends display values after the tone curve, as 2D engines do."),
            field("texture", &mut self.texture, "A PNG file that replaces the round kernel; empty for none.")
                .path(),
        ];
        let birth = birth.into_iter().map(|field| field.group("birth"));
        birth
            .chain(shape.map(|field| field.group("shape")))
            .chain(motion.map(|field| field.group("motion")))
            .chain(look.map(|field| field.group("look")))
            .collect()
    }
}

words!(
    Blend,
    [
        ("add", Blend::Add),
        ("smoke", Blend::Smoke),
        ("alpha", Blend::Alpha),
        ("screen", Blend::Screen),
        ("haze", Blend::Haze),
    ]
);

impl Record for Flicker {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("amount", &mut self.amount, "The largest change, as a share of life.").share(),
            field("size", &mut self.size, "Typical distance between tongues.")
                .within(Bounds::SPAN).unit("m").log_slider(0.01, 2.0),
            field("rate", &mut self.rate, "How often the tongues change.")
                .within(Bounds::FREQUENCY).unit("Hz").slider(0.0, 15.0),
        ]
    }
}

impl Record for Puff {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("amount", &mut self.amount, "The largest change, as a share of life.").share(),
            field("rate", &mut self.rate, "A real fire D metres wide puffs at about 1.5 / √D.")
                .within(Bounds::FREQUENCY).unit("Hz").slider(0.0, 15.0),
        ]
    }
}

impl Record for Turbulence {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("strength", &mut self.strength, "Typical speed of the flow along each axis.")
                .within(Bounds::LENGTH).unit("m/s").slider(0.0, 3.0),
            field("size", &mut self.size, "Wavelength of the largest swirls.")
                .within(Bounds::SPAN).unit("m").log_slider(0.02, 10.0),
            field("octaves", &mut self.octaves, "How many sizes of swirl; each is a little over half the one before.")
                .within(Bounds::OCTAVES).slider(1.0, 5.0),
            field("roughness", &mut self.roughness, "Strength of each octave relative to the one before.")
                .within(Bounds::ROUGHNESS).slider(0.0, 1.0),
            field("stretch", &mut self.stretch, "How many times taller than wide the swirls are.")
                .within(Bounds::STRETCH).log_slider(0.25, 4.0),
            field("rise", &mut self.rise, "Speed at which the swirls travel upward.")
                .unit("m/s").slider(0.0, 6.0),
            field("churn", &mut self.churn, "How often the largest swirls change their form.")
                .within(Bounds::FREQUENCY).unit("Hz").slider(0.0, 5.0),
        ]
    }
}

impl Record for Orbit {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("radius", &mut self.radius, "Distance from the axis. It may be negative.")
                .unit("m").slider(0.0, 5.0),
            field("speed", &mut self.speed, "Round the axis.").unit("°/s").slider(-720.0, 720.0),
        ]
    }
}

const RADIUS: Spread<f32> = Spread::new(0.25, 0.0);

/// Each kind of shape, with its defaults.
pub(in crate::scene) const SHAPES: Choice<Shape> = Choice {
    words: &[
        ("point", Shape::Point),
        ("box", Shape::Box { size: Spread::new([0.5; 3], [0.0; 3]) }),
        ("disc", Shape::Disc { radius: RADIUS }),
        ("ring", Shape::Ring { radius: RADIUS }),
        ("sphere", Shape::Sphere { radius: RADIUS, hollow: false }),
        ("cone", Shape::Cone { radius: RADIUS, angle: Spread::new(15.0, 0.0) }),
        ("line", Shape::Line { length: Spread::new(1.0, 0.0) }),
        ("sheets", Shape::Sheets { count: 6, radius: RADIUS, within: 0.5 }),
    ],
};

/// The keys of one kind of shape, `kind` aside.
#[rustfmt::skip]
pub(in crate::scene) fn shape_fields(shape: &mut Shape) -> Vec<Field<'_>> {
    let metres = |key, value, description| {
        field(key, value, description).within(Bounds::LENGTH).unit("m").slider(0.0, 2.0)
    };
    let round = |radius| metres("radius", radius, "Of the disc, ring, sphere or nozzle, or of each sheet.");
    match shape {
        Shape::Point => vec![],
        Shape::Box { size } => vec![metres("size", size, "The edges of a box.")],
        Shape::Line { length } => vec![metres("length", length, "Of a line.")],
        Shape::Disc { radius } | Shape::Ring { radius } => vec![round(radius)],
        Shape::Sphere { radius, hollow } => vec![
            round(radius),
            field("hollow", hollow, "Births on the sphere's surface only."),
        ],
        Shape::Cone { radius, angle } => vec![
            round(radius),
            field("angle", angle, "Between a cone's axis and its outermost direction.")
                .within(Bounds::CONE_ANGLE).unit("°").slider(0.0, 90.0),
        ],
        Shape::Sheets { count, radius, within } => vec![
            field("count", count, "How many sheets.").within(Bounds::SHEETS).slider(1.0, 32.0),
            round(radius),
            metres("within", within, "The radius of the circle that holds all the sheets."),
        ],
    }
}

impl Value for Shape {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        if !node.is_table() {
            return SHAPES.read(node, rule.key).map(|shape| *self = shape);
        }
        let kind = node.get("kind").ok_or_else(|| {
            let help = "write, for example, `kind = \"disc\"`".to_owned();
            node.site.error_with("this `shape` has no `kind`", help)
        })?;
        *self = SHAPES.read(kind, "kind")?;
        let mut word = String::new();
        let mut fields = shape_fields(self);
        fields.push(field("kind", &mut word, ""));
        read_fields(node, rule.key, fields)
    }
}
