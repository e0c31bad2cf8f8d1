//! Puts a changed archive in the old one's place, through any archives around it.

use callsheet_findings::Place;
use foldhash::HashSet;

use super::{Changes, Draft, Editor, MixArchive, NameHash, Style};
use crate::disk::{Replacement, check_writable, folder_of, stamp, take_turn};
use crate::{Archive, Blob, Error, ErrorKind, Location, Result};

impl Editor<'_> {
    /// Changes an archive that exists.
    pub(super) fn rewrite(
        &self,
        location: &Location,
        change: impl FnOnce(&MixArchive, &mut Draft, &mut Changes) -> Result<()>,
    ) -> Result<Changes> {
        self.rewrite_or_create(location, Style::default(), |old, draft, changes| {
            change(
                old.ok_or_else(|| Error::at(&location.path, ErrorKind::NotFound))?,
                draft,
                changes,
            )
        })
    }

    /// Changes an archive, or fills a new one of `style` if there is none.
    pub(super) fn rewrite_or_create(
        &self,
        location: &Location,
        style: Style,
        change: impl FnOnce(Option<&MixArchive>, &mut Draft, &mut Changes) -> Result<()>,
    ) -> Result<Changes> {
        // Through a link, the file itself is replaced and the link stays.
        let target = location.path.canonicalize().unwrap_or_else(|_| location.path.clone());
        let _turn = take_turn(folder_of(&target));
        Replacement::sweep(&target);

        let before = stamp(&target);
        let mut changes = Changes {
            archive: location.full_source(),
            created: before.is_none(),
            ..Changes::default()
        };
        let mut draft;
        if changes.created {
            draft = Draft::new(location.full_source(), style);
            change(None, &mut draft, &mut changes)?;
        } else {
            let (archive, parents) = self.opener.with_parents(location)?;
            check_writable(location)?;
            draft = self.draft_of(&archive)?;
            change(Some(&archive), &mut draft, &mut changes)?;
            self.note_revealed(&archive, &mut changes)?;
            for (id, parent) in parents.into_iter().rev() {
                let spool = || {
                    tempfile::tempfile_in(folder_of(&target))
                        .map_err(|cause| Error::at(&target, cause))
                };
                let inner = Blob::of_file(
                    draft.write(spool, self.progress)?,
                    location.full_source(),
                    None,
                )?;
                draft = self.draft_of(&parent)?;
                draft.insert_id(id, None, inner)?;
                self.note_revealed(&parent, &mut changes)?;
            }
        }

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

    /// A draft of an archive, unless writing it would hide damage or mix two hashes.
    pub(super) fn draft_of(&self, archive: &MixArchive) -> Result<Draft> {
        if !self.force {
            archive.check_integrity(self.progress)?;
        }
        if let Some(other) = self.opener.hash
            && let Some(own) = archive.detect_hash(&self.opener.known)?.filter(|&own| own != other)
        {
            return Err(Error::new(archive.place(), ErrorKind::MixedHashes { own, other }));
        }
        Draft::of(archive, self.hash_for(archive), &self.opener.known)
    }

    /// The hash matters only to new names, and those are refused where it is a mere default.
    pub(super) fn hash_for(&self, archive: &MixArchive) -> NameHash {
        archive.hash().or(self.style.as_ref().map(|style| style.hash)).unwrap_or(NameHash::Crc)
    }

    pub(super) fn note_revealed(&self, archive: &MixArchive, changes: &mut Changes) -> Result<()> {
        if !archive.is_sorted() {
            let names = archive.names(&self.opener.known)?;
            let gone: HashSet<&String> = changes.removed.iter().chain(&changes.lost).collect();
            let ids = (0..archive.count()).map(|position| archive.member(position).id);
            let missed = ids.filter(|&id| archive.find(id).is_none()).map(|id| names.label(id));
            changes.revealed.extend(missed.filter(|label| !gone.contains(label)));
        }
        Ok(())
    }
}
