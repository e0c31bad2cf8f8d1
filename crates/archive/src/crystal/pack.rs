use std::path::Path;

use callsheet_formats::ByteOrder;
use serde::Serialize;

use super::arrival::Arrival;
use super::parts::{is_first_part, part_path};
use super::placement::Placement;
use super::write::Output;
use crate::disk::{Files, Replacement, folder_of};
use crate::mix::{Changes, Incoming};
use crate::{Error, ErrorKind, Progress, Result, Source};

/// How [`pack`] writes.
#[derive(Debug, Clone, Copy, Default)]
pub struct PackOptions {
    /// The platform's byte order.
    pub order: ByteOrder,
    /// Replace the output if it exists.
    pub overwrite: bool,
}

/// What [`pack`] did.
#[derive(Debug, Clone, Serialize)]
pub struct Packed {
    /// The bigfile.
    pub archive: Source,
    /// How many members it has.
    pub files: usize,
    /// How many files it is split into.
    pub parts: usize,
    /// What was left out: hidden files, and what `extract` leaves beside the members.
    pub skipped: Vec<Source>,
}

/// Packs a folder as Legend and Anniversary read it, with each file under its path from there.
/// An output that ends in `.000` is split into parts as need be.
pub fn pack(
    folder: &Path,
    output: &Path,
    options: PackOptions,
    progress: &dyn Progress,
) -> Result<Packed> {
    let old_parts = (1..).map(|number| part_path(output, number));
    let old_parts: Vec<_> =
        old_parts.take_while(|path| is_first_part(output) && path.is_file()).collect();
    if !options.overwrite
        && let Some(path) = old_parts.first()
    {
        return Err(Error::at(path, ErrorKind::Exists));
    }
    let Files { mut files, skipped } = Files::under(folder, output)?;
    let real_folder = |path: &Path| folder_of(path).canonicalize().ok();
    files.retain(|(path, _)| {
        !old_parts.iter().any(|part| {
            part.file_name() == path.file_name() && real_folder(part) == real_folder(path)
        })
    });
    let files = files.into_iter().map(|found| Incoming::below(folder, found));
    let arrivals: Vec<_> =
        files.map(|file| Arrival::named(&file.name, file.contents, None)).collect();
    let files = arrivals.len();
    let placement =
        Placement::fresh(output, options.order).with(arrivals, &mut Changes::default())?;

    let is_split = placement.pieces.iter().any(|piece| piece.position >= placement.part_size);
    if is_split && output.exists() && !old_parts.is_empty() {
        let refusal =
            "one set of parts cannot take another's place in one step; pack into another folder";
        return Err(Error::at(output, ErrorKind::Unsupported(refusal)));
    }
    Replacement::sweep(output);
    let staged =
        Output { first: output, overwrite: options.overwrite, progress }.stage(placement, None)?;
    let parts = staged.len();
    staged.into_iter().try_for_each(Replacement::commit)?;
    for stale in old_parts.iter().skip(parts - 1) {
        std::fs::remove_file(stale).map_err(|cause| Error::at(stale, cause))?;
    }
    Ok(Packed { archive: output.into(), files, parts, skipped })
}
