use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::folder_of;
use crate::extract::is_leftover;
use crate::{Error, ErrorKind, Result, Source};

/// The files in a folder, with their sizes.
pub(crate) struct Files {
    pub(crate) files: Vec<(PathBuf, u64)>,
    pub(crate) skipped: Vec<Source>,
}

impl Files {
    /// Lists them in order of path, without hidden ones and without `output`.
    pub(crate) fn under(folder: &Path, output: &Path) -> Result<Self> {
        folder.read_dir().map_err(|cause| Error::at(folder, cause))?;
        let is_output = |entry: &DirEntry| {
            let real_folder = |path| folder_of(path).canonicalize().ok();
            Some(entry.file_name()) == output.file_name()
                && real_folder(entry.path()) == real_folder(output)
        };
        let mut skipped = Vec::new();
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            if name.starts_with('.') || is_leftover(&name) {
                skipped.push(entry.path().into());
                return false;
            }
            !is_output(entry)
        };
        let mut paths = Vec::new();
        for entry in
            WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().filter_entry(is_wanted)
        {
            let entry = entry.map_err(|cause| {
                let path = cause.path().unwrap_or(folder).to_owned();
                let cause = cause.into_io_error();
                Error::at(
                    &path,
                    cause.unwrap_or_else(|| std::io::Error::other("a link leads in a circle")),
                )
            })?;
            if !entry.file_type().is_dir() {
                paths.push(entry.into_path());
            }
        }
        skipped.sort();
        paths.sort_unstable_by(|path, other| path.as_os_str().cmp(other.as_os_str()));
        let measure = |path: PathBuf| match path.metadata() {
            Ok(found) if found.is_file() => Ok((path, found.len())),
            Ok(_) => Err(Error::at(&path, ErrorKind::NotAFile)),
            Err(cause) => Err(Error::at(&path, cause)),
        };
        let files: Result<_> = if paths.len() < 1000 {
            paths.into_iter().map(measure).collect()
        } else {
            paths.into_par_iter().map(measure).collect()
        };
        Ok(Self { files: files?, skipped })
    }
}
