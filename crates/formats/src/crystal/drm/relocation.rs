//! Relocations, and the pointers that they make.

use super::soul_reaver2::OFFSET_BITS;
use super::version14::RELOCATION_SIZE;
use super::{Drm, Layout, Reader, Section};
use crate::{Malformed, Positioned};

/// A place in a section's data that the game fills in when it loads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Relocation {
    /// 0 for a pointer into a section; 1 and 2 for a resource's id, and 3 for a pointer to one.
    pub kind: u16,
    /// The section that a pointer leads into, where the relocation says so and not the pointer.
    pub target: Option<usize>,
    /// Where the place is in the section's data.
    pub offset: u32,
    /// Where the relocation itself is in the file.
    pub entry: u64,
}

/// Where a pointer leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pointer {
    /// The position of the section.
    pub section: usize,
    /// How far into its data.
    pub offset: u32,
}

impl Relocation {
    const POINTER: u16 = 0;
    const SHORT_ID: u16 = 2;

    /// Where the place ends in the section's data.
    pub(super) fn end(&self) -> u64 {
        u64::from(self.offset) + if self.kind == Self::SHORT_ID { 2 } else { 4 }
    }
}

impl Drm {
    /// A section's relocations.
    pub fn relocations(
        &self,
        bytes: &dyn Positioned,
        position: usize,
    ) -> Result<Vec<Relocation>, Malformed> {
        let (reader, section) = (self.reader(bytes), &self.sections[position]);
        let each = if self.layout == Layout::SoulReaver2 { 4 } else { RELOCATION_SIZE };
        let count = u64::from(section.relocation_count);
        let fits = reader.expect(section.relocations, count, each);
        fits.map_err(|cause| cause.within(format_args!("the relocations of section {position}")))?;
        let relocation = |entry: u64| {
            let Layout::Version14 { high_bits_first, .. } = self.layout else {
                return Ok(Relocation {
                    kind: Relocation::POINTER,
                    target: None,
                    offset: reader.u32(entry)?,
                    entry,
                });
            };
            let packed = reader.u16(entry)?;
            let (kind, target) = if high_bits_first {
                (packed >> 13, packed & 0x1FFF)
            } else {
                (packed & 7, packed >> 3)
            };
            Ok(Relocation {
                kind,
                target: Some(target.into()),
                offset: reader.u32(entry + 4)?,
                entry,
            })
        };
        (0..count).map(|number| relocation(section.relocations + number * each)).collect()
    }

    /// The first of a section's relocations that is out of range, and how many are.
    pub fn bad_relocations(
        &self,
        bytes: &dyn Positioned,
        position: usize,
    ) -> Result<Option<(Malformed, usize)>, Malformed> {
        let (reader, relocations) = (self.reader(bytes), self.relocations(bytes, position)?);
        let follow = |relocation| self.follow(&reader, &self.sections[position], relocation).err();
        let mut faults = relocations.iter().filter_map(follow);
        Ok(faults.next().map(|first| (first, 1 + faults.count())))
    }

    /// Where a relocation makes its place point, if it is a pointer into a section.
    pub(in crate::crystal) fn follow(
        &self,
        reader: &Reader,
        section: &Section,
        relocation: &Relocation,
    ) -> Result<Option<Pointer>, Malformed> {
        let refuse = |cause: String| {
            let cause = format!("the relocation for offset {} {cause}", relocation.offset);
            Err(Malformed::new(relocation.entry, cause))
        };
        if relocation.end() > section.size.into() {
            return refuse(format!("lies outside the section's {} bytes", section.size));
        }
        if relocation.kind != Relocation::POINTER {
            return Ok(None);
        }
        let stored = reader.u32(section.data + u64::from(relocation.offset))?;
        let (target, offset) = match relocation.target {
            Some(target) => (target, stored),
            None => ((stored >> OFFSET_BITS) as usize, stored & ((1 << OFFSET_BITS) - 1)),
        };
        match self.sections.get(target) {
            None => refuse(format!(
                "leads into section {target}, and there are {}",
                self.sections.len()
            )),
            // A pointer may mark the end of a list.
            Some(Section { size, .. }) if offset > *size => refuse(format!(
                "leads to offset {offset} of section {target}, which has {size} bytes"
            )),
            Some(_) => Ok(Some(Pointer { section: target, offset })),
        }
    }
}
