//! Ctrl-C: stop at the next frame, and never while a temporary file exists.

use std::{
    io::ErrorKind,
    sync::{
        Once, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use pyrelight::{Error, Result};

use super::Status;

/// How long a command has to stop by itself.
const GRACE: Duration = Duration::from_secs(1);

static REQUESTED: AtomicBool = AtomicBool::new(false);
/// Shared by the threads that are writing files.
static WRITING: RwLock<()> = RwLock::new(());

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Fails once Ctrl-C has been pressed.
pub fn check() -> Result<()> {
    if is_requested() { Err(Error::io("", ErrorKind::Interrupted.into())) } else { Ok(()) }
}

/// Runs `write`, which Ctrl-C does not cut short. A long one should call [`check`].
pub fn shielded<T>(write: impl FnOnce() -> Result<T>) -> Result<T> {
    static HANDLER: Once = Once::new();
    // Without the handler, outputs are still atomic; a temporary file may be left.
    HANDLER.call_once(|| drop(ctrlc::set_handler(stop)));
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    check()?;
    write()
}

fn stop() {
    REQUESTED.store(true, Ordering::Relaxed);
    std::thread::sleep(GRACE);
    let _no_writers = WRITING.write();
    std::process::exit(Status::Interrupted as i32);
}
