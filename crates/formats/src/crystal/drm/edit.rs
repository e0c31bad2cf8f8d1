//! Changes to a container that leave every other byte as it is.

use super::version14::HEADER_SIZE;
use super::{Drm, Layout};
use crate::Malformed;
use crate::crystal::EVERY_LANGUAGE;

/// A relocation has 13 bits for its target.
const MAX_TARGET: u16 = 0x1FFF;

impl Drm {
    /// The file, which this table was read from, with other data in one section.
    pub fn with_data(
        &self,
        file: &[u8],
        position: usize,
        data: &[u8],
    ) -> Result<Vec<u8>, Malformed> {
        let (section, size) = (&self.sections[position], self.size_field(file, data)?);
        let relocations = self.relocations(&file, position)?;
        if let Some(lost) =
            relocations.iter().find(|relocation| relocation.end() > data.len() as u64)
        {
            let cause = format!(
                "section {position} has a relocation for offset {}, and the new data has only {} bytes",
                lost.offset,
                data.len()
            );
            return Err(Malformed::new(lost.entry, cause));
        }
        let (mut changed, mut rest) = (file[..index(section.data)].to_vec(), section.range().end);
        changed[index(section.header)..][..4].copy_from_slice(&size);
        changed.extend(data);
        if data.len() != section.size as usize {
            let alignment = self.layout.alignment();
            changed.resize(changed.len().next_multiple_of(index(alignment)), 0);
            rest = rest.next_multiple_of(alignment);
        }
        changed.extend(file.get(index(rest)..).unwrap_or_default());
        Ok(changed)
    }

    /// The file with one more section, to whose start the null pointer at `field` of the first
    /// section now leads.
    pub(in crate::crystal) fn with_section(
        &self,
        file: &[u8],
        field: u32,
        data: &[u8],
    ) -> Result<Vec<u8>, Malformed> {
        let (size, count) = (self.size_field(file, data)?, self.sections.len());
        let (Layout::Version14 { order, high_bits_first }, Some(first)) =
            (self.layout, self.sections.first())
        else {
            return Err(Malformed::new(0, "only a DRM of version 14 can be given another section"));
        };
        let target = u16::try_from(count).ok().filter(|&target| target <= MAX_TARGET);
        let target = target.ok_or_else(|| {
            Malformed::new(
                4,
                format!(
                    "it has {count} sections, and a pointer reaches only the first {}",
                    MAX_TARGET + 1
                ),
            )
        })?;
        let relocations = self.relocations(&file, 0)?;
        let place = u64::from(field)..u64::from(field) + 4;
        let is_taken = relocations
            .iter()
            .any(|other| u64::from(other.offset) < place.end && other.end() > place.start);
        if is_taken || place.end > first.size.into() || first.relocation_count == 0xFF_FFFF {
            return Err(Malformed::new(
                first.data + place.start,
                "there is no room here for a new pointer",
            ));
        }

        let word = |value: u32| order.arrange(value.to_le_bytes());
        let (packed_target, one_more) =
            if high_bits_first { (target, 1) } else { (target << 3, 1 << 8) };
        let packed_count = self.reader(&file).u32(first.header + 8)? + one_more;
        let next = relocations.iter().find(|other| other.offset > field);
        let (entry, table_end) =
            (next.map_or(first.data, |next| next.entry), 8 + count as u64 * HEADER_SIZE);

        let mut changed = file.to_vec();
        changed[4..8].copy_from_slice(&word(u32::from(target) + 1));
        changed[index(first.header + 8)..][..4].copy_from_slice(&word(packed_count));
        changed[index(first.data + place.start)..][..4].fill(0);
        // From the end backwards, so that the offsets still hold.
        let mut insert = |offset: u64, bytes: &[u8]| {
            changed.splice(index(offset)..index(offset), bytes.iter().copied());
        };
        insert(self.end(), data);
        insert(
            entry,
            &[&order.arrange(packed_target.to_le_bytes())[..], &[0; 2], &word(field)].concat(),
        );
        insert(table_end, [size, [0; 4], [0; 4], [0; 4], word(EVERY_LANGUAGE)].as_flattened());
        Ok(changed)
    }

    /// A header's size for `data`. A file that is cut short is refused, since a change would hide that.
    fn size_field(&self, file: &[u8], data: &[u8]) -> Result<[u8; 4], Malformed> {
        let whole = self.reader(&file).expect(0, 1, self.unpadded_end());
        whole.map_err(|cause| cause.within("the DRM is cut short"))?;
        let size = u32::try_from(data.len());
        let size = size.map_err(|_| Malformed::new(0, "a section must be smaller than 4 GiB"))?;
        Ok(self.layout.order().arrange(size.to_le_bytes()))
    }
}

fn index(offset: u64) -> usize {
    usize::try_from(offset).unwrap_or(usize::MAX)
}
