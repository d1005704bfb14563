//! The error for a window that cannot be opened.

use pyrelight::Error;

/// Names the cause, and the command that needs no window.
pub fn no_window(cause: impl ToString) -> Error {
    let cause = cause.to_string();
    // winit puts the place in its own source before the cause.
    let cause = cause
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*cause, |(_, cause)| cause);
    Error::no_adapter(format!(
        "there is no display to open a window on ({}); `pyrelight render -o fire.png` needs none",
        cause.trim_end_matches('.')
    ))
}
