//! A virtual screen with the viewer on it.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    thread::sleep,
    time::{Duration, Instant},
};

use pyrelight::Image;
use tempfile::TempDir;

use crate::xdnd;

pub const SIZE: [usize; 2] = [720, 400];
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(240);

/// Viewers on a software driver would only slow each other down.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A process that ends with its owner.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    viewer: Option<Process>,
    _server: Process,
    display: String,
    window: String,
    folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

pub fn pyrelight() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pyrelight"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

impl Desktop {
    /// An empty screen, and a folder that holds `scene` as `scene.toml`.
    pub fn new(scene: &str) -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), scene).unwrap();
        let screen = format!("{}x{}x24", SIZE[0], SIZE[1]);
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-nocursor",
            "-screen",
            "0",
            &screen,
        ]);
        server.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is not installed"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        let display = format!(":{}", number.trim());
        Self { viewer: None, _server: server, display, window: String::new(), folder, _turn: turn }
    }

    /// Starts the viewer on `scene.toml`, and waits for its fire.
    pub fn open(&mut self, arguments: &[&str], scale: &str) {
        let mut viewer = pyrelight();
        viewer.args(["scene.toml", "--size", &format!("{}x{}", SIZE[0], SIZE[1])]).args(arguments);
        viewer.current_dir(self.folder.path()).env("DISPLAY", &self.display);
        viewer.stderr(fs::File::create(self.path("log")).unwrap());
        self.viewer = Some(Process(viewer.env("WINIT_X11_SCALE_FACTOR", scale).spawn().unwrap()));
        let search = ["search", "--onlyvisible", "--name", "Pyrelight"];
        self.window = self.until("a window", |desktop| {
            Some(desktop.xdotool(&search)).filter(|id| !id.is_empty())
        });
        // There is no window manager to do this.
        self.xdotool(&["windowfocus", &self.window]);
        self.until("a fire", |desktop| desktop.patch(is_green));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What the viewer has written to its standard error.
    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }

    pub fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("xdotool is not installed").stdout).trim().into()
    }

    pub fn press(&self, keys: &str) {
        self.xdotool(&["key", keys]);
    }

    pub fn point_at(&self, [x, y]: [usize; 2]) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string()]);
    }

    /// Points at `place`, and waits until it shows some of a colour. A slow frame may not yet have
    /// drawn what is to be clicked.
    pub fn hover(&mut self, place: [usize; 2], is_wanted: fn([u8; 3]) -> bool) {
        self.point_at(place);
        let near = |part: usize| place[part] - 10..=place[part] + 10;
        self.until(&format!("a control at {place:?}"), |desktop| {
            let pixels = desktop.pixels();
            let near = near(1).flat_map(|y| near(0).map(move |x| y * SIZE[0] + x));
            (near.filter(|&index| is_wanted(pixels[index])).count() > 20).then_some(())
        });
    }

    pub fn click(&mut self, place: [usize; 2], is_wanted: fn([u8; 3]) -> bool) {
        self.hover(place, is_wanted);
        self.xdotool(&["click", "1"]);
    }

    /// Holds the button down at `place`, and moves to and fro on its right until the window has
    /// this title.
    pub fn drag_until_titled(&mut self, [x, y]: [usize; 2], title: &str) {
        self.xdotool(&["mousedown", "1"]);
        let mut offsets = [10, 13, 16, 13].into_iter().cycle();
        self.until(title, |desktop| {
            desktop.point_at([x + offsets.next()?, y]);
            (desktop.xdotool(&["getwindowname", &desktop.window]) == title).then_some(())
        });
        self.xdotool(&["mouseup", "1"]);
    }

    /// Drops one of the folder's files on the window.
    pub fn drop_file(&self, name: &str) {
        xdnd::drop_file(&self.display, self.window.parse().unwrap(), &self.path(name)).unwrap();
    }

    pub fn resize(&self, [width, height]: [usize; 2]) {
        self.xdotool(&[
            "windowsize",
            "--sync",
            &self.window,
            &width.to_string(),
            &height.to_string(),
        ]);
    }

    pub fn set_mapped(&self, is_mapped: bool) {
        self.xdotool(&[
            if is_mapped { "windowmap" } else { "windowunmap" },
            "--sync",
            &self.window,
        ]);
        if is_mapped {
            self.xdotool(&["windowfocus", "--sync", &self.window]);
        }
    }

    /// Polls until `look` finds something. The viewer must not end before.
    pub fn until<T>(&mut self, what: &str, mut look: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = look(self) {
                return found;
            }
            let status = self.viewer.as_mut().unwrap().0.try_wait().unwrap();
            assert!(
                status.is_none(),
                "the viewer ended with {status:?} before {what}: {}",
                self.log()
            );
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}: {}", self.log());
            sleep(Duration::from_millis(100));
        }
    }

    pub fn until_titled(&mut self, title: &str) {
        self.until(title, |desktop| {
            (desktop.xdotool(&["getwindowname", &desktop.window]) == title).then_some(())
        });
    }

    pub fn until_ended(&mut self) -> ExitStatus {
        let start = Instant::now();
        loop {
            if let Some(status) = self.viewer.as_mut().unwrap().0.try_wait().unwrap() {
                return status;
            }
            assert!(start.elapsed() < PATIENCE, "the viewer did not end");
            sleep(Duration::from_millis(100));
        }
    }

    /// Takes a screenshot with the viewer's key.
    pub fn screenshot(&mut self) -> Image {
        self.press("p");
        let path = self.path("scene.png");
        self.until("a screenshot", |_| path.exists().then_some(()));
        let image = Image::open(&path).unwrap();
        fs::remove_file(path).unwrap();
        image
    }

    /// What `pyrelight render` makes of `scene.toml`.
    pub fn render(&self, [width, height]: [u32; 2]) -> Image {
        let arguments =
            ["render", "scene.toml", "-o", "render.png", "--size", &format!("{width}x{height}")];
        assert!(
            pyrelight()
                .args(arguments)
                .current_dir(self.folder.path())
                .output()
                .unwrap()
                .status
                .success()
        );
        Image::open(self.path("render.png")).unwrap()
    }

    /// The screen as rows of RGB, from the XWD file in which Xvfb keeps it.
    pub fn pixels(&self) -> Vec<[u8; 3]> {
        let bytes = fs::read(self.path("Xvfb_screen0")).unwrap();
        let word =
            |index: usize| u32::from_be_bytes(bytes[4 * index..][..4].try_into().unwrap()) as usize;
        let (header, is_big_endian, stride, colors) = (word(0), word(7) == 1, word(12), word(19));
        let rows = bytes[header + 12 * colors..].chunks(stride).take(SIZE[1]);
        let pixels = rows.flat_map(|row| row.chunks(4).take(SIZE[0]));
        pixels
            .map(|p| if is_big_endian { [p[1], p[2], p[3]] } else { [p[2], p[1], p[0]] })
            .collect()
    }

    /// The middle of the pixels of some colour, if there are more than a few.
    pub fn patch(&self, is_wanted: fn([u8; 3]) -> bool) -> Option<[usize; 2]> {
        let (mut sum, mut count) = ([0, 0], 0);
        for (index, _) in
            self.pixels().into_iter().enumerate().filter(|&(_, pixel)| is_wanted(pixel))
        {
            (sum, count) = ([sum[0] + index % SIZE[0], sum[1] + index / SIZE[0]], count + 1);
        }
        (count > 60).then(|| sum.map(|sum| sum / count))
    }
}

/// The tests' fires are green or blue, which no panel is.
pub fn is_green([r, g, b]: [u8; 3]) -> bool {
    g > 150 && r < 90 && b < 90
}

pub fn is_blue([r, g, b]: [u8; 3]) -> bool {
    b > 150 && r < 90 && g < 90
}

pub fn is_flame([r, g, b]: [u8; 3]) -> bool {
    r > 200 && (90..220).contains(&g) && b < 110
}

/// The ground of a button under the pointer.
pub fn is_hovered(pixel: [u8; 3]) -> bool {
    pixel == [64; 3]
}

/// The ground of a slider or of a button that stands out.
pub fn is_ember(pixel: [u8; 3]) -> bool {
    pixel == [128, 68, 28]
}

/// The ground of an error's card.
pub fn is_alarm(pixel: [u8; 3]) -> bool {
    pixel == [72, 20, 24]
}
