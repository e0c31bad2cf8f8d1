use callsheet_archive::Archive;
use callsheet_findings::wording::one_or_count;
use callsheet_findings::{Code, Finding, Severity};
use callsheet_formats::Id;
use foldhash::HashMap;

use super::Inspection;

pub(super) static UNREACHABLE_MEMBER: Code = Code {
    name: "unreachable-member",
    summary: "An index is not sorted, so the game's search misses members.",
    explanation: "\
The game finds a member by binary search, and expects the ids in ascending order as signed 32-bit
numbers. Some tools sort them unsigned, or not at all. Other tools still list every member, but the
game goes on to the next archive. Callsheet makes the same probes as the game, so it names exactly
the members that are missed. It is only a warning if the name database is the only one.

Sorting the index changes what the game sees: members that it never used start to override others.",
};

pub(super) static COLLIDING_MEMBERS: Code = Code {
    name: "colliding-members",
    summary: "Several entries of one index have the same id.",
    explanation: "\
The game finds only one of them. If two different names hash to the id, one of those files gets the
other's bytes, which is an error; rename it. Otherwise a file was added twice, or the entry is a
decoy, which is a warning. `callsheet extract` writes each further copy as ID~POSITION.",
};

pub(super) fn check(it: &Inspection) -> Vec<Finding> {
    let ids = it.archive.index().entries().iter().map(|entry| entry.id);
    if it.archive.is_sorted() {
        return Vec::new();
    }
    let mut copies: HashMap<Id, usize> = HashMap::default();
    let (mut missed, mut repeated) = (Vec::new(), Vec::new());
    for (position, id) in ids.clone().enumerate() {
        let seen = copies.entry(id).and_modify(|seen| *seen += 1).or_insert(1);
        missed.extend((*seen == 1 && it.archive.find(id).is_none()).then_some(position));
        repeated.extend((*seen == 2).then_some(position));
    }
    let unreachable = missed.first().map(|&first| {
        let labels = it.labels(&missed);
        let message = format!(
            "the game cannot find {} in {}, whose index is not sorted",
            one_or_count(&labels, "member"),
            it.source()
        );
        Finding::new(&UNREACHABLE_MEMBER, it.severity_of_losing(&missed), it.entry(first), message)
            .affects(labels)
            .notes(ids.is_sorted().then_some(
                "the ids are sorted as unsigned numbers, and the game compares them as signed",
            ))
            .fix(it.repair("sort the index"))
    });
    unreachable
        .into_iter()
        .chain(repeated.first().map(|&first| colliding(it, first, &repeated)))
        .collect()
}

fn colliding(it: &Inspection, first: usize, repeated: &[usize]) -> Finding {
    let labels = it.labels(repeated);
    let mut rivals = Vec::new();
    if let Some(hash) = it.archive.hash() {
        let _ = it.archive.visit_listed_names(|name| {
            let id = hash.id(name);
            let own =
                it.names().get(id).filter(|own| name.is_ascii() && !own.eq_ignore_ascii_case(name));
            rivals.extend(own.map(|own| format!("{own} and {name} both have the id {id}")));
        });
    }
    let (severity, advice) = if rivals.is_empty() {
        (Severity::Warning, "keep only the copy that the game finds")
    } else {
        (
            Severity::Error,
            "pack one of each pair under another name, or keep only the copy that the game finds",
        )
    };
    let message = format!(
        "{} has more than one entry for {}; the game finds only one",
        it.source(),
        one_or_count(&labels, "id")
    );
    Finding::new(&COLLIDING_MEMBERS, severity, it.entry(first), message)
        .affects(labels)
        .notes(rivals.into_iter().take(4))
        .fix(it.repair(advice))
}
