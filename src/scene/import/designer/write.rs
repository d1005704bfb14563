//! Imported layers as the text of a scene that is meant to be read and edited.

use super::framing::View;
use crate::{
    base::error::quoted,
    fire::effect::{Blend, Curve, Layer, Spread},
};

pub(super) struct Scene<'a> {
    /// The emitter file's name: the only text here that may hold any character.
    pub source: &'a str,
    pub name: &'a str,
    /// They differ only in their births.
    pub layers: &'a [Layer],
    pub texture: Option<&'a str>,
    pub time: f32,
    pub view: View,
}

pub(super) fn scene(scene: &Scene) -> String {
    let Scene { name, layers, view, .. } = scene;
    let mut out = Lines(format!(
        r#"# Imported from the Particle Designer emitter {source}.
# 100 points are one metre. The effect lies in the xy plane, with y up.
format = 1
time = {time}

[camera]
position = {position}
target = {target}
ortho = {height}

# A 2D engine has no tone curve and no glow, and draws every particle.
[post]
tonemap = "none"
bloom = 0.0

[detail]
lod = false
sampling = "random" # as those engines draw; "even" would line few particles up in rows

[[emitter]]
effect = "{name}"
"#,
        source = quoted(scene.source),
        time = scene.time.toml(),
        position = view.centre.extend(10.0).to_array().toml(),
        target = view.centre.extend(0.0).to_array().toml(),
        height = view.height.toml(),
    ));
    if layers.len() > 1 {
        out.line(
            "\n# Each layer takes a share of the lives, which keeps the count within the cap.",
        );
    }
    for (layer, number) in layers.iter().zip(1..) {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        out.line(&format!("\n[effect.{name}.particles{suffix}]"));
        births(&mut out, layer);
        motion(&mut out, layer);
        looks(&mut out, layer, scene.texture);
    }
    out.0
}

fn births(out: &mut Lines, layer: &Layer) {
    out.line("# Births. The rate is what the cap on live particles lets through.");
    out.set("rate", layer.rate.toml());
    out.unless_zero("burst", layer.burst);
    if let Some(duration) = layer.duration {
        out.set("duration", duration.toml());
    }
    out.set("life", layer.life.toml());
}

fn motion(out: &mut Lines, layer: &Layer) {
    out.line("\n# Motion. Angles are degrees from +x towards +y.");
    out.set("axis", layer.axis.toml());
    out.unless_zero("position", layer.position);
    out.set("heading", layer.heading.unwrap_or_default().toml());
    out.unless_zero("speed", layer.speed);
    out.unless_zero("force", layer.force);
    out.unless_zero("radial", layer.radial);
    out.unless_zero("tangential", layer.tangential);
    if let Some(orbit) = &layer.orbit {
        out.curve("orbit.radius", &orbit.radius);
        out.set("orbit.speed", orbit.speed.toml());
    }
}

fn looks(out: &mut Lines, layer: &Layer, texture: Option<&str>) {
    out.line("\n# Looks. Colours are display values and blend as such, as they did when tuned.");
    out.curve("size", &layer.size);
    out.curve("color", &layer.color);
    out.curve("alpha", &layer.alpha);
    if layer.rotation != Curve::from(0.0) {
        out.curve("rotation", &layer.rotation);
    }
    let blend = match layer.blend {
        Blend::Alpha => "alpha",
        Blend::Screen => "screen",
        _ => "add",
    };
    out.set("blend", format!("\"{blend}\""));
    out.set("display", layer.display.to_string());
    match texture {
        Some(name) => out.set("texture", format!("\"{name}\"")),
        None => out.line("# The texture could not be had, so particles are soft discs."),
    }
}

struct Lines(String);

impl Lines {
    fn line(&mut self, line: &str) {
        self.0.extend([line, "\n"]);
    }

    fn set(&mut self, key: &str, value: String) {
        self.0.extend([key, " = ", &value, "\n"]);
    }

    fn unless_zero<T: Value>(&mut self, key: &str, value: Spread<T>) {
        if value != Spread::default() {
            self.set(key, value.toml());
        }
    }

    fn curve<T: Value>(&mut self, key: &str, curve: &Curve<T>) {
        let (start, end, _) = curve.around(0.0);
        let (start, end) = (start.toml(), end.toml());
        if matches!(curve, Curve::Constant(_)) {
            self.set(key, start);
        } else if start.len() + end.len() < 60 {
            self.set(key, format!("{{ start = {start}, end = {end} }}"));
        } else {
            self.set(&format!("{key}.start"), start);
            self.set(&format!("{key}.end"), end);
        }
    }
}

trait Value: Copy + Default + PartialEq {
    fn toml(self) -> String;
}

impl Value for f32 {
    /// Five significant digits: editors save 0.4605 as 0.46050000190734863.
    fn toml(self) -> String {
        let rounded = format!("{self:.4e}").parse().unwrap_or(self);
        // Adding zero turns -0.0 into 0.0.
        format!("{:?}", rounded + 0.0)
    }
}

impl Value for [f32; 3] {
    fn toml(self) -> String {
        format!("[{}]", self.map(f32::toml).join(", "))
    }
}

impl<T: Value> Value for Spread<T> {
    fn toml(self) -> String {
        if self.variance == T::default() {
            self.mean.toml()
        } else {
            format!("{{ mean = {}, variance = {} }}", self.mean.toml(), self.variance.toml())
        }
    }
}
