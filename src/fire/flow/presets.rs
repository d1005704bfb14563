//! The flows whose tables ship with the crate, so that built-in effects need no solve.

use std::sync::{Arc, OnceLock};

use super::{settings::FlowSettings, table::Flow};
use crate::base::error::{Error, Result};

pub(crate) const PRESETS: &[&str] = &["pool", "oil", "blast"];

/// In the order of [`PRESETS`].
static FILES: [&[u8]; 3] = [
    include_bytes!("../../../assets/flows/pool.flow"),
    include_bytes!("../../../assets/flows/oil.flow"),
    include_bytes!("../../../assets/flows/blast.flow"),
];

fn preset(name: &str) -> Option<FlowSettings> {
    match name {
        "pool" => Some(pool()),
        "oil" => Some(oil()),
        "blast" => Some(blast()),
        _ => None,
    }
}

impl Flow {
    /// A flow whose table ships with the crate: `pool`, `oil` or `blast`. Each call gives the same one.
    pub fn builtin(name: &str) -> Result<Arc<Self>> {
        preset(name).as_ref().and_then(shipped).ok_or_else(|| {
            Error::invalid(format!(
                "there is no built-in flow called `{name}`; there are {}",
                PRESETS.join(", ")
            ))
        })
    }
}

/// The table of the preset that has these settings. It is decoded on first use, and then kept.
pub(crate) fn shipped(settings: &FlowSettings) -> Option<Arc<Flow>> {
    static TABLES: [OnceLock<Arc<Flow>>; 3] = [const { OnceLock::new() }; 3];
    let index = PRESETS.iter().position(|name| preset(name).as_ref() == Some(settings))?;
    let decode = || Arc::new(Flow::from_bytes(FILES[index]).expect("a shipped flow is sound"));
    Some(TABLES[index].get_or_init(decode).clone())
}

/// NIST's propane burner, 0.37 m across at 50 kW, for five puffs. So short a loop's mean speed
/// varies by a tenth from seed to seed, so the seed is part of the fit.
fn pool() -> FlowSettings {
    FlowSettings {
        width: 0.76,
        height: 1.52,
        cells: 32,
        refinement: 1.5,
        source_radius: 0.185,
        source_height: 0.0,
        source_thickness: 0.0,
        source_speed: 0.1,
        fuel: 3.2,
        lumpiness: 0.6,
        lump_size: 0.25,
        puff_rate: 2.4,
        puff_amount: 0.42,
        lift: 38.0,
        density_ratio: 4.0,
        cooling: 3.5,
        confinement: 3.5,
        expansion: 3.7,
        expansion_time: 60.0,
        burn_time: 60.0,
        warm_up: 0.9,
        duration: 2.0833,
        frame_rate: 30.72,
        looped: true,
        seed: 6,
        obstacles: Vec::new(),
    }
}

/// A pool of oil 2.2 m across, under a column of smoke.
fn oil() -> FlowSettings {
    FlowSettings {
        width: 8.5,
        height: 17.0,
        cells: 32,
        refinement: 1.0,
        source_radius: 1.1,
        source_height: 0.0,
        source_thickness: 0.0,
        source_speed: 1.2,
        fuel: 1.8,
        lumpiness: 0.8,
        lump_size: 0.5,
        puff_rate: 1.0,
        puff_amount: 0.5,
        lift: 7.0,
        density_ratio: 1.8,
        cooling: 1.0,
        confinement: 2.7,
        expansion: 1.15,
        expansion_time: 60.0,
        burn_time: 60.0,
        warm_up: 8.0,
        duration: 6.0,
        frame_rate: 10.67,
        looped: true,
        seed: 1,
        obstacles: Vec::new(),
    }
}

/// A fireball on the ground, which rolls up into a mushroom.
fn blast() -> FlowSettings {
    FlowSettings {
        width: 12.0,
        height: 18.0,
        cells: 38,
        refinement: 1.58,
        source_radius: 1.3,
        source_height: 1.3,
        source_thickness: 2.6,
        source_speed: 0.0,
        fuel: 1.4,
        lumpiness: 1.0,
        lump_size: 0.33,
        puff_rate: 0.0,
        puff_amount: 0.0,
        lift: 9.0,
        density_ratio: 2.5,
        cooling: 0.7,
        confinement: 2.8,
        expansion: 23.0,
        expansion_time: 0.3,
        burn_time: 1.5,
        warm_up: 0.0,
        duration: 4.0,
        frame_rate: 12.25,
        looped: false,
        seed: 2,
        obstacles: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(name: &str) -> Arc<Flow> {
        shipped(&preset(name).unwrap()).unwrap()
    }

    #[test]
    fn each_preset_ships_its_own_table_within_the_limits() {
        for name in PRESETS {
            let flow = table(name);
            assert_eq!(Some(flow.settings()), preset(name).as_ref());
            assert!(size_of_val(flow.texels()) <= 16 << 20, "{name}");
            assert!(Arc::ptr_eq(&flow, &table(name)));
        }
        assert!(FILES.iter().map(|file| file.len()).sum::<usize>() <= 7_500_000);
        assert!(shipped(&FlowSettings { seed: 99, ..pool() }).is_none());
    }

    #[test]
    fn half_heat_in_the_pool_stands_as_tall_as_the_measured_flame() {
        let flow = table("pool");
        let [columns, rows, planes] = flow.cells().map(|count| count as usize);
        let top = |frame: &[[u8; 4]]| {
            let hot = frame.iter().enumerate().filter(|(_, texel)| texel[3] > 127);
            hot.map(|(index, _)| index / columns % rows + 1).max()
        };
        let mut tops: Vec<_> = flow.texels().chunks(columns * rows * planes).map(top).collect();
        tops.sort_unstable();
        let median = tops[tops.len() / 2].unwrap() as f32 / rows as f32 * flow.size()[1];
        assert!((median - 0.96).abs() < 0.05, "{median} m");
    }

    #[test]
    #[ignore = "needs the corpus of third-party files; set PYRELIGHT_CORPUS"]
    fn the_pool_rises_as_fast_as_the_measured_fire() {
        let corpus = std::env::var("PYRELIGHT_CORPUS").expect("PYRELIGHT_CORPUS is set");
        let path = format!("{corpus}/fire/nist_propane_50kW_velocity.csv");
        let text = std::fs::read_to_string(path).unwrap();
        let row = |line: &str| line.split(',').map(|n| n.trim().parse().unwrap()).collect();
        let rows: Vec<Vec<f32>> = text.lines().skip(2).map(row).collect();
        let flow = table("pool");
        let frames = flow.ranges().len();
        assert!(rows.len() > 10);
        for row in rows.iter().filter(|row| row[0] >= 10.0) {
            let (point, measured) = ([0.0, row[0] / 100.0, 0.0], row[2]);
            let rise = |frame| flow.sample(point, frame as f32 / flow.frames_per_second()).0[1];
            let mean = (0..frames).map(rise).sum::<f32>() / frames as f32;
            assert!((mean / measured - 1.0).abs() < 0.12, "{mean} m/s at {} cm", row[0]);
        }
    }

    /// With `PYRELIGHT_UPDATE_FLOWS` set, this writes the files instead.
    #[test]
    #[ignore = "solves every preset, which takes a minute or so"]
    fn shipped_tables_equal_fresh_solves() {
        for name in PRESETS {
            let fresh = Flow::solve(&preset(name).unwrap()).unwrap();
            if std::env::var_os("PYRELIGHT_UPDATE_FLOWS").is_some() {
                let path = format!("{}/assets/flows/{name}.flow", env!("CARGO_MANIFEST_DIR"));
                std::fs::write(path, fresh.to_bytes()).unwrap();
            } else {
                assert_eq!(*table(name), fresh, "{name}");
            }
        }
    }
}
