//! The engines' own rules: a capped pool, stepped 60 times a second. A plist runs as in cocos2d-x's
//! `ParticleSystem`, a pex file as in Starling's `PDParticleSystem`, and JSON as in Solar2D's
//! `EmitterObject`, but for the departures that `docs/import.md` lists.
//! It reads the file by itself, and shares nothing with the importer.

use std::{collections::HashMap, fs, path::Path};

use glam::DVec2;

use crate::support::Dice;

const DT: f64 = 1.0 / 60.0;

/// The numbers of an emitter file, under the plist's keys in lower case.
pub struct Model {
    numbers: HashMap<String, f64>,
    engine: Engine,
}

#[derive(Clone, Copy, PartialEq)]
enum Engine {
    Cocos,
    Starling,
    Solar2d,
}

struct Particle {
    age: f64,
    life: f64,
    position: DVec2,
    velocity: DVec2,
    gravity: DVec2,
    orbits: bool,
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
        let engine = match extension {
            "plist" => Engine::Cocos,
            "pex" => Engine::Starling,
            _ => Engine::Solar2d,
        };
        if engine == Engine::Starling {
            let life = numbers.entry("particlelifespan".into()).or_default();
            *life = life.max(0.01);
        }
        Self { numbers, engine }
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
        let keeps_radius = self.get("minradius") == -1.0 && self.engine != Engine::Starling;
        Particle {
            age: 0.0,
            life: draw("particlelifespan", "particlelifespanvariance").max(0.0),
            position: DVec2::new(
                draw("", "sourcepositionvariancex"),
                draw("", "sourcepositionvariancey"),
            ),
            velocity: DVec2::from_angle(angle) * draw("speed", "speedvariance"),
            gravity: DVec2::new(self.get("gravityx"), self.get("gravityy")),
            orbits: self.get("emittertype") == 1.0,
            angle,
            radial: draw("radialacceleration", "radialaccelvariance"),
            tangential: draw("tangentialacceleration", "tangentialaccelvariance"),
            radii: [first, if keeps_radius { first } else { last }],
            turn: draw("rotatepersecond", "rotatepersecondvariance").to_radians(),
        }
    }

    /// `flip` multiplies each step's displacement, or in radius mode y.
    fn advance(p: &mut Particle, seconds: f64, flip: f64) {
        p.age += seconds;
        if p.orbits {
            let radius = p.radii[0] + (p.radii[1] - p.radii[0]) * p.age / p.life;
            let angle = p.angle + p.turn * p.age;
            p.position = -radius * DVec2::new(angle.cos(), flip * angle.sin());
        } else {
            let n = p.position.normalize_or_zero();
            p.velocity += (p.gravity + p.radial * n + p.tangential * n.perp()) * seconds;
            p.position += p.velocity * seconds * flip;
        }
    }

    /// The live particles at the step nearest `time`, in metres with y up.
    pub fn positions(&self, time: f64, seed: u64) -> Vec<[f64; 2]> {
        let (cap, life) = (self.get("maxparticles") as usize, self.get("particlelifespan"));
        let duration = self.numbers.get("duration").copied().unwrap_or(-1.0);
        let is_endless = duration == -1.0 || duration < 0.0 && self.engine != Engine::Cocos;
        let flag = self.numbers.get("ycoordflipped").copied();
        // Only cocos2d-x reads the flag. For the others it says which way their screen's y points.
        let (flip, up) = match self.engine {
            Engine::Cocos => (flag.unwrap_or(1.0), 1.0),
            Engine::Starling => (1.0, flag.unwrap_or(-1.0)),
            Engine::Solar2d => (1.0, flag.unwrap_or(1.0)),
        };

        let (mut dice, mut pool, mut saved) = (Dice::new(seed), Vec::<Particle>::new(), 0.0);
        for step in 0..(time / DT).round() as u32 {
            let is_emitting = is_endless || step == 0 || f64::from(step) * DT <= duration + 1e-9;
            if self.engine == Engine::Starling {
                pool.retain(|p| p.age < p.life - 1e-9);
                pool.iter_mut().for_each(|p| Self::advance(p, DT.min(p.life - p.age), flip));
                saved += if is_emitting { DT } else { 0.0 };
                while saved > 0.0 {
                    let mut born = self.birth(&mut dice);
                    if pool.len() < cap && born.life > 0.0 {
                        let seconds = born.life.min(saved);
                        Self::advance(&mut born, seconds, flip);
                        pool.push(born);
                    }
                    saved -= life / (cap - 1) as f64;
                }
                continue;
            }
            saved += if is_emitting && pool.len() < cap { DT } else { 0.0 };
            while is_emitting && pool.len() < cap && saved > life / cap as f64 {
                pool.push(self.birth(&mut dice));
                saved -= life / cap as f64;
            }
            pool.iter_mut().for_each(|p| Self::advance(p, DT, flip));
            pool.retain(|p| p.age < p.life);
        }
        pool.iter().map(|p| [p.position.x / 100.0, up * p.position.y / 100.0]).collect()
    }
}
