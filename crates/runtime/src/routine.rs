//! An actor's own script, which runs beside everything else.

use serde::{Deserialize, Serialize};

use crate::{Actor, Facing, Fixed, FlagId, FunctionId, Position};

/// One step of a routine. A target of a jump is a cursor, which only the module gives meaning to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    /// Lets frames pass.
    Wait(u32),
    /// Waits until the actor has arrived.
    AwaitArrival,
    /// Puts the actor somewhere.
    Put(Position),
    /// Sets off for a point.
    WalkTo(Position),
    /// Sets off by an offset.
    WalkBy(Position),
    /// Faces the linked actor.
    FaceLinked,
    /// Sets off for where the linked actor is.
    GoToLinked,
    /// Sets off for the linked actor, to stop a cell short.
    ApproachLinked,
    /// Takes a random step, within this many pixels of home if that is given.
    Wander(Option<u16>),
    /// Has the camera follow the actor.
    TakeCamera,
    /// Goes back until it has been here this many times. As in the cartridge, loops do not nest.
    Repeat {
        /// How often in all.
        times: u32,
        /// Where to.
        cursor: u32,
    },
    /// Goes on elsewhere.
    Jump(u32),
    /// Goes on elsewhere, if the last test came out so.
    JumpIf(bool, u32),
    /// Tests a flag.
    TestFlag(FlagId),
    /// Tests a flag, and then sets or clears it.
    SetFlag(FlagId, bool),
    /// Tests a flag, and then flips it.
    FlipFlag(FlagId),
    /// Sets an attribute.
    Set(Attribute, i32),
    /// Adds to an attribute.
    Add(Attribute, i32),
    /// Tests whether an attribute has a value.
    Compare(Attribute, i32),
    /// Plays a sound.
    Sound(u32),
    /// Shows or hides the actor.
    Show(bool),
    /// Calls a function with the actor each frame, until it returns 0.
    Call(FunctionId),
    /// Removes the actor.
    Remove,
    /// Leaves the actor standing.
    End,
    /// Does nothing, and takes no time.
    Pass,
    /// Takes the player's step of this frame, in a cutscene too.
    Steer,
    /// Takes the player's button, menu or pause of this frame, as a request.
    ReadButtons,
}

/// A number of an actor's that a routine can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they are the fields of `Actor`")]
pub enum Attribute {
    Facing,
    Speed,
    Acceleration,
    Animation,
    Linked,
    Scratch,
    X,
    Y,
    Z,
    Paused,
}

impl Attribute {
    pub(crate) fn of(self, actor: &Actor) -> i32 {
        match self {
            Self::Facing => actor.facing.0.into(),
            Self::Speed => actor.speed.0,
            Self::Acceleration => actor.acceleration.0,
            Self::Animation => actor.animation.cast_signed(),
            Self::Linked => actor.linked.cast_signed(),
            Self::Scratch => actor.scratch,
            Self::X => actor.position.x.0,
            Self::Y => actor.position.y.0,
            Self::Z => actor.position.z.0,
            Self::Paused => actor.paused.into(),
        }
    }

    pub(crate) fn set(self, actor: &mut Actor, value: i32) {
        match self {
            Self::Facing => actor.facing = Facing((value & 0xFFFF).try_into().unwrap_or_default()),
            Self::Speed => actor.speed = Fixed(value),
            Self::Acceleration => actor.acceleration = Fixed(value),
            Self::Animation => actor.animation = value.cast_unsigned(),
            Self::Linked => actor.linked = value.cast_unsigned(),
            Self::Scratch => actor.scratch = value,
            Self::X => actor.position.x = Fixed(value),
            Self::Y => actor.position.y = Fixed(value),
            Self::Z => actor.position.z = Fixed(value),
            Self::Paused => actor.paused = value != 0,
        }
    }
}
