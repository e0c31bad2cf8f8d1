use std::io;
use std::ops::Range;
use std::sync::OnceLock;

use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::westwood::mix::{DIGEST_SIZE, Index, IndexError, NameHash};

use crate::{
    Archive, Blob, Error, ErrorKind, Format, Member, NameList, Names, Progress, Resident, Result,
    Source,
};

/// The MIX format, for a game that uses one name hash.
#[derive(Debug, Clone, Copy)]
pub struct Mix(pub NameHash);

impl Format for Mix {
    fn id(&self, name: &str) -> Id {
        self.0.id(name)
    }

    fn open(&self, source: Source, bytes: Blob) -> Result<Box<dyn Archive>> {
        Ok(Box::new(MixArchive::open(source, bytes, Some(self.0), &NameList::default())?))
    }
}

/// An open MIX archive. Like the games, it takes the index as it is, however damaged.
#[derive(Debug)]
pub struct MixArchive {
    source: Source,
    pub(super) bytes: Blob,
    index: Index,
    hash: Option<NameHash>,
    is_sorted: OnceLock<bool>,
    pub(super) digest_matches: OnceLock<bool>,
}

impl MixArchive {
    /// Reads the index. Without a `hash`, it is detected from the archive and from `known`.
    pub fn open(
        source: Source,
        bytes: Blob,
        hash: Option<NameHash>,
        known: &NameList,
    ) -> Result<Self> {
        let index = Index::read(bytes.clone().reader(), bytes.size())
            .map_err(|cause| index_error(&source, cause))?;
        let (is_sorted, digest_matches) = Default::default();
        let mut archive = Self { source, bytes, index, hash, is_sorted, digest_matches };
        if hash.is_none() {
            archive.hash = archive.detect_hash(known)?;
        }
        Ok(archive)
    }

    /// The header and the entries.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The name hash, if it was given or could be told.
    pub fn hash(&self) -> Option<NameHash> {
        self.hash
    }

    /// Whether the ids ascend as the games expect, with none repeated.
    pub fn is_sorted(&self) -> bool {
        let ids = self.index.entries().iter().map(|entry| entry.id.0.cast_signed());
        *self.is_sorted.get_or_init(|| ids.is_sorted_by(|id, next| id < next))
    }

    /// The size of the whole archive.
    pub fn size(&self) -> u64 {
        self.bytes.size()
    }

    /// Whether a file name is one that archives have.
    pub fn is_archive_name(name: &str) -> bool {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        ["MIX", "MMX", "YRO"].iter().any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// Whether it is meant as an archive. With no signature, almost any file reads as a damaged one.
    pub(super) fn is_plausible(&self) -> bool {
        let data = self.index.data_start()..self.size();
        let is_inside = |position| {
            self.member(position).range_within(data.clone()).is_some_and(|range| !range.is_empty())
        };
        Self::is_archive_name(self.source.name())
            || self.data_range().is_ok_and(|stated| data.end - stated.end <= DIGEST_SIZE)
            || (0..self.count()).filter(|&position| is_inside(position)).count() * 2 > self.count()
    }

    /// Whether its header accounts for every byte, which another format's hardly could.
    pub(crate) fn is_exact(&self) -> bool {
        let digest = if self.index.header().has_digest() { DIGEST_SIZE } else { 0 };
        self.data_range().is_ok_and(|stated| stated.end + digest == self.size())
    }

    pub(super) fn holds(&self, id: Id) -> bool {
        self.scan(id).is_some()
    }

    pub(super) fn place(&self) -> Place {
        Place::file(&self.source)
    }
}

impl Archive for MixArchive {
    fn source(&self) -> &Source {
        &self.source
    }

    fn format_name(&self) -> &'static str {
        "MIX"
    }

    fn count(&self) -> usize {
        self.index.entries().len()
    }

    fn member(&self, position: usize) -> Member {
        let entry = self.index.entries()[position];
        let offset = self.index.data_start().cast_signed() + i64::from(entry.offset);
        Member { id: entry.id, offset, size: entry.size.into() }
    }

    fn find(&self, id: Id) -> Option<usize> {
        self.index.find(id)
    }

    fn scan(&self, id: Id) -> Option<usize> {
        if self.is_sorted() {
            return self.find(id);
        }
        self.index.entries().iter().position(|entry| entry.id == id)
    }

    fn is_reachable(&self, position: usize) -> bool {
        self.is_sorted() || self.find(self.member(position).id) == Some(position)
    }

    fn held_id(&self, name: &str) -> Option<Id> {
        let possible =
            NameHash::ALL.into_iter().filter(|&hash| self.hash.is_none_or(|own| own == hash));
        possible.map(|hash| hash.id(name)).find(|&id| self.holds(id))
    }

    fn contents_of(&self, position: usize, member: Member) -> Result<Blob> {
        let Some(range) = member.range_within(0..self.size()) else {
            let (start, end) = (member.offset, member.offset + member.size);
            let place = self.place().offset(self.index.entry_offset(position));
            let error = Error::new(place, ErrorKind::OutOfBounds { start, end, size: self.size() });
            return Err(error.in_member(format_args!("{:#}", member.id)));
        };
        Ok(self.bytes.slice(range))
    }

    fn remains(&self, position: usize) -> Blob {
        let Member { offset, size, .. } = self.member(position);
        let start = u64::try_from(offset).unwrap_or(u64::MAX);
        self.bytes.slice(start..start.saturating_add(u64::try_from(size).unwrap_or(0)))
    }

    fn names(&self, known: &NameList) -> Result<Names> {
        self.hash.map_or_else(|| Ok(Names::default()), |hash| self.names_under(hash, known))
    }

    fn check_caching(&self) -> Result<Range<u64>> {
        self.verify(&()).and_then(|()| self.data_range())
    }

    fn check_integrity(&self, progress: &dyn Progress) -> Result<()> {
        self.true_data(progress).map(drop)
    }

    fn cache(&self) -> Result<Resident> {
        self.read_resident()
    }
}

fn index_error(source: &Source, cause: IndexError) -> Error {
    let place = Place::file(source);
    match cause {
        IndexError::Io(cause) => {
            io::Error::downcast(cause).unwrap_or_else(|cause| Error::new(place, cause))
        }
        IndexError::NegativeCount { offset, .. }
        | IndexError::ShortHeader { size: offset, .. }
        | IndexError::ShortIndex { size: offset, .. } => Error::new(place.offset(offset), cause),
        _ => Error::new(place, cause),
    }
}
