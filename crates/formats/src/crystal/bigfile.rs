//! A bigfile's index: a count, the hashes of the names, and a record for each.
//!
//! There is no signature, so the [`Layout`] is the one under which the records make sense.

use super::{EVERY_LANGUAGE, Reader};
use crate::{ByteOrder, Id, Malformed, Positioned};

/// Members start on multiples of this.
pub const SECTOR: u64 = 2048;

/// How much of a split set each part stands for. It is not stored, and this is the usual value.
pub const PART_SIZE: u64 = 0x960_0000;

/// The same, in Tomb Raider: Underworld.
pub const LARGE_PART_SIZE: u64 = 0x7FF0_0000;

/// Parts are numbered with three digits.
pub const MAX_PARTS: u64 = 1000;

/// How many records are looked at to tell the layout.
const SAMPLE: u64 = 64;

/// How an index is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Legend and Anniversary: positions in sectors, and a mask in each record.
    Legend(ByteOrder),
    /// Soul Reaver 2 and Defiance: a 16-bit count, positions in bytes, and no masks.
    Defiance,
}

/// One member, as the index states it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Record {
    /// The hash of its name.
    pub id: Id,
    /// Its size once inflated.
    pub size: u32,
    /// Where it starts, in bytes from the start of the whole set.
    pub position: u64,
    /// The languages, and the graphics generation, that it is for.
    pub mask: u32,
    /// The length of its zlib stream, or 0 if it is stored as it is.
    pub compressed: u32,
}

/// Everything in a bigfile before the members' bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Index {
    /// How it is written.
    pub layout: Layout,
    /// The records, in the file's order. The game expects their ids to ascend.
    pub records: Vec<Record>,
}

impl Record {
    /// How many bytes of the file it takes.
    pub fn stored_size(&self) -> u64 {
        if self.compressed == 0 { self.size } else { self.compressed }.into()
    }

    /// Where those bytes end.
    pub fn end(&self) -> u64 {
        self.position + self.stored_size()
    }

    /// Whether the game takes it while its own mask is `current`.
    pub fn suits(&self, current: u32) -> bool {
        self.mask & current == current
    }
}

/// How well the start of an index reads under one layout.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    /// Records that make sense, counted twice if their bytes are there too.
    score: usize,
    is_convincing: bool,
}

impl Layout {
    /// The first of those that fit equally well is taken.
    const ALL: [Self; 3] =
        [Self::Legend(ByteOrder::Little), Self::Legend(ByteOrder::Big), Self::Defiance];

    /// Its byte order.
    pub fn order(self) -> ByteOrder {
        if let Self::Legend(order) = self { order } else { ByteOrder::Little }
    }

    /// The size of an index with this many records.
    pub fn index_size(self, count: u64) -> u64 {
        self.record_offset(count, count)
    }

    fn record_offset(self, count: u64, position: u64) -> u64 {
        4 + 4 * count + position * if self == Self::Defiance { 12 } else { 16 }
    }

    fn count(self, reader: &Reader) -> Result<u64, Malformed> {
        let count =
            if self == Self::Defiance { reader.u16(0)?.into() } else { reader.u32(0)?.into() };
        let fits = reader.expect(0, 1, self.index_size(count));
        fits.map(|()| count)
            .map_err(|cause| cause.within(format_args!("an index of {count} members")))
    }

    /// The first `most` records.
    fn records(self, bytes: &dyn Positioned, most: u64) -> Result<Vec<Record>, Malformed> {
        // One reader for each of the two tables, which are walked side by side.
        let [ids, fields] = [(); 2].map(|()| Reader::with_order(bytes, self.order()));
        let count = self.count(&ids)?;
        let record = |number: u64| {
            let field = |at: u64| fields.u32(self.record_offset(count, number) + 4 * at);
            let (id, size, place) = (Id(ids.u32(4 + 4 * number)?), field(0)?, u64::from(field(1)?));
            let (position, mask, compressed) = match self {
                Self::Legend(_) => (place * SECTOR, field(2)?, field(3)?),
                Self::Defiance => (place, EVERY_LANGUAGE, field(2)?),
            };
            Ok(Record { id, size, position, mask, compressed })
        };
        (0..count.min(most)).map(record).collect()
    }

    fn evidence(self, bytes: &dyn Positioned, is_split: bool) -> Option<Evidence> {
        let start = self.index_size(self.count(&Reader::with_order(bytes, self.order())).ok()?);
        let mut sample = self.records(bytes, SAMPLE).ok()?;
        let ascends = sample.is_sorted_by_key(|record| record.id);
        sample.retain(|record| record.size > 0);
        let makes_sense = |record: &&Record| {
            let longest_stream = 2 * u64::from(record.size) + 64;
            record.position >= start && record.mask != 0 && record.stored_size() <= longest_stream
        };
        let is_there = |record: &&Record| {
            let later_parts = PART_SIZE..PART_SIZE * MAX_PARTS;
            record.end() <= bytes.size()
                || (is_split && self != Self::Defiance && later_parts.contains(&record.position))
        };
        let sensible = sample.iter().filter(makes_sense);
        let there = sensible.clone().filter(is_there).count();
        Some(Evidence {
            score: sensible.count() + there,
            is_convincing: ascends && there * 2 > sample.len(),
        })
    }
}

impl Index {
    /// Whether the bytes alone show a bigfile. `is_split` says that later parts may follow.
    pub fn is_one(bytes: &dyn Positioned, is_split: bool) -> bool {
        let mut evidence = Layout::ALL.iter().filter_map(|layout| layout.evidence(bytes, is_split));
        evidence.any(|evidence| evidence.is_convincing)
    }

    /// Reads an index under the layout that fits best. Like the game, it accepts any records.
    pub fn read(bytes: &dyn Positioned, is_split: bool) -> Result<Self, Malformed> {
        let judged = Layout::ALL.into_iter().rev().filter_map(|layout| {
            let evidence = layout.evidence(bytes, is_split)?;
            // Half of the count alone fits many files, so that layout needs some evidence.
            (layout != Layout::Defiance || evidence.score > 0).then_some((layout, evidence))
        });
        let best = judged.max_by(|(_, evidence), (_, other)| evidence.cmp(other));
        let layout = best.map_or(Layout::ALL[0], |(layout, _)| layout);
        Ok(Self { layout, records: layout.records(bytes, u64::MAX)? })
    }

    /// How many bytes it takes.
    pub fn size(&self) -> u64 {
        self.layout.index_size(self.records.len() as u64)
    }

    /// Where a record is in the file.
    pub fn record_offset(&self, position: usize) -> u64 {
        self.layout.record_offset(self.records.len() as u64, position as u64)
    }

    /// The first record with an id and a mask that suits, if bisection arrives at that id.
    pub fn find(&self, id: Id, mask: u32) -> Option<usize> {
        let (mut low, mut high) = (0, self.records.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.records[middle].id < id { (middle + 1, high) } else { (low, middle) };
        }
        let mut copies = self.records[low..].iter().take_while(|record| record.id == id);
        copies.position(|record| record.suits(mask)).map(|further| low + further)
    }

    /// The bytes that start the file, if the layout can say all of it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Malformed> {
        let (count, is_legend) = (self.records.len(), self.layout != Layout::Defiance);
        let most = if is_legend { u32::MAX } else { u16::MAX.into() };
        let too_many =
            || Malformed::new(0, format!("{count} members are too many; it holds {most}"));
        let mut words =
            vec![u32::try_from(count).ok().filter(|&count| count <= most).ok_or_else(too_many)?];
        words.extend(self.records.iter().map(|record| record.id.0));
        for (number, record) in self.records.iter().enumerate() {
            let unit = if is_legend { SECTOR } else { 1 };
            let place =
                u32::try_from(record.position / unit).ok().filter(|_| record.position % unit == 0);
            let place = place.ok_or_else(|| {
                let cause = format!("a record cannot give the position {}", record.position);
                Malformed::new(self.record_offset(number), cause)
            })?;
            words.extend([record.size, place]);
            words.extend(is_legend.then_some(record.mask));
            words.push(record.compressed);
        }
        Ok(words
            .into_iter()
            .flat_map(|word| self.layout.order().arrange(word.to_le_bytes()))
            .collect())
    }
}
