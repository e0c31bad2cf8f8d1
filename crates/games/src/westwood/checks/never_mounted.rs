use std::cell::LazyCell;

use callsheet_archive::Source;
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::westwood::mix::database::LOCAL_NAME;
use callsheet_mount::Folder;
use foldhash::HashSet;

use crate::westwood::strays::{Fate, Fates, Never, Present};
use crate::westwood::survey::Survey;
use crate::westwood::{Install, has_extension};

pub(super) static NEVER_MOUNTED: Code = Code {
    name: "never-mounted",
    summary: "The game never mounts an archive, so nothing in it is used.",
    explanation: "\
The game mounts only the names in its search order, which `callsheet mounts` shows. The usual causes:

- The name is not one of them. EXPAND and ECACHE take exactly two digits, from 00 to 99.
- PATCH.MIX, the EXPAND archives, MAPS*.MIX and MOVIES*.MIX count only as loose files.
- Any other archive may be nested, but only in one that is mounted before it. ECACHE01.MIX may be
  in EXPAND01.MIX, and not in TIBSUN.MIX.
- It is for a side that the rules do not list, or for an expansion that is not installed.
- It is in a folder that the game does not search. That is a note, since launchers keep spares.

An archive that another of the same name overrides is not reported.",
};

const ADVICE: &str = "if the game should use them, move them to a folder that it searches";

pub(super) fn check(install: &Install, survey: &Survey) -> Vec<Finding> {
    let opened = survey.opened();
    let fates = LazyCell::new(|| Fates::new(install, survey));
    let mut archives = install.loose_archives();
    archives.extend(install.nested_archives(&survey.mounts));
    let mut findings = Vec::new();
    for archive in archives.iter().filter(|archive| !opened.contains(&archive.source)) {
        if let Fate::Never(never) = fates.of(archive) {
            findings.push(describe(install, &fates, archive, &never));
        }
    }

    let mounted: HashSet<String> =
        opened.iter().map(|source| source.name().to_uppercase()).collect();
    for folder in unsearched_folders(install) {
        let files = folder.files().unwrap_or_default().into_iter().map(|file| file.source);
        let is_missed = |name: &str| {
            has_extension(name, "MIX")
                && !mounted.contains(&name.to_uppercase())
                && fates.may_nest(name).is_some()
        };
        let missed: Vec<Source> = files.filter(|source| is_missed(source.name())).collect();
        findings.extend(missed.first().map(|first| {
            let message = format!(
                "the game does not search {}, which holds {}",
                folder.source,
                count(missed.len(), "archive")
            );
            Finding::new(&NEVER_MOUNTED, Severity::Note, Place::file(first), message)
                .affects(missed.iter().map(Source::as_str))
                .fix(Fix::new(ADVICE))
        }));
    }
    findings
}

fn describe(install: &Install, fates: &Fates, archive: &Present, never: &Never) -> Finding {
    let source = &archive.source;
    let opened = install.menus.installation().open(source, || archive.holder.contents());
    let is_empty = opened.is_ok_and(|opened| {
        (0..opened.count()).all(|at| opened.member(at).id == install.hash.id(LOCAL_NAME))
    });
    let message = format!("{source} is never mounted: {}", never.reason());
    let finding = Finding::new(&NEVER_MOUNTED, Severity::Warning, Place::file(source), message);
    if is_empty {
        finding
            .note("it holds no game files, so nothing is lost yet")
            .fix(Fix::new("leave it empty, or delete it; files put in it will not be used"))
    } else {
        finding.fix(install.remedy_unmounted(fates, archive, never))
    }
}

/// The folders directly inside a search folder that are not searched themselves.
fn unsearched_folders(install: &Install) -> Vec<Folder> {
    let searched = install.menus.installation().loose().folders();
    let mut folders: Vec<Folder> = searched.iter().flat_map(Folder::folders).collect();
    folders.retain(|folder| searched.iter().all(|own| own.source != folder.source));
    folders
}
