//! Which files go into a Filelist, and under which paths.

use std::path::{Path, PathBuf};

use callsheet_findings::Place;
use callsheet_formats::enginex::manifest;
use callsheet_formats::text::WINDOWS_1252;
use foldhash::{HashMap, HashSet};
use glob::Pattern;

use super::binary_prefix;
use crate::disk::{Files, find_any_case, folder_of};
use crate::{Blob, Error, ErrorKind, Result, Source};

/// A listed path and its file. A path that comes again is stored again.
pub(super) type Gathered = Vec<(String, PathBuf)>;

/// Every file of a folder. One that has a `sphinx` folder stands for the drive, as an extraction
/// leaves it; any other stands for the platform's own folder.
pub(super) fn from_folder(folder: &Path, output: &Path, platform: &str) -> Result<Gathered> {
    let prefix = if is_drive(folder) { r"x:\".into() } else { binary_prefix(platform) };
    with_prefix(folder, output, &prefix)
}

fn is_drive(folder: &Path) -> bool {
    find_any_case(folder, "sphinx".as_ref()).is_some_and(|name| folder.join(name).is_dir())
}

/// Every file of a folder, listed under a prefix.
pub(super) fn with_prefix(folder: &Path, output: &Path, prefix: &str) -> Result<Gathered> {
    let mut gathered = Vec::new();
    for (path, _) in Files::under(folder, output)?.files {
        let relative = Source::from(path.strip_prefix(folder).unwrap_or(&path))
            .as_str()
            .replace('/', "\\")
            .to_lowercase();
        // The list's own files are not among those that it lists.
        if !relative.rsplit('\\').next().is_some_and(|name| name.starts_with("filelist.")) {
            gathered.push((format!("{prefix}{relative}"), path));
        }
    }
    gathered.sort();
    match gathered.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(Error::at(
            &pair[1].1,
            ErrorKind::BadName("another file's name differs from this only in letter case"),
        )),
        None => Ok(gathered),
    }
}

/// The files that a manifest lists. Its drive is the nearest folder above it that has a `sphinx`
/// folder, or else its own folder stands for the platform's.
pub(super) fn from_manifest(path: &Path, output: &Path, platform: &str) -> Result<Gathered> {
    let text = Blob::open(path, path.into())?.to_text(WINDOWS_1252)?;
    let own = std::path::absolute(folder_of(path)).map_err(|cause| Error::at(path, cause))?;

    let present = from_folder(
        own.ancestors().take(4).find(|folder| is_drive(folder)).unwrap_or(&own),
        output,
        platform,
    )?;
    let by_path: HashMap<&String, &PathBuf> =
        present.iter().map(|(listed, file)| (listed, file)).collect();

    let (mut gathered, mut seen) = (Gathered::new(), HashSet::default());
    for (line, listed) in manifest::paths(&text, platform) {
        if listed.contains('*') {
            // A wildcard catches what is not listed yet, in its own folder alone.
            let pieces: Vec<String> = listed.split('*').map(Pattern::escape).collect();
            let depth = |path: &str| path.matches('\\').count();
            let glob = Pattern::new(&pieces.join("*")).ok();
            let caught = |path: &String| {
                glob.as_ref().is_some_and(|glob| glob.matches(path))
                    && depth(path) == depth(&listed)
            };
            gathered.extend(
                present
                    .iter()
                    .filter(|(path, _)| caught(path) && seen.insert(path.clone()))
                    .cloned(),
            );
        } else {
            let missing = || {
                Error::new(
                    Place::file(Source::from(path)).line(line).member(&listed),
                    ErrorKind::NotFound,
                )
            };
            gathered.push((listed.clone(), (*by_path.get(&listed).ok_or_else(missing)?).clone()));
            seen.insert(listed);
        }
    }
    Ok(gathered)
}
