use std::collections::BTreeMap;

use callsheet_archive::crystal::{BigfileArchive, Container, DrmArchive};
use callsheet_archive::{Archive, Error, ErrorKind, NameList, Names, Progress};
use callsheet_findings::wording::one_or_count;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use rayon::prelude::*;

use super::{Audit, check_drm};

pub(super) static MISSING_PART: Code = Code {
    name: "missing-part",
    summary: "A bigfile, or one of its numbered parts, is not there.",
    explanation: "\
The index in bigfile.000 gives each member a position in the whole set, and the game opens every
part up to the last that is used when it starts. The size that a part stands for is not stored.
Callsheet takes the one under which the most members fit, which is usually 150 MiB.",
};

pub(super) static DAMAGED_MEMBER: Code = Code {
    name: "damaged-member",
    summary: "A bigfile's member is cut short, or cannot be inflated.",
    explanation: "\
A member is read from one part only, so it is cut short if it runs past the end of that file, even
where the next part has the rest. A compressed member must be one zlib stream that gives exactly
the size in its record. The other members are not affected.",
};

pub(super) static UNSORTED_HASHES: Code = Code {
    name: "unsorted-hashes",
    summary: "A bigfile's hashes do not ascend, so the game's search may miss members.",
    explanation: "\
The game finds a member by bisection over the hashes, as unsigned numbers. Its exact probes are not
known, so the members that the finding lists are those that a plain bisection misses. Any `add` that
changes the bigfile sorts its index.",
};

/// How many of the members are DRMs, and the findings.
pub(super) fn check(
    archive: &BigfileArchive,
    known: &NameList,
    audit: &Audit,
    progress: &dyn Progress,
) -> (usize, Vec<Finding>) {
    let names = archive.confirmed_names(known);
    progress.expect(archive.index().records.iter().map(|record| u64::from(record.size)).sum());
    let inspect = |position: usize| {
        let bytes = archive.contents(position);
        progress.advance(archive.member(position).size.cast_unsigned());
        let (bytes, name) = (bytes?, names.get(archive.member(position).id).unwrap_or_default());
        let is_drm =
            DrmArchive::is_one(&bytes) || Container::by_name(name.as_ref()) == Some(Container::Drm);
        Ok(is_drm.then(|| check_drm(archive.source_of(position, &names, &bytes), &bytes, audit)))
    };
    let results: Vec<Result<_, Error>> =
        (0..archive.count()).into_par_iter().map(inspect).collect();

    let (mut drms, mut inner) = (0, Vec::new());
    // A part that is missing or cut short is one cause, however many members it takes.
    let mut causes: BTreeMap<(String, Option<usize>), (Error, Vec<String>)> = BTreeMap::new();
    for (position, result) in results.into_iter().enumerate() {
        match result {
            Ok(findings) => {
                drms += usize::from(findings.is_some());
                inner.extend(findings.into_iter().flatten());
            }
            Err(error) => {
                let cause = match error.kind() {
                    ErrorKind::MissingPart(part) => (part.clone(), None),
                    kind => (
                        error.place().path.clone(),
                        matches!(kind, ErrorKind::Malformed(_)).then_some(position),
                    ),
                };
                causes
                    .entry(cause)
                    .or_insert((error, Vec::new()))
                    .1
                    .push(names.label(archive.member(position).id));
            }
        }
    }
    let damage = causes.into_values().map(|(error, members)| damage(archive, &error, members));
    (drms, unsorted(archive, &names).into_iter().chain(damage).chain(inner).collect())
}

fn damage(archive: &BigfileArchive, error: &Error, members: Vec<String>) -> Finding {
    let (what, file) = (one_or_count(&members, "member"), &error.place().path);
    let finding = if let ErrorKind::MissingPart(part) = error.kind() {
        let part = archive.source().parent().join(part);
        Finding::new(
            &MISSING_PART,
            Severity::Error,
            Place::file(&part),
            format!("{part} is missing, and it holds {what}"),
        )
    } else {
        let message = match error.kind() {
            ErrorKind::OutOfBounds { size, .. } => {
                format!("{file} ends after {size} bytes, which cuts short {what}")
            }
            cause => format!("{what} in {file} cannot be read: {cause}"),
        };
        let finding = Finding::new(
            &DAMAGED_MEMBER,
            Severity::Error,
            error.place().clone().member(&members[0]),
            message,
        );
        finding.notes(
            matches!(error.kind(), ErrorKind::OutOfBounds { .. })
                .then(|| format!("{}: {}", members[0], error.kind())),
        )
    };
    finding
        .affects(members)
        .fix(Fix::new("put a sound copy of the file back, or install the game again"))
}

fn unsorted(archive: &BigfileArchive, names: &Names) -> Option<Finding> {
    let (index, source) = (archive.index(), archive.source());
    let position = index.records.windows(2).position(|pair| pair[0].id > pair[1].id)? + 1;
    let [before, id] = [position - 1, position].map(|position| index.records[position].id);
    let missed = index.records.iter().filter(|record| index.find(record.id, 0).is_none());
    let place = Place::file(source).member(names.label(id)).offset(4 + 4 * position as u64);
    let message = format!("the hashes in {source} do not ascend: {id} comes after {before}");
    let finding = Finding::new(&UNSORTED_HASHES, Severity::Error, place, message);
    Some(
        finding
            .affects(missed.map(|record| names.label(record.id)))
            .fix(Fix::new("`callsheet add` a file to it, which sorts the index")),
    )
}
