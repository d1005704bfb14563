//! The Rust twins of the drawing shaders' structs, which describe their fields.

use crate::base::layout::shared_structs;

/// Fires that light the smoke of one view.
pub(super) const MOST_LIGHTS: u32 = 8;

shared_structs! {
    struct View {
        to_clip: [[f32; 4]; 4],
        to_depth: [f32; 4],
        importance_to_clip: [[f32; 4]; 4],
        size: [f32; 2],
        focal: f32,
        importance_age: f32,
        use_visual: f32,
        use_curvature: f32,
        split: f32,
        cull: f32,
        open_light: [f32; 3],
        _padding: f32,
        air: FogParams,
    }

    struct FogParams {
        eye: [f32; 3],
        fog_base: f32,
        fog_color: [f32; 3],
        fog_opacity: f32,
        falloff: [f32; 4],
        range: [f32; 2],
        thinning: f32,
        _padding: f32,
    }

    struct LastFrame {
        to_clip: [[f32; 4]; 4],
        seconds: f32,
        _padding: [f32; 3],
    }

    struct CullParams {
        gain: f32,
        median_curvature: f32,
    }

    struct Plane {
        first: [i32; 2],
        size: [u32; 2],
        sums: u32,
        marks: u32,
        mark_columns: u32,
        unmarked: u32,
    }

    struct Pyramid {
        planes: [Plane; 32],
        lowest_plane: [f32; 2],
        highest_plane: [f32; 2],
        precision_scale: [f32; 2],
        mark_words: u32,
        _padding: f32,
    }

    struct Level {
        blurred: Plane,
        sharp: Plane,
        first_stored: [i32; 2],
        last_stored: [i32; 2],
        margin: i32,
        step: f32,
        blurred_rows: u32,
        sharp_rows: u32,
        coarser_weight: f32,
        _padding: f32,
    }

    struct SmokeGrid {
        to_column: [[f32; 4]; 4],
        from_column: [[f32; 4]; 4],
        starts: [f32; 4],
        lengths: [f32; 4],
        rates: [f32; 4],
        cells: [f32; 3],
        perspective: f32,
        focal: f32,
        precision_scale: f32,
        _padding: [f32; 2],
    }

    struct DensityParams {
        spacing: u32,
        most_points: f32,
    }

    struct FireLight {
        position: [f32; 3],
        core: f32,
        intensity: [f32; 4],
    }

    struct SmokeLights {
        to_sun: [f32; 3],
        count: u32,
        sun: [f32; 4],
        sky: [f32; 4],
        fires: [FireLight; MOST_LIGHTS as usize],
    }

    struct Merge {
        count: u32,
        distance: u32,
        mirrored: u32,
    }

    struct ImportanceParams {
        cells: [i32; 2],
        precision_scale: f32,
        exposure: f32,
        keep: f32,
        filmic: f32,
    }

    struct ParticleRow {
        place: [f32; 3],
        age: f32,
        velocity: [f32; 3],
        life: f32,
        color: [f32; 3],
        alpha: f32,
        size: f32,
        weight: f32,
        ring: u32,
        index: u32,
    }

    struct Unproject {
        from_clip: [[f32; 4]; 4],
        corner: [i32; 2],
        size: [f32; 2],
        forward: f32,
        shrink: i32,
        _padding: [f32; 2],
    }

    struct BloomLevel {
        own_share: f32,
        reach: f32,
        roundness: f32,
    }

    struct CompositeParams {
        background: [f32; 4],
        size: [f32; 2],
        exposure: f32,
        bloom: f32,
        corner: [f32; 2],
        whole: [f32; 2],
        reduced_size: [f32; 2],
        motion_scale: [f32; 2],
        shrink: f32,
        images: u32,
        _padding: [f32; 2],
    }
}
