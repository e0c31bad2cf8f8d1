//! What can be wrong with the containers. Each file holds the checks of one, with their codes.

mod bigfile;
mod drm;

use callsheet_archive::crystal::BigfileArchive;
use callsheet_archive::{NameList, Progress};
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_mount::{Problem, Stack};
pub(crate) use drm::check_drm;
pub(super) use drm::unusual;
use rayon::prelude::*;

use super::Running;
use crate::common_codes::malformed;

pub(crate) static CODES: [&Code; 5] = [
    &bigfile::MISSING_PART,
    &bigfile::DAMAGED_MEMBER,
    &bigfile::UNSORTED_HASHES,
    &drm::BAD_RELOCATION,
    &drm::UNUSUAL_LEVEL,
];

/// What was checked, in words, and the findings.
pub(crate) fn check_lone_bigfile(
    archive: callsheet_archive::Result<BigfileArchive>,
    known: &NameList,
    progress: &dyn Progress,
) -> (String, Vec<Finding>) {
    let (drms, findings) = match archive {
        Ok(archive) => bigfile::check(&archive, known, progress),
        Err(error) => (0, vec![malformed(&error)]),
    };
    (checked(1, drms), findings)
}

pub(super) fn check_game(game: &Running, progress: &dyn Progress) -> (String, Vec<Finding>) {
    let levels = game.levels();
    // A folder of loose levels is no game, and needs no bigfile.
    let mut findings = while_mounting(&game.stack, levels.loose.is_empty());
    let mut drms = levels.loose.len();
    for archive in levels.bigfiles() {
        let (inside, found) = bigfile::check(archive, &game.known, progress);
        drms += inside;
        findings.extend(found);
    }
    findings.par_extend(levels.loose.par_iter().flat_map_iter(|file| match file.open() {
        Ok(bytes) => check_drm(file.source.clone(), &bytes),
        Err(error) => vec![malformed(&error)],
    }));
    (checked(levels.bigfiles().count(), drms), findings)
}

fn checked(bigfiles: usize, drms: usize) -> String {
    format!("{} and {}", count(bigfiles, "bigfile"), count(drms, "DRM"))
}

pub(super) fn while_mounting(stack: &Stack, needs_bigfile: bool) -> Vec<Finding> {
    let mut findings: Vec<Finding> = stack.unusable().map(malformed).collect();
    for group in stack.groups().filter(|_| needs_bigfile) {
        if group.problems().iter().any(|problem| matches!(problem, Problem::Missing { .. })) {
            let steps =
                group.rule().steps.iter().filter(|step| step.required.holds(stack.variables()));
            let names: Vec<String> =
                steps.flat_map(|step| step.patterns().map(ToString::to_string)).collect();
            let place = Place::file(names.first().map_or("", String::as_str));
            let message = format!("there is no {}", names.join(" or "));
            let finding = Finding::new(&bigfile::MISSING_PART, Severity::Error, place, message);
            findings.push(
                finding
                    .notes(&group.rule().on_failure)
                    .fix(Fix::new("put it back; for a mod on its own, give --mod-only")),
            );
        }
    }
    findings
}
