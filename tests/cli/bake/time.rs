use super::{BAKE, cells};
use crate::support::{Folder, distance};

#[test]
fn a_stretch_shows_what_render_does_at_those_times() {
    let folder = Folder::new();
    let plain = "--padding 0 --keep-camera --alpha premultiplied";
    folder
        .ok(&format!("{BAKE} -o f.png --grid 2x2 --from 0.2 --to 1 {plain}"))
        .says("once at 5.00");
    let (cells, sidecar) = (cells(&folder.image("f.png")), folder.json("f.json"));
    for (index, time) in [(0, 0.2), (3, 0.8)] {
        folder.ok(&format!(
            "render fire.toml --size 48x48 --time {time} --alpha premultiplied -o d.png"
        ));
        let [same, other] = [index, 1].map(|cell| distance(&cells[cell], &folder.image("d.png")));
        assert!(same * 100 < other, "{same} against {other}");
        let written = sidecar["frames"][format!("fire_{index:04}")]["time"].as_f64().unwrap();
        assert!((written - time).abs() < 1e-9, "{written}");
    }
}

#[test]
fn retiming_spends_cells_on_the_blast_and_keeps_the_length() {
    let folder = Folder::new();
    folder.write(
        "blast.toml",
        "format = 1\n[[emitter]]\neffect = 'e'\n[effect.e.puff]\nburst = 300\nlife = 4\n\
         shape = { kind = 'sphere', radius = 0.1 }\nspeed = 5\ndrag = 5\nsize = 0.4\nalpha = 0.1",
    );
    let [even, retimed] = ["", "--retime"].map(|flag| {
        folder.ok(&format!(
            "bake blast.toml --size 48x48 --grid 4x4 --to 3.5 -o f.png --alpha premultiplied {flag}"
        ));
        let cells = cells(&folder.image("f.png"));
        cells.windows(2).map(|pair| distance(&pair[0], &pair[1])).max().unwrap()
    });
    assert!(retimed * 3 < even * 2, "the largest step is {retimed}, against {even}");
    let sidecar = folder.json("f.json");
    let frames = sidecar["frames"].as_object().unwrap().values();
    let durations: Vec<_> = frames.map(|frame| frame["duration"].as_u64().unwrap()).collect();
    assert!(durations.iter().sum::<u64>().abs_diff(3500) <= 8, "{durations:?}");
    assert!(durations[..8].iter().sum::<u64>() < 700, "{durations:?}");
}

#[test]
fn a_one_shot_lasts_as_long_as_its_own_clock_makes_it() {
    let folder = Folder::new();
    folder.write(
        "puff.toml",
        "format = 1\n[[emitter]]\neffect = 'e'\n[effect.e.a]\nburst = 9\nlife = 1",
    );
    for (keys, seconds) in [
        ("start=3", 1.0),
        ("time_scale=0.5", 2.0),
        ("froude=true --set emitter.0.scale=9", 3.0),
        ("time_scale={keys=[{time=0,value=1},{time=1,value=3}]}", 0.618),
    ] {
        folder
            .ok(&format!("bake puff.toml --size 16x16 --grid 2x2 -o f.png --set emitter.0.{keys}"));
        let fps = folder.json("f.json")["meta"]["fps"].as_f64().unwrap();
        assert!((4.0 / fps - seconds).abs() < 0.01, "{keys}: {fps}");
    }
}
