//! A whole game with every name resolved. Guards and effects are data, so they can be read as well as run.

mod code;
mod operator;
mod walk;

use std::collections::BTreeMap;
use std::sync::Arc;

use callsheet_runtime::{
    ActorId, Event, Facing, FunctionId, Kind, Map, Move, Place, Placement, SceneId, Scope, Service,
    Variable,
};
use serde::{Deserialize, Serialize};

use crate::{Header, Source, Span, Type};
pub use code::{Expr, ProcessId, Statement, StatementKind, Storage};
pub use operator::Operator;

/// A compiled game.
#[derive(Debug, Clone)]
pub struct Program {
    /// What is always in memory.
    pub header: Header,
    /// The scenes' code, by the numbers in the scene table, and the levels'.
    pub modules: Vec<Module>,
    /// Each scene's map, with its module's spots and codes.
    pub maps: BTreeMap<SceneId, Map>,
    /// Every function. Those that belong to no module are copied into each that uses them.
    pub functions: Vec<Function>,
    /// The services that are called. One with a format stands once for each list of arguments.
    pub services: Vec<Service>,
    /// Every place in which a name stands.
    pub mentions: Vec<Mention>,
    /// The source.
    pub files: Arc<[Source]>,
}

/// The code of one or more scenes, or of a level.
#[derive(Debug, Clone, Default)]
pub struct Module {
    /// Where its first scene or its level is declared.
    pub span: Span,
    /// Its scenes. A level has none.
    pub scenes: Vec<SceneId>,
    /// Its own variables. Those with no name are its procedures' parameters.
    pub memory: Vec<Variable>,
    /// The same, as source knows them.
    pub locals: Vec<Local>,
    /// Its rows.
    pub tables: Tables<Guard>,
    /// Its setup.
    pub setup: Option<FunctionId>,
    /// Its events, which run on every frame, in order.
    pub events: Vec<Process>,
    /// Its triggers, and its procedures that are made of blocks. They run once they are started.
    pub procedures: Vec<Process>,
    /// The id of the level's unit in its game.
    pub unit: Option<i32>,
}

impl Module {
    /// Its events, and then its procedures.
    pub fn processes(&self) -> impl Iterator<Item = &Process> {
        self.events.iter().chain(&self.procedures)
    }

    /// The blocks of them all.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.processes().flat_map(|process| &process.blocks)
    }
}

/// Blocks that are run in order, once a frame.
#[derive(Debug, Clone, Default)]
pub struct Process {
    /// Its name.
    pub name: String,
    /// Where.
    pub span: Span,
    /// Where in the module's memory its arguments are kept.
    pub parameters: Vec<u32>,
    /// Its number, if it is a trigger.
    pub trigger: Option<i32>,
    /// Its blocks.
    pub blocks: Vec<Block>,
}

/// A condition and its actions. Once it holds, it is not tested again until they have finished.
#[derive(Debug, Clone)]
pub struct Block {
    /// Where.
    pub span: Span,
    /// When.
    pub condition: Expr,
    /// What. The function gives 1 to end its procedure.
    pub actions: FunctionId,
}

/// A parameter, or what `let` or `var` declares.
#[derive(Debug, Clone)]
pub struct Local {
    /// Its name, which is empty for one of the compiler's own.
    pub name: String,
    /// Its type.
    pub kind: Type,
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
    /// Its locals.
    pub locals: Vec<Local>,
    /// What it gives.
    pub result: Option<Type>,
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
