use std::any::Any;
use std::fmt::Debug;
use std::ops::Range;

use bytes::Bytes;
use callsheet_findings::Place;
use callsheet_formats::Id;

use crate::crystal::{BigfileArchive, DrmArchive};
use crate::extract::relative_path;
use crate::filelist::FilelistArchive;
use crate::mix::MixArchive;
use crate::{Blob, Error, ErrorKind, NameList, Names, Progress, Result, Source};

/// A kind of archive, as one game reads it.
pub trait Format: Debug + Send + Sync {
    /// The id under which the game looks for a name.
    fn id(&self, name: &str) -> Id;

    /// Reads an archive's index, and nothing more.
    fn open(&self, source: Source, bytes: Blob) -> Result<Box<dyn Archive>>;
}

/// An open archive. Members are addressed by their position in its index, below [`Self::count`].
pub trait Archive: Any + Debug + Send + Sync {
    /// Where it is.
    fn source(&self) -> &Source;

    /// What its format is called.
    fn format_name(&self) -> &'static str;

    /// How many members it has.
    fn count(&self) -> usize;

    /// What the index says of a member.
    fn member(&self, position: usize) -> Member;

    /// The member that the game's own search finds for an id.
    fn find(&self, id: Id) -> Option<usize>;

    /// The first member with an id, whether or not the game would find it.
    fn scan(&self, id: Id) -> Option<usize> {
        (0..self.count()).find(|&position| self.member(position).id == id)
    }

    /// The members with an id that the game chooses between, or else one that its search misses.
    fn copies(&self, id: Id) -> Vec<usize> {
        Vec::from_iter(self.find(id).or_else(|| self.scan(id)))
    }

    /// The languages that a member is for, a bit each, in formats that have a copy for each.
    fn mask(&self, _position: usize) -> Option<u32> {
        None
    }

    /// Whether a member is for the language that the archive was opened in.
    fn suits(&self, _position: usize) -> bool {
        true
    }

    /// Whether members' names have folders in them.
    fn has_folders(&self) -> bool {
        false
    }

    /// The id that a name has in this archive, if a member has it.
    fn held_id(&self, name: &str) -> Option<Id>;

    /// The member with a name, in an archive that stores names. Several may then share an id.
    fn position_named(&self, _name: &str) -> Option<usize> {
        None
    }

    /// A member's bytes, or why they are not all there.
    fn contents(&self, position: usize) -> Result<Blob> {
        self.contents_of(position, self.member(position))
    }

    /// The same, for a lookup table that has kept what [`Self::member`] said of that position.
    fn contents_of(&self, position: usize, member: Member) -> Result<Blob>;

    /// The size of a member's bytes, or why they are not all there. Nothing is inflated.
    fn measure(&self, position: usize) -> Result<u64> {
        self.contents(position).map(|contents| contents.size())
    }

    /// As many of a member's bytes as are there.
    fn remains(&self, position: usize) -> Blob;

    /// The path that the index gives a member, in formats that have paths.
    fn path(&self, _position: usize) -> Option<&str> {
        None
    }

    /// The safe path, with `/`, to which a member is extracted, unless its name alone is that.
    fn file_path(&self, position: usize, _names: &Names) -> Option<String> {
        self.path(position).and_then(relative_path)
    }

    /// The names that the archive itself or `known` gives its members.
    fn names(&self, known: &NameList) -> Result<Names>;

    /// The part that the game holds in memory when it caches the archive, or why it cannot.
    /// Nothing is kept, and only what must be verified is read.
    fn check_caching(&self) -> Result<Range<u64>> {
        Err(never_cached(self.source()))
    }

    /// Whether the members are what was packed, as far as the format can tell.
    fn check_integrity(&self, _progress: &dyn Progress) -> Result<()> {
        Ok(())
    }

    /// Reads it into memory as the game would.
    fn cache(&self) -> Result<Resident> {
        Err(never_cached(self.source()))
    }

    /// The member that the game's own search finds for a name.
    fn find_name(&self, name: &str) -> Option<usize> {
        self.find(self.held_id(name)?)
    }

    /// Whether the game's own search ever arrives at a member.
    fn is_reachable(&self, position: usize) -> bool {
        self.find(self.member(position).id) == Some(position)
    }
}

fn never_cached(source: &Source) -> Error {
    Error::new(
        Place::file(source),
        ErrorKind::Unsupported("this kind of archive is never held in memory whole"),
    )
}

/// What an index says of a member. In a damaged archive, neither number need make sense.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member {
    /// Its id.
    pub id: Id,
    /// Where it starts in the archive.
    pub offset: i64,
    /// How many bytes it has.
    pub size: i64,
}

impl Member {
    /// Its range in the archive, if that is inside `bounds`. An empty member is inside anything.
    pub fn range_within(self, bounds: Range<u64>) -> Option<Range<u64>> {
        if self.size == 0 {
            return Some(bounds.start..bounds.start);
        }
        let start = u64::try_from(self.offset).ok()?;
        let end = start.checked_add(u64::try_from(self.size).ok()?)?;
        (bounds.start <= start && end <= bounds.end).then_some(start..end)
    }
}

/// An archive's data, held in memory.
#[derive(Debug)]
pub struct Resident {
    /// Where the data starts in the archive.
    pub start: u64,
    /// The data.
    pub bytes: Bytes,
}

impl Resident {
    /// Which part of the archive it is.
    pub fn range(&self) -> Range<u64> {
        self.start..self.start + self.bytes.len() as u64
    }

    /// A member's bytes, unless it lies outside what was cached.
    pub fn get(&self, member: Member) -> Option<&[u8]> {
        let range = member.range_within(self.range())?;
        let place = |offset: u64| usize::try_from(offset - self.start).ok();
        self.bytes.get(place(range.start)?..place(range.end)?)
    }
}

impl dyn Archive {
    /// The archive as a MIX archive, if it is one.
    pub fn as_mix(&self) -> Option<&MixArchive> {
        (self as &dyn Any).downcast_ref()
    }

    /// The archive as a bigfile, if it is one.
    pub fn as_bigfile(&self) -> Option<&BigfileArchive> {
        (self as &dyn Any).downcast_ref()
    }

    /// The archive as a DRM, if it is one.
    pub fn as_drm(&self) -> Option<&DrmArchive> {
        (self as &dyn Any).downcast_ref()
    }

    /// The archive as a Filelist, if it is one.
    pub fn as_filelist(&self) -> Option<&FilelistArchive> {
        (self as &dyn Any).downcast_ref()
    }
}
