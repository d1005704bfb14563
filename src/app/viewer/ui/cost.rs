//! The cost tab: frame times, passes, particles, and the switches that are not part of a scene.

use egui::{Align2, Rect, Sense, Shape, Stroke, TextStyle, Ui, vec2};
use pyrelight::Draw;

use super::{
    controls::{self, caption, heading, note, row},
    fields,
    scale::Scale,
    theme::{ACCENT, DIM, EMBER, TEXT, WELL},
};
use crate::viewer::{
    editor::{Command, Editor, VIEWS},
    frame_stats::FrameStats,
};

/// A count to three figures, such as `1.25 M`.
pub fn count(count: f64) -> String {
    let (value, unit) = match count {
        999_500.0.. => (count / 1e6, " M"),
        9_995.0.. => (count / 1e3, " k"),
        _ => return format!("{count:.0}"),
    };
    format!("{value:.*}{unit}", usize::from(value < 99.95) + usize::from(value < 9.995))
}

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let frame_stats = &editor.frame_stats;
    note(ui, &frame_stats.adapter);
    frame_plot(ui, frame_stats, editor.quality.target);
    if let Some(stats) = &frame_stats.stats {
        ui.columns_const(|columns: &mut [Ui; 4]| {
            let figures = [
                ("born a second", count(stats.born_per_second)),
                ("alive", count(stats.alive as f64)),
                ("drawn", count(stats.drawn as f64)),
                ("GPU memory", format!("{:.0} MB", stats.gpu_bytes as f64 / 1e6)),
            ];
            for (ui, (name, figure)) in columns.iter_mut().zip(figures) {
                ui.heading(figure);
                ui.label(egui::RichText::new(name).small().weak());
            }
        });
        if stats.budget_share < 1.0 {
            note(
                ui,
                format!(
                    "The budget allows {}% of the births.",
                    crate::format::percent(stats.budget_share)
                ),
            );
        }
    }
    heading(
        ui,
        if frame_stats.is_wall_clock { "Passes, by the wall clock" } else { "Passes, on the GPU" },
    );
    passes(ui, frame_stats);

    heading(ui, "This window");
    row(ui, "target", |ui| {
        let target = &mut editor.quality.target;
        let mut is_on = target.is_some();
        if ui
            .checkbox(&mut is_on, "")
            .on_hover_text("Spend fewer particles and pixels to hold a frame rate.")
            .changed()
        {
            *target = is_on.then_some(60.0);
        }
        let scale = Scale {
            bounds: [1.0, 1000.0],
            span: [0.0, 144.0],
            is_whole: true,
            unit: "fps",
            ..Scale::SHARE
        };
        if let Some(mut fps) = target.map(f64::from)
            && controls::bar(ui, &mut fps, scale, "", ui.available_width())
        {
            *target = Some(fps as f32);
        }
    });
    let paths = [(Draw::Auto, "auto"), (Draw::Splat, "splat"), (Draw::Quads, "quads")];
    row(ui, "draw path", |ui| controls::segments(ui, &mut editor.draw, &paths));
    let current =
        VIEWS.iter().find(|&&(show, _)| show == editor.show).map_or("", |&(_, name)| name);
    let picked = row(ui, "view", |ui| {
        fields::choice(ui, &current.into(), &VIEWS.map(|(_, name)| name)[..].into())
    });
    if let Some(&(show, _)) = VIEWS.iter().find(|(_, name)| picked.as_deref() == Some(name)) {
        editor.show = show;
    }
    row(ui, "", |ui| {
        if ui.checkbox(&mut editor.playback.reference().is_some(), "split view").changed() {
            editor.run(Command::Split);
        }
        ui.checkbox(&mut editor.playback.has_overlays, "overlays");
    });
}

fn frame_plot(ui: &mut Ui, frame_stats: &FrameStats, target: Option<f32>) {
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), 76.0), Sense::hover());
    let (painter, rect) = (ui.painter_at(frame), frame.shrink(2.0));
    painter.rect_filled(frame, 3, WELL);
    let Some(median) = frame_stats.frame_ms() else {
        return caption(ui, frame, Align2::CENTER_CENTER, "Play to see frame times");
    };
    let goal = target.map(|fps| 1e3 / fps);
    let top = (2.0 * median.max(goal.unwrap_or_default())).log2().ceil().exp2();
    let place = |age: usize, ms: f32| {
        rect.lerp_inside([1.0 - age as f32 / FrameStats::FRAMES as f32, 1.0 - (ms / top).min(1.0)])
    };
    if let Some(goal) = goal {
        painter.extend(Shape::dashed_line(
            &[place(FrameStats::FRAMES, goal), place(0, goal)],
            Stroke::new(1.0, DIM),
            3.0,
            4.0,
        ));
    }
    let line = frame_stats.frames.iter().rev().enumerate().map(|(age, &ms)| place(age, ms));
    painter.add(Shape::line(line.collect(), Stroke::new(1.0, ACCENT)));
    caption(ui, frame, Align2::LEFT_TOP, format!("{top} ms"));
    let [width, height] = frame_stats.size;
    caption(ui, frame, Align2::RIGHT_TOP, format!("{median:.1} ms a frame at {width} × {height}"));
}

fn passes(ui: &mut Ui, frame_stats: &FrameStats) {
    let total: f64 = frame_stats.passes.iter().map(|(_, ms)| ms).sum();
    let font = TextStyle::Small.resolve(ui.style());
    let size = vec2(ui.available_width(), 15.0 * (frame_stats.passes.len() + 1) as f32);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    for (index, &(name, ms)) in frame_stats.passes.iter().chain([&("in all", total)]).enumerate() {
        let line = Rect::from_min_size(
            rect.min + vec2(0.0, 15.0 * index as f32),
            vec2(rect.width(), 13.0),
        );
        if index < frame_stats.passes.len() {
            let width = (line.width() - 152.0) * (ms / total.max(1e-9)) as f32;
            let bar = Rect::from_min_size(line.min + vec2(92.0, 2.0), vec2(width.max(1.0), 9.0));
            ui.painter().rect_filled(bar, 2, EMBER);
        }
        ui.painter().text(line.left_center(), Align2::LEFT_CENTER, name, font.clone(), DIM);
        ui.painter().text(
            line.right_center(),
            Align2::RIGHT_CENTER,
            format!("{ms:.2} ms"),
            font.clone(),
            TEXT,
        );
    }
}
