//! The starting points that "New fire" offers.

use egui::{
    Align2, CursorIcon, Id, ScrollArea, Sense, Stroke, StrokeKind, TextStyle, TextureHandle,
    TextureOptions, Ui, vec2,
};
use pyrelight::{Image, Scene};

use super::{
    controls,
    theme::{ACCENT, LINE, TEXT, WELL},
};

/// The side of a picture, in pixels and in points.
const SIDE: u32 = 144;
const CAPTION: f32 = 22.0;
const GAP: f32 = 8.0;
const COLUMNS: f32 = 7.0;
/// The width in which no card wraps early.
pub const WIDTH: f32 = COLUMNS * (SIDE as f32 + GAP) + 8.0;

macro_rules! starters {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_bytes!(concat!("../../../../assets/gallery/", $name, ".png")))),*]
    };
}

/// Built-in scenes and their pictures. Drawing them on demand would take a software driver a minute.
const STARTERS: &[(&str, &[u8])] = starters![
    "campfire",
    "torch",
    "candle",
    "burner",
    "bonfire",
    "oil-fire",
    "flamethrower",
    "explosion",
    "fireball",
    "logo",
    "toon",
    "pixel-art",
    "burning-house",
    "grassfire"
];

/// Returns the name of the scene that is picked.
pub fn show(ui: &mut Ui) -> Option<&'static str> {
    let mut picked = None;
    // Left to take the room that there is, it would make the dialog grow a little in each frame.
    let most = (ui.content_rect().height() - 130.0).max(CAPTION);
    ScrollArea::vertical().min_scrolled_height(most).max_height(most).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        ui.horizontal_wrapped(|ui| {
            for &(name, png) in STARTERS {
                picked = picked.or(card(ui, name, png).then_some(name));
            }
        });
    });
    picked
}

fn card(ui: &mut Ui, name: &str, png: &[u8]) -> bool {
    let side = SIDE as f32;
    let (rect, card) = ui.allocate_exact_size(vec2(side, side + CAPTION), Sense::CLICK);
    let painter = ui.painter();
    painter.rect_filled(rect, 0, WELL);
    if let Some(texture) = texture(ui, name, png) {
        controls::picture(ui, &texture, rect.with_max_y(rect.top() + side));
    }
    let (middle, font) =
        (rect.center_bottom() - vec2(0.0, CAPTION / 2.0), TextStyle::Body.resolve(ui.style()));
    painter.text(middle, Align2::CENTER_CENTER, name, font, TEXT);
    let edge = if card.hovered() { Stroke::new(2.0, ACCENT) } else { Stroke::new(1.0, LINE) };
    painter.rect_stroke(rect, 0, edge, StrokeKind::Inside);
    let description = Scene::builtins().find(|&(known, _)| known == name).unwrap_or_default().1;
    card.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(description).clicked()
}

/// It is kept in the context, which goes with the device that holds it.
fn texture(ui: &Ui, name: &str, png: &[u8]) -> Option<TextureHandle> {
    let id = Id::unique(("gallery", name));
    ui.data(|data| data.get_temp(id)).or_else(|| {
        let image = controls::color_image(&Image::decode_png(png).ok()?);
        let texture = ui.load_texture(name, image, TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}

#[cfg(test)]
mod tests {
    use pyrelight::{Headless, Source, World, compare, export::write_png};

    use super::*;

    #[test]
    fn each_starter_is_a_built_in_scene_with_a_picture() {
        for &(name, png) in STARTERS {
            let image = Image::decode_png(png).unwrap();
            assert!(Scene::builtins().any(|(known, _)| known == name), "{name}");
            assert_eq!([image.width(), image.height()], [SIDE; 2], "{name}");
            assert_eq!(STARTERS.iter().filter(|other| other.1 == png).count(), 1, "{name}");
        }
    }

    /// With `PYRELIGHT_UPDATE_GALLERY` set, this writes the files instead.
    #[test]
    #[ignore = "renders every starter, which takes a minute or so"]
    fn the_pictures_show_the_scenes_as_they_are() {
        let mut headless = Headless::new(None).unwrap();
        for &(name, png) in STARTERS {
            // The word is too wide for a square.
            let wider = Vec::from_iter((name == "logo").then(|| "camera.fov=54".to_owned()));
            let mut scene = Scene::parse(&Source::builtin(name).unwrap(), &wider).unwrap();
            scene.post_mut().dither = false;
            let mut world = World::new(&scene).unwrap();
            world.seek(scene.time()).unwrap();
            let fresh = headless.render(&world, [SIDE; 2]).unwrap();
            if std::env::var_os("PYRELIGHT_UPDATE_GALLERY").is_some() {
                let path = format!("{}/assets/gallery/{name}.png", env!("CARGO_MANIFEST_DIR"));
                write_png(path, &fresh).unwrap();
            } else {
                let error = compare(&Image::decode_png(png).unwrap(), &fresh).unwrap().mean;
                assert!(error < 0.02, "{name}: {error}");
            }
        }
    }
}
