use callsheet_findings::Place;
use callsheet_formats::enginex::filelist::Filelist;
use callsheet_formats::westwood::mix::NameHash;

use crate::filelist::FilelistArchive;
use crate::{Archive, Blob, Error, ErrorKind, Location, NameList, Result, Selection};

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
        match filelist_at(location)? {
            Some(list) if location.members.is_empty() => Ok(Box::new(list)),
            _ => Ok(Box::new(self.mix(location)?)),
        }
    }

    /// Opens the file at a location, whatever it holds.
    pub fn file(&self, location: &Location) -> Result<Blob> {
        if !location.members.is_empty()
            && let Some(list) = filelist_at(location)?
        {
            return list.contents(Selection::one(&list, &location.members.join("/"))?);
        }
        Ok(self.descend(location)?.0)
    }
}

/// The file on disk at which a location starts.
pub(crate) fn outermost(location: &Location) -> Result<Blob> {
    // Opening a pipe would wait for ever.
    if location.path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::new(Place::file(&location.source), ErrorKind::NotAFile));
    }
    Blob::open(&location.path, location.source.clone())
}

fn filelist_at(location: &Location) -> Result<Option<FilelistArchive>> {
    let bytes = outermost(location)?;
    let is_list = location.source.name().eq_ignore_ascii_case("Filelist.bin")
        || Filelist::is_one(bytes.signature()?, bytes.size());
    is_list.then(|| FilelistArchive::open(location.source.clone(), &bytes)).transpose()
}
