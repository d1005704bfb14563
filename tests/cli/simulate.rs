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

#[test]
fn burns_are_a_row_each_and_need_no_gpu() {
    let folder = Folder::new();
    folder.write(
        "grass.toml",
        "format = 1\n[map]\nsize = [40, 40]\nfill = 'G'\nlegend.G.fuel = { spread = 2, burn = 6 }\n\
         [[ignition]]\ncell = [-3, 2]\ntime = 1\n",
    );
    folder.without_gpu("simulate grass.toml --time 6.1 --burn b.csv").exits(0);
    let text = folder.text("b.csv");
    assert!(text.starts_with("x,y,lit,out\n-3,2,1,7\n"), "{text}");
    let offsets = (-20..20).flat_map(|x| (-20..20).map(move |y| f64::from(x).hypot(y.into())));
    assert_eq!(text.lines().count() - 1, offsets.filter(|&metres| metres < 10.2).count());
    for line in text.lines().skip(1) {
        let row: Vec<f64> = line.split(',').map(|field| field.parse().unwrap()).collect();
        let lit = 1.0 + (row[0] + 3.0).hypot(row[1] - 2.0) / 2.0;
        assert!((row[2] - lit).abs() < 0.01 && (row[3] - lit - 6.0).abs() < 0.01, "{line}");
    }
    let bare = folder.without_gpu("simulate fire.toml --burn -").exits(0).says("has no fuel");
    assert_eq!(bare.stdout, "x,y,lit,out\n");
}

#[test]
fn a_map_is_simulated_without_its_pictures() {
    let folder = Folder::new();
    folder.write("tiles.png", "not a picture");
    folder.write(
        "field.tmx",
        r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1">
        <image source="tiles.png" width="8" height="8"/></tileset>
        <layer name="grass" width="3" height="1"><properties>
        <property name="spread" type="float" value="0.5"/><property name="burn" type="float" value="3"/>
        </properties><data encoding="csv">1,1,0</data></layer></map>"#,
    );
    folder.write("s.toml", "format = 1\nmap.file = 'field.tmx'\n[[ignition]]\ncell = [0, 0]\n");
    let run = folder.without_gpu("simulate s.toml --time 9 --burn -").exits(0);
    assert_eq!((&run.stdout[..], &run.stderr[..]), ("x,y,lit,out\n0,0,0,3\n1,0,2,5\n", ""));
    folder.without_gpu("check s.toml").says("tiles.png");
}

#[test]
fn a_walker_far_from_the_origin_takes_even_steps() {
    let folder = Folder::new();
    let walk =
        "[[squad]]\nstart = [-8000000, 3]\nfollowers = 0\nroute = [[-7999990, 3]]\npause = 0";
    folder.write("far.toml", format!("format = 1\n{walk}\nspeed = 3\n"));
    let text = folder.without_gpu("simulate far.toml --time 1 --actors -").exits(0).stdout;
    let x = |line| serde_json::from_str::<Value>(line).unwrap()["actors"][0]["x"].as_f64().unwrap();
    let places: Vec<_> = text.lines().skip(2).map(x).collect();
    assert_eq!(places.len(), 59);
    assert!(places.windows(2).all(|pair| (pair[1] - pair[0] - 0.05).abs() < 1e-4), "{places:?}");
}
