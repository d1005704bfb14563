//! Solved flows, kept on disk so that each is solved once.

use std::{env, fs, ops::ControlFlow, path::PathBuf, sync::Arc};

use pyrelight::{
    Result,
    export::write_atomic,
    flow::{Flow, FlowSettings},
};

use super::{interrupt, terminal};

/// Past this, the tables that were written longest ago are deleted.
const MOST_CACHED_BYTES: u64 = 1 << 30;

fn folder() -> Option<PathBuf> {
    let chosen = env::var_os("PYRELIGHT_CACHE").map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("pyrelight"))).map(|cache| cache.join("flows"))
}

/// The table from the cache, or else solved and stored there. `progress` is that of
/// [`Flow::solve_with`].
pub fn cached(
    settings: &FlowSettings,
    progress: impl FnMut(f32) -> ControlFlow<()>,
) -> Result<Arc<Flow>> {
    let path = folder().map(|folder| folder.join(format!("{:016x}.flow", settings.fingerprint())));
    let stored = path.as_ref().and_then(|path| Flow::from_bytes(&fs::read(path).ok()?).ok());
    if let Some(flow) = stored.filter(|flow| flow.settings() == settings) {
        return Ok(Arc::new(flow));
    }
    let flow = Flow::solve_with(settings, progress)?;
    if let Some((path, folder)) = path.zip(folder()) {
        // A cache that cannot be written costs only time.
        _ = fs::create_dir_all(&folder);
        _ = interrupt::deferred(|| write_atomic(path, flow.to_bytes()));
        trim(folder);
    }
    Ok(Arc::new(flow))
}

/// [`cached`], with a progress bar on a terminal.
pub fn solve(settings: &FlowSettings) -> Result<Arc<Flow>> {
    let mut bar = None;
    cached(settings, |done| {
        bar.get_or_insert_with(|| terminal::percent("solving a flow"))
            .set_position((done * 100.0) as u64);
        ControlFlow::Continue(())
    })
}

fn trim(folder: PathBuf) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut tables: Vec<_> = entries
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "flow"))
        .filter_map(|entry| Some((entry.metadata().ok()?, entry.path())))
        .collect();
    tables.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let mut bytes = 0;
    for (metadata, path) in tables {
        bytes += metadata.len();
        if bytes > MOST_CACHED_BYTES {
            _ = fs::remove_file(path);
        }
    }
}
