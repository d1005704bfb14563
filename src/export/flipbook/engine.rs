//! What each game engine expects of a flipbook.

/// The engine whose conventions a flipbook follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Blends in linear light. Motion is a share of a cell, and green is up.
    Unity,
    /// As Unity, but green is down in a normal map.
    Unreal,
    /// Blends sRGB values, as its 2D renderer does. It always gets motion vectors, as a share of a
    /// cell with green down, and a resource, a shader and a scene that play the sheet.
    Godot,
    /// Blends sRGB values. Motion is in pixels, and green is down.
    Pixi,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Unity, Self::Unreal, Self::Godot, Self::Pixi];

    /// As `bake --for` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unity => "unity",
            Self::Unreal => "unreal",
            Self::Godot => "godot",
            Self::Pixi => "pixi",
        }
    }
}

/// All in which the engines' sheets differ.
#[derive(Clone, Copy, Default)]
pub(super) struct Conventions {
    pub blends_linear_light: bool,
    pub motion_in_cells: bool,
    pub motion_green_up: bool,
    pub normal_green_down: bool,
}

impl Conventions {
    pub fn of(engine: Option<Engine>) -> Self {
        let unity = Self {
            blends_linear_light: true,
            motion_in_cells: true,
            motion_green_up: true,
            normal_green_down: false,
        };
        match engine {
            Some(Engine::Unity) => unity,
            Some(Engine::Unreal) => Self { normal_green_down: true, ..unity },
            Some(Engine::Godot) => Self { motion_in_cells: true, ..Self::default() },
            Some(Engine::Pixi) | None => Self::default(),
        }
    }
}
