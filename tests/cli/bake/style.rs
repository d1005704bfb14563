use std::collections::BTreeSet;

use pyrelight::{Image, export::write_png};

use crate::support::Folder;

/// In no order, and of no hue that fire has.
const GREENS: [[u8; 4]; 4] =
    [[139, 172, 15, 255], [15, 56, 15, 255], [224, 248, 208, 255], [48, 98, 48, 255]];

fn with_palette(pixels: Vec<[u8; 4]>) -> Folder {
    let folder = Folder::new();
    write_png(folder.path("p.png"), &Image::new(pixels.len() as u32, 1, pixels).unwrap()).unwrap();
    folder
}

/// Of the pixels that are not wholly clear.
fn colors(image: &Image) -> BTreeSet<[u8; 4]> {
    image.pixels().iter().copied().filter(|pixel| pixel[3] > 0).collect()
}

#[test]
fn a_palette_of_four_gives_those_four_and_no_other() {
    let folder = with_palette([&GREENS[..], &[[9, 9, 9, 0]], &GREENS].concat());
    for line in [
        "bake fire.toml --size 16x24 --grid 2x2",
        "bake fire.toml --size 40x40 --grid 1x1 --supersample 2 --alpha premultiplied --for unity --set emitter.0.intensity=3",
        "render campfire --size 48x48 --set detail.budget=20000 --set background=[0,0,1]",
        "render toon --size 48x48 --alpha straight",
    ] {
        folder.ok(&format!("{line} --palette p.png -o f.png"));
        assert_eq!(colors(&folder.image("f.png")), GREENS.into(), "{line}");
    }
    folder.ok("render toon --size 32x32 --frames 30..32 --palette p.png -o f.gif");
    assert_eq!(colors(&folder.image("f.gif")), GREENS.into());
}

#[test]
fn of_a_large_palette_fire_takes_the_colours_of_fire() {
    let levels = [0, 85, 170, 255];
    let cube: Vec<_> =
        (0..64).map(|n| [levels[n % 4], levels[n / 4 % 4], levels[n / 16], 255]).collect();
    let folder = with_palette(cube.clone());
    folder.ok("render fire.toml --size 48x48 --palette p.png -o f.png");
    let used = colors(&folder.image("f.png"));
    let is_warm =
        |color: &[u8; 4]| cube.contains(color) && color[0] >= color[1] && color[1] >= color[2];
    assert!(used.len() > 4 && used.iter().all(is_warm), "{used:?}");
}

#[test]
fn a_palette_with_no_colour_or_too_many_is_refused() {
    let many = (0..257).map(|n| [n as u8, (n / 256) as u8, 0, 255]).collect();
    for (pixels, cause) in [(vec![[5, 5, 5, 0]], "has no colour"), (many, "limit of 256")] {
        let folder = with_palette(pixels);
        for command in ["bake", "render"] {
            let line = format!("{command} fire.toml --palette p.png -o f.png");
            folder.without_gpu(&line).exits(2).says(cause).says("p.png");
        }
    }
    let folder = with_palette(GREENS.into());
    for command in ["bake", "render"] {
        let run = |rest| folder.without_gpu(&format!("{command} fire.toml --palette p.png {rest}"));
        run("-o p.png").exits(2).says("a file that this command reads");
        run("-o f.exr").exits(2).says("EXR");
        run("-o f.png --set style.outline='red'").exits(2).says("six hexadecimal digits");
    }
}

#[test]
fn an_outline_closes_round_the_flame_in_square_blocks() {
    const INK: [u8; 4] = [0, 0, 255, 255];
    let folder = Folder::new();
    let style = "--set style.outline='#00f' --set style.rows=24";
    folder.ok(&format!("render pixel-art --size 72x72 --alpha premultiplied {style} -o f.png"));
    let image = folder.image("f.png");
    let at = |x: usize, y: usize| image.pixels()[y * 72 + x];
    assert_eq!(colors(&image).len(), 5);
    for (x, y) in (3..69).flat_map(|x| (3..69).map(move |y| (x, y))) {
        assert_eq!(at(x, y), at(x / 3 * 3, y / 3 * 3));
        let around = [at(x - 3, y), at(x + 3, y), at(x, y - 3), at(x, y + 3)];
        let touches_flame = around.iter().any(|&pixel| pixel[3] > 0 && pixel != INK);
        assert!(at(x, y)[3] > 0 || !touches_flame, "a gap at {x}, {y}");
        assert!(at(x, y) != INK || touches_flame, "stray ink at {x}, {y}");
    }
}

#[test]
fn a_tiny_sprite_does_not_twinkle() {
    let folder = Folder::new();
    folder.ok("bake pixel-art --size 16x24 --padding 0 --grid 1x60 --loop 1 --alpha premultiplied -o f.png");
    let sheet = folder.image("f.png");
    let frames: Vec<_> = sheet.pixels().chunks(16 * 24).collect();
    let count = |is_counted: fn([[u8; 4]; 3]) -> bool| {
        let triples =
            frames.windows(3).flat_map(|it| (0..16 * 24).map(|n| [it[0][n], it[1][n], it[2][n]]));
        triples.filter(|&triple| is_counted(triple)).count()
    };
    let [changes, blinks] = [count(|[a, b, _]| a != b), count(|[a, b, c]| a != b && a == c)];
    println!("{blinks} of {changes} changes are undone in the next frame");
    assert!(changes > 300 && blinks * 20 < changes, "{blinks} of {changes}");
}
