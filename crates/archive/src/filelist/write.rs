use std::io::Write;
use std::path::Path;

use callsheet_formats::enginex::edb;
use callsheet_formats::enginex::filelist::{Entry, Filelist, SECTOR, Version};
use callsheet_formats::{ByteOrder, Id};
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::gather::{self, Gathered};
use super::volume_extension;
use crate::disk::Replacement;
use crate::{Blob, Error, ErrorKind, Progress, Result, Source};

/// The hashcodes of files that have none of their own.
const PLAIN_FILE: u32 = 0x8100_0000;
const SOUND_FILE: u32 = 0x2100_0000;

/// How [`pack`] writes.
#[derive(Debug, Clone)]
pub struct ListOptions {
    /// `pc`, `ps2`, `gc` or `xb`, as in the name of the platform's folder. `gc` is big-endian.
    pub platform: String,
    /// The list's version.
    pub version: Version,
    /// Write only the list, for files that stay loose.
    pub loose: bool,
    /// Replace the outputs if they exist.
    pub overwrite: bool,
}

impl Default for ListOptions {
    fn default() -> Self {
        Self { platform: "pc".into(), version: Version::Five, loose: false, overwrite: false }
    }
}

/// What [`pack`] or [`refresh`](super::refresh) did.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Written {
    /// The list.
    pub archive: Source,
    /// How many entries it has.
    pub files: usize,
    /// The paths that a refresh listed for the first time.
    pub added: Vec<String>,
    /// Those whose entries it corrected.
    pub updated: Vec<String>,
    /// Those whose files are not there, and which it kept.
    pub absent: Vec<String>,
    /// Those whose files are not there, and which it dropped.
    pub removed: Vec<String>,
}

/// Writes a list and its archive from a folder or a `.scr` manifest.
pub fn pack(
    input: &Path,
    output: &Path,
    options: &ListOptions,
    progress: &dyn Progress,
) -> Result<Written> {
    if options.loose && options.version == Version::Four {
        return Err(Error::at(output, ErrorKind::Unsupported("a version 4 list cannot be loose")));
    }
    let gather = if input.is_dir() { gather::from_folder } else { gather::from_manifest };
    let gathered = gather(input, output, &options.platform)?;
    let order = if options.platform == "gc" { ByteOrder::Big } else { ByteOrder::Little };
    let (entries, sizes) = describe(&gathered, order, &HashMap::default(), output)?;
    let list = Filelist {
        version: options.version,
        order,
        build_type: (!options.loose).into(),
        last_archive: 0,
        entries,
    };

    Replacement::sweep(output);
    let index = Replacement::holding(output, &list.to_bytes(), options.overwrite)?;
    if !options.loose {
        let path = output.with_extension(volume_extension(options.version, 0));
        let (mut volume, mut buffer) = (Replacement::begin(&path, options.overwrite)?, Vec::new());
        progress.expect(sizes.iter().sum());
        for ((_, file), size) in gathered.iter().zip(sizes) {
            let bytes = Blob::open(file, file.as_path().into())?.slice(0..size);
            if bytes.size() != size {
                return Err(Error::at(file, ErrorKind::Changed));
            }
            let mut write =
                |chunk: &[u8]| volume.write_all(chunk).map_err(|cause| Error::at(&path, cause));
            bytes.stream(&mut buffer, &mut write)?;
            write(&vec![0; crate::blob::in_memory(size.next_multiple_of(SECTOR) - size)])?;
            progress.advance(size);
        }
        volume.commit()?;
    }
    index.commit()?;
    Ok(Written { archive: output.into(), files: list.entries.len(), ..Written::default() })
}

pub(super) fn narrow(number: u64, list: &Path) -> Result<u32> {
    u32::try_from(number)
        .map_err(|_| Error::at(list, ErrorKind::Unsupported("the files come to more than 4 GiB")))
}

/// An entry for each path, and how many bytes are stored for each gathered file.
pub(super) fn describe(
    gathered: &Gathered,
    order: ByteOrder,
    known_ids: &HashMap<&str, Id>,
    list: &Path,
) -> Result<(Vec<Entry>, Vec<u64>)> {
    let taken: HashSet<Id> = known_ids.values().copied().collect();
    let mut free_ids = (PLAIN_FILE..).map(Id).filter(|id| !taken.contains(id));
    let (mut entries, mut sizes, mut offset) = (Vec::<Entry>::new(), Vec::new(), 0);
    let (mut positions, mut owners) = (HashMap::<&String, usize>::default(), HashMap::default());
    for (listed, file) in gathered {
        let (mut entry, size) = entry_of(listed, file, order)?;
        let position = *positions.entry(listed).or_insert(entries.len());
        if position == entries.len() {
            if entry.id == Id(PLAIN_FILE) {
                entry.id = known_ids
                    .get(listed.as_str())
                    .copied()
                    .or_else(|| free_ids.next())
                    .unwrap_or(entry.id);
            }
            // Each language has its own copy of a sound file, under one hashcode.
            if let Some(first) = owners.insert(entry.id, listed).filter(|_| entry.version != 0) {
                let (first, second) = (first.clone(), listed.clone());
                return Err(Error::at(
                    list,
                    ErrorKind::SameHashcode { first, second, id: entry.id },
                ));
            }
            entries.push(entry);
        }
        entries[position].places.push((narrow(offset, list)?, 0));
        offset += size.next_multiple_of(SECTOR);
        sizes.push(size);
    }
    narrow(offset, list).map(|_| (entries, sizes))
}

/// An EDB is listed with its base size, and stored without its debug block.
fn entry_of(listed: &str, file: &Path, order: ByteOrder) -> Result<(Entry, u64)> {
    let source = Source::from(file);
    if !listed.is_ascii() {
        return Err(Error::at(file, ErrorKind::BadName("a listed path must be plain ASCII")));
    }
    let bytes = Blob::open(file, source.clone())?;
    let mut entry = Entry {
        path: listed.into(),
        length: narrow(bytes.size(), file)?,
        id: Id(PLAIN_FILE),
        version: 0,
        flags: 0,
        places: Vec::new(),
    };
    match listed.rsplit_once('.').map(|(_, extension)| extension) {
        Some("edb") => {
            let header = edb::Header::read(&bytes)
                .and_then(|header| header.check_size(bytes.size()).map(|()| header));
            let header = header.map_err(|cause| Error::malformed(&source, cause))?;
            let entry = Entry {
                length: header.base_size,
                id: header.id,
                version: header.version,
                flags: header.flags,
                ..entry
            };
            return Ok((entry, header.data_size.into()));
        }
        Some("sfx") => {
            let [_, _, _, _, own @ ..] = bytes.signature()?;
            entry.id = Id(SOUND_FILE
                | if order == ByteOrder::Big {
                    u32::from_be_bytes(own)
                } else {
                    u32::from_le_bytes(own)
                });
        }
        _ => {}
    }
    Ok((entry, bytes.size()))
}
