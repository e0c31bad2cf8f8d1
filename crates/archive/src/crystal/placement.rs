//! Where new members go in a bigfile. The others stay where they are, unless the index grows over them.

use std::path::Path;

use callsheet_findings::Place;
use callsheet_formats::ByteOrder;
use callsheet_formats::crystal::bigfile::{Index, Layout, MAX_PARTS, PART_SIZE, Record, SECTOR};
use callsheet_formats::crystal::{EVERY_LANGUAGE, zlib};
use foldhash::HashMap;

use super::BigfileArchive;
use super::arrival::Arrival;
use super::parts::{UNSPLIT, is_first_part};
use crate::mix::{Changes, Contents};
use crate::{Archive, Blob, Error, ErrorKind, Result, Source};

/// Bytes to write, in room that is otherwise cleared.
pub(super) struct Piece {
    pub(super) position: u64,
    pub(super) room: u64,
    pub(super) contents: Contents,
}

/// A bigfile as it will be.
pub(super) struct Placement<'a> {
    source: Source,
    old: Option<&'a BigfileArchive>,
    pub(super) index: Index,
    pub(super) part_size: u64,
    pub(super) pieces: Vec<Piece>,
    /// Where there is room: at the end of the first part, and at the end of the set.
    ends: [u64; 2],
}

impl<'a> Placement<'a> {
    /// An empty one, which is split if its name says so.
    pub(super) fn fresh(path: &Path, order: ByteOrder) -> Self {
        let index = Index { layout: Layout::Legend(order), records: Vec::new() };
        let part_size = if is_first_part(path) { PART_SIZE } else { UNSPLIT };
        Self {
            source: path.into(),
            old: None,
            index,
            part_size,
            pieces: Vec::new(),
            ends: [0, part_size],
        }
    }

    pub(super) fn over(old: &'a BigfileArchive) -> Self {
        let (index, part_size) = (old.index.clone(), old.parts.size);
        let size = |number| old.parts.get(number).and_then(Result::ok).map(Blob::size);
        // Bytes that no record covers may still matter to someone, so the files' sizes decide.
        let last = (1..MAX_PARTS)
            .rev()
            .find_map(|number| size(number).map(|size| number * part_size + size));
        let ends = [size(0).unwrap_or(0), last.unwrap_or(part_size)];
        Self {
            source: old.source().clone(),
            old: Some(old),
            index,
            part_size,
            pieces: Vec::new(),
            ends,
        }
    }

    /// The same with more members, or with other contents in some.
    pub(super) fn with(mut self, arrivals: Vec<Arrival>, changes: &mut Changes) -> Result<Self> {
        self.refuse_collisions(&arrivals)?;
        let old_count = self.index.records.len();
        let own_rooms = own_rooms(&self.index.records);
        let mut incoming: Vec<Option<Contents>> = vec![None; old_count];
        for Arrival { label, id, mask, replaces, contents } in arrivals {
            let size = self.narrow(contents.size())?;
            let position = replaces.unwrap_or_else(|| {
                self.index.records.push(Record { id, size, position: 0, mask, compressed: 0 });
                incoming.push(None);
                incoming.len() - 1
            });
            if replaces.is_some() { &mut changes.replaced } else { &mut changes.added }
                .extend(label);
            incoming[position] = Some(contents);
        }

        let start = self.index.size();
        self.ends[0] = self.ends[0].max(start);
        for (position, contents) in incoming.into_iter().enumerate() {
            let mut record = self.index.records[position];
            let contents = match (contents, self.old) {
                (Some(contents), _) => Some(self.to_store(&mut record, contents)?),
                // New data after a part that is cut short would make its lost members look whole.
                (None, Some(old)) => {
                    let stored = old
                        .parts
                        .stored(&record)
                        .map_err(|error| error.in_member(format_args!("{:#}", record.id)))?;
                    (record.position < start && stored.size() > 0).then(|| stored.into())
                }
                (None, None) => None,
            };
            if let Some(contents) = contents {
                // Only the first part changes together with the index, so only there is room used again.
                let in_first_part = |room: &u64| {
                    record.position >= start && record.position + room <= self.first_size()
                };
                let own = own_rooms
                    .get(&position)
                    .copied()
                    .filter(in_first_part)
                    .filter(|&room| contents.size() <= room);
                let room = own.unwrap_or(contents.size().next_multiple_of(SECTOR));
                record.position = own.map_or_else(|| self.take(room), |_| Ok(record.position))?;
                self.pieces.push(Piece { position: record.position, room, contents });
            }
            self.index.records[position] = record;
        }
        self.sort(old_count, changes);
        Ok(self)
    }

    fn first_size(&self) -> u64 {
        let size = self.old.and_then(|old| old.parts.get(0)?.ok()).map_or(0, Blob::size);
        size.next_multiple_of(SECTOR).min(self.part_size)
    }

    /// The game takes the first copy that suits, so a new one for some languages goes before the
    /// old ones, and a new one for all goes after them.
    fn sort(&mut self, old_count: usize, changes: &mut Changes) {
        let records = &mut self.index.records;
        if !records[..old_count].is_sorted_by_key(|record| record.id) {
            changes.mended.push("sorted the index".into());
        }
        let mut ranked: Vec<(usize, Record)> = records.drain(..).enumerate().collect();
        ranked.sort_by_key(|&(position, record)| {
            let rank =
                if position < old_count { 1 } else { 2 * u8::from(record.mask == EVERY_LANGUAGE) };
            (record.id, rank)
        });
        records.extend(ranked.into_iter().map(|(_, record)| record));
    }

    fn refuse_collisions(&self, arrivals: &[Arrival]) -> Result<()> {
        let mut seen = HashMap::default();
        for arrival in arrivals {
            if arrival.mask != EVERY_LANGUAGE && self.index.layout == Layout::Defiance {
                return Err(self
                    .error(ErrorKind::Unsupported("this kind of bigfile has no language masks")));
            }
            if let Some(first) =
                seen.insert((arrival.id, arrival.replaces.ok_or(arrival.mask)), arrival)
            {
                let [first, second] =
                    [first, arrival].map(|it| it.label.clone().unwrap_or_default());
                return Err(self.error(ErrorKind::Collision { first, second, id: arrival.id }));
            }
        }
        Ok(())
    }

    /// A member that was compressed is compressed again.
    fn to_store(&self, record: &mut Record, contents: Contents) -> Result<Contents> {
        record.size = self.narrow(contents.size())?;
        if std::mem::take(&mut record.compressed) == 0 || contents.size() > zlib::MAX_INFLATED {
            return Ok(contents);
        }
        let stream = Blob::from(zlib::deflate(&contents.open()?.into_bytes()?));
        record.compressed = self.narrow(stream.size())?;
        Ok(stream.into())
    }

    /// Finds room, all in one part.
    fn take(&mut self, room: u64) -> Result<u64> {
        let first = self.ends[0].next_multiple_of(SECTOR);
        if first.saturating_add(room.max(1)) <= self.part_size {
            self.ends[0] = first + room;
            return Ok(first);
        }
        let mut last = self.ends[1].next_multiple_of(SECTOR);
        if last % self.part_size + room > self.part_size {
            last = last.next_multiple_of(self.part_size);
        }
        // The game is said to count its parts by rounding the highest position up, which would
        // miss a part whose only member is at its very start.
        if last.is_multiple_of(self.part_size) && room + SECTOR <= self.part_size {
            last += SECTOR;
        }
        if room.max(self.index.size()) > self.part_size || last / self.part_size >= MAX_PARTS {
            let (size, most) = (self.part_size, MAX_PARTS);
            return Err(self.error(ErrorKind::Unusable(format!(
                "{room} more bytes do not fit: a member lies in one part, and a set has at most {most} parts of {size} bytes"
            ))));
        }
        self.ends[1] = last + room;
        Ok(last)
    }

    fn narrow(&self, size: u64) -> Result<u32> {
        u32::try_from(size)
            .map_err(|_| self.error(ErrorKind::Unsupported("a member must be smaller than 4 GiB")))
    }

    fn error(&self, kind: ErrorKind) -> Error {
        Error::new(Place::file(&self.source), kind)
    }
}

/// By position, the room up to the end of its last sector that each member shares with no other.
fn own_rooms(records: &[Record]) -> HashMap<usize, u64> {
    let mut used: Vec<(usize, &Record)> =
        records.iter().enumerate().filter(|(_, record)| record.stored_size() > 0).collect();
    used.sort_unstable_by_key(|(_, record)| record.position);
    let (mut rooms, mut covered) = (HashMap::default(), 0);
    for (order, &(position, record)) in used.iter().enumerate() {
        let next = used.get(order + 1).map_or(u64::MAX, |(_, next)| next.position);
        if covered <= record.position && record.end() <= next {
            rooms.insert(
                position,
                record.end().next_multiple_of(SECTOR).min(next) - record.position,
            );
        }
        covered = covered.max(record.end());
    }
    rooms
}
