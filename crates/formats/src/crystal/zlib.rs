//! Zlib streams whose plain size is stated elsewhere, and is not trusted.

use std::cell::RefCell;
use std::io::{self, Write};

use flate2::write::ZlibEncoder;
use flate2::{Compression, Decompress, FlushDecompress, Status};

use crate::{Malformed, Positioned};

/// The most bytes that one item may inflate to.
pub const MAX_INFLATED: u64 = 1 << 30;

/// Refuses a size above [`MAX_INFLATED`].
pub fn check_size(size: u64, offset: u64) -> Result<(), Malformed> {
    if size > MAX_INFLATED {
        let cause =
            format!("it would inflate to {size} bytes, and the limit is {MAX_INFLATED} (1 GiB)");
        return Err(Malformed::new(offset, cause));
    }
    Ok(())
}

/// Compresses bytes into one stream.
pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    // Writing to memory cannot fail.
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap_or_default()
}

/// The whole of a stream, which must give exactly `size` bytes. Offsets in errors are the stream's.
pub fn inflate(stream: &dyn Positioned, size: u64) -> Result<Vec<u8>, Malformed> {
    check_size(size, 0)?;
    let mut inflated = Inflated::new();
    inflated.extend(stream, size + 1)?;
    let produced = inflated.bytes.len() as u64;
    if produced == size {
        return Ok(inflated.bytes);
    }
    let found = if produced > size { "more".into() } else { produced.to_string() };
    Err(Malformed::new(0, format!("it should inflate to {size} bytes, and gives {found}")))
}

/// A stream that is inflated only as far as it is read, to look at the start of a large item.
pub struct Inflating<'a> {
    stream: &'a dyn Positioned,
    size: u64,
    reach: u64,
    inflated: RefCell<Inflated>,
}

impl<'a> Inflating<'a> {
    /// A stream of `size` plain bytes. Reading beyond the first `reach` of them is an error.
    pub fn new(stream: &'a dyn Positioned, size: u64, reach: u64) -> Self {
        Self { stream, size, reach: reach.min(MAX_INFLATED), inflated: Inflated::new().into() }
    }
}

impl Positioned for Inflating<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (end, mut inflated) = (offset + buffer.len() as u64, self.inflated.borrow_mut());
        if end > self.reach {
            return Err(io::Error::other("it lies too far into a compressed item"));
        }
        inflated.extend(self.stream, end).map_err(io::Error::other)?;
        inflated.bytes.as_slice().fill(offset, buffer)
    }
}

/// What a stream has given so far.
struct Inflated {
    state: Decompress,
    bytes: Vec<u8>,
    has_ended: bool,
}

impl Inflated {
    fn new() -> Self {
        Self { state: Decompress::new(true), bytes: Vec::new(), has_ended: false }
    }

    /// Goes on until there are `wanted` bytes, or the stream ends. Both buffers start small and
    /// grow with what the stream has really given.
    fn extend(&mut self, stream: &dyn Positioned, wanted: u64) -> Result<(), Malformed> {
        let chunk = |size: u64| usize::try_from(size).unwrap_or_default();
        let (mut input, mut output) = (Vec::new(), Vec::new());
        while !self.has_ended && self.state.total_out() < wanted {
            let (taken, given) = (self.state.total_in(), self.state.total_out());
            let failed = |cause: &dyn std::fmt::Display| {
                Malformed::new(taken, format!("it cannot be inflated: {cause}"))
            };
            input.resize(chunk(taken.clamp(256, 32 << 10).min(stream.size() - taken)), 0);
            output.resize(chunk(given.clamp(4 << 10, 256 << 10).min(wanted - given)), 0);
            stream.fill(taken, &mut input).map_err(|cause| failed(&cause))?;
            let status = self.state.decompress(&input, &mut output, FlushDecompress::None);
            self.has_ended =
                status.map_err(|_| failed(&"the zlib stream is damaged"))? == Status::StreamEnd;
            self.bytes.extend(&output[..chunk(self.state.total_out() - given)]);
            if !self.has_ended && (taken, given) == (self.state.total_in(), self.state.total_out())
            {
                return Err(failed(&"the zlib stream is cut short"));
            }
        }
        Ok(())
    }
}
