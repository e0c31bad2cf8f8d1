use std::sync::Arc;

use callsheet_archive::Error;
use callsheet_formats::Id;

use crate::{Found, Installation, Mount, MountedGroup, Problem, ReadMode, Remount, Variables};

/// What a game has mounted in one situation, in search order.
///
/// Mounting never fails: each group keeps its [`Problem`](crate::Problem)s, and the rest goes on.
/// A clone shares every archive, so many situations can be compared cheaply.
#[derive(Debug, Clone)]
pub struct Stack {
    installation: Arc<Installation>,
    groups: Vec<Arc<MountedGroup>>,
    /// What the game started with, and what its probes found.
    lasting: Variables,
    variables: Variables,
}

impl Stack {
    /// Mounts what the game mounts at startup. The variables hold in every later situation too.
    pub fn start(installation: Installation, variables: Variables) -> Self {
        let (installation, lasting) = (Arc::new(installation), variables.clone());
        let mut stack = Self { installation, groups: Vec::new(), lasting, variables };
        stack.mount_groups(true);
        stack
    }

    /// Changes the situation, which replaces the last one. As in the game, some groups are dropped,
    /// and what is mounted now is searched after everything that stayed.
    pub fn enter(&mut self, situation: &Variables) {
        self.variables = self.lasting.under(situation);
        let now = &self.variables;
        self.groups.retain(|group| match group.rule.remount {
            Remount::Never => true,
            Remount::Always => false,
            Remount::WhenDifferent => {
                let rule = &group.rule;
                !rule.when.holds(now) || rule.names(now) == rule.names(&group.variables)
            }
        });
        self.mount_groups(false);
    }

    fn mount_groups(&mut self, is_startup: bool) {
        for rule in &Arc::clone(&self.installation).rules().groups {
            let is_due = is_startup || rule.remount != Remount::Never;
            let is_mounted = self.groups.iter().any(|group| Arc::ptr_eq(&group.rule, rule));
            if !is_due || is_mounted || !rule.when.holds(&self.variables) {
                continue;
            }
            for (variable, file) in &rule.probes {
                let is_found = |name: &String| self.locate(name, ReadMode::Open).is_some();
                if file.expand(&self.variables).iter().any(is_found) {
                    self.lasting.set(variable, "yes");
                    self.variables.set(variable, "yes");
                }
            }
            self.groups.push(Arc::new(self.mount_group(rule, &self.variables)));
        }
    }

    /// The game on disk.
    pub fn installation(&self) -> &Installation {
        &self.installation
    }

    /// The situation.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// The groups, in search order.
    pub fn groups(&self) -> impl Iterator<Item = &MountedGroup> {
        self.groups.iter().map(|group| &**group)
    }

    /// The archives, in search order.
    pub fn mounts(&self) -> impl Iterator<Item = &Arc<Mount>> {
        self.groups().flat_map(MountedGroup::mounts)
    }

    /// Why each archive that is there could not be mounted.
    pub fn unusable(&self) -> impl Iterator<Item = &Error> {
        let problems = self.groups().flat_map(MountedGroup::problems);
        problems.filter_map(|problem| {
            if let Problem::Unusable { error, .. } = problem { Some(error) } else { None }
        })
    }

    /// The first member with an id that the game's search arrives at.
    pub fn find_id(&self, id: Id) -> Option<Found<'_>> {
        self.groups.iter().find_map(|group| group.find(id))
    }

    /// Prepares for many lookups: each then costs the same however many archives are mounted.
    pub fn build_tables(&self) {
        self.groups().for_each(MountedGroup::build_table);
    }
}
