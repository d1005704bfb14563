//! Outputs are whole or absent, whatever happens.

use std::{io::Read, process::Stdio};

use pyrelight::{Error, export::write_atomic_with};

use crate::support::{Folder, Outcome};

#[test]
fn a_bad_output_path_is_found_before_a_gpu_is_needed() {
    let folder = Folder::new();
    for line in
        ["render -o no/f.png", "render --stats no/s.json", "bake -o no/f.png", "bench --trace no/t"]
    {
        folder.without_gpu(line).exits(3).says("there is no folder no");
    }
    folder.without_gpu("simulate --particles .").exits(3).says("directory");
    folder.assert_untouched();
}

#[test]
fn no_command_overwrites_its_input() {
    let folder = Folder::new();
    for line in [
        "render fire.toml --stats ./fire.toml",
        "simulate fire.toml --particles fire.toml",
        "simulate fire.toml --set map.file=yard.map --actors yard.map",
        "bench fire.toml --trace fire.toml",
        "bake fire.toml -o f.png --sidecar fire.toml",
    ] {
        folder.run(line).exits(2).says("would overwrite");
    }
    folder.assert_untouched();
}

#[test]
fn a_write_that_fails_half_way_leaves_the_earlier_file() {
    let folder = Folder::new();
    let failed = write_atomic_with(folder.path("fire.toml"), |file| {
        file.write_all(&[0; 100_000]).unwrap();
        Err(Error::invalid("the disk is full"))
    });
    assert!(failed.is_err());
    folder.assert_untouched();
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut command =
        folder.command("simulate yard.map --set squad.0.start=[0,0] --time 9999 --actors -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn a_closed_pipe_does_not_turn_no_into_yes() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = folder.command("path yard.map --from 0,0 --to 5,3");
    assert_eq!(command.stdout(writer).status().unwrap().code(), Some(1));
}

#[test]
fn a_closed_pipe_costs_no_file() {
    let folder = Folder::new();
    let line =
        "simulate fire.toml --set squad.0.start=[0,0] --time 99 --actors - --particles p.csv";
    let mut child = folder.command(line).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(folder.text("p.csv").lines().count() > 100);
}

#[cfg(unix)]
mod unix {
    use std::{os::unix::fs::symlink, process::Command, thread, time::Duration};

    use super::*;

    /// Sends `signal` to a command as soon as it `has_begun`.
    fn interrupt(
        folder: &Folder,
        line: &str,
        signal: &str,
        has_begun: impl Fn() -> bool,
    ) -> Outcome {
        let mut child = folder.command(line).stderr(Stdio::piped()).spawn().unwrap();
        while !has_begun() {
            assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
            thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        child.wait_with_output().unwrap().into()
    }

    #[test]
    fn a_stopped_sequence_leaves_only_whole_frames() {
        for signal in ["INT", "KILL"] {
            let folder = Folder::new();
            let line = "render fire.toml --size 64x64 -o out --frames 0..100000";
            let outcome = interrupt(&folder, line, signal, || folder.names("out").len() > 4);
            let (hidden, frames): (Vec<_>, Vec<_>) =
                folder.names("out").into_iter().partition(|name| name.starts_with('.'));
            assert!(frames.iter().all(|name| folder.image(&format!("out/{name}")).width() == 64));
            if signal == "INT" {
                outcome.exits(130);
                assert!(hidden.is_empty(), "{hidden:?}");
            }
        }
    }

    #[test]
    fn ctrl_c_during_a_long_dump_leaves_nothing() {
        let folder = Folder::new();
        let line = "simulate yard.map --set squad.0.start=[0,0] --time 999999 --actors a.jsonl";
        interrupt(&folder, line, "INT", || folder.names("").len() > 2).exits(130);
        folder.assert_untouched();
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn nor_does_a_termination_or_a_hang_up() {
        let folder = Folder::new();
        let line = "simulate yard.map --set squad.0.start=[0,0] --time 999999 --actors a.jsonl";
        for signal in ["TERM", "HUP"] {
            interrupt(&folder, line, signal, || folder.names("").len() > 2).exits(130);
            folder.assert_untouched();
        }
    }

    #[test]
    fn under_nohup_a_hang_up_stops_nothing() {
        let folder = Folder::new();
        let script = r#"trap "" HUP; "$0" render fire.toml --size 8x8 -o out --frames 0..200 &
            while [ ! -e out/00000.png ] && kill -0 $!; do sleep 0.01; done
            kill -s HUP $!; wait $!"#;
        shell(&folder, script).exits(0).says("wrote 200 of 200");
    }

    /// Runs `script` with the command as `$0`.
    fn shell(folder: &Folder, script: &str) -> Outcome {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_pyrelight")]).current_dir(folder.path(""));
        shell.output().unwrap().into()
    }

    #[test]
    fn a_full_disk_leaves_no_half_of_a_set() {
        let folder = Folder::new();
        folder.write("jet.pex", include_str!("../release/frozen/import/jet.pex"));
        folder.write("spark.png", include_bytes!("../release/frozen/import/spark.png"));
        // The picture of each set fits in one block, and the text that follows it does not.
        let before = folder.names("");
        for line in ["import jet.pex", "bake fire.toml -o f.png --grid 2x2 --size 5x5"] {
            let script = format!(r#"trap "" XFSZ; ulimit -f 1; exec "$0" {line}"#);
            let message = shell(&folder, &script).exits(3).says("too large").stderr;
            assert!(!message.contains(".png"), "{message}");
            assert_eq!(folder.names(""), before);
        }
    }

    #[test]
    fn a_file_that_cannot_grow_is_a_failure_and_leaves_nothing() {
        let folder = Folder::new();
        let script =
            r#"trap "" XFSZ; ulimit -f 4; exec "$0" simulate yard.map --time 99 --actors a"#;
        shell(&folder, script).exits(3).says("too large");
        folder.assert_untouched();
    }

    #[test]
    fn an_open_descriptor_is_written_to_and_not_replaced() {
        let folder = Folder::new();
        folder.write("log", "before\n");
        let script =
            r#"{ "$0" simulate yard.map --time 0 --actors /dev/fd/3; echo after >&3; } 3>>log"#;
        shell(&folder, script).exits(0);
        assert_eq!(folder.text("log"), "before\n{\"tick\": 0, \"actors\": []}\nafter\n");
    }

    #[test]
    fn a_link_is_followed() {
        let folder = Folder::new();
        symlink("yard.map", folder.path("input.png")).unwrap();
        folder.run("path yard.map --from 0,0 --to 1,0 -o input.png").exits(2).says("overwrite");
        folder.write("real.png", "");
        symlink("real.png", folder.path("link.png")).unwrap();
        folder.ok("path yard.map --from 0,0 --to 1,0 -o link.png");
        assert!(folder.path("link.png").is_symlink() && folder.image("real.png").width() == 192);
    }
}

#[test]
fn a_scene_written_after_a_flag_for_data_is_not_overwritten() {
    let folder = Folder::new();
    folder.write("jet.json", crate::import::JET);
    let before = ["fire.toml", "jet.json"].map(|name| folder.text(name));
    for flag in [
        "simulate --particles",
        "simulate --actors",
        "render --stats",
        "bench --trace",
        "bake -o s.png --stats",
        "bake -o s.png --sidecar",
    ] {
        for scene in ["fire.toml", "jet.json", "torch", "chair.glb"] {
            folder.without_gpu(&format!("{flag} {scene}")).exits(2).says("not an output");
        }
    }
    assert_eq!(["fire.toml", "jet.json"].map(|name| folder.text(name)), before);
}
