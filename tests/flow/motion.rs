//! The gas moves as a gas must.

use std::f32::consts::{PI, TAU};

use pyrelight::flow::{Flow, FlowSettings, Obstacle, ObstacleKind};

use crate::support::{centres, mean, solve, times};

/// The volume a second that leaves a box, and the volume that crosses its faces either way.
fn outflow(flow: &Flow, low: [f32; 3], high: [f32; 3], seconds: f32) -> (f32, f32) {
    let (mut net, mut gross) = (0.0, 0.0);
    for axis in 0..3 {
        let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
        let area = (high[a] - low[a]) * (high[b] - low[b]) / 1024.0;
        for (corner, sign) in [(low, -1.0), (high, 1.0)] {
            for n in 0..1024 {
                let mut point = corner;
                for (along, step) in [(a, n % 32), (b, n / 32)] {
                    point[along] =
                        low[along] + (high[along] - low[along]) * (step as f32 + 0.5) / 32.0;
                }
                let flux = sign * flow.sample(point, seconds).0[axis] * area;
                (net, gross) = (net + flux, gross + flux.abs());
            }
        }
    }
    (net, gross)
}

/// A ball of hot gas in mid air, solved once through.
fn ball(settings: &mut FlowSettings) {
    (settings.looped, settings.warm_up, settings.cells) = (false, 0.0, 16);
    (settings.source_height, settings.source_thickness, settings.source_speed) = (1.2, 1.0, 0.0);
    (settings.lumpiness, settings.puff_amount, settings.cooling) = (0.0, 0.0, 0.0);
    (settings.fuel, settings.burn_time, settings.duration) = (1.0, 0.001, 0.2);
}

#[test]
fn hot_gas_rises_and_draws_air_in_along_the_ground() {
    let flow = solve(|_| {});
    let average =
        |point, axis: usize| mean(times(&flow, 20).map(|t| flow.sample(point, t).0[axis]));
    assert!(average([0.0, 1.5, 0.0], 1) > 2.0);
    assert!(average([0.0, 3.6, 0.0], 1) > 1.0, "gas leaves by the top");
    assert!(average([0.7, 0.1, 0.0], 0) < -0.1 && average([0.0, 0.1, -0.7], 2) > 0.1);
    assert!(mean(times(&flow, 20).map(|t| flow.sample([0.0, 0.1, 0.0], t).1)) > 0.9);
    assert_eq!(flow.sample([1.1, 0.5, 1.1], 0.0).1, 0.0);
}

/// With its added mass of half the air that it displaces, it takes g (1 - ρ) / (ρ + 1/2).
#[test]
fn a_light_ball_starts_to_rise_as_potential_flow_predicts() {
    for ratio in [1.0, 2.0] {
        let flow = solve(|settings| {
            ball(settings);
            (settings.lift, settings.density_ratio, settings.confinement) = (10.0, ratio, 0.0);
        });
        let expected = 0.1 * 10.0 / (1.0 + ratio / 2.0);
        let speed = flow.sample([0.0, 1.2, 0.0], 0.1).0[1];
        assert!((speed / expected - 1.0).abs() < 0.12, "{speed} m/s against {expected}");
    }
}

#[test]
fn volume_is_conserved() {
    // Odd sizes leave half cells at the edges of the coarser grids.
    for (cells, refinement) in [(16, 1.0), (13, 1.3)] {
        let flow = solve(|settings| (settings.cells, settings.refinement) = (cells, refinement));
        assert!(flow.divergence() > 0.0 && flow.divergence() < 2e-4);
        for seconds in [0.0, 0.43, 0.9] {
            let (net, gross) = outflow(&flow, [-0.75, 0.6, -0.75], [0.75, 2.4, 0.75], seconds);
            assert!(net.abs() < 0.06 * gross, "{net} of {gross} m³/s at {seconds} s");
        }
    }
}

#[test]
fn expansion_makes_the_volume_that_it_states_and_then_stops() {
    let flow = solve(|settings| {
        ball(settings);
        (settings.lift, settings.expansion, settings.expansion_time) = (0.0, 3.0, 0.1);
        settings.confinement = 0.0;
    });
    let made = |seconds| outflow(&flow, [-0.9, 0.3, -0.9], [0.9, 2.1, 0.9], seconds).0;
    let expected = 3.0 * 4.0 / 3.0 * PI * 0.125;
    assert!((made(0.0) / expected - 1.0).abs() < 0.15, "{} against {expected}", made(0.0));
    assert!(made(0.2).abs() < 0.05 * expected);
}

#[test]
fn the_source_puffs_at_its_rate() {
    for puffs in [2, 3] {
        let flow = solve(|settings| {
            (settings.puff_rate, settings.puff_amount) = (puffs as f32, 1.0);
            (settings.lumpiness, settings.fuel, settings.source_speed) = (0.0, 0.5, 1.0);
        });
        let power = |cycles: &u32| {
            let part = |wave: fn(f32) -> f32| {
                let heat = |t| flow.sample([0.0, 0.3, 0.0], t).1;
                mean(times(&flow, 20).map(|t| heat(t) * wave(TAU * *cycles as f32 * t)))
            };
            part(f32::sin).hypot(part(f32::cos))
        };
        assert_eq!((1..8).max_by(|a, b| power(a).total_cmp(&power(b))), Some(puffs));
    }
}

#[test]
fn a_thin_slab_holds_the_gas_back_and_turns_it_aside() {
    let slab = Obstacle::new(ObstacleKind::Box, [0.0, 1.5, 0.0], [9.0, 0.001, 9.0]);
    let flow = solve(|settings| settings.obstacles.push(slab));
    assert!(flow.divergence() < 2e-4);
    for seconds in times(&flow, 20) {
        for point in centres(&flow).into_iter().filter(|point| point[1] > 1.45) {
            let (velocity, heat) = flow.sample([point[0], point[1] + 0.01, point[2]], seconds);
            assert!(heat == 0.0 && velocity.iter().all(|v| v.abs() < 0.01), "{point:?}");
        }
    }
    assert!(mean(times(&flow, 20).map(|t| flow.sample([1.1, 1.3, 0.0], t).0[0])) > 0.5);
}

#[test]
fn a_sphere_is_still_inside_and_a_tilted_slab_leads_gas_uphill() {
    let sphere = Obstacle::new(ObstacleKind::Sphere, [0.0, 1.6, 0.0], [1.0; 3]);
    let flow = solve(|settings| settings.obstacles.push(sphere));
    assert!(times(&flow, 20).all(|t| flow.sample([0.0, 1.6, 0.0], t) == ([0.0; 3], 0.0)));
    assert!(mean(times(&flow, 20).map(|t| flow.sample([0.5, 1.1, 0.0], t).0[1])) > 0.3);

    // A right-handed turn about z raises the +x edge, and one about x the -z edge.
    for (rotation, uphill) in [([0.0, 0.0, 30.0], [1.0, 0.0]), ([30.0, 0.0, 0.0], [0.0, -1.0])] {
        let mut slab = Obstacle::new(ObstacleKind::Box, [0.0, 1.5, 0.0], [1.8, 0.1, 1.8]);
        slab.rotation = rotation;
        let flow = solve(|settings| settings.obstacles.push(slab));
        let under = [0.3 * uphill[0], 1.35, 0.3 * uphill[1]];
        let along = |[x, _, z]: [f32; 3]| x * uphill[0] + z * uphill[1];
        let speed = mean(times(&flow, 20).map(|t| along(flow.sample(under, t).0)));
        assert!(speed > 1.0, "{speed} m/s");
    }
}

#[test]
fn a_loop_closes_without_a_jump() {
    // With no warm-up, the two ends would be as unlike as they can be.
    let flow = solve(|settings| (settings.warm_up, settings.duration) = (0.0, 2.0));
    let points = centres(&flow);
    let change = |seconds: f32| {
        let rise = |point, seconds| flow.sample(point, seconds).0[1];
        mean(points.iter().map(|&point| (rise(point, seconds + 0.05) - rise(point, seconds)).abs()))
    };
    let greatest = times(&flow, 39).map(change).fold(0.0, f32::max);
    assert!(change(1.95) < greatest, "{} against {greatest}", change(1.95));
    let at = |seconds| flow.sample([0.1, 1.0, 0.2], seconds);
    assert_eq!([at(2.25), at(-1.75)], [at(0.25); 2]);
    assert_ne!(at(0.25), at(0.5));
}

#[test]
fn samples_blend_in_time_and_are_held_outside_the_table() {
    let flow = solve(ball);
    let rise = |seconds| flow.sample([0.0, 1.2, 0.0], seconds).0[1];
    assert!((rise(0.125) - (rise(0.1) + rise(0.15)) / 2.0).abs() < 1e-4);
    assert!(rise(0.2) > rise(0.15) && rise(0.15) > rise(0.1));
    assert_eq!((rise(-5.0), rise(50.0)), (rise(0.0), rise(0.201)));
    assert_eq!(flow.sample([9.0, -9.0, 0.0], 0.1), flow.sample([1.2, 0.0, 0.0], 0.1));
    for flow in [flow, solve(|_| {})] {
        for wild in [f32::NAN, f32::INFINITY, f32::MIN, -1e-30] {
            let (velocity, heat) = flow.sample([wild; 3], wild);
            assert!(velocity.iter().all(|v| v.is_finite()) && (0.0..=1.0).contains(&heat));
        }
    }
}
