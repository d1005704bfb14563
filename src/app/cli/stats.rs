//! What the renderer counted in its last frame.

use pyrelight::{Diagnostic, Headless, Result, Stats};
use serde_json::{Value, json};

use super::{output::Output, terminal};
use crate::format::percent;

/// Warns if the budget thinned the last frame, and writes `--stats` if it was asked for.
pub fn report(headless: &mut Headless, output: Option<&Output>) -> Result<()> {
    let stats = headless.renderer().stats()?;
    warn_if_thinned(&stats);
    output.map_or(Ok(()), |output| output.write_json(&to_json(headless.adapter(), &stats)))
}

pub fn warn_if_thinned(stats: &Stats) {
    if stats.budget_share < 1.0 {
        let message = format!(
            "the scene is over its particle budget, and was thinned to {} % of its births",
            percent(stats.budget_share)
        );
        terminal::warn(
            &Diagnostic::new(message).with_help("raise `detail.budget`, or lower `rate`"),
        );
    }
}

pub fn to_json(adapter: &wgpu::AdapterInfo, stats: &Stats) -> Value {
    json!({
        "adapter": adapter.name,
        "backend": adapter.backend.to_str(),
        "born_per_second": stats.born_per_second,
        "alive": stats.alive,
        "drawn": stats.drawn,
        "budget_share": stats.budget_share,
        "slots": stats.slots,
        "pool_bytes": stats.pool_bytes,
        "gpu_bytes": stats.gpu_bytes,
        "ticks": stats.ticks,
        "dispatches": stats.dispatches,
        "draws": stats.draws,
        "pipelines": stats.pipelines,
        "cleared_bytes": stats.cleared_bytes,
    })
}

/// An adapter's name, backend, kind and driver, on one line.
pub fn describe(adapter: &wgpu::AdapterInfo) -> String {
    let kind = match adapter.device_type {
        wgpu::DeviceType::DiscreteGpu => "discrete GPU",
        wgpu::DeviceType::IntegratedGpu => "integrated GPU",
        wgpu::DeviceType::VirtualGpu => "virtual GPU",
        wgpu::DeviceType::Cpu => "software",
        wgpu::DeviceType::Other => "unknown kind",
    };
    let driver = format!("{} {}", adapter.driver, adapter.driver_info);
    let line = format!("{} ({}), {kind}, {}", adapter.name, adapter.backend, driver.trim());
    Diagnostic::escape(line.trim_end_matches([',', ' ']))
}
