//! Values and their types. A name is looked up as the kind of thing that its place needs.

use callsheet_runtime::{Direction, Kind};

use super::names::{BUILT_IN, VALUE_KINDS};
use super::{ACTOR, Lowering, SPOT, a};
use crate::diagnostics::WRONG_TYPE;
use crate::ir::{Access, Expr, Operator, Storage};
use crate::syntax::ast::{self, ExprKind, Name};
use crate::{Command, Span, Type};

pub(super) type Typed = (Expr, Type);

impl Lowering<'_, '_> {
    pub(super) fn wrong<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Option<T> {
        self.diagnostics.error(&WRONG_TYPE, span, message, fix);
        None
    }

    pub(super) fn typed(&mut self, expr: &ast::Expr, wanted: Type) -> Option<Expr> {
        let (value, found) = match (&expr.kind, wanted) {
            (ExprKind::Text(text), Type::Named(Kind::Message)) => {
                (known(self.inline_message(&Name { text: text.clone(), span: expr.span })), wanted)
            }
            (ExprKind::Text(text), Type::Text) => (self.text(text, expr.span)?, wanted),
            (ExprKind::Point(_), SPOT) => (Expr::Number(self.point(expr)?), wanted),
            (ExprKind::Number(_), Type::Facing) => {
                (Expr::Number(self.bounded(expr, 0..=0xFFFF)?), wanted)
            }
            (ExprKind::Name(text), Type::Named(_)) if self.is_value_of(text, wanted) => {
                self.infer(expr)?
            }
            (ExprKind::Name(_) | ExprKind::Number(_) | ExprKind::Text(_), Type::Named(kind)) => {
                (known(self.named(kind, &expr.as_name()?)?), wanted)
            }
            _ => self.infer(expr)?,
        };
        match (value, found, wanted) {
            (value, ..) if found == wanted => return Some(value),
            #[expect(clippy::cast_precision_loss, reason = "a float is what was asked for")]
            (Expr::Number(whole), Type::Number, Type::Float) => {
                return self.float(whole as f32, expr.span);
            }
            _ => {}
        }
        let fix = match (found, wanted) {
            (Type::Number, Type::Condition) => "compare it with a number, as in `> 0`",
            (Type::Handle, Type::Condition) => "compare it, as in `!= null`",
            (Type::Number, Type::Handle) => {
                "a service gives one, as in `INSTANCE_Find(4)`; none is `null`"
            }
            (Type::Float, Type::Number) => "numbers are whole; a wait is in frames",
            (Type::Named(_), Type::Number) => {
                "if it is an argument, put it in brackets, as in `count(Key) - 1`"
            }
            _ => "",
        };
        self.wrong(expr.span, format!("this is {}, where {} is needed", a(found), a(wanted)), fix)
    }

    /// Whether a word is a local or a call of some type, and so not the name of a thing.
    pub(super) fn is_value_of(&self, word: &str, wanted: Type) -> bool {
        let procedure = || self.signatures.get(&self.find(Kind::Procedure, word)?.1)?.1;
        self.local(word)
            .map(|(_, kind)| kind)
            .or_else(|| Command::named(word)?.signature().result)
            .or_else(procedure)
            == Some(wanted)
            || (word, wanted) == ("nobody", ACTOR)
    }

    /// A thing by name. Where a cartridge has only a number, that will do.
    pub(super) fn named(&mut self, kind: Kind, name: &Name) -> Option<u32> {
        match (kind, name.text.parse()) {
            (Kind::Spot, _) => self.spot(name),
            (
                Kind::Signal
                | Kind::Sound
                | Kind::Animation
                | Kind::Emote
                | Kind::Battle
                | Kind::Entrance
                | Kind::Exit,
                Ok(number),
            ) => Some(number),
            (Kind::Flag, _) => self.resolve(kind, name, Access::Written),
            (Kind::Procedure | Kind::Routine, _) => {
                let function = self.resolve(kind, name, Access::Used)?;
                if self.process_of((self.own_scope(), function)).is_some() {
                    return self.wrong(
                        name.span,
                        "this is made of blocks, and runs by itself",
                        "call it by its name alone",
                    );
                }
                if self
                    .signatures
                    .get(&function)
                    .is_some_and(|(parameters, _)| !matches!(parameters[..], [] | [ACTOR]))
                {
                    return self.wrong(
                        name.span,
                        "the engine runs this with an actor at most",
                        "give it no parameter, or one of type `actor`",
                    );
                }
                self.here.function.starts.push(function);
                self.duties.each_frame.push((function, name.span));
                Some(function)
            }
            _ => self.resolve(kind, name, Access::Used),
        }
    }

    pub(super) fn infer(&mut self, expr: &ast::Expr) -> Option<Typed> {
        let span = expr.span;
        Some(match &expr.kind {
            &ExprKind::Number(number) => (self.literal(number, span)?, Type::Number),
            &ExprKind::Float(value) => (self.float(value, span)?, Type::Float),
            ExprKind::Negative(inner) => {
                if let ExprKind::Number(number) = inner.kind {
                    (self.literal(-number, span)?, Type::Number)
                } else if let ExprKind::Float(value) = inner.kind {
                    (self.float(-value, span)?, Type::Float)
                } else {
                    let inner = self.typed(inner, Type::Number)?;
                    (self.fold(Operator::Subtract, [Expr::Number(0), inner], span)?, Type::Number)
                }
            }
            ExprKind::Name(text) => self.word(&Name { text: text.clone(), span })?,
            ExprKind::Call(name, arguments) => self.value_of_call(name, arguments)?,
            ExprKind::Index(name, index) => (self.table_read(name, index)?, Type::Number),
            ExprKind::Not(inner) => {
                (Expr::Not(self.typed(inner, Type::Condition)?.into()), Type::Condition)
            }
            ExprKind::And(sides) => {
                (Expr::And(self.both(sides, Type::Condition)?.into()), Type::Condition)
            }
            ExprKind::Or(sides) => {
                (Expr::Or(self.both(sides, Type::Condition)?.into()), Type::Condition)
            }
            &ExprKind::Binary(operator, ref sides) => {
                let sides = if matches!(operator, Operator::Equal | Operator::Unequal) {
                    let (left, kind) = self.infer(&sides[0])?;
                    if matches!(kind, Type::Float | Type::Text) {
                        return self.wrong(span, format!("{} can only be passed on", a(kind)), "");
                    }
                    [left, self.typed(&sides[1], kind)?]
                } else {
                    self.both(sides, Type::Number)?
                };
                (
                    self.fold(operator, sides, span)?,
                    if operator.compares() { Type::Condition } else { Type::Number },
                )
            }
            ExprKind::Text(_) => {
                return self.wrong(
                    span,
                    "text can only be a message, or an argument",
                    "is a comma missing?",
                );
            }
            ExprKind::Point(_) => {
                return self.wrong(span, "a pair of numbers can only be a spot", "");
            }
            ExprKind::Member(_, member) => {
                return match self.find(Kind::Flag, &member.text) {
                    Some(_) => self.wrong(
                        span,
                        "a flag is named without its scene",
                        format!("write `{}`", member.text),
                    ),
                    None => self.unknown("value", &VALUE_KINDS, member, &[]),
                };
            }
        })
    }

    fn both(&mut self, [left, right]: &[ast::Expr; 2], kind: Type) -> Option<[Expr; 2]> {
        let (left, right) = (self.typed(left, kind), self.typed(right, kind));
        Some([left?, right?])
    }

    fn literal(&mut self, number: i64, span: Span) -> Option<Expr> {
        i32::try_from(number)
            .map(Expr::Number)
            .ok()
            .or_else(|| self.wrong(span, "this does not fit in a signed 32-bit number", ""))
    }

    pub(super) fn fold(
        &mut self,
        operator: Operator,
        sides: [Expr; 2],
        span: Span,
    ) -> Option<Expr> {
        match sides {
            [Expr::Number(left), Expr::Number(right)] => operator.apply(left, right).map_or_else(
                |cause| self.wrong(span, cause, ""),
                |value| Some(Expr::Number(value)),
            ),
            _ => Some(Expr::Binary(operator, sides.into())),
        }
    }

    fn table_read(&mut self, name: &Name, index: &ast::Expr) -> Option<Expr> {
        let (table, at) =
            (self.resolve(Kind::Table, name, Access::Read)?, self.typed(index, Type::Number)?);
        match (&at, self.tables.get(&table)) {
            (&Expr::Number(at), Some(&length))
                if usize::try_from(at).map_or(true, |at| at >= length) =>
            {
                self.wrong(
                    index.span,
                    format!("the table {} has no index {at}: its length is {length}", name.text),
                    "indexes start at 0",
                )
            }
            _ => Some(Expr::Table(table, at.into())),
        }
    }

    pub(super) fn local(&self, word: &str) -> Option<(Storage, Type)> {
        self.here
            .locals
            .iter()
            .rfind(|(name, ..)| name == word)
            .map(|&(_, slot, kind)| (slot, kind))
    }

    /// A local, a flag or a variable.
    pub(super) fn storage(&mut self, name: &Name, access: Access) -> Option<(Storage, Type)> {
        if let Some(local) = self.local(&name.text) {
            return Some(local);
        }
        let (kind, found) = [Kind::Flag, Kind::Variable, Kind::SceneVariable]
            .into_iter()
            .find_map(|kind| Some((kind, self.find(kind, &name.text)?)))?;
        let number = self.mention(kind, found, access, name.span);
        Some(match kind {
            Kind::Flag => (Storage::Flag(number), Type::Condition),
            Kind::Variable => (Storage::Variable(number), Type::Number),
            _ => (Storage::Memory(number), self.module().locals[number as usize].kind),
        })
    }

    /// A word that stands alone where nothing says what it must be.
    fn word(&mut self, name: &Name) -> Option<Typed> {
        let text = name.text.as_str();
        if let Some((storage, kind)) = self.storage(name, Access::Read) {
            return Some((Expr::Read(storage), kind));
        }
        if let Some(found) = self.find(Kind::Constant, text) {
            let constant = self.mention(Kind::Constant, found, Access::Read, name.span);
            return Some((Expr::Number(self.named_constant(constant, name.span)?), Type::Number));
        }
        if let Some(direction) =
            Direction::ALL.into_iter().find(|direction| direction.name() == text)
        {
            return Some((Expr::Number(direction.facing().0.into()), Type::Facing));
        }
        match text {
            "true" | "false" => {
                return Some((Expr::Number((text == "true").into()), Type::Condition));
            }
            "nobody" => return Some((Expr::Number(-1), ACTOR)),
            _ if Command::named(text).is_some()
                || self.find(Kind::Procedure, text).is_some()
                || self.services.offered.contains_key(text) =>
            {
                return self.value_of_call(name, &[]);
            }
            "null" => return Some((Expr::Number(0), Type::Handle)),
            _ => {}
        }
        let things = [Kind::Actor, Kind::Item, Kind::Scene]
            .into_iter()
            .find_map(|kind| Some((kind, self.find(kind, text)?)));
        if let Some((kind, found)) = things {
            return Some((
                known(self.mention(kind, found, Access::Used, name.span)),
                Type::Named(kind),
            ));
        }
        let queries = Command::ALL
            .iter()
            .map(|command| command.signature())
            .filter(|own| own.result.is_some())
            .map(|own| own.name)
            .chain(self.services.offered.keys().copied());
        self.unknown(
            "flag or variable",
            &VALUE_KINDS,
            name,
            &queries.chain(BUILT_IN).collect::<Vec<_>>(),
        )
    }
}

pub(super) fn known(number: u32) -> Expr {
    Expr::Number(number.cast_signed())
}
