use callsheet_findings::Place;
use callsheet_formats::Id;

use super::MixArchive;
use crate::crystal::Container;
use crate::opener::outermost;
use crate::{
    Archive, Blob, Error, ErrorKind, Location, MAX_DEPTH, Opener, Result, Selection, Source,
};

impl Opener {
    /// Opens the MIX archive at a location.
    pub fn mix(&self, location: &Location) -> Result<MixArchive> {
        Ok(self.with_parents(location)?.0)
    }

    /// The archive, and those around it from the outside in, each with the id that leads inward.
    pub(super) fn with_parents(&self, location: &Location) -> Result<(MixArchive, Parents)> {
        if location.members.len() >= MAX_DEPTH {
            return Err(Error::new(Place::file(location.full_source()), ErrorKind::TooDeep));
        }
        let (bytes, parents) = self.descend(location)?;
        Ok((self.plausible_mix(&location.full_source(), bytes)?, parents))
    }

    pub(crate) fn plausible_mix(&self, source: &Source, bytes: Blob) -> Result<MixArchive> {
        let not_an_archive = || Error::new(Place::file(source), ErrorKind::NotAnArchive);
        match MixArchive::open(source.clone(), bytes, self.hash, &self.known) {
            Ok(archive) if archive.is_plausible() => Ok(archive),
            Err(error)
                if MixArchive::is_archive_name(source.name())
                    || !matches!(error.kind(), ErrorKind::Index(_)) =>
            {
                Err(error)
            }
            _ => Err(not_an_archive()),
        }
    }

    fn descend(&self, location: &Location) -> Result<(Blob, Parents)> {
        let mut source = location.source.clone();
        let mut bytes = outermost(location)?;
        if Container::of(&source, &bytes).is_some() {
            let refusal = "a bigfile or a DRM is changed only by `add`, or made anew by `pack`";
            return Err(Error::new(Place::file(source), ErrorKind::Unsupported(refusal)));
        }
        let mut parents = Vec::new();
        for name in &location.members {
            let parent = MixArchive::open(source.clone(), bytes, self.hash, &self.known)?;
            let position = Selection::one(&parent, name)?;
            bytes = parent.contents(position).map_err(|error| error.in_member(name))?;
            source = source.join(name);
            parents.push((parent.member(position).id, parent));
        }
        Ok((bytes, parents))
    }
}

pub(crate) type Parents = Vec<(Id, MixArchive)>;
