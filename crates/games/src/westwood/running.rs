use std::path::Path;

use callsheet_archive::Progress;
use callsheet_findings::Finding;
use callsheet_mount::{ReadMode, Stack, Variables};

use super::{Install, Scenario, checks};
use crate::answers::Why;
use crate::family::Family;
use crate::{Choice, Options, Profile, Result, Situation};

/// A Westwood game in one situation.
#[derive(Debug)]
pub(crate) struct Running {
    install: Install,
    situation: Situation,
    scenario: Scenario,
    stack: Stack,
}

impl Running {
    pub(crate) fn open(folder: &Path, profile: Profile, options: Options) -> Result<Self> {
        let situation = options.situation.clone();
        let install = Install::open(folder, profile, options)?;
        let scenario = install.scenario(&situation)?;
        Ok(Self { stack: install.stack_for(&scenario), install, situation, scenario })
    }
}

impl Family for Running {
    fn stack(&self) -> &Stack {
        &self.stack
    }

    fn set_situation(&mut self, situation: Situation) -> Result<()> {
        self.scenario = self.install.scenario(&situation)?;
        self.stack = self.install.stack_for(&self.scenario);
        self.situation = situation;
        Ok(())
    }

    fn variables(&self, situation: &Situation) -> Result<Variables> {
        Ok(self.install.scenario(situation)?.variables())
    }

    fn describe(&self) -> String {
        self.scenario.to_string()
    }

    fn mount_findings(&self) -> Vec<Finding> {
        checks::while_mounting(
            &self.install,
            &self.scenario,
            &self.stack,
            self.stack.mounts().map(|mount| &**mount),
        )
    }

    fn why(&self, profile: &Choice, name: &str, read: Option<ReadMode>) -> Why {
        self.install.why(profile, &self.scenario, &self.stack, name, read)
    }

    fn check(&self, progress: &dyn Progress) -> (String, Vec<Finding>) {
        self.install.check(&self.situation, &self.scenario, progress)
    }
}
