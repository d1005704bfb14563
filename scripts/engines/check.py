#!/usr/bin/env python3
"""Plays baked sheets in PixiJS and Godot 3, and compares what they show with `pyrelight render`.

Usage: check.py PYRELIGHT [FOLDER]

It needs an adapter, npm, and Debian's chromium, godot3 and xvfb. The sheets and the screenshots
are kept in FOLDER, which must be new. The exit status is 1 if a FLIP error is above its limit.
"""

import functools
import http.server
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

HERE = Path(__file__).parent
PIXI = "pixi.js@8.23.0"
MAX_FLIP = 0.05
SIZE = (160, 200)
PATIENCE = 300.0
# A bake turns the level of detail off, and moves a loop's tick rate to fit its cells.
SHARED = f"--size {SIZE[0]}x{SIZE[1]} --set detail.lod=false --set detail.budget=60000 --set tick_rate=64"
# What `render` needs too, and what only `bake` does.
SCENES = {
    "campfire": ("campfire --loop 0.5", "--grid 4x4"),
    "explosion": ("explosion", "--grid 4x4 --from 0.1 --to 1.7 --retime"),
    "untoned": ("campfire --loop 0.5 --set post.tonemap=none", "--grid 4x4"),
}
CELL = 6
BACKGROUNDS = {"black": (0, 0, 0), "sky": (110, 150, 210), "white": (255, 255, 255)}


@dataclass(frozen=True)
class Shot:
    """One picture that an engine must take."""

    name: str
    scene: str
    sheet: str
    player: str
    background: tuple[int, int, int]
    # How long the sheet has played, and the scene's time that it should then show.
    seconds: float
    time: float


class Work:
    """The folder in which everything runs."""

    def __init__(self, pyrelight: Path, folder: Path) -> None:
        self.pyrelight, self.folder = pyrelight, folder
        self.rendered: set[str] = set()

    def run(self, *command: str) -> str:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def command(self, line: str) -> str:
        return self.run(str(self.pyrelight), *line.split())

    def run_until(self, command: list[str], is_done: Callable[[], bool]) -> None:
        """Runs a program that does not end by itself."""
        log = self.folder / "log.txt"
        with log.open("w") as output:
            process = subprocess.Popen(
                command, cwd=self.folder, stdout=output, stderr=output, start_new_session=True
            )
        deadline = time.monotonic() + PATIENCE
        while not is_done() and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.2)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()
        if not is_done():
            sys.exit(f"{' '.join(command)} did not finish:\n{log.read_text()}")

    def has(self, shots: list[Shot]) -> bool:
        return all((self.folder / f"{shot.name}.png").exists() for shot in shots)

    def bake(self, engine: str) -> Iterator[Shot]:
        """Bakes each scene with each kind of alpha, and lists the shots to take of it."""
        for scene, (both, own) in SCENES.items():
            for alpha in ["straight", "premultiplied"]:
                sheet = f"{engine}-{scene}-{alpha}"
                view = f"--keep-camera --padding 0 --alpha {alpha} --for {engine}"
                self.command(f"bake {both} {SHARED} {own} {view} -o {sheet}.png")
                frames = json.loads((self.folder / f"{sheet}.json").read_text())["frames"]
                times = [frame["time"] for frame in frames.values()]
                begin, half = times[CELL] - times[0], (times[CELL + 1] - times[CELL]) / 2
                # A player of whole frames shows a cell all through its time. The shader moves on.
                moments = {"frames": (begin + half, times[CELL])}
                if engine == "godot":
                    moments["shader"] = (begin, times[CELL])
                    moments["between"] = (begin + half, times[CELL] + half)
                for player, moment in moments.items():
                    for name in ["black"] if alpha == "straight" else BACKGROUNDS:
                        shot = f"{sheet}-{player}-{name}"
                        yield Shot(shot, scene, sheet, player, BACKGROUNDS[name], *moment)

    def flip(self, shot: Shot) -> float:
        linear = ",".join(f"{decode(value):.6f}" for value in shot.background)
        name = f"render-{shot.scene}-{shot.time:.4f}-{bytes(shot.background).hex()}.png"
        if name not in self.rendered:
            options = f"--time {shot.time} --set background=[{linear}]"
            self.command(f"render {SCENES[shot.scene][0]} {SHARED} {options} -o {name}")
            self.rendered.add(name)
        errors = self.command(f"compare {name} {shot.name}.png --max 1 --json")
        return float(json.loads(errors)["mean"])

    def limit(self, shot: Shot) -> float | None:
        """The largest error that passes; `None` where no sheet can equal `render`."""
        # Through a tone curve, light never darkens a background, which one alpha cannot express.
        if shot.scene != "untoned" and any(shot.background):
            return None
        # Between cells, blending by the motion vectors must beat showing a whole cell.
        if shot.player == "between":
            return self.flip(replace(shot, name=shot.name.replace("between", "frames")))
        return MAX_FLIP


def decode(byte: int) -> float:
    """From 8-bit sRGB to linear light."""
    value = byte / 255
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


class Files(http.server.SimpleHTTPRequestHandler):
    """Serves the folder, and stores the pictures that the page sends back."""

    def do_PUT(self) -> None:
        picture = self.rfile.read(int(self.headers["Content-Length"]))
        partial = Path(self.translate_path("upload"))
        partial.write_bytes(picture)
        partial.rename(partial.with_name(Path(self.path).name))
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def play_in_pixi(work: Work, shots: list[Shot]) -> None:
    work.run("npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", PIXI)
    shutil.copy(HERE / "pixi.html", work.folder)
    handler = functools.partial(Files, directory=str(work.folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = "--headless --use-angle=swiftshader --enable-unsafe-swiftshader --enable-logging=stderr"
        flags += " --user-data-dir=chromium --disable-background-networking --no-proxy-server"
        # Chromium has no sandbox for root, which is who runs in most containers.
        flags += " --no-sandbox" if os.geteuid() == 0 else ""
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        page = f"http://127.0.0.1:{server.server_port}/pixi.html"
        work.run_until(["chromium", *flags.split(), offline, page], lambda: work.has(shots))
        server.shutdown()


def play_in_godot(work: Work, shots: list[Shot]) -> None:
    shutil.copy(HERE / "play.gd", work.folder)
    (work.folder / "project.godot").write_text(
        f"config_version=4\n[display]\nwindow/size/width={SIZE[0]}\nwindow/size/height={SIZE[1]}\n"
    )
    sheets = {shot.sheet for shot in shots}
    for sheet in sheets:
        # The one setting that the manual asks for.
        if sheet.endswith("premultiplied"):
            (work.folder / f"{sheet}.png.import").write_text(
                '[remap]\nimporter="texture"\n[params]\nprocess/fix_alpha_border=false\n'
            )
    godot = ["xvfb-run", "--auto-servernum", "godot3", "--audio-driver", "Dummy", "--path", "."]

    def is_imported() -> bool:
        return len(list(work.folder.glob(".import/*.md5"))) >= 2 * len(sheets)

    work.run_until([*godot, "--editor"], is_imported)
    work.run_until([*godot, "--script", "play.gd"], lambda: work.has(shots))


def check(pyrelight: Path, folder: Path) -> bool:
    is_fine = True
    for engine, play in [("pixi", play_in_pixi), ("godot", play_in_godot)]:
        work = Work(pyrelight, folder / engine)
        work.folder.mkdir(parents=True)
        shots = list(work.bake(engine))
        (work.folder / "shots.json").write_text(json.dumps([asdict(shot) for shot in shots]))
        play(work, shots)
        for shot in shots:
            flip, limit = work.flip(shot), work.limit(shot)
            fails = limit is not None and flip > limit
            is_fine &= not fails
            verdict = "not judged" if limit is None else f"{'FAILS' if fails else 'within'} {limit:.3f}"
            print(f"{flip:.4f} {shot.name}: {verdict}", flush=True)
    return is_fine


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    pyrelight = Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(sys.argv[2] if len(sys.argv) == 3 else temporary).resolve()
        sys.exit(0 if check(pyrelight, folder) else 1)


if __name__ == "__main__":
    main()
