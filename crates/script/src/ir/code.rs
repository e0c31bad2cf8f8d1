//! Statements and values.

use std::sync::Arc;

use callsheet_runtime::{FlagId, FunctionId};
use serde::{Deserialize, Serialize};

use super::Operator;
use crate::{Command, Span};

/// One effect.
#[derive(Debug, Clone)]
pub struct Statement {
    /// Where.
    pub span: Span,
    /// What.
    pub kind: StatementKind,
}

/// What a statement does.
#[derive(Debug, Clone)]
pub enum StatementKind {
    /// Works a value out, for what that does.
    Do(Expr),
    /// Stores a value.
    Assign(Storage, Expr),
    /// One block or the other.
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// A block for as long as a condition holds.
    While(Expr, Vec<Statement>),
    /// Ends the function.
    Return(Expr),
}

/// Where a value is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    /// In the running function.
    Local(u32),
    /// In a flag.
    Flag(FlagId),
    /// In a variable that all scenes share.
    Variable(u32),
    /// In a variable of the module's own.
    Memory(u32),
}

/// A value. Its parts are worked out from left to right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expr {
    /// A constant.
    Number(i32),
    /// A float, by its bits.
    Float(u32),
    /// A string for a service.
    Text(Arc<str>),
    /// What is kept somewhere.
    Read(Storage),
    /// A value of a table.
    Table(u32, Box<Expr>),
    /// The opposite.
    Not(Box<Expr>),
    /// Both. The second is not worked out unless it matters.
    And(Box<[Expr; 2]>),
    /// Either, likewise.
    Or(Box<[Expr; 2]>),
    /// Arithmetic, or a comparison.
    Binary(Operator, Box<[Expr; 2]>),
    /// A command of the engine's.
    Command(Command, Vec<Expr>),
    /// A procedure.
    Call(FunctionId, Vec<Expr>),
    /// One of the program's services. Nothing is known of its result.
    Service(u32, Vec<Expr>),
    /// Starts a procedure with these arguments, unless it is running.
    Launch(ProcessId, Vec<Expr>),
    /// Whether it is running.
    Active(ProcessId),
}

/// One of a module's [procedures](super::Module::procedures).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ProcessId {
    /// The module.
    pub module: u32,
    /// Its position among them.
    pub position: u32,
}

impl Expr {
    /// The procedures that it calls.
    pub fn calls(&self) -> Vec<FunctionId> {
        let mut calls = Vec::new();
        self.any(&mut |part| {
            if let Self::Call(function, _) = part {
                calls.push(*function);
            }
            false
        });
        calls
    }

    /// Whether working it out may change something.
    pub fn may_act(&self) -> bool {
        self.any(&mut |part| {
            matches!(
                part,
                Self::Call(..) | Self::Command(..) | Self::Service(..) | Self::Launch(..)
            )
        })
    }

    /// Whether it or any part of it passes a test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Number(_)
                | Self::Float(_)
                | Self::Text(_)
                | Self::Read(_)
                | Self::Active(_) => false,
                Self::Table(_, part) | Self::Not(part) => part.any(test),
                Self::And(parts) | Self::Or(parts) | Self::Binary(_, parts) => {
                    parts.iter().any(|part| part.any(test))
                }
                Self::Command(_, parts)
                | Self::Call(_, parts)
                | Self::Service(_, parts)
                | Self::Launch(_, parts) => parts.iter().any(|part| part.any(test)),
            }
    }
}

impl Statement {
    /// Its own expression, and the blocks inside it.
    pub fn parts(&self) -> (&Expr, [&[Self]; 2]) {
        match &self.kind {
            StatementKind::Do(expr)
            | StatementKind::Assign(_, expr)
            | StatementKind::Return(expr) => (expr, [&[], &[]]),
            StatementKind::If(expr, then, otherwise) => (expr, [then, otherwise]),
            StatementKind::While(expr, body) => (expr, [body, &[]]),
        }
    }

    /// Visits it and every statement inside it, each with its own expression.
    pub fn visit(&self, visitor: &mut impl FnMut(&Self, &Expr)) {
        let (expr, blocks) = self.parts();
        visitor(self, expr);
        for inner in blocks.into_iter().flatten() {
            inner.visit(visitor);
        }
    }
}
