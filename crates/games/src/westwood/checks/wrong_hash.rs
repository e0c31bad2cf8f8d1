use std::cell::LazyCell;

use callsheet_archive::Archive;
use callsheet_archive::mix::{MixArchive, NameHash};
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::Id;
use callsheet_formats::westwood::mix::database::LOCAL_NAME;
use foldhash::HashSet;

use super::Inspection;
use crate::westwood::survey::Survey;
use crate::westwood::{Install, as_mix};

pub(super) static WRONG_HASH: Code = Code {
    name: "wrong-hash",
    summary: "An archive was packed for a game that hashes names differently.",
    explanation: "\
Tiberian Dawn and Red Alert use one name hash, and every later game another. Nothing in the header
says which, so the game mounts the archive and finds none of its members. It usually comes from a
packer that was left on its default game. Extract the archive, and pack it again with `--profile`.
An id cannot be converted, so every member needs its name first: give `--names` if some have none.",
};

/// For an archive on its own, against the profile that was given.
pub(super) fn check(it: &Inspection) -> Vec<Finding> {
    let (None, Some(expected)) = (it.mount, it.archive.hash()) else { return Vec::new() };
    match it.archive.detect_hash(it.known) {
        Ok(Some(found)) if found != expected => vec![describe(it.archive, found, expected)],
        _ => Vec::new(),
    }
}

/// For a game's archives. One without a name database is tried with every name that the game has.
pub(super) fn check_game(install: &Install, survey: &Survey) -> Vec<Finding> {
    let Some(other) = NameHash::ALL.into_iter().find(|&hash| hash != install.hash) else {
        return Vec::new();
    };
    let ids = LazyCell::new(|| {
        let mut ids: [HashSet<Id>; 2] = Default::default();
        let mut learn = |name: &str| {
            ids[0].insert(install.hash.id(name));
            ids[1].insert(other.id(name));
        };
        install.visit_claims(|name, _| learn(name));
        install.known.for_hash(other).for_each(learn);
        ids
    });
    let is_mispacked = |archive: &&MixArchive| {
        let has_database = |hash: NameHash| archive.scan(hash.id(LOCAL_NAME)).is_some();
        let hits = |ids: &HashSet<Id>| {
            archive.index().entries().iter().filter(|entry| ids.contains(&entry.id)).count()
        };
        // Among many ids, a hit or two may be chance.
        let enough = archive.count().div_ceil(20);
        !has_database(install.hash)
            && archive.count() > 0
            && hits(&ids[0]) == 0
            && (has_database(other) || hits(&ids[1]) >= enough)
    };
    let archives = survey.mounts.iter().filter_map(|mount| as_mix(mount));
    archives.filter(is_mispacked).map(|archive| describe(archive, other, install.hash)).collect()
}

fn describe(archive: &MixArchive, found: NameHash, expected: NameHash) -> Finding {
    let source = archive.source();
    let message =
        format!("{source} uses the {found} name hash, and this game uses the {expected} one");
    Finding::new(&WRONG_HASH, Severity::Error, Place::file(source), message)
        .note("the game finds none of its members")
        .fix(Fix::new(
            "extract it, with --names until every member has its name, and pack it again",
        ))
}
