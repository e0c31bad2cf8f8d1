//! Legend and Anniversary: 20-byte headers, then each section's relocations and data, unpadded.

use super::{Drm, Layout, Reader, Section, section_count};
use crate::{ByteOrder, Malformed, Positioned};

pub(super) const VERSION: u32 = 14;
pub(super) const HEADER_SIZE: u64 = 20;
pub(super) const RELOCATION_SIZE: u64 = 8;

pub(super) const KINDS: [&str; 11] = [
    "general",
    "empty",
    "animation",
    "pushbuffer",
    "pushbuffer",
    "texture",
    "wave",
    "dtp",
    "script",
    "shaders",
    "collision",
];

/// The table, unless the file has another version.
pub(super) fn read(bytes: &dyn Positioned) -> Option<Result<Drm, Malformed>> {
    let mut reader = Reader::new(bytes);
    let version = reader.u32(0).ok()?;
    if version == VERSION {
        return Some(table(&reader, false));
    }
    reader.order = ByteOrder::Big;
    // Where the bit fields of a big-endian file sit is not known, so the sizes must decide.
    let misfit = |drm: &Drm| drm.end().abs_diff(bytes.size());
    (version.swap_bytes() == VERSION).then(|| {
        let (low, high) = (table(&reader, false)?, table(&reader, true)?);
        Ok(if misfit(&high) < misfit(&low) { high } else { low })
    })
}

fn table(reader: &Reader, high_bits_first: bool) -> Result<Drm, Malformed> {
    let count = section_count(reader, HEADER_SIZE)?;
    let mut end = 8 + count * HEADER_SIZE;
    let section = |number: u64| {
        let header = 8 + number * HEADER_SIZE;
        let packed = reader.u32(header + 8)?;
        let relocation_count = if high_bits_first { packed & 0xFF_FFFF } else { packed >> 8 };
        let section = Section {
            kind: reader.u8(header + 4)?.into(),
            id: reader.u32(header + 12)?,
            mask: reader.u32(header + 16)?,
            size: reader.u32(header)?,
            relocation_count,
            header,
            relocations: end,
            data: end + u64::from(relocation_count) * RELOCATION_SIZE,
        };
        end = section.range().end;
        Ok(section)
    };
    let sections = (0..count).map(section).collect::<Result<_, Malformed>>()?;
    Ok(Drm {
        version: VERSION,
        layout: Layout::Version14 { order: reader.order, high_bits_first },
        sections,
    })
}
