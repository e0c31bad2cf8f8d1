use callsheet_archive::NameList;
use callsheet_findings::{Code, Finding, Fix, Severity};

use super::Inspection;

pub(super) static WRONG_HASH: Code = Code {
    name: "wrong-hash",
    summary: "An archive was packed for a game that hashes names differently.",
    explanation: "\
Tiberian Dawn and Red Alert use one name hash, and every later game another. Nothing in the header
says which, so the game mounts the archive and finds none of its members. It usually comes from a
packer that was left on its default game. Extract the archive, and pack it again with `--profile`.",
};

pub(super) fn check(it: &Inspection) -> Vec<Finding> {
    // Trying a long list costs time, and only a mod's archive is likely to be mispacked.
    let none = NameList::default();
    let known = if it.mount.is_none_or(|mount| mount.group().for_mods) { it.known } else { &none };
    let (Some(expected), Ok(Some(found))) = (it.archive.hash(), it.archive.detect_hash(known))
    else {
        return Vec::new();
    };
    // A tool may have added its own database to another game's archive.
    if found == expected || it.names().count() > 0 {
        return Vec::new();
    }
    let message = format!(
        "{} was packed with the {found} name hash, and this game uses the {expected} one",
        it.source()
    );
    let finding = Finding::new(&WRONG_HASH, Severity::Error, it.place(), message)
        .note("the game finds none of its members")
        .fix(Fix::new("`callsheet extract` it, and `callsheet pack` the files again with this game's --profile"));
    vec![finding]
}
