//! Calls of commands and procedures.

use callsheet_findings::wording::count;
use callsheet_runtime::{FIRST_PLACED, Kind};

use super::expressions::{Typed, known};
use super::{ACTOR, Lowering, a};
use crate::catalog::BAD_MESSAGE;
use crate::ir::{Access, Expr};
use crate::syntax::ast::{self, ExprKind, Name};
use crate::{Command, Type, markup};

/// The statements that look like commands, and are none.
pub(super) const FORMS: [&str; 4] = ["set", "clear", "flip", "narrate"];

const ITEM: Type = Type::Named(Kind::Item);
const MESSAGE: Type = Type::Named(Kind::Message);

impl Lowering<'_, '_> {
    pub(super) fn value_of_call(&mut self, name: &Name, arguments: &[ast::Expr]) -> Option<Typed> {
        match self.call(name, arguments)? {
            (call, Some(kind)) => Some((call, kind)),
            (_, None) => self.wrong(
                name.span,
                format!("`{}` gives no value", name.text),
                "put it on a line of its own",
            ),
        }
    }

    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &[ast::Expr],
    ) -> Option<(Expr, Option<Type>)> {
        if name.text == "narrate" {
            return Some((self.dialogue(Command::Say, Expr::Number(-1), arguments)?, None));
        }
        // A game's own names come first, so that a new command breaks no game.
        let procedure = self.find(Kind::Procedure, &name.text);
        if procedure.is_none() {
            match (name.text.as_str(), self.services.offered.get(name.text.as_str())) {
                (_, Some(service)) => return self.service(service, name, arguments),
                ("trigger", _) => return Some((self.call_trigger(name, arguments)?, None)),
                ("active", _) => {
                    return self.is_active(name, arguments).map(|(test, kind)| (test, Some(kind)));
                }
                _ => {}
            }
        }
        if let Some(command) = Command::named(&name.text).filter(|_| procedure.is_none()) {
            let signature = command.signature();
            let call = if matches!(command, Command::Say | Command::Ask | Command::AskAndReply) {
                let (speaker, rest) = match arguments {
                    [first, rest @ ..] if !self.is_message(first, rest.is_empty()) => {
                        (self.typed(first, ACTOR), rest)
                    }
                    _ => (Some(Expr::Command(Command::Speaker, Vec::new())), arguments),
                };
                let call =
                    self.dialogue(command, speaker.clone().unwrap_or(Expr::Number(-1)), rest);
                speaker.and(call)?
            } else {
                Expr::Command(
                    command,
                    self.arguments(name, arguments, signature.parameters, signature.defaults)?,
                )
            };
            if let Expr::Command(Command::Join | Command::Dismiss | Command::InParty, given) = &call
                && matches!(given[..], [Expr::Number(actor)] if actor >= FIRST_PLACED.cast_signed())
            {
                return self.wrong(
                    arguments[0].span,
                    "only a character can be in the party",
                    "declare it with `character`",
                );
            }
            return Some((call, signature.result));
        }
        let Some(found) = procedure else {
            return self.no_such_call(name, arguments);
        };
        let function = self.mention(Kind::Procedure, found, Access::Used, name.span);
        if let Some(process) = self.process_of(found) {
            return Some((self.launch(process, name, arguments)?, None));
        }
        self.here.function.calls.push(function);
        let (parameters, result) = self.signatures.get(&function)?.clone();
        Some((Expr::Call(function, self.arguments(name, arguments, &parameters, &[])?), result))
    }

    fn no_such_call<T>(&mut self, name: &Name, arguments: &[ast::Expr]) -> Option<T> {
        if name.text == "break" {
            return self.wrong(
                name.span,
                "the language has no `break`",
                "use `while` with a condition, or `return` from a procedure",
            );
        }
        if [Kind::Actor, Kind::Item, Kind::Message]
            .iter()
            .any(|&kind| self.find(kind, &name.text).is_some())
            && !arguments.is_empty()
        {
            return self.wrong(
                name.span,
                format!("`{}` is followed by another value", name.text),
                "put a comma between them",
            );
        }
        let commands = Command::ALL
            .iter()
            .map(|command| command.signature().name)
            .chain(FORMS)
            .chain(["trigger", "active"])
            .chain(self.services.offered.keys().copied());
        self.unknown(
            "command or procedure",
            &[Kind::Procedure],
            name,
            &commands.collect::<Vec<_>>(),
        )
    }

    pub(super) fn arguments(
        &mut self,
        name: &Name,
        given: &[ast::Expr],
        parameters: &[Type],
        defaults: &[i32],
    ) -> Option<Vec<Expr>> {
        let Some(left_out) = parameters
            .len()
            .checked_sub(given.len())
            .filter(|&left_out| left_out <= defaults.len())
        else {
            let wanted: Vec<String> = parameters.iter().map(a).collect();
            let fix = if wanted.is_empty() {
                "it takes none".into()
            } else {
                format!("it takes {}", wanted.join(", "))
            };
            return self.wrong(
                name.span,
                format!("`{}` is given {}", name.text, count(given.len(), "argument")),
                fix,
            );
        };
        let argument = |(expr, &kind): (&ast::Expr, &Type)| match kind {
            Type::Place => {
                self.place(expr).map(|place| vec![known(place.scene), known(place.entrance)])
            }
            _ => self.typed(expr, kind).map(|value| vec![value]),
        };
        // Each is checked before any failure ends the call.
        let values: Vec<_> = given.iter().zip(parameters).map(argument).collect();
        let values = values.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten();
        Some(
            values
                .chain(defaults[defaults.len() - left_out..].iter().copied().map(Expr::Number))
                .collect(),
        )
    }

    /// Whether the first argument of a `say` is its message, and not its speaker.
    fn is_message(&self, first: &ast::Expr, is_alone: bool) -> bool {
        match &first.kind {
            ExprKind::Name(word) => {
                let is = |kind| {
                    self.is_value_of(word, Type::Named(kind)) || self.find(kind, word).is_some()
                };
                !is(Kind::Actor) && (is(Kind::Message) || is_alone)
            }
            other => matches!(other, ExprKind::Text(_)),
        }
    }

    fn dialogue(
        &mut self,
        command: Command,
        speaker: Expr,
        arguments: &[ast::Expr],
    ) -> Option<Expr> {
        const MOST_ARGUMENTS: usize = 8;
        let [message, mentioned @ ..] = arguments else {
            return Some(Expr::Command(command, vec![speaker, Expr::Number(-1), Expr::Number(1)]));
        };
        if let Some(extra) = mentioned.get(MOST_ARGUMENTS) {
            return self.wrong(
                extra.span,
                format!("a message takes at most {MOST_ARGUMENTS} arguments"),
                "divide it in two",
            );
        }
        let (said, mut values, mut kinds, mut given) =
            (self.typed(message, MESSAGE)?, Vec::new(), 1 << mentioned.len(), [0, 0]);
        for (bit, argument) in mentioned.iter().enumerate() {
            let names_item = matches!(&argument.kind, ExprKind::Name(word) if self.find(Kind::Item, word).is_some() && self.local(word).is_none());
            let (value, kind) = if names_item {
                (self.typed(argument, ITEM)?, ITEM)
            } else {
                self.infer(argument)?
            };
            if !matches!(kind, Type::Number | ITEM) {
                return self.wrong(
                    argument.span,
                    format!("a message takes numbers and items, and this is {}", a(kind)),
                    "",
                );
            }
            given[usize::from(kind == ITEM)] += 1;
            kinds |= i32::from(kind == ITEM) << bit;
            values.push(value);
        }
        let text = match &message.kind {
            ExprKind::Text(text) => Some(text),
            ExprKind::Name(key) => self.header.texts.get(key).and_then(Option::as_ref),
            _ => None,
        };
        let [numbers, items] = text
            .and_then(|text| markup::parse(text).ok())
            .map_or([0, 0], |pieces| markup::needs(&pieces));
        if numbers > given[0]
            || items > given[1]
            || matches!(message.kind, ExprKind::Text(_)) && [numbers, items] != given
        {
            let needs = format!(
                "this message takes {} and {}",
                count(numbers, "number"),
                count(items, "item")
            );
            self.diagnostics.error(
                &BAD_MESSAGE,
                message.span,
                needs,
                "give just those after it, with commas between",
            );
        }
        Some(Expr::Command(
            command,
            [speaker, said, Expr::Number(kinds)].into_iter().chain(values).collect(),
        ))
    }
}
