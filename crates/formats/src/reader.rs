//! Numbers at untrusted offsets.

use std::cell::RefCell;
use std::io;

/// Bytes that are read by position, so that a large file need not be read whole.
pub trait Positioned {
    /// How many bytes there are.
    fn size(&self) -> u64;

    /// Fills a buffer from an offset. The range is inside [`Self::size`].
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl Positioned for &[u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..));
        io::Read::read_exact(&mut rest.unwrap_or_default(), buffer)
    }
}

impl Positioned for &dyn Positioned {
    fn size(&self) -> u64 {
        (**self).size()
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        (**self).fill(offset, buffer)
    }
}

/// A binary file is not as its format says.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Malformed {
    /// Where in the file.
    pub offset: u64,
    /// What was being read, and what is wrong.
    pub cause: String,
}

impl Malformed {
    pub(crate) fn new(offset: u64, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }

    /// Says what was being read.
    pub(crate) fn within(self, what: impl std::fmt::Display) -> Self {
        Self { cause: format!("{what}: {}", self.cause), ..self }
    }
}

/// Which end of a number comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    /// The low end, as on PC, PlayStation 2 and Xbox.
    #[default]
    Little,
    /// The high end, as on GameCube.
    Big,
}

impl ByteOrder {
    /// Turns little-endian bytes into this order, or back.
    pub(crate) fn arrange<const N: usize>(self, mut bytes: [u8; N]) -> [u8; N] {
        if self == Self::Big {
            bytes.reverse();
        }
        bytes
    }
}

/// Reads fields through a small window, since they mostly lie close together.
#[derive(Debug)]
pub(crate) struct Reader<P> {
    source: P,
    pub(crate) order: ByteOrder,
    window: RefCell<(u64, Vec<u8>)>,
}

const WINDOW: u64 = 8 << 10;

impl<P: Positioned> Reader<P> {
    pub(crate) fn new(source: P) -> Self {
        Self::with_order(source, ByteOrder::Little)
    }

    pub(crate) fn with_order(source: P, order: ByteOrder) -> Self {
        Self { source, order, window: RefCell::default() }
    }

    pub(crate) fn size(&self) -> u64 {
        self.source.size()
    }

    /// Refuses `count` items that cannot fit, before anything is allocated for them.
    pub(crate) fn expect(&self, offset: u64, count: u64, each: u64) -> Result<(), Malformed> {
        let (end, size) = (offset.saturating_add(count.saturating_mul(each)), self.size());
        if end > size {
            return Err(Malformed::new(
                offset,
                format!("bytes up to {end} are needed, and the file has {size}"),
            ));
        }
        Ok(())
    }

    pub(crate) fn bytes<const N: usize>(&self, offset: u64) -> Result<[u8; N], Malformed> {
        let (start, window) = &mut *self.window.borrow_mut();
        let held = |start: u64, window: &[u8]| {
            window.get(usize::try_from(offset.checked_sub(start)?).ok()?..)?.first_chunk().copied()
        };
        if let Some(bytes) = held(*start, window) {
            return Ok(bytes);
        }
        self.expect(offset, 1, N as u64)?;
        // Some room behind, for tables that are walked backwards.
        *start = offset.saturating_sub(WINDOW / 8);
        window.resize(usize::try_from(WINDOW.min(self.size() - *start)).unwrap_or_default(), 0);
        if let Err(cause) = self.source.fill(*start, window) {
            window.clear();
            return Err(Malformed::new(offset, cause.to_string()));
        }
        held(*start, window).ok_or_else(|| Malformed::new(offset, "the field is too long"))
    }

    /// A run that may be longer than the window.
    pub(crate) fn run(&self, offset: u64, size: u64) -> Result<Vec<u8>, Malformed> {
        self.expect(offset, 1, size)?;
        let mut bytes = vec![0; usize::try_from(size).unwrap_or(usize::MAX)];
        let filled = self.source.fill(offset, &mut bytes);
        filled.map(|()| bytes).map_err(|cause| Malformed::new(offset, cause.to_string()))
    }

    pub(crate) fn u8(&self, offset: u64) -> Result<u8, Malformed> {
        self.bytes(offset).map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&self, offset: u64) -> Result<u16, Malformed> {
        Ok(u16::from_le_bytes(self.order.arrange(self.bytes(offset)?)))
    }

    pub(crate) fn u32(&self, offset: u64) -> Result<u32, Malformed> {
        Ok(u32::from_le_bytes(self.order.arrange(self.bytes(offset)?)))
    }

    pub(crate) fn f32(&self, offset: u64) -> Result<f32, Malformed> {
        self.u32(offset).map(f32::from_bits)
    }

    /// Follows a signed offset that counts from its own field. Zero leads nowhere.
    pub(crate) fn optional_link(&self, offset: u64) -> Result<Option<u64>, Malformed> {
        let distance = self.u32(offset)?.cast_signed();
        let target =
            offset.checked_add_signed(distance.into()).filter(|&target| target <= self.size());
        let outside =
            || Malformed::new(offset, format!("the offset {distance} leads out of the file"));
        Ok(Some(target.ok_or_else(outside)?).filter(|_| distance != 0))
    }

    pub(crate) fn link(&self, offset: u64) -> Result<u64, Malformed> {
        self.optional_link(offset)?.ok_or_else(|| Malformed::new(offset, "an offset is null"))
    }

    /// Units up to a zero one, of which there may be at most `limit`.
    pub(crate) fn terminated<T: Default + PartialEq>(
        &self,
        offset: u64,
        limit: u64,
        unit: impl Fn(&Self, u64) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let mut units = Vec::new();
        for position in 0..=limit {
            match unit(self, offset + position * size_of::<T>() as u64)? {
                zero if zero == T::default() => return Ok(units),
                unit => units.push(unit),
            }
        }
        Err(Malformed::new(offset, format!("a text is longer than {limit} characters")))
    }
}
