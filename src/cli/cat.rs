use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use callsheet::archive::disk::Replacement;
use callsheet::archive::{Archive, Blob, Error, Selection};

use super::failure::report_members;
use super::output::{CAUTION, tell};
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The archive, which may be inside others
    archive: PathBuf,
    /// A name, or an id such as 0x763C81DD
    member: String,
    /// Write to a file; PowerShell's `>` would change the bytes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Overwrite that file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let location = context.locate(&self.archive)?;
        let archive =
            context.opener(&location, std::slice::from_ref(&self.member))?.archive(&location)?;
        let failed = |error: Error| Ok(report_members(&[error.in_member(&self.member)]));
        let found =
            Selection::one(&archive, &self.member).and_then(|at| Ok((at, archive.contents(at)?)));
        let (position, contents) = match found {
            Ok(found) => found,
            Err(error) => return failed(error),
        };
        if !archive.is_reachable(position) {
            tell(
                CAUTION,
                "warning",
                format_args!(
                    "the game cannot find {}, because its entry is out of order",
                    self.member
                ),
            );
        }

        let copied = match &self.output {
            None => copy(&contents, io::stdout().lock()).map(drop),
            Some(path) => copy(&contents, Replacement::begin(path, self.force)?)
                .map(Replacement::commit)
                .and_then(|done| Ok(done?)),
        };
        match copied.map_err(anyhow::Error::downcast) {
            Ok(()) => Ok(Status::Fine),
            Err(Ok(unread)) => failed(unread),
            Err(Err(unwritten)) => Err(unwritten),
        }
    }
}

fn copy<W: Write>(contents: &Blob, mut writer: W) -> Result<W> {
    contents.stream(&mut Vec::new(), |chunk| anyhow::Ok(writer.write_all(chunk)?))?;
    writer.flush()?;
    Ok(writer)
}
