//! Finding and reading files of the language.

use callsheet_archive::{Error, ErrorKind, Result};
use callsheet_findings::Finding;
use callsheet_formats::text::{BadLine, UTF_8};
use callsheet_mount::{Folder, LooseFile};
use callsheet_script::Source;
use rayon::prelude::*;

use crate::common_codes::malformed;

pub(crate) const EXTENSION: &str = "scene";

/// How many folders deep they are looked for.
const DEPTH: usize = 8;

pub(crate) fn files_ending(folder: &Folder, extension: &str) -> Result<Vec<LooseFile>> {
    let mut files = folder.files()?;
    files.retain(|file| {
        !file.source.name().starts_with('.')
            && file.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    });
    Ok(files)
}

pub(crate) fn read(file: &LooseFile) -> Result<Source> {
    let text = file.open()?.to_text(UTF_8)?;
    let source = Source::new(file.source.as_str(), &text);
    match source.text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(index) => Err(Error::bad_line(
            &file.source,
            BadLine::new(index + 1, "this is not UTF-8; save the file as UTF-8"),
        )),
        None => Ok(source),
    }
}

/// Those below one of a project's folders that can be read, and what is wrong with the rest.
pub(crate) fn below(root: &Folder, folder: &str) -> (Vec<Source>, Vec<Finding>) {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for own in root.find(folder.as_ref()).into_iter().flat_map(|own| own.tree(DEPTH)) {
        files_ending(&own, EXTENSION)
            .map_or_else(|error| errors.push(error), |found| files.extend(found));
    }
    if files.is_empty() {
        errors.push(Error::at(folder.as_ref(), ErrorKind::Unsupported("it has no .scene file")));
    }
    let read: Vec<_> = files.par_iter().map(read).collect();
    let sources = read
        .into_iter()
        .filter_map(|source| source.map_err(|error| errors.push(error)).ok())
        .collect();
    (sources, errors.iter().map(malformed).collect())
}
