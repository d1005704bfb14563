//! The transport buttons, and the ruler that scrubs time.

use egui::{Align, Align2, ComboBox, Layout, Rangef, Sense, Stroke, TextStyle, Ui, pos2, vec2};
use pyrelight::limits::MAX_TIME;

use super::{
    controls::{self, figures, icon},
    handles::grid::round_step,
    keys,
    scale::Scale,
    theme::{ACCENT, ASH, DIM, WELL},
    tracks,
};
use crate::viewer::{
    editor::{Command, Editor},
    playback::clock::{Clock, SPEEDS},
};

type Polygon = &'static [[f32; 2]];
const FORWARD: Polygon = &[[-0.8, -1.1], [1.1, 0.0], [-0.8, 1.1]];
const SMALL_FORWARD: Polygon = &[[-1.0, -0.8], [0.4, 0.0], [-1.0, 0.8]];
const SMALL_BACK: Polygon = &[[1.0, -0.8], [1.0, 0.8], [-0.4, 0.0]];
const REWIND: [Polygon; 2] =
    [&[[0.0, -0.9], [0.0, 0.9], [-1.3, 0.0]], &[[1.2, -0.9], [1.2, 0.9], [-0.1, 0.0]]];
const LEFT_BAR: Polygon = &[[-0.8, -1.0], [-0.4, -1.0], [-0.4, 1.0], [-0.8, 1.0]];
const RIGHT_BAR: Polygon = &[[0.4, -1.0], [0.8, -1.0], [0.8, 1.0], [0.4, 1.0]];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let is_roomy = ui.available_width() > 600.0;
    let span = ui.horizontal(|ui| {
        let play: &[Polygon] =
            if editor.playback.clock.is_playing { &[LEFT_BAR, RIGHT_BAR] } else { &[FORWARD] };
        let buttons: [(&[Polygon], _); 4] = [
            (&REWIND, Command::Rewind),
            (&[LEFT_BAR, SMALL_BACK], Command::Step(-1)),
            (play, Command::Play),
            (&[SMALL_FORWARD, RIGHT_BAR], Command::Step(1)),
        ];
        for (picture, command) in buttons {
            if icon(ui, picture).on_hover_ui(|ui| _ = ui.label(keys::hint(ui, &command))).clicked()
            {
                editor.run(command);
            }
        }
        let rest = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() > 200.0 {
                tracks::menu(ui, editor);
            }
            let clock = &mut editor.playback.clock;
            if is_roomy {
                ui.toggle_value(&mut clock.is_looping, "Loop");
                let speeds = ComboBox::from_id_salt("speed")
                    .width(62.0)
                    .selected_text(format!("{}×", clock.speed));
                speeds.show_ui(ui, |ui| {
                    for speed in SPEEDS {
                        ui.selectable_value(&mut clock.speed, speed, format!("{speed}×"));
                    }
                });
                let scale = Scale {
                    bounds: [0.1, MAX_TIME],
                    span: [1.0, 600.0],
                    is_logarithmic: true,
                    unit: "s",
                    ..Scale::SHARE
                };
                let length = ui.allocate_ui_with_layout(
                    vec2(66.0, 20.0),
                    Layout::left_to_right(Align::Min),
                    |ui| {
                        ui.visuals_mut().selection.bg_fill = ASH;
                        controls::bar(ui, &mut clock.length, scale, "of ", 66.0)
                    },
                );
                if length.inner {
                    clock.set(clock.time().min(clock.length));
                }
            }
            ui.monospace(format!("{:7.2} s", clock.time()));
            ruler(ui, clock)
        });
        rest.inner
    });
    tracks::show(ui, editor, span.inner);
}

/// Returns where it has time 0 and the end.
fn ruler(ui: &mut Ui, clock: &mut Clock) -> Rangef {
    let (frame, response) = ui.allocate_exact_size(
        vec2(ui.available_width().max(16.0), 22.0),
        Sense::CLICK | Sense::DRAG,
    );
    let rect = frame.shrink2(vec2(5.0, 0.0));
    if let Some(pointer) = response.interact_pointer_pos() {
        clock.is_playing = false;
        let time =
            f64::from(((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0)) * clock.length;
        clock.set(((time * 100.0).round() / 100.0).min(clock.length));
    }
    let painter = ui.painter_at(frame);
    let x = |time: f64| rect.left() + rect.width() * (time / clock.length) as f32;
    painter.rect_filled(frame, 3, WELL);
    painter.rect_filled(frame.with_max_x(x(clock.time())), 3, ACCENT.gamma_multiply(0.14));
    let step = round_step(clock.length * 44.0 / f64::from(rect.width()));
    for time in (0..).map(|mark| f64::from(mark) * step).take_while(|&time| time < clock.length) {
        painter.vline(x(time), frame.center().y..=frame.bottom(), Stroke::new(1.0, ASH));
        let font = TextStyle::Small.resolve(ui.style());
        painter.text(
            pos2(x(time) + 4.0, frame.bottom() - 2.0),
            Align2::LEFT_BOTTOM,
            figures(time),
            font,
            DIM,
        );
    }
    painter.vline(x(clock.time()), frame.y_range(), Stroke::new(2.0, ACCENT));
    rect.x_range()
}
