//! The answer to `why`.

use callsheet_findings::{Command, Fix};
use callsheet_mount::{Candidate, Holder, Mount, ReadMode, Reason, Remount, Resolution, Stack};
use foldhash::HashSet;

use super::reads::Basis;
use super::remedy::Misplaced;
use super::strays::{Fate, Fates, Present};
use super::survey::Survey;
use super::{Install, Scenario, checks};
use crate::Choice;
use crate::answers::{Copy, Unmounted, Why};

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
        let (unmounted, later) = self.unmounted_copies(stack, name, winner.is_none());

        let verdict = match (winner, &damage) {
            (Some(winner), None) => format!("{name} comes from {}", winner.source()),
            (Some(winner), Some(_)) => {
                format!("{name} comes from {}, but is damaged there", winner.source())
            }
            (None, _) if resolution.candidates.is_empty() && later.is_some() => {
                format!("{name} is not mounted in this situation")
            }
            (None, _) if resolution.candidates.is_empty() && unmounted.is_empty() => {
                format!("{name} is in no folder or archive that the game searches")
            }
            (None, _) => format!("{name} {}", basis.symptom(name)),
        };
        let mut notes =
            Vec::from_iter(damage.as_ref().map(|error| error.clone().in_member(name).to_string()));
        notes.extend(order_caveat(&resolution));
        if resolution.candidates.is_empty() && unmounted.is_empty() {
            notes.push(format!("without it: {name} {}", basis.symptom(name)));
        }
        let fix = match later.filter(|_| resolution.candidates.is_empty()) {
            Some(command) => Fix::new("ask about a situation that mounts it").run(command),
            None => self.fix_for(name, &resolution),
        };
        let consulted = resolution.with(Reason::CachingFailed).filter_map(Holder::mount);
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
            unmounted,
            notes,
            fix,
            findings: checks::while_mounting(self, scenario, stack, consulted),
        }
    }

    fn fix_for(&self, name: &str, resolution: &Resolution) -> Fix {
        let first = |reason| resolution.with(reason).next();
        let mounts = || {
            resolution
                .candidates
                .iter()
                .filter(|copy| copy.reason != Reason::OutOfOrder)
                .filter_map(|copy| copy.holder.mount())
        };
        let file = Misplaced {
            name,
            cached_copy: mounts().find(|mount| mount.wants_caching()),
            is_spare: false,
        };
        let repair =
            |holder: &Holder| Command::new("callsheet repair").path(holder.source()).arg("--force");

        if let Some(culprit) = first(Reason::NotCached).and_then(Holder::mount) {
            let spares = mounts()
                .take_while(|mount| !mount.wants_caching())
                .skip(1)
                .filter(|mount| mount.group().for_mods);
            let removals = spares
                .map(|spare| self.remedy_uncached(spare, &[Misplaced { is_spare: true, ..file }]));
            let removals = removals.flat_map(|fix| fix.commands().to_vec());
            removals.fold(self.remedy_uncached(culprit, &[file]), Fix::run)
        } else if let Some(holder) = first(Reason::CachingFailed) {
            Fix::new(
                "replace the archive with a good copy; or, if its members are sound, repair it",
            )
            .run(repair(holder))
        } else if let Some(Candidate { holder, reason: Reason::OutOfOrder }) =
            resolution.candidates.first()
        {
            Fix::new("sort the archive's index").run(repair(holder))
        } else if let Some(loose) = first(Reason::LooseIgnored) {
            let is_same = |winner: &Holder| winner.contents()?.equals(&loose.contents()?);
            if resolution.winner().is_some_and(|winner| is_same(winner).unwrap_or(false)) {
                return Fix::default();
            }
            self.remedy_loose(
                &loose.source().parent(),
                &[Misplaced { name: loose.source().name(), ..file }],
            )
        } else {
            Fix::default()
        }
    }

    /// The copies in archives that are not mounted, and a question that would reach one of them.
    /// Nested archives take longer to find, so they are searched only for a file that is `wanted`.
    fn unmounted_copies(
        &self,
        stack: &Stack,
        name: &str,
        is_wanted: bool,
    ) -> (Vec<Unmounted>, Option<Command>) {
        let mounted: HashSet<_> = stack.mounts().map(|mount| mount.source()).collect();
        let mut archives = self.loose_archives();
        if is_wanted {
            archives.extend(self.nested_archives(&stack.mounts().cloned().collect::<Vec<_>>()));
        }
        let holds_it = |archive: &Present| {
            let opened = stack.installation().open(&archive.source, || archive.holder.contents());
            opened.is_ok_and(|opened| opened.scan(self.hash.id(name)).is_some())
        };
        archives.retain(|archive| !mounted.contains(&archive.source) && holds_it(archive));
        if archives.is_empty() {
            return (Vec::new(), None);
        }

        let survey = Survey::whole(self);
        let fates = Fates::new(self, &survey);
        let mut question = None;
        let describe = |archive: Present| {
            let reason = match fates.of(&archive) {
                Fate::Mounted(scenario) => {
                    let options = options_for(scenario);
                    let words = if options.is_empty() {
                        "at the menus".into()
                    } else {
                        format!("with {}", options.join(" "))
                    };
                    question.get_or_insert_with(|| {
                        options.iter().fold(Command::new("callsheet why").path(name), Command::arg)
                    });
                    format!("not mounted now; it is {words}")
                }
                Fate::Elsewhere => {
                    "mounted only for a part of the game that is not modelled".into()
                }
                Fate::Replaced(other) => format!("not mounted; {other} takes its place"),
                Fate::Never(never) => format!("never mounted: {}", never.reason()),
            };
            Unmounted { source: archive.source, reason }
        };
        (archives.into_iter().map(describe).collect(), question)
    }
}

fn describe(Candidate { holder, reason }: &Candidate) -> Copy {
    let words = match reason {
        Reason::NeverReached if holder.mount().is_some_and(Mount::wants_caching) => {
            "cached, but never reached".into()
        }
        _ => reason.to_string(),
    };
    Copy { source: holder.source().clone(), outcome: *reason, reason: words }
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

fn options_for(scenario: &Scenario) -> Vec<String> {
    let pair = |option: &str, value: String| [option.to_owned(), value];
    let side = scenario.side.iter().flat_map(|(_, side)| pair("--side", side.name.clone()));
    let theater =
        scenario.theater.iter().flat_map(|theater| pair("--theater", theater.name.clone()));
    let expansion =
        scenario.expansion.iter().flat_map(|(number, _)| pair("--expansion", number.to_string()));
    side.chain(theater)
        .chain(expansion)
        .chain(scenario.is_campaign.then(|| "--campaign".into()))
        .collect()
}
