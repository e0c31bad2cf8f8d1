//! The engine's own sequences, as data, so that they can be suspended and copied at any point.

use serde::{Deserialize, Serialize};

use crate::state::{Kept, Lasting};
use crate::{ActorId, Call, Facing, Find, FlagId, Happening, ItemId, Place, Preset, Prompt};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Job {
    /// Loads a scene, and runs its setup.
    Enter {
        place: Place,
        kept: Kept,
        presets: Vec<Preset>,
    },
    /// What follows the setup.
    Arrive {
        is_saved: bool,
    },
    Call(Call),
    Tell(Happening),
    Prompt(Prompt),
    /// Waits for something, for at most some frames.
    Await {
        what: Awaited,
        frames: Option<u32>,
    },
    /// The same, once its last frame is known.
    Awaiting {
        what: Awaited,
        until: Option<u64>,
    },
    Begin,
    End,
    /// Gives a waiting function its result.
    Answer(i32),
    /// Says the first of two messages if the answer was yes, and else the second.
    Reply {
        speaker: Option<ActorId>,
        first: u32,
    },
    /// Lets an actor go on after a talk.
    Release {
        actor: ActorId,
        facing: Option<Facing>,
        was_paused: bool,
    },
    Find(Find, Option<FlagId>),
    /// Says that a container is empty, unless the search's function came to something.
    AfterSearch(u8),
    /// Says that nothing happens, or uses an item up, if the event's function asked for that.
    AfterUse(Option<ItemId>),
    TakeEffect(Lasting),
    EndEffect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Awaited {
    /// Only the frames.
    Time,
    Arrival(ActorId),
    Routine(ActorId),
    Camera,
    Fade,
}

impl Job {
    pub(crate) fn enter(place: Place) -> Self {
        Self::Enter { place, kept: Kept::default(), presets: Vec::new() }
    }
}
