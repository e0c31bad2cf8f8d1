//! Soul Reaver 2 and Defiance: 12-byte headers, then each section's list of pointers and its data,
//! with every part padded.

use super::{Drm, Layout, Reader, Section, section_count};
use crate::crystal::EVERY_LANGUAGE;
use crate::{Malformed, Positioned};

pub(super) const ALIGNMENT: u64 = 16;
const HEADER_SIZE: u64 = 12;

/// A pointer is its target's number above this many bits of offset.
pub(super) const OFFSET_BITS: u32 = 22;

/// The table, as far as the first `most` sections.
pub(super) fn read(bytes: &dyn Positioned, most: usize) -> Result<Drm, Malformed> {
    let (headers, body) = (Reader::new(bytes), Reader::new(bytes));
    let count = section_count(&headers, HEADER_SIZE)?;
    if count == 0 {
        return Err(Malformed::new(4, "it has no sections"));
    }
    let mut end = 8 + count * HEADER_SIZE;
    let section = |number: u64| {
        let (header, start) = (8 + number * HEADER_SIZE, end.next_multiple_of(ALIGNMENT));
        // In a file that is cut short, the sections from here on all lie beyond its end.
        let relocation_count = if start + 4 > bytes.size() { 0 } else { body.u32(start)? };
        let section = Section {
            kind: headers.u32(header + 4)?,
            id: headers.u32(header + 8)?,
            mask: EVERY_LANGUAGE,
            size: headers.u32(header)?,
            relocation_count,
            header,
            relocations: start + 4,
            data: (start + 4 + 4 * u64::from(relocation_count)).next_multiple_of(ALIGNMENT),
        };
        end = section.range().end;
        Ok(section)
    };
    let sections = (0..count).take(most).map(section).collect::<Result<_, Malformed>>()?;
    Ok(Drm { version: headers.u32(0)?, layout: Layout::SoulReaver2, sections })
}
