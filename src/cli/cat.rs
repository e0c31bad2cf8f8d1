use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use callsheet::archive::disk::Replacement;
use callsheet::archive::{Blob, Error, Selection};

use super::context::output_file;
use super::failure::report_members;
use super::output::{CAUTION, tell};
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The archive, which may be inside others
    archive: PathBuf,
    /// A name, a label, or an id such as 0x763C81DD; in a bigfile, NAME@MASK picks one copy [default: the last part of the path]
    member: Option<String>,
    /// Write to a file; PowerShell's `>` would change the bytes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Overwrite that file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let mut location = context.locate(&self.archive)?;
        let member =
            self.member.or_else(|| location.members.pop()).context("say which member to write")?;
        let opener = context.opener(&location, std::slice::from_ref(&member))?;
        location.members.extend(context.without_labels(&location, vec![member.clone()])?);
        let (archive, request) = opener.holder(&location)?;
        // In a bigfile, the folders before the last part of the path belong to the name.
        let member = if request.ends_with(&member) { request.clone() } else { member };
        let contents = Selection::one(&*archive, &request).and_then(|position| {
            if !archive.is_reachable(position) {
                let cause = if !archive.suits(position) {
                    "it is for other languages than English"
                } else if archive.find(archive.member(position).id).is_some() {
                    "an earlier copy comes first"
                } else {
                    "it is out of order"
                };
                tell(CAUTION, "warning", format_args!("the game cannot find {member}: {cause}"));
            }
            archive.contents(position)
        });
        let mut file = self
            .output
            .map(|path| anyhow::Ok(Replacement::begin(&output_file(&path)?, self.force)?))
            .transpose()?;
        let copied = contents.map_err(Failure::Read).and_then(|contents| match &mut file {
            Some(file) => copy(&contents, file),
            None => copy(&contents, io::stdout().lock()),
        });
        match copied {
            Ok(()) => Ok(file.map(Replacement::commit).transpose().map(|_| Status::Fine)?),
            Err(Failure::Read(error)) => Ok(report_members(&[error.in_member(member)])),
            Err(Failure::Write(error)) => Err(error).context("cannot write the output"),
        }
    }
}

/// An unreadable member is a bad answer; an unwritable output is a command that could not run.
enum Failure {
    Read(Error),
    Write(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Read(error)
    }
}

fn copy(contents: &Blob, mut writer: impl Write) -> Result<(), Failure> {
    contents.stream(&mut Vec::new(), |chunk| writer.write_all(chunk).map_err(Failure::Write))?;
    writer.flush().map_err(Failure::Write)
}
