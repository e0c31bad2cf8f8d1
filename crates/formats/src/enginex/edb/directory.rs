use std::ops::Range;

use serde::Serialize;

use crate::reader::Reader;
use crate::{Id, Malformed, Positioned};

/// A part of a file that is loaded on its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Section {
    /// A subfile's or a text section's hashcode. It says nothing of the section's position.
    pub id: Id,
    /// Where it starts.
    pub start: u32,
    /// Where the part that is kept in memory ends. Animations' motion follows, and is read on demand.
    pub resident_end: u32,
    /// Where it ends.
    pub end: u32,
}

impl Section {
    /// What loading it reads.
    pub fn resident(&self) -> Range<u64> {
        self.start.into()..self.resident_end.into()
    }
}

/// A kind of object, in the order of the directory's lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Class {
    Refpointer,
    Entity,
    Animation,
    AnimSkin,
    Script,
    Map,
    AnimMode,
    AnimSet,
    Particle,
    Swoosh,
    Spreadsheet,
    Font,
    Texture,
}

/// Each list's class, the top byte of its hashcodes, and the size of an entry.
const LISTS: [(Class, u32, u64); 13] = [
    (Class::Refpointer, 0, 16),
    (Class::Entity, 0x02, 32),
    (Class::Animation, 0x03, 32),
    (Class::AnimSkin, 0x0D, 28),
    (Class::Script, 0x04, 16),
    (Class::Map, 0x05, 16),
    (Class::AnimMode, 0x09, 20),
    (Class::AnimSet, 0x0A, 20),
    (Class::Particle, 0x11, 16),
    (Class::Swoosh, 0x19, 16),
    (Class::Spreadsheet, 0x14, 20),
    (Class::Font, 0x07, 16),
    (Class::Texture, 0x06, 28),
];

impl Class {
    /// The class of a hashcode, if files have a list for it.
    pub fn of(id: Id) -> Option<Self> {
        LISTS[1..].iter().find(|(_, top, _)| *top == id.0 >> 24 & 0x7F).map(|(class, ..)| *class)
    }
}

/// An entry of the directory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Object {
    /// Its kind.
    pub class: Class,
    /// Its hashcode. One list may have the same one twice.
    pub id: Id,
    /// The position of the section that holds it.
    pub section: u16,
    /// Where it starts.
    pub address: u32,
    pub(super) debug_index: u16,
    /// Where its entry is.
    pub(super) entry: u64,
}

pub(super) fn read<P: Positioned>(
    reader: &Reader<P>,
) -> Result<(Vec<Section>, Vec<Object>), Malformed> {
    let section = |entry: u64| {
        let field = |at: u64| reader.u32(entry + at);
        let section = Section {
            id: Id(field(0)?),
            start: field(4)?,
            end: field(8)?,
            resident_end: field(12)?,
        };
        if section.start > section.resident_end || section.resident_end > section.end {
            return Err(Malformed::new(
                entry,
                format!("section {:#} ends before it starts", section.id),
            ));
        }
        Ok(section)
    };
    let sections = entries(reader, 0x54, 20).and_then(|entries| entries.map(section).collect());
    let sections = sections.map_err(|error| error.within("the list of sections"))?;

    let mut objects = Vec::new();
    for ((class, _, size), list) in LISTS.into_iter().zip((0x5C..).step_by(8)) {
        let entries = entries(reader, list, size)
            .map_err(|error| error.within(format_args!("the {class:?} list")))?;
        for entry in entries {
            let (id, address) = (Id(reader.u32(entry)?), reader.u32(entry + 8)?);
            let (section, debug_index) = (reader.u16(entry + 4)?, reader.u16(entry + 6)?);
            objects.push(Object { class, id, section, address, debug_index, entry });
        }
    }
    Ok((sections, objects))
}

/// Where each entry of a list is. An empty list's offset means nothing.
fn entries<P: Positioned>(
    reader: &Reader<P>,
    list: u64,
    size: u64,
) -> Result<impl Iterator<Item = u64> + use<P>, Malformed> {
    let count = reader.u16(list)?.cast_signed();
    let count =
        u64::try_from(count).map_err(|_| Malformed::new(list, format!("its count is {count}")))?;
    let start = if count == 0 { 0 } else { reader.link(list + 4)? };
    reader.expect(start, count, size)?;
    Ok((0..count).map(move |position| start + position * size))
}
