//! Maps: their submaps and triggers.

use super::{Edb, Object, Reference};
use crate::enginex::hashcode;
use crate::{Id, Malformed, Positioned};

const SUBMAP_SIZE: u64 = 0x68;

/// A level.
#[derive(Debug, Clone, PartialEq)]
pub struct Map {
    /// Its parts.
    pub submaps: Vec<Submap>,
    /// What is placed in it.
    pub triggers: Vec<Trigger>,
}

/// A part of a level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Submap {
    /// The section that holds its geometry, unless the base does.
    pub section: Option<Id>,
}

/// Something that is placed in a level.
#[derive(Debug, Clone, PartialEq)]
pub struct Trigger {
    /// Its kind, as a position in the map's own table of kinds.
    pub kind: u16,
    /// Where it is.
    pub position: [f32; 3],
    /// Its settings, each with its number from 0 to 7.
    pub values: Vec<(u32, u32)>,
    /// What it looks like.
    pub visual: Option<Reference>,
}

impl<P: Positioned> Edb<P> {
    /// Decodes a map.
    pub fn map(&self, object: &Object) -> Result<Map, Malformed> {
        self.read_map(object.address.into())
            .map_err(|error| error.within(format_args!("map {:#}", object.id)))
    }

    fn read_map(&self, start: u64) -> Result<Map, Malformed> {
        let reader = &self.reader;
        let count = u64::from(reader.u32(start + 0x60)?);
        reader
            .expect(start + 0x64, count, SUBMAP_SIZE)
            .map_err(|error| error.within(format_args!("{count} submaps")))?;
        let submap = |position| {
            Ok(Submap {
                section: hashcode(reader.u32(start + 0x64 + position * SUBMAP_SIZE + 0x28)?),
            })
        };
        let submaps = (0..count).map(submap).collect::<Result<_, Malformed>>()?;

        let Some(header) = reader.optional_link(start + 0x58)? else {
            return Ok(Map { submaps, triggers: Vec::new() });
        };
        let count = u64::from(reader.u32(header)?);
        let table = if count == 0 { 0 } else { reader.link(header + 4)? };
        reader
            .expect(table, count, 8)
            .map_err(|error| error.within(format_args!("{count} triggers")))?;
        // The table first, so that the reader's window does not swing between it and the triggers.
        let places = (0..count)
            .map(|position| reader.link(table + 8 * position))
            .collect::<Result<Vec<_>, _>>()?;
        let trigger = |(number, &at)| {
            self.trigger(at).map_err(|error| error.within(format_args!("trigger {number}")))
        };
        Ok(Map {
            submaps,
            triggers: places.iter().enumerate().map(trigger).collect::<Result<_, _>>()?,
        })
    }

    /// A mask says which fields follow: values, links, more about the links, the visual, its file.
    fn trigger(&self, at: u64) -> Result<Trigger, Malformed> {
        let reader = &self.reader;
        let mask = reader.u32(at + 8)?;
        let has = |bit: u32| mask >> bit & 1 == 1;
        let field = |position: u32| at + 0x24 + 4 * u64::from(position);
        let value = |(number, position)| Ok((number, reader.u32(field(position))?));
        let values =
            (0..8).filter(|&bit| has(bit)).zip(0..).map(value).collect::<Result<_, Malformed>>()?;

        let about_links = if has(22) { (mask & 0xFF00).count_ones() } else { has(21).into() };
        let offset = field((mask & 0xFFFF).count_ones() + about_links);
        let visual = || {
            let file = if has(19) { hashcode(reader.u32(offset + 4)?) } else { None };
            Ok::<_, Malformed>(hashcode(reader.u32(offset)?).map(|object| Reference {
                file,
                object,
                offset,
            }))
        };
        Ok(Trigger {
            kind: reader.u16(at)?,
            position: [reader.f32(at + 12)?, reader.f32(at + 16)?, reader.f32(at + 20)?],
            values,
            visual: if has(16) { visual()? } else { None },
        })
    }
}
