//! Very bright things: their outlines, their glow, and what they do to the rest of the picture.

use pyrelight::{Draw, Image};

use crate::support::{
    Sketch, assert_near, brightness, difference, gpu, light, light_within, open, pixel, world_at,
};

/// The brightness along a row from the middle, and along the diagonal, at `share` of the height.
fn along_row_and_diagonal(image: &Image<f32>, share: f64) -> [f64; 2] {
    let (middle, pixels) = (image.height() / 2, share * f64::from(image.height()));
    let slanted = (pixels / 2_f64.sqrt() - 0.5).round() as u32;
    let straight = (f64::from(slanted) + 0.5) * 2_f64.sqrt() - 0.5;
    let [near, far] =
        [0, 1].map(|n| brightness(pixel(image, middle + straight as u32 + n, middle)));
    let diagonal = brightness(pixel(image, middle + slanted, middle + slanted));
    [near + (far - near) * straight.fract(), diagonal]
}

#[test]
fn a_lone_flash_is_round() {
    let world = Sketch::new("burst = 1; size = 2; alpha = 100").at(0.1);
    let image = gpu().linear(&world);
    let [row, diagonal] = along_row_and_diagonal(&image, 0.2);
    assert_near(row, diagonal, 0.02, "inside");
    assert_eq!(along_row_and_diagonal(&image, 0.27), [0.0; 2]);
}

#[test]
fn glow_is_round_and_as_wide_in_a_small_picture() {
    let world = Sketch::new("burst = 1; size = 0.3; alpha = 100").set("post.bloom = 1").at(0.1);
    let mut gpu = gpu();
    let [small, large] = [64, 512].map(|side| {
        let image = gpu.render_linear(&world, [side; 2]).unwrap();
        [0.1, 0.18, 0.25].map(|share| along_row_and_diagonal(&image, share))
    });
    for ([row, diagonal], [large_row, large_diagonal]) in small.into_iter().zip(large) {
        assert_near(row, diagonal, 0.2, "small");
        assert_near(large_row, large_diagonal, 0.2, "large");
        assert_near(row, large_row, 0.3, "small against large");
    }
}

#[test]
fn the_first_moment_of_an_explosion_leaves_another_fire_as_it_was() {
    let mut gpu = gpu();
    gpu.renderer().set_draw(Draw::Splat);
    let view = ["post.bloom=0", "camera={ position = [3, 1, 12], target = [3, 1, 0] }"];
    let blast = "emitter.1={ effect = 'explosion', position = [6.5, 1, 0], start = 3 }";
    let [calm, blasted] = [&view[..], &[view[0], view[1], blast]].map(|overrides| {
        let image =
            gpu.render_linear(&world_at(&open("campfire", overrides), 3.0), [256; 2]).unwrap();
        let left = (0..256 * 96).map(|n| pixel(&image, n % 96, n / 96)).collect();
        (Image::new(96, 256, left).unwrap(), light_within(&image, 96..256, 0..256))
    });
    assert!(blasted.1 > 10.0 * light(&calm.0));
    assert!(difference(&calm.0, &blasted.0) < 0.02, "{}", difference(&calm.0, &blasted.0));
}
