//! Giving names numbers, and looking them up.

use std::sync::Arc;

use callsheet_runtime::{Kind, Scope, Symbol, Symbols};
use foldhash::{HashMap, HashSet};

use super::{Lowering, a};
use crate::Span;
use crate::diagnostics::{DUPLICATE_NAME, FOREIGN_FLAG, UNKNOWN_NAME, suggest};
use crate::ir::{Access, Mention};
use crate::syntax::ast::Name;

/// The kinds that stand alone in an expression, and so share their names.
pub(super) const VALUE_KINDS: [Kind; 5] =
    [Kind::Flag, Kind::Variable, Kind::SceneVariable, Kind::Constant, Kind::Procedure];

/// The values that need no declaration.
pub(super) const BUILT_IN: [&str; 7] =
    ["true", "false", "nobody", "east", "south", "west", "north"];

#[derive(Default)]
pub(super) struct Names {
    /// Each with where it is declared, unless it is the language's own.
    all: Vec<(Symbol, Option<Span>)>,
    by_scope: HashMap<(Kind, Scope), HashMap<String, usize>>,
    /// Where else to look when a name is not found.
    first_named: HashMap<String, usize>,
    taken: HashSet<(Kind, Scope, u32)>,
    /// Where each run of numbers has got to, by its first.
    next: HashMap<(Kind, Scope, u32), u32>,
}

impl Names {
    pub(super) fn add(&mut self, symbol: Symbol, span: Option<Span>) {
        self.by_scope
            .entry((symbol.kind, symbol.scope))
            .or_default()
            .insert(symbol.name.clone(), self.all.len());
        self.first_named.entry(symbol.name.clone()).or_insert(self.all.len());
        self.all.push((symbol, span));
    }

    pub(super) fn rename(&mut self, kind: Kind, old: &str, new: &str) {
        let names = self.by_scope.entry((kind, Scope::Game)).or_default();
        if let Some(at) = names.remove(old) {
            names.insert(new.into(), at);
            self.all[at].0.name = new.into();
        }
    }

    pub(super) fn get(
        &self,
        kind: Kind,
        scope: Scope,
        name: &str,
    ) -> Option<&(Symbol, Option<Span>)> {
        Some(&self.all[*self.by_scope.get(&(kind, scope))?.get(name)?])
    }

    pub(super) fn in_scope(&self, kind: Kind, scope: Scope) -> impl Iterator<Item = &str> {
        self.by_scope.get(&(kind, scope)).into_iter().flat_map(HashMap::keys).map(String::as_str)
    }

    /// Keeps a number from being handed out, and says whether it was free.
    pub(super) fn reserve(&mut self, kind: Kind, scope: Scope, number: u32) -> bool {
        self.taken.insert((kind, scope, number))
    }

    /// The first of `count` free numbers in a row, from `first` up. A scope leaves the game's own alone.
    pub(super) fn allocate(&mut self, kind: Kind, scope: Scope, first: u32, count: u32) -> u32 {
        let mut start = self.next.get(&(kind, scope, first)).copied().unwrap_or(first);
        let is_taken = |number| {
            self.taken.contains(&(kind, scope, number))
                || self.taken.contains(&(kind, Scope::Game, number))
        };
        while let Some(taken) = (start..start + count).rfind(|&number| is_taken(number)) {
            start = taken + 1;
        }
        self.taken.extend((start..start + count).map(|number| (kind, scope, number)));
        self.next.insert((kind, scope, first), start + count);
        start
    }

    /// The names that a running game needs.
    pub(super) fn into_symbols(self) -> Symbols {
        let symbols = self.all.into_iter().map(|(symbol, _)| symbol);
        symbols
            .filter(|symbol| {
                !matches!(
                    symbol.kind,
                    Kind::Constant | Kind::Procedure | Kind::Routine | Kind::Event
                )
            })
            .collect()
    }
}

impl Lowering<'_, '_> {
    fn scopes(&self) -> impl Iterator<Item = Scope> + use<> {
        self.here
            .module
            .map(Scope::Module)
            .into_iter()
            .chain(self.here.group.map(Scope::Group))
            .chain([Scope::Game])
    }

    pub(super) fn find(&self, kind: Kind, name: &str) -> Option<(Scope, u32)> {
        self.scopes().find_map(|scope| Some((scope, self.names.get(kind, scope, name)?.0.number)))
    }

    pub(super) fn mention(
        &mut self,
        kind: Kind,
        (scope, number): (Scope, u32),
        access: Access,
        span: Span,
    ) -> u32 {
        self.mentions.push(Mention {
            kind,
            scope,
            number,
            access,
            span,
            module: self.here.module,
            within: Arc::clone(&self.here.within),
        });
        number
    }

    /// Says whether a name is free to be declared.
    pub(super) fn is_new(&mut self, kind: Kind, name: &Name) -> bool {
        let (is_value, text) = (VALUE_KINDS.contains(&kind), name.text.as_str());
        let rivals = if is_value { &VALUE_KINDS[..] } else { &[kind] };
        let rival = rivals
            .iter()
            .find_map(|&kind| self.scopes().find_map(|scope| self.names.get(kind, scope, text)));
        let message = match rival {
            Some((symbol, Some(span))) => format!(
                "there is {} `{text}` already, at {}",
                a(symbol.kind.noun()),
                self.diagnostics.locate(*span)
            ),
            None if !(is_value
                && (BUILT_IN.contains(&text) || super::calls::FORMS.contains(&text))) =>
            {
                return true;
            }
            _ => format!("`{text}` is one of the language's own names"),
        };
        self.diagnostics.error(&DUPLICATE_NAME, name.span, message, "rename this one");
        false
    }

    pub(super) fn define(&mut self, kind: Kind, scope: Scope, name: &Name, number: u32) -> u32 {
        if self.is_new(kind, name) {
            self.names
                .add(Symbol { kind, scope, name: name.text.clone(), number }, Some(name.span));
        }
        self.mention(kind, (scope, number), Access::Declared, name.span)
    }

    /// Declares one of the language's own names, or one that a map gives.
    pub(super) fn provide(&mut self, kind: Kind, scope: Scope, name: &str, number: u32) {
        self.names.reserve(kind, scope, number);
        self.names.add(Symbol { kind, scope, name: name.into(), number }, None);
    }

    pub(super) fn resolve(&mut self, kind: Kind, name: &Name, access: Access) -> Option<u32> {
        match self.find(kind, &name.text) {
            Some(found) => Some(self.mention(kind, found, access, name.span)),
            None => self.unknown(&kind.noun(), &[kind], name, &[]),
        }
    }

    /// Reports a name that is none of some kinds, nor one of `others`.
    pub(super) fn unknown<T>(
        &mut self,
        noun: &str,
        kinds: &[Kind],
        name: &Name,
        others: &[&str],
    ) -> Option<T> {
        if self.diagnostics.is_full() {
            return None;
        }
        let text = &name.text;
        let known = kinds
            .iter()
            .flat_map(|&kind| self.scopes().map(move |scope| (kind, scope)))
            .flat_map(|(kind, scope)| self.names.in_scope(kind, scope));
        let locals = self.here.locals.iter().map(|(local, ..)| local.as_str());
        let similar = suggest(text, known.chain(locals).chain(others.iter().copied()));
        let elsewhere = self.names.first_named.get(text).map(|&at| &self.names.all[at].0);
        let owner = |module: u32| &self.header.modules[module as usize];
        let (mut code, mut message) = (&UNKNOWN_NAME, format!("there is no {noun} `{text}`"));
        let fix = match (elsewhere.filter(|other| kinds.contains(&other.kind)), similar) {
            (Some(Symbol { kind: Kind::Flag, scope, .. }), _) if self.here.module.is_some() => {
                code = &FOREIGN_FLAG;
                message = match scope {
                    Scope::Module(module) => format!(
                        "`{text}` is a scene flag of {}, and is cleared before any other scene could use it",
                        owner(*module)
                    ),
                    _ => format!(
                        "`{text}` is a flag of another group, and is cleared before this scene could use it"
                    ),
                };
                "make it a `story flag`, or within one group a `group flag`".into()
            }
            _ if text.eq_ignore_ascii_case("null") => "write `null`".into(),
            (None, _) if self.find(Kind::Trigger, text).is_some() => {
                format!("it is a trigger: write `trigger {text}`, or `active {text}`")
            }
            (_, Some(similar)) => format!("did you mean `{similar}`?"),
            (Some(Symbol { scope: Scope::Module(module), .. }), _)
                if self.surroundings.is_native =>
            {
                format!("the level {} has one; levels share only saved variables", owner(*module))
            }
            (Some(Symbol { scope: Scope::Module(module), .. }), _)
                if self.modules[*module as usize].scenes.is_empty() =>
            {
                format!(
                    "the level {} has one; a scene that has `load {0}` knows its triggers, and nothing else of it",
                    owner(*module)
                )
            }
            (Some(Symbol { scope: Scope::Module(module), .. }), _)
                if kinds != [Kind::Spot] || self.here.module.is_none() =>
            {
                format!(
                    "{} has one, which only that scene knows; shared code takes it as a parameter, or stands in a `part`",
                    owner(*module)
                )
            }
            _ => match kinds {
                [Kind::Spot] => format!("add an object named {text} to the scene's map"),
                [Kind::Tile] => "a tile's name is its class in the tileset".into(),
                [Kind::Flag] => format!("declare it: `story flag {text}`"),
                [Kind::Procedure] => elsewhere.map_or_else(String::new, |other| {
                    format!("`{text}` is {}", a(other.kind.noun()))
                }),
                [kind] => format!("declare it: `{} {text}`", kind.noun()),
                _ if self.surroundings.is_native && elsewhere.is_none() => {
                    format!("declare it, such as with `var {text}: 0..1`")
                }
                _ => elsewhere.map_or_else(
                    || format!("declare it, such as with `story flag {text}`"),
                    |other| format!("`{text}` is {}", a(other.kind.noun())),
                ),
            },
        };
        self.diagnostics.error(code, name.span, message, fix);
        None
    }
}
