use callsheet_archive::crystal::DrmArchive;
use callsheet_archive::{Archive, Blob, Error, ErrorKind, Source};
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::crystal::drm::Layout;
use callsheet_formats::crystal::level;
use callsheet_formats::{ByteOrder, Id};

use super::{Audit, Setting, level_name};
use crate::common_codes::malformed;

pub(super) static BAD_RELOCATION: Code = Code {
    name: "bad-relocation",
    summary: "A relocation in a DRM is out of range.",
    explanation: "\
The game turns offsets into pointers when it loads a DRM. This relocation names a place outside its
own section, or a section that does not exist, or makes a pointer beyond the end of its target. The
game would write to, or later read from, memory that is not the file's. In a wrapped DRM, the
offset counts from the start of the unwrapped bytes.",
};

pub(super) static UNUSUAL_LEVEL: Code = Code {
    name: "unusual-level",
    summary: "A level is laid out otherwise than those that are known.",
    explanation: "\
The levels of Legend and Anniversary have the version 0x04C204BB, end with their last section, and
give the event module a section of its own, without relocations. In Soul Reaver 1, the place of the
events is known from one build only. The level may be damaged, or of another build, so this is a
warning.",
};

pub(crate) fn check_drm(source: Source, bytes: &Blob, audit: &Audit) -> Vec<Finding> {
    let drm = match DrmArchive::open(source, bytes) {
        Ok(drm) => drm,
        Err(error) => return vec![malformed(&error)],
    };
    let whole =
        drm.table().sections.partition_point(|section| section.range().end <= drm.bytes().size());
    let mut findings: Vec<Finding> =
        (0..whole).filter_map(|position| relocations(&drm, position)).collect();
    if whole < drm.count() {
        let (size, end) = (drm.bytes().size(), drm.table().end());
        let cause = format!(
            "it is cut short in section {whole}: it has {size} bytes, and its sections need {end}"
        );
        let error = Error::new(Place::file(drm.source()).offset(size), ErrorKind::Unusable(cause));
        findings.push(
            malformed(&error)
                .affects((whole..drm.count()).filter_map(|position| drm.path(position))),
        );
    }
    // Whatever else is wrong would only be said again by the level.
    if findings.is_empty() {
        let faults = drm.level().into_iter().flat_map(|level| &level.faults);
        findings
            .extend(faults.map(|fault| malformed(&Error::malformed(drm.source(), fault.clone()))));
        findings.extend(
            oddities(&drm).into_iter().map(|what| unusual(Place::file(drm.source()), &what)),
        );
        findings.extend(module(&drm, audit).into_iter().flatten());
    }
    findings
}

fn module(drm: &DrmArchive, audit: &Audit) -> Option<Vec<Finding>> {
    let position = drm.module()?;
    let place = Place::file(drm.source()).member(drm.path(position)?);
    let name = drm.level().map_or_else(|| level_name(drm.source()), |level| &level.name);
    Some(match drm.contents(position).and_then(Blob::into_bytes) {
        Ok(bytes) => audit.module(&place, name, &bytes, setting(drm)),
        Err(error) => vec![malformed(&error)],
    })
}

pub(in crate::crystal) fn unusual(place: Place, what: &str) -> Finding {
    let message = format!("in {}, {what}", place.path);
    Finding::new(&UNUSUAL_LEVEL, Severity::Warning, place, message)
        .fix(Fix::new("compare it with the game's own copy"))
}

fn relocations(drm: &DrmArchive, position: usize) -> Option<Finding> {
    let (first, total) = match drm.table().bad_relocations(drm.bytes(), position) {
        Ok(found) => found?,
        Err(cause) => return Some(malformed(&Error::malformed(drm.source(), cause))),
    };
    let place = Place::file(drm.source()).member(drm.path(position)?).offset(first.offset);
    let message = format!("in section {position} of {}, {first}", drm.source());
    let others =
        (total > 1).then(|| format!("the section has {} out of range", count(total, "relocation")));
    Some(
        Finding::new(&BAD_RELOCATION, Severity::Error, place, message)
            .notes(others)
            .fix(Fix::new("put a sound copy of the file back, or export it again")),
    )
}

fn oddities(drm: &DrmArchive) -> Vec<String> {
    let table = drm.table();
    let Some(level) = drm.level().filter(|_| table.layout != Layout::SoulReaver2) else {
        return Vec::new();
    };
    let (mut found, extra) = (Vec::new(), drm.bytes().size().saturating_sub(table.end()));
    if level.version != level::VERSION {
        found.push(format!(
            "the level's version is {:#}, not {:#}",
            Id(level.version),
            Id(level::VERSION)
        ));
    }
    if extra > 0 {
        found.push(format!("the last section is followed by {}", count(extra, "byte")));
    }
    if let Some(module) = level.module
        && (module.offset != 0 || table.sections[module.section].relocation_count != 0)
    {
        found.push(format!(
            "the event module, at offset {} of section {}, does not have it to itself",
            module.offset, module.section
        ));
    }
    found
}

pub(super) fn setting(drm: &DrmArchive) -> Setting {
    let layout = drm.table().layout;
    let is_known = layout != Layout::SoulReaver2 && layout.order() == ByteOrder::Little;
    if is_known { Setting::Level } else { Setting::Unknown }
}
