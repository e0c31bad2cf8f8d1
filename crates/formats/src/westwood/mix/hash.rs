use std::fmt;

use crc::{CRC_32_ISO_HDLC, Crc, Table};
use serde::{Deserialize, Serialize};

use crate::Id;

/// How a game turns a member's name into its id. Both ways ignore ASCII letter case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NameHash {
    /// Rotate and add: Tiberian Dawn and Red Alert.
    Classic,
    /// CRC-32 of the padded name: Tiberian Sun and later.
    Crc,
}

impl NameHash {
    /// Both hashes, the commoner first.
    pub const ALL: [Self; 2] = [Self::Crc, Self::Classic];

    /// The id of a name. A path is hashed as given, as the games do.
    pub fn id(self, name: impl AsRef<[u8]>) -> Id {
        let name = name.as_ref();
        Id(match self {
            Self::Classic => classic(name),
            Self::Crc => crc(name),
        })
    }
}

impl fmt::Display for NameHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Classic => "classic",
            Self::Crc => "CRC",
        })
    }
}

fn classic(name: &[u8]) -> u32 {
    let pad = |rest: &[u8]| rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    words(name, pad).fold(0, |id: u32, word| id.rotate_left(1).wrapping_add(word))
}

/// The standard CRC-32, a word at a time. Names are too short for a library's bulk routine, which
/// would also need them copied out in upper case first.
fn crc(name: &[u8]) -> u32 {
    static CRC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_ISO_HDLC);
    // An incomplete group is filled with its length, then with its first byte.
    let pad = |rest: &[u8]| match *rest {
        [a] => u32::from_le_bytes([a, 1, a, a]),
        [a, b] => u32::from_le_bytes([a, b, 2, a]),
        _ => u32::from_le_bytes([rest[0], rest[1], rest[2], 3]),
    };
    !words(name, pad).fold(!0, |state: u32, word| {
        let [a, b, c, d] = (state ^ word).to_le_bytes().map(usize::from);
        CRC.table()[3][a] ^ CRC.table()[2][b] ^ CRC.table()[1][c] ^ CRC.table()[0][d]
    })
}

/// A name in upper case, as little-endian words. `pad` completes the last one.
fn words(name: &[u8], pad: impl Fn(&[u8]) -> u32) -> impl Iterator<Item = u32> {
    let (whole, rest) = name.as_chunks();
    let last = (!rest.is_empty()).then(|| pad(rest));
    whole.iter().copied().map(u32::from_le_bytes).chain(last).map(upper_case)
}

/// All four bytes at once. Each sum carries into a byte's top bit from `a` on, and from past `z` on.
fn upper_case(word: u32) -> u32 {
    let low = word & 0x7F7F_7F7F;
    let is_small_letter = (low + 0x1F1F_1F1F) & !(low + 0x0505_0505) & !word & 0x8080_8080;
    word ^ (is_small_letter >> 2)
}
