use std::collections::HashSet;
use std::path::{Path, PathBuf};

use callsheet_archive::{NameList, Progress};
use callsheet_findings::{Code, sort_worst_first};
use callsheet_mount::{FileSystem, ReadMode, Stack, Variables};

use crate::answers::{Found, Load, Mounts, Report, Why};
use crate::common_codes::{MALFORMED_FILE, OVER_BUDGET, over_budget};
use crate::family::{Family, Loaded};
use crate::project::Project;
use crate::{Choice, Profile, Result, Situation, crystal, hcge, project, sphinx, westwood};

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
    /// A folder of header files that name hashcodes, beside any that the game has.
    pub labels: Option<PathBuf>,
}

/// A game folder, loaded as its engine would load it. It only ever reads.
#[derive(Debug)]
pub struct Game {
    choice: Choice,
    family: Box<dyn Family>,
}

impl Game {
    /// Starts the game in a folder, and enters the situation.
    pub fn open(folder: &Path, mut options: Options) -> Result<Self> {
        let folders: Vec<&Path> =
            [folder].into_iter().chain(options.mod_folder.as_deref()).collect();
        for folder in &folders {
            folder.read_dir().map_err(|cause| callsheet_archive::Error::at(folder, cause))?;
        }
        let (mut profile, choice) = match options.profile.take() {
            Some(profile) => {
                let choice = Choice { name: profile.name.clone(), reason: "given".into() };
                (profile, choice)
            }
            None => match Profile::detect(&folders) {
                Err(crate::Error::Undetected { .. }) if crystal::Levels::lie_in(folder) => {
                    crystal::assumption()?
                }
                detected => detected?,
            },
        };
        let family: Box<dyn Family> =
            match (profile.mount.clone(), profile.sphinx.take(), profile.hcge.take()) {
                (Some(rules), Some(settings), _) => {
                    Box::new(sphinx::Running::open(folder, rules, settings, profile, options)?)
                }
                (Some(rules), _, Some(settings)) => {
                    Box::new(hcge::Running::open(folder, rules, settings, options)?)
                }
                (Some(rules), ..) if profile.has_bigfiles() => {
                    Box::new(crystal::Running::open(folder, rules, profile, &choice, options)?)
                }
                (Some(rules), ..) if profile.engine.is_some() => {
                    Box::new(Project::open(folder, rules, profile, options)?)
                }
                _ => Box::new(westwood::Running::open(folder, profile, options)?),
            };
        Ok(Self { choice, family })
    }

    /// Asks about another situation from now on, as if it were entered straight from startup.
    /// Settings that the game reads once keep their values.
    pub fn set_situation(&mut self, situation: Situation) -> Result<()> {
        self.family.set_situation(situation)
    }

    /// The game as a project, to build or play, if it is made with Callsheet.
    pub fn project(&self) -> Option<&Project> {
        self.family.as_project()
    }

    /// What is mounted.
    pub fn stack(&self) -> &Stack {
        self.family.stack()
    }

    /// The game's files, for an engine. This reads the cached archives into memory.
    pub fn file_system(&self) -> FileSystem {
        FileSystem::new(self.stack().clone())
    }

    /// A situation as [`FileSystem::enter`] takes it.
    pub fn variables(&self, situation: &Situation) -> Result<Variables> {
        self.family.variables(situation)
    }

    /// The search order.
    pub fn mounts(&self) -> Mounts {
        self.family.mounts(&self.choice)
    }

    /// Which copy of a file the game gets. `read` overrides the profile's view of how it is read.
    pub fn why(&self, name: &str, read: Option<ReadMode>) -> Why {
        self.family.why(&self.choice, name, read)
    }

    /// Everything that is wrong, in every situation that agrees with the current one's settings.
    pub fn check(&self, progress: &dyn Progress) -> Report {
        let (checked, mut findings) = self.family.check(progress);
        sort_worst_first(&mut findings);
        Report { profile: Some(self.choice.clone()), checked, findings }
    }

    /// Boots, or loads the situation's level, really reading each file. `budget` is in bytes.
    pub fn load(&self, budget: Option<u64>, progress: &dyn Progress) -> Result<Load> {
        let Loaded { trace, rules, mut findings } = self.family.load(progress)?;
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert(finding.message.clone()));
        findings.extend(budget.and_then(|budget| over_budget(&trace, budget)));
        sort_worst_first(&mut findings);
        Ok(Load {
            profile: self.choice.clone(),
            situation: self.family.describe(),
            trace,
            rules,
            findings,
        })
    }

    /// Who defines a name, a hashcode or a line of text, and who uses it.
    pub fn find(&self, query: &str) -> Result<Found> {
        let mut mentions = self.family.find(query)?;
        mentions.sort_by_key(|mention| mention.role);
        Ok(Found { query: query.into(), profile: self.choice.clone(), mentions })
    }
}

/// Every kind of finding.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    let families = [
        &westwood::checks::CODES[..],
        &sphinx::checks::CODES,
        &hcge::CODES,
        &crystal::checks::CODES,
        &callsheet_script::CODES,
    ];
    families.into_iter().flatten().copied().chain([
        &project::UNFIT_MOD,
        &MALFORMED_FILE,
        &OVER_BUDGET,
    ])
}
