use callsheet_findings::{Code, Finding, Fix, Place, Severity};

use crate::common_codes::malformed;
use crate::sphinx::Hashcodes;
use crate::sphinx::scan::Scan;

pub(super) static TOO_MANY_SUBMAPS: Code = Code {
    name: "too-many-submaps",
    summary: "A map has more submaps than the game's 128.",
    explanation: "Join some of them, or divide the level in two.",
};

pub(super) static UNREAD_VERSION: Code = Code {
    name: "unread-version",
    summary: "An EDB is of another version than Sphinx's, so only its header is read.",
    explanation: "\
Sphinx's files are version 182. Other EngineX games, the Sphinx demo and the 64-bit PC layout differ
after the header, so nothing that such a file holds or uses is checked.",
};

pub(super) fn check(hashcodes: &Hashcodes, scan: &Scan) -> Vec<Finding> {
    let broken = scan
        .broken
        .iter()
        .skip(1)
        .map(|&id| format!("{} cannot be read either", hashcodes.label(id)));
    let mut findings =
        Vec::from_iter(scan.error.as_ref().map(|error| malformed(error).notes(broken)));
    if let Some(cause) = scan.header.and_then(|header| header.why_unread()) {
        let finding = Finding::new(
            &UNREAD_VERSION,
            Severity::Warning,
            Place::file(&scan.source).offset(8),
            format!("{}: {cause}", scan.source),
        );
        findings.push(
            finding.fix(Fix::new("if it is meant for Sphinx, export it with Sphinx's editor")),
        );
    }
    let level = scan.header.filter(|_| !scan.maps.is_empty());
    let limit = level.and_then(|level| hashcodes.max_submaps(level.id)).unwrap_or(usize::MAX);
    for (map, submaps) in scan.maps.iter().filter(|(_, submaps)| *submaps > limit) {
        let message = format!(
            "{} has a map of {submaps} submaps, and at most {limit} are allowed",
            scan.source
        );
        let place =
            Place::file(&scan.source).member(hashcodes.label(map.id)).offset(map.address.into());
        findings.push(
            Finding::new(&TOO_MANY_SUBMAPS, Severity::Error, place, message)
                .fix(Fix::new("join some of them")),
        );
    }
    findings
}
