//! Scenes, worlds and the `import` module.

use std::path::{Path, PathBuf};

use pyrelight::{
    Camera, Diagnostic, Fires, Image, Post, Result, Scene, Settings, Source, Viewpoint, World,
    grid::{Cell, Grid},
    import::{self, Imported, Options},
    squad::Crowd,
};

implements!(Scene { Clone, std::fmt::Debug, ThreadSafe, PanicSafe });
const _: &str = Scene::DEFAULT;
functions!(<Scene> {
    fn open(name_or_path: impl AsRef<Path>) -> Result<Scene>;
    fn parse(source: &Source, overrides: &[String]) -> Result<Scene>;
    fn builtins() -> impl Iterator<Item = (&'static str, &'static str)>;
    fn schema() -> String;
    fn name(it: &Scene) -> &str;
    fn time(it: &Scene) -> f64;
    fn settings(it: &Scene) -> &Settings;
    fn settings_mut(it: &mut Scene) -> &mut Settings;
    fn post(it: &Scene) -> &Post;
    fn post_mut(it: &mut Scene) -> &mut Post;
    fn files(it: &Scene) -> &[PathBuf];
    fn warnings(it: &Scene) -> &[Diagnostic];
    fn grid(it: &Scene) -> Option<&Grid>;
});

implements!(Source { Clone, std::fmt::Debug, ThreadSafe, PanicSafe });
functions!(<Source> {
    fn new(name: impl Into<String>, text: impl Into<String>) -> Source;
    fn builtin(name: &str) -> Result<Source>;
    fn open(name_or_path: impl AsRef<Path>) -> Result<Source>;
    fn name(it: &Source) -> &str;
    fn text(it: &Source) -> &str;
    fn path(it: &Source) -> Option<&Path>;
    fn folder(it: &Source) -> &Path;
    fn with_text(it: &Source, text: String) -> Source;
});

implements!(World { Clone, ThreadSafe, PanicSafe });
functions!(<World> {
    fn new(scene: &Scene) -> Result<World>;
    fn seek(it: &mut World, time: f64) -> Result<()>;
    fn time(it: &World) -> f64;
    fn scene(it: &World) -> &Scene;
    fn fires(it: &World) -> &Fires;
    fn fires_mut(it: &mut World) -> &mut Fires;
    fn crowd(it: &World) -> Option<&Crowd>;
    fn send_leader(it: &mut World, squad: usize, goal: Cell) -> Result<()>;
    fn viewpoint(it: &World) -> Viewpoint;
    fn set_viewpoint(it: &mut World, viewpoint: Option<Viewpoint>);
    fn camera(it: &World, size: [u32; 2]) -> Camera;
    fn overlays(it: &World) -> bool;
    fn set_overlays(it: &mut World, overlays: bool);
});

implements!(Imported { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Imported {
    toml: String, texture: Option<(String, Image)>, texture_file: Option<PathBuf>,
    warnings: Vec<Diagnostic>,
});

implements!(Options { Clone, std::fmt::Debug, Default, PartialEq, ThreadSafe, PanicSafe });
fields!(Options { y_down: Option<bool>, texture_name: Option<String> });

functions!(import {
    fn emitter(path: &Path) -> Result<Imported>;
    fn emitter_with(path: &Path, options: &Options) -> Result<Imported>;
});
