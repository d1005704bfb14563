//! What is refused, and how a solve ends early.

use std::ops::ControlFlow;

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use pyrelight::flow::{Flow, FlowSettings, Obstacle, ObstacleKind};

use crate::support::{centres, small};

#[track_caller]
fn assert_refused(edit: impl FnOnce(&mut FlowSettings), words: &[&str]) {
    let error = Flow::solve_with(&small(edit), |_| panic!("the solve began")).unwrap_err();
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
}

#[test]
fn values_out_of_range_are_refused_by_name() {
    assert_refused(|s| s.lift = f32::NAN, &["`lift` is NaN"]);
    assert_refused(|s| s.width = 0.0, &["`width` is 0"]);
    assert_refused(|s| s.cells = u32::MAX, &["`cells`", "8 to 128"]);
    assert_refused(|s| s.duration = 61.0, &["`duration`", "60"]);
    assert_refused(|s| s.source_radius = 1.3, &["`source_radius`", "`width`"]);
    assert_refused(|s| s.source_height = 3.6, &["`source_height`", "`height`"]);
    assert_refused(|s| s.height = 0.5, &["`height`", "4 cells"]);
    let flat = Obstacle::new(ObstacleKind::Box, [0.0; 3], [1.0, -1.0, 1.0]);
    assert_refused(|s| s.obstacles.push(flat), &["`obstacles.size` is -1"]);
    let crowd = vec![Obstacle::default(); 65];
    assert_refused(|s| s.obstacles = crowd, &["`obstacles`", "64"]);
}

#[test]
fn a_grid_table_or_solve_past_its_limit_is_refused() {
    assert_refused(|s| s.height = 103.0, &["515 cells from ground to top", "`height`"]);
    assert_refused(|s| (s.cells, s.refinement) = (64, 3.0), &["cells to solve", "`refinement`"]);
    assert_refused(|s| (s.cells, s.duration) = (8, 12.85), &["257 frames", "`duration`"]);
    assert_refused(|s| (s.cells, s.frame_rate) = (32, 65.0), &["2080 slices", "`frame_rate`"]);
    assert_refused(|s| s.cells = 100, &["120000000 bytes", "`cells`"]);
    assert_refused(|s| (s.cells, s.warm_up, s.source_speed) = (64, 60.0, 99.0), &["`warm_up`"]);
}

#[test]
fn a_source_that_cannot_breathe_is_refused() {
    let slab = |position, size| Obstacle::new(ObstacleKind::Box, position, size);
    assert_refused(|s| s.obstacles.push(slab([0.0; 3], [2.0; 3])), &["`obstacles`", "source"]);
    let room = vec![
        slab([0.0, 1.1, 0.0], [2.0, 0.1, 2.0]),
        slab([0.9, 0.5, 0.0], [0.1, 1.2, 2.0]),
        slab([-0.9, 0.5, 0.0], [0.1, 1.2, 2.0]),
        slab([0.0, 0.5, 0.9], [2.0, 1.2, 0.1]),
        slab([0.0, 0.5, -0.9], [2.0, 1.2, 0.1]),
    ];
    assert_refused(|s| s.obstacles = room, &["`obstacles`", "seal"]);
}

#[test]
fn a_blow_up_names_the_setting_to_lower() {
    let wild = |confinement| {
        small(|s| {
            (s.width, s.height, s.source_radius) = (24.0, 36.0, 5.0);
            (s.confinement, s.lift, s.cooling, s.warm_up) = (confinement, 0.5, 0.0, 5.0);
        })
    };
    let error = Flow::solve(&wild(20.0)).unwrap_err().to_string();
    assert!(error.contains("blew up") && error.contains("lower `confinement`"), "{error}");
    assert!(Flow::solve(&wild(1.0)).is_ok());
}

#[test]
fn progress_rises_to_one_and_can_end_the_solve() {
    let mut shares = Vec::new();
    let record = |share| {
        shares.push(share);
        ControlFlow::Continue(())
    };
    Flow::solve_with(&small(|_| {}), record).unwrap();
    assert!(shares.is_sorted() && shares.len() > 20);
    assert_eq!((shares[0], shares[shares.len() - 1]), (0.0, 1.0));

    let mut calls = 0;
    let stop = |_| {
        calls += 1;
        ControlFlow::Break(())
    };
    let error = Flow::solve_with(&small(|_| {}), stop).unwrap_err();
    assert!(error.to_string().contains("cancelled") && calls == 1);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn extreme_settings_give_a_finite_table_or_name_a_setting(
        width in select(&[0.3_f32, 5.0, 500.0][..]),
        tallness in 0.5_f32..2.0,
        cells in 8_u32..12,
        is_greatest in any::<[bool; 12]>(),
        looped in any::<bool>(),
    ) {
        let mut ends = is_greatest.into_iter();
        let mut end = |least: f32, greatest: f32| if ends.next().unwrap() { greatest } else { least };
        let settings = small(|s| {
            (s.width, s.height, s.cells, s.looped) = (width, width * tallness, cells, looped);
            (s.warm_up, s.duration) = (0.0, 0.05);
            s.source_radius = end(0.001, width / 2.0);
            s.source_height = end(0.0, s.height * 0.999);
            s.source_thickness = end(0.0, 1000.0);
            s.source_speed = end(0.0, 30.0);
            s.fuel = end(0.0, 20.0);
            s.puff_rate = end(1e-30, 50.0);
            s.lift = end(0.0, 200.0);
            s.density_ratio = end(1.0, 8.0);
            s.cooling = end(0.0, 100.0);
            s.confinement = end(0.0, 20.0);
            s.expansion = end(0.0, 100.0);
            s.frame_rate = end(1.0, 240.0);
        });
        match Flow::solve(&settings) {
            Ok(flow) => {
                prop_assert_eq!(&Flow::from_bytes(&flow.to_bytes()).unwrap(), &flow);
                for point in centres(&flow) {
                    let (velocity, heat) = flow.sample(point, 0.04);
                    prop_assert!(velocity.iter().all(|v| v.is_finite()) && heat <= 1.0);
                }
            }
            Err(error) => prop_assert!(error.to_string().contains("lower `"), "{error}"),
        }
    }
}
