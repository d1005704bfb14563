//! Where a texture comes from, what it is called, and what happens when there is none.

use std::io::Cursor;

use base64::{Engine, engine::general_purpose::STANDARD};
use pyrelight::import::{self, Options};
use serde_json::json;
use tiff::{
    encoder::{TiffEncoder, colortype},
    tags::Tag,
};

use crate::support::{
    Dice, Folder, PIXELS, embed, fountain, import, import_changed, layer, messages, pex, png,
    xml_plist,
};

pub fn tiff<C: colortype::ColorType>(samples: &[C::Inner], alpha_kind: Option<u16>) -> Vec<u8>
where
    [C::Inner]: tiff::encoder::TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<C>(1, 1).unwrap();
    if let Some(kind) = alpha_kind {
        image.encoder().write_tag(Tag::ExtraSamples, kind).unwrap();
    }
    image.write_data(samples).unwrap();
    bytes.into_inner()
}

#[test]
fn embedded_tiffs_become_straight_rgba() {
    let cases = [
        (tiff::<colortype::RGBA8>(&[40, 20, 0, 51], Some(2)), [40, 20, 0, 51]),
        (tiff::<colortype::RGBA8>(&[40, 20, 0, 51], Some(1)), [200, 100, 0, 51]),
        (tiff::<colortype::RGB16>(&[0xffff, 0x8080, 0], None), [255, 128, 0, 255]),
        (tiff::<colortype::Gray8>(&[9], None), [9, 9, 9, 255]),
    ];
    for (file, pixel) in cases {
        let imported = import_changed(json!({ "textureImageData": embed(&file) }));
        assert_eq!(imported.texture.unwrap().1.pixels(), [pixel]);
    }
}

#[test]
fn only_a_file_beside_the_emitter_is_read_and_it_comes_first() {
    let folder = Folder::new();
    folder.write("fx/drop.png", png(&[[1; 4]]));
    let outside = folder.write("outside.png", png(&[[2; 4]]));
    let cases: [(_, &[_]); _] = [
        ("drop.png", &[[1; 4]]),
        ("Images\\\\DROP.png", &[[1; 4]]),
        ("../outside.png", &PIXELS),
        (outside.to_str().unwrap(), &PIXELS),
    ];
    for (name, pixels) in cases {
        let path =
            folder.write("fx/a.json", fountain(json!({ "textureFileName": name })).to_string());
        let (written, image) = import::emitter(&path).unwrap().texture.unwrap();
        assert_eq!((written.as_str(), image.pixels()), ("a-texture.png", pixels));
    }
}

#[test]
fn the_new_name_is_bare_and_never_the_old_one() {
    let folder = Folder::new();
    let cases = [
        ("A-Texture.PNG", None, "a-texture-2.png"),
        ("drop.png", Some("drop.png"), "drop-2.png"),
        ("drop.png", Some("../up/\"new\" one"), "new- one.png"),
    ];
    for (own, wanted, expected) in cases {
        let path = folder.write("a.json", fountain(json!({ "textureFileName": own })).to_string());
        let mut options = Options::default();
        options.texture_name = wanted.map(String::from);
        let imported = import::emitter_with(&path, &options).unwrap();
        assert_eq!(layer(&imported)["texture"], expected);
        assert_eq!(imported.texture.unwrap().0, expected);
    }
}

#[test]
fn a_texture_that_cannot_be_had_is_a_soft_disc_and_a_warning() {
    let mut short = embed(&png(&PIXELS));
    short.remove(30);
    let cases = [
        (short, "textureImageData"),
        ("not base64!".into(), "base64"),
        (STANDARD.encode("plain text"), "not a PNG"),
        (embed(b"\x89PNG\r\n\x1a\n\0\0\0\x04CgBI\x50\0\x20\x06"), "Apple's variant of PNG"),
        (embed(&png(&PIXELS)[..40]), "PNG image is damaged"),
        (embed(b"MM\0*\0\0\0\x08"), "TIFF"),
        (embed(&vec![0; 65 << 20]), "limit"),
        (String::new(), "`drop.png`"),
    ];
    for (data, cause) in cases {
        let imported = import_changed(json!({ "textureImageData": data }));
        assert!(imported.texture.is_none() && layer(&imported).get("texture").is_none());
        let [message] = messages(&imported)[..] else { panic!("{:?}", imported.warnings) };
        assert!(message.contains(cause) && message.contains("soft disc"), "{message}");
    }
}

fn encoded(size: [u32; 2], color: png::ColorType, samples: &[u8]) -> String {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    embed(&bytes)
}

#[test]
fn a_plist_applies_a_texture_s_alpha_as_often_as_cocos_does() {
    let colour = encoded([1, 1], png::ColorType::Rgba, &[200, 200, 200, 51]);
    let grey = encoded([1, 1], png::ColorType::GrayscaleAlpha, &[200, 51]);
    let [twice, once, never] = [[40, 40, 40, 51], [200, 200, 200, 51], [200, 200, 200, 255]];
    for (data, source, target, expected) in [
        (&colour, 770, 1, twice),
        (&colour, 770, 771, twice),
        (&colour, 1, 771, once),
        (&colour, 1, 1, once),
        (&grey, 770, 1, once),
        (&grey, 1, 771, once),
        (&grey, 1, 1, never),
    ] {
        let keys = fountain(
            json!({ "textureImageData": data, "blendFuncSource": source, "blendFuncDestination": target }),
        );
        let pixel = |text| import(text).unwrap().texture.unwrap().1.pixels()[0];
        assert_eq!(
            (pixel(xml_plist(&keys)), pixel(pex(&keys))),
            (expected, once),
            "{source}, {target}"
        );
    }
}

#[test]
fn only_starling_keeps_a_texture_s_shape() {
    let row = [[255, 0, 0, 255], [0, 255, 0, 0], [0, 0, 255, 255]];
    let data = encoded([3, 1], png::ColorType::Rgba, row.as_flattened());
    let keys = fountain(json!({ "textureImageData": data }));
    let texture = |text| import(text).unwrap().texture.unwrap().1;
    assert_eq!(texture(pex(&keys)).pixels(), row);
    for square in [xml_plist(&keys), keys.to_string()].map(texture) {
        assert_eq!((square.width(), square.pixels()), (3, &[row[0], [0; 4], row[2]].repeat(3)[..]));
    }
}

#[test]
fn mutated_pictures_of_every_format_are_read_or_refused() {
    use image::ImageFormat::{Bmp, Gif, Jpeg, WebP};

    let picture =
        image::RgbImage::from_fn(9, 9, |x, y| image::Rgb([x as u8 * 28, y as u8 * 28, 9]));
    let (folder, mut dice) = (Folder::new(), Dice::new(3));
    for format in [Jpeg, Bmp, Gif, WebP] {
        let mut clean = Cursor::new(Vec::new());
        picture.write_to(&mut clean, format).unwrap();
        let read = (0..150).filter(|_| {
            let mut bytes = clean.get_ref().clone();
            let at = dice.below(bytes.len());
            bytes[at] ^= 1 << dice.below(8);
            pyrelight::Image::open(folder.write("picture", bytes)).is_ok()
        });
        assert!((1..150).contains(&read.count()), "{format:?}");
    }
}
