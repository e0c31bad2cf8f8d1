use std::fmt;

use serde::{Serialize, Serializer};

/// The number by which an engine knows a file. It is shown as eight upper-case hex digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// Reads `0x` and up to eight hex digits, or exactly eight without the `0x`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            Some(digits) => digits,
            None if text.len() == 8 => text,
            None => return None,
        };
        let is_hex = digits.len() <= 8 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).map(Self)
    }

    /// Reads the name of a file that stands for a nameless member: all eight digits, and no extension.
    pub fn parse_file_name(name: &str) -> Option<Self> {
        Self::parse(name).filter(|_| name.trim_start_matches("0x").len() == 8)
    }
}

/// The alternate form, `{:#}`, adds `0x`.
impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Listings print tens of thousands of ids, and `{:08X}` pads one digit at a time.
        let digit = |at: usize| b"0123456789ABCDEF"[(self.0 >> (28 - 4 * at)) as usize & 15];
        if f.alternate() {
            f.write_str("0x")?;
        }
        f.write_str(
            str::from_utf8(&std::array::from_fn::<u8, 8, _>(digit)).map_err(|_| fmt::Error)?,
        )
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
