//! Models as people export them, and as they are damaged.

use std::{fs, path::Path};

use pyrelight::{Mesh, Scene};
use rand_pcg::{Pcg32, rand_core::Rng};

/// A quad of 2 m², with negative indices and no `.mtl` to be found.
const OBJ: &str =
    "mtllib gone.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nusemtl wood\nf -4 -3 -2 -1\nf 1 1 2\n";

fn vertices() -> Vec<u8> {
    let corners = [[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    bytemuck::cast_slice(&corners).into()
}

/// The same quad: a strip, twice, under nodes that move it.
fn gltf(uri: &str) -> String {
    format!(
        r#"{{ "asset": {{ "version": "2.0" }}, "scenes": [{{ "nodes": [0] }}],
        "nodes": [{{ "mesh": 0, "children": [1] }}, {{ "mesh": 0, "translation": [2, 0, 0], "scale": [-1, 1, 1] }}],
        "meshes": [{{ "primitives": [{{ "attributes": {{ "POSITION": 0 }}, "mode": 5 }}] }}],
        "accessors": [{{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }}],
        "bufferViews": [{{ "buffer": 0, "byteLength": 48 }}], "buffers": [{{ {uri} "byteLength": 48 }}] }}"#
    )
}

fn glb() -> Vec<u8> {
    let mut json = gltf("").into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |length: usize| (length as u32).to_le_bytes();
    [
        &b"glTF"[..],
        &word(2),
        &word(76 + json.len()),
        &word(json.len()),
        b"JSON",
        &json,
        &word(48),
        b"BIN\0",
        &vertices(),
    ]
    .concat()
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> pyrelight::Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my data.bin"), vertices()).unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    Mesh::open(folder.path().join(name))
}

#[test]
fn every_way_to_store_one_model_gives_the_same_surface() {
    let embedded = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAA";
    let utf16: Vec<u8> =
        format!("\u{feff}{OBJ}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("a.obj", OBJ.into()),
        ("windows.OBJ", format!("\u{feff}{}", OBJ.replace('\n', "\r\n")).into()),
        ("wide.obj", utf16),
        (
            "continued.obj",
            OBJ.replace("-3 -2", "-3 \\\n -2").replace("1 1 2", "1 1 2 # flat").into(),
        ),
        ("sloppy.obj", format!("vn -nan(ind) 0 0\nvt 0.5\nusemtl\n{OBJ}").into()),
        (
            "extended.gltf",
            gltf(r#""uri": "my data.bin","#)
                .replace(
                    r#"[0] }],"#,
                    r#"[0] }, { "name": "empty" }],
            "images": [{ "uri": "a.webp" }], "extensionsRequired": ["EXT_texture_webp"],
            "textures": [{ "extensions": { "EXT_texture_webp": { "source": 0 } } }],"#,
                )
                .into(),
        ),
        ("a.glb", glb()),
        ("a.gltf", gltf(r#""uri": "my%20data.bin","#).into()),
        ("marked.gltf", format!("\u{feff}{}", gltf(r#""uri": "MY DATA.bin","#)).into()),
        (
            "inside.gltf",
            gltf(&format!(r#""uri": "data:application/octet-stream;base64,{embedded}","#)).into(),
        ),
    ] {
        let mesh = read(name, bytes).unwrap();
        assert_eq!((mesh.area(), mesh.bounds()), (2.0, [[0.0; 3], [2.0, 1.0, 0.0]]), "{name}");
    }
}

#[test]
fn a_model_that_cannot_be_used_gets_its_file_and_the_cause() {
    let good = gltf(r#""uri": "my data.bin","#);
    let draco = r#"{ "extensionsRequired": ["KHR_draco_mesh_compression"], "asset""#;
    for (name, bytes, cause) in [
        ("points.obj", "v 0 0 0\nv 1 0 0\n".into(), "no triangles"),
        ("nan.obj", OBJ.replace("v 2 1 0", "v nan 1 0").into(), "must be three numbers"),
        ("comma.obj", OBJ.replace("v 2 1 0", "v 2,5 1 0").into(), ":4"),
        ("beyond.obj", OBJ.replace("f 1 1 2", "f 1 2 9").into(), "out of bounds"),
        ("lost.gltf", gltf(r#""uri": "lost.bin","#).into(), "`lost.bin` is missing"),
        ("remote.gltf", gltf(r#""uri": "https://example.invalid/a.bin","#).into(), "never fetched"),
        ("draco.gltf", good.replace(r#"{ "asset""#, draco).into(), "compressed with KHR_draco"),
        ("long.gltf", good.replace(r#""count": 4"#, r#""count": 5"#).into(), "past the end"),
        (
            "huge.gltf",
            good.replace(r#""count": 4"#, r#""count": 90000000"#).into(),
            "limit of 1000000",
        ),
        (
            "loop.gltf",
            good.replace(r#""mesh": 0, "children": [1]"#, r#""children": [0]"#).into(),
            "form a loop",
        ),
        ("cut.glb", glb()[..100].to_vec(), "cut short"),
        ("a.fbx", Vec::new(), "`.obj`"),
    ] {
        let message = read(name, bytes).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let (mut dice, mut refused) = (Pcg32::new(1, 1), 0);
    for (name, sound) in [("a.obj", OBJ.into()), ("a.glb", glb())] {
        for _ in 0..300 {
            let mut bytes: Vec<u8> = Vec::clone(&sound);
            let digits: Vec<_> = (0..bytes.len()).filter(|&i| bytes[i].is_ascii_digit()).collect();
            let [a, b, c] = [(); 3].map(|()| dice.next_u32() as usize);
            match c % 3 {
                0 => bytes[a % sound.len()] = b as u8,
                _ => bytes[digits[a % digits.len()]] = b'0' + (b % 10) as u8,
            }
            refused += usize::from(read(name, bytes).is_err());
        }
    }
    assert!((100..550).contains(&refused), "{refused}");
}

#[test]
fn a_bare_model_of_any_size_is_a_scene_and_a_blank_picture_is_no_shape() {
    let folder = tempfile::tempdir().unwrap();
    for size in ["0.02", "2", "2000"] {
        let path = folder.path().join("it's a \"door\".obj");
        fs::write(&path, format!("v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nf 1 2 3\n")).unwrap();
        assert_eq!(Scene::open(&path).unwrap().warnings(), [], "{size}");
    }
    fs::write(folder.path().join("a.fbx"), [0; 9]).unwrap();
    assert!(Scene::open(folder.path().join("a.fbx")).unwrap_err().to_string().contains("`.glb`"));
    let opaque = pyrelight::Image::new(2, 2, vec![[9, 9, 9, 255]; 4]).unwrap();
    pyrelight::export::write_png(folder.path().join("opaque.png"), &opaque).unwrap();
    let text = "format = 1\nemitter = [{ effect = 'e' }]\n[effect.e.l]\nshape = { kind = 'image', file = 'opaque.png' }";
    fs::write(folder.path().join("s.toml"), text).unwrap();
    let scene = Scene::open(folder.path().join("s.toml")).unwrap();
    assert!(scene.warnings()[0].to_string().contains("no transparency"));
    let blank = pyrelight::Image::new(2, 2, vec![[9, 9, 9, 0]; 4]).unwrap();
    fs::write(folder.path().join("blank.png"), pyrelight::export::encode_png(&blank).unwrap())
        .unwrap();
    let text =
        "format = 1\n[effect.e.l]\nshape = { kind = 'image', file = 'blank.png', size = [2, 1] }\n";
    fs::write(folder.path().join("s.toml"), text).unwrap();
    let message = Scene::open(folder.path().join("s.toml")).unwrap_err().to_string();
    assert!(message.contains("blank.png") && message.contains("is blank"), "{message}");
}

#[test]
#[ignore = "needs PYRELIGHT_CORPUS"]
fn real_models_open_and_an_obj_agrees_with_its_glb() {
    let models = Path::new(&std::env::var("PYRELIGHT_CORPUS").unwrap()).join("models");
    for name in ["kaykit/table_medium.obj", "kaykit/wall_doorway.glb", "kenney/grass-trees.glb"] {
        assert_eq!(Scene::open(models.join(name)).unwrap().warnings(), []);
    }
    let [obj, glb] = ["obj", "gltf.glb"]
        .map(|kind| Mesh::open(models.join(format!("kaykit/barrel_small.{kind}"))).unwrap());
    assert!((obj.area() / glb.area() - 1.0).abs() < 1e-3);
    let corners = obj.bounds().into_iter().flatten().zip(glb.bounds().into_iter().flatten());
    assert!(corners.into_iter().all(|(a, b)| (a - b).abs() < 1e-3));
}
