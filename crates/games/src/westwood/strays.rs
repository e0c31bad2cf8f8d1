//! Archives that are in the game's folders or inside its archives, but are not mounted.

use std::sync::Arc;

use callsheet_archive::{Archive, Source};
use callsheet_formats::Id;
use callsheet_mount::{Holder, Mount, Problem, Step, Variables};
use foldhash::{HashMap, HashSet};

use super::survey::Survey;
use super::{Install, Scenario, as_mix, has_extension};

/// A file whose name says that it is an archive.
pub(super) struct Present {
    pub(super) source: Source,
    pub(super) holder: Holder,
}

/// Whether and when an archive is mounted.
pub(super) enum Fate<'a> {
    /// In this situation, and perhaps others.
    Mounted(&'a Scenario),
    /// By a part of the game or for a mission that the profile does not describe.
    Elsewhere,
    /// Another archive of its name is mounted in its place.
    Replaced(&'a Source),
    /// Never.
    Never(Never),
}

/// Why an archive is never mounted.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Never {
    UnknownName,
    OnlyLoose,
    ParentTooLate,
    NoExpansion,
    NoSuchSide,
    /// Its group falls back to the first side's, for want of this archive.
    GroupFallsBack(String),
}

impl Never {
    pub(super) fn reason(&self) -> String {
        match self {
            Self::UnknownName => "the game asks for no archive of this name".into(),
            Self::OnlyLoose => "an archive of this name is mounted only as a loose file".into(),
            Self::ParentTooLate => {
                "the game looks for it before the archive around it is mounted".into()
            }
            Self::NoExpansion => "it is for an expansion that is not installed".into(),
            Self::NoSuchSide => "the rules list no side with its number".into(),
            Self::GroupFallsBack(missing) => {
                format!("without {missing}, the first side's archives are mounted instead")
            }
        }
    }
}

impl Install {
    pub(super) fn loose_archives(&self) -> Vec<Present> {
        let files = self.menus.installation().loose().all().into_iter().flatten();
        let archives = files.filter(|file| has_extension(file.source.name(), "MIX"));
        archives
            .map(|file| Present { source: file.source.clone(), holder: Holder::Loose(file) })
            .collect()
    }

    /// The members of `mounts` that some rule, list or database names as an archive.
    pub(super) fn nested_archives(&self, mounts: &[Arc<Mount>]) -> Vec<Present> {
        let mut names: HashMap<Id, String> = HashMap::default();
        let mut learn = |name: &str| {
            if has_extension(name, "MIX") {
                names.insert(self.hash.id(name), name.to_lowercase());
            }
        };
        for (name, _) in self.patterns(&Self::supposing(self.menus.variables(), "01")) {
            // A wildcard usually stands for two digits, as in MAPS01.MIX.
            let numbers = if name.contains('*') { 0..100 } else { 0..1 };
            numbers.for_each(|number| learn(&name.replace('*', &format!("{number:02}"))));
        }
        self.known.for_hash(self.hash).for_each(&mut learn);
        for archive in mounts.iter().filter_map(|mount| as_mix(mount)) {
            // An archive that cannot be read is reported by its own check.
            let _ = archive.visit_listed_names(&mut learn);
        }

        let mut nested = Vec::new();
        for mount in mounts {
            let archive: &dyn Archive = &**mount.archive();
            for position in 0..archive.count() {
                if let Some(name) = names
                    .get(&archive.member(position).id)
                    .filter(|_| archive.is_reachable(position))
                {
                    let holder = Holder::Member(Arc::clone(mount), position);
                    nested.push(Present { source: mount.source().join(name), holder });
                }
            }
        }
        nested
    }

    /// Every name that is asked for in a situation, and whether it may be nested.
    fn patterns(&self, variables: &Variables) -> Vec<(String, bool)> {
        let steps = self
            .menus
            .installation()
            .rules()
            .groups
            .iter()
            .flat_map(|group| group.steps_for(variables));
        let patterns = steps
            .flat_map(|step| step.patterns().map(move |pattern| (pattern, step.may_nest(pattern))));
        let names = patterns.flat_map(|(pattern, may_nest)| {
            pattern.expand(variables).into_iter().map(move |name| (name.to_uppercase(), may_nest))
        });
        names.collect()
    }

    /// A campaign with the first expansion, for a side that need not exist.
    fn supposing(variables: &Variables, side: &str) -> Variables {
        let on = ["installed", "campaign"].into_iter().map(|name| (name, "yes"));
        let numbers = [("expansion", "01"), ("addon", "01"), ("side", side), ("speech", side)];
        on.chain(numbers)
            .fold(variables.clone(), |variables, (name, value)| variables.with(name, value))
    }
}

/// Tells the fate of archives, given every situation.
pub(super) struct Fates<'a> {
    install: &'a Install,
    survey: &'a Survey,
    opened: HashSet<&'a Source>,
    /// The names that some situation asks for, and whether they may be nested.
    asked: HashMap<String, bool>,
    /// The names that are asked for outside those situations.
    elsewhere: HashSet<String>,
}

impl<'a> Fates<'a> {
    pub(super) fn new(install: &'a Install, survey: &'a Survey) -> Self {
        // Every theater with one side, and every side with one theater, ask for all there is.
        let plain = || {
            survey
                .stacks
                .iter()
                .filter(|(scenario, _)| scenario.side.is_none() || scenario.theater.is_none())
        };
        let asked: HashMap<_, _> =
            plain().flat_map(|(_, stack)| install.patterns(stack.variables())).collect();
        // A mission of the base game may be played while an expansion is enabled.
        let base_missions =
            plain().filter(|(scenario, _)| scenario.is_campaign && scenario.expansion.is_some());
        let rare = base_missions.flat_map(|(_, stack)| {
            install.patterns(&stack.variables().clone().with("addon", "00"))
        });
        let rare = rare.map(|(name, _)| name).filter(|name| !asked.contains_key(name));
        let elsewhere = install
            .tables
            .other_archives
            .iter()
            .map(|name| name.to_uppercase())
            .chain(rare)
            .collect();
        Self { install, survey, opened: survey.opened(), asked, elsewhere }
    }

    pub(super) fn of(&self, archive: &Present) -> Fate<'a> {
        let name = archive.source.name();
        let mut stacks = self.survey.stacks.iter();
        if self.opened.contains(&archive.source) {
            let mounting = stacks
                .find(|(_, stack)| stack.mounts().any(|mount| *mount.source() == archive.source));
            return mounting.map_or(Fate::Elsewhere, |(scenario, _)| Fate::Mounted(scenario));
        }
        if let Some(other) =
            self.opened.iter().filter(|other| other.name().eq_ignore_ascii_case(name)).min()
        {
            return Fate::Replaced(other);
        }
        if self.elsewhere.contains(&name.to_uppercase()) {
            return Fate::Elsewhere;
        }
        let is_nested = archive.holder.mount().is_some();
        match (self.may_nest(name), self.fallback_for(name)) {
            (None, _) => Fate::Never(self.why_not_asked(name)),
            (Some(false), _) if is_nested => Fate::Never(Never::OnlyLoose),
            (Some(_), Some(missing)) => Fate::Never(Never::GroupFallsBack(missing)),
            (Some(_), None) if is_nested => Fate::Never(Never::ParentTooLate),
            (Some(_), None) => Fate::Elsewhere,
        }
    }

    /// Whether an archive of this name may be nested, if any situation asks for it.
    pub(super) fn may_nest(&self, name: &str) -> Option<bool> {
        let by_wildcard = || {
            let groups = self.install.menus.installation().rules().groups.iter();
            let patterns = groups.flat_map(|group| &group.steps).flat_map(Step::patterns);
            let mut wildcards = patterns.filter(|pattern| pattern.is_wildcard());
            wildcards
                .any(|pattern| pattern.matcher(self.install.menus.variables())(name))
                .then_some(false)
        };
        self.asked.get(&name.to_uppercase()).copied().or_else(by_wildcard)
    }

    /// The missing archive for want of which the group that asks for `name` falls back.
    fn fallback_for(&self, name: &str) -> Option<String> {
        let plain = self.survey.stacks.iter().filter(|(scenario, _)| scenario.theater.is_none());
        let mut groups = plain
            .flat_map(|(_, stack)| stack.groups().map(move |group| (group, stack.variables())));
        groups.find_map(|(group, variables)| {
            let missing = group.problems().iter().find_map(|problem| match problem {
                Problem::Missing { name, is_survived: true, .. } => Some(name),
                _ => None,
            })?;
            let mut patterns = group.rule().steps_for(variables).flat_map(Step::patterns);
            patterns.any(|pattern| pattern.matcher(variables)(name)).then(|| missing.clone())
        })
    }

    fn why_not_asked(&self, name: &str) -> Never {
        let name = name.to_uppercase();
        let stem = name.strip_suffix(".MIX").unwrap_or(&name);
        let side = stem.get(stem.len().saturating_sub(2)..).unwrap_or("");
        let supposed = Install::supposing(self.install.menus.variables(), side);
        let is_asked = |variables: &Variables| {
            self.install.patterns(variables).iter().any(|(asked, _)| *asked == name)
        };
        let sides = self.install.roster().sides.len();
        match side.parse::<usize>() {
            Ok(0) if is_asked(&supposed.clone().with("side", "").with("speech", "")) => {
                Never::NoExpansion
            }
            Ok(number) if number > 0 && is_asked(&supposed) => {
                if number > sides {
                    Never::NoSuchSide
                } else {
                    Never::NoExpansion
                }
            }
            _ => Never::UnknownName,
        }
    }
}
