//! The `export` module, and `compare`.

use std::{io::Write, path::Path};

use pyrelight::{
    Comparison, Diagnostic, Headless, Image, Result, Scene, Settings,
    export::{self, Alpha, Flipbook, Picture, Sheet},
};

implements!(Comparison { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Comparison { mean: f32, lit_mean: f32, heat_map: Image });

implements!(Alpha { Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, ThreadSafe, PanicSafe });
variants!(Alpha { Straight, Premultiplied });

implements!(Flipbook { Clone, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Flipbook {
    grid: [u32; 2], cell: [u32; 2], padding: u32, supersample: u32, period: Option<f64>,
    alpha: Alpha, linear: bool, keep_camera: bool, motion: bool,
});
functions!(<Flipbook> {
    fn check(it: &Flipbook) -> Result<()>;
    fn bake(
        it: &Flipbook,
        headless: &mut Headless,
        scene: &Scene,
        progress: impl FnMut(u32) -> Result<()>,
    ) -> Result<Sheet>;
});

implements!(Sheet { Clone, std::fmt::Debug, ThreadSafe, PanicSafe });
fields!(Sheet {
    picture: Picture, motion: Option<Image>, seconds: f64, looped: bool, warnings: Vec<Diagnostic>,
});
functions!(<Sheet> {
    fn sidecar(it: &Sheet, image: &str, motion: Option<&str>) -> String;
});

implements!(Picture { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
variants!(Picture { Display(Image), Linear(Image<f32>) });
functions!(<Picture> {
    fn encode(it: &Picture) -> Result<Vec<u8>>;
});

functions!(pyrelight {
    fn compare(a: &Image, b: &Image) -> Result<Comparison>;
});

functions!(export {
    fn to_8_bit(image: &Image<f32>, alpha: Alpha) -> Result<Image>;
    fn encode_apng(frames: &[Image], fps: f64) -> Result<Vec<u8>>;
    fn encode_gif(frames: &[Image], fps: f64) -> Result<Vec<u8>>;
    fn write_atomic(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()>;
    fn write_atomic_with(
        path: impl AsRef<Path>,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()>;
    fn check_writable(path: impl AsRef<Path>) -> Result<()>;
    fn make_periodic(settings: &mut Settings, seconds: f64, frames: u32) -> Result<()>;
    fn write_png(path: impl AsRef<Path>, image: &Image) -> Result<()>;
    fn encode_png(image: &Image) -> Result<Vec<u8>>;
    fn encode_exr(image: &Image<f32>) -> Result<Vec<u8>>;
});

// A limit may widen, but what it let through must still pass.
limit!(export::MAX_GIF_FPS: f64, >= 50.0);
