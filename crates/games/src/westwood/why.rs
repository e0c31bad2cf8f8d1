//! The answer to `why`.

use callsheet_archive::mix::NameHash;
use callsheet_findings::{Command, Fix};
use callsheet_mount::{Candidate, Holder, Mount, ReadMode, Reason, Remount, Resolution, Stack};

use super::misplaced::Misplaced;
use super::reads::Basis;

use super::{Install, Scenario, checks};
use crate::Choice;
use crate::answers::{Considered, Why};

impl Install {
    pub(crate) fn why(
        &self,
        profile: &Choice,
        scenario: &Scenario,
        stack: &Stack,
        name: &str,
        read: Option<ReadMode>,
    ) -> Why {
        let basis = if read.is_some() { Basis::Ordinary } else { self.basis(name) };
        let mode = read.unwrap_or(basis.mode());
        let resolution = stack.resolve(name, mode);
        let winner = resolution.winner();
        let damage = winner.and_then(|winner| winner.contents().err());
        let outside = self.outside(stack, name, winner.is_none());

        let is_nowhere = resolution.candidates.is_empty();
        let mut notes =
            Vec::from_iter(damage.clone().map(|error| error.in_member(name).to_string()));
        notes.extend(order_caveat(&resolution));
        notes.extend(self.mispacked_copies(stack, name));
        let verdict = match winner.map(Holder::source) {
            Some(source) if damage.is_none() => format!("{name} comes from {source}"),
            Some(source) => format!("{name} comes from {source}, but is damaged there"),
            None if is_nowhere && outside.is_ever_mounted => {
                format!("{name} is not mounted in this situation")
            }
            None if is_nowhere && outside.copies.is_empty() => {
                notes.push(if name.contains('.') {
                    format!("without a copy, it {}", basis.symptom(name))
                } else {
                    "the name is taken literally, so give its extension".into()
                });
                format!("{name} is in no folder or archive that the game searches")
            }
            None => format!("{name} {}", basis.symptom(name)),
        };
        let fix = match self.fix_for(stack, name, &resolution) {
            fix if fix.is_empty() && is_nowhere => outside.fix,
            fix => fix,
        };
        let consulted =
            resolution.with(Reason::CachingFailed).chain(winner).filter_map(Holder::mount);
        Why {
            name: name.to_owned(),
            profile: profile.clone(),
            situation: scenario.to_string(),
            verdict,
            source: winner.map(|winner| winner.source().clone()),
            readable: winner.is_some() && damage.is_none(),
            read: mode,
            basis: read
                .map_or_else(|| basis.explain(name), |_| "the way of reading was given".into()),
            candidates: resolution.candidates.iter().map(describe).collect(),
            unmounted: outside.copies,
            notes,
            fix,
            findings: checks::while_mounting(self, scenario, stack, consulted),
        }
    }

    fn fix_for(&self, stack: &Stack, name: &str, resolution: &Resolution) -> Fix {
        let repair =
            |holder: &Holder| Command::new("callsheet repair").path(holder.source()).arg("--force");
        let misplaced = Misplaced::in_archives(name, resolution);
        let mut remedies = misplaced
            .iter()
            .filter_map(|file| Some(self.remedy_uncached(file.copy.mount()?, &[file])));
        if let Some(first) = remedies.next() {
            remedies.flat_map(|fix| fix.commands().to_vec()).fold(first, Fix::run)
        } else if let Some(holder) = resolution.with(Reason::CachingFailed).next() {
            Fix::new(
                "replace the archive with a good copy; or, if its members are sound, repair it",
            )
            .run(repair(holder))
        } else if let Some(Candidate { holder, reason: Reason::OutOfOrder }) =
            resolution.candidates.first()
        {
            Fix::new("sort the archive's index").run(repair(holder))
        } else {
            let loose = resolution.with(Reason::LooseIgnored).next();
            let file = loose.and_then(|loose| {
                Misplaced::loose(loose.clone(), self.hash.id(name), stack.mounts())
            });
            file.map(|file| self.remedy_loose(&file.copy.source().parent(), &[&file]))
                .unwrap_or_default()
        }
    }

    /// The mods' archives that hold the name under another game's hash.
    fn mispacked_copies(&self, stack: &Stack, name: &str) -> Vec<String> {
        let others = NameHash::ALL.into_iter().filter(|&hash| hash != self.hash);
        let holding = others.flat_map(|hash| {
            let mounts = stack.mounts().filter(|mount| mount.group().for_mods);
            mounts.filter(move |mount| mount.archive().find(hash.id(name)).is_some())
        });
        holding
            .map(|mount| format!("{} has it, but under another game's name hash", mount.source()))
            .collect()
    }
}

fn describe(Candidate { holder, reason }: &Candidate) -> Considered {
    let words = match reason {
        Reason::NeverReached if holder.mount().is_some_and(Mount::wants_caching) => {
            "cached, but never reached".into()
        }
        _ => reason.to_string(),
    };
    Considered { reason: words, ..Considered::new(holder.source().clone(), *reason) }
}

/// Groups that are mounted again go to the end, so their order depends on what was played before.
fn order_caveat(resolution: &Resolution) -> Option<String> {
    let is_searched =
        |copy: &&Candidate| !matches!(copy.reason, Reason::OutOfOrder | Reason::LooseIgnored);
    let mut groups = resolution
        .candidates
        .iter()
        .filter(is_searched)
        .map(|copy| copy.holder.mount().map(Mount::group));
    let first = groups.next()?.filter(|group| group.remount != Remount::Never)?;
    let other = groups.flatten().find(|group| group.name != first.name)?;
    Some(format!(
        "this takes the {} archives to be searched before the {} archives; in the game, their order \
         may depend on what was played before",
        first.name, other.name
    ))
}
