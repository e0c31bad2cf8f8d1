//! The scene table, the names that each module has, and places in other scenes.

use std::collections::BTreeMap;

use callsheet_runtime::{FIRST_PLACED, Kind, Map, Place, SceneId, SceneRow, Scope};

use super::gather::{Gathered, ModuleSource};
use super::{Lowering, Pending, number};
use crate::diagnostics::{MISSING_ENTRANCE, NOT_ALLOWED, WRONG_TYPE, did_you_mean};
use crate::ir::{Access, Module};
use crate::syntax::ast::{Declaration, Expr, ExprKind, Item, Keyword, Name};
use crate::{Span, Type};

impl<'a> Lowering<'a, '_> {
    pub(super) fn declare_scenes(&mut self, gathered: &Gathered<'a>) {
        for (module, source) in (0..).zip(&gathered.modules) {
            let first = source.head;
            if first.keyword == Keyword::Level {
                self.declare_level(module, first);
                continue;
            }
            let group = self
                .group(first.value("in").and_then(Expr::as_name).as_ref().unwrap_or(&first.name));
            let mut scenes = Vec::new();
            for own in &source.scenes {
                let scene = self.number_for(own).map_or(0, |(_, scene)| scene);
                self.define(Kind::Scene, Scope::Game, &own.name, scene);
                self.require_below(self.surroundings.rules.limits.scenes, scene, &own.name);
                self.declare_titles(Kind::Scene, &own.name.text, own);
                if let Some(other) = own
                    .value("in")
                    .and_then(Expr::as_name)
                    .filter(|other| self.group(other) != group)
                {
                    self.diagnostics.error(
                        &NOT_ALLOWED,
                        other.span,
                        "scenes that share their code must be in one group",
                        "for other groups, put the code in a `part`",
                    );
                }
                let variant = self.amount(own, "variant").unwrap_or(if own.has("town") {
                    SceneRow::TOWN
                } else {
                    1
                });
                let music = self.clause(own, "music", Type::Named(Kind::Sound));
                self.header
                    .game
                    .scenes
                    .insert(scene, SceneRow { module, group, variant, map: scene, music });
                self.scene_names.insert(scene, own.name.text.clone());
                scenes.push(scene);
            }
            self.header.modules.push(first.name.text.clone());
            self.modules.push(Module { span: first.span, scenes, ..Module::default() });
        }
    }

    fn require_below(&mut self, limit: Option<u32>, given: u32, name: &Name) {
        if let Some(limit) = limit.filter(|&limit| given >= limit) {
            self.diagnostics.error(
                &NOT_ALLOWED,
                name.span,
                format!("this has the number {given}, and the profile's are below {limit}"),
                "",
            );
        }
    }

    /// A group needs no declaration, unless it is to have a title.
    fn group(&mut self, name: &Name) -> u32 {
        self.find(Kind::Group, &name.text).map_or_else(
            || {
                let group = self.names.allocate(Kind::Group, Scope::Game, 0, 1);
                self.define(Kind::Group, Scope::Game, name, group)
            },
            |(_, group)| group,
        )
    }

    /// Returns the bodies of its procedures and routines.
    pub(super) fn declare_module(&mut self, source: &ModuleSource<'a>) -> Vec<Pending<'a>> {
        let scope = self.own_scope();
        let declarations = || {
            source.items.iter().filter_map(|line| {
                if let Item::Declaration(own) = line.item { Some(own) } else { None }
            })
        };
        let of = |keywords: &'static [Keyword]| {
            declarations().filter(|own| keywords.contains(&own.keyword))
        };
        self.declare_spots(&source.scenes, of(&[Keyword::Spot]));
        for own in of(&[Keyword::SceneFlag, Keyword::GroupFlag]) {
            self.reserve_fixed(own, self.flag_scope(own.keyword));
        }
        for line in &source.items {
            match line.item {
                Item::Trigger(name, fixed, _) => self.reserve_trigger(name, fixed.as_ref()),
                Item::Declaration(own) if own.keyword == Keyword::Load => _ = self.load(&own.name),
                _ => {}
            }
        }
        // Variables come first in memory, so that `EventDebug` counts them as the module does.
        let (variables, others): (Vec<_>, Vec<_>) =
            source.items.iter().partition(|line| matches!(line.item, Item::Variable(_)));
        let bodies = variables
            .into_iter()
            .chain(others)
            .filter_map(|line| self.declare(line.item, line.is_in_part))
            .collect();

        let entrances =
            of(&[Keyword::Entrance]).chain(of(&[Keyword::Exit]).filter(|own| !own.has("scripted")));
        self.declare_labels(Kind::Entrance, &entrances.collect::<Vec<_>>());
        self.declare_labels(Kind::Exit, &of(&[Keyword::Exit, Keyword::Region]).collect::<Vec<_>>());
        for own in of(&[Keyword::Actor]) {
            // A character has a slot of its own, and an actor may have several rows.
            if self.find(Kind::Actor, &own.name.text).is_none() {
                let actor = self.names.allocate(Kind::Actor, scope, FIRST_PLACED, 1);
                self.define(Kind::Actor, scope, &own.name, actor);
                self.declare_titles(
                    Kind::Actor,
                    &format!("{}.{}", self.module_name().unwrap_or_default(), own.name.text),
                    own,
                );
            }
        }
        bodies
    }

    /// Entrances and exits may have several rows, and a number for a name.
    fn declare_labels(&mut self, kind: Kind, rows: &[&Declaration]) {
        let scope = self.own_scope();
        for fixed in rows.iter().filter_map(|own| own.name.text.parse().ok()) {
            self.names.reserve(kind, scope, fixed);
        }
        for own in rows {
            if self.find(kind, &own.name.text).is_none() {
                let given = own
                    .name
                    .text
                    .parse()
                    .unwrap_or_else(|_| self.names.allocate(kind, scope, 1, 1));
                self.define(kind, scope, &own.name, given);
                self.require_below(self.surroundings.rules.limits.entrances, given, &own.name);
            }
        }
    }

    /// `Scene.Entrance`, or a scene alone for its first entrance.
    pub(super) fn place(&mut self, expr: &Expr) -> Option<Place> {
        let (name, entrance) = match (&expr.kind, expr.as_name()) {
            (ExprKind::Member(scene, entrance), _) => (scene.clone(), Some(entrance)),
            (_, Some(scene)) => (scene, None),
            _ => {
                self.diagnostics.error(
                    &WRONG_TYPE,
                    expr.span,
                    "this is no place",
                    "write `Scene.Entrance`",
                );
                return None;
            }
        };
        let scene = self.resolve(Kind::Scene, &name, Access::Used)?;
        let scope = Scope::Module(self.header.game.scenes.get(&scene)?.module);
        let Some(entrance) = entrance else { return Some(Place { scene, entrance: 0 }) };
        if let Some((symbol, _)) = self.names.get(Kind::Entrance, scope, &entrance.text) {
            let place = Place { scene, entrance: symbol.number };
            self.mention(Kind::Entrance, (scope, place.entrance), Access::Used, entrance.span);
            self.arrivals.push((place, entrance.span));
            return Some(place);
        }
        let mut known: Vec<&str> = self.names.in_scope(Kind::Entrance, scope).collect();
        known.sort_unstable();
        let choices = if known.is_empty() {
            format!("give it one: `entrance {}`", entrance.text)
        } else {
            format!("it has {}", known.join(", "))
        };
        let (message, fix) = (
            format!("{} has no entrance `{}`", name.text, entrance.text),
            did_you_mean(&entrance.text, known, choices),
        );
        let fixed = entrance.text.parse().ok();
        match fixed {
            Some(_) => self.diagnostics.warn(&MISSING_ENTRANCE, entrance.span, message, fix),
            None => self.diagnostics.error(&MISSING_ENTRANCE, entrance.span, message, fix),
        }
        fixed.map(|entrance| Place { scene, entrance })
    }

    /// Scenes that share their code have only the entrances that are on their own maps.
    pub(super) fn check_arrivals(&mut self, maps: &BTreeMap<SceneId, Map>) {
        for (Place { scene, entrance }, span) in std::mem::take(&mut self.arrivals) {
            let (module, spots) = (
                &self.modules[self.header.game.scenes[&scene].module as usize],
                &maps[&scene].spots,
            );
            let is_placed =
                |spot: i32| usize::try_from(spot).map_or(true, |spot| spots[spot].is_some());
            let mut rows =
                module.tables.entrances.iter().filter(|(_, row)| row.number == entrance).peekable();
            if rows.peek().is_some() && !rows.any(|(_, row)| is_placed(row.spot)) {
                let message =
                    "this entrance is on the map of another scene that shares the same code";
                self.diagnostics.error(
                    &MISSING_ENTRANCE,
                    span,
                    message,
                    "name that scene, or add the object to this one's map",
                );
            }
        }
    }

    /// With no `start`, a game of one module starts in its first scene.
    pub(super) fn start(&mut self, gathered: &Gathered) {
        let mut starts = gathered
            .globals
            .iter()
            .filter_map(|item| if let Item::Start(place) = item { Some(place) } else { None });
        let with_scenes: Vec<_> =
            self.modules.iter().filter(|module| !module.scenes.is_empty()).collect();
        let place = match (starts.next(), &with_scenes[..]) {
            (None, _) if self.surroundings.is_native => None,
            (Some(place), _) => self.place(place),
            (None, [only]) => Some(Place { scene: only.scenes[0], entrance: 0 }),
            (None, modules) => {
                let (span, count) = (
                    modules.first().map_or_else(Span::default, |first| first.span),
                    number(modules.len()),
                );
                let (message, fix) = if count == 0 {
                    ("the game has no scene", "write `scene Name`")
                } else {
                    ("nothing says where the game starts", "write `start Scene.Entrance`")
                };
                self.diagnostics.error(&NOT_ALLOWED, span, message, fix);
                None
            }
        };
        self.header.game.start = place.unwrap_or_default();
        if let Some(second) = starts.next() {
            self.diagnostics.error(
                &NOT_ALLOWED,
                second.span,
                "the game has a start already",
                "keep one",
            );
        }
    }
}
