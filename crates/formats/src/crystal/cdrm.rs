//! The CDRM wrapper: a table of blocks, each stored or compressed, that join up to a DRM.

use std::cell::RefCell;
use std::io;

use super::{Reader, zlib};
use crate::{ByteOrder, Malformed, Positioned};

const HEADER_SIZE: u64 = 16;
const STORED: u32 = 1;
const ZLIB: u32 = 2;

/// How a platform spaces its blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Spacing {
    alignment: u64,
    block_size: usize,
}

const USUAL: Spacing = Spacing { alignment: 16, block_size: 256 << 10 };
const WII: Spacing = Spacing { alignment: 32, block_size: 128 << 10 };

#[derive(Debug, Clone, Copy)]
struct Block {
    /// Where its bytes start in the DRM, and how many they are.
    start: u64,
    size: u64,
    /// The same, in the wrapper.
    offset: u64,
    stored: u64,
    is_compressed: bool,
}

/// A wrapper's table.
#[derive(Debug, Clone)]
pub struct Wrapper {
    header: [u8; 16],
    order: ByteOrder,
    spacing: Spacing,
    blocks: Vec<Block>,
}

impl Wrapper {
    /// Whether a file that starts with these bytes is wrapped.
    pub fn is_one(start: &[u8]) -> bool {
        start.starts_with(b"CDRM") || start.starts_with(b"MRDC")
    }

    /// Reads the table. Nothing is inflated.
    pub fn read(bytes: &dyn Positioned) -> Result<Self, Malformed> {
        let mut reader = Reader::new(bytes);
        let header = reader.bytes(0).map_err(|cause| cause.within("the CDRM header"))?;
        // Both spellings of the signature are accepted, so only the count shows the byte order.
        let count = reader.u32(8)?;
        if count.swap_bytes() < count {
            reader.order = ByteOrder::Big;
        }
        let (usual, wii) = (blocks(&reader, USUAL)?, blocks(&reader, WII)?);
        let is_wii = is_spaced_for_wii(&reader, &usual, &wii);
        let (spacing, blocks) = if is_wii { (WII, wii) } else { (USUAL, usual) };
        let wrapper = Self { header, order: reader.order, spacing, blocks };
        zlib::check_size(wrapper.size(), HEADER_SIZE).map(|()| wrapper)
    }

    /// The size of the DRM.
    pub fn size(&self) -> u64 {
        self.blocks.last().map_or(0, |last| last.start + last.size)
    }

    /// The DRM.
    pub fn contents(&self, bytes: &dyn Positioned) -> Result<Vec<u8>, Malformed> {
        let mut plain = Vec::new();
        for number in 0..self.blocks.len() {
            plain.extend(self.block(bytes, number)?);
        }
        Ok(plain)
    }

    /// The DRM, with each block inflated only when it is read.
    pub fn view<'a>(&'a self, bytes: &'a dyn Positioned) -> impl Positioned + 'a {
        View { wrapper: self, bytes, held: RefCell::default() }
    }

    /// Wraps other bytes in the same manner.
    pub fn wrap(&self, plain: &[u8]) -> Result<Vec<u8>, Malformed> {
        zlib::check_size(plain.len() as u64, 0)?;
        let compresses = self.blocks.iter().any(|block| block.is_compressed);
        // Within the limit that was just checked, every number fits.
        let word =
            |value: usize| self.order.arrange(u32::try_from(value).unwrap_or(0).to_le_bytes());
        let pad = |bytes: &mut Vec<u8>| {
            let alignment = usize::try_from(self.spacing.alignment).unwrap_or(1);
            bytes.resize(bytes.len().next_multiple_of(alignment), 0);
        };
        let chunks = plain.chunks(self.spacing.block_size);
        let (mut table, mut body) = (self.header.to_vec(), Vec::new());
        table[8..12].copy_from_slice(&word(chunks.len()));
        for chunk in chunks {
            let stream = compresses.then(|| zlib::deflate(chunk));
            let (method, stored) = stream.as_ref().map_or((STORED, chunk), |stream| (ZLIB, stream));
            table.extend(
                [word(chunk.len() << 8 | method as usize), word(stored.len())].as_flattened(),
            );
            body.extend(stored);
            pad(&mut body);
        }
        pad(&mut table);
        table.extend(body);
        Ok(table)
    }

    fn block(&self, bytes: &dyn Positioned, number: usize) -> Result<Vec<u8>, Malformed> {
        let block = self.blocks[number];
        let plain = Reader::new(bytes).run(block.offset, block.stored).and_then(|stored| {
            if !block.is_compressed {
                return Ok(stored);
            }
            let inflated = zlib::inflate(&stored.as_slice(), block.size);
            inflated.map_err(|cause| Malformed { offset: block.offset, ..cause })
        });
        plain.map_err(|cause| cause.within(format_args!("CDRM block {number}")))
    }
}

fn blocks(reader: &Reader, spacing: Spacing) -> Result<Vec<Block>, Malformed> {
    let count = u64::from(reader.u32(8)?);
    let fits = reader.expect(HEADER_SIZE, count, 8);
    fits.map_err(|cause| cause.within(format_args!("a CDRM table of {count} blocks")))?;
    let (mut start, mut end) = (0, HEADER_SIZE + 8 * count);
    let block = |number: u64| {
        let entry = HEADER_SIZE + 8 * number;
        let (packed, stored) = (reader.u32(entry)?, u64::from(reader.u32(entry + 4)?));
        let (size, method) = (u64::from(packed >> 8), packed & 0xFF);
        let refuse = |cause| Err(Malformed::new(entry, format!("CDRM block {number} {cause}")));
        match method {
            STORED if size != stored => {
                return refuse(format!("is stored, and takes {stored} bytes for {size}"));
            }
            STORED | ZLIB => {}
            _ => return refuse(format!("has method {method}; expected 1 (stored) or 2 (zlib)")),
        }
        let offset = end.next_multiple_of(spacing.alignment);
        let block = Block { start, size, offset, stored, is_compressed: method == ZLIB };
        (start, end) = (start + size, offset + stored);
        Ok(block)
    };
    (0..count).map(block).collect()
}

/// The spacing is not stored. The wider one shows in a block's place, or in the file's size.
fn is_spaced_for_wii(reader: &Reader, usual: &[Block], wii: &[Block]) -> bool {
    let end = |blocks: &[Block]| blocks.last().map_or(0, |last| last.offset + last.stored);
    let fills_the_file =
        (end(wii)..=end(wii).next_multiple_of(WII.alignment)).contains(&reader.size());
    match usual.iter().zip(wii).find(|(usual, wii)| usual.offset != wii.offset) {
        Some((block, _)) if block.is_compressed => {
            let start = reader.bytes(block.offset).map(u16::from_be_bytes);
            start.is_ok_and(|start| start & 0x0F00 != 0x0800 || start % 31 != 0)
        }
        Some(_) => fills_the_file,
        None => {
            let has_small_blocks = wii.len() > 1 && wii[0].size == WII.block_size as u64;
            has_small_blocks
                || (fills_the_file && reader.size() > end(usual).next_multiple_of(USUAL.alignment))
        }
    }
}

struct View<'a> {
    wrapper: &'a Wrapper,
    bytes: &'a dyn Positioned,
    /// The block that was read last, with its number.
    held: RefCell<(Option<usize>, Vec<u8>)>,
}

impl Positioned for View<'_> {
    fn size(&self) -> u64 {
        self.wrapper.size()
    }

    fn fill(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let (blocks, (held, plain)) = (&self.wrapper.blocks, &mut *self.held.borrow_mut());
        while !buffer.is_empty() {
            let number = blocks.partition_point(|block| block.start + block.size <= offset);
            let block = blocks.get(number).ok_or(io::ErrorKind::UnexpectedEof)?;
            if *held != Some(number) {
                *plain = self.wrapper.block(self.bytes, number).map_err(io::Error::other)?;
                *held = Some(number);
            }
            let skipped = usize::try_from(offset - block.start).map_err(io::Error::other)?;
            let size = io::Read::read(&mut &plain[skipped..], buffer)?;
            (offset, buffer) = (offset + size as u64, &mut buffer[size..]);
        }
        Ok(())
    }
}
