//! Errors, images, cameras and limits.

use std::{
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use pyrelight::{Camera, Diagnostic, Error, Image, Place, Result, Viewpoint, limits};

implements!(Viewpoint { Clone, Copy, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Viewpoint {
    position: [f64; 3], target: [f64; 3], fov: f32, ortho: Option<f32>, oblique: f32,
});

implements!(Camera { Clone, Copy, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
functions!(<Camera> {
    fn new(view: [[f32; 4]; 4], projection: [[f32; 4]; 4], size: [u32; 2]) -> Camera;
    fn from_viewpoint(viewpoint: &Viewpoint, size: [u32; 2]) -> Camera;
    fn size(it: &Camera) -> [u32; 2];
    fn project(it: &Camera, point: [f64; 3]) -> Option<[f32; 2]>;
    fn ground_at(it: &Camera, pixel: [f32; 2]) -> Option<[f64; 3]>;
});

implements!(Error { std::fmt::Debug, std::error::Error, From<Diagnostic>, ThreadSafe });
variants!(Error {
    Input(Box<Diagnostic>), Io { path: PathBuf, source: io::Error }, NoAdapter { message: String },
    Gpu { message: String },
});
functions!(<Error> {
    fn invalid(message: impl Into<String>) -> Error;
    fn io(path: impl Into<PathBuf>, source: io::Error) -> Error;
    fn no_adapter(message: impl Into<String>) -> Error;
    fn gpu(message: impl Into<String>) -> Error;
});

implements!(Diagnostic {
    Clone, std::fmt::Debug, PartialEq, std::fmt::Display, ThreadSafe, PanicSafe,
});
fields!(Diagnostic {
    message: String, help: Option<String>, file: Option<PathBuf>, place: Option<Place>,
});
functions!(<Diagnostic> {
    fn new(message: impl Into<String>) -> Diagnostic;
    fn with_help(it: Diagnostic, help: impl Into<String>) -> Diagnostic;
    fn in_file(it: Diagnostic, file: impl AsRef<Path>) -> Diagnostic;
    fn at(it: Diagnostic, source: &str, span: Range<usize>) -> Diagnostic;
    fn at_line(it: Diagnostic, source: &str, line: usize, column: usize) -> Diagnostic;
});

implements!(Place { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Place { line: usize, column: usize, text: String, span: Range<usize> });

implements!(Image { Clone, PartialEq, std::fmt::Debug, ThreadSafe, PanicSafe });
functions!(<Image> {
    fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Result<Image>;
    fn width(it: &Image) -> u32;
    fn height(it: &Image) -> u32;
    fn pixels(it: &Image) -> &[[u8; 4]];
    fn pixels_mut(it: &mut Image) -> &mut [[u8; 4]];
    fn open(path: impl AsRef<Path>) -> Result<Image>;
    fn decode_png(bytes: &[u8]) -> Result<Image>;
});

implements!(Image<f32> { Clone, PartialEq, std::fmt::Debug, ThreadSafe, PanicSafe });
functions!(<Image<f32>> {
    fn new(width: u32, height: u32, pixels: Vec<[f32; 4]>) -> Result<Image<f32>>;
    fn width(it: &Image<f32>) -> u32;
    fn height(it: &Image<f32>) -> u32;
    fn pixels(it: &Image<f32>) -> &[[f32; 4]];
    fn pixels_mut(it: &mut Image<f32>) -> &mut [[f32; 4]];
});

functions!(pyrelight {
    fn read_text(path: impl AsRef<Path>) -> Result<String>;
});

// A limit may widen, but what it let through must still pass.
limit!(limits::MAX_FILE_BYTES: u64, >= 128 << 20);
limit!(limits::MAX_SCENE_BYTES: usize, >= 8 << 20);
limit!(limits::MAX_SCENE_VALUES: usize, >= 1_200_000);
limit!(limits::MAX_SCENE_TABLES: usize, >= 250_000);
limit!(limits::MAX_IMAGE_SIDE: u32, >= 8192);
limit!(limits::MAX_LIFE: f32, >= 60.0);
limit!(limits::MIN_TICK_RATE: f64, <= 1.0);
limit!(limits::MAX_TICK_RATE: f64, >= 480.0);
limit!(limits::MAX_RATE: f32, >= 1e8);
limit!(limits::MAX_BURST: f32, >= 1.6e7);
limit!(limits::MAX_BUDGET: u32, >= 32_000_000);
limit!(limits::MAX_TIME: f64, >= 1e6);
limit!(limits::MIN_REPEAT: f64, <= 0.05);
limit!(limits::MAX_REPEATS_ALIVE: u32, >= 64);
limit!(limits::MAX_EMITTERS: usize, >= 100_000);
limit!(limits::MAX_LAYERS: usize, >= 32);
limit!(limits::MAX_SCENE_LAYERS: usize, >= 1024);
limit!(limits::MAX_KEYS: usize, >= 8);
limit!(limits::MAX_WAYPOINTS: usize, >= 1_000_000);
limit!(limits::MAX_ACTORS: usize, >= 100_000);
limit!(limits::MAX_MAGNITUDE: f32, >= 1e6);
limit!(limits::MAX_POSITION: f64, >= 1e7);

/// `Result` has Pyrelight's error by default, and takes another.
const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |it| it;
const _: fn(Result<u8, ()>) -> std::result::Result<u8, ()> = |it| it;

/// `Image` has 8 bits by default, and asks nothing of another type of sample.
const _: fn(Image) -> Image<u8> = |it| it;
fn any_sample<T>(pixels: Vec<[T; 4]>) -> Result<Image<T>> {
    Image::new(1, 1, pixels)
}
