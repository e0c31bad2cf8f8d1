use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::folder_of;
use crate::{Error, ErrorKind, Result};

const PREFIX: &str = ".callsheet-";
const SUFFIX: &str = ".tmp";

/// A file that is written beside its target and takes the target's place in one step.
/// Until [`Self::commit`], the target is untouched; dropped, it leaves nothing behind.
#[derive(Debug)]
pub struct Replacement {
    temporary: NamedTempFile,
    target: PathBuf,
    overwrite: bool,
}

impl Replacement {
    /// Starts an empty file. Unless `overwrite`, a target that exists now or later is an error.
    pub fn begin(target: &Path, overwrite: bool) -> Result<Self> {
        let old = target.symlink_metadata().ok();
        match &old {
            Some(old) if !old.is_file() && !old.is_symlink() => {
                return Err(Error::at(target, ErrorKind::NotAFile));
            }
            Some(_) if !overwrite => return Err(Error::at(target, ErrorKind::Exists)),
            _ => {}
        }
        let create = |path: &Path| {
            // Opened plainly, so that it gets the permissions of any new file.
            let file = File::create_new(path)?;
            // The lock tells `sweep` that this one is in use. A file system may have no locks.
            let _ = file.try_lock();
            if let Some(old) = old.as_ref().filter(|old| old.is_file()) {
                // Some file systems, such as FAT, have no permissions to keep.
                let _ = file.set_permissions(old.permissions());
            }
            Ok(file)
        };
        let mut builder = tempfile::Builder::new();
        let temporary = builder.prefix(PREFIX).suffix(SUFFIX).make_in(folder_of(target), create);
        let temporary = temporary.map_err(|cause| Error::at(target, cause))?;
        Ok(Self { temporary, target: target.to_owned(), overwrite })
    }

    /// Starts a file with all its bytes.
    pub fn holding(target: &Path, bytes: &[u8], overwrite: bool) -> Result<Self> {
        let mut file = Self::begin(target, overwrite)?;
        io::Write::write_all(&mut file, bytes)
            .map_err(|cause| Error::at(target, cause))
            .map(|()| file)
    }

    /// Deletes the temporary files that killed runs left beside a target.
    pub fn sweep(target: &Path) {
        for entry in folder_of(target).read_dir().into_iter().flatten().flatten() {
            let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
            let is_abandoned = || {
                entry.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
                    && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
            };
            if entry.file_name().to_str().is_some_and(is_ours) && is_abandoned() {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Where to write.
    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    /// Waits until the file is on the disk. Where the target may be the only copy of its data, this
    /// makes sure that one of the two outlasts a power cut.
    pub(crate) fn sync(&self) -> Result<()> {
        self.file().sync_all().map_err(|cause| Error::at(&self.target, cause))
    }

    /// Like [`Self::commit`], for a target that may be the only copy of someone's work.
    pub fn commit_durably(self) -> Result<()> {
        self.sync()?;
        self.commit()
    }

    /// Puts the file in the target's place.
    pub fn commit(self) -> Result<()> {
        let Self { temporary, target, overwrite } = self;
        let done = if overwrite {
            temporary.persist(&target)
        } else {
            temporary.persist_noclobber(&target)
        };
        done.map(drop).map_err(|failure| match failure.error.kind() {
            io::ErrorKind::AlreadyExists => Error::at(&target, ErrorKind::Exists),
            _ => Error::at(&target, failure.error),
        })
    }
}

impl io::Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}
