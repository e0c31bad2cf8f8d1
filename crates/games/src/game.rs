use std::path::{Path, PathBuf};

use callsheet_archive::mix::Opener;
use callsheet_archive::{Location, NameList, Progress};
use callsheet_findings::{Code, sort_worst_first};
use callsheet_mount::{FileSystem, ReadMode, Stack, Variables};

use crate::answers::{Mounts, Report, Why};
use crate::{Choice, Profile, Result, Situation, westwood};

/// How a game folder is read.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The profile, or `None` to detect it.
    pub profile: Option<Profile>,
    /// A mod's folder, read as if it were copied over the game's.
    pub mod_folder: Option<PathBuf>,
    /// Whether the base game is absent, so that nothing it would supply is missed.
    pub mod_only: bool,
    /// The situation, and the settings that the game is started with.
    pub situation: Situation,
    /// Names for members that their archives do not name.
    pub names: NameList,
}

/// A game folder, loaded as its engine would load it. It only ever reads.
#[derive(Debug)]
pub struct Game {
    choice: Choice,
    install: westwood::Install,
    situation: Situation,
    scenario: westwood::Scenario,
    stack: Stack,
}

impl Game {
    /// Starts the game in a folder, and enters the situation.
    pub fn open(folder: &Path, mut options: Options) -> Result<Self> {
        let folders: Vec<&Path> =
            [folder].into_iter().chain(options.mod_folder.as_deref()).collect();
        for folder in &folders {
            folder.read_dir().map_err(|cause| callsheet_archive::Error::at(folder, cause))?;
        }
        let (profile, choice) = match options.profile.take() {
            Some(profile) => {
                let choice = Choice { name: profile.name.clone(), reason: "given".into() };
                (profile, choice)
            }
            None => Profile::detect(&folders)?,
        };
        let situation = options.situation.clone();
        let install = westwood::Install::open(folder, profile, options)?;
        let scenario = install.scenario(&situation)?;
        let stack = install.stack_for(&scenario);
        Ok(Self { choice, install, situation, scenario, stack })
    }

    /// Asks about another situation from now on, as if it were entered straight from startup.
    /// Settings that the game reads once keep their values.
    pub fn set_situation(&mut self, situation: Situation) -> Result<()> {
        self.scenario = self.install.scenario(&situation)?;
        self.stack = self.install.stack_for(&self.scenario);
        self.situation = situation;
        Ok(())
    }

    /// What is mounted.
    pub fn stack(&self) -> &Stack {
        &self.stack
    }

    /// The game's files, for an engine. This reads the cached archives into memory.
    pub fn file_system(&self) -> FileSystem {
        FileSystem::new(self.stack.clone())
    }

    /// A situation as [`FileSystem::enter`] takes it.
    pub fn variables(&self, situation: &Situation) -> Result<Variables> {
        Ok(self.install.scenario(situation)?.variables())
    }

    /// The search order.
    pub fn mounts(&self) -> Mounts {
        self.install.mounts(&self.choice, &self.scenario, &self.stack)
    }

    /// Which copy of a file the game gets. `read` overrides the profile's view of how it is read.
    pub fn why(&self, name: &str, read: Option<ReadMode>) -> Why {
        self.install.why(&self.choice, &self.scenario, &self.stack, name, read)
    }

    /// Everything that is wrong, in every situation that agrees with the current one's settings.
    pub fn check(&self, progress: &dyn Progress) -> Report {
        let (checked, mut findings) = self.install.check(&self.situation, &self.scenario, progress);
        sort_worst_first(&mut findings);
        Report { profile: Some(self.choice.clone()), checked, findings }
    }
}

/// Everything that is wrong with one archive and those inside it, whatever game it is for.
pub fn check_file(location: &Location, opener: &Opener, progress: &dyn Progress) -> Result<Report> {
    let (checked, mut findings) = westwood::checks::check_file(location, opener, progress)?;
    sort_worst_first(&mut findings);
    Ok(Report { profile: None, checked, findings })
}

/// Every kind of finding.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    westwood::checks::CODES.iter().copied()
}
