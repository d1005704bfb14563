//! Saving `Fires`, and loading sound and damaged saves. `rollback.rs` plays on from saves.

use pyrelight::{
    Emitter, FireId, Fires, Settings,
    effect::{Effect, Event},
    limits::MAX_SAVE_BYTES,
};

use crate::{
    rollback::meddle,
    support::{Dice, FLAME, Sketch, gpu, open, world_at},
};

/// The magic word, the version and the checksum.
const HEADER: usize = 16;

fn reloaded(fires: &Fires) -> Fires {
    Fires::from_bytes(&fires.to_bytes().unwrap()).unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    Fires::from_bytes(bytes).unwrap_err().to_string()
}

/// A few fires, with some history of every kind.
fn played(seed: u64) -> Fires {
    let sketch = Sketch::new(FLAME).layer("rate = 300; inherit = 0.5").emitter(
        "path = [{ time = 0 }, { time = 2, position = [1, 0, 0] }]; smooth = true; \
         time_scale = { keys = [{ time = 0, value = 1 }, { time = 3, value = 0.5 }] }",
    );
    let (mut fires, mut dice) = (sketch.at(0.0).fires().clone(), Dice::new(seed));
    let emitter = fires.get(fires.ids().next().unwrap()).unwrap().clone();
    for frame in 0..40 {
        fires.set_time(f64::from(frame) / 30.0).unwrap();
        meddle(&mut fires, &mut dice, &emitter);
    }
    fires
}

#[test]
fn every_kind_of_effect_and_emitter_comes_back_equal() {
    let every_key = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scene/format1.toml");
    let textured = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scene/format1/files.toml");
    for name in ["camp", "explosion", "flamethrower", "oil-fire", "paper", every_key, textured] {
        let world = world_at(&open(name, &[]), 1.0);
        let (fires, loaded) = (world.fires(), reloaded(world.fires()));
        assert_eq!((loaded.time(), loaded.settings()), (1.0, fires.settings()));
        assert!(loaded.ids().eq(fires.ids()), "{name}");
        assert!(fires.ids().all(|id| loaded.get(id) == fires.get(id)), "{name}");
        assert!(loaded.to_bytes().unwrap() == fires.to_bytes().unwrap(), "{name}");
    }
}

/// `format1.save` is frozen: the scene `fireball` as its debris flies.
#[test]
fn a_save_of_the_first_format_still_loads() {
    let fires = Fires::from_bytes(include_bytes!("format1.save")).unwrap();
    let [_, flight, impact] = fires.ids().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((fires.time(), fires.position(flight)), (2.0, Some([2.7, 1.6, 0.0])));
    let layers = &fires.get(impact).unwrap().effect.layers;
    let parent = layers.last().unwrap().parent.as_ref().unwrap();
    assert_eq!((layers.len(), parent.layer.as_str(), parent.on), (5, "debris", Event::Hit));
    assert!(fires.heat_at([2.6, 1.8, 0.0]).is_some() && fires.heat_at([3.6, 1.6, 0.0]).is_none());
}

#[test]
fn an_effect_is_stored_once_and_a_built_in_flow_by_name() {
    let size = |count: u32| {
        let mut fires = Fires::new(Settings::default()).unwrap();
        for _ in 0..count {
            // Each is an equal copy at an address of its own.
            let effect = Effect::clone(&Effect::builtin("oil-fire").unwrap());
            fires.spawn(Emitter::new(effect, [0.0; 3])).unwrap();
        }
        fires.to_bytes().unwrap().len()
    };
    let [one, many] = [1, 101].map(size);
    println!("one oil fire: {one} bytes; each more: {}", (many - one) / 100);
    assert!(one < 8000 && many - one < 100 * 200);
}

#[test]
fn handles_hold_across_a_save_and_are_not_given_out_again() {
    let mut fires = Fires::new(Settings::default()).unwrap();
    let torch = Emitter::new(Effect::builtin("torch").unwrap(), [1.0, 2.0, 3.0]);
    let [kept, removed] = [(); 2].map(|()| fires.spawn(torch.clone()).unwrap());
    fires.remove(removed);
    let bytes = postcard::to_allocvec(&(&fires, kept)).unwrap();
    let (mut loaded, handle): (Fires, FireId) = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(loaded.position(handle), Some([1.0, 2.0, 3.0]));
    assert!(loaded.spawn(torch).unwrap() > removed);
}

#[test]
fn json_keeps_every_bit_and_names_the_fault() {
    let fires = played(1);
    let json = serde_json::to_value(&fires).unwrap();
    let loaded: Fires = serde_json::from_str(&json.to_string()).unwrap();
    assert!(loaded.to_bytes().unwrap() == fires.to_bytes().unwrap());
    for (key, cause) in [("version", "saved in format 2"), ("checksum", "checksum is wrong")] {
        let mut json = json.clone();
        json[key] = 2.into();
        let error = serde_json::from_str::<Fires>(&json.to_string()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_save_that_is_cut_flipped_newer_or_too_large_is_refused() {
    let mut bytes = played(2).to_bytes().unwrap();
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1 << (index % 8);
        assert!(Fires::from_bytes(&bytes[..index]).is_err(), "cut at {index}");
        assert!(Fires::from_bytes(&flipped).is_err(), "flipped at {index}");
    }
    assert!(refusal(b"format = 1").contains("PYRESAVE"));
    bytes.resize(HEADER + MAX_SAVE_BYTES + 1, 0);
    assert!(refusal(&bytes).contains("above the limit"));
    bytes[8] = 2;
    assert!(refusal(&bytes).contains("saved in format 2"));
}

#[test]
fn a_changed_save_with_a_right_checksum_is_refused_or_plays() {
    let (mut gpu, mut refused, mut loads) = (gpu(), 0, 0);
    for seed in 0..8 {
        let (mut dice, fires) = (Dice::new(seed), played(seed));
        let (sound, emitter) = (fires.to_bytes().unwrap(), fires.get(fires.ids().next().unwrap()));
        for _ in 0..50 {
            let mut bytes = sound.clone();
            for _ in 0..=dice.below(2) {
                let index = HEADER + dice.below(bytes.len() - HEADER);
                let old = bytes[index];
                bytes[index] = dice.pick(&[0, 1, 0x7f, 0xff, old.wrapping_add(1), old ^ 0x40]);
            }
            let checksum = crc32fast::hash(&bytes[HEADER..]);
            bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
            let Ok(mut loaded) = Fires::from_bytes(&bytes) else {
                refused += 1;
                continue;
            };
            loads += 1;
            for _ in 0..2 {
                assert!(gpu.renderer().lights(&loaded).iter().all(|it| it.power.is_finite()));
                gpu.renderer().bounds(&loaded);
                let heat = loaded.heat_within([0.0; 3], 1.0);
                assert!(heat.is_none_or(|heat| (0.0..=1.0).contains(&heat.level)));
                loaded.set_time(loaded.time() + 0.1).unwrap();
                meddle(&mut loaded, &mut dice, emitter.unwrap());
            }
        }
    }
    assert!(refused > 60 && loads > 60, "{refused} refused, {loads} loaded");
}

#[test]
fn loading_a_save_replays_only_the_fire_that_differs() {
    let (mut gpu, mut world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let id = world.fires().ids().next().unwrap();
    let before = gpu.list(&world);
    *world.fires_mut() = reloaded(world.fires());
    assert_eq!(gpu.stats(&world).ticks, 0);

    let saved = world.fires().to_bytes().unwrap();
    world.fires_mut().set_strength(id, 0.1).unwrap();
    world.seek(1.1).unwrap();
    gpu.list(&world);
    *world.fires_mut() = Fires::from_bytes(&saved).unwrap();
    world.seek(1.1).unwrap();
    assert!(gpu.stats(&world).ticks <= 7);
    world.seek(1.0).unwrap();
    assert!(gpu.list(&world) == before);
}
