//! The sample game, which every new project starts as.

use std::fs;
use std::path::Path;

use callsheet_archive::disk::Replacement;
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
    let is_in_the_way = |entry: &fs::DirEntry| entry.file_name() != ".git";
    if folder.read_dir().is_ok_and(|entries| entries.flatten().any(|entry| is_in_the_way(&entry))) {
        return Err(Error::at(folder, ErrorKind::Unsupported("the folder is not empty")));
    }
    copy(&SAMPLE, folder)?;
    let whole = folder.canonicalize().map_err(|cause| Error::at(folder, cause))?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    Replacement::holding(&folder.join(".gitignore"), b"/build\n", false)?.commit()?;
    Replacement::holding(&folder.join(MANIFEST), manifest(&name, TITLE).as_bytes(), false)?.commit()
}

fn copy(from: &Dir, root: &Path) -> Result<()> {
    let folder = root.join(from.path());
    fs::create_dir_all(&folder).map_err(|cause| Error::at(&folder, cause))?;
    for file in from.files() {
        Replacement::holding(&root.join(file.path()), file.contents(), false)?.commit()?;
    }
    from.dirs().try_for_each(|inner| copy(inner, root))
}
