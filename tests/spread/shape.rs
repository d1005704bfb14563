//! The burn against the formulas: a circle in still air, and Anderson's ellipse in wind.

use pyrelight::grid::Cell;
use pyrelight::spread::{Fuel, Wildfire};

use crate::support::{CENTRE, GRASS, at, distance, lit, map};

fn length_to_width(speed: f64) -> f64 {
    (0.936 * (0.2566 * speed).exp() + 0.461 * (-0.1548 * speed).exp() - 0.397).min(8.0)
}

fn eccentricity(speed: f64) -> f64 {
    (1.0 - length_to_width(speed).powi(-2)).max(0.0).sqrt()
}

fn wind(speed: f64, degrees: f64) -> [f32; 2] {
    [degrees.to_radians().cos(), degrees.to_radians().sin()].map(|part| (speed * part) as f32)
}

/// How far the burn's cell centres reach in a direction.
fn extent(fire: &Wildfire, degrees: f64) -> f64 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let along = |cell: Cell| f64::from(cell.x) * cos + f64::from(cell.y) * sin;
    fire.burns().map(|burn| along(burn.cell)).fold(0.0, f64::max)
}

fn ratio(fire: &Wildfire, degrees: f64) -> f64 {
    let span = |degrees| extent(fire, degrees) + extent(fire, degrees + 180.0);
    span(degrees) / span(degrees + 90.0)
}

#[test]
fn in_still_air_every_cell_catches_at_its_distance_over_the_speed() {
    for spread in [0.03, 1.0, 7.5] {
        let fire = at(lit(map(60, |_| Some(Fuel::new(spread, 2.0)))), 1e4);
        assert_eq!(fire.burns().len(), 121 * 121);
        for burn in fire.burns() {
            let wanted = distance(burn.cell) / f64::from(spread);
            assert!((burn.lit - wanted).abs() <= 0.001 * wanted, "{burn:?} at {spread} m/s");
            assert_eq!(burn.out, burn.lit + 2.0);
        }
    }
}

#[test]
fn in_wind_the_burn_is_the_ellipse_of_the_formula() {
    let grass = map(170, |_| Some(GRASS));
    let mut worst = [0.0_f64; 2];
    for speed in [0.5, 1.0, 2.0, 3.5, 5.0, 7.0, 8.5, 10.0] {
        for degrees in [0.0, 7.0, 22.5, 45.0, 61.0, 103.0, 198.6, 313.0] {
            let mut fire = lit(grass.clone());
            fire.set_wind(0.0, wind(speed, degrees)).unwrap();
            let run = if speed < 3.0 { 60.0 } else { 160.0 };
            fire.set_time(run / (1.0 + speed)).unwrap();
            let errors =
                [ratio(&fire, degrees) / length_to_width(speed), extent(&fire, degrees) / run]
                    .map(|share| (share - 1.0).abs());
            assert!(errors[0] < 0.15 && errors[1] < 0.05, "{errors:?} at {speed} m/s, {degrees}°");
            worst = [0, 1].map(|index| worst[index].max(errors[index]));
        }
    }
    println!("worst errors of length over width, and of the head's run: {worst:.3?}");
}

#[test]
fn the_rate_in_each_direction_follows_the_ellipse_from_its_focus() {
    for (speed, degrees) in [(0.5, 17.0), (3.0, 250.0), (6.0, 131.0), (10.0, 31.0)] {
        let mut fire = lit(map(50, |_| Some(GRASS)));
        fire.set_wind(0.0, wind(speed, degrees)).unwrap();
        let (fire, e) = (at(fire, 1e4), eccentricity(speed));
        assert_eq!(fire.burns().len(), 101 * 101);
        for burn in fire.burns().filter(|burn| distance(burn.cell) > 25.0) {
            let off_wind = f64::from(burn.cell.y).atan2(burn.cell.x.into()) - degrees.to_radians();
            let rate = (1.0 + speed) * (1.0 - e) / (1.0 - e * off_wind.cos());
            let share = distance(burn.cell) / burn.lit / rate;
            assert!((share - 1.0).abs() < 0.05, "{share} for {burn:?} at {speed} m/s");
        }
    }
}

#[test]
fn wind_that_jitters_on_every_frame_keeps_the_ellipse() {
    let mut fire = lit(map(170, |_| Some(GRASS)));
    for frame in 0..=20 * 60 {
        let (time, jitter) = (f64::from(frame) / 60.0, f64::from(frame % 7 - 3));
        fire.set_time(time).unwrap();
        fire.set_wind(time, wind(7.0 + 0.01 * jitter, 28.0 + 0.05 * jitter)).unwrap();
    }
    assert!((ratio(&fire, 28.0) / length_to_width(7.0) - 1.0).abs() < 0.1);
    assert!((extent(&fire, 28.0) / 160.0 - 1.0).abs() < 0.02);
}

/// Huygens' principle: in each direction the burn reaches as far as each moment's ellipse, summed.
#[test]
fn a_ramp_of_wind_adds_up_the_ellipses_of_its_moments() {
    let (from, to) = (wind(6.0, 20.0), wind(4.0, 140.0));
    let mut fire = lit(map(150, |_| Some(GRASS)));
    fire.set_wind(0.0, from).unwrap();
    fire.ramp_wind((5.0, from), (25.0, to)).unwrap();
    fire.set_time(30.0).unwrap();
    assert_eq!(fire.wind_at(25.0), to);
    for degrees in (0..360).step_by(15).map(f64::from) {
        let reach = |time: f64| {
            let share = ((time - 5.0) / 20.0).clamp(0.0, 1.0) as f32;
            let [x, y] = [0, 1].map(|axis| f64::from(from[axis] + (to[axis] - from[axis]) * share));
            let (speed, (sin, cos)) = (x.hypot(y), (degrees.to_radians() - y.atan2(x)).sin_cos());
            let major = (1.0 + speed) / (1.0 + eccentricity(speed));
            major * (eccentricity(speed) * cos + cos.hypot(sin / length_to_width(speed)))
        };
        let wanted: f64 =
            (0..3000).map(|step| reach((f64::from(step) + 0.5) / 100.0) / 100.0).sum();
        let found = extent(&fire, degrees);
        assert!((found - wanted).abs() < 1.0, "{found} m, not {wanted}, at {degrees}°");
    }
}

#[test]
fn the_front_refracts_into_slower_fuel() {
    let fire = lit(map(40, |cell| Some(if cell.x > 10 { Fuel::new(0.4, 4.0) } else { GRASS })));
    for burn in at(fire, 1e3).burns().filter(|burn| burn.cell.x > 10) {
        // Fermat's principle: the least time over all places at which to cross the border.
        let (x, y) = (f64::from(burn.cell.x), f64::from(burn.cell.y));
        let through = |at: f64| at.hypot(10.5) + (y - at).hypot(x - 10.5) / 0.4;
        let least = (-400..=400).map(|at| through(f64::from(at) / 10.0)).fold(f64::MAX, f64::min);
        assert!((burn.lit / least - 1.0).abs() < 0.05, "{burn:?}, not {least}");
    }
}

#[test]
fn fuel_that_varies_from_cell_to_cell_still_burns_as_a_circle() {
    let fuel =
        |cell: Cell| Fuel::new(1.0 + 0.001 * (cell.x * 7 + cell.y * 3).rem_euclid(5) as f32, 4.0);
    for burn in at(lit(map(90, |cell| Some(fuel(cell)))), 88.0).burns().skip(1) {
        assert!((burn.lit / distance(burn.cell) - 1.0).abs() < 0.02, "{burn:?}");
    }
}

#[test]
fn the_front_velocity_is_the_gradient_of_the_arrival_time() {
    let mut fire = lit(map(40, |_| Some(Fuel::new(0.6, 4.0))));
    fire.set_wind(0.0, wind(2.0, 70.0)).unwrap();
    let fire = at(fire, 1e3);
    assert_eq!(fire.front_velocity(CENTRE), None);
    for cell in fire.burns().map(|burn| burn.cell).filter(|&c| (20.0..38.0).contains(&distance(c)))
    {
        let time = |dx, dy| fire.burn(Cell::new(cell.x + dx, cell.y + dy)).unwrap().lit as f32;
        let gradient = [time(1, 0) - time(-1, 0), time(0, 1) - time(0, -1)].map(|it| it / 2.0);
        let velocity = fire.front_velocity(cell).unwrap();
        let [x, y] = [0, 1].map(|axis| gradient[axis] * velocity.speed - velocity.direction[axis]);
        assert!(x.hypot(y) < 0.06, "{velocity:?} against {gradient:?} at {cell}");
    }
}
