use std::path::Path;

use callsheet_formats::ByteOrder;
use callsheet_formats::enginex::filelist::{Entry, Filelist, SECTOR, Version};
use foldhash::{HashMap, HashSet};

use super::write::{describe, narrow};
use super::{FilelistArchive, Written, below_prefix, binary_prefix, gather};
use crate::disk::Replacement;
use crate::{Blob, Error, ErrorKind, Location, Result};

/// Brings a PC mod's `BuildData/Filelist.bin` and `Filelist.txt` in line with its folder.
///
/// Entries keep their order, and new EDBs and sound files follow them. The entry of a file that is
/// not there stays, unless `prune`; one from outside the folder, such as a header, always does.
pub fn refresh(folder: &Path, prune: bool) -> Result<Written> {
    let build_data = Location::find_or_place(folder, "BuildData".as_ref())?.path;
    let place = |name: &str| {
        Location::find(&build_data, name.as_ref())
            .map_or_else(|_| build_data.join(name), |found| found.path)
    };
    let path = place("Filelist.bin");
    let old = if path.exists() { old_entries(&path)? } else { Vec::new() };

    let known_ids: HashMap<&str, _> =
        old.iter().map(|entry| (entry.path.as_str(), entry.id)).collect();
    let is_game_file = |path: &str| {
        // EDBs are exported to the top of the folder, so one further down is a backup.
        let is_at_top = || below_prefix(path).is_some_and(|below| !below.contains(['\\', '/']));
        path.rsplit_once('.')
            .is_some_and(|(_, extension)| extension == "sfx" || (extension == "edb" && is_at_top()))
    };
    let mut gathered = gather::with_prefix(folder, &path, &binary_prefix("pc"))?;
    gathered.retain(|(listed, _)| known_ids.contains_key(listed.as_str()) || is_game_file(listed));
    if gathered.is_empty() && old.is_empty() {
        return Err(Error::at(
            folder,
            ErrorKind::Unsupported("it has no loose EDB or sound file to list"),
        ));
    }
    let (fresh, sizes) = describe(&gathered, ByteOrder::Little, &known_ids, &path)?;
    let by_path: HashMap<&str, (&Entry, u64)> =
        fresh.iter().zip(sizes).map(|pair| (pair.0.path.as_str(), pair)).collect();

    let mut written = Written { archive: path.as_path().into(), ..Written::default() };
    let edb_ids: HashSet<_> =
        fresh.iter().filter(|entry| entry.version != 0).map(|entry| entry.id).collect();
    let mut kept = Vec::new();
    for (position, entry) in old.iter().enumerate() {
        let essence = |entry: &Entry| (entry.length, entry.id, entry.version, entry.flags);
        let is_own = below_prefix(&entry.path).is_some();
        match by_path.get(entry.path.as_str()) {
            Some(&(now, size)) => {
                written
                    .updated
                    .extend((essence(now) != essence(entry)).then(|| entry.path.clone()));
                kept.push((now, size));
            }
            // The game takes the first entry with a hashcode, so a renamed file's old one must go.
            None if is_own && (prune || edb_ids.contains(&entry.id)) => {
                written.removed.push(entry.path.clone());
            }
            None => {
                written.absent.extend(is_own.then(|| entry.path.clone()));
                kept.push((entry, room_of(entry, old.get(position + 1))));
            }
        }
    }
    for entry in fresh.iter().filter(|entry| !known_ids.contains_key(entry.path.as_str())) {
        written.added.push(entry.path.clone());
        kept.push(by_path[entry.path.as_str()]);
    }

    // A loose list still says where each file would be in an archive.
    let (mut entries, mut offset) = (Vec::new(), 0);
    for (entry, size) in kept {
        entries.push(Entry { places: vec![(narrow(offset, &path)?, 0)], ..entry.clone() });
        offset += size.next_multiple_of(SECTOR);
    }
    written.files = entries.len();
    let list = Filelist {
        version: Version::Five,
        order: ByteOrder::Little,
        build_type: 0,
        last_archive: 0,
        entries,
    };
    std::fs::create_dir_all(&build_data).map_err(|cause| Error::at(&build_data, cause))?;
    // Git often changes the line ends, and changing them back would touch every line.
    let has_bare_line_ends = std::fs::read(place("Filelist.txt"))
        .is_ok_and(|old| old.ends_with(b"\n") && !old.ends_with(b"\r\n"));
    let text = if has_bare_line_ends { list.to_text().replace('\r', "") } else { list.to_text() };
    let text = Replacement::holding(&place("Filelist.txt"), text.as_bytes(), true)?;
    Replacement::holding(&path, &list.to_bytes(), true)?.commit()?;
    text.commit().map(|()| written)
}

fn old_entries(path: &Path) -> Result<Vec<Entry>> {
    let archive = FilelistArchive::open(path.into(), &Blob::open(path, path.into())?)?;
    if archive.list().build_type != 0 {
        return Err(Error::at(
            path,
            ErrorKind::Unsupported("this list is of packed archives, not of loose files"),
        ));
    }
    Ok(archive.list().entries.clone())
}

/// The room that an absent file had, which for an EDB is more than its listed length.
fn room_of(entry: &Entry, next: Option<&Entry>) -> u64 {
    let offset = |entry: &Entry| entry.places.first().map(|place| place.0);
    let gap = || offset(next?)?.checked_sub(offset(entry)?);
    gap().unwrap_or(entry.length).into()
}
