//! The copies of a file that are outside the search order.

use callsheet_findings::{Command, Fix};
use callsheet_mount::Stack;
use foldhash::HashSet;

use super::strays::{Fate, Fates, Present};
use super::survey::Survey;
use super::{Install, Scenario};
use crate::answers::Unmounted;

#[derive(Default)]
pub(super) struct Outside {
    pub(super) copies: Vec<Unmounted>,
    /// Whether the game mounts one of their archives at some other time.
    pub(super) is_ever_mounted: bool,
    /// How to get at one of them.
    pub(super) fix: Fix,
}

impl Install {
    /// Nested archives take longer to find, so they are searched only for a file that `is_missing`.
    pub(super) fn outside(&self, stack: &Stack, name: &str, is_missing: bool) -> Outside {
        let mounted: HashSet<_> = stack.mounts().map(|mount| mount.source()).collect();
        let mut archives = self.loose_archives();
        if is_missing {
            archives.extend(self.nested_archives(&stack.mounts().cloned().collect::<Vec<_>>()));
        }
        let holds_it = |archive: &Present| {
            let opened = stack.installation().open(&archive.source, || archive.holder.contents());
            opened.is_ok_and(|opened| opened.scan(self.hash.id(name)).is_some())
        };
        archives.retain(|archive| !mounted.contains(&archive.source) && holds_it(archive));
        let mut outside = Outside::default();
        if archives.is_empty() {
            return outside;
        }

        let survey = Survey::whole(self);
        let fates = Fates::new(self, &survey);
        for archive in archives {
            let fate = fates.of(&archive);
            let (reason, fix) = match &fate {
                Fate::Mounted(scenario) => {
                    let options = options_for(scenario);
                    let how = if options.words().is_empty() {
                        "at the menus".into()
                    } else {
                        format!("with {options}")
                    };
                    (format!("not mounted now, but {how}"), Fix::new(format!("ask again {how}")))
                }
                Fate::Elsewhere => {
                    ("opened only by the menus, an editor or a rare mission".into(), Fix::default())
                }
                Fate::Replaced(other) => {
                    let add =
                        Command::new("callsheet add").path(other).path(archive.source.join(name));
                    (
                        format!("not mounted; {other} takes its place"),
                        Fix::new("copy it to the archive that is mounted").run(add),
                    )
                }
                Fate::Never(never) => (
                    format!("never mounted: {}", never.reason()),
                    self.remedy_unmounted(&fates, &archive, never),
                ),
            };
            outside.is_ever_mounted |= matches!(fate, Fate::Mounted(_) | Fate::Elsewhere);
            if outside.fix.is_empty() {
                outside.fix = fix;
            }
            outside.copies.push(Unmounted { source: archive.source, reason });
        }
        outside
    }
}

fn options_for(scenario: &Scenario) -> Command {
    let mut command = Command::default();
    if let Some((_, side)) = &scenario.side {
        command = command.arg("--side").arg(&side.name);
    }
    if let Some(theater) = &scenario.theater {
        command = command.arg("--theater").arg(&theater.name);
    }
    if let Some((number, _)) = &scenario.expansion {
        command = command.arg("--expansion").arg(number);
    }
    if scenario.is_campaign { command.arg("--campaign") } else { command }
}
