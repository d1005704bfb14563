//! Ctrl-C, SIGTERM and SIGHUP: stop at the next frame, and never while a temporary file exists.

use std::{
    io::ErrorKind,
    sync::{
        Once, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use pyrelight::{Error, Result};

/// The shell's status for Ctrl-C. `ctrlc` does not say which signal came, so it stands for all.
pub const EXIT_STATUS: u8 = 130;
/// How long a command has to stop by itself.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

static REQUESTED: AtomicBool = AtomicBool::new(false);
/// Each thread that is writing a file holds it for reading, and the handler waits for them all.
static WRITING: RwLock<()> = RwLock::new(());

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Fails once a signal has come.
pub fn check() -> Result<()> {
    if is_requested() { Err(Error::io("", ErrorKind::Interrupted.into())) } else { Ok(()) }
}

/// Runs `write`, and keeps a signal from ending the process meanwhile. A long `write` should call
/// [`check`].
pub fn deferred<T>(write: impl FnOnce() -> Result<T>) -> Result<T> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // `set_handler` would undo `nohup`; `try_set_handler` does nothing if a signal is ignored.
        // Without the handler, outputs are still atomic, but a temporary file may be left.
        _ = if may_be_under_nohup() {
            ctrlc::try_set_handler(stop)
        } else {
            ctrlc::set_handler(stop)
        };
    });
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    check()?;
    write()
}

/// False if SIGHUP is known not to be ignored. Linux lists ignored signals as bits, SIGHUP lowest.
fn may_be_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    ignored.and_then(|bits| u128::from_str_radix(bits.trim(), 16).ok()).is_none_or(|it| it & 1 == 1)
}

fn stop() {
    REQUESTED.store(true, Ordering::Relaxed);
    std::thread::sleep(GRACE_PERIOD);
    let _no_writers = WRITING.write();
    std::process::exit(EXIT_STATUS.into());
}
