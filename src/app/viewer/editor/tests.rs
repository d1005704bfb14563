use std::{fs, path::PathBuf};

use pyrelight::{Draw, Source};

use super::{Command, Destination, Editor, Prompt};
use crate::viewer::document::Document;

const TEXT: &str = "format = 1\n[[emitter]]\neffect = 'other.toml'\n";
const QUIT: Command = Command::Leave(Destination::Quit);

fn editor() -> (tempfile::TempDir, PathBuf, Editor) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fire.toml");
    fs::write(&path, TEXT).unwrap();
    fs::write(folder.path().join("other.toml"), "format = 1\n[effect.a.b]\nrate = 5").unwrap();
    let document = Document::new(Source::open(&path).unwrap(), Vec::new()).unwrap();
    let mut editor = Editor::new(document, Draw::Auto, None).unwrap();
    editor.poll_files();
    (folder, path, editor)
}

fn rate(editor: &Editor) -> f32 {
    let fires = editor.playback.world().fires();
    fires.get(fires.ids().next().unwrap()).unwrap().effect.layers[0].rate.mean
}

#[test]
fn leaving_and_overwriting_ask_first() {
    let (_folder, path, mut editor) = editor();
    editor.place_fire([1.0, 0.0, 0.0]);
    assert_eq!(editor.title(), "fire* - Pyrelight");
    editor.run(QUIT);
    assert_eq!(editor.prompt, Some(Prompt::Unsaved(Destination::Quit)));

    fs::write(&path, "format = 1 # theirs").unwrap();
    editor.save(Some(Destination::Quit));
    assert_eq!(editor.prompt, Some(Prompt::Overwrite(path.clone(), Some(Destination::Quit))));
    assert!(!editor.is_done && fs::read_to_string(&path).unwrap().contains("theirs"));
    editor.write(&path, Some(Destination::Quit));
    assert!(editor.is_done && fs::read_to_string(&path).unwrap().contains("position"));
}

#[test]
fn a_failed_save_neither_quits_nor_forgets() {
    let (folder, _, mut editor) = editor();
    editor.place_fire([1.0, 0.0, 0.0]);
    editor.save_as(folder.path().join("no/such/folder"), Some(Destination::Quit));
    assert!(!editor.is_done && editor.document().is_modified());
    assert!(editor.message.as_ref().unwrap().is_error);
    let rescued = editor.save_recovery_file().unwrap().unwrap();
    assert_eq!(fs::read_to_string(rescued).unwrap(), editor.document().source().text());
}

#[test]
fn a_built_in_or_new_scene_is_saved_as_a_copy() {
    let (folder, path, mut editor) = editor();
    for (destination, name) in
        [(Destination::Builtin("plume"), "v1.2"), (Destination::Builtin("torch"), "b")]
    {
        editor.run(Command::Leave(destination));
        editor.run(Command::Save);
        assert_eq!(editor.prompt, Some(Prompt::SaveAs(None)));
        editor.save_as(path.clone(), None);
        assert_eq!(editor.prompt, Some(Prompt::Overwrite(path.clone(), None)));
        editor.save_as(folder.path().join(name), None);
        assert_eq!(editor.title(), format!("{name} - Pyrelight"));
        assert!(folder.path().join(format!("{name}.toml")).is_file());
    }
}

#[test]
fn a_file_that_the_scene_names_is_followed_through_a_fault() {
    let (folder, _, mut editor) = editor();
    assert!(!editor.poll_files());
    fs::write(folder.path().join("other.toml"), "format = 1\n[effect.a.b]\nrat = 777").unwrap();
    assert!(editor.poll_files());
    assert!(editor.problems.scene.as_ref().unwrap().to_string().contains("other.toml:3"));
    assert_eq!(rate(&editor), 5.0);
    fs::write(folder.path().join("other.toml"), "format = 1\n[effect.a.b]\nrate = 777").unwrap();
    assert!(editor.poll_files());
    assert_eq!((rate(&editor), editor.title().as_str()), (777.0, "fire - Pyrelight"));
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_scene_in_place() {
    let (folder, _, mut editor) = editor();
    editor.run(Command::Leave(Destination::Open(folder.path().join("absent.toml"))));
    assert!(editor.message.as_ref().unwrap().text.contains("absent.toml"));
    assert_eq!(editor.title(), "fire - Pyrelight");
}
