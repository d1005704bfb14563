use serde_json::Value;

use crate::support::{FIRE, Folder};

#[test]
fn particles_are_a_row_each_in_world_space() {
    let folder = Folder::new();
    folder.ok("simulate fire.toml --time 2 --particles p.csv --stats s.json --set emitter.0.position=[100,0,0]");
    let text = folder.text("p.csv");
    let mut lines = text.lines();
    assert_eq!(
        lines.next(),
        Some("id,emitter,layer,age,life,x,y,z,vx,vy,vz,size,r,g,b,alpha,weight")
    );
    let rows: Vec<Vec<_>> = lines.map(|line| line.split(',').collect()).collect();
    assert!((270..=305).contains(&rows.len()), "{} rows", rows.len());
    assert_eq!(folder.json("s.json")["alive"], rows.len());
    for row in rows {
        let number = |column: usize| row[column].parse::<f64>().unwrap();
        assert!(row.len() == 17 && ["flame", "smoke"].contains(&row[2]), "{row:?}");
        assert!(number(3) <= number(4) && (number(5) - 100.0).abs() < 1.0, "{row:?}");
        assert_eq!(number(16), 1.0);
    }
}

#[test]
fn a_layer_name_stays_text() {
    let folder = Folder::new();
    let odd = FIRE.replace("fire.flame", r#"fire."=1+1""#).replace("fire.smoke", r#"fire.'a,"b"'"#);
    folder.write("odd.toml", odd);
    let csv = folder.ok("simulate odd.toml --particles -").stdout;
    assert!(csv.contains(r#",0,"'=1+1","#) && csv.contains(r#",0,"a,""b""","#), "{csv}");
}

#[test]
fn actors_are_a_line_a_tick_and_need_no_gpu() {
    let folder = Folder::new();
    folder.write(
        "walk.toml",
        "format = 1\ntick_rate = 100\n[map]\nfile = \"yard.map\"\n\
         [[squad]]\nstart = [0, 0]\nfollowers = 2\nroute = [[5, 0]]\nspeed = 10\npause = 0\n",
    );
    folder.without_gpu("simulate walk.toml --time 1.13 --actors a.jsonl").exits(0);
    let text = folder.text("a.jsonl");
    let first = r#"{"tick": 0, "actors": [{"id": 0, "role": "leader", "cell": [0, 0], "x": 0.0, "y": 0.0}, "#;
    assert!(text.starts_with(first), "{text}");
    let ticks: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(ticks.len(), 114);
    assert!(ticks.iter().enumerate().all(|(number, tick)| tick["tick"] == number));
    let x = |tick: usize| ticks[tick]["actors"][0]["x"].as_f64().unwrap();
    assert!((10..40).all(|tick| (x(tick + 1) - x(tick) - 0.1).abs() < 1e-3));
    assert_eq!(ticks[113]["actors"][0]["cell"], serde_json::json!([5, 0]));
    assert_eq!(ticks[113]["actors"][2]["role"], "follower");
}
