//! What the GPU benchmarks share: their arguments, timing, tables and plots.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod pictures;
pub mod plot;
pub mod report;
pub mod scenes;
pub mod timing;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Instant,
};

use pyrelight::Headless;
use report::Report;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A part of a benchmark that can be run by name.
pub struct Section {
    name: &'static str,
    run: fn(&mut Bench) -> Result,
    by_default: bool,
}

impl Section {
    pub const fn new(name: &'static str, run: fn(&mut Bench) -> Result) -> Self {
        Self { name, run, by_default: true }
    }

    pub const fn on_request(name: &'static str, run: fn(&mut Bench) -> Result) -> Self {
        Self { name, run, by_default: false }
    }
}

pub struct Bench {
    pub gpu: Headless,
    pub report: Report,
    /// Shrinks the work, to check the benchmark itself. Its figures then mean nothing.
    pub quick: bool,
    /// Rewrites the pictures in `docs/images`.
    pub docs: bool,
    folder: PathBuf,
}

impl Bench {
    pub fn size(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| if self.quick { side / 4 } else { side })
    }

    pub fn count(&self, particles: u32) -> u32 {
        if self.quick { particles / 100 } else { particles }
    }

    pub fn rounds(&self, rounds: u32) -> u32 {
        if self.quick { 1 } else { rounds }
    }

    /// Writes a file among the results.
    pub fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result {
        save(&self.folder, name, bytes.as_ref())
    }

    /// The same, and into the docs as well if that was asked for.
    pub fn publish(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result {
        if self.docs {
            save(&root().join("docs/images"), name, bytes.as_ref())?;
        }
        self.save(name, bytes)
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn save(folder: &Path, name: &str, bytes: &[u8]) -> Result {
    fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let path = folder.join(name);
    pyrelight::export::write_atomic(&path, bytes)?;
    eprintln!("wrote {}", path.display());
    Ok(())
}

#[derive(Default)]
struct Arguments {
    sections: Vec<String>,
    adapter: Option<String>,
    baseline: Option<String>,
    /// `cargo bench` passes `--bench`, and `cargo test` does not.
    benching: bool,
    quick: bool,
    docs: bool,
}

impl Arguments {
    fn parse(sections: &[Section]) -> std::result::Result<Self, String> {
        let (mut parsed, mut words) = (Self::default(), std::env::args().skip(1));
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or(format!("{word} needs a value"));
            match word.as_str() {
                "--adapter" => parsed.adapter = Some(value()?),
                "--baseline" => parsed.baseline = Some(value()?),
                "--bench" => parsed.benching = true,
                "--quick" => parsed.quick = true,
                "--docs" => parsed.docs = true,
                _ if sections.iter().any(|section| section.name == word) => {
                    parsed.sections.push(word)
                }
                _ => return Err(format!("there is no section or flag called `{word}`")),
            }
        }
        if parsed.quick && parsed.docs {
            return Err("the pictures of `--quick` are not fit for `--docs`".into());
        }
        Ok(parsed)
    }

    fn wants(&self, section: &Section) -> bool {
        let is_named = self.sections.iter().any(|name| name == section.name);
        is_named || self.sections.is_empty() && section.by_default
    }
}

/// Runs the sections that the arguments name. It exits with 1 if a target is missed.
pub fn main(name: &str, sections: &[Section]) -> ExitCode {
    let names: Vec<_> = sections.iter().map(|section| section.name).collect();
    let usage = format!(
        "usage: cargo bench --bench {name} -- [SECTION]... [--adapter NAME] [--baseline F.json] \
         [--docs] [--quick]\nsections: {}",
        names.join(", ")
    );
    let outcome = match Arguments::parse(sections) {
        Ok(arguments) if arguments.benching || arguments.quick => run(name, sections, &arguments),
        Err(cause) if std::env::args().any(|word| word == "--bench") => {
            Err(format!("{cause}\n{usage}").into())
        }
        // Under `cargo test`, whose filters and flags are meant for the tests.
        _ => {
            eprintln!("{usage}");
            Ok(())
        }
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(name: &str, sections: &[Section], arguments: &Arguments) -> Result {
    let gpu = Headless::new(arguments.adapter.as_deref())?;
    let report = Report::new(gpu.adapter(), arguments.baseline.as_deref())?;
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or(root().join("target"), PathBuf::from);
    let folder = target.join(if arguments.quick { "bench/quick" } else { "bench" });
    let mut bench = Bench { gpu, report, quick: arguments.quick, docs: arguments.docs, folder };
    if bench.quick {
        println!("\nThe work is shrunk by `--quick`, so these figures mean nothing.");
    }
    let mut failed = Vec::new();
    for section in sections.iter().filter(|section| arguments.wants(section)) {
        let start = Instant::now();
        match (section.run)(&mut bench) {
            Ok(()) => eprintln!("`{}` took {:.0} s", section.name, start.elapsed().as_secs_f64()),
            Err(error) => {
                eprintln!("error in `{}`: {error}", section.name);
                failed.push(section.name);
            }
        }
    }
    bench.report.conclude();
    bench.save(&format!("{name}.json"), bench.report.json())?;
    if !failed.is_empty() {
        Err(format!("did not finish: {}", failed.join(", ")).into())
    } else if bench.report.has_missed() && !bench.quick {
        Err("a target was missed".into())
    } else {
        Ok(())
    }
}
