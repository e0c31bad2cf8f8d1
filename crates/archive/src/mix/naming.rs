//! Finds an archive's names, and through them its name hash.

use std::cmp::Ordering;
use std::ops::Range;

use bytes::Bytes;
use callsheet_formats::Id;
use callsheet_formats::text::{self, MAX_TEXT_SIZE, WINDOWS_1252};
use callsheet_formats::westwood::mix::NameHash;
use callsheet_formats::westwood::mix::database::{LOCAL_HEADER_SIZE, LOCAL_NAME, Local, SIGNATURE};
use foldhash::HashSet;
use memchr::memmem;

use super::MixArchive;
use super::layout::uncovered;
use crate::{Archive, NameList, Names, Result};

/// How many lost databases are read. Edited archives hold a few; only a made-up one holds more.
const MAX_LOST_DATABASES: usize = 16;

impl MixArchive {
    /// The hash that the archive was packed with, whatever it was opened with: the one under which
    /// it holds a name database, or else the one that explains more of its ids.
    pub fn detect_hash(&self, known: &NameList) -> Result<Option<NameHash>> {
        let [first, second] = NameHash::ALL;
        let mut evidence = self.holds(first.id(LOCAL_NAME)).cmp(&self.holds(second.id(LOCAL_NAME)));
        if evidence == Ordering::Equal {
            let databases = self.databases()?;
            let named = |hash| self.confirm(hash, &databases, known).count();
            evidence = named(first).cmp(&named(second));
        }
        Ok(match evidence {
            Ordering::Greater => Some(first),
            Ordering::Equal => None,
            Ordering::Less => Some(second),
        })
    }

    /// Whether its extracted members would be packed with its own hash, without being told which.
    pub fn packs_back_unaided(&self) -> Result<bool> {
        let Some(hash) = self.hash() else { return Ok(true) };
        let stated =
            self.database(hash)?.as_deref().and_then(Local::parse).map(|local| local.game.hash());
        Ok(stated.unwrap_or(NameHash::Crc) == hash)
    }

    /// Shows `visit` every name that the archive lists for itself, unconfirmed.
    pub fn visit_listed_names(&self, mut visit: impl FnMut(&str)) -> Result<()> {
        names_in(&self.databases()?).for_each(|name| visit(&text::decode(name, WINDOWS_1252)));
        Ok(())
    }

    pub(super) fn names_under(&self, hash: NameHash, known: &NameList) -> Result<Names> {
        Ok(self.confirm(hash, &self.databases()?, known))
    }

    /// The name database under a hash, if its entry leads to one.
    pub(super) fn database(&self, hash: NameHash) -> Result<Option<Bytes>> {
        let contents = self.scan(hash.id(LOCAL_NAME)).and_then(|at| self.contents(at).ok());
        let contents = contents.filter(|contents| contents.size() <= MAX_TEXT_SIZE);
        let bytes = contents.map(|contents| contents.to_bytes()).transpose()?;
        Ok(bytes.filter(|bytes| Local::parse(bytes).is_some()))
    }

    /// Keeps the candidates that hash to one of the archive's ids.
    fn confirm(&self, hash: NameHash, databases: &[Bytes], known: &NameList) -> Names {
        let mut unnamed: HashSet<Id> =
            self.index().entries().iter().map(|entry| entry.id).collect();
        let mut names = Names::with_capacity(unnamed.len());
        let others = [LOCAL_NAME].into_iter().chain(known.for_hash(hash)).map(str::as_bytes);
        for name in names_in(databases).chain(others) {
            if unnamed.is_empty() {
                break;
            }
            let id = hash.id(name);
            if unnamed.remove(&id) {
                names.insert(id, &text::decode(name, WINDOWS_1252));
            }
        }

        names
    }

    /// The name database, or failing that any that are still in the data without an entry.
    /// "Protecting" an archive overwrites the entry and often leaves the bytes.
    fn databases(&self) -> Result<Vec<Bytes>> {
        for hash in NameHash::ALL {
            if let Some(database) = self.database(hash)? {
                return Ok(vec![database]);
            }
        }
        let database_ids = NameHash::ALL.map(|hash| hash.id(LOCAL_NAME));
        let data = self.index().data_start()..self.size();
        let members = (0..self.count()).map(|position| self.member(position));
        let used = members.filter(|member| !database_ids.contains(&member.id));
        let used = used.filter_map(|member| member.range_within(data.clone())).collect();
        let mut databases = Vec::new();
        for gap in uncovered(data, used) {
            self.search_gap(gap, &mut databases)?;
        }
        Ok(databases)
    }

    fn search_gap(&self, mut gap: Range<u64>, databases: &mut Vec<Bytes>) -> Result<()> {
        const WINDOW: u64 = 256 << 10;
        const HEADER: u64 = LOCAL_HEADER_SIZE as u64;
        let mut window = Vec::new();
        while gap.start + HEADER < gap.end && databases.len() < MAX_LOST_DATABASES {
            let end = gap.end.min(gap.start + WINDOW + HEADER);
            self.bytes.slice(gap.start..end).read_into(&mut window)?;
            let hit = memmem::find(&window, SIGNATURE);
            let Some((at, local)) = hit.and_then(|at| Some((at, Local::parse(&window[at..])?)))
            else {
                gap.start += WINDOW;
                continue;
            };
            let start = gap.start + at as u64;
            // The largest honest database names every possible member at a generous length.
            let size = u64::from(local.stated_size).min(1 << 21);
            databases.push(self.bytes.slice(start..start + size).to_bytes()?);
            gap.start = start + HEADER;
        }
        Ok(())
    }
}

fn names_in(databases: &[Bytes]) -> impl Iterator<Item = &[u8]> {
    databases.iter().filter_map(|bytes| Local::parse(bytes)).flat_map(Local::names)
}
