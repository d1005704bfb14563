//! The Rust twins of the structs in `layer.wgsl` and `pool.wgsl`, which describe their fields.

use crate::base::layout::shared_structs;

/// Threads in a workgroup of every pass that runs over particles.
pub(crate) const WORKGROUP: u32 = 64;

shared_structs! {
    struct LayerParams {
        position: [f32; 4],
        position_variance: [f32; 4],
        velocity: [f32; 4],
        velocity_variance: [f32; 4],
        force: [f32; 4],
        force_variance: [f32; 4],
        axis: [f32; 4],
        across: [f32; 4],
        second_across: [f32; 4],
        measures: [f32; 4],
        measures_variance: [f32; 4],
        sheets: [f32; 4],
        wind: [f32; 4],
        gust: [f32; 4],
        radius: [f32; 2],
        life: [f32; 2],
        mass: [f32; 2],
        speed: [f32; 2],
        heading: [f32; 2],
        inheritance: [f32; 2],
        drag: [f32; 2],
        pull: [f32; 2],
        radial: [f32; 2],
        tangential: [f32; 2],
        bounce: [f32; 2],
        orbit_speed: [f32; 2],
        streak: [f32; 2],
        glow: [f32; 2],
        taper: f32,
        rim: f32,
        flicker: f32,
        puff: f32,
        tick_seconds: f32,
        flow_limit: f32,
        ceiling: f32,
        aspect: f32,
        steps: [[u32; 4]; 13],
        flow: [Wave; 15],
        flickers: [Wave; 4],
        puffs: [Wave; 3],
        gusts: [Wave; 3],
        curves: [CurveKeys; 8],
    }

    struct Wave {
        slope: [f32; 3],
        step: u32,
        amplitude: [f32; 3],
        rate: f32,
    }

    struct CurveKeys {
        mean: [[f32; 4]; 8],
        variance: [[f32; 4]; 8],
    }

    struct Strand {
        ring: [u32; 4],
        births: [u32; 4],
        ages: [f32; 4],
        clock: [u32; 4],
        newborn: [u32; 4],
        track: [u32; 4],
        origin: [f32; 4],
        tint: [f32; 4],
        light: [f32; 4],
    }

    struct Pose {
        offset: [f32; 3],
        height: f32,
        velocity: [f32; 3],
        _padding: f32,
        rotation: [f32; 4],
    }

    struct Threads {
        first_run: u32,
        shift: u32,
        count: u32,
    }

    struct Slot {
        place: [u32; 4],
        motion: [u32; 4],
    }
}
