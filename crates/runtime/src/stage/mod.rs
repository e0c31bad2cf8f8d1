//! What a scene's code can see and do.
//!
//! A service that waits only queues its wait. The function that called it then returns
//! [`Flow::Wait`](crate::Flow::Wait), and is run again when the wait is over.

mod actors;
mod cutscenes;
mod flags;
mod levels;
mod memo;
mod party;
mod travel;

use std::sync::Arc;

use crate::job::{Awaited, Job};
use crate::state::draw;
use crate::{
    Cell, Definition, Field, FunctionId, Happening, Input, Kind, Level, LevelId, Map, Result,
    Square, State, Story, Task,
};

/// How many steps a game's scripts may take in one frame.
pub const STEP_BUDGET: i64 = 10_000_000;

/// What a happening costs, so that an endless loop of them cannot take the memory.
const STEPS_A_HAPPENING: i64 = 100;

/// The game as a scene's code meets it: its state, and the engine's services.
#[derive(Debug, Clone)]
pub struct Stage {
    pub(crate) game: Arc<Definition>,
    pub(crate) map: Arc<Map>,
    /// The code of each of the state's units.
    pub(crate) levels: Vec<(LevelId, Level)>,
    pub(crate) state: State,
    pub(crate) happenings: Vec<Happening>,
    /// What the running function has asked for, in order.
    pub(crate) queued: Vec<Job>,
    pub(crate) steps_left: i64,
    /// This frame's input, if it is for a routine.
    pub(crate) steering: Input,
    pub(crate) memos: memo::Memos,
    is_tracing: bool,
}

impl Stage {
    pub(crate) fn new(game: Arc<Definition>) -> Self {
        let state = State { story: Story::new(&game), ..State::default() };
        Self {
            game,
            map: Arc::default(),
            state,
            happenings: Vec::new(),
            queued: Vec::new(),
            steps_left: STEP_BUDGET,
            steering: Input::Idle,
            levels: Vec::new(),
            memos: memo::Memos::default(),
            is_tracing: false,
        }
    }

    /// What stays the same for the whole game.
    pub fn game(&self) -> &Definition {
        &self.game
    }

    /// The resident scene's map, as it was loaded. [`Self::cell`] has the changes.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// How many frames have been run.
    pub fn frame(&self) -> u64 {
        self.state.frame
    }

    /// What lasts from scene to scene.
    pub fn story(&self) -> &Story {
        &self.state.story
    }

    /// The same, to change with no happening.
    pub fn story_mut(&mut self) -> &mut Story {
        self.memos.forget();
        &mut self.state.story
    }

    /// What is lost on leaving.
    pub fn field(&self) -> &Field {
        &self.state.field
    }

    /// The same, to change with no happening.
    pub fn field_mut(&mut self) -> &mut Field {
        self.memos.forget();
        &mut self.state.field
    }

    /// Tells the host something.
    pub fn tell(&mut self, happening: Happening) {
        self.steps_left -= STEPS_A_HAPPENING;
        if let Happening::Message(shown) = &happening {
            self.state.field.window = Some(shown.clone());
        }
        self.happenings.push(happening);
    }

    /// Counts a script's steps against [`STEP_BUDGET`].
    #[inline]
    pub fn spend(&mut self, steps: u32) -> Result<()> {
        self.steps_left -= i64::from(steps);
        if self.steps_left < 0 { Err(out_of_steps()) } else { Ok(()) }
    }

    /// Whether this frame's steps and happenings have used it up.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.steps_left < 0
    }

    /// Whether the running function has asked for something that it must wait for.
    pub fn must_wait(&self) -> bool {
        !self.queued.is_empty()
    }

    /// Waits some frames.
    pub fn wait(&mut self, frames: u32) {
        if frames > 0 {
            self.queued.push(Job::Await { what: Awaited::Time, frames: Some(frames) });
        }
    }

    /// The next random number, below 65,536.
    pub fn random(&mut self) -> u32 {
        draw(&mut self.state.story.random)
    }

    /// One value of a table.
    pub fn table(&self, table: u32, index: i32) -> Result<i32> {
        let values = self.game.tables.get(table as usize).map_or(&[][..], Vec::as_slice);
        usize::try_from(index).ok().and_then(|index| values.get(index)).copied().ok_or_else(|| {
            let name = self.game.label(Kind::Table, table, self.story().place.scene);
            format!("the table {name} has no index {index}: its length is {}", values.len()).into()
        })
    }

    /// A cell, as it is now.
    pub fn cell(&self, square: Square) -> Cell {
        let painted = &self.state.field.painted;
        painted
            .binary_search_by_key(&square, |(at, _)| *at)
            .map_or_else(|_| self.map.cell(square), |at| painted[at].1)
    }

    /// Changes a cell for the rest of this visit.
    pub fn set_cell(&mut self, square: Square, cell: Cell) {
        if self.cell(square) == cell {
            return;
        }
        let painted = &mut self.state.field.painted;
        match painted.binary_search_by_key(&square, |(at, _)| *at) {
            Ok(at) => painted[at].1 = cell,
            Err(at) => painted.insert(at, (square, cell)),
        }
        self.tell(Happening::Paint { column: square.x, row: square.z });
    }

    /// Asks for a raised event, unless the same one is waiting already.
    pub fn raise(&mut self, number: u32) {
        let field = &mut self.state.field;
        match field.requests.raised.filter(|_| !self.game.rules.quirks.one_raise_at_a_time) {
            None => field.requests.raised = Some(number),
            Some(waiting) if waiting == number || field.raised_later.contains(&number) => {}
            Some(_) => field.raised_later.push_back(number),
        }
    }

    /// Adds a task, or changes the priority of one that is there. Says whether there was room.
    pub fn add_task(&mut self, task: Task) -> bool {
        self.state.field.tasks.add(task, &self.game.rules)
    }

    /// Removes a task.
    pub fn remove_task(&mut self, function: FunctionId) {
        self.state.field.tasks.find(function).map(Option::take);
    }

    /// A task, to suspend or resume.
    pub fn task_mut(&mut self, function: FunctionId) -> Option<&mut Task> {
        self.state.field.tasks.find(function)?.as_mut()
    }
}

/// The fault of a script that has spent [`STEP_BUDGET`].
#[cold]
pub fn out_of_steps() -> crate::Fault {
    format!("the script took {STEP_BUDGET} steps in one frame without waiting").into()
}
