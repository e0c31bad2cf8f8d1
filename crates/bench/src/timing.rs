//! Times whole commands.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::table::Row;

/// A program with its arguments, divided by spaces. It runs in the workload's folder.
pub(crate) struct Run {
    pub(crate) label: &'static str,
    pub(crate) program: PathBuf,
    pub(crate) arguments: String,
}

impl Run {
    /// A program of this workspace.
    pub(crate) fn built(label: &'static str, arguments: impl Into<String>) -> Result<Self> {
        let program = std::env::current_exe()?
            .with_file_name(label)
            .with_extension(std::env::consts::EXE_EXTENSION);
        ensure!(
            program.exists(),
            "{} is missing; run `cargo build --release --workspace`",
            program.display()
        );
        Ok(Self { label, program, arguments: arguments.into() })
    }

    /// Every run starts with an empty folder `out` to write to.
    fn once(&self, mut command: Command, folder: &Path) -> Result<(f64, String)> {
        let out = folder.join("out");
        if self.arguments.contains("out") {
            let _ = fs::remove_dir_all(&out);
            fs::create_dir(&out)?;
        }
        command
            .args(self.arguments.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let start = Instant::now();
        let output =
            command.output().with_context(|| format!("cannot run {}", self.program.display()))?;
        let (seconds, messages) =
            (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
        // Among 300,000 random ids a few equal a shape's, and `check` rightly says so.
        let is_answer = self.arguments.starts_with("check --") && output.status.code() == Some(1);
        ensure!(
            output.status.success() || is_answer,
            "{} {} failed: {messages}",
            self.label,
            self.arguments
        );
        Ok((seconds, messages.into()))
    }

    /// The most memory that it holds, in KiB, where GNU time is there to tell. That bounds the heap.
    fn peak_memory(&self, folder: &Path) -> Option<u32> {
        let mut command = Command::new("/usr/bin/time");
        command.args(["-f", "%M"]).arg(&self.program);
        self.once(command, folder).ok()?.1.lines().last()?.parse().ok()
    }
}

/// Runs the programs in turn until there is enough to go by, and takes each one's median.
/// A peer that fails on the workload is left out, and said so.
pub(crate) fn compare(
    job: String,
    folder: &Path,
    ours: &Run,
    floor: &Run,
    peers: &[Run],
) -> Result<Row> {
    let time = |run: &Run| Ok::<_, anyhow::Error>(run.once(Command::new(&run.program), folder)?.0);
    let mut runs = vec![(ours, Vec::new()), (floor, Vec::new())];
    for peer in peers {
        match time(peer) {
            Ok(seconds) => runs.push((peer, vec![seconds])),
            Err(error) => eprintln!("{job}: {error:.200}"),
        }
    }
    let start = Instant::now();
    for round in (0..300).take_while(|&round| round < 7 || start.elapsed() < Duration::from_secs(2))
    {
        // What ran just before makes a difference, so the order changes.
        let mut order: Vec<_> = runs.iter_mut().collect();
        fastrand::Rng::with_seed(round).shuffle(&mut order);
        // A peer that takes seconds is no contender, and is timed only once.
        for (run, times) in
            order.into_iter().filter(|(_, times)| times.first().is_none_or(|first| *first < 4.0))
        {
            times.push(time(run)?);
        }
    }
    let mut medians: Vec<_> =
        runs.into_iter().map(|(run, times)| (run.label, median(times))).collect();
    let peers = medians.split_off(2);
    Ok(Row {
        job,
        ours: medians[0].1,
        floor: Some(medians[1].1),
        peers,
        memory: ours.peak_memory(folder),
    })
}

pub(crate) fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
