//! The source as it was written.

use crate::Span;
use crate::ir::Operator;

/// A word, a number used as a name, or a piece of text.
#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Item {
    Declaration(Declaration),
    Variable(Variable),
    Event(Name, Vec<Statement>),
    /// With its fixed number.
    Trigger(Name, Option<Expr>, Vec<Statement>),
    Constant(Name, Expr),
    Procedure(Procedure),
    Routine(Name, Vec<Statement>),
    Start(Expr),
    Part(Name, Vec<Item>),
    Include(Name),
    /// Rows that are in a table only if a condition holds when the table is asked for.
    If(Expr, Vec<Item>, Vec<Item>),
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) is_saved: bool,
    pub(crate) index: Option<Expr>,
    /// A handle has none.
    pub(crate) range: Option<[Expr; 2]>,
    pub(crate) initial: Option<Expr>,
}

/// What most lines outside a block are: `KEYWORD Name "Title" clause value … = NUMBER if GUARD`.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) keyword: Keyword,
    /// From the keyword to the name.
    pub(crate) span: Span,
    pub(crate) name: Name,
    pub(crate) texts: Vec<Name>,
    pub(crate) clauses: Vec<(Name, Option<Expr>)>,
    pub(crate) number: Option<Expr>,
    pub(crate) guard: Option<Expr>,
    pub(crate) response: Option<Response>,
}

impl Declaration {
    pub(crate) fn has(&self, clause: &str) -> bool {
        self.clauses.iter().any(|(word, _)| word.text == clause)
    }

    pub(crate) fn value(&self, clause: &str) -> Option<&Expr> {
        self.clauses.iter().find(|(word, _)| word.text == clause)?.1.as_ref()
    }

    /// What goes with the first of some clauses that it has.
    pub(crate) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(clause, _)| self.has(clause)).map(|(_, choice)| *choice)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    Scene,
    Level,
    Load,
    Group,
    StoryFlag,
    GroupFlag,
    SceneFlag,
    Item,
    Ability,
    Character,
    Sprite,
    Animation,
    Emote,
    Sound,
    Battle,
    Signal,
    Ending,
    Table,
    Message,
    Container,
    Spot,
    Entrance,
    Exit,
    Region,
    Actor,
    OnEnter,
    OnTalk,
    OnTouch,
    OnSearch,
    OnUse,
    OnCast,
    OnRaised,
}

#[derive(Debug)]
pub(crate) enum Response {
    Block(Vec<Statement>),
    /// What follows a colon.
    Short(Expr),
}

#[derive(Debug)]
pub(crate) struct Procedure {
    pub(crate) name: Name,
    /// Each with its type.
    pub(crate) parameters: Vec<(Name, Name)>,
    pub(crate) result: Option<Name>,
    pub(crate) body: Vec<Statement>,
}

/// Whether a body is made of `when` blocks.
pub(crate) fn has_blocks(body: &[Statement]) -> bool {
    body.iter().any(|statement| matches!(statement.kind, StatementKind::When(..)))
}

#[derive(Debug)]
pub(crate) struct Statement {
    /// Its first line.
    pub(crate) span: Span,
    pub(crate) kind: StatementKind,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Call(Name, Vec<Expr>),
    Let(Name, Expr),
    Assign(Name, Option<Operator>, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// With no condition, for ever.
    While(Option<Expr>, Vec<Statement>),
    Repeat(Expr, Vec<Statement>),
    When(Expr, Vec<Statement>),
    Cutscene(Vec<Statement>),
    Return(Option<Expr>),
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) span: Span,
    pub(crate) kind: ExprKind,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Number(i64),
    Float(f32),
    Text(String),
    Name(String),
    /// `Scene.Entrance`.
    Member(Name, Name),
    Point(Box<[Expr; 2]>),
    Index(Name, Box<Expr>),
    Call(Name, Vec<Expr>),
    Not(Box<Expr>),
    Negative(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Binary(Operator, Box<[Expr; 2]>),
}

impl Expr {
    /// A lone word, number or text, as a name.
    pub(crate) fn as_name(&self) -> Option<Name> {
        let text = match &self.kind {
            ExprKind::Name(text) | ExprKind::Text(text) => text.clone(),
            ExprKind::Number(number) => number.to_string(),
            _ => return None,
        };
        Some(Name { text, span: self.span })
    }
}
