//! Textures and atlases as people save them.

use png::{BitDepth, ColorType};
use pyrelight::{Image, Scene, limits::MAX_IMAGE_SIDE};

use crate::support::*;

fn encode(size: [u32; 2], color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
        encoder.set_trns(&[7][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

#[test]
fn every_colour_type_and_depth() {
    use {BitDepth::*, ColorType::*};
    let cases: [(_, _, &[u8], _); 9] = [
        (Grayscale, One, &[0b0100_0000], [[0, 0, 0, 255], [255; 4]]),
        (Grayscale, Eight, &[1, 2], [[1, 1, 1, 255], [2, 2, 2, 255]]),
        (Grayscale, Sixteen, &[1, 1, 2, 2], [[1, 1, 1, 255], [2, 2, 2, 255]]),
        (GrayscaleAlpha, Eight, &[1, 2, 3, 4], [[1, 1, 1, 2], [3, 3, 3, 4]]),
        (Indexed, Two, &[0b0001_0000], [[1, 2, 3, 7], [4, 5, 6, 255]]),
        (Rgb, Eight, &[1, 2, 3, 4, 5, 6], [[1, 2, 3, 255], [4, 5, 6, 255]]),
        (Rgb, Sixteen, &[1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6], [[1, 2, 3, 255], [4, 5, 6, 255]]),
        (Rgba, Eight, &[1, 2, 3, 4, 5, 6, 7, 8], [[1, 2, 3, 4], [5, 6, 7, 8]]),
        (Rgba, Sixteen, &[9; 16], [[9; 4]; 2]),
    ];
    for (color, depth, data, expected) in cases {
        let image = Image::decode_png(&encode([2, 1], color, depth, data)).unwrap();
        assert_eq!(image.pixels(), expected, "{color:?} {depth:?}");
    }
}

#[test]
fn interlaced() {
    // 9 × 5 greys that count from 0, in Adam7 order.
    let image = Image::open(in_repository("tests/scene/interlaced.png")).unwrap();
    let expected: Vec<_> = (0..45).map(|grey| [grey, grey, grey, 255]).collect();
    assert_eq!((image.width(), image.pixels()), (9, &expected[..]));
}

#[test]
fn too_large_damaged_or_foreign() {
    let row =
        |width| encode([width, 1], ColorType::Grayscale, BitDepth::Eight, &vec![0; width as usize]);
    let widest = row(MAX_IMAGE_SIDE);
    assert_eq!(Image::decode_png(&widest).unwrap().width(), MAX_IMAGE_SIDE);
    assert_says(Image::decode_png(&row(MAX_IMAGE_SIDE + 1)), "limit of 8192");
    assert_says(Image::decode_png(&widest[..widest.len() / 2]), "damaged");
    assert_says(Image::decode_png(b"\xff\xd8\xff\xe0"), "a JPEG image");
}

#[test]
fn a_frame_outside_its_image_is_blamed_on_the_file_that_asked() {
    let folder = Folder::new();
    folder.write("art/a.png", encode([4, 2], ColorType::Grayscale, BitDepth::Eight, &[0; 8]));
    let scene = folder
        .write("scene.toml", "format = 1\natlas = 'art/atlas.toml'\n[[prop]]\nsprite = 'urn'");
    let open = |head: &str, frames| {
        let sprite = format!("sprites.Urn = {{ rect = [0, 0, 2, 2], frames = {frames} }}");
        folder.write("art/atlas.toml", format!("{head}\nimage = 'a.png'\n{sprite}"));
        Scene::open(&scene)
    };
    assert_eq!(open("", 2).unwrap().files().len(), 3);
    assert_eq!(content(open("[atlas]", 2)), content(open("format = 1", 2)));
    assert_says(open("", 3), "atlas.toml:3:24: a frame of sprite `Urn` is outside `a.png`");
}
