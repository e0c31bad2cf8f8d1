use std::path::PathBuf;

use anyhow::{Result, ensure};
use callsheet::Profile;
use callsheet::archive::filelist::refresh;
use callsheet::findings::wording::{count, some_of};

use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A Sphinx mod's folder [default: the game's folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Drop the entries of files that are not there
    #[arg(long)]
    prune: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let folder = self.folder.map(|path| context.locate_to_change(&path)).transpose()?;
        let folder = folder.as_ref().map_or(context.folder(), |found| &found.path);
        // A new mod has only its EDBs, by which no game is told.
        if let Some(profile) =
            context.profile()?.or_else(|| Some(Profile::detect(&[folder]).ok()?.0))
        {
            ensure!(profile.has_filelists(), "there is nothing to build for {}", profile.title);
        }
        context.answer(&refresh(folder, self.prune)?, |output, written| {
            output.line(format!("{} lists {}", written.archive, count(written.files, "file")))?;
            for (verb, paths) in [
                ("added", &written.added),
                ("updated", &written.updated),
                ("removed", &written.removed),
                ("kept, although absent:", &written.absent),
            ] {
                let names: Vec<_> =
                    paths.iter().filter_map(|path| path.rsplit('\\').next()).collect();
                if !names.is_empty() {
                    output.line(format!("  {verb} {}", some_of(&names)))?;
                }
            }
            Ok(())
        })?;
        Ok(Status::Fine)
    }
}
