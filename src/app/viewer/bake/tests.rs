use std::fs;

use pyrelight::{
    Draw, Headless, Image, Source,
    export::{Engine, write_png},
};

use super::{
    cells::{Background, Layer, flattened},
    export::Format,
};
use crate::viewer::{
    document::Document,
    editor::{Command, Destination, Editor, Prompt},
    job,
};

const FIRE: &str = "format = 1
[[emitter]]
effect = 'a'
[effect.a.b]
rate = 200
life = 0.3
velocity = [0, 1, 0]
color = [1, 0.3, 0.1]
alpha = 0.1
";

fn editor() -> (tempfile::TempDir, Editor) {
    let document = Document::new(Source::new("fire", FIRE), Vec::new()).unwrap();
    let mut editor = Editor::new(document, Draw::Auto, None).unwrap();
    let flipbook = &mut editor.baker.flipbook;
    (flipbook.grid, flipbook.cell, flipbook.period) = ([5, 1], [24, 32], Some(0.5));
    (tempfile::tempdir().unwrap(), editor)
}

fn finish(editor: &mut Editor) {
    job::until(|| {
        editor.poll_jobs();
        editor.baker.progress().is_none()
    });
}

#[test]
fn the_preview_is_coarse_first_and_an_export_is_what_a_bake_of_that_moment_gives() {
    let (folder, mut editor) = editor();
    editor.baker.is_watched = true;
    job::until(|| {
        editor.poll_jobs();
        editor.baker.sheet().is_some()
    });
    assert_eq!(editor.baker.sheet().unwrap().flipbook().grid, [4, 1]);

    editor.baker.flipbook.engine = Some(Engine::Unity);
    let scene = editor.document().scene().clone();
    editor.export_as(Format::Sheet, folder.path().join("fire"));
    editor.poll_jobs();
    editor.place_fire([1.0, 0.0, 0.0]);
    editor.baker.is_watched = false;
    finish(&mut editor);
    let sheet = editor.baker.flipbook.bake(&mut Headless::new(None).unwrap(), &scene, |_| Ok(()));
    let sheet = sheet.unwrap();
    assert!(fs::read(folder.path().join("fire.png")).unwrap() == sheet.picture.encode().unwrap());
    assert!(folder.path().join("fire.json").is_file());

    // A cell's corner is clear, and its fire is brighter than any background.
    let blue = Background { color: [0.0, 0.0, 1.0], is_chequered: false };
    let cell = flattened((&sheet, Layer::Colors), Some(4), blue, 99).unwrap();
    assert_eq!((cell.pixels().len(), cell.pixels()[0]), (24 * 32, [0, 0, 255, 255]));
    assert!(cell.pixels().iter().any(|pixel| pixel[0] > 100));

    editor.export_as(Format::Gif, folder.path().join("fire"));
    finish(&mut editor);
    assert_eq!(Image::open(folder.path().join("fire.gif")).unwrap().height(), 32);
    editor.baker.still.size = [40, 30];
    editor.export_as(Format::Still, folder.path().join("still.png"));
    finish(&mut editor);
    assert_eq!(Image::open(folder.path().join("still.png")).unwrap().width(), 40);
}

#[test]
fn an_export_asks_before_it_replaces_and_leaves_files_whole_if_it_is_cancelled_or_fails() {
    let (folder, mut editor) = editor();
    let path = folder.path().join("fire.png");
    fs::write(&path, "earlier").unwrap();
    editor.export_as(Format::Sheet, path.clone());
    assert_eq!(editor.prompt, Some(Prompt::Replace(Format::Sheet, path.clone())));
    assert!(!editor.baker.is_exporting());

    editor.baker.is_watched = true;
    editor.export(Format::Sheet, path.clone());
    editor.poll_jobs();
    editor.cancel_bake();
    editor.poll_jobs();
    assert!(editor.baker.progress().is_none() && editor.baker.halted().is_some());

    editor.baker.flipbook.cell = [2, 2];
    editor.export(Format::Sheet, path.clone());
    finish(&mut editor);
    assert!(editor.message.as_ref().unwrap().text.contains("padding"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(path).unwrap(), "earlier");
}

#[test]
fn a_palette_gives_the_sheet_its_colours_and_is_not_exported_over() {
    let (folder, mut editor) = editor();
    let (palette, sheet) = (folder.path().join("palette.png"), folder.path().join("fire.png"));
    let colors = [[90, 0, 120, 255], [0, 250, 200, 255]];
    write_png(&palette, &Image::new(2, 1, colors.into()).unwrap()).unwrap();
    editor.set_palette(Some(palette.clone()));
    editor.export_as(Format::Sheet, palette);
    assert!(editor.prompt.is_none() && editor.message.as_ref().unwrap().is_error);

    editor.export_as(Format::Sheet, sheet.clone());
    finish(&mut editor);
    let sheet = Image::open(sheet).unwrap();
    let seen: Vec<_> = sheet.pixels().iter().filter(|pixel| pixel[3] > 0).collect();
    assert!(!seen.is_empty() && seen.iter().all(|pixel| colors.contains(pixel)));
}

#[test]
fn an_export_keeps_its_settings_and_is_not_dropped_by_quitting() {
    let (folder, mut editor) = editor();
    editor.export_as(Format::Sheet, folder.path().join("fire"));
    editor.baker.flipbook.engine = Some(Engine::Godot);
    editor.run(Command::Leave(Destination::Quit));
    assert!(editor.prompt == Some(Prompt::Exporting) && !editor.is_done);
    finish(&mut editor);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
