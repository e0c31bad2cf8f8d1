use std::sync::OnceLock;

use callsheet_findings::Place;
use callsheet_formats::crystal::bigfile::{Index, Layout};
use callsheet_formats::crystal::hash;
use callsheet_formats::crystal::zlib::{self, Inflating};
use callsheet_formats::{Id, Malformed, Positioned};
use foldhash::HashMap;

use super::naming::split_mask;
use super::parts::{Parts, UNSPLIT, is_split};
use crate::{Archive, Blob, Error, Format, Member, NameList, Names, Result, Selection, Source};

/// The bigfile format, for a game whose specialisation mask is this.
#[derive(Debug, Clone, Copy)]
pub struct Bigfiles(pub u32);

impl Format for Bigfiles {
    fn id(&self, name: &str) -> Id {
        hash::crc(name)
    }

    fn open(&self, source: Source, bytes: Blob) -> Result<Box<dyn Archive>> {
        Ok(Box::new(BigfileArchive::open(source, &bytes, self.0)?))
    }
}

/// An open bigfile. A member is inflated only when its contents are asked for.
#[derive(Debug)]
pub struct BigfileArchive {
    source: Source,
    pub(super) index: Index,
    pub(super) parts: Parts,
    mask: u32,
    /// Every position, in order of id.
    by_id: Vec<usize>,
    /// For each id that has several copies, the one that the game gets.
    chosen: OnceLock<HashMap<Id, Option<usize>>>,
    /// Ids that a list gives outright, by the name that it gives them.
    pub(super) listed: HashMap<String, Id>,
}

impl BigfileArchive {
    /// Reads the index, for a game whose specialisation mask is `mask`.
    pub fn open(source: Source, bytes: &Blob, mask: u32) -> Result<Self> {
        let index = Index::read(bytes, is_split(bytes))
            .map_err(|cause| Error::malformed(&source, cause))?;
        let parts = Parts::new(source.clone(), bytes.clone(), &index.records);
        let mut by_id: Vec<usize> = (0..index.records.len()).collect();
        by_id.sort_by_key(|&position| index.records[position].id);
        let (chosen, listed) = Default::default();
        Ok(Self { source, index, parts, mask, by_id, chosen, listed })
    }

    /// The layout and the records.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// How much of the whole each part stands for, if it is a split set.
    pub fn part_size(&self) -> Option<u64> {
        Some(self.parts.size).filter(|&size| size != UNSPLIT)
    }

    /// The files that hold the index and the members, each with its size unless it is missing.
    pub fn parts(&self) -> Vec<(Source, Option<u64>)> {
        let used = self.index.records.iter().filter(|record| record.size > 0);
        let mut numbers: Vec<u64> =
            used.map(|record| record.position / self.parts.size).chain([0]).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let size = |number| Some(self.parts.get(number)?.ok()?.size());
        numbers.into_iter().map(|number| (self.parts.source_of(number), size(number))).collect()
    }

    /// Shows `look` a member, of which no more is inflated than it reads, and at most `reach` bytes.
    pub fn peek<T>(
        &self,
        position: usize,
        reach: u64,
        look: impl FnOnce(&dyn Positioned) -> T,
    ) -> Option<T> {
        let record = &self.index.records[position];
        let stored = self.parts.stored(record).ok()?;
        Some(if record.compressed == 0 {
            look(&stored)
        } else {
            look(&Inflating::new(&stored, record.size.into(), reach))
        })
    }

    pub(super) fn with_id(&self, id: Id) -> &[usize] {
        let id_at = |position: &usize| self.index.records[*position].id;
        let rest = &self.by_id[self.by_id.partition_point(|position| id_at(position) < id)..];
        &rest[..rest.partition_point(|position| id_at(position) == id)]
    }

    /// An error at an offset of a member's stored bytes.
    fn malformed(&self, position: usize, cause: Malformed) -> Error {
        let (start, size) = (self.index.records[position].position, self.parts.size);
        let place =
            Place::file(self.parts.source_of(start / size)).offset(start % size + cause.offset);
        Error::new(place, cause)
    }
}

impl Archive for BigfileArchive {
    fn source(&self) -> &Source {
        &self.source
    }

    fn format_name(&self) -> &'static str {
        "bigfile"
    }

    fn count(&self) -> usize {
        self.index.records.len()
    }

    fn member(&self, position: usize) -> Member {
        let record = &self.index.records[position];
        Member { id: record.id, offset: record.position.cast_signed(), size: record.size.into() }
    }

    fn find(&self, id: Id) -> Option<usize> {
        if self.with_id(id).len() < 2 {
            return self.index.find(id, self.mask);
        }
        // Asked for each of many copies, the game's own search would take quadratic time.
        let chosen = self.chosen.get_or_init(|| {
            let id_at = |position: usize| self.index.records[position].id;
            let repeated = self
                .by_id
                .chunk_by(|&one, &next| id_at(one) == id_at(next))
                .filter(|copies| copies.len() > 1);
            repeated
                .map(|copies| id_at(copies[0]))
                .map(|id| (id, self.index.find(id, self.mask)))
                .collect()
        });
        chosen.get(&id).copied().flatten()
    }

    fn scan(&self, id: Id) -> Option<usize> {
        self.with_id(id).first().copied()
    }

    fn copies(&self, id: Id) -> Vec<usize> {
        self.with_id(id).to_vec()
    }

    fn mask(&self, position: usize) -> Option<u32> {
        (self.index.layout != Layout::Defiance).then(|| self.index.records[position].mask)
    }

    fn suits(&self, position: usize) -> bool {
        self.index.records[position].suits(self.mask)
    }

    fn has_folders(&self) -> bool {
        true
    }

    fn held_id(&self, name: &str) -> Option<Id> {
        self.ids_for(name).find(|&id| self.scan(id).is_some())
    }

    /// Only a name with a mask after it picks a copy. Any other stands for them all.
    fn position_named(&self, name: &str) -> Option<usize> {
        let (name, mask) = split_mask(name)?;
        let id = self.index.records[Selection::one(self, name).ok()?].id;
        self.with_id(id).iter().copied().find(|&position| self.mask(position) == Some(mask))
    }

    fn measure(&self, position: usize) -> Result<u64> {
        let record = &self.index.records[position];
        if record.compressed != 0 {
            zlib::check_size(record.size.into(), 0)
                .map_err(|cause| self.malformed(position, cause))?;
        }
        self.parts.stored(record).map(|_| record.size.into())
    }

    fn contents_of(&self, position: usize, _: Member) -> Result<Blob> {
        let record = &self.index.records[position];
        let stored = self.parts.stored(record)?;
        if record.compressed == 0 {
            return Ok(stored);
        }
        zlib::inflate(&stored, record.size.into())
            .map(Blob::from)
            .map_err(|cause| self.malformed(position, cause))
    }

    fn remains(&self, position: usize) -> Blob {
        let record = &self.index.records[position];
        self.parts
            .remains(record)
            .filter(|_| record.compressed == 0)
            .unwrap_or_else(|| Vec::new().into())
    }

    fn file_path(&self, position: usize, names: &Names) -> Option<String> {
        Some(self.unique_path(position, names))
    }

    fn names(&self, known: &NameList) -> Result<Names> {
        let mut names = self.confirmed_names(known);
        self.add_level_names(&mut names);
        Ok(names)
    }
}
