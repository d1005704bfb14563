//! Frames that are refused because they would exhaust memory or trip a driver's watchdog.

use crate::support::{Sketch, gpu};

fn refusal(sketch: &Sketch, time: f64, size: [u32; 2]) -> String {
    let mut gpu = gpu();
    let message = gpu.draw(&sketch.at(time), size).unwrap_err().to_string();
    assert_eq!(gpu.stats(&Sketch::new("rate = 10").at(2.0)).alive, 10, "it must work afterwards");
    message
}

#[test]
fn too_much_overdraw_is_refused() {
    let sketch = Sketch::new("burst = 200000; size = 10; blend = 'alpha'");
    assert!(refusal(&sketch, 0.1, [512, 512]).contains("the limit is 4e10"));
    let streaked = sketch.layer("burst = 1e6; size = 1; speed = 20; streak = 1");
    assert!(refusal(&streaked, 0.01, [512, 512]).contains("the limit is 4e10"));
}

#[test]
fn too_many_repeats_in_view_are_refused() {
    let sketch = Sketch::new("burst = 1; life = 3")
        .emitter("repeat = 0.05; grid = { count = [100, 100], spacing = [0.01, 0.01] }");
    assert!(refusal(&sketch, 5.0, [64, 64]).contains("500000 layers"));
}

#[test]
fn too_many_long_trails_are_refused() {
    let sketch = Sketch::new("rate = 1; life = 60")
        .set("tick_rate = 480")
        .emitter("velocity = [0.01, 0, 0]; grid = { count = [10, 10], spacing = [0.1, 0.1] }");
    assert!(refusal(&sketch, 1.0, [64, 64]).contains("2000000 ticks"));
}
