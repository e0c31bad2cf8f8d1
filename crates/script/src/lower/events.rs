//! `on …`: event rows, and the scene's setup.

use callsheet_runtime::{
    Aim, Condition, Event, Find, FlagId, FunctionId, Kind, Phase, Response, Trigger,
};

use super::expressions::known;
use super::rows::both;
use super::statements::perform;
use super::{Lowering, number};
use crate::diagnostics::DUPLICATE_NAME;
use crate::ir::{Access, Expr, Guard, Operator, Statement, StatementKind, Storage};
use crate::syntax::ast::{self, Declaration, ExprKind, Keyword, Name};
use crate::{Command, Type};

const PHASES: [(&str, Phase); 5] = [
    ("before", Phase::Before),
    ("during", Phase::During),
    ("ending", Phase::Ending),
    ("fading", Phase::Fading),
    ("ended", Phase::Ended),
];

impl Lowering<'_, '_> {
    /// A row with a flag of its own happens once in each of the scenes that share it. Returns a guard and
    /// the name for that flag for each copy.
    pub(super) fn for_each_scene(
        &mut self,
        own: &Declaration,
        guard: Guard,
    ) -> Vec<(Guard, String)> {
        let is_find = own.keyword == Keyword::OnSearch
            && matches!(own.response, Some(ast::Response::Short(_)));
        let scenes = self.module().scenes.clone();
        if scenes.len() == 1 || own.value("once").is_some() || !(own.has("once") || is_find) {
            return vec![(guard, self.module_name().unwrap_or_default().into())];
        }
        let copy = |scene| {
            let is_here = Expr::Binary(
                Operator::Equal,
                [Expr::Command(Command::Here, Vec::new()), known(scene)].into(),
            );
            (
                Guard { asked: both(Some(is_here), guard.asked.clone()), ..guard.clone() },
                self.scene_names[&scene].clone(),
            )
        };
        scenes.into_iter().map(copy).collect()
    }

    pub(super) fn event(&mut self, own: &Declaration, guard: Guard, owner: &str) -> Option<()> {
        let trigger = self.trigger(own);
        let short = match &own.response {
            Some(ast::Response::Short(short)) => Some(self.short_response(own, short)?),
            _ => None,
        };
        let is_reward = matches!(
            short,
            Some(Response::Find(Find::Item(_) | Find::Coins(_) | Find::Stone | Find::Mimic(_)))
        );
        let once = if own.has("once") || is_reward && !own.has("again") {
            Some(self.once_flag(own, owner)?)
        } else {
            None
        };
        let response = short
            .filter(|_| once.is_none() || is_reward)
            .unwrap_or_else(|| Response::Function(self.handler(own, once)));
        let event = Event {
            condition: once.map_or(Condition::Always, Condition::Clear),
            facing: self.facing(own),
            push: self.push(own),
            quiet: own.has("quietly")
                || own.has("instead")
                || matches!(trigger?, Trigger::Search { container: 0, .. }),
            ..Event::new(trigger?, response)
        };
        self.module().tables.events.push((guard, event));
        Some(())
    }

    fn trigger(&mut self, own: &Declaration) -> Option<Trigger> {
        let name = &own.name;
        Some(match own.keyword {
            Keyword::OnTalk if own.has("halted") => {
                Trigger::TalkHalted(self.named(Kind::Actor, name)?)
            }
            Keyword::OnTalk => Trigger::Talk(self.named(Kind::Actor, name)?),
            Keyword::OnTouch => Trigger::Touch(self.code(name)?),
            Keyword::OnSearch => {
                let container = self
                    .clause(own, "in", Type::Named(Kind::Container))
                    .or(self.find(Kind::Container, &name.text).map(|(_, own)| own));
                Trigger::Search {
                    code: self.code(name)?,
                    container: container.unwrap_or(0).try_into().ok()?,
                }
            }
            Keyword::OnUse => Trigger::Item(self.named(Kind::Item, name)?, self.aim(own)?),
            Keyword::OnCast => Trigger::Ability(
                self.named(Kind::Ability, name)?,
                own.choice(&PHASES).unwrap_or(Phase::After),
                self.aim(own)?,
            ),
            _ => Trigger::Raised(self.named(Kind::Signal, name)?),
        })
    }

    fn aim(&mut self, own: &Declaration) -> Option<Aim> {
        let Some(at) = own.value("at") else { return Some(Aim::Anything) };
        let name = at
            .as_name()
            .or_else(|| self.wrong(at.span, "this must name an actor or a spot", ""))?;
        Some(if self.find(Kind::Actor, &name.text).is_some() {
            Aim::Actor(self.named(Kind::Actor, &name)?)
        } else {
            Aim::Cell(self.code(&name)?)
        })
    }

    /// The flag that `once` names, or else a story flag named after the row.
    fn once_flag(&mut self, own: &Declaration, owner: &str) -> Option<FlagId> {
        let name = if let Some(flag) = own.value("once") {
            flag.as_name().or_else(|| self.wrong(flag.span, "this is no flag's name", ""))?
        } else {
            let verb = format!("{:?}", own.keyword).replace("On", "").to_lowercase();
            let aim =
                own.value("at").and_then(ast::Expr::as_name).map(|at| at.text).unwrap_or_default();
            let parts = [owner, &verb, &own.name.text, &aim];
            let text =
                parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
            if self.find(Kind::Flag, &text).is_some() {
                // Numbering them by position would make old saves mean something else.
                let fix = format!(
                    "give whichever row is newer a flag of its own, as in `once some_flag`; saves know the older one as {text}"
                );
                self.diagnostics.error(
                    &DUPLICATE_NAME,
                    own.span,
                    "another row for the same thing also happens once",
                    fix,
                );
                return None;
            }
            let name = Name { text, span: own.span };
            self.declare_flag(Keyword::StoryFlag, &name, None);
            name
        };
        self.resolve(Kind::Flag, &name, Access::Written)
    }

    /// What follows a colon.
    fn short_response(&mut self, own: &Declaration, short: &ast::Expr) -> Option<Response> {
        let (word, arguments) = match &short.kind {
            ExprKind::Name(word) => (word.as_str(), &[][..]),
            ExprKind::Call(name, arguments) => (name.text.as_str(), &arguments[..]),
            _ => ("", &[][..]),
        };
        let is_search = own.keyword == Keyword::OnSearch;
        let mut named = |expr, kind| self.constant(expr, Type::Named(kind)).map(i32::cast_unsigned);
        Some(Response::Find(match (word, arguments) {
            ("nothing", []) => return Some(Response::Nothing),
            ("item", [item]) if is_search => Find::Item(named(item, Kind::Item)?),
            ("mimic", [battle]) if is_search => Find::Mimic(named(battle, Kind::Battle)?),
            ("coins", [coins]) if is_search => Find::Coins(self.bounded(coins, 1..=i32::MAX)?),
            ("stone", []) if is_search => Find::Stone,
            ("sealed", []) if is_search => Find::Sealed,
            (_, [_, ..]) => {
                return self.wrong(
                    short.span,
                    "after a colon comes a message, `nothing`, or what a search finds",
                    "put commands between braces",
                );
            }
            _ if is_search => Find::Message(named(short, Kind::Message)?),
            _ => return named(short, Kind::Message).map(Response::Message),
        }))
    }

    /// An event's function, which first marks that it has happened.
    fn handler(&mut self, own: &Declaration, once: Option<FlagId>) -> FunctionId {
        let (function, at) = (self.new_function(), |kind| Statement { span: own.span, kind });
        self.function(function, own.span, |this| {
            let marked =
                once.map(|flag| StatementKind::Assign(Storage::Flag(flag), Expr::Number(1)));
            let settled = (own.keyword == Keyword::OnSearch).then(|| perform(Command::Something));
            let body =
                match &own.response {
                    Some(ast::Response::Block(block)) => this.block(block),
                    Some(ast::Response::Short(ast::Expr {
                        kind: ExprKind::Name(word), ..
                    })) if word == "nothing" => Vec::new(),
                    Some(ast::Response::Short(message)) => {
                        let said = this.call(
                            &Name { text: "say".into(), span: message.span },
                            std::slice::from_ref(message),
                        );
                        Vec::from_iter(said.map(|(say, _)| at(StatementKind::Do(say))))
                    }
                    None => Vec::new(),
                };
            marked.into_iter().chain(settled).map(at).chain(body).collect()
        });
        function
    }

    pub(super) fn on_enter(
        &mut self,
        own: &Declaration,
        guard: Guard,
        owner: &str,
    ) -> (Guard, FunctionId) {
        self.duties.setup_guards.push(guard.clone());
        let once = own.has("once").then(|| self.once_flag(own, owner)).flatten();
        let not_yet = once.map(|flag| Expr::Not(Expr::Read(Storage::Flag(flag)).into()));
        (Guard { asked: both(not_yet, guard.asked), ..guard }, self.handler(own, once))
    }

    /// The setup runs each `on enter` whose guard holds, in order.
    pub(super) fn setup(&mut self, handlers: Vec<(Guard, FunctionId)>) {
        let Some(span) = handlers.first().map(|(guard, _)| guard.span) else { return };
        let setup = number(self.functions.len());
        self.new_function();
        self.begin("on enter");
        self.function(setup, span, |this| {
            let call = |(Guard { span, asked, .. }, handler): (Guard, FunctionId)| {
                let guard = asked.unwrap_or(Expr::Number(1));
                this.here.function.calls.push(handler);
                this.here.function.calls.extend(guard.calls());
                let body = vec![Statement {
                    span,
                    kind: StatementKind::Do(Expr::Call(handler, Vec::new())),
                }];
                Statement { span, kind: StatementKind::If(guard, body, Vec::new()) }
            };
            handlers.into_iter().map(call).collect()
        });
        self.module().setup = Some(setup);
    }
}
