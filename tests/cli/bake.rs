use pyrelight::{
    Error, Headless, Image, Scene,
    export::{Flipbook, Map, SheetPaths},
};

mod engines;
mod framing;
mod maps;
mod style;
mod time;

use crate::support::{FIRE, Folder, distance, read_exr};

const CELL: usize = 48;
const BAKE: &str = "bake fire.toml --size 48x48";
/// Gas that moves 1 m/s to the right and 2 m/s up.
const JET: &str = "format = 1\n[camera]\nposition = [0, 0, 5]\ntarget = [0, 0, 0]\n\
                   [[emitter]]\neffect = 'jet'\n\
                   [effect.jet.gas]\nrate = 200\nvelocity = [1, 2, 0]\nsize = 0.3\n";

fn cells(sheet: &Image) -> Vec<Image> {
    let (width, height) = (sheet.width() as usize, sheet.height() as usize);
    let cell = |x: usize, y: usize| {
        let rows = sheet.pixels().chunks(width).skip(y).take(CELL);
        Image::new(48, 48, rows.flat_map(|row| &row[x..x + CELL]).copied().collect()).unwrap()
    };
    let row = |y| (0..width).step_by(CELL).map(move |x| cell(x, y));
    (0..height).step_by(CELL).flat_map(row).collect()
}

/// From an 8-bit sRGB value to linear light.
fn decode(byte: u8) -> f32 {
    let value = f32::from(byte) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn encode(light: f32) -> u8 {
    let value =
        if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (value * 255.0).round() as u8
}

fn cover(cell: &Image) -> u64 {
    cell.pixels().iter().map(|pixel| u64::from(pixel[3])).sum()
}

/// How near the visible pixels come to the left, top, right and bottom.
fn clearance(cells: &[Image]) -> [usize; 4] {
    let pixels = cells.iter().flat_map(|cell| cell.pixels().iter().enumerate());
    pixels.filter(|(_, pixel)| pixel[3] > 2).fold([CELL; 4], |least, (index, _)| {
        let (x, y) = (index % CELL, index / CELL);
        let here = [x, y, CELL - 1 - x, CELL - 1 - y];
        std::array::from_fn(|side| least[side].min(here[side]))
    })
}

#[test]
fn the_seam_of_a_loop_is_a_step_like_any_other() {
    let folder = Folder::new();
    let outcome =
        folder.ok(&format!("{BAKE} -o f.png --grid 6x4 --loop 0.9 --alpha premultiplied"));
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let cells = cells(&folder.image("f.png"));
    assert_eq!(cells.len(), 24);
    let steps: Vec<_> = cells.windows(2).map(|pair| distance(&pair[0], &pair[1])).collect();
    let (least, most) = (*steps.iter().min().unwrap(), *steps.iter().max().unwrap());
    let seam = distance(&cells[23], &cells[0]);
    assert!(least > 0 && seam <= most, "{seam} against {steps:?}");
    assert!(distance(&cells[11], &cells[0]) > most, "the measure cannot tell a jump");

    let sidecar = folder.json("f.json");
    let name = sidecar["animations"]["fire"][7].as_str().unwrap();
    let rectangle = serde_json::json!({ "x": 48, "y": 48, "w": 48, "h": 48 });
    assert_eq!(sidecar["frames"][name]["frame"], rectangle);
    let [anchor, pivot] = ["anchor", "pivot"].map(|key| &sidecar["frames"][name][key]);
    assert!(anchor == pivot && anchor["y"].as_f64().unwrap() > 0.5, "{anchor} and {pivot}");
    assert_eq!(sidecar["meta"]["image"], "f.png");
    assert_eq!(sidecar["meta"]["size"]["w"], 288);
    assert!((sidecar["meta"]["fps"].as_f64().unwrap() - 24.0 / 0.9).abs() < 1e-9);
}

#[test]
fn a_loop_that_cannot_close_is_reported() {
    let line = format!("{BAKE} -o f.png --grid 2x1 --loop 1 --set emitter.0.velocity=[1,0,0]");
    Folder::new().ok(&line).says("does not close");
}

#[test]
fn any_size_of_fire_fills_its_cells_unclipped() {
    let folder = Folder::new();
    for scale in [0.05, 20.0] {
        let far = format!("--set emitter.0.scale={scale} --set emitter.0.position=[300,0,0]");
        folder.ok(&format!("{BAKE} -o f.png --grid 3x2 --padding 3 --supersample 2 {far}"));
        let sides = clearance(&cells(&folder.image("f.png")));
        assert!(sides.iter().all(|&side| side > 3), "{sides:?}");
        assert!(sides[1] <= 7 && sides[3] <= 7, "{sides:?}");
    }
    let close = "--keep-camera --set camera.ortho=0.5";
    folder.ok(&format!("{BAKE} -o f.png --grid 1x1 {close}")).says("clips");
}

#[test]
fn a_one_shot_is_baked_from_start_to_end() {
    let folder = Folder::new();
    let once = "--set emitter.0.start=5 --set emitter.0.stop=5.5";
    folder.ok(&format!("{BAKE} -o f.png --grid 4x4 {once}")).says("once");
    let covers: Vec<_> = cells(&folder.image("f.png")).iter().map(cover).collect();
    let most = *covers.iter().max().unwrap();
    assert!(covers[0] > 0 && covers[0] < most / 2 && covers[15] < most / 20, "{covers:?}");
    assert_eq!(folder.json("f.json")["meta"]["loop"], false);
}

#[test]
fn a_sidecar_finds_its_sheet_however_its_path_is_spelt() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("meta")).unwrap();
    folder.ok(&format!("{BAKE} -o f.png --grid 2x2 --sidecar meta/../meta/f.json"));
    assert_eq!(folder.json("meta/f.json")["meta"]["image"], "../f.png");
    folder.run(&format!("{BAKE} -o f.png --grid 2x2 --motion meta/../f.png")).exits(2);
}

#[test]
fn a_cell_matches_a_direct_render_over_black() {
    let film = FIRE.replace("tonemap = \"none\"", "");
    assert_matches_render(&film, &[(0.0, 0.0)]);
}

#[test]
fn without_a_tone_curve_a_premultiplied_cell_matches_over_any_background() {
    assert_matches_render(FIRE, &[(0.215_86, 128.0), (1.0, 255.0)]);
}

/// Each background is a grey, in linear light and in sRGB.
fn assert_matches_render(scene: &str, backgrounds: &[(f32, f32)]) {
    let folder = Folder::new();
    folder.write("fire.toml", scene);
    let [straight, premultiplied] = ["straight", "premultiplied"].map(|alpha| {
        let options = "--grid 1x1 --loop 1 --padding 0 --keep-camera";
        folder.ok(&format!("{BAKE} -o f.png {options} --alpha {alpha}"));
        folder.image("f.png")
    });
    for &(linear, behind) in backgrounds {
        let background = format!("--set background=[{linear},{linear},{linear}]");
        folder
            .ok(&format!("render fire.toml --size 48x48 --loop 1 --time 0 -o d.png {background}"));
        let direct = folder.image("d.png");
        let errors = |cell: &Image, is_straight: bool| -> Vec<f32> {
            let error = |(pixel, wanted): (&[u8; 4], &[u8; 4])| {
                let alpha = f32::from(pixel[3]) / 255.0;
                let weight = if is_straight { alpha } else { 1.0 };
                let shown = (f32::from(pixel[0]) * weight + behind * (1.0 - alpha)).min(255.0);
                shown - f32::from(wanted[0])
            };
            cell.pixels().iter().zip(direct.pixels()).map(error).collect()
        };
        let worst = |errors: Vec<f32>| errors.into_iter().map(f32::abs).fold(0.0, f32::max);
        let exact = worst(errors(&premultiplied, false));
        assert!(exact <= 3.0, "premultiplied is off by {exact} over {behind}");
        let close = worst(errors(&straight, true));
        assert!(behind > 0.0 || close <= 3.0, "straight is off by {close} over {behind}");
    }
}

#[test]
fn clear_pixels_carry_the_colour_of_the_flame() {
    let folder = Folder::new();
    folder.ok(&format!("{BAKE} -o f.png --grid 1x1 --set effect.fire.smoke.enabled=false"));
    let sheet = folder.image("f.png");
    assert_eq!(sheet.pixels()[0][3], 0);
    assert!(sheet.pixels().iter().all(|pixel| pixel[0] >= 120 && pixel[0] >= pixel[2]));
}

#[test]
fn motion_vectors_give_the_pixels_moved_by_the_next_cell() {
    let folder = Folder::new();
    folder.write("jet.toml", JET);
    std::fs::create_dir(folder.path("maps")).unwrap();
    folder.ok("bake jet.toml --size 48x48 --grid 2x2 --loop 0.4 -o f.exr --motion maps/m.png");
    assert_eq!(read_exr(&folder, "f.exr").0, 96);
    let meta = &folder.json("f.json")["meta"];
    assert_eq!(meta["motion"]["image"], "maps/m.png");
    let metres =
        meta["motion"]["scale"].as_f64().unwrap() * meta["metresPerPixel"].as_f64().unwrap();
    let middle = cells(&folder.image("maps/m.png"))[3].pixels()[24 * CELL + 24];
    let [right, down] = [0, 1].map(|axis| (f64::from(middle[axis]) - 128.0) / 127.0 * metres);
    assert!((right - 0.1).abs() < 0.005 && (down + 0.2).abs() < 0.005, "{right}, {down}");
}

#[test]
fn impossible_sheets_are_refused_before_a_gpu_is_needed() {
    let folder = Folder::new();
    for (options, cause) in [
        ("-o f.png --grid 64x2 --size 256x256", "16384x512, above the limit of 8192"),
        ("-o f.png --size 8x8 --padding 4", "leaves nothing"),
        ("-o f.png --supersample 0", "from 1 to 8"),
        ("-o f.png --loop 0", "the loop is 0 s"),
        ("-o f.jpg", ".png or .exr"),
        ("-o f.png --motion f.png", "the same place"),
        ("-o f.png --maps normal --motion f-normal.png", "the same place"),
        ("-o f.png --maps normal,bump", "six-way, normal, emission, temperature, depth"),
        ("-o f.png --for cryengine", "unity, unreal, godot, pixi"),
        ("-o f.exr --for pixi", "must be a PNG"),
        ("-o f.png --from 2 --to 2", "the stretch of time is empty"),
        ("-o f.png --from 3 --to 1", "it runs from 3 to 1 s"),
        ("-o f.png --to 1 --set emitter.0.start=2", "nothing burns before 2 s"),
        ("-o f.png --from 9 --set emitter.0.stop=1", "the fire is over at 1.80 s"),
        ("-o f.png --to 3 --loop 1", "takes no other end"),
    ] {
        folder.without_gpu(&format!("bake fire.toml {options}")).exits(2).says(cause);
    }
    folder.assert_untouched();
}

#[test]
fn an_oblique_view_from_above_bakes_an_upright_flame() {
    let folder = Folder::new();
    let camera = "camera={position=[0,9,0],target=[0,0,0],ortho=2,oblique=1}";
    folder.ok(&format!("bake fire.toml -o s.png --grid 1x1 --size 64x64 --set {camera}"));
    let sheet = folder.image("s.png");
    let shown: Vec<_> = (0..64 * 64).filter(|&n| sheet.pixels()[n][3] > 4).collect();
    let span = |part: fn(&usize) -> usize| {
        shown.iter().map(part).max().unwrap() - shown.iter().map(part).min().unwrap()
    };
    assert!(span(|n| n / 64) as f32 > 1.25 * span(|n| n % 64) as f32);
}

#[test]
fn a_set_that_cannot_be_finished_changes_no_file() {
    let folder = Folder::new();
    folder.write("f.png", "earlier");
    let mut flipbook = Flipbook::default();
    (flipbook.grid, flipbook.cell, flipbook.keep_camera) = ([2, 2], [16, 16], true);
    flipbook.maps = vec![Map::Emission, Map::Depth];
    let scene = Scene::open(folder.path("fire.toml")).unwrap();
    let mut headless = Headless::new(None).unwrap();

    let mut reported = Vec::new();
    let sheet = flipbook.bake(&mut headless, &scene, |done| {
        reported.push(done);
        Ok(())
    });
    assert_eq!(reported, [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]);
    let cancel = |done| if done < 3 { Ok(()) } else { Err(Error::invalid("cancelled")) };
    assert_eq!(flipbook.bake(&mut headless, &scene, cancel).unwrap_err().to_string(), "cancelled");

    let (sheet, paths) = (sheet.unwrap(), SheetPaths::new(folder.path("f.png")));
    std::fs::create_dir(folder.path("f-depth.png")).unwrap();
    assert!(sheet.write(&paths).unwrap_err().to_string().contains("f-depth.png"));
    assert_eq!(folder.names(""), ["f-depth.png", "f.png", "fire.toml", "yard.map"]);
    assert_eq!(folder.text("f.png"), "earlier");
    std::fs::remove_dir(folder.path("f-depth.png")).unwrap();
    assert_eq!(sheet.write(&paths).unwrap().len(), 4);
    assert_eq!(folder.image("f.png").width(), 32);
}
