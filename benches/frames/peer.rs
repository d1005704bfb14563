//! The race against bevy_hanabi, which runs as a program of its own: see `benches/peer-hanabi`.

mod program;
mod workload;

use program::Peer;
use pyrelight::Draw;
use workload::Workload;

use crate::{
    SIZE,
    support::{
        Bench, Result,
        report::{figure, grouped, times},
        scenes::{PLUME_CASES, burning},
        timing::{Player, Times},
    },
};

/// The particles alive, and their size at birth. All three cover as many pixels.
const FLAME_CASES: [(u32, f64); 3] = [(10_000, 0.05), (100_000, 0.016), (1_000_000, 0.005)];
/// How many times as fast as hanabi the library must draw the plume.
const TARGETS: [f64; 3] = [6.0, 7.0, 12.0];
/// A few more ticks than the longest life.
const WARM_UP: u32 = 80;
/// Beyond this two programs did not draw the same thing, and their times say nothing.
const LIGHT_TOLERANCE: f64 = 0.05;

/// One workload at one size.
struct Heat {
    label: String,
    /// hanabi, with each of its kernels.
    texture: Times,
    shader: Times,
    library: Times,
    plugin: Times,
    /// The Bevy app with nothing in it.
    empty: Times,
    quads: Times,
    /// Simulation alone: hanabi's, and the library's.
    steps: [Times; 2],
    /// The library's and the plug-in's, as shares of hanabi's.
    light: [f64; 2],
}

impl Heat {
    fn run(
        bench: &mut Bench,
        peer: &mut Peer,
        workload: Workload,
        (alive, size): (u32, f64),
    ) -> Result<Self> {
        let frames = bench.rounds(if alive < 1_000_000 { 11 } else { 5 });
        let alive = bench.count(alive);
        let scene = workload.scene(alive, size as f32)?;
        let mut auto = Player::new(&bench.gpu, burning(&scene)?, SIZE, Draw::Auto)?;
        let mut quads = Player::new(&bench.gpu, burning(&scene)?, SIZE, Draw::Quads)?;
        let picture = bench.gpu.render_linear(&burning(&scene)?, SIZE)?;
        let red: f64 = picture.pixels().iter().map(|pixel| f64::from(pixel[0])).sum();

        let flame = if workload == Workload::Flame { "--flame" } else { "" };
        let common = format!(
            "{flame} --particles {alive} --size {size} --frames {frames} --warmup {WARM_UP}"
        );
        let mut theirs = |flag: &str| peer.run(&format!("{common} {flag}"));
        let ours = |player: &mut Player, frame: fn(&mut Player) -> Result<f64>| -> Result<f64> {
            Ok(Times::of((0..frames).map(|_| frame(player)).collect::<Result<_>>()?).median)
        };
        let (mut light, mut samples) = ([f64::NAN; 2], Vec::new());
        for _ in 0..bench.rounds(3) {
            let (texture, library) = (theirs("")?, ours(&mut auto, Player::frame)?);
            let (shader, plugin) = (theirs("--shader-kernel")?, theirs("--pyrelight")?);
            let (empty, quads) = (theirs("--empty")?, ours(&mut quads, Player::frame)?);
            let (steps, our_steps) = (theirs("--sim-only")?, ours(&mut auto, Player::simulate)?);
            for hanabi in [&texture, &steps, &shader] {
                light = [red, plugin.red].map(|red| red / hanabi.red);
                if !bench.quick && !light.iter().all(|it| (it - 1.0).abs() <= LIGHT_TOLERANCE) {
                    let fault = format!("our pictures hold {light:.3?} of the light of hanabi's");
                    return Err(format!("{fault}, with {common}").into());
                }
            }
            samples.push([
                texture.ms, shader.ms, library, plugin.ms, empty.ms, quads, steps.ms, our_steps,
            ]);
        }
        let [texture, shader, library, plugin, empty, quads, steps @ ..]: [Times; 8] =
            std::array::from_fn(|index| Times::of(samples.iter().map(|it| it[index]).collect()));
        let label = grouped(alive.into());
        Ok(Self { label, texture, shader, library, plugin, empty, quads, steps, light })
    }

    /// With the faster kernel.
    fn hanabi(&self) -> &Times {
        if self.texture.median < self.shader.median { &self.texture } else { &self.shader }
    }

    fn speed_of(&self, ours: &Times) -> f64 {
        self.hanabi().median / ours.median
    }
}

pub fn race(bench: &mut Bench) -> Result {
    let mut peer = Peer::find(bench.gpu.adapter())?;
    for (workload, cases) in [(Workload::Plume, PLUME_CASES), (Workload::Flame, FLAME_CASES)] {
        let heats = cases.into_iter().map(|case| Heat::run(bench, &mut peer, workload, case));
        let heats = heats.collect::<Result<Vec<_>>>()?;
        headline(bench, &peer, workload, &heats);
        parts(bench, workload, &heats);
    }
    Ok(())
}

fn headline(bench: &mut Bench, peer: &Peer, workload: Workload, heats: &[Heat]) {
    let wide = bench.gpu.device().features().contains(wgpu::Features::SHADER_INT64_ATOMIC_ALL_OPS);
    let [in_library, in_bevy] =
        [wide, peer.has_wide_atomics].map(|it| if it { "on" } else { "off" });
    bench.report.table(
        &format!("The {} beside bevy_hanabi", workload.name()),
        &format!(
            "Whole frames at 1280x720, with steps and even sampling. Each sample is the median of a \
             run, and hanabi has the faster of its kernels. hanabi and `bevy_pyrelight` run in the \
             same Bevy app, and their times include the empty app's; the library's do not.\n\n\
             Fast paths: 64-bit atomics are {in_library} in the library and {in_bevy} in Bevy. \
             Ballistic placing is off, as the layer has drag. The one-tap deposit is off, as it \
             needs random sampling. LOD and culling are off."
        ),
        &[
            "Particles",
            "hanabi",
            "Library",
            "Library, times as fast",
            "`bevy_pyrelight`",
            "`bevy_pyrelight`, times as fast",
            "Empty app",
            "Light, library / hanabi",
            "Light, `bevy_pyrelight` / hanabi",
        ],
    );
    for (heat, target) in heats.iter().zip(TARGETS) {
        let speed = figure(heat.speed_of(&heat.library));
        let cells = [
            times(heat.hanabi()),
            times(&heat.library),
            if workload == Workload::Plume { speed.at_least(target) } else { speed },
            times(&heat.plugin),
            figure(heat.speed_of(&heat.plugin)),
            times(&heat.empty),
        ];
        let light = heat.light.map(|light| figure(light).within(1.0, LIGHT_TOLERANCE));
        bench.report.row(&heat.label, cells.into_iter().chain(light));
    }
}

fn parts(bench: &mut Bench, workload: Workload, heats: &[Heat]) {
    bench.report.table(
        &format!("The {}'s parts beside bevy_hanabi", workload.name()),
        "Whole frames with each of hanabi's kernels and with the library's `quads`, and one tick \
         with nothing drawn.",
        &[
            "Particles",
            "hanabi, texture",
            "hanabi, shader",
            "`quads`",
            "`quads`, times as fast",
            "hanabi, tick",
            "Library, tick",
            "Tick, times as fast",
        ],
    );
    for heat @ Heat { steps: [theirs, ours], .. } in heats {
        let cells = [
            times(&heat.texture),
            times(&heat.shader),
            times(&heat.quads),
            figure(heat.speed_of(&heat.quads)).at_least(1.0),
            times(theirs),
            times(ours),
            figure(theirs.median / ours.median).at_least(1.0),
        ];
        bench.report.row(&heat.label, cells);
    }
}
