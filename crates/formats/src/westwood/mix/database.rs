//! The XCC utilities' name databases. An index holds only hashes, so tools keep the names here.
//! Real ones are incomplete and mislabelled: confirm a name by hashing it, and never trust it as a path.

use serde::Deserialize;

use super::NameHash;

/// The member that names the others in its archive. The games ignore it.
pub const LOCAL_NAME: &str = "local mix database.dat";

/// The file that names the members of the stock archives.
pub const GLOBAL_NAME: &str = "global mix database.dat";

/// What a local database starts with.
pub const SIGNATURE: &[u8; 32] = b"XCC by Olaf van der Spek\x1a\x04\x17\x27\x10\x19\x80\x00";

/// The signature, then the size, type, version, game and name count.
pub const LOCAL_HEADER_SIZE: usize = 52;

/// XCC's number for a game. XCC takes the name hash from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub struct GameNumber(pub u32);

impl GameNumber {
    /// The one game that reads only the old header.
    pub const TIBERIAN_DAWN: Self = Self(0);

    /// The hash that XCC will use.
    pub fn hash(self) -> NameHash {
        if matches!(self.0, 2 | 5 | 6) { NameHash::Crc } else { NameHash::Classic }
    }

    /// The first game that uses a hash and reads the new header.
    pub fn first_with(hash: NameHash) -> Self {
        match hash {
            NameHash::Classic => Self(1),
            NameHash::Crc => Self(2),
        }
    }
}

/// A `local mix database.dat`.
#[derive(Debug, Clone, Copy)]
pub struct Local<'a> {
    /// The size that it claims, by which a copy without an index entry is recovered.
    pub stated_size: u32,
    /// The game that it claims to be for.
    pub game: GameNumber,
    names: &'a [u8],
}

impl<'a> Local<'a> {
    /// Reads a database, or just its header. Anything else gives `None`.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (header, names) = bytes.split_at_checked(LOCAL_HEADER_SIZE)?;
        let (fields, _) = header.strip_prefix(SIGNATURE)?.as_chunks();
        let field = |position: usize| u32::from_le_bytes(fields[position]);
        Some(Self { stated_size: field(0), game: GameNumber(field(3)), names })
    }

    /// The names, in the code page of whoever packed them.
    pub fn names(self) -> impl Iterator<Item = &'a [u8]> {
        strings(self.names).filter(|name| !name.is_empty())
    }

    /// Writes a database. Sizes beyond the format's are for the archive's own limit to refuse.
    pub fn write(game: GameNumber, names: &[impl AsRef<[u8]>]) -> Vec<u8> {
        let size =
            names.iter().map(|name| name.as_ref().len() + 1).sum::<usize>() + LOCAL_HEADER_SIZE;
        let field = |value: usize| u32::try_from(value).unwrap_or(u32::MAX);
        let mut bytes = Vec::with_capacity(size);
        bytes.extend(SIGNATURE);
        bytes.extend(
            [field(size), 0, 0, game.0, field(names.len())].map(u32::to_le_bytes).as_flattened(),
        );
        for name in names {
            bytes.extend(name.as_ref());
            bytes.push(0);
        }
        bytes
    }
}

/// A `global mix database.dat`: for each game, pairs of a name and its description.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Global<'a> {
    /// Tiberian Dawn, Red Alert, Tiberian Sun, and Red Alert 2 with Yuri's Revenge.
    pub sections: [Vec<(&'a [u8], &'a [u8])>; 4],
}

/// A global database ends too soon.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("section {section} of 4 ends early; this is not a whole global mix database")]
pub struct GlobalError {
    /// Which section, from 1.
    pub section: usize,
    /// Where the unfinished item starts.
    pub offset: u64,
}

impl<'a> Global<'a> {
    /// The hash of each section's game.
    pub const HASHES: [NameHash; 4] =
        [NameHash::Classic, NameHash::Classic, NameHash::Crc, NameHash::Crc];

    /// Reads a database.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, GlobalError> {
        let mut database = Self::default();
        let mut rest = bytes;
        for (number, section) in database.sections.iter_mut().enumerate() {
            let ended = |rest: &[u8]| GlobalError {
                section: number + 1,
                offset: (bytes.len() - rest.len()) as u64,
            };
            let (count, items) = rest.split_first_chunk().ok_or_else(|| ended(rest))?;
            rest = items;
            for _ in 0..u32::from_le_bytes(*count) {
                let mut pair = strings(rest);
                let (name, description) =
                    pair.next().zip(pair.next()).ok_or_else(|| ended(rest))?;
                rest = &rest[name.len() + description.len() + 2..];
                section.push((name, description));
            }
        }
        Ok(database)
    }

    /// Writes the database.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for section in &self.sections {
            bytes.extend(&section.len().to_le_bytes()[..4]);
            for (name, description) in section {
                bytes.extend([name, &[0][..], description, &[0]].concat());
            }
        }
        bytes
    }
}

/// Each string that ends with a zero byte.
fn strings(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut next = 0;
    memchr::memchr_iter(0, bytes).map(move |end| &bytes[std::mem::replace(&mut next, end + 1)..end])
}
