//! The `pyrelight` command.

mod cli;
mod format;
#[cfg(feature = "viewer")]
mod viewer;

fn main() -> std::process::ExitCode {
    cli::main()
}
