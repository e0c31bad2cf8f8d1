//! Sorting the source's lines into the game's and each module's.

use foldhash::HashMap;

use crate::diagnostics::{DUPLICATE_NAME, Diagnostics, NOT_ALLOWED, UNKNOWN_NAME, did_you_mean};
use crate::syntax::ast::{Declaration, Expr, Item, Keyword, Name, Variable, has_blocks};

#[derive(Default)]
pub(super) struct Gathered<'a> {
    pub(super) globals: Vec<&'a Item>,
    pub(super) modules: Vec<ModuleSource<'a>>,
}

pub(super) struct ModuleSource<'a> {
    /// Its first scene, or its level.
    pub(super) head: &'a Declaration,
    pub(super) scenes: Vec<&'a Declaration>,
    pub(super) items: Vec<Line<'a>>,
}

/// An item, and the conditions of the `if` blocks around it, each with whether it must hold.
pub(super) struct Line<'a> {
    pub(super) item: &'a Item,
    pub(super) conditions: Vec<(&'a Expr, bool)>,
    pub(super) is_in_part: bool,
}

#[derive(PartialEq)]
enum Owner {
    /// The game, wherever it stands.
    Game,
    /// The scene in which it stands, or else the game.
    Either,
    /// The scene or level in which it stands.
    Module,
    Scene,
}

fn owner(item: &Item) -> Owner {
    use Keyword::{Actor, Entrance, Exit, GroupFlag, Load, Region, SceneFlag, Spot};
    match item {
        Item::Declaration(own)
            if own.response.is_some()
                || matches!(own.keyword, Spot | Entrance | Exit | Region | Actor | Load) =>
        {
            Owner::Scene
        }
        Item::Procedure(own) if has_blocks(&own.body) => Owner::Module,
        Item::Event(..) | Item::Trigger(..) | Item::Include(_) => Owner::Module,
        Item::Declaration(Declaration { keyword: GroupFlag | SceneFlag, .. })
        | Item::Variable(Variable { is_saved: false, .. })
        | Item::Procedure(_)
        | Item::Routine(..) => Owner::Either,
        Item::If(..) => Owner::Scene,
        _ => Owner::Game,
    }
}

/// The line that starts a scene or a level.
fn as_head(item: &Item) -> Option<&Declaration> {
    if let Item::Declaration(scene @ Declaration { keyword: Keyword::Scene | Keyword::Level, .. }) =
        item
    {
        Some(scene)
    } else {
        None
    }
}

struct Gatherer<'a, 'd, 'f> {
    gathered: Gathered<'a>,
    parts: HashMap<&'a str, &'a [Item]>,
    diagnostics: &'d mut Diagnostics<'f>,
}

pub(super) fn gather<'a>(files: &'a [Vec<Item>], diagnostics: &mut Diagnostics) -> Gathered<'a> {
    let mut gatherer =
        Gatherer { gathered: Gathered::default(), parts: HashMap::default(), diagnostics };
    let mut owners: HashMap<&str, usize> = HashMap::default();
    for item in files.iter().flatten() {
        match item {
            Item::Part(name, items) if gatherer.parts.insert(&name.text, items).is_some() => {
                gatherer.diagnostics.error(
                    &DUPLICATE_NAME,
                    name.span,
                    format!("there is a part `{}` already", name.text),
                    "rename one of them",
                );
            }
            _ => {}
        }
        if let Some(scene) = as_head(item).filter(|scene| !scene.has("shares")) {
            let is_scene = scene.keyword == Keyword::Scene;
            owners.extend(is_scene.then_some((&*scene.name.text, gatherer.gathered.modules.len())));
            let scenes = Vec::from_iter(is_scene.then_some(scene));
            gatherer.gathered.modules.push(ModuleSource { head: scene, scenes, items: Vec::new() });
        }
    }

    let mut unshared = 0..;
    for file in files {
        // `Err` after a scene that belongs to no module, whose rows are passed over.
        let mut module = Ok(None);
        for item in file {
            if let Some(scene) = as_head(item) {
                module = scene.value("shares").map_or_else(
                    || Ok(unshared.next()),
                    |other| gatherer.share(scene, other, &owners).map(Some).ok_or(()),
                );
            } else if owner(item) == Owner::Game
                || owner(item) == Owner::Either && module == Ok(None)
            {
                gatherer.add_global(item);
            } else if let Ok(Some(module)) = module {
                gatherer.add_globals_inside(item);
                gatherer.add_line(module, item, &[], &mut Vec::new());
            } else if module.is_ok() && owner(item) == Owner::Module {
                gatherer.misplaced(
                    item,
                    "this belongs to a scene or a level",
                    "put a `scene` or `level` line above it",
                );
            } else if module.is_ok() {
                gatherer.misplaced(
                    item,
                    "this belongs to a scene",
                    "put a `scene` line above it, or put it in a `part`",
                );
            }
        }
    }
    gatherer.gathered
}

impl<'a> Gatherer<'a, '_, '_> {
    fn share(
        &mut self,
        scene: &'a Declaration,
        other: &Expr,
        owners: &HashMap<&str, usize>,
    ) -> Option<usize> {
        let name = other.as_name().map(|name| name.text).unwrap_or_default();
        let Some(&module) = owners.get(name.as_str()) else {
            let fix =
                did_you_mean(&name, owners.keys().copied(), "name a scene that shares no other's");
            self.diagnostics.error(
                &UNKNOWN_NAME,
                other.span,
                format!("there is no scene `{name}` with code of its own"),
                fix,
            );
            return None;
        };
        self.gathered.modules[module].scenes.push(scene);
        Some(module)
    }

    fn misplaced(&mut self, item: &Item, message: &str, fix: &str) {
        let span = match item {
            Item::Declaration(own) => own.span,
            Item::Variable(Variable { name, .. })
            | Item::Event(name, _)
            | Item::Trigger(name, ..)
            | Item::Constant(name, _)
            | Item::Routine(name, _)
            | Item::Part(name, _)
            | Item::Include(name) => name.span,
            Item::Procedure(own) => own.name.span,
            Item::Start(expr) | Item::If(expr, ..) => expr.span,
        };
        self.diagnostics.error(&NOT_ALLOWED, span, message, fix);
    }

    fn add_global(&mut self, item: &'a Item) {
        self.gathered.globals.push(item);
        self.add_globals_inside(item);
    }

    /// What a part declares for the whole game is declared once, however often it is included.
    fn add_globals_inside(&mut self, item: &'a Item) {
        let blocks: [&[Item]; 2] = match item {
            Item::Part(_, items) => [items, &[]],
            Item::If(_, then, otherwise) => [then, otherwise],
            _ => return,
        };
        for inner in blocks.into_iter().flatten() {
            if as_head(inner).is_some() || matches!(inner, Item::Part(..)) {
                self.misplaced(
                    inner,
                    "this cannot stand inside a block",
                    "is a `}` missing above?",
                );
            } else if owner(inner) == Owner::Game {
                self.add_global(inner);
            } else {
                self.add_globals_inside(inner);
            }
        }
    }

    fn add_line(
        &mut self,
        module: usize,
        item: &'a Item,
        conditions: &[(&'a Expr, bool)],
        included: &mut Vec<&'a str>,
    ) {
        match item {
            Item::If(condition, then, otherwise) => {
                for (items, holds) in [(then, true), (otherwise, false)] {
                    let conditions = [conditions, &[(condition, holds)]].concat();
                    for inner in items {
                        self.add_line(module, inner, &conditions, included);
                    }
                }
            }
            Item::Include(name) => {
                for inner in self.part(name, included).unwrap_or_default() {
                    self.add_line(module, inner, conditions, included);
                }
            }
            _ if owner(item) == Owner::Game => {}
            Item::Declaration(_) | Item::Routine(..)
                if self.gathered.modules[module].scenes.is_empty() =>
            {
                let fix = "a level has only variables, procedures, events and triggers";
                self.misplaced(item, "this belongs to a scene", fix);
            }
            Item::Event(..)
            | Item::Trigger(..)
            | Item::Declaration(Declaration { keyword: Keyword::Load, .. })
                if !conditions.is_empty() =>
            {
                self.misplaced(
                    item,
                    "this cannot depend on an `if`",
                    "test the condition in a `when`",
                );
            }
            _ => self.gathered.modules[module].items.push(Line {
                item,
                conditions: conditions.into(),
                is_in_part: !included.is_empty(),
            }),
        }
    }

    /// One line may bring each part in once, which also keeps parts from including each other for ever.
    fn part(&mut self, name: &'a Name, included: &mut Vec<&'a str>) -> Option<&'a [Item]> {
        const MOST_PARTS: usize = 16;
        let items = self.parts.get(name.text.as_str()).copied();
        if items.is_none() {
            let fix = did_you_mean(
                &name.text,
                self.parts.keys().copied(),
                format!("declare it: `part {} {{ … }}`", name.text),
            );
            self.diagnostics.error(
                &UNKNOWN_NAME,
                name.span,
                format!("there is no part `{}`", name.text),
                fix,
            );
        } else if included.contains(&name.text.as_str()) || included.len() == MOST_PARTS {
            let message = format!(
                "`{}` is included again, or one line brings in more than {MOST_PARTS} parts",
                name.text
            );
            self.diagnostics.error(
                &NOT_ALLOWED,
                name.span,
                message,
                "include each part once, from the scene",
            );
            return None;
        }
        included.push(&name.text);
        items
    }
}
