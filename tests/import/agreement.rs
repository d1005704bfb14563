//! Imported scenes against their engines' own rules: live count, centre and spread.

use std::{
    fs,
    path::{Path, PathBuf},
};

use glam::DVec2;
use pyrelight::{Scene, import};
use serde_json::json;

use crate::{
    model::Model,
    particles::imported_positions,
    support::{Folder, fountain, layer, messages, moment, pex, scene, xml_plist},
};

const TOLERANCE: f64 = 0.05;
/// A difference within this many standard errors is put down to sampling.
const ERRORS: f64 = 3.0;
/// Seeds are added until there are this many particles, or there have been `MOST_SEEDS`.
const ENOUGH: usize = 10_000;
const MOST_SEEDS: u64 = 256;

/// A figure and its standard error.
#[derive(Clone, Copy, Debug)]
struct Estimate(f64, f64);

impl Estimate {
    fn mean(values: impl Iterator<Item = f64> + Clone) -> Self {
        let count = values.clone().count() as f64;
        let mean = values.clone().sum::<f64>() / count;
        let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Self(mean, (variance / count).sqrt())
    }
}

#[derive(Debug)]
struct Cloud {
    count: Estimate,
    centre: [Estimate; 2],
    /// The standard deviation along each axis.
    spread: [Estimate; 2],
}

impl Cloud {
    fn of(run: impl Fn(u64) -> Vec<[f64; 2]>) -> Self {
        let (mut counts, mut points) = (Vec::new(), Vec::new());
        for seed in 0..MOST_SEEDS {
            let positions = run(seed);
            counts.push(positions.len() as f64);
            points.extend(positions);
            if seed >= 3 && points.len() >= ENOUGH {
                break;
            }
        }
        assert!(points.len() > 1, "next to nothing is alive");
        let centre = [0, 1].map(|axis| Estimate::mean(points.iter().map(|point| point[axis])));
        let spread = [0, 1].map(|axis| {
            let squares = points.iter().map(|point| (point[axis] - centre[axis].0).powi(2));
            let Estimate(variance, error) = Estimate::mean(squares);
            Estimate(variance.sqrt(), error / (2.0 * variance.sqrt()).max(1e-9))
        });
        Self { count: Estimate::mean(counts.into_iter()), centre, spread }
    }

    fn modelled(path: &Path) -> Self {
        let (model, time) = (Model::read(path), moment(path));
        Self::of(|seed| model.positions(time, seed))
    }

    fn imported(path: &Path) -> Self {
        Self::of(imported_positions(path, moment(path)))
    }

    /// Prints the differences, and tells whether all are within the tolerance or sampling error.
    /// A centre may lie at 0, so lengths are measured against the cloud's root mean square radius.
    fn agrees_with(&self, other: &Self, name: &str) -> bool {
        let radius = self.spread[0].0.hypot(self.spread[1].0);
        let mut figures = vec![("count", self.count, other.count, self.count.0)];
        for axis in 0..2 {
            figures.push(("centre", self.centre[axis], other.centre[axis], radius));
            figures.push(("spread", self.spread[axis], other.spread[axis], self.spread[axis].0));
        }
        let (mut line, mut agrees) = (format!("{name:30} {:7.1} alive", self.count.0), true);
        for (what, a, b, scale) in figures {
            let within = (b.0 - a.0).abs() <= (TOLERANCE * scale).max(ERRORS * a.1.hypot(b.1));
            let mark = if within { ' ' } else { '!' };
            line += &format!("  {what} {:+5.1} %{mark}", 100.0 * (b.0 - a.0) / scale);
            agrees &= within;
        }
        println!("{line}");
        agrees
    }
}

fn follows_the_rules(path: &Path) -> bool {
    let name = path.file_name().unwrap().to_str().unwrap();
    Cloud::modelled(path).agrees_with(&Cloud::imported(path), name)
}

/// Whether the camera sees nearly all particles within 20 m, and they fill much of its view.
fn is_framed(path: &Path) -> bool {
    let camera = scene(&import::emitter(path).unwrap())["camera"].clone();
    let target = DVec2::from([0, 1].map(|axis| camera["target"][axis].as_f64().unwrap()));
    let half = camera["ortho"].as_f64().unwrap() / 2.0 * DVec2::new(4.0 / 3.0, 1.0);
    let model = Model::read(path);
    let mut points = model.positions(moment(path), 1);
    points.retain(|&point| DVec2::from(point).length() < 20.0);
    let reach = |&point| ((DVec2::from(point) - target).abs() / half).max_element();
    let seen = points.iter().map(reach).filter(|&reach| reach < 1.0).count();
    let filled = points.iter().map(reach).fold(0.0, f64::max) + model.mean_size() / 2.0 / half.y;
    seen as f64 >= 0.95 * points.len() as f64 && filled > 0.25
}

#[test]
fn our_own_emitters_follow_the_rules_and_are_framed() {
    let orbit = |flag: i32, last: i32| {
        json!({
            "emitterType": 1, "maxRadius": 120, "maxRadiusVariance": 20, "minRadius": last,
            "rotatePerSecond": 80, "rotatePerSecondVariance": 10, "yCoordFlipped": flag,
        })
    };
    let lives = |mean: f64, variance: f64, duration: f64| json!({ "particleLifespan": mean, "particleLifespanVariance": variance, "duration": duration });
    let cases = [
        ("up", json!({})),
        ("down", json!({ "yCoordFlipped": -1 })),
        ("unflagged", json!({ "yCoordFlipped": null })),
        ("spiral", orbit(1, 10)),
        ("spiral-down", orbit(-1, 10)),
        ("circle", orbit(1, -1)),
        ("capped", lives(0.2, 2.0, -1.0)),
        ("refilled", lives(0.0, 2.0, -1.0)),
        ("burst", lives(0.0, 1.5, 0.01)),
        ("burst-and-trickle", lives(0.0, 1.5, 0.1)),
        ("negative-duration", lives(0.0, 1.5, -2.0)),
        ("brief", lives(1.5, 0.25, 0.3)),
        ("brief-and-capped", lives(0.3, 1.5, 0.6)),
    ];
    let (folder, mut wrong) = (Folder::new(), Vec::new());
    for (name, changes) in cases {
        let keys = fountain(changes);
        let mut paths = vec![folder.write(&format!("{name}.plist"), xml_plist(&keys))];
        if ["unflagged", "down", "circle", "capped", "burst"].contains(&name) {
            paths.push(folder.write(&format!("{name}.pex"), pex(&keys)));
            paths.push(folder.write(&format!("{name}.json"), keys.to_string()));
        }
        wrong
            .extend(paths.into_iter().filter(|path| !(follows_the_rules(path) && is_framed(path))));
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_small_cap_is_never_passed_and_the_mean_count_is_the_engine_s() {
    let folder = Folder::new();
    for (name, cap, life, variance) in [
        ("a.json", 6, 0.5, 0.3),
        ("b.plist", 20, 1.0, 0.4),
        ("c.pex", 9, 0.6, 0.3),
        ("d.plist", 3, 0.4, 0.0),
    ] {
        let keys = fountain(
            json!({ "maxParticles": cap, "particleLifespan": life, "particleLifespanVariance": variance }),
        );
        let text = match name.rsplit('.').next() {
            Some("plist") => xml_plist(&keys),
            Some("pex") => pex(&keys),
            _ => keys.to_string(),
        };
        let path = folder.write(name, text);
        let model = Model::read(&path);
        let times = (0..120).map(|index| 5.0 + 0.0713 * f64::from(index));
        let ours = times.clone().map(|time| imported_positions(&path, time)(time.to_bits()).len());
        let ours: Vec<_> = ours.collect();
        let theirs: usize = times.map(|time| model.positions(time, time.to_bits()).len()).sum();
        let ratio = ours.iter().sum::<usize>() as f64 / theirs as f64;
        println!("{name}: {ratio:.3} of the engine's {:.2}", theirs as f64 / 120.0);
        assert!(ours.iter().all(|&count| count <= cap), "{name}: {ours:?}");
        assert!((ratio - 1.0).abs() < TOLERANCE, "{name}: {ratio}");
    }
}

#[test]
fn the_comparison_notices_a_small_change() {
    let folder = Folder::new();
    let plain = Cloud::modelled(&folder.write("plain.json", fountain(json!({})).to_string()));
    for changes in [json!({ "maxParticles": 330 }), json!({ "angle": 76 }), json!({ "speed": 220 })]
    {
        let changed = folder.write("changed.json", fountain(changes).to_string());
        assert!(!plain.agrees_with(&Cloud::imported(&changed), "changed"));
    }
}

fn corpus() -> PathBuf {
    PathBuf::from(std::env::var_os("PYRELIGHT_CORPUS").expect("PYRELIGHT_CORPUS is set"))
        .join("emitters")
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn every_emitter_of_the_corpus_follows_the_rules_and_is_framed() {
    let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let folders = list(&corpus()).filter(|path| path.is_dir());
    let mut paths: Vec<_> = folders.flat_map(|folder| list(&folder)).collect();
    paths.retain(|path| {
        ["plist", "pex", "json"].iter().any(|&end| path.extension() == Some(end.as_ref()))
    });
    paths.sort();
    assert!(!paths.is_empty());

    for path in &paths {
        let imported = import::emitter(path).unwrap();
        assert_eq!(Scene::open(path).unwrap().warnings(), imported.warnings);
        let lost =
            ["SmallSun.plist", "ButterFlyYFlipped.plist"].iter().any(|name| path.ends_with(name));
        let warned = messages(&imported).iter().any(|message| message.contains("soft disc"));
        assert_eq!((imported.texture.is_none(), warned), (lost, lost), "{}", path.display());
    }
    paths.retain(|path| !(follows_the_rules(path) && is_framed(path)));
    assert!(paths.is_empty(), "{paths:?}");
}

#[test]
#[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
fn lava_sags_alike_whichever_way_its_file_points() {
    let [up, down, binary] = [
        "cocos2d-iphone/LavaFlow.plist",
        "solar2d/lava_flow.json",
        "derived/LavaFlow-binary.plist",
    ]
    .map(|name| corpus().join(name));
    let clouds = [Cloud::imported(&up), Cloud::imported(&down)];
    assert!(clouds[0].agrees_with(&clouds[1], "lava"));
    assert!(clouds.iter().all(|cloud| cloud.centre[1].0 < -0.2), "{clouds:?}");

    let [mut text, mut binary] = [up, binary].map(|path| layer(&import::emitter(&path).unwrap()));
    assert_ne!(text["texture"].take(), binary["texture"].take());
    assert_eq!(text, binary);
}
