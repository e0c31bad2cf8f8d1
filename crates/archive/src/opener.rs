use callsheet_findings::Place;
use callsheet_formats::crystal::ENGLISH;
use callsheet_formats::enginex::filelist::Filelist;
use callsheet_formats::westwood::mix::NameHash;

use crate::crystal::{BigfileArchive, Container, DrmArchive};
use crate::filelist::FilelistArchive;
use crate::{
    Archive, Blob, Error, ErrorKind, Location, MAX_DEPTH, NameList, Result, Selection, Source,
};

/// Opens files and archives by path, through any archives that hold them.
#[derive(Debug, Clone, Default)]
pub struct Opener {
    /// The name hash of MIX archives, or `None` to detect each one's.
    pub hash: Option<NameHash>,
    /// Names to try, for detection and for the members.
    pub known: NameList,
}

impl Opener {
    /// Opens the archive at a location, in whichever format it has.
    pub fn archive(&self, location: &Location) -> Result<Box<dyn Archive>> {
        let source = location.full_source();
        if location.members.len() >= MAX_DEPTH {
            return Err(Error::new(Place::file(source), ErrorKind::TooDeep));
        }
        self.open(source, self.file(location)?)
    }

    /// Opens the file at a location, whatever it holds.
    pub fn file(&self, location: &Location) -> Result<Blob> {
        if location.members.is_empty() {
            return outermost(location);
        }
        let (archive, name) = self.holder(location)?;
        archive.contents(Selection::one(&*archive, &name)?).map_err(|error| error.in_member(name))
    }

    /// The innermost archive on the way to a location, and the name that is left to look up in it.
    pub fn holder(&self, location: &Location) -> Result<(Box<dyn Archive>, String)> {
        if location.members.len() > MAX_DEPTH {
            return Err(Error::new(Place::file(location.full_source()), ErrorKind::TooDeep));
        }
        let mut archive = self.open(location.source.clone(), outermost(location)?)?;
        let mut rest = &location.members[..];
        loop {
            let (taken, inner) = rest.split_at(segments_of_member(&*archive, rest));
            let name = taken.join("/");
            if inner.is_empty() {
                return Ok((archive, name));
            }
            let bytes = archive.contents(Selection::one(&*archive, &name)?);
            let bytes = bytes.map_err(|error| error.in_member(&name))?;
            (archive, rest) = (self.open(archive.source().join(name), bytes)?, inner);
        }
    }

    /// Opens bytes as an archive. MIX has no signature, so it is what remains.
    fn open(&self, source: Source, bytes: Blob) -> Result<Box<dyn Archive>> {
        if source.name().eq_ignore_ascii_case("Filelist.bin")
            || Filelist::is_one(bytes.signature()?, bytes.size())
        {
            return Ok(Box::new(FilelistArchive::open(source, &bytes)?));
        }
        Ok(match Container::of(&source, &bytes) {
            Some(Container::Bigfile) => Box::new(self.bigfile(source, &bytes)?),
            Some(Container::Drm) => Box::new(DrmArchive::open(source, &bytes)?),
            None => Box::new(self.plausible_mix(&source, bytes)?),
        })
    }

    /// Opens a bigfile as the game does when it starts, in English.
    pub fn bigfile(&self, source: Source, bytes: &Blob) -> Result<BigfileArchive> {
        Ok(BigfileArchive::open(source, bytes, ENGLISH)?.with_listed_ids(&self.known))
    }
}

/// How many of a path's segments name one member. If none do, it is all of them.
fn segments_of_member(archive: &dyn Archive, segments: &[String]) -> usize {
    if !archive.has_folders() {
        return segments.len().min(1);
    }
    let is_member = |&count: &usize| Selection::one(archive, &segments[..count].join("/")).is_ok();
    (1..=segments.len()).rev().find(is_member).unwrap_or(segments.len())
}

/// The file on disk at which a location starts.
pub(crate) fn outermost(location: &Location) -> Result<Blob> {
    // Opening a pipe would wait for ever.
    if location.path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::new(Place::file(&location.source), ErrorKind::NotAFile));
    }
    Blob::open(&location.path, location.source.clone())
}
