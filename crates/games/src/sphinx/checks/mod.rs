//! Everything that can be wrong with a Sphinx game or mod. Each file holds one check with its codes.

pub(super) mod boot;
mod defines;
mod edb;
mod hardcoded;
pub(super) mod levels;
mod listing;
mod references;

use callsheet_archive::filelist::FilelistArchive;
use callsheet_archive::{Archive, Blob, ErrorKind, Source};
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding};
use callsheet_formats::Id;
use callsheet_formats::enginex::defines::Header;
use callsheet_formats::text::WINDOWS_1252;
use foldhash::HashMap;
use rayon::prelude::*;

pub(super) use hardcoded::of_trace;
pub(super) use listing::{stale, while_mounting};

use super::files::{Listed, lists};
use super::scan::Scan;
use super::{Hashcodes, Running};
use crate::common_codes::malformed;

pub(crate) static CODES: [&Code; 14] = [
    &listing::ABSENT_FILES,
    &listing::STALE_ENTRY,
    &listing::UNLISTED_FILE,
    &hardcoded::MISSING_HARDCODED,
    &boot::BOOT_CHAIN,
    &levels::NO_LEVEL_DATA,
    &levels::WRONG_PRELOAD,
    &levels::PANIC_LOAD,
    &references::MISSING_OBJECT,
    &references::UNLISTED_REFERENCE,
    &edb::TOO_MANY_SUBMAPS,
    &edb::UNREAD_VERSION,
    &defines::MISTYPED_DEFINE,
    &defines::CONFLICTING_DEFINE,
];

/// Every EDB that the game can load, by hashcode.
pub(super) struct Scans<'a> {
    pub(super) all: &'a [(Listed<'a>, Scan)],
    by_id: HashMap<Id, &'a Scan>,
}

impl Scans<'_> {
    fn get(&self, id: Id) -> Option<&Scan> {
        self.by_id.get(&id).copied()
    }
}

/// `None` for a file that is listed, but is not there.
pub(super) fn if_present(
    contents: callsheet_archive::Result<Blob>,
) -> Option<callsheet_archive::Result<Blob>> {
    Some(contents).filter(|contents| {
        !contents.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound))
    })
}

fn scan<'a>(
    hashcodes: &Hashcodes,
    entries: impl Iterator<Item = Listed<'a>>,
) -> Vec<(Listed<'a>, Scan)> {
    let edbs: Vec<Listed> = entries.filter(|listed| listed.entry().version != 0).collect();
    edbs.into_par_iter().filter_map(|listed| Some((listed, listed.scan(hashcodes)?))).collect()
}

/// The EDBs that are there, and that no earlier list overrides.
pub(super) fn scan_all(game: &Running) -> Vec<(Listed<'_>, Scan)> {
    let wins = |listed: &Listed| {
        Listed::find(&game.stack, listed.entry().id)
            .is_some_and(|first| std::ptr::eq(first.list, listed.list))
    };
    scan(&game.hashcodes, lists(&game.stack).flat_map(Listed::all_of).filter(wins))
}

impl Running {
    /// With a mod over the game, what is wrong with the game alone is not the modder's concern.
    fn is_concern(&self, file: Id) -> bool {
        !self.has_mod || lists(&self.stack).next().is_some_and(|list| list.find(file).is_some())
    }
}

pub(super) fn check_game(game: &Running) -> (String, Vec<Finding>) {
    let all = scan_all(game);
    let scans = Scans {
        all: &all,
        by_id: all.iter().map(|(listed, scan)| (listed.entry().id, scan)).collect(),
    };
    let mut findings = while_mounting(game);
    findings.extend(boot::check(game));
    findings.extend(hardcoded::check(game, &scans));
    for list in lists(&game.stack) {
        findings.extend(listing::check(list, &all, game.stack.installation().is_partial()));
    }
    let concerns = all.iter().filter(|(listed, _)| game.is_concern(listed.entry().id));
    findings.extend(concerns.flat_map(|(_, scan)| edb::check(&game.hashcodes, scan)));
    findings.extend(references::check(game, &scans));
    findings.extend(levels::check(game, &scans));
    findings.extend(
        game.hashcodes.headers.iter().flat_map(|(source, header)| defines::check(source, header)),
    );
    (
        format!(
            "{} and {}",
            count(all.len(), "EDB"),
            count(game.hashcodes.headers.len(), "header")
        ),
        findings,
    )
}

pub(crate) fn check_edb(hashcodes: &Hashcodes, source: &Source, bytes: &Blob) -> Vec<Finding> {
    edb::check(hashcodes, &Scan::new(hashcodes, source.clone(), bytes))
}

pub(crate) fn check_list(
    hashcodes: &Hashcodes,
    list: callsheet_archive::Result<FilelistArchive>,
) -> (String, Vec<Finding>) {
    let list = match list {
        Ok(list) => list,
        Err(error) => return ("1 file".into(), vec![malformed(&error)]),
    };
    let all = scan(hashcodes, Listed::all_of(&list));
    let mut findings = listing::check(&list, &all, true);
    findings.extend(all.iter().flat_map(|(_, scan)| edb::check(hashcodes, scan)));
    (count(all.len(), "EDB"), findings)
}

pub(crate) fn check_header(source: &Source, bytes: &Blob) -> crate::Result<Vec<Finding>> {
    Ok(defines::check(source, &Header::parse(&bytes.to_text(WINDOWS_1252)?)))
}
