//! The real viewer on a virtual screen, driven by keys and clicks:
//! `cargo test --test viewer -- --include-ignored`.

#![cfg(all(feature = "viewer", target_os = "linux"))]

mod desktop;
mod xdnd;

use std::fs;

use desktop::{
    Desktop, SIZE, is_alarm, is_blue, is_ember, is_flame, is_green, is_hovered, pyrelight,
};
use pyrelight::Image;

/// A green fire in the middle of a view from straight above, ten metres high.
const SCENE: &str = r#"# A comment to keep.
format = 1

[camera]
position = [0, 20, 0]
target = [0, 0, 0]
ortho = 10

[post]
tonemap = "none"
bloom = 0

[effect.green.flame]
rate = 300 # few, to be quick
life = 0.4
shape = { kind = "disc", radius = 0.3 }
velocity = [0, 1, 0]
size = 0.6
alpha = 5
color = [0, 0.1, 0] # too dark in its swatch to be taken for the fire

[[emitter]]
effect = "green"
"#;

fn opened(scene: &str) -> Desktop {
    let mut desktop = Desktop::new(scene);
    desktop.open(&[], "1");
    desktop
}

fn is_near(a: [usize; 2], b: [usize; 2], reach: usize) -> bool {
    a[0].abs_diff(b[0]) <= reach && a[1].abs_diff(b[1]) <= reach
}

fn until_fire_at(desktop: &mut Desktop, place: [usize; 2], reach: usize) {
    let what = format!("a fire at {place:?}");
    desktop.until(&what, |desktop| {
        desktop.patch(is_green).filter(|&fire| is_near(fire, place, reach))
    });
}

/// Hides the panels, which leaves the fire in the middle of the screen.
fn hide_panels(desktop: &mut Desktop) {
    desktop.press("h");
    until_fire_at(desktop, SIZE.map(|side| side / 2), 8);
}

#[test]
fn without_a_display_it_exits_3_and_names_render() {
    let output = pyrelight().output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stderr).contains("pyrelight render"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_and_its_screenshot_show_what_render_does_at_any_display_scale() {
    let mut desktop = Desktop::new(SCENE);
    desktop.open(&[], "1.5");
    desktop.until_titled("scene - Pyrelight");
    hide_panels(&mut desktop);
    desktop.press("t");
    let rendered = desktop.render(SIZE.map(|side| side as u32));
    let expected: Vec<_> = rendered.pixels().iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    desktop
        .until("the picture of `render`", |desktop| (desktop.pixels() == expected).then_some(()));
    assert_eq!(desktop.screenshot(), rendered);
    desktop.press("ctrl+q");
    assert!(desktop.until_ended().success());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_and_a_key_move_the_leader() {
    let squad = "carrier = 0\nposition = [0, 2, 0]\nlight = 0\n\n[[squad]]\nstart = [0, 0]\nfollowers = 2\n";
    let mut desktop = opened(&format!("{SCENE}{squad}"));
    hide_panels(&mut desktop);
    // A cell is 40 pixels wide.
    desktop.point_at([560, 120]);
    desktop.xdotool(&["click", "1"]);
    until_fire_at(&mut desktop, [560, 120], 6);
    desktop.xdotool(&["keydown", "Left"]);
    desktop.until("a walk to the left", |desktop| {
        desktop.patch(is_green).filter(|fire| fire[0] < 500)
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_edit_survives_a_lost_device_and_is_saved_and_reloads_to_the_same_picture() {
    let mut desktop = opened(SCENE);
    hide_panels(&mut desktop);
    desktop.press("t");
    desktop.point_at([560, 200]);
    desktop.press("f");
    desktop.until_titled("scene* - Pyrelight");
    until_fire_at(&mut desktop, [460, 200], 20);
    let edited = desktop.screenshot();

    // This key destroys the device. Only a new one can fill the window once it has been hidden.
    desktop.press("F9");
    desktop.until("the loss", |desktop| desktop.log().contains("opening it again").then_some(()));
    desktop.set_mapped(false);
    desktop.set_mapped(true);
    until_fire_at(&mut desktop, [460, 200], 20);
    desktop.until_titled("scene* - Pyrelight");
    desktop.press("ctrl+s");
    desktop.until_titled("scene - Pyrelight");
    let saved = fs::read_to_string(desktop.path("scene.toml")).unwrap();
    assert_eq!(
        saved,
        format!("{SCENE}\n[[emitter]]\neffect = \"green\"\nposition = [5.0, 0.0, 0.0]\n")
    );
    desktop.press("ctrl+q");
    assert!(desktop.until_ended().success());

    desktop.open(&[], "1");
    desktop.press("h");
    desktop.press("t");
    until_fire_at(&mut desktop, [460, 200], 20);
    assert_eq!(desktop.screenshot(), edited);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn quitting_with_unsaved_edits_asks_first() {
    let mut desktop = opened(SCENE);
    desktop.press("f");
    desktop.until_titled("scene* - Pyrelight");
    desktop.press("ctrl+q");
    // The question dims all that is behind it.
    desktop.until("the question", |desktop| (desktop.pixels()[2] < [25; 3]).then_some(()));
    desktop.press("Return");
    assert!(desktop.until_ended().success());
    assert_eq!(
        fs::read_to_string(desktop.path("scene.toml")).unwrap().matches("[[emitter]]").count(),
        2
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_broken_scene_or_shader_shows_an_error_and_a_mended_one_recovers() {
    let mut desktop = Desktop::new(SCENE);
    fs::create_dir_all(desktop.path("shaders/particles")).unwrap();
    let shader = include_str!("../../shaders/particles/step.wgsl");
    fs::write(desktop.path("shaders/particles/step.wgsl"), shader).unwrap();
    desktop.open(&["--shaders", "shaders"], "1");
    fs::write(desktop.path("scene.toml"), SCENE.replace("rate", "raet")).unwrap();
    desktop.until_titled("scene (error) - Pyrelight");
    desktop.until("an error over the last good fire", |desktop| {
        desktop.patch(is_alarm).and(desktop.patch(is_green))
    });

    fs::write(desktop.path("draft"), SCENE.replace("[0, 0.1, 0]", "[0, 0, 0.1]")).unwrap();
    fs::rename(desktop.path("draft"), desktop.path("scene.toml")).unwrap();
    let is_mended =
        |desktop: &Desktop| desktop.patch(is_blue).filter(|_| desktop.patch(is_alarm).is_none());
    desktop.until("the mended fire", is_mended);

    fs::write(desktop.path("shaders/particles/step.wgsl"), "not WGSL").unwrap();
    desktop.until("a shader's error", |desktop| desktop.patch(is_alarm));
    fs::write(desktop.path("shaders/particles/step.wgsl"), shader).unwrap();
    desktop.until("the mended shaders", is_mended);
    desktop.until_titled("scene - Pyrelight");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn it_survives_one_pixel_and_being_hidden() {
    let mut desktop = opened(&format!("background = [0, 0, 0.08]\n{SCENE}"));
    let place = desktop.patch(is_green).unwrap();
    desktop.resize([1, 1]);
    desktop.until("a picture of one pixel", |desktop| (desktop.pixels()[0][2] > 60).then_some(()));
    desktop.resize(SIZE);
    until_fire_at(&mut desktop, place, 8);
    desktop.set_mapped(false);
    desktop.until("an empty screen", |desktop| desktop.patch(is_green).is_none().then_some(()));
    desktop.set_mapped(true);
    until_fire_at(&mut desktop, place, 8);
    assert_eq!(desktop.log().matches("GPU").count(), 0, "{}", desktop.log());
}

/// The walk of the tutorial. The places are those of a window of [`SIZE`].
#[test]
#[ignore = "needs Xvfb and xdotool"]
fn by_mouse_alone_a_fire_from_the_gallery_is_changed_given_a_collider_and_exported() {
    const CONFIRM: [usize; 2] = [153, 339];
    let is_greenish = |[r, g, b]: [u8; 3]| g > 100 && g / 4 * 3 > r.max(b);
    let mut desktop = opened(SCENE);
    desktop.click([348, 13], is_hovered); // New fire
    desktop.click([254, 135], is_flame); // torch
    desktop.until_titled("torch - Pyrelight");
    desktop.click([86, 383], is_hovered); // pause

    desktop.hover([520, 103], is_ember); // size
    desktop.drag_until_titled([520, 103], "torch* - Pyrelight");
    desktop.click([576, 199], is_greenish); // colour
    desktop.click([300, 46], is_hovered); // Add collider
    desktop.click([285, 98], is_hovered); // sphere

    desktop.click([25, 13], is_hovered); // File
    desktop.click([100, 88], is_hovered); // Save
    desktop.click(CONFIRM, is_hovered);
    desktop.until_titled("torch - Pyrelight");
    let saved = fs::read_to_string(desktop.path("torch.toml")).unwrap();
    for edit in ["froude = true", "saturation = 0", "[[collider]]\nkind = \"sphere\""] {
        assert!(saved.contains(edit), "no {edit} in {saved}");
    }

    desktop.click([621, 45], is_hovered); // Bake
    desktop.click([480, 158], is_hovered); // a grid of 2×2
    desktop.click([480, 206], is_hovered); // cells of 64×64
    desktop.click([626, 134], is_hovered); // godot
    desktop.click([415, 82], is_ember); // Export sheet
    desktop.click(CONFIRM, is_hovered);
    desktop.until("the sheet and its files", |desktop| {
        let files = ["torch.png", "torch.json", "torch.tscn"];
        files.iter().all(|name| desktop.path(name).exists()).then_some(())
    });
    let sheet = Image::open(desktop.path("torch.png")).unwrap();
    assert_eq!([sheet.width(), sheet.height()], [128; 2]);
    let flame = sheet.pixels().iter().filter(|&&[r, g, b, a]| a > 100 && is_greenish([r, g, b]));
    assert!(flame.count() > 400);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_model_that_is_dropped_on_the_window_burns() {
    let mut desktop = opened(SCENE);
    hide_panels(&mut desktop);
    let tent = "v -1 0 1\nv 1 0 1\nv 0 0 -1\nv 0 1 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 1 3 2\n";
    fs::write(desktop.path("tent.obj"), tent).unwrap();
    desktop.drop_file("tent.obj");
    desktop.until_titled("tent - Pyrelight");
    desktop.until("flames", |desktop| desktop.patch(is_flame));
}
