use std::collections::BTreeMap;

use callsheet_findings::wording::some_of;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::Id;

use super::Scans;
use crate::sphinx::Running;
use crate::sphinx::scan::Use;

pub(super) static MISSING_OBJECT: Code = Code {
    name: "missing-object",
    summary: "A script, a trigger or LevelData names something that its file does not have.",
    explanation: "\
The object resolves to nothing, so it is not shown. Usually the file that should hold it was exported
without it, or a mod replaces that file with an older one. For LevelData it is a level's text section.",
};

pub(super) static UNLISTED_REFERENCE: Code = Code {
    name: "unlisted-reference",
    summary: "A script, a trigger or LevelData names a file that no Filelist has.",
    explanation: "\
The game cannot load the file, so what it should hold is not shown. With `--mod-only`, such a file
is taken to be the base game's.",
};

/// One finding for each pair of files.
pub(super) fn check(game: &Running, scans: &Scans) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (listed, scan) in scans.all {
        let own = listed.entry().id;
        let mut by_file: BTreeMap<Id, Vec<&Use>> = BTreeMap::new();
        for used in &scan.uses {
            let file = used.reference.file.unwrap_or(own);
            let is_unlisted =
                || !game.stack.installation().is_partial() && game.stack.find_id(file).is_none();
            if scans
                .get(file)
                .map_or_else(is_unlisted, |target| target.lacks(used.reference.object))
            {
                by_file.entry(file).or_default().push(used);
            }
        }
        for (file, uses) in
            by_file.into_iter().filter(|(file, _)| game.is_concern(own) || game.is_concern(*file))
        {
            let mut objects: Vec<String> =
                uses.iter().map(|used| game.hashcodes.full_name(used.reference.object)).collect();
            objects.sort_unstable();
            objects.dedup();
            let (code, severity, lack, advice) = match scans.get(file) {
                Some(_) => (
                    &MISSING_OBJECT,
                    Severity::Error,
                    "which that file does not have",
                    "export that file with what it lacks, or stop using that",
                ),
                None => (
                    &UNLISTED_REFERENCE,
                    Severity::Warning,
                    "which no Filelist has",
                    "add that file, or stop using it",
                ),
            };
            let message = format!(
                "{} uses {} of {}, {lack}",
                scan.source,
                some_of(&objects),
                game.describe_file(file)
            );
            let place = Place::file(&scan.source)
                .member(game.hashcodes.label(uses[0].by.id))
                .offset(uses[0].reference.offset);
            findings.push(Finding::new(code, severity, place, message).fix(Fix::new(advice)));
        }
    }
    findings
}
