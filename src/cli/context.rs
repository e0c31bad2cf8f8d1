//! The options that every command has.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use callsheet::Profile;

use callsheet::archive::{Location, NameList, Opener};
use callsheet::games::Hashcodes;
use serde::Serialize;

use super::output::Output;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Context {
    /// Answer in JSON
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// The game's folder, from which paths to read are followed [default: the current folder]
    #[arg(long, global = true, value_name = "DIR")]
    game: Option<PathBuf>,
    /// opents, ts, td, ra, ra2, yr, ares, sphinx, hcge, project, golden-sun, legend, anniversary, or a profile's file [default: detected]
    #[arg(long, global = true, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// More names for members: an XCC database, or text with a name or a bigfile's path on each line
    #[arg(long, global = true, value_name = "FILE", env = "CALLSHEET_NAMES")]
    names: Vec<PathBuf>,
    /// A folder of EngineX header files, which name hashcodes
    #[arg(long, global = true, value_name = "DIR", env = "CALLSHEET_LABELS")]
    labels: Option<PathBuf>,
}

impl Context {
    pub(super) fn folder(&self) -> &Path {
        self.game.as_deref().unwrap_or(".".as_ref())
    }

    /// Follows a path from the game's folder, or failing that from the current one.
    pub(super) fn locate(&self, path: &Path) -> Result<Location> {
        let from_here = |error| {
            self.game.as_ref().and_then(|_| Location::find(".".as_ref(), path).ok()).ok_or(error)
        };
        Ok(Location::find(self.folder(), path).or_else(from_here)?)
    }

    /// A file or folder that goes with a game: as [`Self::locate`] finds it, or failing that inside the game.
    pub(super) fn locate_beside(&self, game: &Path, path: &Path) -> Result<PathBuf> {
        Ok(self.locate(path).or_else(|error| Location::find(game, path).map_err(|_| error))?.path)
    }

    /// An archive to change is only ever followed from the game's folder. It need not exist yet.
    pub(super) fn locate_to_change(&self, path: &Path) -> Result<Location> {
        Ok(Location::find_or_place(self.folder(), path)?)
    }

    pub(super) fn labels(&self) -> Option<&Path> {
        self.labels.as_deref()
    }

    /// Turns each EngineX label among requests for members into its hashcode.
    pub(super) fn without_labels(
        &self,
        archive: &Location,
        requests: Vec<String>,
    ) -> Result<Vec<String>> {
        let is_label = |request: &String| {
            request.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("HT_"))
        };
        if !requests.iter().any(is_label) {
            return Ok(requests);
        }
        let hashcodes = Hashcodes::around(&archive.path, self.labels())?;
        Ok(requests
            .into_iter()
            .map(|request| hashcodes.id(&request).map_or(request, |id| format!("{id:#}")))
            .collect())
    }

    pub(super) fn profile(&self) -> Result<Option<Profile>> {
        Ok(self.profile.as_deref().map(Profile::load).transpose()?)
    }

    /// The names that were given, or else those of a global database in one of `folders` or beside
    /// the program.
    pub(super) fn known_names(&self, folders: &[&Path]) -> Result<NameList> {
        let mut known = NameList::default();
        for path in &self.names {
            known.read(path)?;
        }
        if self.names.is_empty() {
            let program = std::env::current_exe().unwrap_or_default();
            known.read_global(folders.iter().copied().chain(program.parent()))?;
        }
        Ok(known)
    }

    /// Opens the archives at a location. What the user typed may be the only clue to a member's name.
    pub(super) fn opener(&self, location: &Location, typed: &[String]) -> Result<Opener> {
        let beside = location.path.parent().unwrap_or(self.folder());
        let mut known = self.known_names(&[beside, self.folder()])?;
        known.extend(typed.iter().chain(&location.members));
        // In a bigfile, several segments make one name.
        known.extend((2..=location.members.len()).map(|count| location.members[..count].join("/")));
        Ok(Opener { hash: self.profile()?.and_then(|profile| Some(profile.mix?.hash)), known })
    }

    /// Prints one value, as JSON or through `as_text`.
    pub(super) fn answer<T: Serialize>(
        &self,
        value: &T,
        as_text: impl FnOnce(&mut Output, &T) -> io::Result<()>,
    ) -> Result<()> {
        let mut output = Output::stdout();
        let written = if self.json { output.json(value) } else { as_text(&mut output, value) };
        // A reader that has seen enough does not change what the answer was.
        match written.and_then(|()| output.finish()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}

/// A file to write, from the current folder. One that exists in another letter case is that file.
pub(super) fn output_file(path: &Path) -> Result<PathBuf> {
    let found = Location::find_or_place(".".as_ref(), path)?;
    ensure!(
        found.members.is_empty(),
        "{} is inside an archive; write a file, and `callsheet add` it",
        path.display()
    );
    Ok(found.path.strip_prefix(".").unwrap_or(&found.path).to_owned())
}
