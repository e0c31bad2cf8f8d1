use std::io::{self, Read};

use super::cipher::{BLOCK_SIZE, Cipher};
use super::{DIGEST_SIZE, Header, MAX_MEMBERS, MAX_SIZE};
use crate::Id;

/// The member count and the data size.
const TOTALS_SIZE: usize = 6;
const ENTRY_SIZE: usize = 12;

/// One member, as the index states it. Nothing guarantees that the range is inside the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    /// The hash of its name.
    pub id: Id,
    /// Where it starts, counted from [`Index::data_start`].
    pub offset: i32,
    /// How many bytes it has.
    pub size: i32,
}

/// Everything in an archive before the members' bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Index {
    header: Header,
    data_size: i32,
    entries: Vec<Entry>,
    /// What fills the last cipher block: zeros in some real files, junk in others.
    padding: Vec<u8>,
}

/// Why a file cannot be read as a MIX archive.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IndexError {
    /// It has no bytes at all.
    #[error("the file is empty")]
    Empty,
    /// It ends inside the header.
    #[error("the file has only {size} bytes, and is shorter than a MIX header ({needed} bytes)")]
    ShortHeader {
        /// The size of the file.
        size: u64,
        /// The size of the header.
        needed: usize,
    },
    /// It ends inside the index.
    #[error(
        "the index is truncated: {count} members need {needed} bytes, and the file has {size}; \
         it was cut short, or is not a MIX archive"
    )]
    ShortIndex {
        /// The member count.
        count: usize,
        /// The size of the file.
        size: u64,
        /// The size of the header and index.
        needed: usize,
    },
    /// The member count is negative as the games read it.
    #[error(
        "the member count is negative ({count}); it was packed with more than {MAX_MEMBERS} \
         members, or is not a MIX archive"
    )]
    NegativeCount {
        /// The member count.
        count: i16,
        /// Where the count is in the file.
        offset: u64,
    },
    /// It is the text that Git leaves in place of a large file that was not fetched.
    #[error("it is a Git LFS pointer, not the archive itself")]
    LfsPointer,
    /// It starts with another format's signature.
    #[error("it is {0}, not a MIX archive")]
    OtherFormat(&'static str),
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why members do not fit in a MIX archive.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    /// There are too many.
    #[error("{0} members are too many; a MIX archive holds at most {MAX_MEMBERS} (32,767)")]
    Members(usize),
    /// They are too large.
    #[error("{0} bytes are too many; a MIX archive must be smaller than 2 GiB")]
    Size(u64),
}

/// Whether a file that starts with these bytes is a Git LFS pointer.
pub fn is_lfs_pointer(start: &[u8]) -> bool {
    start.starts_with(b"version https://git-lfs.")
}

/// Files that are met under the name `.mix`. Each would otherwise pass for an old header.
const OTHER_FORMATS: [(&[u8], &str); 4] = [
    (b"MIX1", "a Renegade archive"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"Rar!\x1a\x07", "a RAR archive"),
    (b"7z\xbc\xaf\x27\x1c", "a 7-Zip archive"),
];

impl Index {
    /// Makes an index that the games can search, if the format can hold it.
    pub fn sorted(
        header: Header,
        data_size: u64,
        mut entries: Vec<Entry>,
    ) -> Result<Self, LimitError> {
        if entries.len() > MAX_MEMBERS {
            return Err(LimitError::Members(entries.len()));
        }
        // An old header that counts no members would be read as a new one.
        let header =
            if entries.is_empty() && header == Header::Old { Header::PLAIN } else { header };
        let digest = if header.has_digest() { DIGEST_SIZE } else { 0 };
        let size = (stated_size(&header, entries.len()) as u64 + digest).saturating_add(data_size);
        let data_size = i32::try_from(data_size).ok().filter(|_| size <= MAX_SIZE);
        let data_size = data_size.ok_or(LimitError::Size(size))?;
        entries.sort_by_key(|entry| entry.id.0.cast_signed());
        Ok(Self { header, data_size, entries, padding: Vec::new() })
    }

    /// Reads the start of a file of `size` bytes. Like the games, it accepts any entries.
    pub fn read(mut reader: impl Read, size: u64) -> Result<Self, IndexError> {
        let first = (Header::MAX_SIZE + BLOCK_SIZE).min(size.try_into().unwrap_or(usize::MAX));
        let mut bytes = vec![0; first];
        reader.read_exact(&mut bytes)?;
        refuse_other_files(&bytes)?;

        let short = |needed| IndexError::ShortHeader { size, needed };
        let header = Header::parse(&bytes).map_err(|needed| short(needed + TOTALS_SIZE))?;
        let cipher = header.key().map(Cipher::new);
        let decrypt = |bytes: &mut [u8]| cipher.as_ref().map(|cipher| cipher.decrypt(bytes));
        let start = header.size();
        let totals = bytes.get(start..stated_size(&header, 0));
        let mut totals = totals.ok_or_else(|| short(stated_size(&header, 0)))?.to_vec();
        decrypt(&mut totals);
        let count = i16::from_le_bytes([totals[0], totals[1]]);
        let data_size = i32::from_le_bytes([totals[2], totals[3], totals[4], totals[5]]);
        let count = usize::try_from(count)
            .map_err(|_| IndexError::NegativeCount { count, offset: start as u64 })?;

        let needed = stated_size(&header, count);
        if needed as u64 > size {
            return Err(IndexError::ShortIndex { count, size, needed });
        }
        bytes.resize(needed, 0);
        reader.read_exact(&mut bytes[first.min(needed)..])?;
        decrypt(&mut bytes[start..]);
        let (entries, padding) = bytes[start + TOTALS_SIZE..].as_chunks::<ENTRY_SIZE>();
        let entries = entries.iter().map(Entry::parse).collect();
        Ok(Self { header, data_size, entries, padding: padding.to_vec() })
    }

    /// The bytes that start the file. What was read is written back exactly.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.to_bytes();
        bytes.extend(&self.entries.len().to_le_bytes()[..2]);
        bytes.extend(self.data_size.to_le_bytes());
        for Entry { id, offset, size } in &self.entries {
            bytes.extend(
                [id.0.to_le_bytes(), offset.to_le_bytes(), size.to_le_bytes()].as_flattened(),
            );
        }
        bytes.extend(&self.padding);
        bytes.resize(stated_size(&self.header, self.entries.len()), 0);
        if let Some(key) = self.header.key() {
            Cipher::new(key).encrypt(&mut bytes[self.header.size()..]);
        }
        bytes
    }

    /// The position at which the games' binary search finds an id. It makes the same probes as
    /// they do, so an entry that is out of order is missed here exactly when it is missed there.
    pub fn find(&self, id: Id) -> Option<usize> {
        let (mut base, mut length) = (0, self.entries.len());
        while length > 0 {
            let half = length / 2;
            let probe = self.entries[base + half].id;
            if probe == id {
                return Some(base + half);
            }
            let is_after = id.0.cast_signed() > probe.0.cast_signed();
            base += if is_after { half + 1 } else { 0 };
            length = if is_after { length - half - 1 } else { half };
        }
        None
    }

    /// The kind of header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The entries, in the file's order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The size of the members' bytes, as stated. "Protected" archives lie about it.
    pub fn data_size(&self) -> i32 {
        self.data_size
    }

    /// Where the data size is stated in the file.
    pub fn data_size_offset(&self) -> u64 {
        self.header.size() as u64 + 2
    }

    /// Where an entry is in the file.
    pub fn entry_offset(&self, position: usize) -> u64 {
        (self.header.size() + TOTALS_SIZE + position * ENTRY_SIZE) as u64
    }

    /// Where the members' bytes start in the file.
    pub fn data_start(&self) -> u64 {
        stated_size(&self.header, self.entries.len()) as u64
    }
}

impl Entry {
    fn parse(bytes: &[u8; ENTRY_SIZE]) -> Self {
        let (words, _) = bytes.as_chunks::<4>();
        Self {
            id: Id(u32::from_le_bytes(words[0])),
            offset: i32::from_le_bytes(words[1]),
            size: i32::from_le_bytes(words[2]),
        }
    }
}

/// The size of the header and the index together.
fn stated_size(header: &Header, count: usize) -> usize {
    let block = if header.key().is_some() { BLOCK_SIZE } else { 1 };
    header.size() + (TOTALS_SIZE + count * ENTRY_SIZE).next_multiple_of(block)
}

fn refuse_other_files(start: &[u8]) -> Result<(), IndexError> {
    match OTHER_FORMATS.iter().find(|(signature, _)| start.starts_with(signature)) {
        Some((_, format)) => Err(IndexError::OtherFormat(format)),
        None if start.is_empty() => Err(IndexError::Empty),
        None if is_lfs_pointer(start) => Err(IndexError::LfsPointer),
        None => Ok(()),
    }
}
