use std::collections::BTreeMap;

use callsheet_archive::Source;
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Place, Severity};
use callsheet_formats::Id;
use callsheet_mount::{Holder, ReadMode, Remount};
use foldhash::{HashMap, HashSet};

use crate::westwood::misplaced::Misplaced;
use crate::westwood::reads::Basis;
use crate::westwood::survey::Survey;
use crate::westwood::{Install, as_mix};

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

/// One file's part in a finding.
struct Case<'a> {
    severity: Severity,
    basis: Basis<'a>,
    file: Misplaced,
}

pub(super) fn check(install: &Install, survey: &Survey) -> Vec<Finding> {
    let mut uncached: BTreeMap<Source, Vec<Case>> = BTreeMap::new();
    let mut loose: BTreeMap<(Source, bool), Vec<Case>> = BTreeMap::new();
    for (name, basis) in suspects(install, survey) {
        for file in in_archives(install, survey, &name) {
            if let Some(severity) = severity_in_archive(install, basis, &file) {
                uncached.entry(file.copy.source().clone()).or_default().push(Case {
                    severity,
                    basis,
                    file,
                });
            }
        }
        let copy = install.menus.installation().loose().first(&name).map(Holder::Loose);
        if let Some(file) = copy
            .and_then(|copy| Misplaced::loose(copy, install.hash.id(&name), survey.mounts.iter()))
        {
            let is_lost = basis.is_sure() && file.cached_copy.is_none() && !install.is_mod_only();
            let severity = if is_lost { Severity::Error } else { Severity::Warning };
            let cause = (file.copy.source().parent(), file.cached_copy.is_some());
            loose.entry(cause).or_default().push(Case { severity, basis, file });
        }
    }
    uncached
        .values_mut()
        .chain(loose.values_mut())
        .for_each(|cases| cases.sort_by_key(|case| case.severity));
    let uncached = uncached.values().filter_map(|cases| describe_uncached(install, cases));
    uncached.chain(loose.values().map(|cases| describe_loose(install, cases))).collect()
}

/// The files that may be read only from cached archives and have a copy outside one, by name.
fn suspects<'a>(install: &'a Install, survey: &Survey) -> Vec<(String, Basis<'a>)> {
    let loose = install.menus.installation().loose().all();
    let loose_names = || loose.iter().map(|copies| copies[0].source.name());
    let uncached =
        survey.mounts.iter().filter(|mount| !mount.wants_caching()).map(|mount| mount.archive());
    let mut exposed: HashSet<Id> = loose_names().map(|name| install.hash.id(name)).collect();
    exposed.reserve(uncached.clone().map(|archive| archive.count()).sum());
    exposed
        .extend(uncached.flat_map(|archive| (0..archive.count()).map(|at| archive.member(at).id)));

    let mut suspects: HashMap<Id, (String, Basis)> = HashMap::default();
    let mut claim = |name: &str, basis: Basis<'a>| {
        if basis != Basis::Ordinary && exposed.contains(&install.hash.id(name)) {
            let (_, best) = suspects
                .entry(install.hash.id(name))
                .or_insert_with(|| (name.to_lowercase(), basis));
            *best = best.or(basis);
        }
    };
    install.visit_claims(&mut claim);
    let mut by_extension = |name: &str| claim(name, install.basis_by_extension(name));
    loose_names().for_each(&mut by_extension);
    install.known.for_hash(install.hash).for_each(&mut by_extension);
    for archive in survey.mounts.iter().filter_map(|mount| as_mix(mount)) {
        // An archive that cannot be read is reported by its own check.
        let _ = archive.visit_listed_names(&mut by_extension);
    }
    let mut suspects: Vec<_> =
        suspects.into_values().filter(|(_, basis)| basis.may_be_cached()).collect();
    suspects.sort_unstable_by(|suspect, other| suspect.0.cmp(&other.0));
    suspects
}

/// A file's misplaced copies in any situation, each once, with a cached copy that it hides if it ever does.
fn in_archives(install: &Install, survey: &Survey, name: &str) -> Vec<Misplaced> {
    let id = install.hash.id(name);
    let is_ever_cached = survey
        .mounts
        .iter()
        .any(|mount| mount.wants_caching() && mount.archive().find(id).is_some());
    let mut files: Vec<Misplaced> = Vec::new();
    for (_, stack) in &survey.stacks {
        let Some(first) = stack.find_id(id).map(|found| found.mount) else { continue };
        let is_settled = |file: &Misplaced| {
            file.copy.source() == first.source() && (file.cached_copy.is_some() || !is_ever_cached)
        };
        if first.wants_caching() || files.iter().any(is_settled) {
            // No situation changes the order of the startup archives.
            if first.group().remount == Remount::Never {
                break;
            }
            continue;
        }
        for file in Misplaced::in_archives(name, &stack.resolve(name, ReadMode::Cached)) {
            files.retain(|known| known.copy.source() != file.copy.source());
            files.push(file);
        }
    }
    files
}

fn severity_in_archive(install: &Install, basis: Basis, file: &Misplaced) -> Option<Severity> {
    let hides = file.cached_copy.is_some();
    let matters = hides || file.copy.mount().is_some_and(|mount| mount.group().for_mods);
    // Somebody put it in a cached archive, and there is no art file that could say otherwise.
    let is_evident =
        hides && basis == Basis::Extension && !install.art().has_base && !install.is_mod_only();
    match (basis.is_sure() || is_evident, matters) {
        (true, true) => Some(Severity::Error),
        (true, false) | (false, true) => Some(Severity::Warning),
        // The stock uncached archives are full of shapes that the game opens by name.
        (false, false) => None,
    }
}

fn describe_uncached(install: &Install, cases: &[Case]) -> Option<Finding> {
    let Case { severity, basis, file } = cases.first()?;
    let (name, source) = (&file.name, file.copy.source());
    let message = match cases.len() - 1 {
        0 => format!("{name} {}: it is in {source}, which is not cached", basis.symptom(name)),
        more => format!(
            "{name} and {} are in {source}, which is not cached",
            count(more, "other cached-only file")
        ),
    };
    let files: Vec<&Misplaced> = cases.iter().map(|case| &case.file).collect();
    let hidden = file.cached_copy.as_ref().map(Holder::source);
    let finding =
        Finding::new(&UNCACHED_FILE, *severity, Place::file(source).member(name), message)
            .affects(files.iter().map(|file| &file.name))
            .note(basis.explain(name))
            .notes(hidden.map(|hidden| {
                format!("the search stops here, before the cached copy in {hidden}")
            }));
    Some(finding.fix(install.remedy_uncached(file.copy.mount()?, &files)))
}

fn describe_loose(install: &Install, cases: &[Case]) -> Finding {
    let Case { severity, basis, file } = &cases[0];
    let source = file.copy.source();
    let ignores = if basis.is_sure() { "the game ignores" } else { "the game probably ignores" };
    let others = count(cases.len() - 1, "other loose file");
    let message = match (cases.len(), file.cached_copy.as_ref().map(Holder::source)) {
        (1, None) => {
            format!("{source} {}: it is loose, and in no cached archive", basis.symptom(&file.name))
        }
        (1, Some(copy)) => {
            format!("{ignores} the loose {source}, and uses the different copy in {copy}")
        }
        (_, None) => format!("{ignores} {source} and {others}, which no cached archive has"),
        (_, Some(_)) => {
            format!("{ignores} {source} and {others}, and uses different copies from archives")
        }
    };
    let files: Vec<&Misplaced> = cases.iter().map(|case| &case.file).collect();
    Finding::new(&LOOSE_FILE_IGNORED, *severity, Place::file(source), message)
        .affects(files.iter().map(|file| file.copy.source().as_str()))
        .note(basis.explain(&file.name))
        .fix(install.remedy_loose(&source.parent(), &files))
}
