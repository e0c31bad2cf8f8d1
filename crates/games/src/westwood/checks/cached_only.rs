use std::collections::BTreeMap;

use callsheet_archive::Source;
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Place, Severity};
use callsheet_formats::Id;
use callsheet_mount::{Found, LooseFile, Mount, Remount, Stack};
use foldhash::HashMap;

use super::as_mix;
use crate::westwood::Install;
use crate::westwood::reads::Basis;
use crate::westwood::remedy::Misplaced;
use crate::westwood::survey::Survey;

pub(super) static UNCACHED_FILE: Code = Code {
    name: "uncached-file",
    summary: "A file that is read only from cached archives is found first in an uncached one.",
    explanation: "\
The game reads most shapes, its fonts, its palettes and the mouse cursor straight from the memory of
a cached archive. It takes the first archive that has the name, and if that one is not cached it
treats the file as missing. It does not go on to a cached copy. So a shape in PATCH.MIX or an EXPAND
archive is invisible, and it hides the stock shape too.

Put such files in PCACHE.MIX or an ECACHE archive, and nowhere earlier. A shape whose art section
has `DemandLoad=yes` is opened by name instead, and may be anywhere.

It is an error when the engine or an INI file shows how the file is read, and the file is in a mod's
archive or hides a cached copy. When only its extension suggests it, it is a warning, unless it hides
a cached copy and the game has no art file that could mark it `DemandLoad`.",
};

pub(super) static LOOSE_FILE_IGNORED: Code = Code {
    name: "loose-file-ignored",
    summary: "A loose file is of a kind that is read only from cached archives.",
    explanation: "\
A loose file normally overrides every archive. But for most shapes, the fonts, the palettes and the
mouse cursor, the game never looks on disk. Put them in PCACHE.MIX or an ECACHE archive. A shape
whose art section has `DemandLoad=yes` may be loose.

It is an error when the engine or an INI file shows how the file is read and no cached archive has
it. It is a warning when the game gets a different copy instead, or when only the extension
suggests it. A loose file that equals the cached copy is not reported.",
};

/// A file that may be read only from cached archives, and has a copy that is not in one.
struct Suspect<'a> {
    name: String,
    basis: Basis<'a>,
    /// Every archive that ever holds it, with the position there. Startup archives come first.
    holders: Vec<(&'a Mount, usize)>,
}

/// One file's part in a finding.
struct Case<'a> {
    severity: Severity,
    basis: Basis<'a>,
    file: Misplaced<'a>,
}

pub(super) fn check(install: &Install, survey: &Survey) -> Vec<Finding> {
    let suspects = suspects(install, survey);
    let mut uncached: BTreeMap<&Source, (&Mount, Vec<Case>)> = BTreeMap::new();
    let loose_files: Vec<_> = suspects
        .iter()
        .map(|suspect| install.menus.installation().loose().first(&suspect.name))
        .collect();
    let mut loose: BTreeMap<(Source, bool), Vec<Case>> = BTreeMap::new();
    for (suspect, file) in suspects.iter().zip(&loose_files) {
        for (culprit, case) in uncached_cases(install, survey, suspect) {
            uncached.entry(culprit.source()).or_insert((culprit, Vec::new())).1.push(case);
        }
        if let Some((file, case)) =
            file.as_ref().and_then(|file| Some((file, loose_case(install, suspect, file)?)))
        {
            loose
                .entry((file.source.parent(), case.file.cached_copy.is_some()))
                .or_default()
                .push(case);
        }
    }
    let uncached =
        uncached.into_values().map(|(culprit, cases)| describe_uncached(install, culprit, cases));
    uncached
        .chain(
            loose.into_iter().map(|((folder, _), cases)| describe_loose(install, &folder, cases)),
        )
        .collect()
}

/// In order of name.
fn suspects<'a>(install: &'a Install, survey: &'a Survey) -> Vec<Suspect<'a>> {
    let loose = install.menus.installation().loose().all();
    let loose_names = || loose.iter().map(|copies| copies[0].source.name());
    let members = |mount: &'a Mount| {
        (0..mount.archive().count()).map(move |at| (mount.archive().member(at).id, at))
    };
    let uncached = survey.mounts.iter().filter(|mount| !mount.wants_caching());
    let mut exposed: HashMap<Id, Option<usize>> = HashMap::default();
    exposed.reserve(uncached.clone().map(|mount| mount.archive().count()).sum());
    exposed.extend(uncached.flat_map(|mount| members(mount)).map(|(id, _)| (id, None)));
    exposed.extend(loose_names().map(|name| (install.hash.id(name), None)));

    let mut suspects: Vec<Suspect> = Vec::new();
    let mut claim = |name: &str, basis: Basis<'a>| {
        let Some(slot) =
            (basis != Basis::Ordinary).then(|| exposed.get_mut(&install.hash.id(name))).flatten()
        else {
            return;
        };
        let known = *slot.get_or_insert_with(|| {
            suspects.push(Suspect { name: name.to_lowercase(), basis, holders: Vec::new() });
            suspects.len() - 1
        });
        suspects[known].basis = suspects[known].basis.or(basis);
    };
    install.visit_claims(&mut claim);
    let mut by_extension = |name: &str| claim(name, install.basis_by_extension(name));
    loose_names().for_each(&mut by_extension);
    install.known.for_hash(install.hash).for_each(&mut by_extension);
    for archive in survey.mounts.iter().filter_map(|mount| as_mix(mount)) {
        // An archive that cannot be read is reported by its own check.
        let _ = archive.visit_listed_names(&mut by_extension);
    }

    for mount in if suspects.is_empty() { &[][..] } else { &survey.mounts } {
        for (id, position) in members(mount) {
            if let Some(&Some(known)) = exposed
                .get(&id)
                .filter(|slot| slot.is_some() && mount.archive().is_reachable(position))
            {
                suspects[known].holders.push((mount, position));
            }
        }
    }
    suspects.retain(|suspect| suspect.basis.may_be_cached());
    suspects.sort_unstable_by(|suspect, other| suspect.name.cmp(&other.name));
    suspects
}

/// The uncached archives in which some situation finds the file before any cached copy.
fn uncached_cases<'a>(
    install: &Install,
    survey: &'a Survey,
    suspect: &'a Suspect,
) -> Vec<(&'a Mount, Case<'a>)> {
    let id = install.hash.id(&suspect.name);
    let holders = || suspect.holders.iter().map(|(mount, _)| *mount);
    let is_ever_cached = holders().any(Mount::wants_caching);
    let mut culprits: Vec<(&Mount, Option<&Mount>, bool)> = Vec::new();
    for (_, stack) in &survey.stacks {
        let Some(Found { mount: first, .. }) = stack.find_id(id) else { continue };
        let hidden = holders().find(|mount| mount.wants_caching() && is_mounted(stack, mount));
        match culprits.iter_mut().find(|(culprit, ..)| culprit.source() == first.source()) {
            _ if first.wants_caching() => {}
            Some((_, known, _)) => *known = known.or(hidden),
            None => culprits.push((first, hidden, false)),
        }
        // No situation changes the order of the startup archives.
        if first.group().remount == Remount::Never && (hidden.is_some() || !is_ever_cached) {
            break;
        }
    }
    // Moving the first copy to a cached archive would only let the next uncached one hide it.
    if let Some(&(_, hidden, _)) = culprits.first().filter(|(first, ..)| first.group().for_mods) {
        let spares =
            holders().take_while(|mount| !mount.wants_caching() && mount.group().for_mods).skip(1);
        culprits.extend(spares.map(|spare| (spare, hidden, true)));
    }

    let basis = suspect.basis;
    let is_unmarked =
        basis == Basis::Extension && !install.art().has_base && !install.is_mod_only();
    let judge = |(culprit, cached_copy, is_spare): (&'a Mount, Option<&'a Mount>, bool)| {
        let (hides, is_of_mod) = (cached_copy.is_some(), culprit.group().for_mods);
        let severity = match (basis.is_sure(), hides || is_of_mod) {
            (true, true) => Severity::Error,
            (false, true) if hides && is_unmarked => Severity::Error,
            (true, false) | (false, true) => Severity::Warning,
            // The stock uncached archives are full of shapes that the game opens by name.
            (false, false) => return None,
        };
        Some((
            culprit,
            Case {
                severity,
                basis,
                file: Misplaced { name: &suspect.name, cached_copy, is_spare },
            },
        ))
    };
    culprits.into_iter().filter_map(judge).collect()
}

fn is_mounted(stack: &Stack, mount: &Mount) -> bool {
    let mut groups = stack.groups().filter(|group| group.rule().name == mount.group().name);
    mount.group().remount == Remount::Never
        || groups.any(|group| group.mounts().iter().any(|own| own.source() == mount.source()))
}

fn loose_case<'a>(
    install: &Install,
    suspect: &'a Suspect,
    file: &'a LooseFile,
) -> Option<Case<'a>> {
    let cached = suspect.holders.iter().find(|(mount, _)| mount.wants_caching());
    if cached.is_some_and(|(mount, at)| {
        file.open().and_then(|own| own.equals(&mount.contents(*at)?)).unwrap_or(false)
    }) {
        return None;
    }
    let is_lost = suspect.basis.is_sure() && cached.is_none() && !install.is_mod_only();
    let severity = if is_lost { Severity::Error } else { Severity::Warning };
    let file = Misplaced {
        name: file.source.name(),
        cached_copy: cached.map(|(mount, _)| *mount),
        is_spare: false,
    };
    Some(Case { severity, basis: suspect.basis, file })
}

fn describe_uncached(install: &Install, culprit: &Mount, mut cases: Vec<Case>) -> Finding {
    cases.sort_by_key(|case| case.severity);
    let Case { severity, basis, file } = cases[0];
    let source = culprit.source();
    let message = match cases.len() - 1 {
        0 => format!(
            "{} {}: it is in {source}, which is not cached",
            file.name,
            basis.symptom(file.name)
        ),
        more => format!(
            "{} and {} are in {source}, which is not cached, so the game will not find them",
            file.name,
            count(more, "other file")
        ),
    };
    let files: Vec<Misplaced> = cases.iter().map(|case| case.file).collect();
    let hidden = file.cached_copy.map(|copy| {
        format!(
            "the game stops at this copy, and never reaches the cached one in {}",
            copy.source()
        )
    });
    Finding::new(&UNCACHED_FILE, severity, Place::file(source).member(file.name), message)
        .affects(files.iter().map(|file| file.name))
        .note(basis.explain(file.name))
        .notes(hidden)
        .fix(install.remedy_uncached(culprit, &files))
}

fn describe_loose(install: &Install, folder: &Source, mut cases: Vec<Case>) -> Finding {
    cases.sort_by_key(|case| case.severity);
    let Case { severity, basis, file } = cases[0];
    let source = folder.join(file.name);
    let probably = if basis.is_sure() { "" } else { "probably " };
    let message = match (cases.len() - 1, file.cached_copy) {
        (0, None) => {
            format!("{source} {}: it is loose, and in no cached archive", basis.symptom(file.name))
        }
        (0, Some(copy)) => format!(
            "the game {probably}ignores the loose {source}, and uses the different copy in {}",
            copy.source()
        ),
        (more, None) => format!(
            "the game {probably}ignores {source} and {}, which no cached archive has",
            count(more, "other loose file")
        ),
        (more, Some(_)) => format!(
            "the game {probably}ignores {source} and {}, and uses different copies from archives",
            count(more, "other loose file")
        ),
    };
    let files: Vec<Misplaced> = cases.iter().map(|case| case.file).collect();
    Finding::new(&LOOSE_FILE_IGNORED, severity, Place::file(&source), message)
        .affects(files.iter().map(|file| folder.join(file.name).to_string()))
        .note(basis.explain(file.name))
        .fix(install.remedy_loose(folder, &files))
}
