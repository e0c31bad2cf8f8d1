//! A whole game with every name resolved. Guards and effects are data, so they can be read as well as run.

use std::collections::BTreeMap;
use std::sync::Arc;

use callsheet_runtime::{
    ActorId, Event, Facing, FlagId, FunctionId, Kind, Map, Move, Place, Placement, SceneId, Scope,
    Variable,
};
use serde::{Deserialize, Serialize};

use crate::{Command, Header, Source, Span};

/// A compiled game.
#[derive(Debug, Clone)]
pub struct Program {
    /// What is always in memory.
    pub header: Header,
    /// The scenes' code, by the numbers in the scene table.
    pub modules: Vec<Module>,
    /// Each scene's map, with its module's spots and codes.
    pub maps: BTreeMap<SceneId, Map>,
    /// Every function. Those that belong to no module are copied into each that uses them.
    pub functions: Vec<Function>,
    /// Every place in which a name stands.
    pub mentions: Vec<Mention>,
    /// The source.
    pub files: Arc<[Source]>,
}

/// The code of one or more scenes.
#[derive(Debug, Clone, Default)]
pub struct Module {
    /// Where its first scene is declared.
    pub span: Span,
    /// Its scenes.
    pub scenes: Vec<SceneId>,
    /// Its own variables.
    pub memory: Vec<Variable>,
    /// Its rows.
    pub tables: Tables<Guard>,
    /// Its setup.
    pub setup: Option<FunctionId>,
}

/// When a row counts, and where it is written.
#[derive(Debug, Clone, Default)]
pub struct Guard {
    /// The row.
    pub span: Span,
    /// What must hold when its table is asked for.
    pub asked: Option<Expr>,
    /// For an event, what must hold each time that it is matched.
    pub live: Option<Expr>,
}

/// A module's five tables. `G` is a row's guard.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tables<G> {
    /// Events. Their own condition is the flag of `once`.
    pub events: Vec<(G, Event)>,
    /// Entrances.
    pub entrances: Vec<(G, EntranceRow)>,
    /// Actors.
    pub actors: Vec<(G, ActorRow)>,
    /// Exits, each with its number.
    pub exits: Vec<(G, (u32, Place))>,
    /// Regions: a spot, and an exit's number.
    pub regions: Vec<(G, (i32, u32))>,
}

impl<G> Tables<G> {
    /// Every row's guard.
    pub fn guards(&self) -> impl Iterator<Item = &G> {
        fn of<G, T>(rows: &[(G, T)]) -> impl Iterator<Item = &G> {
            rows.iter().map(|(guard, _)| guard)
        }
        of(&self.events)
            .chain(of(&self.entrances))
            .chain(of(&self.actors))
            .chain(of(&self.exits))
            .chain(of(&self.regions))
    }
}

/// An entrance, at a spot that each scene's map places.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct EntranceRow {
    /// Its number.
    pub number: u32,
    /// Where.
    pub spot: i32,
    /// Which way, if not away from the door.
    pub facing: Option<Facing>,
    /// The spot that limits the camera.
    pub camera: Option<i32>,
}

/// An actor, likewise.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ActorRow {
    /// Its number.
    pub actor: ActorId,
    /// Where, if not with the leader.
    pub spot: Option<i32>,
    /// The rest of its row.
    pub placement: Placement,
}

/// An event's block, a procedure or a routine.
#[derive(Debug, Clone, Default)]
pub struct Function {
    /// What it is, such as `on talk Guard`.
    pub title: String,
    /// Where.
    pub span: Span,
    /// How many of its locals are parameters.
    pub parameters: u32,
    /// How many locals it has.
    pub locals: u32,
    /// What it does.
    pub body: Vec<Statement>,
    /// The steps, if it is a routine.
    pub steps: Vec<Step>,
    /// The functions that it calls.
    pub calls: Vec<FunctionId>,
    /// Those that it only names, for the engine to run.
    pub starts: Vec<FunctionId>,
}

/// One step of a routine. A cursor is a position among them.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Step {
    /// One that needs no map.
    Move(Move),
    /// Sets off for a spot.
    Walk(i32),
    /// Is put on a spot.
    Put(i32),
}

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

    /// Whether it or any part of it passes a test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Number(_) | Self::Read(_) => false,
                Self::Table(_, part) | Self::Not(part) => part.any(test),
                Self::And(parts) | Self::Or(parts) | Self::Binary(_, parts) => {
                    parts.iter().any(|part| part.any(test))
                }
                Self::Command(_, parts) | Self::Call(_, parts) => {
                    parts.iter().any(|part| part.any(test))
                }
            }
    }
}

impl Statement {
    /// Visits it and every statement inside it, each with its own expression.
    pub fn visit(&self, visitor: &mut impl FnMut(&Self, &Expr)) {
        let (expr, blocks): (_, [&[Self]; 2]) = match &self.kind {
            StatementKind::Do(expr)
            | StatementKind::Assign(_, expr)
            | StatementKind::Return(expr) => (expr, [&[], &[]]),
            StatementKind::If(expr, then, otherwise) => (expr, [then, otherwise]),
            StatementKind::While(expr, body) => (expr, [body, &[]]),
        };
        visitor(self, expr);
        for inner in blocks.into_iter().flatten() {
            inner.visit(visitor);
        }
    }
}

/// An operator on two numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    /// Whether its result is a condition.
    pub fn compares(self) -> bool {
        !matches!(
            self,
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder
        )
    }

    /// Its result, or why there is none. Nothing wraps, and division rounds toward zero.
    pub fn apply(self, left: i32, right: i32) -> Result<i32, &'static str> {
        let result = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err("this divides by zero"),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => Some(left.wrapping_rem(right)),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::AtLeast => Some((left >= right).into()),
        };
        result.ok_or("the result does not fit in 32 bits")
    }
}

/// A place in which a name stands.
#[derive(Debug, Clone)]
pub struct Mention {
    /// What it names, with [`Self::scope`] and [`Self::number`].
    pub kind: Kind,
    /// Where that is known.
    pub scope: Scope,
    /// Its number.
    pub number: u32,
    /// What is done with it.
    pub access: Access,
    /// Where.
    pub span: Span,
    /// The module in which it stands.
    pub module: Option<u32>,
    /// The event, procedure or row in which it stands.
    pub within: Arc<str>,
}

/// What is done with a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// It is declared.
    Declared,
    /// Its value is read.
    Read,
    /// A flag is set, or a variable changed.
    Written,
    /// A flag is cleared.
    Cleared,
    /// It is given to a command or a row.
    Used,
}
