//! The VM's operations. Built games store these by position, so new ones go last.
//!
//! A function's frame is a run of locals. The first two hold where to return to and the caller's
//! frame, then come its parameters, its other locals and its temporaries. Its result replaces the first.

use callsheet_runtime::{FunctionId, LevelId};
use serde::{Deserialize, Serialize};

use crate::Command;
use crate::ir::{Operator, Storage};

/// The locals before a function's parameters.
pub(super) const LINKS: u32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Operand {
    Number(i32),
    Read(Storage),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Op {
    /// Makes room for a frame of so many locals.
    Enter(u32),
    Store(Storage, Operand),
    Binary(u32, Operator, Operand, Operand),
    Table {
        to: u32,
        table: u32,
        index: Operand,
    },
    Jump(u32),
    /// Jumps if a comparison comes out as `when`.
    Branch {
        when: bool,
        test: Operator,
        left: Operand,
        right: Operand,
        target: u32,
    },
    /// Its arguments start at a local, which then gets its result.
    Command(Command, u32),
    /// Takes the result of a command that waited for the player.
    Answer(u32),
    /// The callee's frame starts at a local.
    Call(FunctionId, u32),
    Return(Operand),
    Wait(Operand),
    /// One of the module's services. Its arguments start at a local, which then gets its result.
    Service(u32, u32),
    /// Starts one of the module's procedures, with the arguments that start at a local.
    Launch(u32, u32),
    /// Whether it is running.
    Active {
        to: u32,
        procedure: u32,
    },
    /// Calls another level's trigger.
    Trigger(LevelId, i32),
    TriggerActive {
        to: u32,
        level: LevelId,
        trigger: i32,
    },
}
