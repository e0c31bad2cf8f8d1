//! One archive under examination, and the check of a file on its own.

use std::cell::OnceCell;

use callsheet_archive::mix::{MixArchive, NameHash};
use callsheet_archive::{
    Archive, Blob, Location, MAX_DEPTH, NameList, Names, Opener, Progress, Source,
};
use callsheet_findings::wording::count;
use callsheet_findings::{Command, Finding, Fix, Place, Severity};
use callsheet_formats::westwood::mix::database::LOCAL_NAME;
use callsheet_mount::Mount;

use super::{ARCHIVE_CHECKS, unusable};
use crate::Result;
use crate::westwood::{Install, as_mix};

pub(super) struct Inspection<'a> {
    pub(super) archive: &'a MixArchive,
    /// How the game mounts it, unless it is checked on its own.
    pub(super) mount: Option<&'a Mount>,
    pub(super) known: &'a NameList,
    pub(super) progress: &'a dyn Progress,
    names: OnceCell<Names>,
}

impl<'a> Inspection<'a> {
    pub(super) fn mounted(
        install: &'a Install,
        mount: &'a Mount,
        progress: &'a dyn Progress,
    ) -> Option<Self> {
        Some(Self {
            archive: as_mix(mount)?,
            mount: Some(mount),
            known: &install.known,
            progress,
            names: OnceCell::new(),
        })
    }

    pub(super) fn run(&self) -> Vec<Finding> {
        ARCHIVE_CHECKS.iter().flat_map(|check| check(self)).collect()
    }

    pub(super) fn source(&self) -> &Source {
        self.archive.source()
    }

    pub(super) fn place(&self) -> Place {
        Place::file(self.source())
    }

    /// A member's entry in the index.
    pub(super) fn entry(&self, position: usize) -> Place {
        self.place()
            .member(self.label(position))
            .offset(self.archive.index().entry_offset(position))
    }

    /// Names only make a finding easier to read, so a failure to read them is not one itself.
    pub(super) fn names(&self) -> &Names {
        self.names.get_or_init(|| self.archive.names(self.known).unwrap_or_default())
    }

    pub(super) fn label(&self, position: usize) -> String {
        self.names().label(self.archive.member(position).id)
    }

    pub(super) fn labels(&self, positions: &[usize]) -> Vec<String> {
        positions.iter().map(|&position| self.label(position)).collect()
    }

    /// Losing members is an error, unless all that is lost is the database, which no game reads.
    pub(super) fn severity_of_losing(&self, positions: &[usize]) -> Severity {
        let database = NameHash::ALL.map(|hash| hash.id(LOCAL_NAME));
        let is_harmless =
            positions.iter().all(|&at| database.contains(&self.archive.member(at).id));
        if is_harmless { Severity::Warning } else { Severity::Error }
    }

    /// Whether the game caches the archive. On its own, there is no telling.
    pub(super) fn is_cached(&self) -> Option<bool> {
        self.mount.map(Mount::wants_caching)
    }

    /// What follows when the game cannot cache the archive.
    pub(super) fn caching_consequence(&self) -> String {
        const UNKNOWN: &str =
            "a game that caches this archive fails to; one that does not never notices";
        const SILENT: &str = "the game leaves it uncached without a word, and its shapes, fonts and palettes are not found";
        let Some(mount) = self.mount else { return UNKNOWN.into() };
        let is_fatal = mount.is_required() && mount.group().must_cache;
        match &mount.group().on_failure {
            _ if !mount.wants_caching() => "the game does not cache it, so it never notices".into(),
            Some(failure) if is_fatal => {
                format!("it is required and cannot be cached, so {failure}")
            }
            _ => SILENT.into(),
        }
    }

    pub(super) fn repair(&self, advice: &str) -> Fix {
        Fix::new(advice).run(Command::new("callsheet repair").path(self.source()).arg("--force"))
    }
}

/// What was checked, in words, and the findings.
pub(crate) fn check_file(
    location: &Location,
    opener: &Opener,
    progress: &dyn Progress,
) -> Result<(String, Vec<Finding>)> {
    let (source, bytes) = (location.full_source(), opener.file(location)?);
    if !MixArchive::is_archive_name(source.name()) {
        // What is wrong with a file that only might be an archive is no finding.
        opener.mix(location)?;
    }
    let mut walk = Walk { opener, progress, archives: 0, findings: Vec::new() };
    walk.visit(&source, bytes, location.members.len() + 1);
    Ok((count(walk.archives, "archive"), walk.findings))
}

/// Goes through an archive and those inside it.
struct Walk<'a> {
    opener: &'a Opener,
    progress: &'a dyn Progress,
    archives: usize,
    findings: Vec<Finding>,
}

impl Walk<'_> {
    fn visit(&mut self, source: &Source, bytes: Blob, depth: usize) {
        self.archives += 1;
        let (known, progress) = (&self.opener.known, self.progress);
        let archive = match MixArchive::open(source.clone(), bytes, self.opener.hash, known) {
            Ok(_) if depth > MAX_DEPTH => Err(callsheet_archive::Error::new(
                Place::file(source),
                callsheet_archive::ErrorKind::TooDeep,
            )),
            opened => opened,
        };
        let archive = match archive {
            Ok(archive) => archive,
            Err(error) => {
                return self
                    .findings
                    .extend(unusable::of_archives(&[(source, &error)], Vec::new()));
            }
        };
        let inspection =
            Inspection { archive: &archive, mount: None, known, progress, names: OnceCell::new() };
        self.findings.extend(inspection.run());

        let mut positions: Vec<usize> = (0..archive.count()).collect();
        positions.sort_by_key(|&position| archive.member(position).offset);
        // No byte is visited twice at one depth, however the entries overlap.
        let mut unvisited = archive.index().data_start()..archive.size();
        for position in positions {
            let member = archive.member(position);
            let name =
                inspection.names().get(member.id).filter(|name| MixArchive::is_archive_name(name));
            if let (Some(name), Some(range)) = (name, member.range_within(unvisited.clone())) {
                unvisited.start = range.end;
                self.visit(&source.join(name), archive.remains(position), depth + 1);
            }
        }
    }
}
