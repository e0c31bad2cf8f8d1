//! Everything that can be wrong with a Westwood game. Each file holds one check with its codes.

mod bounds;
mod cached_only;
mod case;
mod digest;
mod inspection;
mod lfs;
mod missing;
mod nesting;
mod never_mounted;
mod order;
mod overlap;
mod unusable;
mod wrong_hash;

use callsheet_archive::Progress;

use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding};
use callsheet_mount::{Mount, Stack};

use inspection::Inspection;
pub(crate) use inspection::check_file;

use super::survey::Survey;
use super::{Install, Scenario};
use crate::Situation;

pub(crate) static CODES: [&Code; 20] = [
    &missing::MISSING_ARCHIVE,
    &missing::MISSING_EXPANSION,
    &unusable::TRUNCATED_ARCHIVE,
    &unusable::NEGATIVE_COUNT,
    &unusable::NOT_AN_ARCHIVE,
    &unusable::UNREADABLE_FILE,
    &unusable::LIST_TOO_LONG,
    &lfs::LFS_POINTER,
    &digest::BAD_DIGEST,
    &bounds::WRONG_DATA_SIZE,
    &bounds::MEMBER_OUT_OF_BOUNDS,
    &order::UNREACHABLE_MEMBER,
    &order::COLLIDING_MEMBERS,
    &overlap::OVERLAPPING_MEMBERS,
    &wrong_hash::WRONG_HASH,
    &cached_only::UNCACHED_FILE,
    &cached_only::LOOSE_FILE_IGNORED,
    &never_mounted::NEVER_MOUNTED,
    &nesting::NESTED_IN_CACHED,
    &case::CASE_COLLISION,
];

/// The checks of one archive's own bytes.
const ARCHIVE_CHECKS: [fn(&Inspection) -> Vec<Finding>; 5] =
    [bounds::check, digest::check, order::check, overlap::check, wrong_hash::check];

/// The checks of a game as a whole.
const GAME_CHECKS: [fn(&Install, &Survey) -> Vec<Finding>; 4] =
    [wrong_hash::check_game, cached_only::check, nesting::check, case::check];

impl Install {
    /// What was checked, in words, and the findings.
    pub(crate) fn check(
        &self,
        situation: &Situation,
        given: &Scenario,
        progress: &dyn Progress,
    ) -> (String, Vec<Finding>) {
        let whole = Survey::whole(self);
        let narrowed =
            (*situation != Situation::default()).then(|| Survey::narrowed(self, situation, given));
        let survey = narrowed.as_ref().unwrap_or(&whole);

        // What stops the game comes first. A side that nobody can play counts only if it was asked for.
        let is_played = |scenario: &Scenario| {
            given.side.is_some() || scenario.side.as_ref().is_none_or(|(_, side)| side.playable)
        };
        let played = || survey.stacks.iter().filter(|(scenario, _)| is_played(scenario));
        let mut findings = missing::check(
            self,
            played().map(|(scenario, stack)| (scenario, stack)),
            given.is_campaign,
        );
        findings.extend(unusable::check(self, survey.stacks.iter().map(|(_, stack)| stack), true));
        for mount in &survey.mounts {
            findings.extend(
                Inspection::mounted(self, mount, progress).iter().flat_map(Inspection::run),
            );
        }
        findings.extend(GAME_CHECKS.iter().flat_map(|check| check(self, survey)));
        findings.extend(never_mounted::check(self, &whole));
        findings.extend(unusable::check_ini_files(self));
        let checked = format!(
            "{} in {}",
            count(survey.mounts.len(), "archive"),
            count(survey.stacks.len(), "situation")
        );
        (checked, findings)
    }
}

/// What an answer about one situation must mention: archives that are missing or unusable, and
/// those of `mounts` that cannot be cached.
pub(super) fn while_mounting<'a>(
    install: &Install,
    scenario: &Scenario,
    stack: &Stack,
    mounts: impl Iterator<Item = &'a Mount>,
) -> Vec<Finding> {
    let mut findings = missing::check(install, [(scenario, stack)].into_iter(), true);
    findings.extend(unusable::check(install, [stack].into_iter(), false));
    for mount in mounts.filter(|mount| mount.caching_failure().is_some()) {
        let inspection = Inspection::mounted(install, mount, &());
        findings.extend(
            inspection.iter().flat_map(|it| [bounds::check(it), digest::check(it)]).flatten(),
        );
    }
    findings.extend(unusable::check_ini_files(install));
    callsheet_findings::sort_worst_first(&mut findings);
    findings
}
