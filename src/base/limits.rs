//! The largest inputs that Pyrelight accepts. Anything past one is refused with an error that names it.
//!
//! A later version may raise any of them.

/// Bytes in any file that is read.
pub const MAX_FILE_BYTES: u64 = 128 << 20;
/// Bytes in a TOML file.
pub const MAX_SCENE_BYTES: usize = 8 << 20;
/// Values in a TOML file, those within lists included.
pub const MAX_SCENE_VALUES: usize = 1_200_000;
/// Tables in a TOML file. Each dot in a key counts as one.
pub const MAX_SCENE_TABLES: usize = 250_000;
/// Levels of lists, inline tables and dotted keys on one another.
pub(crate) const MAX_NESTING: usize = 32;
/// Pixels along either side of an image.
pub const MAX_IMAGE_SIDE: u32 = 8192;
/// Colours in a palette, and bands in a style.
pub const MAX_PALETTE_COLORS: usize = 256;
/// Pixels in all the textures of a scene, and in all the frames of an atlas.
pub(crate) const MAX_SCENE_PIXELS: u64 = 8192 * 8192;

/// Seconds that a particle can live, flicker and puff included.
pub const MAX_LIFE: f32 = 60.0;
/// The fewest ticks a second.
pub const MIN_TICK_RATE: f64 = 1.0;
/// The most ticks a second.
pub const MAX_TICK_RATE: f64 = 480.0;
/// Births a second in one layer.
pub const MAX_RATE: f32 = 1e8;
/// Births in one burst.
pub const MAX_BURST: f32 = 1.6e7;
/// Particles alive at once.
pub const MAX_BUDGET: u32 = 32_000_000;
/// Seconds of scene time.
pub const MAX_TIME: f64 = 1e6;
/// The fewest seconds between an emitter's repeats.
pub const MIN_REPEAT: f64 = 0.05;
/// Repeats of one emitter that are alive at once.
pub const MAX_REPEATS_ALIVE: u32 = 64;

/// Emitters in a scene, with grids expanded.
pub const MAX_EMITTERS: usize = 100_000;
/// Layers in an effect.
pub const MAX_LAYERS: usize = 32;
/// Layers in all the effects that a scene uses, each effect counted once.
pub const MAX_SCENE_LAYERS: usize = 1024;
/// Flows that a scene defines, and that it reads from files.
pub const MAX_SCENE_FLOWS: usize = 16;
/// Layers in a chain of parents and children.
pub const MAX_GENERATIONS: usize = 3;
/// Triangles in a mesh.
pub const MAX_TRIANGLES: usize = 1_000_000;
/// Triangles in all the models that a scene reads.
pub(crate) const MAX_SCENE_TRIANGLES: usize = 4_000_000;
/// Models in a scene.
pub const MAX_MODELS: usize = 256;
/// Colliders at once, a map's walls included.
pub const MAX_COLLIDERS: usize = 65_536;
/// Different meshes among them.
pub const MAX_COLLIDER_MESHES: usize = 16;
/// Keys in a curve.
pub const MAX_KEYS: usize = 8;
/// Waypoints in all the paths of a scene, with grids expanded.
pub const MAX_WAYPOINTS: usize = 1_000_000;
/// Keyframes of one control.
pub const MAX_KEYFRAMES: usize = 4096;
/// Leaders, followers and monsters in a scene.
pub const MAX_ACTORS: usize = 100_000;
/// Cells that the ignitions of a scene cross in all.
pub(crate) const MAX_IGNITED_CELLS: usize = 100_000;
/// Cells searched in finding all actors their first places. Each searches past those before it.
pub(crate) const MAX_CELLS_SEARCHED: usize = 5_000_000;
/// Cells along either side of the open ground that is made for actors without a map.
pub(crate) const MAX_OPEN_GROUND_SIDE: u32 = 2048;

/// Bytes in a save of `Fires`.
pub const MAX_SAVE_BYTES: usize = 64 << 20;
/// Effects and layers in it. A few bytes can stand for a layer.
#[cfg(feature = "serde")]
pub(crate) const MAX_SAVED_LAYERS: usize = 16_384;
/// Bytes in its flows, unpacked. A few bytes can stand for a large table.
#[cfg(feature = "serde")]
pub(crate) const MAX_SAVED_FLOW_BYTES: usize = 512 << 20;

/// Any length, speed, force or acceleration, in its SI unit.
pub const MAX_MAGNITUDE: f32 = 1e6;
/// Metres from the origin, along each axis.
pub const MAX_POSITION: f64 = 1e7;

/// Layers of fires that are in view in one frame, each live repeat counted.
pub(crate) const MAX_STREAMS: usize = 500_000;
/// The parts into which thinning splits those. Their table must fit a texture on default limits.
pub(crate) const MAX_RINGS: usize = 1_300_000;
/// Ticks of the longest life, summed over the moving fires in view, and over the carried fires.
pub(crate) const MAX_POSES: usize = 2_000_000;
/// Pixels that particles cover in one view, or for the splat the sums added to. A desktop GPU does
/// these in about a second, and its watchdog fires after two.
pub(crate) const MAX_FRAGMENTS: f64 = 4e10;
