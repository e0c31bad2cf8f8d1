//! What can be wrong with the containers and the modules. Each file holds the checks of one, with their codes.

mod bigfile;
mod drm;
mod module;

use callsheet_archive::crystal::{BigfileArchive, DrmArchive};
use callsheet_archive::{Location, NameList, Opener, Progress};
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::crystal::module::ModuleFormat;
use callsheet_mount::{Problem, Stack};
pub(crate) use drm::check_drm;
pub(super) use drm::unusual;
pub(crate) use module::{Audit, Setting, level_name};
use rayon::prelude::*;

use super::{Running, Target};
use crate::Profile;
use crate::common_codes::malformed;

pub(crate) static CODES: [&Code; 10] = [
    &bigfile::MISSING_PART,
    &bigfile::DAMAGED_MEMBER,
    &bigfile::UNSORTED_HASHES,
    &drm::BAD_RELOCATION,
    &drm::UNUSUAL_LEVEL,
    &module::REFUSED_MODULE,
    &module::MISSING_EXPORT,
    &module::UNUSUAL_MODULE,
    &module::WRONG_EVENT_VERSION,
    &module::VARIABLE_CLASH,
];

/// What was checked, in words, and the findings.
pub(crate) fn check_lone_bigfile(
    archive: callsheet_archive::Result<BigfileArchive>,
    known: &NameList,
    target: &Target,
    progress: &dyn Progress,
) -> (String, Vec<Finding>) {
    let audit = Audit::new(target);
    let (drms, mut findings) = match archive {
        Ok(archive) => bigfile::check(&archive, known, &audit, progress),
        Err(error) => (0, vec![malformed(&error)]),
    };
    findings.extend(audit.clashes());
    (checked(1, drms), findings)
}

pub(super) fn check_game(game: &Running, progress: &dyn Progress) -> (String, Vec<Finding>) {
    let (levels, audit, scripts) = (game.levels(), Audit::new(&game.target), game.scripts());
    let modules = if scripts.is_none() { levels.lone_modules() } else { Vec::new() };
    // A folder of loose levels or of scripts is no game, and needs no bigfile.
    let is_game = levels.loose.is_empty() && modules.is_empty() && scripts.is_none();
    let mut findings = while_mounting(&game.stack, is_game);
    for (source, bytes) in &modules {
        findings.extend(audit.module(
            &Place::file(source),
            level_name(source),
            bytes,
            Setting::Alone,
        ));
    }
    findings.extend(scripts.iter().flat_map(|own| own.audit(&audit)));
    let mut drms = levels.loose.len();
    for archive in levels.bigfiles() {
        let (inside, found) = bigfile::check(archive, &game.known, &audit, progress);
        drms += inside;
        findings.extend(found);
    }
    findings.par_extend(levels.loose.par_iter().flat_map_iter(|file| match file.open() {
        Ok(bytes) => check_drm(file.source.clone(), &bytes, &audit),
        Err(error) => vec![malformed(&error)],
    }));
    findings.extend(audit.clashes());
    let files = checked(levels.bigfiles().count(), drms);
    let all = match scripts {
        Some(scripts) if drms + levels.bigfiles().count() == 0 => scripts.describe(),
        Some(scripts) => format!("{}, {files}", scripts.describe()),
        None if modules.is_empty() => files,
        None => format!("{}, {files}", count(modules.len(), "module")),
    };
    (all, findings)
}

/// The errors that a file would be as a level's event module. None, if either is something else.
pub fn objections(
    level: &Location,
    file: &Location,
    opener: &Opener,
    profile: Option<&Profile>,
) -> Vec<Finding> {
    let found = || {
        let drm = DrmArchive::open(level.full_source(), &opener.file(level).ok()?).ok()?;
        let bytes = opener
            .file(file)
            .ok()
            .filter(|own| drm.level().is_some() && ModuleFormat::of(own).is_some())?;
        let (target, place) =
            (Target::for_file(&level.path, profile).ok()?, Place::file(file.full_source()));
        Some(Audit::new(&target).module(&place, "", &bytes.into_bytes().ok()?, drm::setting(&drm)))
    };
    found().into_iter().flatten().filter(|own| own.severity == Severity::Error).collect()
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
