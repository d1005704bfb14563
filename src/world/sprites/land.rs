//! A map's cells on the GPU.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use wgpu::TextureFormat;

use super::{
    art::{Art, WALL_TOP},
    chunks::Chunks,
    shaders::{Frame, Ground},
    sheet::{Picture, Sheet},
    view::Rect,
};
use crate::{
    base::error::Result,
    game::terrain::{CellKind, Surface, Terrain, Tile, TileLayers, wall_level},
    render::gpu::{Gpu, Resource, Table, Texture},
    scene::Scene,
};

/// As in `terrain.wgsl`.
const APRON: f64 = 8.0;
/// As in `terrain.wgsl`.
const NOISE_SIDE: i32 = 64;
/// Light is found once for each texel, so coarser art is cut finer.
const LEAST_DENSITY: u32 = 16;

pub(super) struct Land {
    terrain: Arc<Terrain>,
    pub chunks: Chunks,
    /// The ground's texels in a metre.
    pub density: Vec2,
    /// The bindings that never change, and what keeps them counted.
    fixed: Vec<(&'static str, Resource)>,
    tables: [Table; 3],
    textures: Vec<Texture>,
    /// Of a Tiled map: every frame of every tile, and those that now show.
    tile_frames: Vec<Frame>,
    showing: Table,
}

impl Land {
    pub fn new(gpu: &mut Gpu, terrain: &Arc<Terrain>, art: &Art) -> Result<Self> {
        let mut land = Self {
            terrain: terrain.clone(),
            chunks: Chunks::new(terrain, art),
            density: Vec2::ONE,
            fixed: Vec::new(),
            tables: Default::default(),
            textures: Vec::new(),
            tile_frames: Vec::new(),
            showing: Table::default(),
        };
        let texels = match &terrain.surface {
            Surface::Letters { cells, legend } => land.load_letters(gpu, cells, legend, art)?,
            Surface::Tiles(layers) => land.load_tiles(gpu, layers)?,
        };
        land.density = texels.map(|side| (side * LEAST_DENSITY.div_ceil(side)) as f32).into();
        // A shader names what both kinds of map need, whichever it is compiled for.
        let unused = land.fixed[0].1.clone();
        land.fixed.extend([("grounds", unused.clone()), ("opacities", unused)]);
        land.fixed.extend([("noise", gpu.blank()), ("heights", gpu.blank())]);
        Ok(land)
    }

    pub fn is_of(&self, scene: &Scene) -> bool {
        scene.terrain.as_ref().is_some_and(|terrain| Arc::ptr_eq(terrain, &self.terrain))
    }

    /// Gives the texels in a cell.
    fn load_letters(
        &mut self,
        gpu: &mut Gpu,
        cells: &[u8],
        legend: &[CellKind],
        art: &Art,
    ) -> Result<[u32; 2]> {
        let grounds: Vec<_> = legend.iter().map(|kind| ground(kind, art)).collect();
        self.fixed = vec![
            ("cells", self.tables[0].upload(gpu, "map's cells", cells)?),
            ("grounds", self.tables[1].upload(gpu, "map's letters", &grounds)?),
            ("frames", self.tables[2].upload(gpu, "sprites' frames", &art.frames)?),
        ];
        let side = NOISE_SIDE + 1;
        let spots = (0..side * side).map(|at| IVec2::new(at % side, at / side) % NOISE_SIDE);
        let noise: Vec<_> = spots.flat_map(|spot| super::cell_hash(spot).to_le_bytes()).collect();
        let size = [side as u32; 2];
        self.keep("noise", gpu.texture_with("noise", size, TextureFormat::Rgba8Unorm, &[&noise])?);
        if self.chunks.has_walls() {
            let levels: Vec<_> = legend.iter().map(|kind| wall_level(kind.wall)).collect();
            let heights: Vec<_> = cells.iter().map(|&cell| levels[usize::from(cell)]).collect();
            self.load_walls(gpu, &heights)?;
        }
        let drawn = grounds.iter().filter(|ground| ground.count > 0);
        let sizes = drawn.map(|ground| art.frames[ground.first as usize].size.map(u32::from));
        Ok(sizes.max().unwrap_or([1; 2]))
    }

    /// Gives the texels in a cell.
    fn load_tiles(&mut self, gpu: &mut Gpu, map: &TileLayers) -> Result<[u32; 2]> {
        let cells: Vec<_> = map.layers.iter().flat_map(|layer| &layer.cells).copied().collect();
        let opacities: Vec<_> = map.layers.iter().map(|layer| layer.opacity).collect();
        self.fixed = vec![
            ("cells", self.tables[0].upload(gpu, "map's cells", &cells)?),
            ("opacities", self.tables[1].upload(gpu, "map's layers", &opacities)?),
        ];
        let frames = map.tiles.iter().flat_map(|tile| &tile.frames);
        let pictures: Vec<_> = frames.map(|(image, _)| Picture { image, cutout: false }).collect();
        let sheet = Sheet::pack("map's tiles", &pictures, gpu.limits.max_texture_dimension_2d)?;
        self.keep("colors", sheet.colors(gpu)?);
        self.tile_frames = sheet.frames;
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
        self.fixed.push((name, (&texture).into()));
        self.textures.push(texture);
    }

    /// The map's bindings, with its tiles as they are at `time`.
    pub fn resources(&mut self, gpu: &mut Gpu, time: f64) -> Result<Vec<(&'static str, Resource)>> {
        let mut resources = self.fixed.clone();
        if let Surface::Tiles(map) = &self.terrain.surface {
            let showing = map.tiles.iter().scan(0, |next, tile| {
                let first = std::mem::replace(next, *next + tile.frames.len());
                Some(
                    self.tile_frames.get(first + frame_at(tile, time)).copied().unwrap_or_default(),
                )
            });
            let showing: Vec<_> = showing.collect();
            resources.push(("frames", self.showing.upload(gpu, "tiles' frames", &showing)?));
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
        cells.grown(if self.layers().is_some() { 0.0 } else { APRON })
    }
}

fn ground(kind: &CellKind, art: &Art) -> Ground {
    let sprite = kind.ground.as_deref().and_then(|name| art.tile(name)).unwrap_or_default();
    let floor = match art.tile(WALL_TOP).filter(|_| kind.wall > 0.0) {
        Some(top) => {
            let [red, green, blue, alpha] = art.frame(top, 0).average;
            let [red, green, blue] = [red, green, blue].map(|value| value / 3 * 2);
            [red, green, blue, alpha]
        }
        None => art.frame(sprite, 0).average,
    };
    let prop = kind.prop.as_deref().and_then(|name| art.sprite(name));
    let over = prop.map_or([0; 4], |prop| art.frame(prop, 0).average);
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
