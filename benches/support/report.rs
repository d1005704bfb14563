//! Markdown tables of figures and their targets, and the same figures as JSON.

use serde_json::{Map, Value, json};

use super::{Result, timing::Times};

/// One entry of a table.
#[derive(Default)]
pub struct Cell {
    text: String,
    value: Option<f64>,
    met: Option<bool>,
}

impl Cell {
    pub fn at_most(self, most: f64) -> Self {
        self.target(format!("≤ {most}"), |value| value <= most)
    }

    pub fn at_least(self, least: f64) -> Self {
        self.target(format!("≥ {least}"), |value| value >= least)
    }

    pub fn within(self, goal: f64, margin: f64) -> Self {
        self.target(format!("{goal} ± {margin}"), |value| (value - goal).abs() <= margin)
    }

    fn target(self, target: String, meets: impl Fn(f64) -> bool) -> Self {
        let met = self.value.is_some_and(meets);
        let verdict = if met { "met" } else { "**missed**" };
        Self { text: format!("{} ({target}: {verdict})", self.text), met: Some(met), ..self }
    }
}

/// A measured number, or a dash for `None`.
pub fn figure(value: impl Into<Option<f64>>) -> Cell {
    let value = value.into();
    Cell { text: value.map_or("–".into(), digits), value, met: None }
}

pub fn count(value: impl Into<u64>) -> Cell {
    let value = value.into();
    Cell { text: grouped(value), value: Some(value as f64), met: None }
}

pub fn text(text: impl Into<String>) -> Cell {
    Cell { text: text.into(), ..Cell::default() }
}

/// The median and the range.
pub fn times(times: &Times) -> Cell {
    let [median, least, most] = [times.median, times.least, times.most].map(digits);
    Cell { text: format!("{median} ({least}–{most})"), ..figure(times.median) }
}

/// Three significant digits, and four just above 1, where ratios have narrow targets.
pub fn digits(value: f64) -> String {
    match value.abs() {
        1000.0.. if value > 0.0 && value.is_finite() => grouped(value.round() as u64),
        100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        1.3.. => format!("{value:.2}"),
        0.1.. => format!("{value:.3}"),
        _ => format!("{value:.4}"),
    }
}

pub fn grouped(value: u64) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", grouped(value / 1000), value % 1000),
    }
}

/// Prints each row as it is measured.
pub struct Report {
    adapter: String,
    title: String,
    columns: Vec<String>,
    /// By "title / row / column".
    figures: Map<String, Value>,
    baseline: Value,
    met: u32,
    missed: Vec<String>,
}

impl Report {
    /// `baseline` is the JSON file of an earlier run.
    pub fn new(adapter: &wgpu::AdapterInfo, baseline: Option<&str>) -> Result<Self> {
        let read = |path| -> Result<Value> {
            let saved: Value = serde_json::from_str(&std::fs::read_to_string(path)?)?;
            if saved["figures"].is_object() {
                Ok(saved)
            } else {
                Err("it holds no `figures`".into())
            }
        };
        let baseline = baseline.map(|path| read(path).map_err(|error| format!("{path}: {error}")));
        let baseline = baseline.transpose()?.unwrap_or_default();
        let kind = if adapter.device_type == wgpu::DeviceType::Cpu { ", software" } else { "" };
        let profile = if cfg!(debug_assertions) { ", debug build" } else { "" };
        let adapter = format!("{} ({}{kind}{profile})", adapter.name, adapter.backend);
        println!(
            "Times are in milliseconds, the GPU waited for: median (range), contenders in turn."
        );
        if let Some(then) = baseline["adapter"].as_str() {
            println!("Square brackets hold the change from the baseline, which ran on {then}.");
        }
        Ok(Self {
            adapter,
            title: String::new(),
            columns: Vec::new(),
            figures: Map::new(),
            baseline,
            met: 0,
            missed: Vec::new(),
        })
    }

    pub fn adapter(&self) -> &str {
        &self.adapter
    }

    /// Starts a table. The first column holds the rows' labels.
    pub fn table(&mut self, title: &str, method: &str, columns: &[&str]) {
        println!("\n### {title}\n\n{method} On {}.\n", self.adapter);
        println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
        self.title = title.into();
        self.columns = columns[1..].iter().map(|&column| column.into()).collect();
    }

    pub fn row(&mut self, label: &str, cells: impl IntoIterator<Item = Cell>) {
        let mut line = format!("| {label} |");
        for (column, cell) in self.columns.iter().zip(cells) {
            let key = format!("{} / {label} / {column}", self.title);
            let before = self.baseline["figures"][&key].as_f64().filter(|&before| before != 0.0);
            let change = cell
                .value
                .zip(before)
                .map(|(now, before)| format!(" [{:+.0} %]", (now / before - 1.0) * 100.0));
            line += &format!(" {}{} |", cell.text, change.unwrap_or_default());
            match cell.met {
                Some(true) => self.met += 1,
                Some(false) => self.missed.push(format!("{key}: {}", cell.text)),
                None => {}
            }
            self.figures.extend(cell.value.map(|value| (key, value.into())));
        }
        println!("{line}");
    }

    pub fn has_missed(&self) -> bool {
        !self.missed.is_empty()
    }

    pub fn conclude(&self) {
        println!("\nTargets: {} met, {} missed.\n", self.met, self.missed.len());
        self.missed.iter().for_each(|miss| println!("- {miss}"));
    }

    pub fn json(&self) -> String {
        let json =
            json!({ "adapter": self.adapter, "figures": self.figures, "missed": self.missed });
        format!("{json:#}\n")
    }
}
