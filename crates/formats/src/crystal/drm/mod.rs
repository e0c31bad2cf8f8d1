//! The DRM container: sections of data, each with the relocations that turn offsets into pointers.

mod edit;
mod relocation;
mod soul_reaver2;
mod version14;

use std::ops::Range;

pub use relocation::{Pointer, Relocation};

use super::Reader;
use super::cdrm::Wrapper;
use crate::{ByteOrder, Malformed, Positioned};

/// More sections than this are taken for a sign of another kind of file.
const MAX_SECTIONS: u32 = 1 << 16;

/// How a container is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Legend and Anniversary.
    Version14 {
        /// The order of its numbers.
        order: ByteOrder,
        /// Whether bit fields start at the high end, as a big-endian compiler lays them out.
        high_bits_first: bool,
    },
    /// Soul Reaver 2 and Defiance.
    SoulReaver2,
}

/// One section, as the table states it. Nothing guarantees that it is inside the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Section {
    /// The number of its type.
    pub kind: u32,
    /// Its resource id, which several sections may share.
    pub id: u32,
    /// Its specialisation mask.
    pub mask: u32,
    /// The size of its data.
    pub size: u32,
    /// How many relocations it has.
    pub relocation_count: u32,
    /// Where its header is in the file.
    pub header: u64,
    /// Where its relocations are.
    pub relocations: u64,
    /// Where its data is.
    pub data: u64,
}

/// A container's table of sections.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Drm {
    /// The number that the file starts with.
    pub version: u32,
    /// How it is written.
    pub layout: Layout,
    /// Its sections, in order.
    pub sections: Vec<Section>,
}

impl Layout {
    /// Its byte order.
    pub fn order(self) -> ByteOrder {
        if let Self::Version14 { order, .. } = self { order } else { ByteOrder::Little }
    }

    /// What each part of the file is padded to.
    fn alignment(self) -> u64 {
        if self == Self::SoulReaver2 { soul_reaver2::ALIGNMENT } else { 1 }
    }
}

impl Section {
    /// Its data's range in the file.
    pub fn range(&self) -> Range<u64> {
        self.data..self.data + u64::from(self.size)
    }
}

impl Drm {
    /// Whether a file that starts with these bytes could be a container, wrapped or not.
    pub fn may_be_one(start: [u8; 8]) -> bool {
        let [_, _, _, _, count @ ..] = start;
        let is_count = |count| (1..=MAX_SECTIONS).contains(&count);
        Wrapper::is_one(&start)
            || is_count(u32::from_le_bytes(count))
            || (start.starts_with(&version14::VERSION.to_be_bytes())
                && is_count(u32::from_be_bytes(count)))
    }

    /// Reads the table of a file that is not wrapped. One that is cut short after it still reads.
    pub fn read(bytes: &dyn Positioned) -> Result<Self, Malformed> {
        let later = version14::read(bytes);
        if let Some(Ok(drm)) = &later
            && drm.is_exact(bytes.size())
        {
            return Ok(drm.clone());
        }
        // The older kind has no known version, so only its shape or a level's mark shows it.
        let is_older =
            |drm: &Self| drm.is_exact(bytes.size()) || super::level::version(drm, bytes).is_some();
        if let Some(drm) = soul_reaver2::read(bytes, usize::MAX).ok().filter(is_older) {
            return Ok(drm);
        }
        later.unwrap_or_else(|| {
            let version =
                Reader::new(bytes).u32(0).map_err(|cause| cause.within("a DRM's version"))?;
            let expected = "expected version 14, or the sections of Soul Reaver 2 and Defiance";
            Err(Malformed::new(0, format!("it starts with {version}; {expected}")))
        })
    }

    /// Each table that the start of a file could be, without a look beyond its first section.
    pub(super) fn guesses(bytes: &dyn Positioned) -> impl Iterator<Item = Self> {
        let older = std::iter::once_with(|| soul_reaver2::read(bytes, 1));
        version14::read(bytes).into_iter().chain(older).flatten()
    }

    /// Where the last section ends, with its padding.
    pub fn end(&self) -> u64 {
        self.unpadded_end().next_multiple_of(self.layout.alignment())
    }

    /// What a section's type is called.
    pub fn kind_name(&self, position: usize) -> &'static str {
        let kind = self.sections[position].kind as usize;
        let known = version14::KINDS.get(kind).filter(|_| self.layout != Layout::SoulReaver2);
        known.unwrap_or(&"section")
    }

    fn unpadded_end(&self) -> u64 {
        self.sections.last().map_or(8, |last| last.range().end)
    }

    fn is_exact(&self, size: u64) -> bool {
        (self.unpadded_end()..=self.end()).contains(&size)
    }

    pub(super) fn reader<'a>(&self, bytes: &'a dyn Positioned) -> Reader<'a> {
        Reader::with_order(bytes, self.layout.order())
    }
}

/// The number of sections, if their headers are all in the file.
fn section_count(reader: &Reader, header_size: u64) -> Result<u64, Malformed> {
    let count = reader.u32(4).map_err(|cause| cause.within("the count of sections"))?;
    if count > MAX_SECTIONS {
        return Err(Malformed::new(
            4,
            format!("it has {count} sections; expected at most {MAX_SECTIONS}"),
        ));
    }
    let fits = reader.expect(8, count.into(), header_size);
    fits.map(|()| count.into())
        .map_err(|cause| cause.within(format_args!("the headers of {count} sections")))
}
