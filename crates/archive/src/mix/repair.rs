use std::path::Path;

use callsheet_formats::westwood::mix::database::LOCAL_NAME;
use foldhash::HashMap;

use super::{Changes, Draft, Editor, MixArchive};
use crate::disk::Replacement;
use crate::{Archive, ErrorKind, Location, NameList, Result};

impl Editor<'_> {
    /// Writes a sound copy of an archive to `output`, which only `force` may overwrite.
    pub fn repair_to(&self, location: &Location, output: &Path) -> Result<Changes> {
        let archive = self.opener.mix(location)?;
        let mut changes = Changes { archive: output.into(), ..Changes::default() };
        let mut draft = Draft::of(&archive, self.hash_for(&archive), &self.opener.known)?;
        self.mend(&archive, &mut draft, &mut changes)?;
        self.note_revealed(&archive, &mut changes)?;
        drop(archive);
        Replacement::sweep(output);
        let replacement = draft.write(|| Replacement::begin(output, self.force), self.progress)?;
        replacement.sync()?;
        replacement.commit().map(|()| changes)
    }

    /// Makes an archive sound where it is.
    pub fn repair(&self, location: &Location) -> Result<Changes> {
        self.rewrite(location, |archive, draft, changes| self.mend(archive, draft, changes))
    }

    /// Writing sorts the index and renews the size and the digest. This does the rest, and says what.
    fn mend(&self, archive: &MixArchive, draft: &mut Draft, changes: &mut Changes) -> Result<()> {
        drop_bad_entries(archive, draft, changes);
        let recovered = archive.names(&NameList::default())?;
        if draft.old.game.is_none() && recovered.iter().any(|(_, name)| name != LOCAL_NAME) {
            draft.restore_database(&recovered);
            changes.mended.push("restored the name database".into());
        }
        let index = archive.index();
        if !index.entries().is_sorted_by_key(|entry| entry.id.0.cast_signed()) {
            changes.mended.push("sorted the index".into());
        }
        if archive.data_range().ok().as_ref() != Some(&draft.old.data) {
            changes
                .mended
                .push(format!("corrected the data size, which was {}", index.data_size()));
        }
        match archive.check_integrity(self.progress) {
            Err(error) if matches!(error.kind(), ErrorKind::BadDigest) => {
                changes
                    .mended
                    .push("replaced the digest; if the data was damaged, it still is".into());
                Ok(())
            }
            checked => checked,
        }
    }
}

/// Keeps one entry for each id that has one inside the data: the game's choice, or else the first.
/// The others' bytes stay, as dead space.
fn drop_bad_entries(archive: &MixArchive, draft: &mut Draft, changes: &mut Changes) {
    let old = &mut draft.old;
    let mut kept = HashMap::default();
    for (position, member) in old.members.iter().enumerate() {
        if member.range_within(old.data.clone()).is_some()
            && (archive.is_reachable(position) || !kept.contains_key(&member.id))
        {
            kept.insert(member.id, position);
        }
    }
    for (position, member) in std::mem::take(&mut old.members).into_iter().enumerate() {
        let label = || old.names.label(member.id);
        match kept.get(&member.id) {
            Some(&chosen) if chosen == position => old.members.push(member),
            Some(_) => changes.removed.push(format!("a second {}", label())),
            None if label() == LOCAL_NAME => changes.removed.push(label()),
            None => changes.lost.push(label()),
        }
    }
}
