//! Writes the parts of a bigfile that change.
//!
//! A later part only ever grows at its end, and the first, which has the index, is replaced last.
//! Until then the old index still describes the set, whichever of the others are in place.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use callsheet_formats::crystal::bigfile::SECTOR;

use super::BigfileArchive;
use super::parts::part_path;
use super::placement::{Piece, Placement};
use crate::disk::Replacement;
use crate::{Blob, Error, ErrorKind, Progress, Result};

pub(super) struct Output<'a> {
    /// The only file, or part 000.
    pub(super) first: &'a Path,
    pub(super) overwrite: bool,
    pub(super) progress: &'a dyn Progress,
}

impl Output<'_> {
    /// The new parts, whole and on the disk, in the order in which they must be committed.
    pub(super) fn stage(
        &self,
        placement: Placement,
        old: Option<&BigfileArchive>,
    ) -> Result<Vec<Replacement>> {
        let Placement { index, part_size, mut pieces, .. } = placement;
        let table = index.to_bytes().map_err(|cause| Error::at(self.first, cause))?;
        let room = if old.is_some() { index.size() } else { index.size().next_multiple_of(SECTOR) };
        pieces.push(Piece { position: 0, room, contents: Blob::from(table).into() });
        pieces.sort_by_key(|piece| piece.position);
        self.progress.expect(pieces.iter().map(|piece| piece.contents.size()).sum());

        let parts =
            pieces.chunk_by(|piece, next| piece.position / part_size == next.position / part_size);
        let stage = |pieces: &[Piece]| {
            let number = pieces[0].position / part_size;
            let before =
                old.and_then(|old| old.parts.get(number)).transpose().map_err(Error::clone)?;
            self.part(number, before, pieces, number * part_size)
        };
        parts.rev().map(stage).collect()
    }

    /// One part: its old bytes, with the pieces laid over them. `start` is its position in the set.
    fn part(
        &self,
        number: u64,
        before: Option<&Blob>,
        pieces: &[Piece],
        start: u64,
    ) -> Result<Replacement> {
        let path = part_path(self.first, number);
        let path = before.and_then(|_| path.canonicalize().ok()).unwrap_or(path);
        let failed = |cause: io::Error| Error::at(&path, cause);
        let replacement = Replacement::begin(&path, self.overwrite)?;
        if let Some(before) = before {
            // From file to file, the system may share the blocks and copy nothing.
            let copied =
                File::open(&path).and_then(|mut old| io::copy(&mut old, &mut replacement.file()));
            if copied.map_err(failed)? != before.size() {
                return Err(Error::at(&path, ErrorKind::Changed));
            }
        }
        let (mut writer, mut buffer, mut at) =
            (BufWriter::with_capacity(256 << 10, replacement.file()), Vec::new(), None);
        for Piece { position, room, contents } in pieces {
            if at != Some(*position) {
                writer.seek(SeekFrom::Start(position - start)).map_err(failed)?;
            }
            contents
                .clone()
                .open()?
                .stream(&mut buffer, |chunk| writer.write_all(chunk).map_err(failed))?;
            io::copy(&mut io::repeat(0).take(room - contents.size()), &mut writer)
                .map_err(failed)?;
            self.progress.advance(contents.size());
            at = Some(position + room);
        }
        writer.flush().map_err(failed)?;
        drop(writer);
        replacement.sync().map(|()| replacement)
    }
}
