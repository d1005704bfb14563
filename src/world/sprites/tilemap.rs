//! A map's cells, tiles and wall heights on the GPU.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use wgpu::TextureFormat;

use super::{
    atlas::{GpuAtlas, WALL_TOP},
    chunks::Chunks,
    packing::{AtlasImage, AtlasLayout},
    shaders::{FADE_MARGIN, Frame, Ground, NOISE_SIDE},
    view::Rect,
};
use crate::{
    base::error::Result,
    game::terrain::{CellKind, Surface, Terrain, Tile, TileLayers, wall_level},
    render::gpu::{Gpu, Resource, Table, Texture},
    scene::Scene,
    world::hash::cell_hash,
};

/// Lighting is per texel, so coarser tiles are subdivided to at least this many texels a metre.
const LEAST_DENSITY: u32 = 16;

pub(super) struct GpuTilemap {
    terrain: Arc<Terrain>,
    pub chunks: Chunks,
    /// The ground's texels in a metre.
    pub density: Vec2,
    /// The bindings that never change. `tables` and `textures` own their memory.
    static_bindings: Vec<(&'static str, Resource)>,
    tables: [Table; 3],
    textures: Vec<Texture>,
    /// Of a Tiled map: every frame of every tile, and the current frame of each.
    tile_frames: Vec<Frame>,
    current_frames: Table,
}

impl GpuTilemap {
    pub fn new(gpu: &mut Gpu, terrain: &Arc<Terrain>, atlas: &GpuAtlas) -> Result<Self> {
        let mut tilemap = Self {
            terrain: terrain.clone(),
            chunks: Chunks::new(terrain, atlas),
            density: Vec2::ONE,
            static_bindings: Vec::new(),
            tables: Default::default(),
            textures: Vec::new(),
            tile_frames: Vec::new(),
            current_frames: Table::default(),
        };
        let texels = match &terrain.surface {
            Surface::Letters { cells, legend } => {
                tilemap.load_letters(gpu, cells, legend, atlas)?
            }
            Surface::Tiles(layers) => tilemap.load_tiles(gpu, layers)?,
        };
        tilemap.density = texels.map(|side| (side * LEAST_DENSITY.div_ceil(side)) as f32).into();
        // The shader declares the bindings of both kinds of map, so the unused ones need stand-ins.
        let unused = tilemap.static_bindings[0].1.clone();
        tilemap.static_bindings.extend([("grounds", unused.clone()), ("opacities", unused)]);
        tilemap.static_bindings.push(("heights", gpu.blank()));
        let side = NOISE_SIDE + 1;
        let spots = (0..side * side).map(|at| IVec2::new(at % side, at / side) % NOISE_SIDE);
        let noise: Vec<_> = spots.flat_map(|spot| cell_hash(spot).to_le_bytes()).collect();
        let size = [side as u32; 2];
        tilemap
            .keep("noise", gpu.texture_with("noise", size, TextureFormat::Rgba8Unorm, &[&noise])?);
        Ok(tilemap)
    }

    pub fn matches(&self, scene: &Scene) -> bool {
        scene.terrain.as_ref().is_some_and(|terrain| Arc::ptr_eq(terrain, &self.terrain))
    }

    /// Returns a cell's size in texels.
    fn load_letters(
        &mut self,
        gpu: &mut Gpu,
        cells: &[u8],
        legend: &[CellKind],
        atlas: &GpuAtlas,
    ) -> Result<[u32; 2]> {
        let grounds: Vec<_> = legend.iter().map(|kind| ground(kind, atlas)).collect();
        self.static_bindings = vec![
            ("cells", self.tables[0].upload(gpu, "map's cells", cells)?),
            ("grounds", self.tables[1].upload(gpu, "map's letters", &grounds)?),
            ("frames", self.tables[2].upload(gpu, "sprites' frames", &atlas.frames)?),
        ];
        if self.chunks.has_walls() {
            let levels: Vec<_> = legend.iter().map(|kind| wall_level(kind.wall)).collect();
            let heights: Vec<_> = cells.iter().map(|&cell| levels[usize::from(cell)]).collect();
            self.load_walls(gpu, &heights)?;
        }
        let drawn = grounds.iter().filter(|ground| ground.count > 0);
        let sizes = drawn.map(|ground| atlas.frames[ground.first as usize].size.map(u32::from));
        Ok(sizes.max().unwrap_or([1; 2]))
    }

    /// Returns a cell's size in texels.
    fn load_tiles(&mut self, gpu: &mut Gpu, map: &TileLayers) -> Result<[u32; 2]> {
        let cells: Vec<_> = map.layers.iter().flat_map(|layer| &layer.cells).copied().collect();
        let opacities: Vec<_> = map.layers.iter().map(|layer| layer.opacity).collect();
        self.static_bindings = vec![
            ("cells", self.tables[0].upload(gpu, "map's cells", &cells)?),
            ("opacities", self.tables[1].upload(gpu, "map's layers", &opacities)?),
        ];
        let frames = map.tiles.iter().flat_map(|tile| &tile.frames);
        let pictures: Vec<_> =
            frames.map(|(image, _)| AtlasImage { image, cutout: false }).collect();
        let layout =
            AtlasLayout::pack("map's tiles", &pictures, gpu.limits.max_texture_dimension_2d)?;
        self.keep("colors", layout.colors(gpu)?);
        self.tile_frames = layout.frames;
        if self.chunks.has_walls() {
            self.load_walls(gpu, &map.walls)?;
        }
        Ok(map.cell_size.map(|side| side.max(1)))
    }

    fn load_walls(&mut self, gpu: &mut Gpu, levels: &[u8]) -> Result<()> {
        let size = self.size().as_uvec2().into();
        self.keep("heights", gpu.texture_with("map", size, TextureFormat::R8Unorm, &[levels])?);
        Ok(())
    }

    fn keep(&mut self, name: &'static str, texture: Texture) {
        self.static_bindings.push((name, (&texture).into()));
        self.textures.push(texture);
    }

    /// The map's bindings, with its tiles as they are at `time`.
    pub fn resources(&mut self, gpu: &mut Gpu, time: f64) -> Result<Vec<(&'static str, Resource)>> {
        let mut resources = self.static_bindings.clone();
        if let Surface::Tiles(map) = &self.terrain.surface {
            let current_frames = map.tiles.iter().scan(0, |next, tile| {
                let first = std::mem::replace(next, *next + tile.frames.len());
                Some(
                    self.tile_frames.get(first + frame_at(tile, time)).copied().unwrap_or_default(),
                )
            });
            let current_frames: Vec<_> = current_frames.collect();
            resources.push((
                "frames",
                self.current_frames.upload(gpu, "tiles' frames", &current_frames)?,
            ));
        }
        Ok(resources)
    }

    /// How many layers of tiles there are, in a Tiled map.
    pub fn layers(&self) -> Option<u32> {
        match &self.terrain.surface {
            Surface::Tiles(map) => Some(map.layers.len() as u32),
            Surface::Letters { .. } => None,
        }
    }

    pub fn first_cell(&self) -> IVec2 {
        IVec2::new(self.terrain.grid.origin().x, self.terrain.grid.origin().y)
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.terrain.grid.width() as i32, self.terrain.grid.height() as i32)
    }

    /// All the ground that is drawn, in the world.
    pub fn extent(&self) -> Rect {
        let min = self.first_cell().as_dvec2() - 0.5;
        let cells = Rect { min, max: min + self.size().as_dvec2() };
        cells.grown(if self.layers().is_some() { 0.0 } else { FADE_MARGIN })
    }
}

fn ground(kind: &CellKind, atlas: &GpuAtlas) -> Ground {
    let sprite = kind.ground.as_deref().and_then(|name| atlas.tile(name)).unwrap_or_default();
    let floor = match atlas.tile(WALL_TOP).filter(|_| kind.wall > 0.0) {
        Some(top) => {
            let [red, green, blue, alpha] = atlas.frame(top, 0).average;
            let [red, green, blue] = [red, green, blue].map(|value| value / 3 * 2);
            [red, green, blue, alpha]
        }
        None => atlas.frame(sprite, 0).average,
    };
    let prop = kind.prop.as_deref().and_then(|name| atlas.sprite(name));
    let over = prop.map_or([0; 4], |prop| atlas.frame(prop, 0).average);
    let under = floor.map(|value| u16::from(value) * u16::from(!over[3]) / 255);
    Ground {
        first: sprite.first,
        count: sprite.count,
        ripples: (kind.ground.as_deref() == Some("water")).into(),
        distant: std::array::from_fn(|channel| over[channel].saturating_add(under[channel] as u8)),
    }
}

fn frame_at(tile: &Tile, time: f64) -> usize {
    // Tiled counts whole milliseconds, and in those a frame begins exactly on time.
    let milliseconds = |seconds: f64| (seconds * 1e3).round() as u64;
    let lengths = tile.frames.iter().map(|&(_, seconds)| milliseconds(seconds.into()));
    let now = milliseconds(time) % lengths.clone().fold(0, u64::saturating_add).max(1);
    let mut ends = lengths.scan(0_u64, |end, length| {
        *end = end.saturating_add(length);
        Some(*end)
    });
    ends.position(|end| now < end).unwrap_or_default()
}
