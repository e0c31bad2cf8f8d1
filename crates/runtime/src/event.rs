//! The rows with which a scene says what happens when the player does something.

use serde::{Deserialize, Serialize};

use crate::{ActorId, Condition, Facing, FunctionId, ItemId};

/// One row. The first that matches wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// What starts it.
    pub trigger: Trigger,
    /// When it counts. A search of a container matches even when this fails, and finds it empty.
    pub condition: Condition,
    /// A function that must also return other than 0. It may not wait.
    pub test: Option<FunctionId>,
    /// The way that the leader must face, to within an eighth of a turn.
    pub facing: Option<Facing>,
    /// The leader must have pushed against something for more than this many frames.
    pub push: Option<u32>,
    /// A search or an item has no opening line, and an ability has no effect of its own.
    pub quiet: bool,
    /// What happens.
    pub response: Response,
}

impl Event {
    /// A row with no condition or qualifier.
    pub fn new(trigger: Trigger, response: Response) -> Self {
        Self {
            trigger,
            condition: Condition::Always,
            test: None,
            facing: None,
            push: None,
            quiet: false,
            response,
        }
    }

    /// Whether it matches even when its condition fails, as a container does that has been emptied.
    pub fn outlasts_condition(&self) -> bool {
        matches!(self.trigger, Trigger::Search { container: 1.., .. })
            && !matches!(self.response, Response::Find(Find::Mimic(_)))
    }
}

/// What starts an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trigger {
    /// Talking to an actor. A function is given the actor.
    Talk(ActorId),
    /// The same, while the actor is halted.
    TalkHalted(ActorId),
    /// Being on a cell with a code. A function is given the code.
    Touch(u16),
    /// The same, if no touch row with a response matches.
    Exit(u16),
    /// Searching the cell ahead. A function is given the leader.
    Search {
        /// The cell's code.
        code: u16,
        /// What is searched, or 0 for nothing in particular.
        container: u8,
    },
    /// Using an item. A function is given the item, its user and its place in the bag.
    Item(ItemId, Aim),
    /// Using any ability of this one's kind. A function is given the user and the target, or -1.
    Ability(u32, Phase, Aim),
    /// A number that a script raises. A function is given the number.
    Raised(u32),
}

/// What an item or an ability is used on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Aim {
    /// The cell ahead, by its code.
    Cell(u16),
    /// An actor.
    Actor(ActorId),
    /// Whatever is there.
    Anything,
}

/// A moment in the use of an ability, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Phase {
    /// Before the cast.
    Before,
    /// As the effect acts.
    During,
    /// After it.
    After,
    /// Before a timed effect ends.
    Ending,
    /// As a revealing effect fades.
    Fading,
    /// After a timed effect has ended.
    Ended,
}

/// What an event does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Response {
    /// Nothing, though it still hides later rows.
    Nothing,
    /// Shows a message.
    Message(u32),
    /// Runs a function.
    Function(FunctionId),
    /// Takes an exit.
    Exit(u32, Doorway),
    /// Finds something. The flag that the row's condition wants clear marks it as found.
    Find(Find),
}

/// How an exit sounds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Doorway {
    #[default]
    Usual,
    Silent,
    StairsUp,
    StairsDown,
}

/// What a search finds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Find {
    /// An item, which stays if nobody has room.
    Item(ItemId),
    /// Coins.
    Coins(i32),
    /// A stone that restores the party's power.
    Stone,
    /// A message, which can be read again.
    Message(u32),
    /// A battle that cannot be fled. It is gone once it is beaten.
    Mimic(u32),
    /// Something that the party cannot open.
    Sealed,
}
