use std::fmt;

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
    name.chunks(4).fold(0, |id, group| {
        let word = std::array::from_fn(|at| group.get(at).map_or(0, u8::to_ascii_uppercase));
        id.rotate_left(1).wrapping_add(u32::from_le_bytes(word))
    })
}

fn crc(name: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in name.chunks(32) {
        let mut padded = [0; 32];
        padded[..part.len()].copy_from_slice(part);
        padded.make_ascii_uppercase();
        // An incomplete last group is filled with its length, then with its first byte.
        let (whole, end) = (part.len() / 4 * 4, part.len().next_multiple_of(4));
        if whole != end {
            let first = padded[whole];
            padded[part.len()..end].fill(first);
            padded[part.len()] = (part.len() - whole).to_le_bytes()[0];
        }
        hasher.update(&padded[..end]);
    }
    hasher.finalize()
}
