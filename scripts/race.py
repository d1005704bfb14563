#!/usr/bin/env python3
"""Times the working tree against a commit, in turn, on the scene files that the commit writes.

Usage: race.py [COMMIT [SCENE...]]

By default the commit is the first release, and the exit status is 1 if a target is missed. The
commit is built under target/race, which takes some minutes the first time.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "459252b"
# Times as fast as the release.
TARGETS = {"camp": 2.0, "wildfire": 2.0, "campfire": 1.25, "prepare and lights": 3.0}
SCENES = ["camp", "wildfire", "campfire"]
ROUNDS = 3
EXE = ".exe" if os.name == "nt" else ""


def run(*command: str | Path, folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def build(tree: Path, target: Path) -> Path:
    """Returns the folder of the programs."""
    programs = ["--bin", "pyrelight", "--example", "prepare"]
    run("cargo", "build", "--release", "--locked", "--target-dir", target, *programs, folder=tree)
    return target / "release"


def export(commit: str, folder: Path) -> Path:
    tree = folder / run("git", "rev-parse", "--short", commit).strip()
    if not tree.exists():
        folder.mkdir(parents=True, exist_ok=True)
        run("git", "archive", "--output", folder / "tree.tar", commit)
        with tarfile.open(folder / "tree.tar") as archive:
            archive.extractall(tree)
    if not (tree / "benches/race/prepare.rs").exists():
        shutil.copy2(ROOT / "benches/race/prepare.rs", tree / "examples")
    # The commits share a target folder, in which Cargo tells them apart only by their files' times.
    (tree / "src/lib.rs").touch()
    return tree


def measure(programs: Path, scenes: list[Path]) -> dict[str, float]:
    times = {}
    for scene in scenes:
        result = json.loads(run(programs / f"pyrelight{EXE}", "bench", scene, "--frames", "9", "--json"))
        times[scene.stem] = float(result["frame_ms"])
    cpu = json.loads(run(programs / f"examples/prepare{EXE}"))
    return times | {"prepare and lights": cpu["seen"] + cpu["lights"], "prepare, unseen": cpu["unseen"]}


def main() -> None:
    commit, *names = sys.argv[1:] or [RELEASE]
    if commit.startswith("-"):
        sys.exit(__doc__)
    folder = ROOT / "target/race"
    theirs, ours = build(export(commit, folder), folder / "target"), build(ROOT, ROOT / "target")
    scenes = [folder / f"{name}.toml" for name in names or SCENES]
    for scene in scenes:
        run(theirs / f"pyrelight{EXE}", "new", scene.stem, "--force", folder=folder)
    rounds = [[measure(programs, scenes) for programs in (theirs, ours)] for _ in range(ROUNDS)]

    print(f"Median milliseconds, on {run(ours / f'pyrelight{EXE}', 'adapters').splitlines()[0]}\n")
    print(f"| | {commit} | Working tree | Times as fast |\n|---|--:|--:|--:|")
    has_missed = False
    for name in rounds[0][0]:
        then, now = (statistics.median(taken[side][name] for taken in rounds) for side in (0, 1))
        target = TARGETS.get(name) if commit == RELEASE else None
        is_missed = target is not None and then / now < target
        verdict = f" (≥ {target}: {'**missed**' if is_missed else 'met'})" if target else ""
        print(f"| {name} | {then:.1f} | {now:.1f} | {then / now:.2f}{verdict} |")
        has_missed |= is_missed
    sys.exit(int(has_missed))


if __name__ == "__main__":
    main()
