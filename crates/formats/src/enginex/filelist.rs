//! `Filelist.bin`: the paths of a game's files, and where they are in its archives.
//!
//! There is no signature. A header is followed by the entries, an offset to each path, and the paths.

use std::fmt::Write;

use crate::reader::Reader;
use crate::text::{self, WINDOWS_1252};
use crate::{ByteOrder, Id, Malformed};

/// Members start on multiples of this.
pub const SECTOR: u64 = 2048;

const MAX_PATH: u64 = 1024;

/// A whole list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Filelist {
    /// 5 for Sphinx, and 4 for its demo.
    pub version: Version,
    /// The order of its numbers.
    pub order: ByteOrder,
    /// 0 if the files are loose, and 1 if they are in archives. Version 4 does not say.
    pub build_type: u16,
    /// The number of the last archive.
    pub last_archive: u16,
    /// The files, in disc order.
    pub entries: Vec<Entry>,
}

/// The versions that Sphinx has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// One archive, `.DAT`, and one place for each file.
    Four = 4,
    /// Archives from `.000`, and any number of places.
    Five = 5,
}

/// One file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// Such as `x:\sphinx\binary\_bin_pc\text.edb`. It is not to be trusted as a path.
    pub path: String,
    /// What the game reads on opening it. For an EDB that is its base size, not its whole size.
    pub length: u32,
    /// Its hashcode.
    pub id: Id,
    /// An EDB's version, or 0.
    pub version: u32,
    /// An EDB's flags, or 0.
    pub flags: u32,
    /// The offset and the archive's number of each copy.
    pub places: Vec<(u32, u32)>,
}

impl Filelist {
    /// Whether a file that starts so, and has this size, is a list of any version.
    pub fn is_one(start: [u8; 8], size: u64) -> bool {
        let mut reader = Reader::new(&start[..]);
        reader.order = order_of(start[0]);
        reader.u32(0).is_ok_and(|version| (4..=13).contains(&version))
            && reader.u32(4).map(u64::from) == Ok(size)
    }

    /// Reads a list.
    pub fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut reader = Reader::new(bytes);
        reader.order = order_of(reader.u8(0)?);
        let version = match reader.u32(0)? {
            4 => Version::Four,
            5 => Version::Five,
            other => return Err(Malformed::new(0, refusal(other))),
        };
        let (build_type, last_archive, link) = match version {
            Version::Four => (1, 0, 0x0C),
            Version::Five => (reader.u16(0x0C)?, reader.u16(0x0E)?, 0x10),
        };
        let (count, paths) = (u64::from(reader.u32(8)?), reader.link(link)?);
        reader
            .expect(link + 4, count, 24)
            .map_err(|error| error.within(format_args!("{count} entries")))?;

        let mut offset = link + 4;
        let entry = |number: u64| {
            let entry = read_entry(&reader, version, &mut offset, paths + 4 * number);
            entry.map_err(|error| error.within(format_args!("entry {number}")))
        };
        let entries = (0..count).map(entry).collect::<Result<_, _>>()?;
        Ok(Self { version, order: reader.order, build_type, last_archive, entries })
    }

    /// Writes the list. Version 4 keeps only each file's first place.
    pub fn to_bytes(&self) -> Vec<u8> {
        let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
        let mut words = vec![self.version as u32, 0, narrow(self.entries.len())];
        if self.version == Version::Five {
            let halves = [self.build_type, self.last_archive]
                .map(|half| self.order.arrange(half.to_le_bytes()));
            words.push(u32::from_le_bytes(self.order.arrange([
                halves[0][0],
                halves[0][1],
                halves[1][0],
                halves[1][1],
            ])));
        }
        let link = words.len();
        words.push(0);
        for Entry { length, id, version, flags, places, .. } in &self.entries {
            if self.version == Version::Four {
                words.extend([
                    places.first().map_or(0, |place| place.0),
                    *length,
                    id.0,
                    *version,
                    *flags,
                ]);
            } else {
                words.extend([*length, id.0, *version, *flags, narrow(places.len())]);
                words.extend(places.iter().flat_map(|&(offset, archive)| [offset, archive]));
            }
        }
        words[link] = narrow(4 * (words.len() - link));

        let mut paths = Vec::new();
        for (entry, remaining) in self.entries.iter().zip((1..=self.entries.len()).rev()) {
            words.push(narrow(4 * remaining + paths.len()));
            paths.extend(WINDOWS_1252.encode(&entry.path).0.iter().chain(&[0]));
        }
        let size = (4 * words.len() + paths.len()).next_multiple_of(32);
        words[1] = narrow(size);
        let mut bytes: Vec<u8> = words
            .iter()
            .flat_map(|word| self.order.arrange(word.to_le_bytes()))
            .chain(paths)
            .collect();
        bytes.resize(size, 0);
        bytes
    }

    /// The `Filelist.txt` that the official tools write beside the list.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for Entry { path, length, id: Id(id), version, places, .. } in &self.entries {
            let _ =
                write!(text, "{path:<50} : Len {length:>10} : Ver {version:>4} : Hash {id:#010x}");
            for (offset, archive) in places {
                let _ = write!(text, " : Loc {offset:>11x}:{archive:03}");
            }
            text.push_str("\r\n");
        }
        text
    }
}

fn order_of(first_byte: u8) -> ByteOrder {
    if first_byte == 0 { ByteOrder::Big } else { ByteOrder::Little }
}

fn refusal(version: u32) -> String {
    let games = match version {
        6 => "Athens 2004",
        7 => "Spyro, Robots and other later games",
        9..=13 => "much later EngineX games",
        _ => return format!("{version} is no version of a Filelist"),
    };
    format!(
        "this is a version {version} Filelist, from {games}; only Sphinx's versions 4 and 5 are read"
    )
}

fn read_entry(
    reader: &Reader<&[u8]>,
    version: Version,
    offset: &mut u64,
    path: u64,
) -> Result<Entry, Malformed> {
    let mut next = || reader.u32(std::mem::replace(offset, *offset + 4));
    let first_place = if version == Version::Four { Some((next()?, 0)) } else { None };
    let (length, id, own_version, flags) = (next()?, Id(next()?), next()?, next()?);
    let places = match first_place {
        Some(place) => vec![place],
        None => (0..next()?).map(|_| Ok((next()?, next()?))).collect::<Result<_, Malformed>>()?,
    };
    let path = reader.terminated(reader.link(path)?, MAX_PATH, Reader::u8)?;
    Ok(Entry {
        path: text::into_string(path, WINDOWS_1252),
        length,
        id,
        version: own_version,
        flags,
        places,
    })
}
