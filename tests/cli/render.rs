use std::io::Cursor;

use pyrelight::Image;

use crate::support::{Folder, distance, light, read_exr};

const SMALL: &str = "render fire.toml --size 48x64";

#[test]
fn with_no_arguments_it_writes_a_picture_and_says_where() {
    let folder = Folder::new();
    let outcome = folder.ok("render --size 96x54 --stats s.json").says("wrote pyrelight.png");
    assert_eq!(outcome.stdout, "");
    let image = folder.image("pyrelight.png");
    assert_eq!((image.width(), image.height()), (96, 54));
    assert!(image.pixels().iter().any(|pixel| pixel[0] > 128));
    let stats = folder.json("s.json");
    assert!(stats["adapter"].is_string());
    for count in ["born_per_second", "alive", "drawn"] {
        assert!(stats[count].as_f64().unwrap() > 0.0, "{stats}");
    }
}

#[test]
fn the_seed_and_the_time_choose_the_picture() {
    let folder = Folder::new();
    let render = |options: &str| {
        folder.ok(&format!("{SMALL} -o f.png {options}"));
        folder.bytes("f.png")
    };
    let usual = render("--seed 3");
    assert_eq!(usual, render("--set seed=3 --time 1"));
    assert_ne!(usual, render("--seed 4"));
    assert_ne!(usual, render("--seed 3 --time 1.1"));
}

#[test]
fn exr_keeps_light_above_one() {
    let folder = Folder::new();
    folder.ok(&format!("{SMALL} -o f.EXR --set emitter.0.tint=[50,50,50]"));
    let (width, pixels) = read_exr(&folder, "f.EXR");
    assert_eq!((width, pixels.len()), (48, 48 * 64));
    assert!(pixels.iter().any(|pixel| pixel[0] > 2.0));
    assert_eq!(pixels[0], [0.0; 4]);
}

#[test]
fn ranges_from_separate_processes_join_into_one_run() {
    let folder = Folder::new();
    folder.ok(&format!("{SMALL} -o whole --frames 20..26 --fps 24"));
    folder.ok(&format!("{SMALL} -o parts --frames 23..26 --fps 24"));
    folder.ok(&format!("{SMALL} -o parts --frames 20..23 --fps 24"));
    let names: Vec<_> = (20..26).map(|frame| format!("000{frame}.png")).collect();
    assert_eq!((folder.names("whole"), folder.names("parts")), (names.clone(), names.clone()));
    for name in names {
        assert!(folder.bytes(&format!("whole/{name}")) == folder.bytes(&format!("parts/{name}")));
    }
    folder.ok(&format!("{SMALL} -o still.png --time 1"));
    assert!(folder.bytes("still.png") == folder.bytes("whole/00024.png"));
    assert!(folder.bytes("still.png") != folder.bytes("whole/00025.png"));
}

#[test]
fn a_loop_repeats_exactly_even_between_ticks() {
    let folder = Folder::new();
    folder.ok(&format!("{SMALL} -o out --loop 0.52 --fps 25 --frames 0..15"));
    let frame = |number: u32| folder.image(&format!("out/{number:05}.png"));
    let step = distance(&frame(0), &frame(1));
    assert!(step > 0);
    assert!(distance(&frame(0), &frame(13)) <= step / 100);
    assert!(distance(&frame(1), &frame(14)) <= step / 100);
}

#[test]
fn animations_hold_the_frames_of_the_sequence() {
    let folder = Folder::new();
    folder.ok(&format!("{SMALL} --loop 0.2 --frames 0..6 -o out"));
    folder.ok(&format!("{SMALL} --loop 0.2 -o f.apng"));
    folder.ok(&format!("{SMALL} --loop 0.2 -o f.gif"));
    let frames: Vec<_> = (0..6).map(|frame| folder.image(&format!("out/{frame:05}.png"))).collect();

    let mut apng = png::Decoder::new(Cursor::new(folder.bytes("f.apng"))).read_info().unwrap();
    assert_eq!(apng.info().animation_control.map(|it| (it.num_frames, it.num_plays)), Some((6, 0)));
    for frame in &frames {
        let mut rgb = vec![[0; 3]; 48 * 64];
        apng.next_frame(rgb.as_flattened_mut()).unwrap();
        assert!(rgb.iter().zip(frame.pixels()).all(|(a, b)| a[..] == b[..3]));
        assert_eq!(apng.info().frame_control.map(|it| (it.delay_num, it.delay_den)), Some((1, 30)));
    }

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut gif = options.read_info(Cursor::new(folder.bytes("f.gif"))).unwrap();
    let (mut shown, mut hundredths) = (Image::new(48, 64, vec![[0; 4]; 48 * 64]).unwrap(), 0);
    for frame in &frames {
        let changes = gif.read_next_frame().unwrap().unwrap();
        hundredths += changes.delay;
        for (old, new) in shown.pixels_mut().iter_mut().zip(changes.buffer.as_chunks().0) {
            *old = if new[3] == 0 { *old } else { *new };
        }
        assert!(distance(&shown, frame) < light(frame) / 25);
    }
    assert_eq!(hundredths, 20);
    assert!(gif.read_next_frame().unwrap().is_none());
}

#[test]
fn thinning_by_the_budget_is_reported() {
    let folder = Folder::new();
    assert!(!folder.ok(SMALL).stderr.contains("budget"));
    folder.ok(&format!("{SMALL} --set detail.budget=100")).says("over its particle budget");
    let few = "--set detail.budget=1 --set effect.fire.flame.rate=1e5";
    let message = folder.ok(&format!("{SMALL} {few}")).stderr;
    let percent = message.split("thinned to ").nth(1).unwrap().split(' ').next().unwrap();
    assert!((1e-4..1e-2).contains(&percent.parse::<f64>().unwrap()), "{message}");
}

#[test]
fn bench_reports_frames_passes_and_a_trace() {
    let folder = Folder::new();
    let report = folder.ok("bench fire.toml --size 48x64 --frames 3 --json --trace t.json").json();
    assert!(report["adapter"].is_string());
    for figure in ["born_per_second", "alive", "drawn", "frame_ms", "gpu_bytes"] {
        assert!(report[figure].as_f64().unwrap() > 0.0, "{report}");
    }
    assert_eq!(report["ticks"], 1);
    let trace = folder.json("t.json");
    let events = trace["traceEvents"].as_array().unwrap();
    assert_eq!(events.iter().filter(|event| event["name"] == "frame").count(), 3);
    let passes = report["passes"].as_object().unwrap();
    assert!(passes.len() >= 2, "{report}");
    assert!(passes.keys().all(|name| events.iter().any(|event| event["name"] == **name)));
}

#[test]
fn compare_answers_by_the_lit_pixels() {
    let folder = Folder::new();
    for (name, color) in [("a.png", [255, 120, 0, 255]), ("b.png", [0, 120, 255, 255])] {
        let pixel = |i: u32| if i % 64 < 8 && i / 64 < 8 { color } else { [0, 0, 0, 255] };
        let image = Image::new(64, 64, (0..64 * 64).map(pixel).collect()).unwrap();
        pyrelight::export::write_png(folder.path(name), &image).unwrap();
    }
    assert_eq!(folder.without_gpu("compare a.png a.png --json").exits(0).json()["lit_mean"], 0.0);
    let errors = folder.run("compare a.png b.png --max 0.1 --json -o heat.png").exits(1).json();
    assert!(errors["mean"].as_f64().unwrap() < 0.1 && errors["lit_mean"].as_f64().unwrap() > 0.5);
    let heat = folder.image("heat.png");
    assert!(heat.pixels()[0][0] > 128 && heat.pixels()[64 * 64 - 1][0] < 8);
    folder.ok("compare a.png b.png --max 1");

    folder.ok("path yard.map --from 0,0 --to 1,0 -o other.png");
    folder.run("compare a.png other.png").exits(2).says("64x64 and 192x128");
    folder.run("compare a.png b.png -o b.png").exits(2).says("overwrite");
}

#[test]
fn an_animation_whose_loop_cannot_close_gets_a_warning() {
    let (folder, line) = (Folder::new(), format!("{SMALL} --loop 1 --fps 2 -o f.gif"));
    assert!(!folder.ok(&line).stderr.contains("warning"));
    folder.ok(&format!("{line} --set emitter.0.velocity=[0.4,0,0]")).says("does not close");
}

#[test]
fn an_apng_that_browsers_would_slow_down_gets_a_warning() {
    let (folder, line) = (Folder::new(), format!("{SMALL} --frames 0..2 -o f.apng --fps"));
    assert!(!folder.ok(&format!("{line} 99")).stderr.contains("warning"));
    folder.ok(&format!("{line} 100")).says("browsers play");
}

#[test]
#[ignore = "needs Mesa's GL driver"]
fn gles_draws_what_the_default_backend_does() {
    let folder = Folder::new();
    for draw in ["splat", "quads"] {
        let line = format!("render fireball --size 96x54 --set detail.budget=20000 --draw {draw}");
        folder.ok(&format!("{line} -o usual.png"));
        let mut gles = folder.command(&format!("{line} -o gles.png"));
        // Without OpenGL 3.3, wgpu falls back on GLES.
        gles.env("WGPU_BACKEND", "gl").env("MESA_GL_VERSION_OVERRIDE", "2.1");
        assert!(gles.status().unwrap().success());
        let error = pyrelight::compare(&folder.image("usual.png"), &folder.image("gles.png"));
        assert!(error.unwrap().lit_mean < 0.02, "{draw}");
    }
}
