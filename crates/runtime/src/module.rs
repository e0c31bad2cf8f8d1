//! How the engine calls a scene's code.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Entrance, Event, EventModule, Exit, FunctionId, Level, LevelId, Map, Move, Placement, Region,
    SceneId, Stage,
};

/// A result whose error stops the game.
pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// A scene's code. It never changes: what it remembers goes in [`Field::memory`](crate::Field::memory)
/// and in each [`Call`], which are copied with the rest of the state.
///
/// On entering, the engine asks for the events, the entrances and the placements, in that order, and
/// then runs the setup. It asks for the regions as the leader walks, and for the exits on leaving.
/// Each answer may depend on the state, and may change it.
pub trait SceneModule: fmt::Debug + Send + Sync {
    /// Its memory as each visit starts, a return from battle too.
    fn memory(&self) -> Vec<i32> {
        Vec::new()
    }

    /// What happens when the player does something. The answer is kept for the whole visit.
    fn events(&self, _stage: &mut Stage) -> Result<Vec<Event>> {
        Ok(Vec::new())
    }

    /// Where the party may appear.
    fn entrances(&self, _stage: &mut Stage) -> Result<Vec<Entrance>> {
        Ok(Vec::new())
    }

    /// Who is there.
    fn placements(&self, _stage: &mut Stage) -> Result<Vec<Placement>> {
        Ok(Vec::new())
    }

    /// The function that sets the scene up, once its actors exist.
    fn initialize(&self, _stage: &Stage) -> Option<FunctionId> {
        None
    }

    /// Where the exits of the scene in [`Story::place`](crate::Story::place) lead.
    fn exits(&self, _stage: &mut Stage) -> Result<Vec<Exit>> {
        Ok(Vec::new())
    }

    /// The boxes in which the leader takes an exit.
    fn regions(&self, _stage: &mut Stage) -> Result<Vec<Region>> {
        Ok(Vec::new())
    }

    /// Runs a function until it returns or must wait.
    fn run(&self, call: &mut Call, stage: &mut Stage) -> Result<Flow>;

    /// The step of an actor's routine at a cursor, and the cursor after it. A routine starts at 0.
    fn routine(&self, _routine: u32, _cursor: u32, _stage: &Stage) -> Option<(Move, u32)> {
        None
    }
}

/// A function that is running. It is all that a module needs to go on after a wait.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// Which function.
    pub function: FunctionId,
    /// What the engine gave it.
    pub arguments: [i32; 3],
    /// How far it has got, from 0.
    pub position: u32,
    /// Its stack or registers.
    pub words: Vec<i32>,
}

impl Call {
    /// A call that has not started.
    pub fn new(function: FunctionId, arguments: [i32; 3]) -> Self {
        Self { function, arguments, ..Self::default() }
    }

    /// Waits, and goes on at a position.
    pub fn resume_at(&mut self, position: u32) -> Flow {
        self.position = position;
        Flow::Wait
    }
}

/// Why a function stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// It returned this.
    Done(i32),
    /// It is to be run again when what it asked of the stage is over, or else on the next frame.
    Wait,
}

/// A scene in memory.
#[derive(Debug, Clone)]
pub struct Resident {
    /// Its code.
    pub module: Arc<dyn SceneModule>,
    /// Its own event blocks, which are loaded and lost with it.
    pub events: Option<Arc<dyn EventModule>>,
    /// Its map.
    pub map: Arc<Map>,
    /// A number that changes whenever either does, so that a stale snapshot is noticed.
    pub fingerprint: u32,
}

impl Resident {
    /// A scene with no fingerprint of its own. [`Definition::fingerprint`](crate::Definition::fingerprint) then stands for it.
    pub fn new(module: impl SceneModule + 'static, map: Map) -> Self {
        Self { module: Arc::new(module), events: None, map: Arc::new(map), fingerprint: 0 }
    }
}

/// Where the engine gets each scene as the party enters it, and each level.
pub trait Scenes: Send + Sync {
    /// Loads a scene. The one before is no longer needed.
    fn load(&self, scene: SceneId) -> Result<Resident>;

    /// Loads a level.
    fn level(&self, level: LevelId) -> Result<Level> {
        Err(format!("there is no level {level}").into())
    }
}

impl<F: Fn(SceneId) -> Result<Resident> + Send + Sync> Scenes for F {
    fn load(&self, scene: SceneId) -> Result<Resident> {
        self(scene)
    }
}

/// Why the game cannot go on.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", .line.as_ref().map(|line| format!("{}:{}: ", line.file, line.number)).unwrap_or_default())]
pub struct Fault {
    /// What went wrong.
    pub cause: String,
    /// Where in the source.
    pub line: Option<Line>,
}

/// A line of source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    /// The file.
    pub file: String,
    /// The line, from 1.
    pub number: u32,
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { cause, line: None }
    }
}

impl From<&str> for Fault {
    fn from(cause: &str) -> Self {
        cause.to_owned().into()
    }
}
