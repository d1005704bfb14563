//! The debug views, read back through their colour scale.

use pyrelight::{Importance, Lod, Scene, Show};

use crate::support::{
    Result, assert_near, gpu, parse,
    scenes::{burning, with_detail},
};

const SIZE: [u32; 2] = [256, 128];
const PLACES: [f64; 2] = [-1.0, 1.0];

/// Two still glows side by side, each given as the keys of its layer.
fn glows(layers: [&str; 2]) -> Result<Scene> {
    let mut text = String::from(
        "format = 1\ntime = 2.0\ndetail = { lod = false, cull = 0 }\n\
         camera = { position = [0, 0, 5], target = [0, 0, 0], ortho = 2 }\n",
    );
    for (index, (layer, x)) in layers.into_iter().zip(PLACES).enumerate() {
        text += &format!(
            "[effect.glow{index}]\nbody = {{ life = 1, {layer} }}\n\
             [[emitter]]\neffect = \"glow{index}\"\nposition = [{x}, 0, 0]\n"
        );
    }
    parse(&text)
}

/// A layer of small particles that reach `half` from its middle.
fn square(rate: u32, half: f64, alpha: f64) -> String {
    let position = format!("{{ mean = [0, 0, 0], variance = [{half}, {half}, 0] }}");
    format!("rate = {rate}, size = 0.05, alpha = {alpha}, position = {position}")
}

/// The colour that stands for a value from 0 to 1.
fn heat(value: f64) -> [f64; 3] {
    [(1.7, 3.4), (1.6, 2.2), (1.3, 0.7)]
        .map(|(height, peak)| (height - (4.0 * value - peak).abs()).clamp(0.0, 1.0))
}

/// The value that `show` gives to the middle of each glow.
fn read(scene: &Scene, show: Show) -> Result<[f64; 2]> {
    let (mut gpu, world) = (gpu(), burning(scene)?);
    gpu.renderer().set_show(show);
    let picture = gpu.render(&world, SIZE)?;
    Ok(PLACES.map(|x| {
        let [x, y] = world.camera(SIZE).project([x, 0.0, 0.0]).expect("the glow is in view");
        let pixel = picture.pixels()[y as usize * SIZE[0] as usize + x as usize];
        let miss = |value| {
            heat(value)
                .iter()
                .zip(pixel)
                .map(|(a, b)| (a - f64::from(b) / 255.0).abs())
                .sum::<f64>()
        };
        let value = (0..=500)
            .map(|step| f64::from(step) / 500.0)
            .min_by(|&a, &b| miss(a).total_cmp(&miss(b)))
            .unwrap();
        assert!(miss(value) < 0.05, "{pixel:?} is not on the scale");
        value
    }))
}

#[test]
fn lod_shows_the_share_of_births() -> Result {
    let scene = glows(["rate = 2000, size = 1, alpha = 2e-4"; 2])?;
    for floor in [0.25, 0.6, 0.9] {
        let thinned = with_detail(&scene, |detail| detail.lod = Lod::linear(1.0, 2.0, floor));
        assert_near("the share shown", read(&thinned, Show::Lod)?[0], floor.into(), 0.03);
    }
    Ok(())
}

#[test]
fn overdraw_shows_a_tenth_more_for_each_doubling_however_faint() -> Result {
    let [few, many] = read(
        &glows(["rate = 16, size = 1, alpha = 0.1", "rate = 128, size = 1, alpha = 1e-4"])?,
        Show::Overdraw,
    )?;
    assert_near("three doublings", many - few, 0.3, 0.03);
    Ok(())
}

#[test]
fn importance_shows_the_chance_of_being_drawn() -> Result {
    let scene = glows([&square(40_000, 0.5, 0.01), &square(40_000, 0.5, 1e-4)])?;
    let culled = |importance| {
        with_detail(&scene, |detail| (detail.cull, detail.importance) = (0.5, importance))
    };
    let [bright, faint] = read(&culled(Importance::Visual), Show::Importance)?;
    assert!(bright > faint + 0.3, "{bright} for the bright glow and {faint} for the faint one");
    for chance in read(&culled(Importance::None), Show::Importance)? {
        assert_near("the chance under plain thinning", chance, 0.5, 0.05);
    }
    Ok(())
}

#[test]
fn curvature_shows_a_sharp_glow_above_a_smooth_one() -> Result {
    let [smooth, sharp] =
        read(&glows([&square(200_000, 0.8, 0.005), &square(1000, 0.05, 0.005)])?, Show::Curvature)?;
    assert!(sharp > smooth + 0.2, "{sharp} for the sharp glow and {smooth} for the smooth one");
    Ok(())
}
