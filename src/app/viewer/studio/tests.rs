use std::{fs, path::PathBuf};

use pyrelight::{Draw, Source};

use super::{Command, Destination, Prompt, Studio};
use crate::viewer::document::Document;

const TEXT: &str = "format = 1\n[[emitter]]\neffect = 'other.toml'\n";
const QUIT: Command = Command::Leave(Destination::Quit);

fn studio() -> (tempfile::TempDir, PathBuf, Studio) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fire.toml");
    fs::write(&path, TEXT).unwrap();
    fs::write(folder.path().join("other.toml"), "format = 1\n[effect.a.b]\nrate = 5").unwrap();
    let document = Document::new(Source::open(&path).unwrap(), Vec::new()).unwrap();
    let mut studio = Studio::new(document, Draw::Auto, None).unwrap();
    studio.poll_files();
    (folder, path, studio)
}

fn rate(studio: &Studio) -> f32 {
    let fires = studio.session.world().fires();
    fires.get(fires.ids().next().unwrap()).unwrap().effect.layers[0].rate.mean
}

#[test]
fn leaving_and_overwriting_ask_first() {
    let (_folder, path, mut studio) = studio();
    studio.place_fire([1.0, 0.0, 0.0]);
    assert_eq!(studio.title(), "fire* - Pyrelight");
    studio.run(QUIT);
    assert_eq!(studio.prompt, Some(Prompt::Unsaved(Destination::Quit)));

    fs::write(&path, "format = 1 # theirs").unwrap();
    studio.save(Some(Destination::Quit));
    assert_eq!(studio.prompt, Some(Prompt::Overwrite(path.clone(), Some(Destination::Quit))));
    assert!(!studio.is_done && fs::read_to_string(&path).unwrap().contains("theirs"));
    studio.write(&path, Some(Destination::Quit));
    assert!(studio.is_done && fs::read_to_string(&path).unwrap().contains("position"));
}

#[test]
fn a_failed_save_neither_quits_nor_forgets() {
    let (folder, _, mut studio) = studio();
    studio.place_fire([1.0, 0.0, 0.0]);
    studio.save_as(folder.path().join("no/such/folder"), Some(Destination::Quit));
    assert!(!studio.is_done && studio.document().is_modified());
    assert!(studio.message.as_ref().unwrap().is_error);
    let rescued = studio.rescue().unwrap().unwrap();
    assert_eq!(fs::read_to_string(rescued).unwrap(), studio.document().source().text());
}

#[test]
fn a_built_in_or_new_scene_is_saved_as_a_copy() {
    let (folder, path, mut studio) = studio();
    for (destination, name) in [(Destination::Builtin("plume"), "v1.2"), (Destination::New, "b")] {
        studio.run(Command::Leave(destination));
        studio.run(Command::Save);
        assert_eq!(studio.prompt, Some(Prompt::SaveAs(None)));
        studio.save_as(path.clone(), None);
        assert_eq!(studio.prompt, Some(Prompt::Overwrite(path.clone(), None)));
        studio.save_as(folder.path().join(name), None);
        assert_eq!(studio.title(), format!("{name} - Pyrelight"));
        assert!(folder.path().join(format!("{name}.toml")).is_file());
    }
}

#[test]
fn a_file_that_the_scene_names_is_followed_through_a_fault() {
    let (folder, _, mut studio) = studio();
    assert!(!studio.poll_files());
    fs::write(folder.path().join("other.toml"), "format = 1\n[effect.a.b]\nrat = 777").unwrap();
    assert!(studio.poll_files());
    assert!(studio.problems.scene.as_ref().unwrap().to_string().contains("other.toml:3"));
    assert_eq!(rate(&studio), 5.0);
    fs::write(folder.path().join("other.toml"), "format = 1\n[effect.a.b]\nrate = 777").unwrap();
    assert!(studio.poll_files());
    assert_eq!((rate(&studio), studio.title().as_str()), (777.0, "fire - Pyrelight"));
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_scene_in_place() {
    let (folder, _, mut studio) = studio();
    studio.run(Command::Leave(Destination::Open(folder.path().join("absent.toml"))));
    assert!(studio.message.as_ref().unwrap().text.contains("absent.toml"));
    assert_eq!(studio.title(), "fire - Pyrelight");
}
