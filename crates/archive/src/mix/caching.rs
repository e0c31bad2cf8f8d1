//! What a game verifies when it caches an archive: the data size, then the digest.

use std::ops::Range;

use callsheet_formats::westwood::mix::DIGEST_SIZE;
use sha1::{Digest, Sha1};

use super::MixArchive;
use crate::relay::{Stage, relay};
use crate::{Error, ErrorKind, Progress, Resident, Result};

impl MixArchive {
    /// Where the header says the data is, if the file has that much.
    pub fn data_range(&self) -> Result<Range<u64>> {
        let (start, stated) = (self.index().data_start(), self.index().data_size());
        match u64::try_from(stated) {
            Ok(size) if start + size <= self.size() => Ok(start..start + size),
            _ => {
                let place = self.place().offset(self.index().data_size_offset());
                Err(Error::new(place, ErrorKind::DataSize { stated, actual: self.size() - start }))
            }
        }
    }

    /// Whether the game could cache the archive. The data is hashed at most once.
    pub fn verify(&self, progress: &dyn Progress) -> Result<()> {
        self.verify_with(|range| self.hash_range(range, progress))
    }

    /// Where the data really is, whatever size the header states: up to the digest that matches
    /// it, or in an archive without one, up to the end.
    pub(super) fn true_data(&self, progress: &dyn Progress) -> Result<Range<u64>> {
        let start = self.index().data_start();
        if !self.index().header().has_digest() {
            return Ok(start..self.size());
        }
        let Err(error) = self.verify(progress) else { return self.data_range() };
        if !matches!(error.kind(), ErrorKind::BadDigest | ErrorKind::DataSize { .. }) {
            return Err(error);
        }
        let data = start..self.size().saturating_sub(DIGEST_SIZE).max(start);
        let is_new_guess = self.data_range().ok() != Some(data.clone());
        if is_new_guess
            && self.is_followed_by(self.hash_range(data.clone(), progress)?, data.end)?
        {
            return Ok(data);
        }
        Err(Error::new(self.place().offset(data.end), ErrorKind::BadDigest))
    }

    fn hash_range(&self, range: Range<u64>, progress: &dyn Progress) -> Result<Sha1> {
        let (data, mut hasher) = (self.bytes.slice(range), Sha1::new());
        progress.expect(data.size());
        let hash: Stage = &mut |chunk| {
            hasher.update(chunk);
            progress.advance(chunk.len() as u64);
            Ok(())
        };
        relay(data.size(), |offset, chunk| data.read_at(offset, chunk), [hash])?;
        Ok(hasher)
    }

    fn is_followed_by(&self, hasher: Sha1, end: u64) -> Result<bool> {
        Ok(hasher.finalize()[..] == self.bytes.slice(end..end + DIGEST_SIZE).to_bytes()?)
    }

    pub(super) fn read_resident(&self) -> Result<Resident> {
        let range = self.data_range()?;
        let (start, bytes) = (range.start, self.bytes.slice(range).to_bytes()?);
        self.verify_with(|_| Ok(Sha1::new_with_prefix(&bytes)))?;
        Ok(Resident { start, bytes })
    }

    fn verify_with(&self, hash: impl FnOnce(Range<u64>) -> Result<Sha1>) -> Result<()> {
        let range = self.data_range()?;
        if !self.index().header().has_digest() {
            return Ok(());
        }
        let end = range.end;
        if self.digest_matches.get().is_none() {
            let _ = self.digest_matches.set(self.is_followed_by(hash(range)?, end)?);
        }
        match self.digest_matches.get() {
            Some(true) => Ok(()),
            _ => Err(Error::new(self.place().offset(end), ErrorKind::BadDigest)),
        }
    }
}
