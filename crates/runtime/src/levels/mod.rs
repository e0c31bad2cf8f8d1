//! Level logic: event modules, which run every frame beside the player.

mod host;
pub mod layout;
mod printing;
mod service;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Call, LevelId, Result, Stage};
pub use host::{Host, Root, Unanswered};
pub use printing::format_takes;
pub use service::{Form, Service, Sort, Value};

/// The names of a module's exports. The second is data.
pub const EXPORTS: [&str; 5] =
    ["EventMain", "EventDebug", "EventRelocate", "CallTrigger", "IsTriggerActive"];

/// A level's logic, with the five exports of a Crystal Dynamics event module. It never changes: what
/// it remembers goes in its level's [`Unit`], which is copied with the rest of the state.
pub trait EventModule: fmt::Debug + Send + Sync {
    /// Its memory as the level is loaded.
    fn memory(&self) -> Vec<i32> {
        Vec::new()
    }

    /// `EventMain`: one frame.
    fn main(&self, level: LevelId, stage: &mut Stage, host: &mut dyn Host) -> Result<()>;

    /// `EventDebug`: the names of its variables.
    fn debug(&self) -> EventDebug {
        EventDebug::default()
    }

    /// `EventRelocate`: moves it in memory by some bytes. One that holds no addresses has nothing to do.
    fn relocate(&self, _level: LevelId, _delta: i32, _stage: &mut Stage) -> Result<()> {
        Ok(())
    }

    /// `CallTrigger`. A trigger that it lacks is ignored.
    fn call_trigger(
        &self,
        _level: LevelId,
        _trigger: i32,
        _stage: &mut Stage,
        _host: &mut dyn Host,
    ) -> Result<()> {
        Ok(())
    }

    /// `IsTriggerActive`: whether a trigger has been called, and has not ended.
    fn is_trigger_active(
        &self,
        _level: LevelId,
        _trigger: i32,
        _stage: &mut Stage,
        _host: &mut dyn Host,
    ) -> Result<bool> {
        Ok(false)
    }
}

/// The names of a module's variables. It need not name every one that it uses.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventDebug {
    /// Those that all levels share, each with its index among them.
    pub event_vars: Vec<(String, u32)>,
    /// Its own, each with its offset in bytes in [`Unit::memory`].
    pub unsaved_vars: Vec<(String, u32)>,
}

/// A level in memory.
#[derive(Debug, Clone)]
pub struct Level {
    /// Its code.
    pub module: Arc<dyn EventModule>,
    /// A number that changes whenever that does, so that a stale snapshot is noticed.
    pub fingerprint: u32,
}

impl Level {
    /// A level with no fingerprint of its own.
    pub fn new(module: impl EventModule + 'static) -> Self {
        Self { module: Arc::new(module), fingerprint: 0 }
    }
}

/// What a loaded level remembers. It is lost with the level, and no save keeps it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    /// Which level.
    pub level: LevelId,
    /// Its module's own memory.
    pub memory: Vec<i32>,
    /// The blocks that are waiting, in order.
    pub latched: Vec<Latch>,
    /// The procedures and triggers that are running, in the order in which they were started.
    pub running: Vec<u32>,
    pub(crate) fingerprint: u32,
}

impl Unit {
    /// The number at an offset in bytes, with the low byte of each word first.
    pub fn word_at(&self, offset: u32) -> Option<i32> {
        let byte = |at: usize| Some(self.memory.get(at / 4)?.to_le_bytes()[at % 4]);
        let at = offset as usize;
        Some(i32::from_le_bytes([byte(at)?, byte(at + 1)?, byte(at + 2)?, byte(at + 3)?]))
    }
}

/// A block whose actions have not finished. Its conditions are not tested until they have.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Latch {
    /// Which of its module's blocks.
    pub block: u32,
    /// The time that it has yet to wait, as the bits of an `f32`.
    pub timer: u32,
    /// Its actions.
    pub call: Call,
}
