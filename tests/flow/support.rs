use pyrelight::flow::{Flow, FlowSettings};

/// A loop on a grid that solves in a blink.
pub fn small(edit: impl FnOnce(&mut FlowSettings)) -> FlowSettings {
    let mut settings = FlowSettings::default();
    (settings.width, settings.height, settings.cells) = (2.4, 3.6, 12);
    (settings.warm_up, settings.duration, settings.frame_rate) = (1.0, 1.0, 20.0);
    edit(&mut settings);
    settings
}

pub fn solve(edit: impl FnOnce(&mut FlowSettings)) -> Flow {
    Flow::solve(&small(edit)).unwrap()
}

/// The centres of the cells of `flow`.
pub fn centres(flow: &Flow) -> Vec<[f32; 3]> {
    let &FlowSettings { width, height, cells, .. } = flow.settings();
    let size = width / cells as f32;
    let line = |count: u32, from: f32| (0..count).map(move |n| from + (n as f32 + 0.5) * size);
    let across = || line(cells, -width / 2.0);
    let rows = || line((height / size).round() as u32, 0.0);
    across().flat_map(|z| rows().flat_map(move |y| across().map(move |x| [x, y, z]))).collect()
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let values: Vec<_> = values.into_iter().collect();
    values.iter().sum::<f32>() / values.len() as f32
}

/// The times of the first `count` frames.
pub fn times(flow: &Flow, count: u32) -> impl Iterator<Item = f32> + use<> {
    let rate = flow.settings().frame_rate;
    (0..count).map(move |frame| frame as f32 / rate)
}
