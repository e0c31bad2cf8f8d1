//! Prints the table in docs/performance.md: Callsheet beside its peers and the machine's floor.

mod answers;
mod archives;
mod lookups;
mod scenes;
mod scripts;
mod table;
mod tables;
mod timing;
mod workloads;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

const PARTS: [&str; 7] = ["small", "large", "lookups", "answers", "tables", "scenes", "scripts"];

/// Times Callsheet beside its peers and the floor. Build the workspace with --release first.
#[derive(Parser)]
struct Options {
    /// Where to make the workloads, which take 4 GB; a folder in memory keeps the disk out of it
    #[arg(long, default_value_os_t = std::env::temp_dir())]
    scratch: PathBuf,
    /// The seed of the workloads
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Which part to run [default: all]
    #[arg(long, value_parser = PARTS)]
    only: Option<String>,
    /// The path of ccmix
    #[arg(long)]
    ccmix: Option<PathBuf>,
    /// The path of ccmixar
    #[arg(long)]
    ccmixar: Option<PathBuf>,
    /// The path of cncf, the command of the cnc-formats crate
    #[arg(long)]
    cncf: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    table::heading();
    for part in PARTS {
        if options.only.as_deref().is_some_and(|only| only != part) {
            continue;
        }
        let scratch = tempfile::tempdir_in(&options.scratch)?;
        let (folder, random) = (scratch.path(), &mut fastrand::Rng::with_seed(options.seed));
        match part {
            "small" => archives::run(
                &options,
                folder,
                part,
                &workloads::files(folder, random, 30_000, 1 << 10..16 << 10)?,
            ),
            "large" => archives::run(
                &options,
                folder,
                part,
                &workloads::files(folder, random, 400, 1_000_000..4_000_000)?,
            ),
            "lookups" => lookups::run(folder, random),
            "tables" => tables::run(folder, random),
            "scenes" => scenes::run(folder, random),
            "scripts" => scripts::run(folder, random),
            _ => answers::run(folder, random),
        }?;
    }
    Ok(())
}
