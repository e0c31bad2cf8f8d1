//! A game's files by hashcode.

use callsheet_archive::filelist::FilelistArchive;
use callsheet_archive::{Archive, Blob, Error, Result, Source};
use callsheet_formats::Id;
use callsheet_formats::enginex::edb::{Edb, Header};
use callsheet_formats::enginex::filelist::Entry;
use callsheet_mount::{Mount, Stack};

use super::Hashcodes;
use super::scan::Scan;

/// An entry of a mounted list.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    pub(super) list: &'a FilelistArchive,
    pub(super) position: usize,
}

impl<'a> Listed<'a> {
    /// The entry that the game uses for a hashcode.
    pub(super) fn find(stack: &'a Stack, id: Id) -> Option<Self> {
        let found = stack.find_id(id)?;
        Some(Self { list: as_list(found.mount)?, position: found.position })
    }

    pub(super) fn all_of(list: &'a FilelistArchive) -> impl Iterator<Item = Self> {
        (0..list.count()).map(move |position| Self { list, position })
    }

    pub(super) fn entry(self) -> &'a Entry {
        &self.list.list().entries[self.position]
    }

    pub(super) fn source(self) -> Source {
        self.list.source_of(self.position)
    }

    pub(super) fn contents(self) -> Result<Blob> {
        self.list.contents(self.position)
    }

    /// `None` if the file is not there.
    pub(super) fn scan(self, hashcodes: &Hashcodes) -> Option<Scan> {
        Some(Scan::new(hashcodes, self.source(), &self.contents().ok()?))
    }

    pub(super) fn edb(self) -> Result<Edb<Blob>> {
        let bytes = self.contents()?;
        let whole = Header::read(&bytes).and_then(|header| header.check_size(bytes.size()));
        whole
            .and_then(|()| Edb::open(bytes))
            .map_err(|cause| Error::malformed(&self.source(), cause))
    }
}

pub(super) fn as_list(mount: &Mount) -> Option<&FilelistArchive> {
    mount.archive().as_filelist()
}

pub(super) fn lists(stack: &Stack) -> impl Iterator<Item = &FilelistArchive> {
    stack.mounts().filter_map(|mount| as_list(mount))
}
