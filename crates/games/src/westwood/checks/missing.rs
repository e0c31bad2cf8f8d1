use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_mount::{Group, Problem, Remount, Stack};
use foldhash::HashSet;

use crate::westwood::{Install, Scenario};

pub(super) static MISSING_ARCHIVE: Code = Code {
    name: "missing-archive",
    summary: "An archive that the game needs is nowhere that it looks.",
    explanation: "\
The game looks for an archive in its search folders, then in the archives that are mounted so far.
Without a required startup archive, such as CACHE.MIX, CONQUER.MIX or SOUNDS.MIX, it stops.

Without a side's SIDECnn.MIX or SPEECHnn.MIX it mounts the first side's instead, which is a
warning. If that is missing too, no scenario or saved game loads for the side, which is an error.
A side that nobody can play is passed over unless `--side` names it.

A campaign without its CD archive still starts in OpenTS, so that is a note, given with
`--campaign`.

If the folder holds a mod without the base game, give `--mod-only`.",
};

pub(super) static MISSING_EXPANSION: Code = Code {
    name: "missing-expansion",
    summary: "The expansion that was asked for is not installed.",
    explanation: "\
Firestorm counts as installed if FIRESTRM.INI can be found just before TIBSUN.MIX is mounted: as a
loose file, or in a PATCH, PCACHE, EXPAND or ECACHE archive. A copy in TIBSUN.MIX or LOCAL.MIX does
not count. An expansion that is not installed cannot be enabled, so the answer is for the base game.",
};

/// One finding for each missing archive, however many situations miss it.
pub(super) fn check<'a>(
    install: &Install,
    situations: impl Iterator<Item = (&'a Scenario, &'a Stack)>,
    with_optional: bool,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (scenario, stack) in situations {
        findings
            .extend(scenario.refused_expansion.as_ref().map(|name| not_installed(install, name)));
        for group in stack.groups() {
            let describe = |problem| describe(problem, group.rule(), scenario, with_optional);
            findings.extend(group.problems().iter().filter_map(describe));
        }
    }
    callsheet_findings::sort_worst_first(&mut findings);
    let mut seen = HashSet::default();
    findings.retain(|finding| seen.insert(finding.place.path.clone()));
    findings
}

fn describe(
    problem: &Problem,
    group: &Group,
    scenario: &Scenario,
    with_optional: bool,
) -> Option<Finding> {
    let side = scenario.side.as_ref().filter(|_| group.remount != Remount::Never);
    let campaign = if scenario.is_campaign { " in a campaign" } else { "" };
    let needer = side
        .map_or_else(|| "the game".into(), |(_, side)| format!("playing {}{campaign}", side.name));
    let failure = group.on_failure.as_deref().unwrap_or("the game cannot go on");
    let (name, severity, message, note) = match problem {
        Problem::Missing { name, substitute, is_survived } => {
            let (severity, note) = match substitute {
                Some(substitute) if *is_survived => (
                    Severity::Warning,
                    format!("the game mounts the first side's archives instead, with {substitute}"),
                ),
                Some(_) => (
                    Severity::Error,
                    format!("the first side's archives are not complete either, so {failure}"),
                ),
                None => (Severity::Error, failure.to_owned()),
            };
            (name, severity, format!("{name} is missing, and {needer} needs it"), note)
        }
        Problem::Absent { names, consequence } if with_optional => (
            names.last()?,
            Severity::Note,
            format!("{needer} finds no {}", names.join(" or ")),
            consequence.clone(),
        ),
        _ => return None,
    };
    let advice = match severity {
        Severity::Warning => {
            let number = side.map_or(0, |(number, _)| *number);
            format!("add {name}; the number {number} in it is the side's place in [Sides]")
        }
        _ => format!(
            "copy {name} from a complete installation; for a mod without its base game, give --mod-only"
        ),
    };
    Some(
        Finding::new(&MISSING_ARCHIVE, severity, Place::file(name), message)
            .note(note)
            .fix(Fix::new(advice)),
    )
}

fn not_installed(install: &Install, expansion: &str) -> Finding {
    let file = install.menus.variables().get("rules-expansion").unwrap_or("its rules file");
    let message = format!(
        "{expansion} is not installed, so it cannot be enabled; the answer is for the base game"
    );
    Finding::new(&MISSING_EXPANSION, Severity::Warning, Place::file(file), message)
        .fix(Fix::new(format!("put {file} in the game's folder, or in an EXPAND archive")))
}
