use callsheet_archive::filelist::FilelistArchive;
use callsheet_archive::{Archive, Source};
use callsheet_findings::wording::one_or_count;
use callsheet_findings::{Code, Command, Finding, Fix, Place, Severity};
use callsheet_mount::Folder;
use foldhash::HashSet;

use super::hardcoded::MISSING_HARDCODED;
use super::if_present;
use crate::common_codes::malformed;
use crate::sphinx::Running;
use crate::sphinx::files::Listed;
use crate::sphinx::scan::Scan;

pub(super) static ABSENT_FILES: Code = Code {
    name: "absent-files",
    summary: "A Filelist names files that are not there.",
    explanation: "\
The game takes a file from the first list that has its hashcode, so a mod that lists a file and does
not ship it also hides the base game's. With `--mod-only` the folder is taken to be incomplete, and
this is a warning. Header files, which are listed from outside the folder, do not count.",
};

pub(super) static STALE_ENTRY: Code = Code {
    name: "stale-entry",
    summary: "A Filelist's entry does not describe its file.",
    explanation: "\
An entry repeats an EDB's hashcode, version and base size. The game reads as many bytes as the entry
says, so if the file was exported again and the list was not rebuilt, the end of it may never be
loaded. An entry that is too long reads more than is needed, which is a warning.",
};

pub(super) static UNLISTED_FILE: Code = Code {
    name: "unlisted-file",
    summary: "An EDB in the folder is in no Filelist, so the game cannot load it.",
    explanation: "Files are loaded by hashcode, and only the list leads from a hashcode to a file.",
};

pub(in crate::sphinx) fn while_mounting(game: &Running) -> Vec<Finding> {
    let mut findings: Vec<Finding> = game.stack.unusable().map(malformed).collect();
    if findings.is_empty() && game.stack.mounts().next().is_none() {
        let name = "BuildData/Filelist.bin";
        let message = format!("there is no {name}, so the game can load nothing");
        let fix = Fix::new("make one in the folder that holds the EDBs")
            .run(Command::new("callsheet build"));
        findings.push(
            Finding::new(&MISSING_HARDCODED, Severity::Error, Place::file(name), message).fix(fix),
        );
    }
    findings.extend(game.hashcodes.unread.iter().map(malformed));
    findings
}

pub(super) fn check(
    list: &FilelistArchive,
    scans: &[(Listed, Scan)],
    is_partial: bool,
) -> Vec<Finding> {
    let folder = list.loose_folder();
    let rebuild = || match &folder {
        Some((_, source)) if source.as_str().is_empty() => {
            Fix::new("refresh the list").run(Command::new("callsheet build"))
        }
        Some((_, source)) => {
            Fix::new("refresh the list").run(Command::new("callsheet build").path(source))
        }
        None => Fix::new("pack the files again"),
    };
    let own = || scans.iter().filter(|(listed, _)| std::ptr::eq(listed.list, list));
    let mut findings: Vec<Finding> =
        own().filter_map(|(listed, scan)| Some(stale(*listed, scan)?.fix(rebuild()))).collect();

    let scanned: HashSet<usize> = own().map(|(listed, _)| listed.position).collect();
    let (mut absent, mut errors) = (Vec::new(), Vec::new());
    for listed in Listed::all_of(list).filter(|listed| !scanned.contains(&listed.position)) {
        match if_present(listed.contents()) {
            None if list.belongs_in_folder(listed.position) => {
                absent.push(listed.source().name().to_owned());
            }
            Some(Err(error)) => errors.push(error),
            _ => {}
        }
    }
    // A missing or truncated archive is one cause, however many files were in it.
    if let Some(first) = errors.first() {
        findings.push(
            malformed(first)
                .affects(errors.iter().filter_map(|error| error.place().member.as_ref())),
        );
    }
    if !absent.is_empty() {
        let severity = if is_partial { Severity::Warning } else { Severity::Error };
        let message = format!(
            "{} names {} that the folder does not have",
            list.source(),
            one_or_count(&absent, "file")
        );
        let fix = Fix::new(
            "put them back; or, if they are gone for good, `callsheet build --prune` drops their entries",
        );
        findings.push(
            Finding::new(&ABSENT_FILES, severity, Place::file(list.source()), message)
                .affects(absent)
                .fix(fix),
        );
    }

    if let Some((path, source)) = folder.clone() {
        let listed: HashSet<Source> = Listed::all_of(list).map(Listed::source).collect();
        let files =
            Folder { path, source }.files().unwrap_or_default().into_iter().map(|file| file.source);
        let unlisted: Vec<Source> = files
            .filter(|file| file.name().to_lowercase().ends_with(".edb") && !listed.contains(file))
            .collect();
        findings.extend(unlisted.first().map(|first| {
            let message =
                format!("{} does not list {}", list.source(), one_or_count(&unlisted, "EDB"));
            Finding::new(&UNLISTED_FILE, Severity::Warning, Place::file(first), message)
                .affects(unlisted.iter().map(Source::as_str))
                .fix(rebuild())
        }));
    }
    findings
}

pub(in crate::sphinx) fn stale(listed: Listed, scan: &Scan) -> Option<Finding> {
    let (entry, header) = (listed.entry(), scan.header?);
    let (severity, difference) = if entry.id != header.id {
        (Severity::Error, format!("the hashcode {:#}, and the file has {:#}", entry.id, header.id))
    } else if entry.version != header.version {
        (
            Severity::Warning,
            format!("version {}, and the file has {}", entry.version, header.version),
        )
    } else if entry.length != header.base_size {
        let (severity, way) = if entry.length < header.base_size {
            (Severity::Error, "short of")
        } else {
            (Severity::Warning, "more than")
        };
        let gap = entry.length.abs_diff(header.base_size);
        (
            severity,
            format!(
                "the length {}, {gap} bytes {way} its base size of {}",
                entry.length, header.base_size
            ),
        )
    } else {
        return None;
    };
    let message = format!("{} gives {} {difference}", listed.list.source(), scan.source.name());
    Some(Finding::new(
        &STALE_ENTRY,
        severity,
        Place::file(listed.list.source()).member(scan.source.name()),
        message,
    ))
}
