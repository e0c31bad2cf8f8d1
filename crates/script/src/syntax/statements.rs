//! The lines inside a block.

use super::ast::{Statement, StatementKind};
use super::cursor::{Parsed, Parser};
use super::token::Token;
use crate::ir::Operator;

impl Parser<'_, '_> {
    pub(super) fn statements(&mut self) -> Parsed<Vec<Statement>> {
        self.block(Self::statement)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.span();
        if matches!(self.word(), "if" | "unless") {
            let (condition, span) = (self.condition()?, self.since(start));
            let then = self.statements()?;
            let otherwise = self.otherwise(Self::statement)?;
            return Some(Statement { span, kind: StatementKind::If(condition, then, otherwise) });
        }
        if self.token() != Token::Word {
            let fix =
                if self.token() == Token::Text { "to show it, put `say` before it" } else { "" };
            return self.expected("a command", fix);
        }
        let name = self.take();
        let kind = match (name.text.as_str(), self.word()) {
            (_, sign @ ("=" | "+=" | "-=")) => {
                self.skip();
                let operator = [("+=", Operator::Add), ("-=", Operator::Subtract)]
                    .into_iter()
                    .find(|(own, _)| *own == sign);
                StatementKind::Assign(
                    name,
                    operator.map(|(_, operator)| operator),
                    self.expression()?,
                )
            }
            ("let", _) => {
                let name = self.name()?;
                self.expect("=")?;
                StatementKind::Let(name, self.expression()?)
            }
            ("while", _) => StatementKind::While(Some(self.expression()?), self.statements()?),
            ("when", _) => StatementKind::When(self.test()?, self.statements()?),
            ("loop", _) => StatementKind::While(None, self.statements()?),
            ("repeat", _) => StatementKind::Repeat(self.expression()?, self.statements()?),
            ("cutscene", _) => StatementKind::Cutscene(self.statements()?),
            ("return", _) if self.is_at_break() => StatementKind::Return(None),
            ("return", _) => StatementKind::Return(Some(self.expression()?)),
            ("on", _) => {
                return self.fail(
                    name.span,
                    "an event cannot stand inside a block",
                    "is a `}` missing above?",
                );
            }
            _ => StatementKind::Call(name, self.statement_arguments()?),
        };
        Some(Statement { span: self.since(start), kind })
    }

    /// The `else` of an `if`, among statements or among rows.
    pub(super) fn otherwise<T>(&mut self, line: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if !self.eat_else() {
            Some(Vec::new())
        } else if matches!(self.word(), "if" | "unless") {
            self.descend()?;
            Some(vec![line(self)?])
        } else {
            self.block(line)
        }
    }
}
