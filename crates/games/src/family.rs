//! What every family of games answers.

use callsheet_archive::{Progress, Source};
use callsheet_findings::Finding;
use callsheet_load::Trace;
use callsheet_mount::{ReadMode, Stack, Variables};

use crate::answers::{Mention, Mounted, Mounts, Why};
use crate::project::Project;
use crate::{Choice, Error, FixedRule, Result, Situation};

/// What came of a load.
#[derive(Default)]
pub(crate) struct Loaded {
    pub(crate) trace: Trace,
    pub(crate) rules: Vec<FixedRule>,
    pub(crate) findings: Vec<Finding>,
}

/// A game of one family, in a situation.
pub(crate) trait Family: std::fmt::Debug + Send + Sync {
    fn stack(&self) -> &Stack;

    fn as_project(&self) -> Option<&Project> {
        None
    }

    fn set_situation(&mut self, situation: Situation) -> Result<()>;

    fn variables(&self, situation: &Situation) -> Result<Variables>;

    /// The situation in words.
    fn describe(&self) -> String;

    /// What went wrong while archives were mounted.
    fn mount_findings(&self) -> Vec<Finding>;

    fn why(&self, profile: &Choice, name: &str, read: Option<ReadMode>) -> Why;

    /// What was checked, in words, and the findings.
    fn check(&self, progress: &dyn Progress) -> (String, Vec<Finding>);

    fn load(&self, _progress: &dyn Progress) -> Result<Loaded> {
        Err(Error::NotForThisGame("load"))
    }

    fn find(&self, _query: &str) -> Result<Vec<Mention>> {
        Err(Error::NotForThisGame("find"))
    }

    fn mounts(&self, profile: &Choice) -> Mounts {
        let installation = self.stack().installation();
        let folders = installation
            .loose()
            .folders()
            .iter()
            .filter(|_| !installation.rules().archives_only)
            .map(|folder| &folder.source);
        let named =
            |source: &Source| if source.as_str().is_empty() { ".".into() } else { source.clone() };
        let mounts = self.stack().mounts().map(|mount| Mounted {
            source: mount.source().clone(),
            cached: mount.is_cached(),
            group: mount.group().name.clone(),
            members: mount.archive().count(),
        });
        Mounts {
            profile: profile.clone(),
            situation: self.describe(),
            folders: folders.map(named).collect(),
            mounts: mounts.collect(),
            findings: self.mount_findings(),
        }
    }
}
