use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use callsheet_formats::Id;
use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;

use crate::disk::{Replacement, is_portable_name};
use crate::{Archive, Blob, Error, ErrorKind, Names, Progress, Result};

const PARTIAL: &str = ".partial";

/// What [`extract`] may do.
#[derive(Debug, Clone, Copy, Default)]
pub struct ExtractOptions {
    /// Replace files that exist. A link is replaced itself, never written through.
    pub overwrite: bool,
    /// Write what remains of a member that is cut short, with `.partial` after its name.
    pub partial: bool,
}

/// What [`extract`] did.
#[derive(Debug, Default, Serialize)]
pub struct Extraction {
    /// The files that were written.
    pub written: Vec<Extracted>,
    /// An error for each member that was not written whole.
    pub failed: Vec<Error>,
}

/// One member on disk.
#[derive(Debug, Serialize)]
pub struct Extracted {
    /// Its id.
    pub id: Id,
    /// The name of its file.
    pub file: String,
    /// The size of its file.
    pub size: u64,
}

/// Writes members into a folder, which is made if need be.
///
/// A member whose name is unknown, or unsafe as a file name, is written under its id. One damaged
/// member does not stop the others. A file in the way stops everything before it starts.
/// When every member is asked for, the digest is verified too.
pub fn extract(
    archive: &dyn Archive,
    names: &Names,
    positions: &[usize],
    folder: &Path,
    options: ExtractOptions,
    progress: &dyn Progress,
) -> Result<Extraction> {
    let mut extraction = Extraction::default();
    let mut jobs = Vec::with_capacity(positions.len());
    let mut taken = HashSet::default();
    for &position in positions {
        let id = archive.member(position).id;
        let is_first = archive.find(id).map_or_else(|| taken.insert(id), |found| found == position);
        let file = archive.file_path(position, names);
        let mut file =
            file.unwrap_or_else(|| file_name(id, names, (!is_first).then_some(position)));
        let (size, remains) = match archive.measure(position) {
            Ok(size) => (size, None),
            Err(error) => {
                extraction.failed.push(error.in_member(names.label(id)));
                file.push_str(PARTIAL);
                match options.partial.then(|| archive.remains(position)) {
                    Some(remains) if remains.size() > 0 => (remains.size(), Some(remains)),
                    _ => continue,
                }
            }
        };
        jobs.push((Extracted { id, file, size }, (position, remains)));
    }

    fs::create_dir_all(folder).map_err(|cause| Error::at(folder, cause))?;
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if !is_empty && !options.overwrite {
        let mut paths = jobs.iter().map(|(job, _)| folder.join(&job.file));
        if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::at(&path, ErrorKind::Exists));
        }
    }

    for (job, _) in jobs.iter().filter(|(job, _)| job.file.contains('/')) {
        make_folders(folder, &job.file)?;
    }

    let total = jobs.iter().map(|(job, _)| job.size).sum();
    progress.expect(total);
    let run = |buffer: &mut Vec<u8>,
               (job, (position, remains)): (Extracted, (usize, Option<Blob>))| {
        // A member is read only now, so that few are inflated at once.
        let contents = remains.map_or_else(|| archive.contents(position), Ok);
        let written = contents.and_then(|contents| {
            write(&folder.join(&job.file), &contents, options, buffer, progress)
        });
        written.map_err(|error| error.in_member(names.label(job.id))).map(|()| job)
    };
    let results: Vec<_> = if jobs.len() > 1 && (jobs.len() > 32 || total > 1 << 20) {
        jobs.into_par_iter().map_init(Vec::new, run).collect()
    } else {
        let mut buffer = Vec::new();
        jobs.into_iter().map(|job| run(&mut buffer, job)).collect()
    };
    for result in results {
        match result {
            Ok(written) => extraction.written.push(written),
            Err(error) => extraction.failed.push(error),
        }
    }
    if positions.len() == archive.count() {
        extraction.failed.extend(archive.check_integrity(progress).err());
    }
    Ok(extraction)
}

/// A listed path without its drive, if every part of it is safe.
pub(crate) fn relative_path(listed: &str) -> Option<String> {
    let parts =
        listed.split_once(':').map_or(listed, |(_, rest)| rest).trim_start_matches(['\\', '/']);
    parts.split(['\\', '/']).all(is_portable_name).then(|| parts.replace('\\', "/"))
}

/// Makes the folders above a file. A link in their place could lead anywhere, so it is refused.
fn make_folders(root: &Path, file: &str) -> Result<()> {
    for (end, _) in file.match_indices('/') {
        let folder = root.join(&file[..end]);
        match folder.symlink_metadata() {
            Ok(found) if found.is_dir() => {}
            Ok(_) => {
                return Err(Error::at(
                    &folder,
                    ErrorKind::BadName("a folder is needed here, and this is a file or a link"),
                ));
            }
            Err(_) => fs::create_dir(&folder).map_err(|cause| Error::at(&folder, cause))?,
        }
    }
    Ok(())
}

/// A further copy of a repeated id is told apart by its position.
fn file_name(id: Id, names: &Names, repeat: Option<usize>) -> String {
    let name = names.get(id).filter(|name| packs_again(name));
    match (name, repeat) {
        (_, Some(position)) => format!("{id}~{position}"),
        (Some(name), None) => name.to_owned(),
        (None, None) => id.to_string(),
    }
}

/// A name that looks like an id, or a hidden file, would not be packed again as it was.
pub(crate) fn packs_again(name: &str) -> bool {
    is_portable_name(name)
        && Id::parse_file_name(name).is_none()
        && !name.starts_with('.')
        && !is_leftover(name)
}

/// Whether [`extract`] gives this name to something that is not a member of its own.
pub(crate) fn is_leftover(name: &str) -> bool {
    let is_repeat = |(id, position): (&str, &str)| {
        Id::parse_file_name(id).is_some() && position.parse::<u32>().is_ok()
    };
    name.ends_with(PARTIAL) || name.split_once('~').is_some_and(is_repeat)
}

fn write(
    path: &Path,
    contents: &Blob,
    options: ExtractOptions,
    buffer: &mut Vec<u8>,
    progress: &dyn Progress,
) -> Result<()> {
    let mut copy = |mut file: &File| {
        contents.stream(buffer, |chunk| {
            progress.advance(chunk.len() as u64);
            file.write_all(chunk).map_err(|cause| Error::at(path, cause))
        })
    };
    match File::create_new(path) {
        // Half a member must not pass for the whole of it.
        Ok(file) => copy(&file).inspect_err(|_| drop(fs::remove_file(path))),
        Err(cause) if options.overwrite && cause.kind() == std::io::ErrorKind::AlreadyExists => {
            let replacement = Replacement::begin(path, true)?;
            copy(replacement.file())?;
            replacement.commit()
        }
        Err(cause) => Err(Error::at(path, cause)),
    }
}
