//! The `callsheet` command.

mod cli;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // A game keeps every archive open, and macOS allows only 256 files unless asked for more.
    let _ = rlimit::increase_nofile_limit(16_384);
    match cli::Cli::parse().run() {
        Ok(cli::Status::Fine) => ExitCode::SUCCESS,
        Ok(cli::Status::Bad) => ExitCode::from(1),
        Err(error) if cli::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            cli::report_failure(&error);
            ExitCode::from(2)
        }
    }
}
