use std::path::Path;

use callsheet_formats::westwood::mix::DIGEST_SIZE;
use foldhash::HashSet;

use super::{Changes, Draft, Editor, MixArchive, NameHash, Style};
use crate::disk::Replacement;
use crate::{Archive, ErrorKind, Location, Result};

impl Editor<'_> {
    /// Writes a sound copy of an archive to `output`, which only `force` may overwrite.
    pub fn repair_to(&self, location: &Location, output: &Path) -> Result<Changes> {
        let archive = self.opener.archive(location)?;
        let mut changes = Changes { archive: output.into(), ..Changes::default() };
        let mut draft = Draft::of(&archive, archive.hash().unwrap_or(NameHash::Crc))?;
        self.mend(&archive, &mut draft, &mut changes)?;
        self.note_revealed(&archive, &mut changes)?;
        drop(archive);
        let replacement = draft.write(|| Replacement::begin(output, self.force), self.progress)?;
        replacement.commit_durably().map(|()| changes)
    }

    /// Makes an archive sound where it is.
    pub fn repair(&self, location: &Location) -> Result<Changes> {
        self.edit(location, Some(Style::default()), |archive, draft, changes| {
            archive.map_or(Ok(()), |archive| self.mend(archive, draft, changes))
        })
    }

    /// Drops the entries that cannot be kept, but none of their bytes. Writing does the rest.
    fn mend(&self, archive: &MixArchive, draft: &mut Draft, changes: &mut Changes) -> Result<()> {
        let names = archive.names(&self.opener.known)?;
        let mut kept = HashSet::default();
        draft.retain_entries(|position, is_inside| {
            let id = archive.member(position).id;
            let is_kept = is_inside
                && archive.find(id).is_none_or(|found| found == position)
                && kept.insert(id);
            changes.removed.extend((!is_kept).then(|| names.label(id)));
            is_kept
        });
        if draft.restore_database() {
            changes.mended.push("restored the name database".into());
        }

        let index = archive.index();
        if !index.entries().is_sorted_by_key(|entry| entry.id.0.cast_signed()) {
            changes.mended.push("sorted the index".into());
        }
        let digest = if index.header().has_digest() { DIGEST_SIZE } else { 0 };
        if !archive.data_range().is_ok_and(|data| data.end + digest == archive.size() || digest > 0)
        {
            changes
                .mended
                .push(format!("corrected the data size, which was {}", index.data_size()));
        }
        match archive.verify(self.progress) {
            Err(error) if matches!(error.kind(), ErrorKind::BadDigest) => {
                changes
                    .mended
                    .push("replaced the digest; if the data was damaged, it still is".into());
            }
            Err(error) if !matches!(error.kind(), ErrorKind::DataSize { .. }) => return Err(error),
            _ => {}
        }
        Ok(())
    }
}
