use pyrelight::{Image, compare};

use super::{decode, encode};
use crate::support::Folder;

/// Balls of smoke above and balls of flame below. Those on the left are 2 m nearer, and hotter.
const BALLS: &str = "format = 1
camera = { position = [0, 0, 9], target = [0, 0, 0], ortho = 4 }
post.bloom = 0
[[emitter]]
effect = 'e'
[effect.e]
near = { rate = 4000, position = [-1, 1, 1], shape = { kind = 'sphere', radius = 0.7 }, size = 0.25, alpha = 0.3, color = 0.2, blend = 'smoke' }
far = { rate = 4000, position = [1, 1, -1], shape = { kind = 'sphere', radius = 0.7 }, size = 0.25, alpha = 0.3, color = 0.2, blend = 'smoke' }
hot = { rate = 400, position = [-1, -1, 1], shape = { kind = 'sphere', radius = 0.4 }, size = 0.4, alpha = 0.003, temperature = 2400, color = [0.2, 1, 1] }
cool = { rate = 400, position = [1, -1, -1], shape = { kind = 'sphere', radius = 0.4 }, size = 0.4, alpha = 0.05, temperature = 1200 }
";

#[test]
fn each_map_tells_what_the_scene_holds() {
    let folder = Folder::new();
    folder.write("balls.toml", BALLS);
    let bake = "bake balls.toml --size 64x64 --grid 1x1 --padding 0 --keep-camera";
    folder.ok(&format!("{bake} -o f.png --maps six-way,normal,emission,temperature,depth"));
    let maps = &folder.json("f.json")["meta"]["maps"];
    let at = |name: &str, [x, y]: [usize; 2]| {
        folder.image(maps[name]["image"].as_str().unwrap()).pixels()[y * 64 + x]
    };
    let ([near, far], [hot, cool], nothing) =
        ([[16, 16], [48, 16]], [[16, 48], [48, 48]], [32, 32]);
    let (right, left, top, bottom) = ([57, 16], [39, 16], [48, 7], [48, 25]);

    for (channel, first, second) in [(0, right, left), (1, top, bottom)] {
        let [a, b] =
            ["six-way-a", "six-way-b"].map(|map| [first, second].map(|it| at(map, it)[channel]));
        assert!(a[0] / 2 > a[1] && b[1] / 2 > b[0], "{a:?} and {b:?}");
        assert!(at("normal", first)[channel] > 180 && at("normal", second)[channel] < 76);
    }
    assert!(
        at("six-way-b", far)[2] / 2 > at("six-way-a", far)[2],
        "the front is brighter than the back"
    );
    assert!(at("six-way-a", far)[3] > 250 && at("six-way-a", cool)[3] == 0);
    assert!(at("six-way-b", cool)[3] > 50 && at("six-way-b", far)[3] < 3);
    assert!(at("emission", cool)[0] > 120 && at("emission", far)[0] < 15);
    assert_eq!(at("normal", nothing), [128, 128, 255, 255]);

    let kelvin = |place| {
        f64::from(at("temperature", place)[0]) / 255.0
            * maps["temperature"]["kelvin"].as_f64().unwrap()
    };
    for (place, wanted) in [(hot, 2400.0), (cool, 1200.0), (near, 0.0), (nothing, 0.0)] {
        assert!((kelvin(place) - wanted).abs() < 40.0, "{} for {wanted}", kelvin(place));
    }
    let [nearest, farthest] = ["near", "far"].map(|key| maps["depth"][key].as_f64().unwrap());
    let metres =
        |place| farthest + (nearest - farthest) * f64::from(at("depth", place)[0] - 1) / 254.0;
    // Flame is seen through and through, and thick smoke at its front.
    for (place, wanted) in [(hot, -1.0), (cool, 1.0), (near, -1.6), (far, 0.4)] {
        assert!((metres(place) - wanted).abs() < 0.15, "{} for {wanted}", metres(place));
    }
    assert_eq!(at("depth", nothing)[0], 0);

    folder.ok(&format!("{bake} -o u.png --maps normal --for unreal"));
    let green = folder.image("u-normal.png").pixels()[top[1] * 64 + top[0]][1];
    assert!(green.abs_diff(255 - at("normal", top)[1]) <= 1, "{green}");
}

#[test]
fn smoke_that_is_only_soot_has_motion() {
    let folder = Folder::new();
    folder.write("jet.toml", format!("{}alpha = 0\nsoot.depth = 0.3", super::JET));
    folder.ok("bake jet.toml --size 48x48 --grid 1x1 --loop 0.1 -o f.png --maps motion");
    let [right, down, ..] = folder.image("f-motion.png").pixels()[24 * 48 + 24];
    assert!(right.abs_diff(191) < 4 && down < 4, "{right}, {down}");
}

#[test]
fn an_oil_fire_relit_by_unity_s_formula_matches_direct_renders() {
    const SUN: f32 = 3.0;
    let folder = Folder::new();
    let scene = "oil-fire --size 128x128 --loop 2 --set detail.lod=false --set detail.budget=60000 \
                 --set camera={position=[0,7,30],target=[0,7,0],ortho=16} --set background=0 \
                 --set lighting.ambient=0";
    let options = "--grid 1x1 --padding 0 --keep-camera --maps six-way,emission --for unity";
    folder.ok(&format!("bake {scene} {options} -o f.png"));
    let [a, b, emission] =
        ["six-way-a", "six-way-b", "emission"].map(|map| folder.image(&format!("f-{map}.png")));
    let albedo = folder.json("f.json")["meta"]["maps"]["six-way-a"]["albedo"].clone();
    // x is right, y up and z away from the camera.
    let relit = |to_sun: [f32; 3]| {
        let pixels = a.pixels().iter().zip(b.pixels()).zip(emission.pixels());
        let pixels = pixels.map(|((a, b), own)| {
            let side = |axis: usize| f32::from(if to_sun[axis] >= 0.0 { a[axis] } else { b[axis] });
            let light: f32 = (0..3).map(|axis| to_sun[axis].powi(2) * side(axis) / 255.0).sum();
            let [r, g, b] = [0, 1, 2].map(|channel| {
                let white = SUN * albedo[channel].as_f64().unwrap() as f32;
                encode(decode(own[channel]) + white * light * f32::from(a[3]) / 255.0)
            });
            [r, g, b, 255]
        });
        Image::new(128, 128, pixels.collect()).unwrap()
    };
    for [x, y, z] in [[-0.64, 0.6, -0.48], [0.8, 0.36, -0.48], [0.48, 0.64, 0.6]] {
        let sun = format!("--set lighting.sun={{direction=[{x},{y},{}],color={SUN}}}", -z);
        folder.ok(&format!("render {scene} {sun} --time 0 -o d.png"));
        let [right, opposite] = [[x, y, z], [-x, -y, -z]]
            .map(|it| compare(&folder.image("d.png"), &relit(it)).unwrap());
        println!(
            "FLIP {:.3}, and {:.3} where lit; from behind, {:.3}",
            right.mean, right.lit_mean, opposite.mean
        );
        assert!(right.mean < 0.1 && opposite.mean > 1.5 * right.mean, "{right:?}, {opposite:?}");
    }
}
