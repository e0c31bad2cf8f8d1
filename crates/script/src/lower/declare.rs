//! Declaring what the whole game knows, and what a module has of the same kinds.

use callsheet_runtime::{Ability, Actor, Effect, FIRST_PLACED, Kind, LEADER, Look, Scope};

use super::constants::Constant;
use super::gather::Gathered;
use super::{Body, Lowering, Pending, number};
use crate::Type;
use crate::diagnostics::{DUPLICATE_NAME, NOT_ALLOWED, UNKNOWN_NAME, WRONG_TYPE, did_you_mean};
use crate::header::STOCK_LINES;
use crate::syntax::ast::{Declaration, Expr, Item, Keyword, Name, has_blocks};

/// The sprite of an actor who names none.
pub(super) const PERSON: &str = "Person";

/// The kind of name that a keyword declares, its first free number, and the highest that may be fixed.
fn numbering(keyword: Keyword) -> Option<(Kind, u32, i32)> {
    const ANY: i32 = 0xFF_FFFF;
    Some(match keyword {
        Keyword::Scene => (Kind::Scene, 0, ANY),
        Keyword::Group => (Kind::Group, 0, ANY),
        Keyword::StoryFlag | Keyword::GroupFlag | Keyword::SceneFlag => (Kind::Flag, 0, 0xFFFF),
        Keyword::Item => (Kind::Item, 1, ANY),
        Keyword::Ability => (Kind::Ability, 1, ANY),
        Keyword::Character => (Kind::Actor, 1, 7),
        Keyword::Sprite => (Kind::Sprite, FIRST_PLACED, ANY),
        Keyword::Animation => (Kind::Animation, 1, ANY),
        Keyword::Emote => (Kind::Emote, 0, ANY),
        Keyword::Sound => (Kind::Sound, 1, ANY),
        Keyword::Battle => (Kind::Battle, 0, ANY),
        Keyword::Signal => (Kind::Signal, 256, ANY),
        Keyword::Ending => (Kind::Ending, 0, ANY),
        Keyword::Table => (Kind::Table, 0, 0),
        Keyword::Message => (Kind::Message, 0, ANY),
        Keyword::Container => (Kind::Container, 1, 255),
        _ => return None,
    })
}

fn declaration(item: &Item) -> Option<&Declaration> {
    if let Item::Declaration(declaration) = item { Some(declaration) } else { None }
}

impl<'a> Lowering<'a, '_> {
    /// Returns the bodies of the shared procedures and routines.
    pub(super) fn declare_game(&mut self, gathered: &Gathered<'a>) -> Vec<Pending<'a>> {
        self.header.game.rules = self.surroundings.rules.clone();
        self.provide(Kind::Animation, Scope::Game, "stand", Actor::STAND);
        self.provide(Kind::Animation, Scope::Game, "walk", Actor::WALK);
        for item in &gathered.globals {
            if let Item::Constant(name, expr) = item {
                self.define(Kind::Constant, Scope::Game, name, number(self.constants.len()));
                self.constants.push(Constant::Written(expr));
            }
        }
        for constant in 0..number(self.constants.len()) {
            if let Constant::Written(expr) = self.constants[constant as usize] {
                self.named_constant(constant, expr.span);
            }
        }

        let globals = || gathered.globals.iter().filter_map(|item| declaration(item));
        let scenes = gathered.modules.iter().flat_map(|module| module.scenes.iter().copied());
        for own in globals().chain(scenes) {
            self.reserve_fixed(own, Scope::Game);
        }
        self.reserve_indices(&gathered.globals);
        let of_modules = gathered
            .modules
            .iter()
            .flat_map(|module| &module.items)
            .filter_map(|line| declaration(line.item));
        self.lay_out_flags(&globals().chain(of_modules).map(|own| own.keyword).collect::<Vec<_>>());

        let bodies = gathered.globals.iter().filter_map(|item| self.declare(item, false)).collect();
        if self.find(Kind::Actor, "leader").is_none() {
            self.provide(Kind::Actor, Scope::Game, "leader", LEADER);
        }
        if self.find(Kind::Sprite, PERSON).is_none() {
            let person = self.names.allocate(Kind::Sprite, Scope::Game, FIRST_PLACED, 1);
            self.provide(Kind::Sprite, Scope::Game, PERSON, person);
        }
        for (_, key, text) in STOCK_LINES {
            let message = self.names.allocate(Kind::Message, Scope::Game, 0, 1);
            self.provide(Kind::Message, Scope::Game, key, message);
            self.header.texts.insert(key.into(), Some(text.into()));
        }
        self.declare_scenes(gathered);
        bodies
    }

    /// Where the rules say nothing, the scenes' flags come first, then the groups', then the story's.
    fn lay_out_flags(&mut self, keywords: &[Keyword]) {
        let count = |keyword| number(keywords.iter().filter(|own| **own == keyword).count()).max(1);
        let flags = &mut self.header.game.rules.flags;
        // Fixed numbers stay below this, so that no story flag is cleared by accident.
        let first = if self.duties.fixed_flags.is_empty() { 0 } else { 0x1_0000 };
        let [_, last] = *flags.scene.get_or_insert([first, first + count(Keyword::SceneFlag) - 1]);
        let [_, last] = *flags.group.get_or_insert([
            last.saturating_add(1),
            last.saturating_add(count(Keyword::GroupFlag)),
        ]);
        flags.story.get_or_insert([last.saturating_add(1), 0xFF_FFFF]);
    }

    fn fixed_number(&mut self, own: &Declaration) -> Option<u32> {
        let (kind, first, most) = numbering(own.keyword)?;
        let least =
            if matches!(kind, Kind::Sprite | Kind::Container) { first.cast_signed() } else { 0 };
        let is_leader = kind == Kind::Actor && own.name.text == "leader";
        is_leader.then_some(LEADER).or_else(|| self.bounded(own.number.as_ref()?, least..=most))
    }

    pub(super) fn reserve_fixed(&mut self, own: &Declaration, scope: Scope) {
        let Some(((kind, ..), first)) = numbering(own.keyword).zip(self.fixed_number(own)) else {
            return;
        };
        let count = if kind == Kind::Message { number(own.texts.len()).max(1) } else { 1 };
        if !(first..first + count).all(|fixed| self.names.reserve(kind, scope, fixed)) {
            self.diagnostics.error(
                &DUPLICATE_NAME,
                own.span,
                format!("another {} has the number {first}", kind.noun()),
                "give one of them another",
            );
        }
        self.duties.fixed_flags.extend((kind == Kind::Flag).then_some(first));
    }

    /// A declaration's fixed number, or else the next of its kind.
    pub(super) fn number_for(&mut self, own: &Declaration) -> Option<(Kind, u32)> {
        let (kind, first, most) = numbering(own.keyword)?;
        let count = if kind == Kind::Message { number(own.texts.len()).max(1) } else { 1 };
        let given = self
            .fixed_number(own)
            .unwrap_or_else(|| self.names.allocate(kind, Scope::Game, first, count));
        if most > 0 && given > most.cast_unsigned() {
            self.diagnostics.error(
                &NOT_ALLOWED,
                own.span,
                format!("a game may have at most {most} of these"),
                "",
            );
        }
        Some((kind, given))
    }

    /// Declares an item that may be the game's or a module's. Returns its body, if it has one.
    pub(super) fn declare(&mut self, item: &'a Item, is_in_part: bool) -> Option<Pending<'a>> {
        let module = self.here.module;
        let pending = |body| Some(Pending { module, is_in_part, body });
        match item {
            Item::Declaration(own)
                if matches!(
                    own.keyword,
                    Keyword::StoryFlag | Keyword::GroupFlag | Keyword::SceneFlag
                ) =>
            {
                // Another scene of the group may have included the same part.
                let known =
                    self.names.get(Kind::Flag, self.flag_scope(own.keyword), &own.name.text);
                if known.is_none_or(|(_, span)| *span != Some(own.name.span)) {
                    let fixed = self.fixed_number(own);
                    self.declare_flag(own.keyword, &own.name, fixed);
                }
            }
            Item::Declaration(own) => self.declare_thing(own),
            Item::Variable(own) => self.declare_variable(own),
            Item::Event(name, body) => return pending(self.declare_event(name, body)),
            Item::Trigger(name, fixed, body) => {
                return pending(self.declare_trigger(name, fixed.as_ref(), body));
            }
            Item::Procedure(own) if has_blocks(&own.body) => {
                return pending(self.declare_process(own));
            }
            Item::Procedure(procedure) => {
                let function = self.new_function();
                self.define(Kind::Procedure, self.own_scope(), &procedure.name, function);
                let parameters =
                    procedure.parameters.iter().map(|(_, kind)| self.type_named(kind)).collect();
                let result = procedure.result.as_ref().map(|kind| self.type_named(kind));
                self.signatures.insert(function, (parameters, result));
                return pending(Body::Procedure(function, procedure));
            }
            Item::Routine(name, steps) => {
                let function = self.new_function();
                self.define(Kind::Routine, self.own_scope(), name, function);
                return pending(Body::Routine(function, name, steps));
            }
            _ => {}
        }
        None
    }

    pub(super) fn flag_scope(&self, keyword: Keyword) -> Scope {
        match keyword {
            Keyword::SceneFlag => self.own_scope(),
            Keyword::GroupFlag => self.here.group.map_or(Scope::Game, Scope::Group),
            _ => Scope::Game,
        }
    }

    pub(super) fn declare_flag(
        &mut self,
        keyword: Keyword,
        name: &Name,
        fixed: Option<u32>,
    ) -> u32 {
        let flags = &self.header.game.rules.flags;
        let (range, noun) = match keyword {
            Keyword::SceneFlag => (flags.scene, "scene"),
            Keyword::GroupFlag => (flags.group, "group"),
            _ => (flags.story, "story"),
        };
        let (scope, [first, last]) = (self.flag_scope(keyword), range.unwrap_or_default());
        let flag = fixed
            .unwrap_or_else(|| self.names.allocate(Kind::Flag, scope, first.min(0xFF_FFFF), 1));
        if !(first..=last).contains(&flag) && (fixed.is_none() || keyword != Keyword::StoryFlag) {
            let message = format!(
                "`{}` would be flag {flag:#x}, and the profile's {noun} flags run from {first:#x} to {last:#x}",
                name.text
            );
            self.diagnostics.error(&NOT_ALLOWED, name.span, message, "");
        }
        self.define(Kind::Flag, scope, name, flag)
    }

    fn declare_thing(&mut self, own: &Declaration) {
        let Some((kind, given)) = self.number_for(own) else { return };
        if kind == Kind::Message {
            return self.declare_run(&own.name, &own.texts, given);
        }
        self.define(kind, Scope::Game, &own.name, given);
        self.declare_titles(kind, &own.name.text, own);
        match kind {
            Kind::Actor => {
                self.provide(Kind::Sprite, Scope::Game, &own.name.text, given);
                self.declare_look((Kind::Sprite, given), own);
            }
            Kind::Sprite | Kind::Emote => self.declare_look((kind, given), own),
            Kind::Ability => self.declare_ability(given, own),
            Kind::Container if own.texts.len() != 2 => {
                let fix = format!(
                    "write it as `container {} \"You look inside.\", \"It is empty.\"`",
                    own.name.text
                );
                self.diagnostics.error(&WRONG_TYPE, own.span, "a container has two lines", fix);
            }
            Kind::Table => {
                let tables = &self.surroundings.tables;
                if let Some(&(_, length)) =
                    tables.iter().find(|(name, _)| name.eq_ignore_ascii_case(&own.name.text))
                {
                    self.tables.insert(given, length);
                } else {
                    let fix = did_you_mean(
                        &own.name.text,
                        tables.iter().map(|(name, _)| name.as_str()),
                        "list a file of that name in tables/tables.def",
                    );
                    self.diagnostics.error(
                        &UNKNOWN_NAME,
                        own.name.span,
                        format!("the Table Def lists no table `{}`", own.name.text),
                        fix,
                    );
                }
            }
            _ => {}
        }
    }

    fn declare_look(&mut self, key: (Kind, u32), own: &Declaration) {
        let glyph =
            own.value("glyph").and_then(Expr::as_name).map(|glyph| glyph.text).unwrap_or_default();
        let color = own.value("color").and_then(|color| {
            let parsed = color.as_name().and_then(|color| Look::color_of(&color.text));
            if parsed.is_none() {
                self.diagnostics.error(
                    &WRONG_TYPE,
                    color.span,
                    "this is no colour",
                    "write it as \"#ffcc00\"",
                );
            }
            parsed
        });
        self.header.looks.insert(key, Look { glyph, color, background: None });
    }

    fn declare_ability(&mut self, ability: u32, own: &Declaration) {
        // One that names no kind has a kind of its own.
        let kind = self.amount(own, "kind").unwrap_or(0x1_0000 + ability);
        let usual = self
            .surroundings
            .rules
            .ability_kinds
            .iter()
            .find(|usual| usual.kind == kind)
            .copied()
            .unwrap_or_default();
        let defined = Ability {
            kind,
            cost: self.amount(own, "cost").unwrap_or(usual.cost),
            needs_learning: !own.has("innate"),
            reach: self.amount(own, "reach").unwrap_or(usual.reach),
            effect: own
                .choice(&[
                    ("halts", Effect::Halt),
                    ("reveals", Effect::Reveal),
                    ("retreats", Effect::Retreat),
                ])
                .unwrap_or(usual.effect),
            lasts: self.amount(own, "lasts").or(usual.lasts),
            ..usual
        };
        self.header.game.abilities.insert(ability, defined);
    }

    pub(super) fn type_named(&mut self, name: &Name) -> Type {
        use Kind::{
            Ability, Actor, Animation, Battle, Emote, Item, Message, Scene, Sound, Spot, Tile,
        };
        let things =
            [Actor, Spot, Item, Message, Ability, Sound, Animation, Emote, Scene, Battle, Tile]
                .map(Type::Named);
        let types: Vec<(String, Type)> =
            [Type::Number, Type::Condition, Type::Facing, Type::Handle, Type::Float, Type::Text]
                .into_iter()
                .chain(things)
                .map(|own| (own.to_string(), own))
                .collect();
        types.iter().find(|(own, _)| *own == name.text).map_or_else(
            || {
                let names: Vec<&str> = types.iter().map(|(own, _)| own.as_str()).collect();
                let fix = did_you_mean(
                    &name.text,
                    names.clone(),
                    format!("the types are {}", names.join(", ")),
                );
                self.diagnostics.error(
                    &UNKNOWN_NAME,
                    name.span,
                    format!("there is no type `{}`", name.text),
                    fix,
                );
                Type::Number
            },
            |(_, own)| *own,
        )
    }
}
