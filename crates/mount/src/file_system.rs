use std::fs::File;

use bytes::Bytes;
use callsheet_archive::{Blob, BlobReader, Error, ErrorKind, Result};
use callsheet_findings::Place;

use crate::{Found, Stack, Variables};

/// A [`Stack`] as an engine uses it: cached archives are in memory, and a lookup takes constant
/// time. Share it between threads by reference; every open file has a position of its own.
///
/// The search folders are listed once. A file that another program adds later is not seen.
#[derive(Debug, Clone)]
pub struct FileSystem {
    stack: Stack,
}

impl FileSystem {
    /// Reads the cached archives into memory. One that cannot be cached stays on disk.
    pub fn new(stack: Stack) -> Self {
        let files = Self { stack };
        files.prepare();
        files
    }

    /// Changes the situation. Files that are open stay readable, even from a dropped archive.
    pub fn enter(&mut self, situation: &Variables) {
        self.stack.enter(situation);
        self.prepare();
    }

    fn prepare(&self) {
        self.stack.mounts().for_each(|mount| mount.load());
        self.stack.build_tables();
    }

    /// What is mounted, what went wrong, and why a name resolves as it does.
    pub fn stack(&self) -> &Stack {
        &self.stack
    }

    /// Finds a file without reading it.
    pub fn find(&self, name: &str) -> Result<Blob> {
        self.find_and(name, Ok)
    }

    fn find_and<T>(&self, name: &str, take: impl FnOnce(Blob) -> Result<T>) -> Result<T> {
        if let Some(file) = self.stack.installation().loose_file(name) {
            return take(file.open()?);
        }
        let Found { mount, position, member } = self.member(name)?;
        mount.contents_of(position, member).and_then(take).map_err(|error| error.in_member(name))
    }

    fn member(&self, name: &str) -> Result<Found<'_>> {
        self.stack
            .find_id(self.stack.installation().format().id(name))
            .ok_or_else(|| not_found(name))
    }

    /// Opens a file to read and seek in.
    pub fn open(&self, name: &str) -> Result<BlobReader> {
        self.find(name).map(Blob::reader)
    }

    /// Reads a whole file. A cached member is not copied.
    pub fn read(&self, name: &str) -> Result<Bytes> {
        self.find_and(name, Blob::into_bytes)
    }

    /// Borrows a file that is read only from cached archives. As in the game, a loose copy does
    /// not count, and a copy in an earlier archive that is not cached makes it missing.
    pub fn cached(&self, name: &str) -> Result<&[u8]> {
        let Found { mount, member, .. } = self.member(name)?;
        mount.in_memory(mount.resident.get().ok_or_else(|| not_found(name))?, member)
    }

    /// Opens a file for writing, and empties it. It is always on disk: archives are never changed.
    pub fn create(&self, name: &str) -> Result<File> {
        self.stack.installation().loose().create(name)
    }
}

fn not_found(name: &str) -> Error {
    Error::new(Place::file(name), ErrorKind::NotFound)
}
