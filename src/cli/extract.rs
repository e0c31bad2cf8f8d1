use std::path::PathBuf;

use anyhow::Result;
use callsheet::archive::{Archive, ErrorKind, ExtractOptions, Selection, extract};
use callsheet::findings::wording::count;

use super::failure::report_members;
use super::progress::Bar;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The archive, which may be inside others
    archive: PathBuf,
    /// Names, ids such as 0x763C81DD, or globs such as "*.shp" [default: all]
    members: Vec<String>,
    /// The folder to write to; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Overwrite files that exist
    #[arg(long)]
    force: bool,
    /// Save what is left of members that are cut short, as NAME.partial
    #[arg(long)]
    partial: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let location = context.locate(&self.archive)?;
        let opener = context.opener(&location, &self.members)?;
        let archive = opener.archive(&location)?;
        let names = archive.names(&opener.known)?;
        let is_whole = self.members.is_empty();
        let selection = if is_whole {
            Selection::all(&archive)
        } else {
            Selection::of(&archive, &names, &self.members)
        };

        let progress = Bar::new("Extracting");
        let options = ExtractOptions { overwrite: self.force, partial: self.partial };
        let mut extraction =
            extract(&archive, &names, &selection.positions, &self.output, options, &progress)?;
        extraction.failed.extend(selection.unmatched);
        if is_whole {
            // A false data size harms no member, but a wrong digest means that one may be damaged.
            let failure = archive.verify(&progress).err();
            extraction.failed.extend(
                failure.filter(|error| !matches!(error.kind(), ErrorKind::DataSize { .. })),
            );
        }
        drop(progress);

        context.answer(&extraction, |output, extraction| {
            output.line(format!(
                "Extracted {} to {}",
                count(extraction.written.len(), "file"),
                self.output.display()
            ))
        })?;
        Ok(report_members(&extraction.failed))
    }
}
