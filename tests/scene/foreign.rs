//! Other programs' files as scenes, and within them.

use pyrelight::{Scene, Source, import};

use crate::support::*;

const PEX: &str = r#"<particleEmitterConfig>
  <texture name="spark.png"/>
  <maxParticles value="100"/>
  <particleLifeSpan value="4.5"/>
  <startParticleSize value="16"/>
  <duration value="-1"/>
</particleEmitterConfig>"#;

fn tmx(effect: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="3" tilewidth="8" tileheight="8">
  <objectgroup id="1" name="things">
    <object id="1" type="fire" x="12" y="12">
      <properties><property name="effect" value="{effect}"/></properties><point/>
    </object>
  </objectgroup>
</map>"#
    )
}

#[test]
fn a_particle_designer_file_is_a_scene_and_an_effect() {
    let folder = Folder::new();
    folder.write("spark.png", include_bytes!("format1/spark.png"));
    let pex = folder.write("comet.PEX", PEX);
    let source = Source::open(&pex).unwrap();
    assert_eq!((source.path(), source.text()), (None, &*import::emitter(&pex).unwrap().toml));
    let edited = source.with_text(source.text().into());
    assert!(content(Scene::parse(&edited, &[])).contains("Image(16x16)"));

    let scene = folder.write("a.toml", "format = 1\n[[emitter]]\neffect = 'comet.pex'");
    assert!(content(Scene::open(scene)).contains("Image(16x16)"));
}

#[test]
fn a_tiled_map_places_fires_by_paths_from_its_own_folder() {
    let folder = Folder::new();
    folder.write("maps/fire.toml", format!("{LAYER}life = 6.5"));
    let map = folder.write("maps/yard.tmx", tmx("fire.toml"));
    let scene = folder.write("a.toml", "format = 1\nmap.file = 'maps/yard.tmx'");
    for path in [&map, &scene] {
        let scene = Scene::open(path).unwrap();
        assert_eq!((scene.grid().unwrap().width(), scene.time()), (4, 7.0));
    }
    folder.write("maps/yard.tmx", tmx("plum"));
    assert_says(Scene::open(scene), "did you mean `plume`?");
}

#[test]
fn a_tiled_map_in_json_is_not_taken_for_an_emitter() {
    let folder = Folder::new();
    let map = r#"{ "width": 5, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [] }"#;
    for name in ["yard.json", "yard.tmj"] {
        assert_eq!(Scene::open(folder.write(name, map)).unwrap().grid().unwrap().width(), 5);
    }
}

#[test]
fn a_wrong_property_is_blamed_on_its_object() {
    let folder = Folder::new();
    for (class, key, value) in [
        ("fire", "scale", "0"),
        ("fire", "effect", "torh"),
        ("fire", "prop", "brasier"),
        ("squad", "speed", "0"),
        ("monster", "sight", "-1"),
    ] {
        let property = format!("<properties><property name='{key}' value='{value}'/></properties>");
        let object = format!("<object id='7' type='{class}' x='8' y='8'>{property}</object>");
        let map = "<map width='4' height='4' tilewidth='16' tileheight='16'>";
        let path = folder.write("a.tmx", format!("{map}<objectgroup>{object}</objectgroup></map>"));
        let fault = crate::support::refusal(Scene::open(&path));
        assert!(fault.message.starts_with("object 7: "), "{fault}");
        assert_eq!((fault.file, fault.place), (Some(path), None));
    }
}
