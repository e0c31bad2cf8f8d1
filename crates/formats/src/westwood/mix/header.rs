use super::KeyBlock;

const DIGEST: u16 = 1;
const ENCRYPTED: u16 = 2;

/// What comes before an archive's member count.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Header {
    /// Nothing. Tiberian Dawn reads only this kind.
    Old,
    /// Two zero bytes and a field of flags.
    New {
        /// Whether a digest follows the data.
        digest: bool,
        /// The key, if the index is encrypted.
        key: Option<KeyBlock>,
        /// The flag bits that the games ignore. They are kept for a rewrite.
        other_flags: u16,
    },
}

impl Header {
    /// The new kind with no flags set.
    pub const PLAIN: Self = Self::New { digest: false, key: None, other_flags: 0 };

    /// The size of the longest kind.
    pub(super) const MAX_SIZE: usize = 4 + KeyBlock::SIZE;

    /// The new kind, encrypted with the default key if asked.
    pub fn new(digest: bool, encrypted: bool) -> Self {
        Self::New { digest, key: encrypted.then(KeyBlock::default), other_flags: 0 }
    }

    /// Reads the start of a file. The error is how many bytes the header would take.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, usize> {
        let flags = match *bytes {
            [0, 0, low, high, ..] => u16::from_le_bytes([low, high]),
            [0, 0, ..] => return Err(4),
            _ => return Ok(Self::Old),
        };
        let key = match flags & ENCRYPTED {
            0 => None,
            _ => Some(KeyBlock(*bytes[4..].first_chunk().ok_or(Self::MAX_SIZE)?)),
        };
        let other_flags = flags & !(DIGEST | ENCRYPTED);
        Ok(Self::New { digest: flags & DIGEST != 0, key, other_flags })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let Some(flags) = self.flags() else { return Vec::new() };
        [&[0, 0][..], &flags.to_le_bytes(), self.key().map_or(&[], |key| &key.0)].concat()
    }

    pub(super) fn size(&self) -> usize {
        match self {
            Self::Old => 0,
            Self::New { key: None, .. } => 4,
            Self::New { key: Some(_), .. } => Self::MAX_SIZE,
        }
    }

    /// The field of flags, which the old kind lacks.
    pub fn flags(&self) -> Option<u16> {
        let Self::New { digest, key, other_flags } = self else { return None };
        let known = (u16::from(*digest) * DIGEST) | (u16::from(key.is_some()) * ENCRYPTED);
        Some(known | (other_flags & !(DIGEST | ENCRYPTED)))
    }

    /// Whether a digest follows the data.
    pub fn has_digest(&self) -> bool {
        matches!(self, Self::New { digest: true, .. })
    }

    /// The key, if the index is encrypted.
    pub fn key(&self) -> Option<&KeyBlock> {
        match self {
            Self::Old => None,
            Self::New { key, .. } => key.as_ref(),
        }
    }
}
