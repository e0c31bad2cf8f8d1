use callsheet_findings::wording::{count, one_or_count};
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::Id;
use callsheet_formats::enginex::edb::Class;
use foldhash::HashSet;

use super::Scans;
use super::listing::ABSENT_FILES;
use super::references::{MISSING_OBJECT, UNLISTED_REFERENCE};
use crate::common_codes::malformed;
use crate::sphinx::Running;
use crate::sphinx::level_data::LevelData;
use crate::sphinx::scan::Scan;
use crate::sphinx::sheets::LANGUAGE_BITS;

pub(super) static NO_LEVEL_DATA: Code = Code {
    name: "no-level-data",
    summary: "A level has no row in LevelData, so it is silent.",
    explanation: "\
The level still runs, but with no soundbank, no music of its own, no text section, none of the
player's extra animations, and nothing preloaded. Each language's front end needs its own row too.",
};

pub(super) static WRONG_PRELOAD: Code = Code {
    name: "wrong-preload",
    summary: "LevelData preloads an IO file that the level does not use, and not the one that it does.",
    explanation: "\
A level's IO file holds the objects of its triggers, and is loaded with the level so that the game
need not stop for it. When the row names another file, that one wastes memory, and the real one is
panic loaded. It usually comes from copying another level's row.",
};

pub(super) static PANIC_LOAD: Code = Code {
    name: "panic-load",
    summary: "A level uses files that are not loaded with it.",
    explanation: "\
The game loads such a file when it is first needed, and stands still meanwhile. Nearly every real
level does this for effects and cutscenes, so it is only a note. `callsheet load --level` lists them.",
};

pub(super) fn check(game: &Running, scans: &Scans) -> Vec<Finding> {
    let data = match LevelData::read(game) {
        Some(Ok(data)) => data,
        Some(Err(error)) => {
            let scan = game.hashcodes.id("HT_File_LevelData").and_then(|file| scans.get(file));
            let is_reported = scan.is_some_and(|scan| scan.error.is_some());
            return Vec::from_iter((!is_reported).then(|| malformed(&error)));
        }
        None => return Vec::new(),
    };
    let is_table_the_mods =
        game.hashcodes.id("HT_File_LevelData").is_some_and(|file| game.is_concern(file));
    let levels = scans.all.iter().filter(|(listed, scan)| {
        !scan.maps.is_empty() && (is_table_the_mods || game.is_concern(listed.entry().id))
    });
    let text = game.hashcodes.id("HT_File_Text").and_then(|file| scans.get(file));
    let check = |level: Id, scan| {
        let lack = text.and_then(|text| missing_text(game, &data, level, text));
        check_level(game, &data, level, scan).into_iter().chain(lack)
    };
    levels.flat_map(|(listed, scan)| check(listed.entry().id, scan)).collect()
}

pub(in crate::sphinx) fn check_level(
    game: &Running,
    data: &LevelData,
    level: Id,
    scan: &Scan,
) -> Vec<Finding> {
    let Some(row) = data.row(level) else {
        let message = format!(
            "{} has no row in {}, so it has no soundbank or music",
            game.describe_file(level),
            data.source
        );
        let finding =
            Finding::new(&NO_LEVEL_DATA, Severity::Warning, Place::file(&scan.source), message);
        return vec![
            finding.fix(Fix::new("add a row for it to the LevelData workbook, and export that")),
        ];
    };
    // Whoever plays, a file that any player's load brings in is not one to preload.
    let (_, variables) = game.level_variables(level, &game.variables, Some(data));
    let requests = game.requests("level", &variables);
    let id = |label: &Option<String>| game.hashcodes.id(label.as_ref()?);
    let mut loaded: HashSet<Id> = requests.iter().filter_map(|request| id(&request.file)).collect();
    let taken = requests.iter().filter(|request| !request.is_skipped);
    let sections: HashSet<(Id, Id)> =
        taken.filter_map(|request| id(&request.file).zip(id(&request.section))).collect();

    let mut findings = unlisted_preloads(game, data, level, row);
    let needs = scan.needs(None);
    let unused = data.hashcode(row, "io-file").filter(|preloaded| {
        scan.error.is_none() && needs.iter().all(|(file, _)| file != preloaded)
    });
    let wanted = scan
        .needs(Some(Class::Map))
        .into_iter()
        .filter(|(file, _)| !loaded.contains(file))
        .max_by_key(|(_, uses)| *uses);
    if let Some((unused, (wanted, uses))) = unused.zip(wanted) {
        let [level, unused_name, wanted_name] =
            [level, unused, wanted].map(|id| game.describe_file(id));
        let message = format!(
            "{} preloads {unused_name} for {level}, whose triggers use {wanted_name} instead",
            data.source
        );
        let finding = Finding::new(
            &WRONG_PRELOAD,
            Severity::Warning,
            Place::file(&data.source).member(scan.source.name()),
            message,
        )
        .note(format!(
            "{} cause a panic load of it, and nothing in the level uses {unused:#}",
            count(uses, "trigger")
        ));
        findings.push(finding.fix(Fix::new(format!(
            "set the IO file in the level's row to {}",
            game.hashcodes.label(wanted)
        ))));
        loaded.insert(wanted);
    }
    let late_sections = game
        .sections_needed(scan)
        .into_iter()
        .filter(|&(file, section, _)| !sections.contains(&(file, section)));
    let late: Vec<String> = needs
        .iter()
        .filter(|(file, _)| !loaded.contains(file))
        .map(|&(file, _)| game.describe_file(file))
        .chain(late_sections.map(|(file, section, _)| {
            format!("{} of {}", game.hashcodes.name(section), game.describe_file(file))
        }))
        .collect();
    if !late.is_empty() {
        let message = format!(
            "{} uses {} that its load does not bring in",
            scan.source,
            one_or_count(&late, "part")
        );
        let finding = Finding::new(&PANIC_LOAD, Severity::Note, Place::file(&scan.source), message)
            .affects(late);
        findings.push(finding.fix(Fix::new(
            "if the level stutters, move what it needs at once into its IO or CS file",
        )));
    }
    findings
}

/// The level that is asked for is not there, in a game that is meant to be whole.
pub(in crate::sphinx) fn absent(game: &Running, level: Id) -> Option<Finding> {
    (game.level.is_some() && !game.stack.installation().is_partial()).then(|| {
        let message = format!("the level's own file, {}, is not there", game.describe_file(level));
        let fix = Fix::new(
            "list it and put it in the folder; for a mod without its base game, give --mod-only",
        );
        Finding::new(
            &ABSENT_FILES,
            Severity::Error,
            Place::file(game.hashcodes.name(level)),
            message,
        )
        .fix(fix)
    })
}

/// A level's row names something that is not there.
fn bad_row(code: &'static Code, data: &LevelData, level: &str, fault: &str, fix: &str) -> Finding {
    let (place, message) =
        (Place::file(&data.source).member(level), format!("{} {fault}", data.source));
    Finding::new(code, Severity::Warning, place, message).fix(Fix::new(fix))
}

fn unlisted_preloads(game: &Running, data: &LevelData, level: Id, row: &[u32]) -> Vec<Finding> {
    let is_unlisted =
        |file: &Id| !game.stack.installation().is_partial() && game.stack.find_id(*file).is_none();
    let describe = |file| {
        let [file, level] = [file, level].map(|id| game.describe_file(id));
        let fault = format!("preloads {file} for {level}, but no Filelist has it");
        let fix = "list that file, or take it out of the level's row";
        bad_row(&UNLISTED_REFERENCE, data, &level, &fault, fix)
    };
    let files = ["io-file", "cs-file"].into_iter().filter_map(|column| data.hashcode(row, column));
    files.filter(is_unlisted).map(describe).collect()
}

/// A level's text section, if the text file has it in no language.
fn missing_text(game: &Running, data: &LevelData, level: Id, text: &Scan) -> Option<Finding> {
    let section = data.hashcode(data.row(level)?, "text-section")?;
    let is_there =
        text.sections.iter().any(|own| own.0 & !LANGUAGE_BITS == section.0 & !LANGUAGE_BITS);
    (text.objects.is_some() && !is_there).then(|| {
        let (section, level) = (game.hashcodes.name(section), game.describe_file(level));
        let fault =
            format!("gives {level} the text of {section}, which {} does not have", text.source);
        let fix = "export the text with that section, or name another in the level's row";
        bad_row(&MISSING_OBJECT, data, &level, &fault, fix)
    })
}
