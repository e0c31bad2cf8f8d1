use std::collections::BTreeSet;

use callsheet_findings::wording::one_or_count;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::Id;
use callsheet_load::{Action, Status, Trace};
use callsheet_mount::Variables;

use super::Scans;
use super::listing::ABSENT_FILES;
use crate::common_codes::malformed;
use crate::family::Family;
use crate::sphinx::Running;
use crate::sphinx::files::lists;

pub(super) static MISSING_HARDCODED: Code = Code {
    name: "missing-hardcoded",
    summary: "A file, section or object that the game's code asks for is not there.",
    explanation: "\
The game loads some files by fixed hashcodes when it boots and at each level, and takes fixed
sections and objects from them. Their names and contents may change, but not those hashcodes.
`callsheet load` shows them in order.

It is an error for the language and platform that were asked about, English on PC unless given, and
a warning for the other languages. With `--mod-only`, a file that no list has is taken to be the base
game's.",
};

impl Running {
    /// The current variables, then those of each other language, platform and player.
    pub(in crate::sphinx) fn every_choice(&self) -> Vec<Variables> {
        self.other_choices(|_| true)
    }

    fn other_choices(&self, varies: impl Fn(&str) -> bool) -> Vec<Variables> {
        let choices = self.settings().choices.iter().filter(|(setting, _)| varies(setting));
        let situations = choices.flat_map(|(setting, values)| {
            values.keys().map(|value| self.situation.clone().with(setting, value))
        });
        [self.variables.clone()]
            .into_iter()
            .chain(situations.filter_map(|situation| self.variables(&situation).ok()))
            .collect()
    }

    /// Each file and object that the game's code asks for.
    pub(in crate::sphinx) fn required_objects(&self, variables: &Variables) -> Vec<(Id, Id)> {
        let id = |pattern: &callsheet_mount::Pattern| {
            self.hashcodes.id(&pattern.expand(variables).pop()?)
        };
        self.settings()
            .objects
            .iter()
            .filter_map(|(file, object)| id(file).zip(id(object)))
            .collect()
    }
}

pub(super) fn check(game: &Running, scans: &Scans) -> Vec<Finding> {
    let Some(list) = lists(&game.stack).last() else { return Vec::new() };
    let is_partial = game.stack.installation().is_partial();
    // A build is for one platform, and need not have every language.
    let varies = |setting: &str| setting != "platform" && game.situation.get(setting).is_none();
    let (mut lacks, mut seen) = (Vec::new(), BTreeSet::new());
    for variables in game.other_choices(varies) {
        let is_asked = variables.get("language") == game.variables.get("language");
        let with_flags = game
            .settings()
            .anim_flags
            .keys()
            .fold(variables.clone(), |variables, flag| variables.with(flag, "yes"));
        let requests = game.plans.keys().flat_map(|plan| game.requests(plan, &with_flags));
        let loads = requests.filter(|request| {
            request.action == Action::Load && !request.is_skipped && !request.optional
        });
        let parts = loads.filter_map(|load| {
            Some((
                game.hashcodes.id(&load.file?)?,
                load.section.and_then(|label| game.hashcodes.id(&label)),
            ))
        });
        for (file, part) in parts.chain(
            game.required_objects(&variables)
                .into_iter()
                .map(|(file, object)| (file, Some(object))),
        ) {
            let is_section = |part: Id| part.0 >> 24 == 8;
            let is_lacking = match (scans.get(file), part) {
                (None, None) => !is_partial && game.stack.find_id(file).is_none(),
                (Some(scan), Some(part)) if is_section(part) => {
                    scan.objects.is_some() && !scan.sections.contains(&part)
                }
                (Some(scan), Some(part)) => scan.lacks(part),
                _ => false,
            };
            if is_lacking && seen.insert((file, part)) {
                lacks.push((
                    if is_asked { Severity::Error } else { Severity::Warning },
                    part.map(|_| file),
                    part.unwrap_or(file),
                ));
            }
        }
    }
    lacks.sort_by_key(|&(severity, file, _)| (severity, file));
    let describe = |group: &[(Severity, Option<Id>, Id)]| {
        let (severity, file, _) = group[0];
        let labels: Vec<String> = group.iter().map(|&(.., id)| game.hashcodes.name(id)).collect();
        let when = if severity == Severity::Error { "" } else { " in another language" };
        let (place, message, advice) = match file.and_then(|file| scans.get(file)) {
            Some(scan) => (
                &scan.source,
                format!("{} lacks {}", scan.source, one_or_count(&labels, "part")),
                "export the file with what it lacks",
            ),
            None => (
                callsheet_archive::Archive::source(list),
                format!("no Filelist has {}", one_or_count(&labels, "file")),
                "list them; for a mod without its base game, give --mod-only",
            ),
        };
        let finding = Finding::new(
            &MISSING_HARDCODED,
            severity,
            Place::file(place),
            format!("{message}, which the game asks for{when}"),
        );
        finding.affects(labels).fix(Fix::new(advice))
    };
    lacks.chunk_by(|lack, next| (lack.0, lack.1) == (next.0, next.1)).map(describe).collect()
}

/// What a load could not read, with everything that is missing as one finding.
pub(in crate::sphinx) fn of_trace(game: &Running, trace: &Trace) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        trace.steps.iter().filter_map(|step| step.error.as_ref()).map(malformed).collect();
    findings.dedup_by(|finding, earlier| finding.place.path == earlier.place.path);
    let mut missing: Vec<String> = Vec::new();
    for request in
        trace.steps.iter().filter(|step| step.status == Status::Missing).map(|step| &step.request)
    {
        let Some(file) = request.file.as_ref().filter(|file| !missing.contains(file)) else {
            continue;
        };
        missing.push(
            request
                .section
                .as_ref()
                .map_or_else(|| file.clone(), |section| format!("{section} of {file}")),
        );
    }
    if let Some(first) = missing.first() {
        let severity =
            if game.stack.installation().is_partial() { Severity::Note } else { Severity::Warning };
        let message = format!(
            "the load went on without {}",
            one_or_count(&missing, "file or section")
                .replace("file or sections", "files or sections")
        );
        let finding = Finding::new(&ABSENT_FILES, severity, Place::file(first), message);
        findings.push(
            finding.affects(&missing).fix(Fix::new("`callsheet check` says which of them matter")),
        );
    }
    findings
}
