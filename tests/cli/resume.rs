//! `render --resume` keeps only frames that it would have drawn itself.

use std::fs;

use crate::support::Folder;

const RENDER: &str = "render fire.toml --size 48x64 -o out --frames 30..36";
/// Each kind of frame, and the flag that asks for it.
const FORMATS: [(&str, &str); 2] = [("png", ""), ("exr", "--exr")];

fn frames(folder: &Folder) -> Vec<Vec<u8>> {
    folder.names("out").iter().map(|name| folder.bytes(&format!("out/{name}"))).collect()
}

#[test]
fn missing_empty_and_cut_frames_are_drawn_and_no_others() {
    for (extension, flag) in FORMATS {
        let (folder, line) = (Folder::new(), format!("{RENDER} {flag} --resume"));
        folder.ok(&line).says("6 of 6");
        let whole = frames(&folder);
        let name = |index: usize| format!("out/000{}.{extension}", 30 + index);
        fs::remove_file(folder.path(&name(0))).unwrap();
        folder.write(&name(1), "");
        folder.write(&name(2), &whole[2][..whole[2].len() / 2]);
        folder.write(&name(3), &whole[3][..whole[3].len() - 1]);
        folder.write(&name(4), "not a picture");
        folder.ok(&line).says("and 3 more are empty or damaged").says("5 of 6");
        assert!(frames(&folder) == whole, "{extension}");
        assert!(!folder.ok(&line).says("every frame is already").stderr.contains("warning"));
    }
}

#[test]
fn frames_of_another_scene_or_size_are_refused_and_left_alone() {
    for (_, flag) in FORMATS {
        let (folder, line) = (Folder::new(), format!("{RENDER} {flag} --resume"));
        folder.ok(&line);
        let before = frames(&folder);
        for other in ["--seed 9", "--fps 20"] {
            folder.run(&format!("{line} {other}")).exits(2).says("another scene");
        }
        folder.without_gpu(&line.replace("48x64", "64x48")).exits(2).says("48x64");
        folder.ok(&format!("{line} --set post.exposure=1.02")).says("differs slightly");
        assert!(frames(&folder) == before);
    }
}

#[test]
fn a_half_replaced_sequence_is_noticed() {
    let folder = Folder::new();
    folder.ok(RENDER);
    folder.ok(&format!("{} --seed 9", RENDER.replace("30..36", "30..35")));
    folder.run(&format!("{RENDER} --seed 9 --resume")).exits(2).says("00035.png");
}

#[test]
fn with_no_frame_missing_it_still_writes_stats_and_needs_no_adapter() {
    let (folder, line) = (Folder::new(), format!("{RENDER} --resume"));
    folder.ok(&format!("{line} --stats first.json"));
    folder.ok(&format!("{line} --stats again.json")).says("every frame is already");
    assert_eq!(folder.json("again.json")["alive"], folder.json("first.json")["alive"]);
    folder.without_gpu(&line).exits(0).says("no adapter to check");
}
