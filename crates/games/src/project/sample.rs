//! The sample game, which every new project starts as.

use std::fs;
use std::path::Path;

use callsheet_archive::disk::{Replacement, folder_of};
use callsheet_archive::{Error, ErrorKind, Result};
use include_dir::{Dir, include_dir};

use super::MANIFEST;

static SAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample");

const TITLE: &str = "The Last Light of Saltmarsh";

pub(super) fn manifest(name: &str, title: &str) -> String {
    // A JSON string is a TOML one too.
    let [name, title] = [name, title].map(serde_json::Value::from);
    format!(
        "version = 1\nextends = \"project\"\n\n# Saves are kept under the name.\nname = {name}\ntitle = {title}\n"
    )
}

/// Starts a project in a folder that is empty or not there yet, as a copy of the sample game.
pub fn create(folder: &Path) -> Result<()> {
    let (mut folders, mut files) = (vec![&SAMPLE], Vec::new());
    while let Some(own) = folders.pop() {
        files.extend(own.files().map(|file| (file.path(), file.contents())));
        folders.extend(own.dirs());
    }
    start(folder, files, |name| manifest(name, TITLE))
}

/// Starts any project. `manifest` is given the folder's name.
pub(crate) fn start<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    manifest: impl FnOnce(&str) -> String,
) -> Result<()> {
    let is_in_the_way = |entry: &fs::DirEntry| entry.file_name() != ".git";
    if folder.read_dir().is_ok_and(|entries| entries.flatten().any(|entry| is_in_the_way(&entry))) {
        return Err(Error::at(folder, ErrorKind::Unsupported("the folder is not empty")));
    }
    for (path, bytes) in files.into_iter().chain([(".gitignore".as_ref(), &b"/build\n"[..])]) {
        let path = folder.join(path);
        fs::create_dir_all(folder_of(&path)).map_err(|cause| Error::at(folder_of(&path), cause))?;
        Replacement::holding(&path, bytes, false)?.commit()?;
    }
    let whole = folder.canonicalize().map_err(|cause| Error::at(folder, cause))?;
    let manifest = manifest(&whole.file_name().unwrap_or_default().to_string_lossy());
    Replacement::holding(&folder.join(MANIFEST), manifest.as_bytes(), false)?.commit()
}
