//! The wireframe of each kind of shape, and the measures that can be dragged on it.

use std::{fmt::Debug, hash::Hash};

use egui::{Color32, Id, Ui};
use glam::{DAffine3, DVec3, Vec3};
use pyrelight::Mesh;
use serde_json::Value;

use super::gizmo::{Gizmo, circle};
use crate::viewer::{
    document::{
        Document,
        curve::Spread,
        schema::initial,
        tree::{get, significant, slot},
    },
    ui::{controls::figures, scale::Scale},
};

const X: DVec3 = DVec3::X;
const Y: DVec3 = DVec3::Y;
const Z: DVec3 = DVec3::Z;
const ORIGIN: DVec3 = DVec3::ZERO;

/// One number of a key. Its grip is at `from`, plus `along` for each unit of it.
pub struct Measure {
    pub key: &'static str,
    pub part: usize,
    pub from: DVec3,
    pub along: DVec3,
}

impl Measure {
    pub fn new(key: &'static str, along: DVec3) -> Self {
        Self { key, part: 0, from: ORIGIN, along }
    }
}

#[derive(Default)]
pub struct Outline {
    pub lines: Vec<Vec<DVec3>>,
    pub measures: Vec<Measure>,
}

/// The value of `key`, or its default.
pub fn read(keys: &Value, schema: &Value, key: &str) -> Spread {
    Spread::read(get(keys, key), &initial(&schema["properties"][key]))
}

pub fn vector(parts: &[f64]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| parts.get(axis).copied().unwrap_or_default()))
}

pub fn cuboid(centre: DVec3, size: DVec3) -> Vec<Vec<DVec3>> {
    let corner = |x: f64, y: f64, z: f64| centre + size * DVec3::new(x, y, z) / 2.0;
    let round = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
    let faces = [-1.0, 1.0].map(|y| round.map(|(x, z)| corner(x, y, z)).to_vec());
    let posts = round[..4].iter().map(|&(x, z)| vec![corner(x, -1.0, z), corner(x, 1.0, z)]);
    faces.into_iter().chain(posts).collect()
}

pub fn disc(centre: DVec3, radius: f64) -> Vec<DVec3> {
    circle(centre, radius * X, radius * Z)
}

fn ball(centre: DVec3, radii: DVec3) -> Vec<Vec<DVec3>> {
    [(X, Z), (X, Y), (Y, Z)].map(|(a, b)| circle(centre, radii * a, radii * b)).into()
}

impl Outline {
    /// Of a layer's shape, a collider or an obstacle, with its axis along y.
    pub fn of(kind: &str, keys: &Value, schema: &Value) -> Self {
        let number = |key| read(keys, schema, key).mean[0];
        let (size, radius) = (vector(&read(keys, schema, "size").mean), number("radius"));
        let edge = |part| Measure { part, ..Measure::new("size", DVec3::AXES[part] / 2.0) };
        let edges = || (0..3).map(edge).collect();
        let round = || Measure::new("radius", X);
        let (lines, measures) = match kind {
            "box" => (cuboid(ORIGIN, size), edges()),
            "sphere" if schema["properties"]["radius"].is_null() => {
                (ball(ORIGIN, size / 2.0), edges())
            }
            "sphere" => (ball(ORIGIN, DVec3::splat(radius)), vec![round()]),
            "disc" | "ring" => (vec![disc(ORIGIN, radius)], vec![round()]),
            "cone" => {
                let (sine, cosine) = number("angle").to_radians().sin_cos();
                let slant = (4.0 * radius).max(0.3);
                let (top, wide) = (slant * cosine * Y, radius + slant * sine);
                let sides = [X, Z, -X, -Z].map(|way| vec![radius * way, top + wide * way]);
                let rims = [disc(ORIGIN, radius), disc(top, wide)];
                (rims.into_iter().chain(sides).collect(), vec![round()])
            }
            "line" => {
                let half = number("length") * X / 2.0;
                (vec![vec![-half, half]], vec![Measure::new("length", X / 2.0)])
            }
            "sheets" => {
                let within = number("within");
                let rings = vec![disc(ORIGIN, within), disc(ORIGIN, radius)];
                (rings, vec![Measure::new("within", X), Measure::new("radius", -X)])
            }
            "capsule" => {
                let half = number("length") * Y / 2.0;
                let ends =
                    [half, -half].into_iter().flat_map(|end| ball(end, DVec3::splat(radius)));
                let sides =
                    [X, Z, -X, -Z].map(|way| vec![radius * way - half, radius * way + half]);
                let length = Measure { from: radius * Y, ..Measure::new("length", Y / 2.0) };
                (ends.chain(sides).collect(), vec![round(), length])
            }
            // Without a height it keeps its proportions, which are not known here.
            "image" => (cuboid(ORIGIN, size), vec![edge(0)]),
            "plane" => {
                let steps = (-2..=2).map(|step| f64::from(step) / 2.0);
                let bars = steps.flat_map(|at| [(at * X, Z), (at * Z, X)]);
                let bars = bars.map(|(middle, way)| vec![middle - way, middle, middle + way]);
                (bars.chain([vec![ORIGIN, 0.3 * Y]]).collect(), Vec::new())
            }
            _ => Default::default(),
        };
        Self { lines, measures }
    }

    /// The box round the mesh that `keys` names as its `file`, if it names one.
    pub fn of_mesh(ui: &Ui, document: &Document, keys: &Value) -> Option<Self> {
        let path = document.source().folder().join(get(keys, "file").as_str()?);
        let read =
            || Some(Mesh::open(&path).ok()?.bounds().map(|corner| Vec3::from(corner).as_dvec3()));
        let bounds = ui.data_mut(|data| *data.get_temp_mut_or_insert_with(Id::unique(&path), read));
        let scale = get(keys, "scale").as_f64().unwrap_or(1.0);
        // A built-in mesh has no file to measure.
        let lines = bounds.map(|[min, max]| cuboid(scale * (min + max) / 2.0, scale * (max - min)));
        let corner = bounds.map_or(X + Y, |[_, max]| max);
        Some(Self {
            lines: lines.unwrap_or_default(),
            measures: vec![Measure::new("scale", corner)],
        })
    }

    pub fn draw(&self, gizmo: &Gizmo, frame: DAffine3, color: Color32) {
        for line in &self.lines {
            let places: Vec<_> = line.iter().map(|&place| frame.transform_point3(place)).collect();
            gizmo.edged_line(&places, (1.25, color));
        }
    }

    /// Shows a grip for each measure, and says whether one has changed `keys`.
    pub fn resize(
        &self,
        (gizmo, id): (&Gizmo, impl Hash + Debug + Copy),
        frame: DAffine3,
        (keys, schema): (&mut Value, &Value),
        color: Color32,
    ) -> bool {
        let mut has_changed = false;
        for &Measure { key, part, from, along } in &self.measures {
            let mut spread = read(keys, schema, key);
            let Some(value) = spread.mean.get_mut(part) else { continue };
            let place = frame.transform_point3(from + along * *value);
            let along = frame.transform_vector3(along);
            let hint = format!("{} {}", key.replace('_', " "), figures(*value));
            if let Some(by) = gizmo.grip((id, key, part), (place, [along, ORIGIN]), (color, &hint))
            {
                let [low, high] = Scale::of(&schema["properties"][key]).bounds;
                let dragged = *value + by.dot(along) / along.length_squared();
                *value = significant(dragged.max(1e-3), 3).clamp(low, high);
                *slot(keys, key) = spread.write();
                has_changed = true;
            }
        }
        has_changed
    }
}
