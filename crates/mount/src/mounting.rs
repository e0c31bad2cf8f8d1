//! Carries out one group's rule on top of what is mounted already.

use std::sync::{Arc, OnceLock};

use callsheet_archive::{Error, ErrorKind, MAX_DEPTH, Source};
use callsheet_findings::Place;

use crate::{
    Found, Group, Holder, LooseFile, Mount, MountedGroup, Pattern, Problem, Stack, Step, Variables,
};

impl Stack {
    /// Mounts a group. If a required archive is missing, the group's fallback takes its place.
    /// If that fails too the game gives up, but what the first attempt found stays, for answers.
    pub(crate) fn mount_group(&self, rule: &Arc<Group>, variables: &Variables) -> MountedGroup {
        let mut own = self.attempt(rule, variables);
        let other = rule.fallback.as_ref().map(|fallback| variables.under(fallback));
        let Some(other) = other.filter(|other| !own.missing.is_empty() && other != variables)
        else {
            return own.finish(None);
        };
        let fallback = self.attempt(rule, &other);
        let is_survived = fallback.missing.is_empty();
        if is_survived {
            own.group.mounts = fallback.group.mounts;
            own.group.problems = fallback.group.problems;
        }
        own.finish(Some((&other, is_survived)))
    }

    fn attempt<'a>(&'a self, rule: &'a Arc<Group>, variables: &'a Variables) -> Attempt<'a> {
        let group = MountedGroup {
            rule: Arc::clone(rule),
            variables: variables.clone(),
            mounts: Vec::new(),
            problems: Vec::new(),
            table: OnceLock::new(),
        };
        let mut attempt = Attempt { below: self, variables, group, missing: Vec::new() };
        for step in rule.steps_for(variables) {
            attempt.take(step);
        }
        attempt
    }
}

struct Attempt<'a> {
    below: &'a Stack,
    variables: &'a Variables,
    group: MountedGroup,
    missing: Vec<&'a Step>,
}

impl<'a> Attempt<'a> {
    fn take(&mut self, step: &'a Step) {
        if step.patterns().any(|pattern| self.mount_all(step, pattern))
            || self.below.installation().is_partial()
        {
            return;
        }
        if step.required.holds(self.variables) {
            self.missing.push(step);
        } else if let Some(consequence) = step.on_missing.clone() {
            let names =
                step.patterns().flat_map(|pattern| pattern.expand(self.variables)).collect();
            self.group.problems.push(Problem::Absent { names, consequence });
        }
    }

    /// Mounts what a pattern names, and says whether any of it is there.
    fn mount_all(&mut self, step: &Step, pattern: &Pattern) -> bool {
        let loose = self.below.installation().loose();
        let names = if pattern.is_wildcard() {
            let name = |file: LooseFile| file.source.name().to_owned();
            loose.matching(pattern.matcher(self.variables)).into_iter().map(name).collect()
        } else {
            pattern.expand(self.variables)
        };
        let mut is_there = false;
        for name in names {
            let nested = || step.may_nest(pattern).then(|| self.find_member(&name)).flatten();
            let holders: Vec<Holder> = if step.every_copy {
                loose.copies(&name).into_iter().map(Holder::Loose).collect()
            } else {
                loose.first(&name).map(Holder::Loose).or_else(nested).into_iter().collect()
            };
            for holder in &holders {
                self.mount(step, &name, holder);
                is_there = true;
            }
        }
        is_there
    }

    fn find_member(&self, name: &str) -> Option<Holder> {
        let id = self.below.installation().format().id(name);
        let Found { mount, position, .. } =
            self.below.find_id(id).or_else(|| self.group.find(id))?;
        Some(Holder::Member(Arc::clone(mount), position))
    }

    fn mount(&mut self, step: &Step, name: &str, holder: &Holder) {
        let (source, parent): (Source, _) = match holder {
            Holder::Loose(file) => (file.source.clone(), None),
            Holder::Member(parent, _) => {
                (parent.source().join(name.to_lowercase()), Some(Arc::clone(parent)))
            }
        };
        // A second mount of one archive could never supply anything.
        if self.below.mounts().chain(&self.group.mounts).any(|mount| *mount.source() == source) {
            return;
        }
        let depth = std::iter::successors(parent.as_deref(), |mount| mount.parent()).count();
        let bytes = || match holder {
            Holder::Loose(file) => file.open(),
            Holder::Member(..) if depth >= MAX_DEPTH => {
                Err(Error::new(Place::file(&source), ErrorKind::TooDeep))
            }
            Holder::Member(parent, position) => {
                parent.archive.contents(*position).map_err(|error| error.in_member(name))
            }
        };
        match self.below.installation().open(&source, bytes) {
            Err(error) => self.group.problems.push(Problem::Unusable { source, error }),
            Ok(archive) => self.group.mounts.push(Arc::new(Mount {
                archive,
                group: Arc::clone(&self.group.rule),
                parent,
                is_required: step.required.holds(self.variables),
                wants_caching: step.cached.holds(self.variables),
                caching: OnceLock::new(),
                resident: OnceLock::new(),
            })),
        }
    }

    fn finish(mut self, fallback: Option<(&Variables, bool)>) -> MountedGroup {
        let name_in = |step: &Step, variables: &Variables| {
            let names = step.patterns().flat_map(|pattern| pattern.expand(variables));
            names.last().unwrap_or_else(|| step.archive.to_string())
        };
        self.group.problems.extend(self.missing.iter().map(|step| Problem::Missing {
            name: name_in(step, self.variables),
            substitute: fallback.map(|(other, _)| name_in(step, other)),
            is_survived: fallback.is_some_and(|(_, is_survived)| is_survived),
        }));
        self.group
    }
}
