//! The files with which Godot plays a sheet. They are in Godot 3's format, which Godot 4 converts.

use std::fmt::Write as _;

use super::sheet::Sheet;

/// Each file holds this, and so may be replaced by a later bake.
pub(super) const MARK: &str = "Baked by Pyrelight";
/// A retimed sheet repeats its cells at this rate, since Godot 3 gives all frames one duration.
const RETIMED_FPS: f64 = 60.0;
const MOST_FRAMES: f64 = 4096.0;

#[derive(Clone, Copy)]
pub(super) enum File {
    /// `SpriteFrames`, for an `AnimatedSprite`.
    Frames,
    Shader,
    /// A `Sprite` that plays through the shader.
    Scene,
}

pub(super) const FILES: [(File, &str); 3] =
    [(File::Frames, ".tres"), (File::Shader, ".gdshader"), (File::Scene, ".tscn")];

/// `image` and `motion` are the paths of the sheets from the file.
pub(super) fn text(sheet: &Sheet, file: File, image: &str, motion: &str) -> String {
    match file {
        File::Frames => frames(sheet, image),
        File::Shader => shader(sheet),
        File::Scene => scene(sheet, image, motion),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn frames(sheet: &Sheet, image: &str) -> String {
    let (flipbook, cells) = (&sheet.flipbook, sheet.flipbook.cells());
    let mut text = format!(
        "[gd_resource type=\"SpriteFrames\" load_steps={} format=2]\n\n\
         [ext_resource path={} type=\"Texture\" id=1]\n",
        cells + 2,
        quoted(image),
    );
    for index in 0..cells {
        let ([x, y], [width, height]) = (flipbook.corner(index), flipbook.cell);
        _ = write!(
            text,
            "\n[sub_resource type=\"AtlasTexture\" id={}]\n\
             atlas = ExtResource( 1 )\nregion = Rect2( {x}, {y}, {width}, {height} )\n",
            index + 1,
        );
    }
    let count = match sheet.timeline.is_even() {
        true => cells,
        false => (sheet.seconds * RETIMED_FPS).clamp(1.0, MOST_FRAMES) as u32,
    };
    let fps = f64::from(count) / sheet.seconds;
    let frame =
        |frame| format!("SubResource( {} )", sheet.cell_at((f64::from(frame) + 0.5) / fps) + 1);
    let (frames, looped) = ((0..count).map(frame).collect::<Vec<_>>().join(", "), sheet.looped);
    text + &format!(
        "\n[resource]\nresource_name = \"{MARK}\"\nanimations = [ {{\n\"frames\": [ {frames} ],\n\
         \"loop\": {looped},\n\"name\": \"default\",\n\"speed\": {fps:.6}\n}} ]\n"
    )
}

fn shader(sheet: &Sheet) -> String {
    let (flipbook, timeline) = (&sheet.flipbook, &sheet.timeline);
    let run =
        |run: &[f64]| format!("clamp((now - {:.7}) / {:.7}, 0.0, 1.0)", run[0], run[1] - run[0]);
    let runs: Vec<_> = timeline.knots.windows(2).map(run).collect();
    let share = format!("({}) / {:.1}", runs.join("\n\t\t+ "), timeline.runs());
    [
        ("MARK", MARK.into()),
        ("GRID", format!("vec2({}.0, {}.0)", flipbook.grid[0], flipbook.grid[1])),
        ("SECONDS", format!("{:.7}", sheet.seconds)),
        ("LOOPS", sheet.looped.to_string()),
        ("BLENDS", (!sheet.is_stylized).to_string()),
        ("MOTION_SCALE", format!("{:.9}", sheet.scales.motion)),
        ("PREMULTIPLIED", flipbook.is_premultiplied().to_string()),
        ("SHARE", share),
    ]
    .iter()
    .fold(include_str!("flipbook.gdshader").into(), |text: String, (name, value)| {
        text.replace(&format!("${name}"), value)
    })
}

/// It holds its own copy of the shader, since Godot 3.2 and Godot 4 share no extension for one.
fn scene(sheet: &Sheet, image: &str, motion: &str) -> String {
    let [image, motion, code] = [image, motion, &shader(sheet)].map(quoted);
    let [columns, rows] = sheet.flipbook.grid;
    let [x, y] = [0, 1].map(|axis| -(sheet.pivot[axis] * sheet.flipbook.cell[axis] as f32).round());
    format!(
        r#"[gd_scene load_steps=5 format=2]

[ext_resource path={image} type="Texture" id=1]
[ext_resource path={motion} type="Texture" id=2]

[sub_resource type="Shader" id=1]
code = {code}

[sub_resource type="ShaderMaterial" id=2]
resource_local_to_scene = true
shader = SubResource( 1 )
shader_param/motion = ExtResource( 2 )

[node name="Flipbook" type="Sprite"]
material = SubResource( 2 )
texture = ExtResource( 1 )
centered = false
offset = Vector2( {x}, {y} )
hframes = {columns}
vframes = {rows}
"#
    )
}
