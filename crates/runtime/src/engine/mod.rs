//! The frame loop.

mod abilities;
mod agenda;
mod entering;
mod events;
mod levels;
mod motion;
mod player;
mod search;
mod targets;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use levels::Watched;

use crate::job::Job;
use crate::state::Kept;
use crate::{
    ActorId, Call, Definition, FlagId, Flow, FunctionId, Happening, Host, Input, ItemId, LEADER,
    Map, Place, Prompt, Resident, Result, STEP_BUDGET, SceneId, SceneModule, Scenes, Stage, State,
    Unanswered,
};

/// A game being played. A clone is a whole copy of it, which shares only what never changes.
#[derive(Clone)]
pub struct Engine {
    pub(crate) stage: Stage,
    pub(crate) resident: Resident,
    pub(crate) scenes: Arc<dyn Scenes>,
}

/// Something that is so from the start.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preset {
    /// A flag's value.
    Flag(FlagId, bool),
    /// A shared variable's value.
    Variable(u32, i32),
    /// How many of an item the party has.
    Item(ItemId, u16),
    /// An ability that it knows.
    Ability(u32),
    /// A character who is in it.
    Member(ActorId),
    /// Its coins.
    Coins(i32),
    /// Where the random numbers start.
    Seed(u32),
}

/// What is resident before the first scene.
#[derive(Debug)]
struct Nowhere;

impl SceneModule for Nowhere {
    fn run(&self, _: &mut Call, _: &mut Stage) -> Result<Flow> {
        Ok(Flow::Done(0))
    }
}

impl Engine {
    /// A new game. Its first scene is entered on the first frame.
    pub fn new(game: Arc<Definition>, scenes: Arc<dyn Scenes>) -> Self {
        let start = game.start;
        Self::at(game, scenes, start, Vec::new())
    }

    /// A new game that starts anywhere.
    pub fn at(
        game: Arc<Definition>,
        scenes: Arc<dyn Scenes>,
        place: Place,
        presets: Vec<Preset>,
    ) -> Self {
        let mut engine = Self::without_scenes(game, scenes);
        engine.stage.state.story.place = place;
        engine.stage.state.agenda.push(Job::Enter { place, kept: Kept::default(), presets });
        engine
    }

    /// A game that has no scenes, only the levels that its host [loads](Self::load_level).
    pub fn without_scenes(game: Arc<Definition>, scenes: Arc<dyn Scenes>) -> Self {
        Self { stage: Stage::new(game), resident: Resident::new(Nowhere, Map::default()), scenes }
    }

    /// Runs one frame, a sixtieth of a second. After a fault the game is over.
    pub fn step(&mut self, input: Input) -> Result<()> {
        self.step_with(input, &mut Unanswered)
    }

    /// The same, with a host to answer the services that levels call.
    pub fn step_with(&mut self, input: Input, host: &mut dyn Host) -> Result<()> {
        self.stage.happenings.clear();
        self.stage.state.frame += 1;
        self.stage.steps_left = STEP_BUDGET;
        self.run_frame(input, host).inspect_err(|_| {
            self.stage.queued.clear();
            self.stage.state.agenda = vec![Job::Prompt(Prompt::Over(None))];
        })
    }

    fn run_frame(&mut self, input: Input, host: &mut dyn Host) -> Result<()> {
        let was_idle = self.is_idle();
        self.accept(input);
        self.work()?;
        match self.prompt() {
            Some(Prompt::Battle(_) | Prompt::Minigame | Prompt::Over(_)) => return Ok(()),
            Some(Prompt::Menu | Prompt::Shop(_) | Prompt::Inn(_)) => return self.run_tasks(true),
            Some(Prompt::Message | Prompt::Question) | None => {}
        }
        self.run_tasks(false)?;
        self.run_levels(host)?;
        self.move_everyone()?;
        // The player has a frame between two touches that are raised on every frame, or could never step off.
        if self.is_idle() && (was_idle || !self.stage.game.rules.quirks.touch_every_frame) {
            self.feel_ground()?;
            self.work()?;
        }
        if self.is_idle() && !was_idle {
            self.mark_save_point();
        }
        Ok(())
    }

    /// What happened in the last frame.
    pub fn happenings(&self) -> &[Happening] {
        &self.stage.happenings
    }

    /// The same, which is then forgotten. What a host does between frames is added after it.
    pub fn take_happenings(&mut self) -> impl Iterator<Item = Happening> {
        self.stage.happenings.drain(..)
    }

    /// What the engine is waiting to be told.
    pub fn prompt(&self) -> Option<&Prompt> {
        if let Some(Job::Prompt(prompt)) = self.stage.state.agenda.last() {
            Some(prompt)
        } else {
            None
        }
    }

    /// Whether the player can act: nothing is playing out, and the leader is at rest.
    pub fn has_control(&self) -> bool {
        let is_walking = self.stage.actor(LEADER).is_some_and(|leader| leader.target.is_some());
        self.is_idle() && !is_walking
    }

    /// Whether nothing is playing out, although the leader may be in the middle of a step.
    pub fn is_idle(&self) -> bool {
        self.stage.state.agenda.is_empty()
    }

    /// The game, to draw or to ask about.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The same, for a host to change between frames: to ask for a random battle, say.
    pub fn stage_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }

    /// Everything that changes.
    pub fn state(&self) -> &State {
        &self.stage.state
    }

    /// Goes back to a state that this same game was in.
    pub fn set_state(&mut self, state: State) -> Result<()> {
        if let Some(scene) =
            state.field.scene.filter(|&scene| Some(scene) != self.stage.field().scene)
        {
            self.make_resident(scene)?;
        }
        self.stage.levels = self.code_of(&state.units, state.field.scene)?;
        self.stage.happenings.clear();
        self.stage.memos.forget();
        self.stage.state = state;
        Ok(())
    }

    fn make_resident(&mut self, scene: SceneId) -> Result<()> {
        self.resident = self.scenes.load(scene)?;
        self.stage.map = Arc::clone(&self.resident.map);
        Ok(())
    }

    /// Runs a function that has no way to wait.
    fn call_through(&mut self, function: FunctionId, argument: u32) -> Result<i32> {
        let queued = self.stage.queued.len();
        let flow = self
            .resident
            .module
            .run(&mut Call::new(function, [argument.cast_signed(), 0, 0]), &mut self.stage)?;
        match flow {
            Flow::Done(result) if self.stage.queued.len() == queued => Ok(result),
            _ => {
                Err(format!("function {function} waits, which a task, a hook or a test may not do")
                    .into())
            }
        }
    }

    fn run_tasks(&mut self, in_menu: bool) -> Result<()> {
        let pass = self.stage.game.rules.task_pass;
        // A task may add or remove others. Those that it adds start on the next frame.
        for listed in self.stage.field().tasks.0.clone().into_iter().flatten() {
            let is_due = self.stage.task_mut(listed.function).is_some_and(|task| {
                !task.suspended
                    && (task.in_menus || !in_menu)
                    && pass.is_none_or(|pass| task.priority >> 8 == pass)
            });
            if is_due {
                self.call_through(listed.function, 0)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("state", self.state()).finish_non_exhaustive()
    }
}
