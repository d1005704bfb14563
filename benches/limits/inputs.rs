//! Files that are large in one way each.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use pyrelight::{
    Image,
    export::{encode_png, write_png},
};

use crate::support::Result;

/// Writes files of some size into a folder, and returns the one to open.
pub type Input = fn(&Path, u32) -> Result<PathBuf>;

/// Each with a size that a large job has.
pub const GROWING: &[(&str, Input, u32)] = &[
    ("`[[emitter]]` tables", emitters, 10_000),
    ("Layers", layers, 100),
    ("`rate`", |folder, rate| fire(folder, "time = 2", &format!("rate = {rate}")), 100_000),
    ("`life`, in s", long_lived, 6),
    ("`tick_rate`", |folder, rate| fire(folder, &format!("tick_rate = {rate}"), ""), 48),
    ("Time sought, in s", |folder, time| fire(folder, &format!("time = {time}"), ""), 100_000),
    ("The same with a squad", patrol, 1000),
    ("Actors", actors, 10_000),
    ("Cells of a `.map`", map, 1_000_000),
    ("Cells of a compressed `.tmx`", tiled, 1_000_000),
    ("Pixels of a texture", texture, 1_000_000),
    ("Pixels embedded in an emitter", embedded, 1_000_000),
    ("Triangles of a burning model", model, 90_000),
    ("`[[collider]]` tables", colliders, 6_000),
    ("Cells of fuel, all burnt", fuel, 100_000),
    ("Frames of a solved flow", flow, 12),
];

/// Each with a size past its limit.
pub const REFUSED: &[(&str, Input, u32)] = &[
    ("A file of 200 MB", |folder, n| write(folder, "a.toml", &"#".repeat(n as usize)), 200_000_000),
    ("TOML of 120 MB", |folder, n| write(folder, "a.toml", &"#".repeat(n as usize)), 120_000_000),
    ("Lists nested 1,000,000 deep", nested, 1_000_000),
    ("100,001 `[[emitter]]` tables", emitters, 100_001),
    ("1,100 layers", layers, 1100),
    ("100,008 actors", actors, 100_008),
    ("50,000 monsters on 100 neighbouring cells", horde, 50_000),
    ("A `.map` 9,000 cells a side", map, 81_000_000),
    ("A texture 9,000 pixels a side", texture, 81_000_000),
    ("A `.tmx` of 36,000,000 cells", tiled, 36_000_000),
    ("A `.tmx` of 30,000,000 elements", elements, 30_000_000),
    ("A `.tmx` whose data unfolds to 1 GB", tiled_bomb, 1_000_000_000),
    ("A model of 1,200,000 triangles", model, 1_200_000),
    ("70,000 `[[collider]]` tables", colliders, 70_000),
    ("A flow of 1,000 frames", flow, 1000),
];

fn write(folder: &Path, name: &str, text: &str) -> Result<PathBuf> {
    fs::write(folder.join(name), text)?;
    Ok(folder.join(name))
}

fn scene(folder: &Path, text: &str) -> Result<PathBuf> {
    write(folder, "scene.toml", &format!("format = 1\n{text}"))
}

fn repeated(count: u32, text: impl Fn(u32) -> String) -> String {
    (0..count).map(text).collect()
}

/// One layer of 10,000 particles, but for `key`.
fn fire(folder: &Path, top: &str, key: &str) -> Result<PathBuf> {
    let rate = if key.starts_with("rate") { "" } else { "rate = 10_000" };
    let layer = format!("[effect.e.a]\nsize = 0.02\nspeed = 0.1\ndrag = 0.1\n{rate}\n{key}");
    scene(folder, &format!("{top}\ndetail.lod = false\n[[emitter]]\neffect = 'e'\n{layer}"))
}

/// As many particles whatever their life, so that only the ticks to replay grow.
fn long_lived(folder: &Path, seconds: u32) -> Result<PathBuf> {
    let keys = format!("rate = {}\nlife = {seconds}", 600_000 / seconds);
    fire(folder, "time = 99", &keys)
}

fn emitters(folder: &Path, count: u32) -> Result<PathBuf> {
    let emitter =
        |n| format!("[[emitter]]\neffect = 'e'\nposition = [{}, 0, -{}]\n", n % 99, n / 99);
    scene(folder, &(repeated(count, emitter) + "[effect.e.a]\nrate = 10"))
}

fn layers(folder: &Path, count: u32) -> Result<PathBuf> {
    let effect = |effect| {
        let layers = repeated(10, |layer| format!("[effect.e{effect}.l{layer}]\nrate = 100\n"));
        format!("[[emitter]]\neffect = 'e{effect}'\n{layers}")
    };
    scene(folder, &repeated(count / 10, effect))
}

fn nested(folder: &Path, depth: u32) -> Result<PathBuf> {
    scene(folder, &format!("wind = {}", "[".repeat(depth as usize)))
}

fn patrol(folder: &Path, time: u32) -> Result<PathBuf> {
    scene(folder, &format!("time = {time}\n[[squad]]\nfollowers = 7\nroute = [[20, 0], [0, 9]]"))
}

fn actors(folder: &Path, count: u32) -> Result<PathBuf> {
    let row = (count / 8).isqrt();
    let squad =
        |n| format!("[[squad]]\nfollowers = 7\nstart = [{}, {}]\n", n % row * 8, n / row * 8);
    scene(folder, &repeated(count / 8, squad))
}

fn horde(folder: &Path, count: u32) -> Result<PathBuf> {
    let monster = |n| format!("[[monster]]\nstart = [{}, {}]\n", n % 10, n / 10 % 10);
    scene(folder, &("map.size = [400, 400]\n".to_owned() + &repeated(count, monster)))
}

fn map(folder: &Path, cells: u32) -> Result<PathBuf> {
    let side = cells.isqrt() as usize;
    let rows = (".".repeat(side) + "\n").repeat(side);
    write(folder, "open.map", &format!("type octile\nheight {side}\nwidth {side}\nmap\n{rows}"))
}

fn gzip_base64(bytes: &[u8]) -> Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes)?;
    Ok(STANDARD.encode(encoder.finish()?))
}

fn grey(pixels: u32) -> Result<Image> {
    let side = pixels.isqrt();
    Ok(Image::new(side, side, vec![[128; 4]; (side * side) as usize])?)
}

fn tiled_map(folder: &Path, side: u32, data: &[u8]) -> Result<PathBuf> {
    write_png(folder.join("tile.png"), &grey(64)?)?;
    let (size, tile) = (format!("width='{side}' height='{side}'"), "tilewidth='8' tileheight='8'");
    let tileset = format!("<tileset firstgid='1' {tile}><image source='tile.png'/></tileset>");
    let data = format!("<data encoding='base64' compression='gzip'>{}</data>", gzip_base64(data)?);
    let layer = format!("<layer {size}>{data}</layer>");
    write(folder, "town.tmx", &format!("<map {size} {tile}>{tileset}{layer}</map>"))
}

fn tiled(folder: &Path, cells: u32) -> Result<PathBuf> {
    let side = cells.isqrt();
    tiled_map(folder, side, &[1, 0, 0, 0].repeat((side * side) as usize))
}

fn tiled_bomb(folder: &Path, bytes: u32) -> Result<PathBuf> {
    tiled_map(folder, 5000, &vec![0; bytes as usize])
}

fn elements(folder: &Path, count: u32) -> Result<PathBuf> {
    write(folder, "town.tmx", &format!("<map>{}</map>", "<a/>".repeat(count as usize)))
}

fn texture(folder: &Path, pixels: u32) -> Result<PathBuf> {
    write_png(folder.join("puff.png"), &grey(pixels)?)?;
    fire(folder, "", "texture = 'puff.png'")
}

fn embedded(folder: &Path, pixels: u32) -> Result<PathBuf> {
    let data = gzip_base64(&encode_png(&grey(pixels)?)?)?;
    let keys = r#""maxParticles": 9, "particleLifespan": 1, "startParticleSize": 9"#;
    write(folder, "jet.json", &format!(r#"{{{keys}, "textureImageData": "{data}"}}"#))
}

/// An upright square.
fn model(folder: &Path, triangles: u32) -> Result<PathBuf> {
    let side = (triangles / 2).isqrt();
    let share = |n: u32| n as f32 / side as f32;
    let vertex = |n| format!("v {} {} 0\n", share(n % (side + 1)), share(n / (side + 1)));
    let face = |cell| {
        let first = cell + cell / side + 1;
        format!("f {first} {} {} {}\n", first + 1, first + side + 2, first + side + 1)
    };
    write(folder, "door.obj", &(repeated((side + 1).pow(2), vertex) + &repeated(side * side, face)))
}

fn colliders(folder: &Path, count: u32) -> Result<PathBuf> {
    let collider = |n| format!("[[collider]]\nposition = [{}, 1, -{}]\n", n % 250 * 2, n / 250 * 2);
    fire(folder, "", &repeated(count, collider))
}

fn fuel(folder: &Path, cells: u32) -> Result<PathBuf> {
    let side = cells.isqrt();
    let map =
        format!("size = [{side}, {side}]\nfill = 'G'\nlegend.G.fuel = {{ spread = 10, burn = 1 }}");
    scene(folder, &format!("time = 100\n[map]\n{map}\n[[ignition]]\ncell = [0, 0]"))
}

fn flow(folder: &Path, frames: u32) -> Result<PathBuf> {
    let seconds = f64::from(frames) / 20.0;
    let flow =
        format!("[flow.f]\ncells = 16\nframe_rate = 20\nwarm_up = 0\nduration = {seconds:?}");
    fire(folder, "", &format!("flow.table = 'f'\n{flow}"))
}
