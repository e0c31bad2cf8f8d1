//! Saves and snapshots on disk.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use callsheet::archive::Blob;
use callsheet::archive::disk::{Replacement, is_portable_name};
use callsheet::games::project::Play;
use callsheet::runtime::sealed::fingerprint;
use callsheet::runtime::{Restored, Save};
use etcetera::BaseStrategy;

/// Where a play in the terminal keeps things. A game's own folder may be read-only.
pub(super) struct Slots {
    pub(super) save: PathBuf,
    /// Where the game is left on quitting. A play that starts somewhere special leaves it alone.
    pub(super) suspended: Option<PathBuf>,
}

impl Slots {
    pub(super) fn of(game: &str, save: Option<PathBuf>, suspends: bool) -> Result<Self> {
        let name = if is_portable_name(game) {
            game.into()
        } else {
            format!("{:08x}", fingerprint(game.as_bytes()))
        };
        let folder = etcetera::choose_base_strategy()
            .context("there is no home folder to keep saves in")?
            .data_dir()
            .join("callsheet")
            .join(name);
        Ok(Self {
            save: save.unwrap_or_else(|| folder.join("game.save")),
            suspended: suspends.then(|| folder.join("suspended.snapshot")),
        })
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    const LARGEST: u64 = 64 << 20;
    let file = Blob::open(path, path.into())?;
    anyhow::ensure!(
        file.size() <= LARGEST,
        "{} has over 64 MiB, so it is no save or snapshot",
        path.display()
    );
    Ok(file.into_bytes()?.to_vec())
}

/// Returns what the game no longer has.
pub(super) fn load(play: &mut Play, path: &Path) -> Result<Vec<String>> {
    Save::parse(&read(path)?)
        .and_then(|save| play.load(&save))
        .with_context(|| format!("cannot load {}", path.display()))
}

/// Returns what the player should know, if the game has changed.
pub(super) fn resume(play: &mut Play, path: &Path) -> Result<Vec<String>> {
    let changed =
        |outcome: &str| format!("the game has changed since this snapshot, so it {outcome}");
    Ok(
        match play
            .restore(&read(path)?)
            .with_context(|| format!("cannot resume {}", path.display()))?
        {
            Restored::Exactly => Vec::new(),
            Restored::FromSavePoint(lost) => {
                [changed("goes on from its last save point")].into_iter().chain(lost).collect()
            }
            Restored::FromTheStart => vec![changed("starts again")],
        },
    )
}

/// Waiting for the disk would make the game stutter, so what is written in passing is not `durable`.
pub(super) fn write(path: &Path, bytes: &[u8], durable: bool) -> Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
    }
    let file = Replacement::holding(path, bytes, true)?;
    Ok(if durable { file.commit_durably() } else { file.commit() }?)
}

/// A save takes the place of a sound save, and of nothing else.
pub(super) fn save(save: &Save, path: &Path) -> Result<()> {
    if path.exists() {
        Save::parse(&read(path)?).with_context(|| {
            format!("{} is left as it is; move it away to save here", path.display())
        })?;
    }
    write(path, &save.to_bytes(), true)
}

pub(super) fn finish(
    file: Option<Replacement>,
    bytes: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<()> {
    let Some(mut file) = file else { return Ok(()) };
    file.write_all(&bytes()?)?;
    Ok(file.commit_durably()?)
}
