//! Whoever and whatever stands in a scene.

use serde::{Deserialize, Serialize};

use crate::{ActorId, Facing, Fixed, FunctionId, Placement, Position, Square};

/// One actor. A module may rewrite any of it between two calls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    /// Its sprite.
    pub sprite: u32,
    /// Where it is.
    pub position: Position,
    /// Which way it faces.
    pub facing: Facing,
    /// The facing that it is gradually turning to.
    pub turning_to: Option<Facing>,
    /// Where it is going.
    pub target: Option<Position>,
    /// Its top speed, a frame.
    pub speed: Fixed,
    /// How much faster it gets each frame.
    pub acceleration: Fixed,
    /// Its speed now.
    pub pace: Fixed,
    /// Its animation.
    pub animation: u32,
    /// The emote above it, and the frame at which that goes.
    pub emote: Option<(u32, u64)>,
    /// What it does by itself.
    pub behaviour: Behaviour,
    /// Where it was placed, which is what it wanders around.
    pub home: Position,
    /// Whom it follows or faces.
    pub linked: ActorId,
    /// A function that is run with it each frame.
    pub update: Option<FunctionId>,
    /// How it turns when spoken to.
    pub turning: Turning,
    /// Whether it is in the way, and can be spoken to.
    pub presence: Presence,
    /// Whether it neither moves nor acts.
    pub paused: bool,
    /// Whether it is not drawn.
    pub hidden: bool,
    /// The actor whose picture, frame by frame, it is drawn with.
    pub drawn_as: Option<ActorId>,
    /// A number for scripts to use.
    pub scratch: i32,
    /// Where its row put it.
    pub(crate) placed: Position,
    pub(crate) mind: Mind,
}

/// How far an actor has got with its behaviour.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub(crate) cursor: u32,
    /// Frames to let pass first.
    pub(crate) delay: u32,
    pub(crate) laps: u32,
    pub(crate) test: bool,
    /// Whether it has nothing to decide until it has arrived.
    pub(crate) awaits_arrival: bool,
}

/// What an actor does by itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Behaviour {
    /// Nothing.
    #[default]
    Stand,
    /// Wanders within this many pixels of home.
    Wander(u16),
    /// Follows its linked actor.
    Follow,
    /// Keeps facing the leader.
    Watch,
    /// Stands where anyone may walk through it.
    Scenery,
    /// Runs one of its module's [routines](crate::SceneModule::routine).
    Routine(u32),
}

/// How an actor turns when spoken to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Turning {
    /// To the leader.
    #[default]
    Turn,
    /// To the leader, and back afterwards.
    TurnBack,
    /// Not at all.
    Stay,
    /// To the leader, whom it then keeps facing.
    Watch,
}

/// Whether an actor is in the way, and can be spoken to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// Both.
    #[default]
    Solid,
    /// Both, and from further off.
    Large,
    /// It is in the way, but the button passes it over.
    Mute,
    /// It can be spoken to, and walked through.
    Passable,
}

impl Actor {
    /// The animation of an actor at rest.
    pub const STAND: u32 = 1;
    /// The animation of a walking actor.
    pub const WALK: u32 = 2;

    /// An actor as a row places it.
    pub fn new(row: &Placement) -> Self {
        let mut actor = Self {
            sprite: row.sprite,
            position: row.position,
            home: row.position,
            placed: row.position,
            facing: row.facing,
            turning: row.turning,
            presence: row.presence,
            update: row.update,
            speed: Fixed::pixels(1),
            acceleration: Fixed::pixels(1),
            animation: Self::STAND,
            ..Self::default()
        };
        actor.behave(row.behaviour);
        actor
    }

    /// Starts a behaviour from its beginning.
    pub fn behave(&mut self, behaviour: Behaviour) {
        (self.behaviour, self.mind) = (behaviour, Mind::default());
        // A follower who was in the way could shut the leader in.
        if matches!(behaviour, Behaviour::Scenery | Behaviour::Follow) {
            self.presence = Presence::Passable;
        }
    }

    /// Sets off for a point, facing it.
    pub fn walk_to(&mut self, target: Position) {
        self.face(target);
        (self.target, self.animation) = (Some(target), Self::WALK);
    }

    /// Turns to a point at once.
    pub fn face(&mut self, point: Position) {
        (self.facing, self.turning_to) =
            (self.position.bearing_to(point).unwrap_or(self.facing), None);
    }

    /// Stops where it is.
    pub fn halt(&mut self) {
        (self.target, self.pace) = (None, Fixed(0));
        if self.animation == Self::WALK {
            self.animation = Self::STAND;
        }
    }

    /// Whether it keeps others out of a cell: the one that it is in, or the one that it is going to.
    pub fn blocks(&self, square: Square) -> bool {
        self.presence != Presence::Passable
            && (self.position.square() == square
                || self.target.is_some_and(|target| target.square() == square))
    }

    /// One frame of moving and turning.
    pub(crate) fn advance(&mut self) {
        const TURN_A_FRAME: i16 = 0x800;
        if let Some(wanted) = self.turning_to {
            self.facing = self.facing.turned_to(wanted, TURN_A_FRAME);
            self.turning_to.take_if(|wanted| *wanted == self.facing);
        }
        if let Some(target) = self.target {
            self.pace =
                Fixed(self.pace.0.saturating_add(self.acceleration.0).min(self.speed.0).max(0));
            self.position = self.position.advanced(target, self.pace);
            if self.position == target {
                self.halt();
            }
        }
    }
}
