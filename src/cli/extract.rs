use std::path::PathBuf;

use anyhow::Result;
use callsheet::archive::{ExtractOptions, Extraction, Selection, extract};
use callsheet::findings::wording::count;

use super::failure::report_members;
use super::output::{STRONG, tell};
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
        let requests = context.without_labels(&location, self.members)?;
        let names = archive.names(&opener.known)?;
        let Selection { positions, unmatched } = if requests.is_empty() {
            Selection::all(&*archive)
        } else {
            Selection::of(&*archive, &names, &requests)
        };

        let options = ExtractOptions { overwrite: self.force, partial: self.partial };
        let mut extraction = Extraction::default();
        if unmatched.is_empty() || !positions.is_empty() {
            extraction = extract(
                &*archive,
                &names,
                &positions,
                &self.output,
                options,
                &Bar::new("Extracting"),
            )?;
        }
        extraction.failed.extend(unmatched);
        if requests.is_empty()
            && let Some(mix) = archive.as_mix()
            && !mix.packs_back_unaided()?
        {
            tell(
                STRONG,
                "hint",
                "to pack these files for the same game again, name it with --profile",
            );
        }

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
