use std::ops::Range;

use callsheet_archive::Archive;
use callsheet_findings::wording::{count, one_or_count};
use callsheet_findings::{Code, Finding, Fix, Severity};

use super::Inspection;
use super::unusable::TRUNCATED_ARCHIVE;

pub(super) static WRONG_DATA_SIZE: Code = Code {
    name: "wrong-data-size",
    summary: "An archive's header gives a false size for its data.",
    explanation:
        "\
The size matters only when the game caches the archive, because that is how much it reads. If it is
too large, caching fails. If it is too small, the members beyond it point outside what was read.
An uncached archive works whatever the size says, and tools that \"protect\" archives rely on that.",
};

pub(super) static MEMBER_OUT_OF_BOUNDS: Code = Code {
    name: "member-out-of-bounds",
    summary: "An index entry points outside its archive's data.",
    explanation: "\
The entry starts before the data or runs past the end of the file, so the game reads the wrong
bytes or too few. The other members are not affected. It is only a warning if the one such entry is
the name database's, which the game never reads and \"protection\" often overwrites.

`callsheet repair` drops the entries and keeps their bytes. The game then gets those files from the
next archive that has them.",
};

pub(super) fn check(it: &Inspection) -> Vec<Finding> {
    let (index, size) = (it.archive.index(), it.archive.size());
    let outside = |bounds: Range<u64>| -> Vec<usize> {
        let is_outside =
            |&position: &usize| it.archive.member(position).range_within(bounds.clone()).is_none();
        (0..it.archive.count()).filter(is_outside).collect()
    };
    let lost = outside(index.data_start()..size);
    let stated_end = index.data_start().saturating_add_signed(index.data_size().into());
    let beyond_stated = outside(index.data_start()..stated_end.min(size)).len() - lost.len();

    // Members that would fit if the file were as long as its header says have one cause.
    if stated_end > size && outside(index.data_start()..stated_end).len() < lost.len() {
        return vec![truncated(it, &lost, stated_end)];
    }
    let is_size_wrong = it.archive.data_range().is_err() || beyond_stated > 0;
    let size_finding = is_size_wrong.then(|| wrong_size(it, beyond_stated));
    lost.first()
        .map(|&first| out_of_bounds(it, first, &lost))
        .into_iter()
        .chain(size_finding)
        .collect()
}

fn truncated(it: &Inspection, lost: &[usize], stated_end: u64) -> Finding {
    let (size, labels) = (it.archive.size(), it.labels(lost));
    let message = format!(
        "{} is truncated: it ends {} early, and loses {}",
        it.source(),
        count(stated_end - size, "byte"),
        one_or_count(&labels, "member")
    );
    let is_cached = it.is_cached() == Some(true);
    let severity = if is_cached { Severity::Error } else { it.severity_of_losing(lost) };
    Finding::new(&TRUNCATED_ARCHIVE, severity, it.place().offset(size), message)
        .affects(labels)
        .notes(is_cached.then(|| it.caching_consequence()))
        .fix(Fix::new(
            "replace it with a whole copy; `callsheet extract --partial` saves what is left",
        ))
}

fn out_of_bounds(it: &Inspection, first: usize, lost: &[usize]) -> Finding {
    let (member, labels) = (it.archive.member(first), it.labels(lost));
    let message = format!(
        "the index of {} puts {} outside its data",
        it.source(),
        one_or_count(&labels, "member")
    );
    let note = format!(
        "{} is given bytes {} to {}, and the data is bytes {} to {}",
        labels[0],
        member.offset,
        member.offset + member.size,
        it.archive.index().data_start(),
        it.archive.size()
    );
    Finding::new(&MEMBER_OUT_OF_BOUNDS, it.severity_of_losing(lost), it.entry(first), message)
        .affects(labels)
        .note(note)
        .fix(it.repair("replace the archive with a good copy, or drop those entries"))
}

fn wrong_size(it: &Inspection, beyond_stated: usize) -> Finding {
    let index = it.archive.index();
    let actual = it.archive.size() - index.data_start();
    let message = format!(
        "the header of {} states {} bytes of data, and {actual} follow the index",
        it.source(),
        index.data_size()
    );
    let severity = match it.is_cached() {
        Some(true) => Severity::Error,
        None => Severity::Warning,
        Some(false) => Severity::Note,
    };
    let note = if it.archive.data_range().is_ok() && it.is_cached() != Some(false) {
        format!(
            "once it is cached, the game reads stray memory for {}",
            count(beyond_stated, "member")
        )
    } else {
        it.caching_consequence()
    };
    Finding::new(&WRONG_DATA_SIZE, severity, it.place().offset(index.data_size_offset()), message)
        .note(note)
        .fix(it.repair("correct the size"))
}
