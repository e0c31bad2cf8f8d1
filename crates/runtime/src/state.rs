//! Everything that changes.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::job::Job;
use crate::tasks::Tasks;
use crate::{
    Actor, ActorId, Aim, Area, Argument, Battle, Cell, Definition, Direction, Event, Facing, Fixed,
    FlagId, ItemId, Offer, Place, Position, SceneId, Shown, Square, Unit,
};

/// The whole state of a game, cheap to copy.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// How many frames have been run.
    pub frame: u64,
    /// What lasts from scene to scene.
    pub story: Story,
    /// What is lost on leaving.
    pub field: Field,
    /// The levels that are loaded.
    pub(crate) units: Vec<Unit>,
    /// What the engine is in the middle of. The last is done first.
    pub(crate) agenda: Vec<Job>,
    /// How things stood when the player last had control.
    pub(crate) save_point: Option<Arc<Progress>>,
}

/// What lasts from scene to scene.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    /// The scene, and the entrance that was asked for.
    pub place: Place,
    /// The group of the last scene that was entered.
    pub group: Option<u32>,
    /// Where a won battle leads, if not back.
    pub after_victory: Option<Place>,
    /// Where a lost one leads, if not to the sanctum.
    pub after_defeat: Option<Place>,
    /// The last sanctum, or else the game's start.
    pub sanctum: Place,
    /// Where the party entered this group of scenes.
    pub retreat: Place,
    /// The party's items, in the order in which they were got.
    pub bag: Vec<ItemId>,
    /// The party's coins.
    pub coins: i32,
    /// What abilities are paid for with.
    pub power: i32,
    /// The abilities that have been learned.
    pub learned: Vec<u32>,
    /// Steps on wild ground in this group of scenes. The host may reset it.
    pub wild_steps: u32,
    /// The same, on hazards.
    pub hazard_steps: u32,
    /// The state of the scripts' random numbers.
    pub random: u32,
    pub(crate) variables: Vec<i32>,
    pub(crate) flags: Bits,
    /// The switches and the party, where the rules give them no flags.
    pub(crate) switches: u16,
    pub(crate) party: u8,
    pub(crate) music: Option<u32>,
}

impl Story {
    /// The party's power when it is rested.
    pub const FULL_POWER: i32 = 999;

    pub(crate) fn new(game: &Definition) -> Self {
        let mut flags = Bits::default();
        if let Some(leader) = game.rules.flags.party {
            flags.set(leader, true);
        }
        Self {
            place: game.start,
            sanctum: game.start,
            retreat: game.start,
            power: Self::FULL_POWER,
            variables: game.variables.iter().map(|variable| variable.initial).collect(),
            flags,
            party: 1,
            ..Self::default()
        }
    }
}

/// What is lost on leaving a scene.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// The scene that is resident.
    pub scene: Option<SceneId>,
    /// The module's own memory.
    pub memory: Vec<i32>,
    /// The actors, by number.
    pub actors: Vec<Option<Actor>>,
    /// The event table.
    pub events: Arc<Vec<Event>>,
    /// What has been asked of the engine.
    pub requests: Requests,
    /// The number of the next message to be said.
    pub message: u32,
    /// What its control codes are to stand for.
    pub arguments: Vec<Argument>,
    /// What the next shop is to offer.
    pub offers: Vec<Offer>,
    /// The message that is on the screen.
    pub window: Option<Shown>,
    /// Who is being talked to.
    pub speaker: Option<ActorId>,
    /// The camera.
    pub camera: Camera,
    /// How bright the screen is.
    pub fade: Fade,
    /// For how many frames the leader has pushed against something.
    pub pushed: u32,
    /// Whether a cutscene has begun and not ended.
    pub in_cutscene: bool,
    /// The result of what a function last waited for.
    pub answer: i32,
    pub(crate) painted: Vec<(Square, Cell)>,
    /// What is to be raised after the request that is waiting.
    pub(crate) raised_later: VecDeque<u32>,
    pub(crate) tasks: Tasks,
    pub(crate) placement_tables: u32,
    /// The cell in which the leader was last seen at rest.
    pub(crate) stood: Option<Square>,
    /// The way back out, while the leader is still on the entrance's cells.
    pub(crate) way_back: Option<Direction>,
    pub(crate) lasting: Option<Lasting>,
    pub(crate) halted: Option<ActorId>,
    /// Whether a routine asked for the player's input in the last frame.
    pub(crate) is_steered: bool,
    /// Wandering has its own random numbers, so that it never changes what scripts draw.
    pub(crate) whim: u32,
}

/// An ability whose effect has not ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lasting {
    pub(crate) ability: u32,
    pub(crate) actor: Option<ActorId>,
    /// The cell that it was aimed at, and that cell's spot, by which a save knows it.
    pub(crate) code: Option<u16>,
    pub(crate) spot: Option<u32>,
    pub(crate) frames_left: u32,
}

/// What has been asked of the engine. They are fields, not a queue: once no function is running, the
/// first in this order is served, and then the scan starts again.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Requests {
    /// Leave.
    pub exit: Option<Leaving>,
    /// Run a raised event.
    pub raised: Option<u32>,
    /// Fight.
    pub battle: Option<Battle>,
    /// Run a cell's touch or exit event.
    pub touch: Option<u16>,
    /// The same, but only if it is one that needs pushing.
    pub push: Option<u16>,
    /// Hop to a cell.
    pub hop: Option<Square>,
    /// Press the button.
    pub press: bool,
    /// Open the menu.
    pub menu: bool,
    /// Talk to an actor.
    pub talk: Option<ActorId>,
    /// Search a cell.
    pub search: Option<u16>,
    /// Use an ability.
    pub ability: Option<(u32, Option<Aim>)>,
    /// Use an item.
    pub item: Option<(ItemId, Option<Aim>)>,
    /// Pause.
    pub pause: bool,
}

/// How the party is to leave.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Leaving {
    /// By an exit of the scene's table.
    By(u32),
    /// For a place, whatever the table says.
    For(Place),
}

/// What is looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Camera {
    /// The middle of the view.
    pub position: Position,
    /// What the view may not leave.
    pub limits: Area,
    /// The actor that it follows.
    pub follows: Option<ActorId>,
    /// Where it is gliding to.
    pub target: Option<Position>,
    /// How fast it glides.
    pub speed: Fixed,
}

/// A fade, finished or not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fade {
    /// Whether it ends with the scene showing.
    pub visible: bool,
    /// The frame at which it ends.
    pub until: u64,
    /// How many frames a fade takes.
    pub frames: u32,
}

impl Fade {
    /// How many frames a fade takes unless a script says otherwise.
    pub const USUAL_FRAMES: u32 = 16;

    /// How bright the scene is at a frame, from 0 to 1.
    pub fn brightness(self, frame: u64) -> f64 {
        let left = u32::try_from(self.until.saturating_sub(frame)).unwrap_or(self.frames);
        let left = (f64::from(left) / f64::from(self.frames.max(1))).min(1.0);
        if self.visible { 1.0 - left } else { left }
    }
}

/// Where an actor stood.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub(crate) actor: ActorId,
    pub(crate) position: Position,
    pub(crate) facing: Facing,
    pub(crate) home: Position,
}

/// What a scene gets back on a return.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub(crate) poses: Vec<Pose>,
    pub(crate) lasting: Option<Lasting>,
    /// Whether the game may have changed since.
    pub(crate) is_saved: bool,
}

/// What a save is made from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) story: Story,
    pub(crate) kept: Kept,
}

/// A set of flags.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bits(Vec<i32>);

impl Bits {
    /// No game has more flags, so a wild number cannot take the memory.
    pub(crate) const MOST: FlagId = 1 << 24;

    pub(crate) fn words(&self) -> &[i32] {
        &self.0
    }

    pub(crate) fn get(&self, flag: FlagId) -> bool {
        self.0.get(flag as usize / 32).is_some_and(|word| word >> (flag % 32) & 1 == 1)
    }

    pub(crate) fn set(&mut self, flag: FlagId, value: bool) {
        let index = flag as usize / 32;
        if value != self.get(flag) && flag < Self::MOST {
            self.0.resize(self.0.len().max(index + 1), 0);
            self.0[index] ^= 1 << (flag % 32);
            // Equal sets must compare equal.
            while self.0.pop_if(|word| *word == 0).is_some() {}
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = FlagId> {
        (0..).step_by(32).zip(&self.0).flat_map(|(first, word)| {
            (0..32).filter(move |bit| word >> bit & 1 == 1).map(move |bit| first + bit)
        })
    }
}

/// The next of a run of 16-bit random numbers.
pub(crate) fn draw(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(0x41C6_4E6D).wrapping_add(0x3039);
    *state >> 8 & 0xFFFF
}
