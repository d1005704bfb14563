//! The bake tab: a flipbook's settings, and the buttons that export.

use egui::{Button, Ui};
use pyrelight::{
    export::{Alpha, Engine, Flipbook, Map},
    limits::{MAX_IMAGE_SIDE, MAX_TIME},
};

use super::{
    controls::{self, bar, bars, heading, note, row, segments},
    scale::Scale,
    theme::{ASH, EMBER, ERROR, ROW},
};
use crate::viewer::{
    bake::{cells::Background, export::Format},
    editor::{Command, Editor, Prompt},
};

const SECONDS: Scale =
    Scale { bounds: [0.0, MAX_TIME], span: [0.0, 10.0], unit: "s", ..Scale::SHARE };

const BACKGROUNDS: [(Background, &str); 4] = [
    (Background { color: [0.0; 3], is_chequered: false }, "black"),
    (Background { color: [0.3, 0.47, 0.8], is_chequered: false }, "sky"),
    (Background { color: [1.0; 3], is_chequered: false }, "white"),
    (Background { color: [0.2; 3], is_chequered: true }, "check"),
];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal(|ui| {
        let width = controls::share_of_row(ui, 3);
        for format in [Format::Sheet, Format::Gif, Format::Still] {
            let button = Button::new(format!("Export {}…", format.name()))
                .min_size([width, ROW + 6.0].into());
            let button = if format == Format::Sheet { button.fill(EMBER) } else { button };
            if ui.add_enabled(!editor.baker.is_exporting(), button).clicked() {
                editor.run(Command::Export(format));
            }
        }
    });
    let fitting_cell = editor.baker.sheet().and_then(|sheet| {
        (sheet.flipbook().cell == editor.baker.flipbook.cell).then_some(sheet.fitting_cell)
    });
    sheet(ui, &mut editor.baker.flipbook, fitting_cell);
    row(ui, "palette", |ui| palette(ui, editor));
    let baker = &mut editor.baker;
    time(ui, &mut baker.flipbook);
    maps(ui, &mut baker.flipbook);

    heading(ui, "Preview and GIF");
    row(ui, "background", |ui| {
        ui.spacing_mut().interact_size.x = 30.0;
        ui.spacing_mut().button_padding.x = 2.0;
        ui.color_edit_button_rgb(&mut baker.background.color);
        segments(ui, &mut baker.background, &BACKGROUNDS);
    });
    heading(ui, "Still of the view");
    row(ui, "size", |ui| whole(ui, &mut baker.still.size, (1, MAX_IMAGE_SIDE), "px"));
    row(ui, "transparent", |ui| ui.checkbox(&mut baker.still.is_transparent, ""));

    ui.add_space(8.0);
    if let Some(error) = baker.halted().flatten() {
        ui.colored_label(ERROR, error.to_string());
    }
    if baker.halted().is_some() && ui.button("Bake again").clicked() {
        baker.resume();
    }
    for warning in baker.sheet().iter().flat_map(|sheet| &sheet.warnings) {
        note(ui, format!("Warning: {warning}"));
    }
}

fn palette(ui: &mut Ui, editor: &mut Editor) {
    let count = editor.baker.flipbook.palette.as_ref().map(|palette| palette.colors().len());
    let name = count.map_or("From a picture…".into(), |count| format!("{count} colours"));
    if ui.button(name).on_hover_text("Uses only that picture's colours, and hard alpha").clicked() {
        editor.prompt = Some(Prompt::Palette);
    }
    if count.is_some() && controls::toggle(ui, "×", false).on_hover_text("No palette").clicked() {
        editor.set_palette(None);
    }
}

/// Bars for whole numbers.
fn whole(ui: &mut Ui, numbers: &mut [u32], (least, most): (u32, u32), unit: &str) {
    let bounds = [least, most].map(f64::from);
    let span = [bounds[0], bounds[1].min(4096.0)];
    let scale = Scale { bounds, span, is_logarithmic: most > 16, is_whole: true, unit };
    let mut parts: Vec<f64> = numbers.iter().map(|&number| number.into()).collect();
    ui.visuals_mut().selection.bg_fill = ASH;
    if bars(ui, &mut parts, scale, false) {
        numbers.iter_mut().zip(parts).for_each(|(number, part)| *number = part as u32);
    }
}

/// Bars for two sides, under buttons for the usual square sizes.
fn sides(
    ui: &mut Ui,
    name: &str,
    sides: &mut [u32; 2],
    usual: [u32; 4],
    (most, unit): (u32, &str),
) {
    let names = usual.map(|side| format!("{side}×{side}"));
    let choices: Vec<_> =
        usual.iter().zip(&names).map(|(&side, name)| ([side; 2], &**name)).collect();
    row(ui, name, |ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        segments(ui, sides, &choices)
    });
    row(ui, "", |ui| whole(ui, sides, (1, most), unit));
}

fn sheet(ui: &mut Ui, flipbook: &mut Flipbook, fitting_cell: Option<[u32; 2]>) {
    heading(ui, "Sheet");
    let engines = Engine::ALL.iter().map(|&engine| (Some(engine), engine.name()));
    let engines: Vec<_> = [(None, "any")].into_iter().chain(engines).collect();
    row(ui, "engine", |ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        segments(ui, &mut flipbook.engine, &engines)
    });
    sides(ui, "grid", &mut flipbook.grid, [2, 4, 8, 16], (64, ""));
    sides(ui, "cell", &mut flipbook.cell, [64, 128, 256, 512], (MAX_IMAGE_SIDE, "px"));
    // The row is always there, or the form would jump under the pointer when a bake ends.
    let better = fitting_cell.filter(|&cell| cell != flipbook.cell);
    let words = better.map_or("Fit the cell to the fire".into(), |[width, height]| {
        format!("Fit the cell to the fire: {width}×{height}")
    });
    if row(ui, "", |ui| ui.add_enabled(better.is_some(), Button::new(words))).clicked() {
        flipbook.cell = better.unwrap_or(flipbook.cell);
    }
    row(ui, "padding", |ui| whole(ui, std::slice::from_mut(&mut flipbook.padding), (0, 16), "px"));
    row(ui, "supersample", |ui| {
        whole(ui, std::slice::from_mut(&mut flipbook.supersample), (1, 8), "")
    });
    let alphas = [(Alpha::Straight, "straight"), (Alpha::Premultiplied, "premultiplied")];
    row(ui, "alpha", |ui| segments(ui, &mut flipbook.alpha, &alphas));
    let cameras = [(false, "frame the fire"), (true, "the scene's")];
    row(ui, "camera", |ui| segments(ui, &mut flipbook.keep_camera, &cameras));
}

fn time(ui: &mut Ui, flipbook: &mut Flipbook) {
    heading(ui, "Time");
    note(ui, "Left alone, an endless fire loops in 2 s, and any other plays once.");
    let seconds = |ui: &mut Ui, name, value: &mut Option<f64>, usual: f64| {
        row(ui, name, |ui| {
            let mut is_on = value.is_some();
            let has_changed = ui.checkbox(&mut is_on, "").changed();
            *value = is_on.then(|| value.unwrap_or(usual));
            ui.visuals_mut().selection.bg_fill = ASH;
            value
                .iter_mut()
                .for_each(|value| _ = bar(ui, value, SECONDS, "", ui.available_width()));
            has_changed
        })
    };
    // A loop ends after its own length, so it and an end exclude each other.
    if seconds(ui, "loop", &mut flipbook.period, 2.0) {
        flipbook.to = None;
    }
    seconds(ui, "from", &mut flipbook.from, 0.0);
    if seconds(ui, "to", &mut flipbook.to, flipbook.from.unwrap_or_default() + 2.0) {
        flipbook.period = None;
    }
    row(ui, "retime", |ui| ui.checkbox(&mut flipbook.retime, "more cells where more happens"));
}

fn maps(ui: &mut Ui, flipbook: &mut Flipbook) {
    heading(ui, "Maps");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 10.0;
        ui.checkbox(&mut flipbook.motion, "motion");
        for map in Map::ALL {
            let mut is_on = flipbook.maps.contains(map);
            if ui.checkbox(&mut is_on, map.name()).changed() {
                flipbook.maps.retain(|other| other != map);
                flipbook.maps.extend(is_on.then_some(map));
            }
        }
    });
}
