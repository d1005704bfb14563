//! The format's own rules, as a 2D engine runs them: a capped pool, stepped 60 times a second.
//! It reads the file by itself, and shares nothing with the importer.

use std::{collections::HashMap, fs, path::Path};

use glam::DVec2;

use crate::support::Dice;

const DT: f64 = 1.0 / 60.0;

/// The numbers of an emitter file, under the plist's keys in lower case.
pub struct Model {
    numbers: HashMap<String, f64>,
    y_down: bool,
}

struct Particle {
    age: f64,
    life: f64,
    position: DVec2,
    velocity: DVec2,
    angle: f64,
    radial: f64,
    tangential: f64,
    radii: [f64; 2],
    turn: f64,
}

impl Model {
    pub fn read(path: &Path) -> Self {
        let extension = path.extension().unwrap().to_str().unwrap();
        let mut numbers = HashMap::new();
        let mut set = |key: &str, number: Option<f64>| {
            numbers.extend(number.map(|n| (key.to_lowercase(), n)))
        };
        if extension == "plist" {
            for (key, value) in plist::Value::from_file(path).unwrap().as_dictionary().unwrap() {
                set(key, value.as_real().or(value.as_signed_integer().map(|n| n as f64)));
            }
        } else if extension == "json" {
            let keys: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
            keys.as_object().unwrap().iter().for_each(|(key, value)| set(key, value.as_f64()));
        } else {
            let text = fs::read_to_string(path).unwrap();
            for node in roxmltree::Document::parse(text.trim()).unwrap().descendants() {
                for attribute in node.attributes() {
                    let part = attribute.name().replace("value", "");
                    set(
                        &format!("{}{part}", node.tag_name().name()),
                        attribute.value().parse().ok(),
                    );
                }
            }
        }
        let y_down = numbers.get("ycoordflipped").map_or(extension == "pex", |&flag| flag < 0.0);
        Self { numbers, y_down }
    }

    fn get(&self, key: &str) -> f64 {
        self.numbers.get(key).copied().unwrap_or(0.0)
    }

    /// The width of a particle halfway through its life, in metres.
    pub fn mean_size(&self) -> f64 {
        self.get("startparticlesize").midpoint(self.get("finishparticlesize")) / 100.0
    }

    fn birth(&self, dice: &mut Dice) -> Particle {
        let mut draw = |mean, variance| self.get(mean) + self.get(variance) * dice.unit();
        let angle = draw("angle", "anglevariance").to_radians();
        let first = draw("maxradius", "maxradiusvariance");
        let last = draw("minradius", "minradiusvariance");
        Particle {
            age: 0.0,
            life: draw("particlelifespan", "particlelifespanvariance").max(0.0),
            position: DVec2::new(
                draw("", "sourcepositionvariancex"),
                draw("", "sourcepositionvariancey"),
            ),
            velocity: DVec2::from_angle(angle) * draw("speed", "speedvariance"),
            angle,
            radial: draw("radialacceleration", "radialaccelvariance"),
            tangential: draw("tangentialacceleration", "tangentialaccelvariance"),
            radii: [first, if self.get("minradius") == -1.0 { first } else { last }],
            turn: draw("rotatepersecond", "rotatepersecondvariance").to_radians(),
        }
    }

    /// The live particles at the step nearest `time`, in metres with y up.
    pub fn positions(&self, time: f64, seed: u64) -> Vec<[f64; 2]> {
        let cap = self.get("maxparticles") as usize;
        let interval = self.get("particlelifespan") / cap as f64;
        let duration = self.numbers.get("duration").copied().unwrap_or(-1.0);
        let gravity = DVec2::new(self.get("gravityx"), self.get("gravityy"));
        let orbits = self.get("emittertype") == 1.0;

        let (mut dice, mut pool, mut saved) = (Dice::new(seed), Vec::new(), 0.0);
        for step in 0..(time / DT).round() as u32 {
            if duration < 0.0 || f64::from(step) * DT <= duration + 1e-9 {
                saved += if pool.len() < cap { DT } else { 0.0 };
                while pool.len() < cap && saved > interval {
                    pool.push(self.birth(&mut dice));
                    saved -= interval;
                }
            }
            pool.retain_mut(|p: &mut Particle| {
                p.age += DT;
                if orbits {
                    let radius = p.radii[0] + (p.radii[1] - p.radii[0]) * p.age / p.life;
                    p.position = -radius * DVec2::from_angle(p.angle + p.turn * p.age);
                } else {
                    let n = p.position.normalize_or_zero();
                    p.velocity +=
                        (gravity + p.radial * n + p.tangential * DVec2::new(-n.y, n.x)) * DT;
                    p.position += p.velocity * DT;
                }
                p.age < p.life
            });
        }
        let up = if self.y_down { -1.0 } else { 1.0 };
        pool.iter().map(|p| [p.position.x / 100.0, up * p.position.y / 100.0]).collect()
    }
}
