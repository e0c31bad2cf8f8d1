use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::westwood::mix::NameHash;
use callsheet_formats::westwood::mix::database::LOCAL_NAME;
use serde::Serialize;

use super::opener::Parents;
use super::pack::Files;
use super::{Contents, Draft, MixArchive, Opener, Style};
use crate::disk::{Replacement, folder_of};
use crate::{
    Archive, Blob, Error, ErrorKind, Location, Names, Progress, Result, Selection, Source,
};

/// Changes archives where they are, nested ones too. Each change replaces the file in one step.
pub struct Editor<'a> {
    /// How archives are opened.
    pub opener: &'a Opener,
    /// The game's style: for a new archive, and for one whose hash cannot be told.
    pub style: Option<Style>,
    /// Go on although the digest shows that the data is damaged. It gets a digest that hides this.
    pub force: bool,
    /// Hears how it goes.
    pub progress: &'a dyn Progress,
}

/// What an edit did to one archive.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Changes {
    /// The archive.
    pub archive: Source,
    /// Whether it is new.
    pub created: bool,
    /// The members that are new.
    pub added: Vec<String>,
    /// The members that have new contents.
    pub replaced: Vec<String>,
    /// The members that are gone.
    pub removed: Vec<String>,
    /// The members that the game could not find until the index was sorted.
    pub revealed: Vec<String>,
    /// What was left out: hidden files, and other archives' name databases.
    pub skipped: Vec<Source>,
    /// What else was put right.
    pub mended: Vec<String>,
}

/// What a member on its way into an archive is known by.
enum Key {
    Name(String),
    Id(Id),
}

impl Key {
    fn of_file(source: &Source) -> Self {
        Id::parse_file_name(source.name())
            .map_or_else(|| Self::Name(source.name().into()), Self::Id)
    }
}

impl Editor<'_> {
    /// Adds files, the files in folders, or members of other archives. A member of the same name
    /// is replaced, and an archive that does not exist is made.
    pub fn add(&self, archive: &Location, files: &[Location]) -> Result<Changes> {
        let (mut incoming, mut skipped) = (Vec::new(), Vec::new());
        for file in files {
            if file.path.is_dir() {
                let found = Files::under(&file.path, &archive.path)?;
                skipped.extend(found.skipped);
                for (path, size) in found.files {
                    incoming
                        .push((Key::of_file(&path.as_path().into()), Contents::File(path, size)));
                }
            } else {
                let blob = self.opener.file(file)?;
                // Thousands of loose files must not be open at once.
                let is_loose = file.members.is_empty();
                let contents = if is_loose {
                    Contents::File(file.path.clone(), blob.size())
                } else {
                    blob.into()
                };
                incoming.push((Key::of_file(&file.full_source()), contents));
            }
        }
        Ok(Changes { skipped, ..self.insert(archive, incoming, self.style.clone())? })
    }

    /// Removes members by name, id or glob. If one request matches nothing, nothing is removed.
    pub fn remove(&self, archive: &Location, requests: &[impl AsRef<str>]) -> Result<Changes> {
        self.edit(archive, Some(Style::default()), |old, draft, changes| {
            let old = old.ok_or_else(|| Error::at(&archive.path, ErrorKind::NotFound))?;
            let names = old.names(&self.opener.known)?;
            for position in select(old, &names, requests)? {
                let id = old.member(position).id;
                if draft.remove(id) {
                    changes.removed.push(names.label(id));
                }
            }
            Ok(())
        })
    }

    /// Moves members to another archive. They are removed only once they are safely there.
    pub fn transfer(
        &self,
        from: &Location,
        requests: &[impl AsRef<str>],
        to: &Location,
    ) -> Result<[Changes; 2]> {
        let (archive, parents) = self.opener.with_parents(from)?;
        let names = archive.names(&self.opener.known)?;
        let mut rehearsal = self.draft_of(&archive, Some(NameHash::Crc))?;
        let (mut ids, mut incoming) = (Vec::new(), Vec::new());
        for position in select(&archive, &names, requests)? {
            let id = archive.member(position).id;
            let contents =
                archive.contents(position).map_err(|error| error.in_member(names.label(id)))?;
            let name = names.get(id).filter(|name| name.is_ascii());
            incoming
                .push((name.map_or(Key::Id(id), |name| Key::Name(name.into())), contents.into()));
            rehearsal.remove(id);
            ids.push(id);
        }
        // Find out now, with both archives unchanged, whether the second step would be refused.
        rehearsal.check()?;

        if from.path.canonicalize().ok() == to.path.canonicalize().ok() {
            let route = |parents: &Parents| parents.iter().map(|(id, _)| *id).collect::<Vec<_>>();
            let inward = route(&self.opener.with_parents(to)?.1);
            let rest = inward.strip_prefix(route(&parents).as_slice());
            if rest.is_some_and(|rest| rest.first().is_none_or(|id| ids.contains(id))) {
                return Err(Error::new(Place::file(to.full_source()), ErrorKind::IntoItself));
            }
        }

        let style = self.style.clone().or(archive.hash().map(Style::with_hash));
        drop((archive, parents));
        let added = self.insert(to, incoming, style)?;
        let ids: Vec<String> = ids.iter().map(|id| format!("{id:#}")).collect();
        Ok([added, self.remove(from, &ids)?])
    }

    fn insert(
        &self,
        archive: &Location,
        incoming: Vec<(Key, Contents)>,
        style: Option<Style>,
    ) -> Result<Changes> {
        let needs_hash = incoming.iter().any(|(key, _)| matches!(key, Key::Name(_)));
        let style = style.or((!needs_hash).then(Style::default));
        self.edit(archive, style, |_, draft, changes| {
            for (key, contents) in incoming {
                let (replaced, label) = match key {
                    // Another archive's database would misname this one's members.
                    Key::Name(name) if name.eq_ignore_ascii_case(LOCAL_NAME) => {
                        changes.skipped.push(name.as_str().into());
                        continue;
                    }
                    Key::Name(name) => (draft.insert(&name, contents)?, name),
                    Key::Id(id) => (draft.insert_id(id, None, contents)?, format!("{id:#}")),
                };
                if replaced { &mut changes.replaced } else { &mut changes.added }.push(label);
            }
            Ok(())
        })
    }

    pub(super) fn draft_of(
        &self,
        archive: &MixArchive,
        assumed: Option<NameHash>,
    ) -> Result<Draft> {
        if archive.index().header().has_digest() && !self.force {
            archive.verify(self.progress)?;
        }
        let for_empty = (archive.count() == 0).then_some(NameHash::Crc);
        let hash = archive.hash().or(assumed).or(for_empty);
        Draft::of(archive, hash.ok_or_else(|| Error::new(archive.place(), ErrorKind::UnknownHash))?)
    }

    pub(super) fn edit(
        &self,
        location: &Location,
        style: Option<Style>,
        change: impl FnOnce(Option<&MixArchive>, &mut Draft, &mut Changes) -> Result<()>,
    ) -> Result<Changes> {
        // Through a link, the file itself is replaced and the link stays.
        let target = location.path.canonicalize().unwrap_or_else(|_| location.path.clone());
        let failed = |cause| Error::new(Place::file(&location.source), cause);
        // Edits in one folder take turns, where the host can lock a folder.
        let _turn =
            File::open(folder_of(&target)).and_then(|folder| folder.lock().map(|()| folder));
        Replacement::sweep(&target);

        let before = stamp(&target);
        let mut changes = Changes {
            archive: location.full_source(),
            created: before.is_none(),
            ..Changes::default()
        };
        let draft = if changes.created {
            let mut draft = Draft::new(location.full_source(), style.unwrap_or_default());
            change(None, &mut draft, &mut changes)?;
            draft
        } else {
            let (archive, parents) = self.opener.with_parents(location)?;
            // Replacing a file would not ask whether it may be written to.
            File::options().write(true).open(&target).map_err(failed)?;
            let mut draft = self.draft_of(&archive, style.map(|style| style.hash))?;
            change(Some(&archive), &mut draft, &mut changes)?;
            self.note_revealed(&archive, &mut changes)?;
            for (id, parent) in parents.into_iter().rev() {
                let spool = || tempfile::tempfile_in(folder_of(&target)).map_err(failed);
                let inner =
                    Blob::of_file(draft.write(spool, self.progress)?, location.full_source())?;
                draft = self.draft_of(&parent, Some(NameHash::Crc))?;
                draft.insert_id(id, None, inner)?;
                self.note_revealed(&parent, &mut changes)?;
            }
            draft
        };

        let replacement =
            draft.write(|| Replacement::begin(&target, !changes.created), self.progress)?;
        // The slow part comes first, so that the check is as late as it can be.
        replacement.sync()?;
        if stamp(&target) != before {
            return Err(Error::new(Place::file(&location.source), ErrorKind::Changed));
        }
        replacement.commit()?;
        Ok(changes)
    }

    pub(super) fn note_revealed(&self, archive: &MixArchive, changes: &mut Changes) -> Result<()> {
        let lost: Vec<usize> =
            (0..archive.count()).filter(|&at| !archive.is_reachable(at)).collect();
        if !lost.is_empty() {
            let names = archive.names(&self.opener.known)?;
            let labels = lost.into_iter().map(|at| names.label(archive.member(at).id));
            changes.revealed.extend(labels.filter(|label| !changes.removed.contains(label)));
        }
        Ok(())
    }
}

/// The requested members. A glob such as `*` is not meant for the archive's own name database.
fn select(archive: &MixArchive, names: &Names, requests: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    let mut positions = Selection::of(archive, names, requests).complete()?;
    let is_database = |position: usize| {
        let name = names.get(archive.member(position).id);
        name.is_some_and(|name| name.eq_ignore_ascii_case(LOCAL_NAME))
    };
    let mut one_by_one =
        requests.iter().filter_map(|request| Selection::one(archive, request.as_ref()).ok());
    if !one_by_one.any(is_database) {
        positions.retain(|&position| !is_database(position));
    }
    Ok(positions)
}

/// Enough to notice that another program has written to a file.
fn stamp(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    path.metadata().ok().map(|found| (found.len(), found.modified().ok()))
}
