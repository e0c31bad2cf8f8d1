//! What an edit of a file in its place must heed.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use callsheet_findings::Place;

use crate::{Error, Location, Result};

/// Replacing a file would not ask whether it may be written to.
pub(crate) fn check_writable(location: &Location) -> Result<()> {
    let opened = File::options().write(true).open(&location.path);
    opened.map(drop).map_err(|cause| Error::new(Place::file(&location.source), cause))
}

/// Edits in one folder take turns, where the host can lock a folder. One that has waited for
/// seconds goes ahead, and is refused later if the archive changes under it.
pub(crate) fn take_turn(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    for _ in 0..1000 {
        match folder.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            locked => return locked.ok().map(|()| folder),
        }
    }
    None
}

/// Enough to notice that another program has written to a file.
pub(crate) fn stamp(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    path.metadata().ok().map(|found| (found.len(), found.modified().ok()))
}
