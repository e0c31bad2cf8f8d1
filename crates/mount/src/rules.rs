use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::{Condition, Pattern, Variables};

/// Which archives a game mounts, in which order. The first one mounted is searched first.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "WrittenRules")]
pub struct Rules {
    /// The groups, in the order in which they are mounted.
    pub groups: Vec<Arc<Group>>,
    /// Whether the game reads only its archives, and never a loose file.
    pub archives_only: bool,
}

/// Groups are written by name, so that one profile can replace another's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRules {
    order: Vec<String>,
    groups: BTreeMap<String, Group>,
    #[serde(default)]
    archives_only: bool,
}

impl TryFrom<WrittenRules> for Rules {
    type Error = String;

    fn try_from(
        WrittenRules { order, mut groups, archives_only }: WrittenRules,
    ) -> Result<Self, String> {
        let take = |name: String| match groups.remove(&name) {
            Some(group) => Ok(Arc::new(Group { name, ..group })),
            None => Err(format!("`order` names the group {name} twice, or there is no such group")),
        };
        let ordered = order.into_iter().map(take).collect::<Result<_, _>>()?;
        match groups.keys().next() {
            Some(name) => Err(format!("the group {name} is missing from `order`")),
            None => Ok(Self { groups: ordered, archives_only }),
        }
    }
}

/// Archives that are mounted and dropped together.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Group {
    /// Its name.
    #[serde(skip)]
    pub name: String,
    /// When it is mounted.
    #[serde(default = "Condition::always")]
    pub when: Condition,
    /// What a change of situation does to it.
    #[serde(default)]
    pub remount: Remount,
    /// Variables that are turned on if a file can be found just before the group is mounted.
    #[serde(default)]
    pub probes: BTreeMap<String, Pattern>,
    /// Its archives, in order.
    pub steps: Vec<Step>,
    /// The variables with which it is tried again when a required archive is missing.
    #[serde(default)]
    pub fallback: Option<Variables>,
    /// Whether failing to cache a required archive is as bad as missing it.
    #[serde(default)]
    pub must_cache: bool,
    /// What the player sees when it cannot be mounted.
    #[serde(default)]
    pub on_failure: Option<String>,
    /// Whether it is where mods put their files.
    #[serde(default)]
    pub for_mods: bool,
}

/// What a change of situation does to a mounted group.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remount {
    /// Nothing: it is mounted once, at startup.
    #[default]
    Never,
    /// It stays until the situation calls for other archives in its place.
    WhenDifferent,
    /// It is dropped, and mounted again if it still applies.
    Always,
}

/// One line of a search order.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Step {
    /// What is mounted. A wildcard sees only loose files, in alphabetical order.
    pub archive: Pattern,
    /// What is mounted instead if none of that is found.
    #[serde(default)]
    pub otherwise: Option<Pattern>,
    /// When the step is taken.
    #[serde(default = "Condition::always")]
    pub when: Condition,
    /// When finding nothing is a failure.
    #[serde(default)]
    pub required: Condition,
    /// When the game holds the archives in memory.
    #[serde(default)]
    pub cached: Condition,
    /// Whether a copy inside another archive is passed over.
    #[serde(default)]
    pub loose_only: bool,
    /// Whether every folder's copy is mounted, in search order, and not only the first.
    #[serde(default)]
    pub every_copy: bool,
    /// What the player sees when an optional step finds nothing, if that is worth knowing.
    #[serde(default)]
    pub on_missing: Option<String>,
}

impl Step {
    /// Its patterns, in the order in which they are tried.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        std::iter::once(&self.archive).chain(&self.otherwise)
    }

    /// Whether an archive that a pattern names may come from inside another.
    pub fn may_nest(&self, pattern: &Pattern) -> bool {
        !self.loose_only && !pattern.is_wildcard()
    }
}

impl Group {
    /// The steps that are taken in a situation.
    pub fn steps_for<'a>(&'a self, variables: &'a Variables) -> impl Iterator<Item = &'a Step> {
        let applies = self.when.holds(variables);
        self.steps.iter().filter(move |step| applies && step.when.holds(variables))
    }

    /// Every name that is asked for in a situation.
    pub(crate) fn names(&self, variables: &Variables) -> Vec<String> {
        let patterns = self.steps_for(variables).flat_map(Step::patterns);
        patterns.flat_map(|pattern| pattern.expand(variables)).collect()
    }
}
