use callsheet_archive::{Error, ErrorKind, Source};
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::westwood::mix::IndexError;
use callsheet_mount::{MountedGroup, Problem, Stack};

use super::lfs;
use crate::westwood::Install;
use crate::westwood::roster::MAX_LISTED;

pub(super) static TRUNCATED_ARCHIVE: Code = Code {
    name: "truncated-archive",
    summary: "An archive is empty, or ends before its header, index or members do.",
    explanation: "\
The game checks nothing when it mounts an archive. If the file ends inside its header or index, the
rest is taken from leftover memory: the game may crash, or search meaningless entries and read from
wrong places. Callsheet leaves such an archive out of the search order.

If the file ends inside its data, the members past that point are lost, and it cannot be cached.
`callsheet extract` saves the members that are whole, and with `--partial` what is left of the rest.

To switch an archive off, delete it or put an empty archive in its place, which `callsheet pack`
makes from an empty folder. A file of zero bytes is not an empty archive.",
};

pub(super) static NEGATIVE_COUNT: Code = Code {
    name: "negative-count",
    summary: "An archive's member count is negative, which crashes the game.",
    explanation: "\
The games read the count as a signed 16-bit number, so an archive holds at most 32,767 members.
Some tools read it unsigned and pack more without complaint. Divide the files among several
archives. A file that is no archive at all can give this finding too.",
};

pub(super) static NOT_AN_ARCHIVE: Code = Code {
    name: "not-an-archive",
    summary: "A file has an archive's name, but is in another format.",
    explanation: "\
MIX archives have no signature, so the game takes the first bytes of a renamed ZIP, RAR or 7-Zip
file for a member count, and mounts nonsense. Renegade's `.mix` files are an unrelated format.",
};

pub(super) static UNREADABLE_FILE: Code = Code {
    name: "unreadable-file",
    summary: "A file could not be read, so it was left out of the answer.",
    explanation: "\
The system refused, another program changed the file meanwhile, or it is past one of Callsheet's
limits: archives nest at most 8 deep, and a text file has at most 64 MiB. Without a rules file,
the stock sides and theaters are used.",
};

pub(super) static LIST_TOO_LONG: Code = Code {
    name: "list-too-long",
    summary: "The rules list more than 99 sides or theaters.",
    explanation: "\
Archive names have two digits for a side's number. Callsheet reads the first 99 sides and the first
99 theaters, and does not check the rest.",
};

/// The archives that the game opens and cannot use, and with `all_pointers` any other file that
/// is a Git LFS pointer.
pub(super) fn check<'a>(
    install: &Install,
    stacks: impl Iterator<Item = &'a Stack>,
    all_pointers: bool,
) -> Vec<Finding> {
    let problems = stacks.flat_map(Stack::groups).flat_map(MountedGroup::problems);
    let mut archives: Vec<(&Source, &Error)> = problems
        .filter_map(|problem| match problem {
            Problem::Unusable { source, error } => Some((source, error)),
            _ => None,
        })
        .collect();
    archives.sort_by_key(|(source, _)| *source);
    archives.dedup_by_key(|(source, _)| *source);
    of_archives(&archives, if all_pointers { lfs::loose_pointers(install) } else { Vec::new() })
}

pub(super) fn of_archives(
    archives: &[(&Source, &Error)],
    other_pointers: Vec<Source>,
) -> Vec<Finding> {
    let is_pointer =
        |error: &Error| matches!(error.kind(), ErrorKind::Index(IndexError::LfsPointer));
    let (pointers, others): (Vec<_>, Vec<_>) =
        archives.iter().partition(|(_, error)| is_pointer(error));
    let pointers = lfs::finding(
        pointers.into_iter().map(|(source, _): (&Source, _)| source.clone()).collect(),
        other_pointers,
    );
    pointers
        .into_iter()
        .chain(others.into_iter().map(|(source, error)| of_error(source, error)))
        .collect()
}

pub(super) fn of_error(source: &Source, error: &Error) -> Finding {
    const NONSENSE: &str = "the game mounts it all the same, with entries from leftover memory; it may crash or read wrong data";
    const REPLACE: &str = "replace it with a whole copy, or delete it";
    let (code, note, advice) = match error.kind() {
        ErrorKind::Index(
            IndexError::Empty | IndexError::ShortHeader { .. } | IndexError::ShortIndex { .. },
        ) => (&TRUNCATED_ARCHIVE, Some(NONSENSE), REPLACE),
        ErrorKind::Index(IndexError::NegativeCount { .. }) => (
            &NEGATIVE_COUNT,
            Some("the game crashes when it mounts this archive"),
            "pack its files into several archives of at most 32,767 members",
        ),
        ErrorKind::Index(IndexError::OtherFormat(_)) => {
            (&NOT_AN_ARCHIVE, None, "unpack it with its own tool, and `callsheet pack` the files")
        }
        ErrorKind::OutOfBounds { .. } => {
            (&TRUNCATED_ARCHIVE, Some("the archive around it is damaged"), REPLACE)
        }
        _ => (&UNREADABLE_FILE, None, "make the file readable, and ask again"),
    };
    let message = format!("{source} cannot be used: {}", error.kind());
    Finding::new(code, Severity::Error, error.place().clone(), message)
        .notes(note)
        .fix(Fix::new(advice))
}

/// What went wrong with the INI files that the answer has read.
pub(super) fn check_ini_files(install: &Install) -> Vec<Finding> {
    let unread = |error: &Error| {
        let name = error.place().member.as_ref().unwrap_or(&error.place().path);
        Finding::new(
            &UNREADABLE_FILE,
            Severity::Error,
            error.place().clone(),
            format!("{name} cannot be read: {}", error.kind()),
        )
        .note("the answer is given as if it were not there")
        .fix(Fix::new("replace it with a readable copy"))
    };
    let rules = install.menus.variables().get("rules").unwrap_or_default();
    let too_long = |(list, length): &(&str, usize)| {
        let message =
            format!("[{list}] has {length} entries, and only the first {MAX_LISTED} are read");
        Finding::new(&LIST_TOO_LONG, Severity::Warning, Place::file(rules), message)
            .fix(Fix::new("shorten the list"))
    };
    install.ini_errors().map(unread).chain(install.overlong_lists().iter().map(too_long)).collect()
}
