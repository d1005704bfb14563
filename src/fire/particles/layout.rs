//! What the particle shaders are told of layers and emitters.

use crate::base::layout::{shared_structs, table_struct};

/// Threads in a workgroup of every pass that runs over particles.
pub(crate) const WORKGROUP: u32 = 64;

/// Shares of life at which a sheet's mean area is known.
pub(crate) const SHEET_KNOTS: usize = 17;

/// Colliders and births are placed in the world in integers, whose differences are exact.
pub(crate) const UNITS_A_METRE: f32 = 16_384.0;

/// It wraps round, every 262 km.
pub(crate) fn fixed_point(position: glam::DVec3) -> [u32; 3] {
    // `round` is a library call on most targets, and this can run for every tick of every fire.
    let nearest = |units: f64| (units + 0.5_f64.copysign(units)) as i64 as u32;
    (position * f64::from(UNITS_A_METRE)).to_array().map(nearest)
}

pub(crate) const KIND_PLANE: u32 = 0;
pub(crate) const KIND_ROUNDED_BOX: u32 = 1;
pub(crate) const KIND_MESH: u32 = 2;
/// Surfaces that a particle can meet in one step, and the tries in which it finds each. What is
/// left of the step after that is dropped, so nothing passes through.
pub(crate) const MOST_HITS: u32 = 3;
pub(crate) const CONVEX_TRIES: u32 = 4;
pub(crate) const MESH_TRIES: u32 = 16;

// The fields are described in `layer.wgsl` and `pool.wgsl`.
shared_structs! {
    struct LayerParams {
        axis: [f32; 4],
        across: [f32; 4],
        second_across: [f32; 4],
        measures: [f32; 3],
        shape: u32,
        measures_variance: [f32; 4],
        gust: [f32; 3],
        absorbs: f32,
        radius: [f32; 2],
        rim: f32,
        tick_seconds: f32,
        carry_limit: f32,
        ceiling: f32,
        aspect: f32,
        entries: u32,
        sheet_areas: [[f32; 4]; SHEET_KNOTS],
        flow: FlowParams,
        swirls: [Wave; 15],
        wrinkles: [Wave; 15],
        flickers: [Wave; 4],
        puffs: [Wave; 3],
        gusts: [Wave; 3],
        lineage: Lineage,
    }

    struct FlowParams {
        cells: [f32; 3],
        frames: u32,
        cells_per_metre: [f32; 3],
        step: u32,
        speed: [f32; 3],
        frames_per_tick: f32,
        can_turn: u32,
        _padding: [u32; 3],
    }

    struct Wave {
        slope: [f32; 3],
        step: u32,
        amplitude: [f32; 3],
        rate: f32,
        seed_step: u32,
        _padding: [u32; 3],
    }

    struct Threads {
        first_block: u32,
        shift: u32,
        count: u32,
    }

    struct Lineage {
        generation: u32,
        group: u32,
        slots_each: u32,
        salt: u32,
        event: u32,
        children: u32,
        ticks_apart: f32,
        _padding: u32,
    }

    struct Slot {
        place: [u32; 4],
        motion: [u32; 4],
    }
}

table_struct! {
    /// A ring of slots that holds every 2^k-th birth of one layer of one emitter, oldest first.
    /// Fields are grouped in fours by the passes that load them.
    struct RingParams, loaded by load_ring {
        first_thread: u32,
        /// Particles in the ring.
        count: u32,
        /// Counted from `first_slot`.
        oldest_slot: u32,
        slots: u32,

        first_slot: u32,
        oldest_birth: u32,
        /// Births from one particle to the next.
        birth_stride: u32,
        seed: u32,

        /// In ticks.
        oldest_age: f32,
        /// Ticks from one particle to the next.
        interval: f32,
        /// This, `intensity` and `tint` hold while the fire has one pose.
        scale: f32,
        /// The particles whose light each one carries.
        weight: f32,

        /// The fractions of `oldest_age` and `interval`, exactly, in 2^-32.
        oldest_fraction: u32,
        interval_fraction: u32,
        /// The tick by which the waves are timed.
        clock: u32,
        fire_seed: u32,

        first_pose: u32,
        last_pose: u32,
        /// Steps to take.
        ticks_behind: u32,
        /// Particles younger than this many ticks have just been born, and take all their steps.
        newborn_ticks: u32,

        /// Of the birth pass.
        first_newborn_thread: u32,
        newborn: u32,
        /// Of the births, that exist.
        share: f32,
        /// Shared by the layers of one repeat of one fire.
        repeat_seed: u32,

        saturation: f32,
        intensity: f32,
        /// The whole ticks since this repeat of the effect started, and the rest.
        ticks_since_start: u32,
        start_fraction: f32,

        /// For a sheet: the places in the ring to two neighbours, in 16 bits each.
        neighbours: u32,
        /// The same among every other particle, and the share of particles that use the first.
        coarse_neighbours: u32,
        fine_share: f32,
        /// For a sheet: the weight of the area that they span, against the layer's mean.
        trust: f32,

        first_collider: u32,
        colliders: u32,
        /// Ticks by which this step precedes the frame's.
        early: u32,
        /// For children, `oldest_birth`, `oldest_age` and `interval` are those of their first
        /// ancestors, and this is the oldest one's place among its ancestor's.
        oldest_in_group: u32,

        /// How a local fire is turned now; zero for any other.
        local_rotation: [f32; 4],

        /// The emitter's place, relative to the first camera.
        origin: [f32; 3],
        /// Multiplies the size of the survivors of thinning.
        growth: f32,

        tint: [f32; 3],
        /// Ticks by which the frame precedes the simulation.
        lag: f32,

        /// The intensity of the emitter's own light, and its height above the emitter.
        light: [f32; 3],
        light_height: f32,

        /// Where its layer starts in the table of an instanced batch.
        layer_texel: u32,
        first_trail_point: u32,
        last_trail_point: u32,
        _padding: f32,
    }
}

table_struct! {
    /// Where a fire was at one tick. The table counts back from the present.
    struct TrailPoint, loaded by load_trail_point {
        /// From its present place.
        offset: [f32; 3],
        /// Above the ground.
        height: f32,
        /// Over the tick that ended here.
        velocity: [f32; 3],
        _padding: f32,
    }
}

table_struct! {
    /// The rest of a fire's state at one tick. The table counts back from the present, but only as
    /// far as the passes need, which for most fires is a few ticks.
    struct Pose, loaded by load_pose {
        tint: [f32; 3],
        intensity: f32,
        /// The velocity that births inherit.
        inherited: [f32; 3],
        /// 0 while the fire is out.
        scale: f32,
        rotation: [f32; 4],
        wind: [f32; 3],
        /// One more than where its moved vertices start in their table; 0 if they have not moved.
        vertices: u32,
        /// Its place in fixed point.
        x: u32,
        y: u32,
        z: u32,
        _padding: f32,
    }
}

table_struct! {
    /// A collider near one fire.
    struct ColliderParams, loaded by load_collider {
        /// A ball that holds it at every tick, with its centre in fixed point.
        x: u32,
        y: u32,
        z: u32,
        reach: f32,

        /// Half a box's edges, or the cells of a mesh's field.
        size: [f32; 3],
        /// By which a box is grown.
        radius: f32,

        kind: u32,
        first_placement: u32,
        last_placement: u32,
        first_cell: u32,

        /// Of a mesh's field.
        origin: [f32; 3],
        cell_size: f32,
    }
}

table_struct! {
    /// A collider in one tick. The table counts back from the present.
    struct PlacementParams, loaded by load_placement {
        x: u32,
        y: u32,
        z: u32,
        exists: u32,
        rotation: [f32; 4],
        /// Since the tick before.
        travel: [f32; 3],
        _padding: f32,
    }
}
