use callsheet_archive::Archive;
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Fix, Severity};

use super::Inspection;

pub(super) static OVERLAPPING_MEMBERS: Code = Code {
    name: "overlapping-members",
    summary: "Members of one archive share bytes.",
    explanation: "\
The game does not mind, but when one member runs into another, an offset or a size is usually wrong
and one of the files is damaged. That is a warning. Members with exactly the same range are how some
packers store identical files once, so that is only a note.",
};

pub(super) fn check(it: &Inspection) -> Vec<Finding> {
    let data = it.archive.index().data_start()..it.archive.size();
    let range = |position| {
        let range = it
            .archive
            .member(position)
            .range_within(data.clone())
            .filter(|range| !range.is_empty())?;
        Some((range.start, range.end, position))
    };
    let mut ranges: Vec<_> = (0..it.archive.count()).filter_map(range).collect();
    ranges.sort_unstable();

    // Each pair is a member and the earlier one that reaches furthest.
    let (mut partial, mut same) = (Vec::new(), Vec::new());
    let mut furthest = (0, 0, 0);
    for (start, end, position) in ranges {
        if (start, end) == (furthest.0, furthest.1) {
            same.push([furthest.2, position]);
        } else if start < furthest.1 {
            partial.push([furthest.2, position]);
        }
        if end > furthest.1 {
            furthest = (start, end, position);
        }
    }
    // Entries with one id are the order check's to report.
    same.retain(|pair| it.archive.member(pair[0]).id != it.archive.member(pair[1]).id);
    let (pairs, severity, relation, advice) = if partial.is_empty() {
        (same, Severity::Note, "have the same bytes", "nothing, if they are meant to be identical")
    } else {
        (
            partial,
            Severity::Warning,
            "overlap",
            "check those files, and `callsheet add` good copies of any that are damaged",
        )
    };
    let Some(&[first, second]) = pairs.first() else { return Vec::new() };
    let mut positions = pairs.concat();
    positions.sort_unstable();
    positions.dedup();
    let who = match positions.len() {
        2 => format!("{} and {}", it.label(first), it.label(second)),
        many => count(many, "member"),
    };
    let finding = Finding::new(
        &OVERLAPPING_MEMBERS,
        severity,
        it.entry(second),
        format!("{who} {relation} in {}", it.source()),
    );
    vec![finding.affects(it.labels(&positions)).fix(Fix::new(advice))]
}
