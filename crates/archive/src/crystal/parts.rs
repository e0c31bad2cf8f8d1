//! The files of a bigfile: one, or a set that is numbered from 000.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use callsheet_findings::Place;
use callsheet_formats::crystal::bigfile::{LARGE_PART_SIZE, MAX_PARTS, PART_SIZE, Record};

use crate::blob::in_memory;
use crate::disk::{find_any_case, folder_of};
use crate::opener::outermost;
use crate::{Blob, Error, ErrorKind, Location, Result, Source};

/// The part size of a file that is not split.
pub(super) const UNSPLIT: u64 = u64::MAX;

pub(super) fn is_first_part(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "000")
}

pub(super) fn is_split(bytes: &Blob) -> bool {
    bytes.path().is_some_and(is_first_part)
}

/// Where a part is or would be, in whichever letter case it has.
pub(super) fn part_path(first: &Path, number: u64) -> PathBuf {
    if number == 0 {
        return first.to_owned();
    }
    let wanted = first.with_extension(format!("{number:03}"));
    let found = wanted.file_name().and_then(|name| find_any_case(folder_of(first), name));
    found.map_or(wanted, |name| first.with_file_name(name))
}

/// Later parts are opened when they are first needed.
#[derive(Debug)]
pub(super) struct Parts {
    source: Source,
    first: Blob,
    later: Vec<OnceLock<Result<Blob>>>,
    /// How much of the whole each part stands for.
    pub(super) size: u64,
}

impl Parts {
    /// The part size is not stored, so it is the first under which the most records fit.
    pub(super) fn new(source: Source, first: Blob, records: &[Record]) -> Self {
        let mut parts = Self { source, first, later: Vec::new(), size: UNSPLIT };
        if !is_split(&parts.first) {
            return parts;
        }
        parts.later.resize_with(in_memory(MAX_PARTS), OnceLock::new);
        let (own, mut best) = (parts.first.size(), (usize::MAX, PART_SIZE));
        for size in [PART_SIZE, LARGE_PART_SIZE, own.max(1), UNSPLIT] {
            parts.size = size;
            let misfits = records.iter().filter(|record| !parts.holds(record)).count();
            // A first part that is cut short must not pass for a smaller part size.
            if misfits < best.0 && (size != own || misfits == 0) {
                best = (misfits, size);
            }
            if misfits == 0 {
                break;
            }
        }
        Self { size: best.1, ..parts }
    }

    /// A part, unless it is missing.
    pub(super) fn get(&self, number: u64) -> Option<Result<&Blob, &Error>> {
        if number == 0 {
            return Some(Ok(&self.first));
        }
        let first = self.first.path()?;
        let opened = self.later.get(in_memory(number))?.get_or_init(|| {
            let path = part_path(first, number);
            let source = self.source.parent().join(path.file_name().unwrap_or_default().display());
            outermost(&Location { path, source, members: Vec::new() })
        });
        let is_missing = |error: &Error| matches!(error.kind(), ErrorKind::Io(cause) if cause.kind() == std::io::ErrorKind::NotFound);
        (!opened.as_ref().is_err_and(is_missing)).then_some(opened.as_ref())
    }

    /// What to call a part.
    pub(super) fn source_of(&self, number: u64) -> Source {
        match self.source.as_str().strip_suffix("000") {
            Some(stem) if number > 0 => format!("{stem}{number:03}").as_str().into(),
            _ => self.source.clone(),
        }
    }

    /// As many of a record's stored bytes as are there. A member is read from one part only.
    pub(super) fn remains(&self, record: &Record) -> Option<Blob> {
        let start = record.position % self.size;
        Some(
            self.get(record.position / self.size)?.ok()?.slice(start..start + record.stored_size()),
        )
    }

    fn holds(&self, record: &Record) -> bool {
        record.stored_size() == 0
            || self.remains(record).is_some_and(|found| found.size() == record.stored_size())
    }

    /// All of a record's stored bytes, or why they are not there.
    pub(super) fn stored(&self, record: &Record) -> Result<Blob> {
        if self.holds(record) {
            return Ok(self.remains(record).unwrap_or_else(|| Vec::new().into()));
        }
        let (number, start) = (record.position / self.size, record.position % self.size);
        let part = self.source_of(number);
        Err(match self.get(number) {
            None => {
                Error::new(Place::file(&self.source), ErrorKind::MissingPart(part.name().into()))
            }
            Some(Err(error)) => error.clone(),
            Some(Ok(found)) => {
                let (end, size) = ((start + record.stored_size()).cast_signed(), found.size());
                Error::new(
                    Place::file(part).offset(start),
                    ErrorKind::OutOfBounds { start: start.cast_signed(), end, size },
                )
            }
        })
    }
}
