//! Results on standard output; diagnostics, notes and progress on standard error.

use std::{
    env,
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pyrelight::{Diagnostic, Error, Result, World};

/// Whether the command goes on when the reader of standard output has closed it.
static MUST_FINISH: AtomicBool = AtomicBool::new(false);

/// Prints a line of results. Text from a file must be [escaped](Diagnostic::escape).
pub fn print(line: impl Display) -> Result<()> {
    let printed = writeln!(io::stdout(), "{line}");
    ignore_closed_pipe(printed.map_err(|error| Error::io("standard output", error)))
}

/// Prints a result that the exit status also tells, so a closed pipe must not change that status.
pub fn answer(line: impl Display) -> Result<()> {
    must_finish();
    print(line)
}

/// From now on a closed pipe does not end the command, which has a file or a status to deliver.
pub fn must_finish() {
    MUST_FINISH.store(true, Ordering::Relaxed);
}

/// Turns a closed pipe into success, if [`must_finish`] was called.
pub fn ignore_closed_pipe(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if is_closed_pipe(&error) && MUST_FINISH.load(Ordering::Relaxed) => Ok(()),
        other => other,
    }
}

pub fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
}

/// Prints a line about what was done, on standard error.
pub fn note(message: impl Display) {
    print_error_line(&Diagnostic::escape(message));
}

pub fn warn(diagnostic: &Diagnostic) {
    print_error_line(&format_diagnostic(Level::WARNING, diagnostic));
}

pub fn error(error: &Error) {
    match error {
        Error::Input(diagnostic) => print_error_line(&format_diagnostic(Level::ERROR, diagnostic)),
        other => {
            print_error_line(&format_diagnostic(Level::ERROR, &Diagnostic::new(other.to_string())))
        }
    }
}

/// A bar that is drawn only on a terminal, and cleared when it is dropped.
pub fn progress(steps: u64) -> ProgressBar {
    bar(steps, "{bar:40} {pos}/{len} frames, {eta} left")
}

/// The same for a `job` that counts to 100.
pub fn percent(job: &'static str) -> ProgressBar {
    bar(100, "{bar:40} {msg}, {elapsed} so far").with_message(job)
}

/// The same for a `job` whose length is not known.
pub fn spinner(job: &'static str) -> ProgressBar {
    let spinner = bar(1, "{spinner} {msg}, {elapsed}").with_message(job);
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner
}

/// Brings `world` to `time`, with a bar while its actors walk.
pub fn seek(world: &mut World, time: f64) -> Result<()> {
    let progress = percent("walking the actors");
    if world.crowd().is_some() && !progress.is_hidden() {
        progress.enable_steady_tick(Duration::from_millis(200));
        progress
            .wrap_iter(0..100)
            .try_for_each(|step| world.seek(time * f64::from(step) / 100.0))?;
    }
    world.seek(time)
}

fn bar(steps: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    ProgressBar::new(steps)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

fn print_error_line(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{text}");
}

fn format_diagnostic(level: Level<'_>, diagnostic: &Diagnostic) -> String {
    let mut group = Group::with_title(level.primary_title(&diagnostic.message));
    let file = diagnostic.file.as_ref().map(|file| Diagnostic::escape(file.display()));
    if let Some(place) = &diagnostic.place {
        let offset =
            |end: usize| Diagnostic::escape(place.text.get(..end).unwrap_or(&place.text)).len();
        let span = offset(place.span.start)..offset(place.span.end);
        let snippet =
            Snippet::source(Diagnostic::escape(&place.text)).line_start(place.line).path(file);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    } else if let Some(file) = file {
        group = group.element(Origin::path(file));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(help));
    }
    let renderer = if has_color() { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group])
}

fn has_color() -> bool {
    io::stderr().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_some_and(|name| name != "dumb")
}
