//! The answer to `mounts`.

use callsheet_mount::{Mount, Stack};

use super::{Install, Scenario, checks};
use crate::Choice;
use crate::answers::{Mounted, Mounts};

impl Install {
    pub(crate) fn mounts(&self, profile: &Choice, scenario: &Scenario, stack: &Stack) -> Mounts {
        let row = |mount: &Mount| Mounted {
            source: mount.source().clone(),
            cached: mount.is_cached(),
            group: mount.group().name.clone(),
            members: mount.archive().count(),
        };
        let folders = stack.installation().loose().folders().iter();
        let folders = folders.map(|folder| match folder.source.as_str() {
            "" => ".".into(),
            _ => folder.source.clone(),
        });
        Mounts {
            profile: profile.clone(),
            situation: scenario.to_string(),
            folders: folders.collect(),
            mounts: stack.mounts().map(|mount| row(mount)).collect(),
            findings: checks::while_mounting(
                self,
                scenario,
                stack,
                stack.mounts().map(|mount| &**mount),
            ),
        }
    }
}
