//! The Rust twins of the drawing shaders' structs, which describe their fields.

use crate::base::layout::shared_structs;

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
        _padding: f32,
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
        planes: [Plane; 16],
        lowest_plane: f32,
        highest_plane: f32,
        precision_scale: f32,
        _padding: f32,
    }

    struct Level {
        blurred: Plane,
        sharp: Plane,
        first_stored: [i32; 2],
        last_stored: [i32; 2],
        margin: i32,
        step: f32,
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
        _padding: [f32; 3],
    }

    struct BloomWeights {
        weights: [f32; 2],
    }

    struct CompositeParams {
        background: [f32; 4],
        size: [f32; 2],
        exposure: f32,
        bloom: f32,
        corner: [f32; 2],
        whole: [f32; 2],
    }
}
