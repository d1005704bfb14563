//! The same settings give the same bits.

use std::collections::HashSet;

use pyrelight::flow::{Flow, FlowSettings, Obstacle, ObstacleKind};

use crate::support::{small, solve};

/// Uses every part of the solver, on a grid large enough to be shared between threads.
fn thorough() -> FlowSettings {
    small(|settings| {
        (settings.cells, settings.refinement, settings.expansion) = (24, 1.4, 2.0);
        (settings.warm_up, settings.duration) = (0.1, 0.15);
        let mut slab = Obstacle::new(ObstacleKind::Box, [0.2, 0.5, 0.0], [0.6, 0.1, 0.8]);
        slab.rotation = [10.0, 20.0, 30.0];
        settings.obstacles.push(slab);
    })
}

#[test]
fn any_number_of_threads_on_any_platform_gives_the_same_bytes() {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Flow::solve(&thorough())).unwrap()
    });
    assert!(one.to_bytes() == two.to_bytes() && one.to_bytes() == five.to_bytes());
    assert_eq!(
        (thorough().fingerprint(), format!("{one:?}").as_str()),
        (
            17_247_437_496_924_884_634,
            "Flow { cells: [24, 36, 24], frames: 3, checksum: 965376539, .. }"
        ),
        "if the solver has changed, raise `SOLVER_VERSION` and update the shipped tables"
    );
}

#[test]
fn the_seed_chooses_the_lumps() {
    let at = |seed| solve(|settings| settings.seed = seed).sample([0.2, 1.0, 0.1], 0.5);
    assert_ne!(at(0), at(1));
}

#[test]
fn every_setting_changes_the_fingerprint() {
    macro_rules! raised {
        ($($field:ident)*) => { [$(small(|settings| settings.$field += 0.5)),*] };
    }
    let mut all = Vec::from(raised!(
        width height refinement source_radius source_height source_thickness source_speed fuel
        lumpiness lump_size puff_rate puff_amount lift density_ratio cooling confinement expansion
        expansion_time burn_time warm_up duration frame_rate
    ));
    let obstacle = |edit: fn(&mut Obstacle)| {
        let mut obstacle = Obstacle::default();
        edit(&mut obstacle);
        small(|settings| settings.obstacles.push(obstacle))
    };
    all.extend([
        small(|_| {}),
        small(|settings| settings.cells += 1),
        small(|settings| settings.seed += 1),
        small(|settings| settings.looped = false),
        obstacle(|_| {}),
        obstacle(|obstacle| obstacle.kind = ObstacleKind::Sphere),
        obstacle(|obstacle| obstacle.position[2] = 1.0),
        obstacle(|obstacle| obstacle.size[2] = 2.0),
        obstacle(|obstacle| obstacle.rotation[2] = 1.0),
    ]);
    let fingerprints: HashSet<_> = all.iter().map(FlowSettings::fingerprint).collect();
    assert_eq!(fingerprints.len(), all.len());
    let negative_zero = small(|settings| settings.expansion = -0.0);
    assert_eq!(negative_zero.fingerprint(), small(|_| {}).fingerprint());
}
