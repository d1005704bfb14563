//! Fires that are made from a size and a power, against NIST's measurements of real ones.

use pyrelight::{Scene, Source};

use crate::support::{assert_near, brightness, gpu, mean, world_at};

/// Diameter, kilowatts and mean flame height, from the MaCFP database.
const MEASURED: [[f64; 3]; 6] = [
    [0.301, 18.6, 0.41],
    [0.301, 27.9, 0.6],
    [0.301, 38.1, 0.84],
    [0.301, 112.6, 1.32],
    [0.37, 50.1, 0.96],
    [1.006, 249.0, 1.23],
];
/// Heights and upward speeds on the axis of the fifth.
const SPEEDS: [[f64; 2]; 4] = [[0.1, 1.73], [0.2, 2.6], [0.35, 3.35], [0.55, 3.77]];
const FRAMES: u32 = 24;

fn fire(diameter: f64, power: f64) -> Scene {
    let camera = "camera = { position = [0, 1.5, 9], target = [0, 1.5, 0], ortho = 3 }";
    let keys =
        [camera, "post.bloom = 0", "detail.lod = false", "detail.budget = 60000"].map(String::from);
    Scene::parse(&Source::pool_fire(diameter, power).unwrap(), &keys).unwrap()
}

#[test]
fn flames_are_as_tall_as_real_ones() {
    for [diameter, power, height] in MEASURED {
        let (mut gpu, mut world) = (gpu(), world_at(&fire(diameter, power), 0.0));
        let mut tips = Vec::new();
        for frame in 0..FRAMES {
            world.seek(2.0 + f64::from(frame) * 0.087).unwrap();
            let image = gpu.render_linear(&world, [96, 192]).unwrap();
            let rows: Vec<f64> = image
                .pixels()
                .chunks(96)
                .rev()
                .map(|row| row.iter().copied().map(brightness).sum())
                .collect();
            let most = 0.995 * rows.iter().sum::<f64>();
            let below =
                (0..rows.len()).take_while(|&count| rows[..count].iter().sum::<f64>() < most);
            tips.push(below.count() as f64 / 64.0);
        }
        tips.sort_by(f64::total_cmp);
        println!("{diameter} m, {power} kW: {:.2} m against {height}", tips[tips.len() / 2]);
        assert_near(tips[tips.len() / 2], height, 0.25, (diameter, power));
    }
}

#[test]
fn gas_near_the_axis_rises_as_fast_as_real_gas() {
    let (mut gpu, mut world) = (gpu(), world_at(&fire(0.37, 50.1), 0.0));
    let mut near = Vec::new();
    for frame in 0..FRAMES {
        world.seek(2.0 + f64::from(frame) * 0.087).unwrap();
        let particles = gpu.list(&world).into_iter();
        near.extend(
            particles.filter(|p| p.alpha > 0.0 && p.position[0].hypot(p.position[2]) < 0.04),
        );
    }
    for [height, speed] in SPEEDS {
        let there = near.iter().filter(|p| (p.position[1] - height).abs() < 0.025);
        let found = mean(&there.map(|p| p.velocity[1].into()).collect::<Vec<_>>());
        println!("at {height} m: {found:.2} m/s against {speed}");
        assert_near(found, speed, 0.2, height);
    }
}

#[test]
fn a_size_or_a_power_that_no_fire_has_is_refused() {
    for (diameter, power, key) in
        [(0.0, 50.0, "diameter"), (1.0, -1.0, "power"), (f64::NAN, 1.0, "diameter")]
    {
        assert!(Source::pool_fire(diameter, power).unwrap_err().to_string().contains(key));
    }
    for (diameter, power) in [(0.02, 0.05), (0.02, 1e7), (30.0, 0.05), (30.0, 1e7)] {
        assert_eq!(
            Scene::parse(&Source::pool_fire(diameter, power).unwrap(), &[]).unwrap().warnings(),
            []
        );
    }
}
