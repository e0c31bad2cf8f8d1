//! The rows with which a scene says where the party appears, where it may go, and who is there.

use serde::{Deserialize, Serialize};

use crate::Place;
use crate::{Behaviour, Facing, FlagId, FunctionId, Position, Presence, Turning};

/// When a row counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    /// Always.
    #[default]
    Always,
    /// Never. A placement still uses up its actor's number.
    Never,
    /// While a flag is set.
    Set(FlagId),
    /// While a flag is clear.
    Clear(FlagId),
    /// For a placement that [`Stage::assign_view`](crate::Stage::assign_view) is to decide.
    /// Left undecided, it asks for the leader to be out of the party.
    InView,
}

/// Where the party appears.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrance {
    /// Its number. The first row with the number whose condition holds is used, or else the first row.
    pub number: u32,
    /// When it counts.
    pub condition: Condition,
    /// Where the leader stands.
    pub position: Position,
    /// Which way.
    pub facing: Facing,
    /// The camera's left, top, right and bottom limits, where they are not the map's.
    pub camera: [Option<i32>; 4],
}

/// Where an exit leads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exit {
    /// Its number, or `None` for a row that answers to every number.
    pub number: Option<u32>,
    /// When it counts. The first row that does is taken.
    pub condition: Condition,
    /// The destination.
    pub to: Place,
}

/// An actor to create.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// Its sprite. One below 8 is that character of the party, in its own slot. Any other uses up
    /// the next actor's number, whether or not its condition holds.
    pub sprite: u32,
    /// When it is there.
    pub condition: Condition,
    /// What it does.
    pub behaviour: Behaviour,
    /// Where.
    pub position: Position,
    /// Which way it faces.
    pub facing: Facing,
    /// How it turns when spoken to.
    pub turning: Turning,
    /// Whether it is in the way.
    pub presence: Presence,
    /// A function that is run with it each frame.
    pub update: Option<FunctionId>,
    /// Whether it is drawn with the graphics of the actor whose number is one lower.
    pub shares_graphics: bool,
}

/// A box in which the leader takes an exit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    /// Its least corner, which is inside.
    pub from: Position,
    /// Its greatest corner, which is outside.
    pub to: Position,
    /// When it counts.
    pub condition: Condition,
    /// The exit's number.
    pub exit: u32,
}

impl Region {
    /// Whether a point is inside.
    pub fn contains(&self, point: Position) -> bool {
        (self.from.x..self.to.x).contains(&point.x)
            && (self.from.y..self.to.y).contains(&point.y)
            && (self.from.z..self.to.z).contains(&point.z)
    }
}
