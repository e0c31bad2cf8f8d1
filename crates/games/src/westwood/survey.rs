//! The game in every situation at once.

use std::sync::Arc;

use callsheet_archive::Source;
use callsheet_mount::{Mount, MountedGroup, Problem, Stack};
use foldhash::HashSet;

use super::tables::Theater;
use super::{Install, Scenario};
use crate::Situation;

pub(super) struct Survey {
    /// The plainest situations come first, so the first that shows something is the one to name.
    pub(super) stacks: Vec<(Scenario, Stack)>,
    /// Each archive that is ever mounted, once.
    pub(super) mounts: Vec<Arc<Mount>>,
}

impl Survey {
    /// Every situation there is.
    pub(super) fn whole(install: &Install) -> Self {
        Self::narrowed(install, &Situation::default(), &Scenario::default())
    }

    /// Every situation that has `given`'s values for the settings that `situation` names.
    pub(super) fn narrowed(install: &Install, situation: &Situation, given: &Scenario) -> Self {
        fn either<T: Clone>(is_given: bool, given: &T, all: impl IntoIterator<Item = T>) -> Vec<T> {
            if is_given { vec![given.clone()] } else { all.into_iter().collect() }
        }
        fn or_none<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = Option<T>> {
            [None].into_iter().chain(items.into_iter().map(Some))
        }
        let has = |setting| situation.get(setting).is_some();
        let roster = install.roster();
        let installed =
            install.tables.expansions.iter().filter(|_| install.is_expansion_installed());
        let expansions =
            either(has("expansion"), &given.expansion, or_none((1..).zip(installed.cloned())));
        let campaigns =
            either(has("campaign") || given.is_campaign, &given.is_campaign, [false, true]);
        let theaters =
            either(has("theater"), &given.theater, or_none(roster.theaters.iter().cloned()));
        let sides =
            either(has("side"), &given.side, or_none((1..).zip(roster.sides.iter().cloned())));

        install.menus.build_tables();
        // A theater that mounts nothing makes no difference to any side.
        let mounts_something = |theater: &&Option<Theater>| {
            let stack =
                install.stack_for(&Scenario { theater: (*theater).clone(), ..Scenario::default() });
            stack.mounts().count() != install.menus.mounts().count()
        };
        let live: Vec<_> = theaters.iter().filter(mounts_something).collect();
        let mut stacks = Vec::new();
        for expansion in &expansions {
            for &is_campaign in &campaigns {
                for theater in &theaters {
                    let matters = has("theater") || theater.is_none() || live.contains(&theater);
                    let sides = if matters { &sides[..] } else { &sides[..1] };
                    for side in sides.iter().filter(|side| side.is_some() || !is_campaign) {
                        let (side, theater, expansion) =
                            (side.clone(), theater.clone(), expansion.clone());
                        let scenario =
                            Scenario { side, theater, expansion, is_campaign, ..given.clone() };
                        let stack = install.stack_for(&scenario);
                        stacks.push((scenario, stack));
                    }
                }
            }
        }
        let mut seen = HashSet::default();
        let mounts = stacks.iter().flat_map(|(_, stack)| stack.mounts());
        let mounts = mounts.filter(|mount| seen.insert(mount.source())).cloned().collect();
        Self { stacks, mounts }
    }

    /// Every archive that the game opens, whether or not it can be read.
    pub(super) fn opened(&self) -> HashSet<&Source> {
        let problems = self
            .stacks
            .iter()
            .flat_map(|(_, stack)| stack.groups())
            .flat_map(MountedGroup::problems);
        let unusable = problems.filter_map(|problem| match problem {
            Problem::Unusable { source, .. } => Some(source),
            _ => None,
        });
        self.mounts.iter().map(|mount| mount.source()).chain(unusable).collect()
    }
}
