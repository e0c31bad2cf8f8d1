use crate::reader::Reader;
use crate::{ByteOrder, Id, Malformed, Positioned};

/// The version that Sphinx has, and the only one whose directory is read.
pub const VERSION: u32 = 182;

/// The start of an EDB, which is the same in every version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Header {
    /// The order of its numbers.
    pub order: ByteOrder,
    /// The file's hashcode.
    pub id: Id,
    /// The format's version.
    pub version: u32,
    /// What kinds of object it has, and for which platform.
    pub flags: u32,
    /// Where its last section ends. A loose file is longer, by its debug block.
    pub data_size: u32,
    /// How much is read when it is opened.
    pub base_size: u32,
}

impl Header {
    /// Whether a file that starts so is an EDB.
    pub fn is_one(start: &[u8]) -> bool {
        start.starts_with(b"MOEG") || start.starts_with(b"GEOM")
    }

    /// Reads the header alone.
    pub fn read(source: &impl Positioned) -> Result<Self, Malformed> {
        let mut start = [0; 0x1C];
        let size = start.len().min(source.size().try_into().unwrap_or(usize::MAX));
        source.fill(0, &mut start[..size]).map_err(|cause| Malformed::new(0, cause.to_string()))?;
        Self::from_reader(&mut Reader::new(&start[..size]))
    }

    pub(super) fn from_reader<P: Positioned>(reader: &mut Reader<P>) -> Result<Self, Malformed> {
        reader.expect(0, 1, 0x1C).map_err(|error| error.within("the EDB header"))?;
        reader.order = match &reader.bytes(0)? {
            b"MOEG" => ByteOrder::Little,
            b"GEOM" => ByteOrder::Big,
            _ => {
                return Err(Malformed::new(
                    0,
                    "it does not start as an EDB does, with MOEG or GEOM",
                ));
            }
        };
        Ok(Self {
            order: reader.order,
            id: Id(reader.u32(4)?),
            version: reader.u32(8)?,
            flags: reader.u32(0x0C)?,
            data_size: reader.u32(0x14)?,
            base_size: reader.u32(0x18)?,
        })
    }

    /// Refuses a file of `size` bytes that ends before its last section does.
    pub fn check_size(&self, size: u64) -> Result<(), Malformed> {
        let needed = u64::from(self.data_size.max(self.base_size));
        if size < needed {
            return Err(Malformed::new(
                size,
                format!("the file is cut short: its header promises {needed} bytes"),
            ));
        }
        Ok(())
    }

    /// Why nothing after the header can be read, if that is so.
    pub fn why_unread(&self) -> Option<String> {
        let game =
            match self.version {
                VERSION if self.flags >> 31 == 0 => return None,
                VERSION => return Some(
                    "this is the 64-bit layout, which is not documented; only its header is read"
                        .into(),
                ),
                156 => " (the Sphinx demo)",
                170 => " (Buffy)",
                240 => " (Spyro)",
                248 => " (Robots)",
                250 => " (Predator)",
                _ => "",
            };
        Some(format!(
            "this is version {}{game}; only the header is read of any but Sphinx's {VERSION}",
            self.version
        ))
    }
}
