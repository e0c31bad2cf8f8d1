//! The game around a level's logic.

use serde::{Deserialize, Serialize};

use crate::{LevelId, Service, Stage, Value};

/// Who answers the services that levels call. It is given to each frame, and is no part of the state.
pub trait Host {
    /// Carries a service out. A handle, a condition or a float is returned as its 32 bits.
    fn call(
        &mut self,
        level: LevelId,
        service: &Service,
        arguments: &[Value],
        stage: &mut Stage,
    ) -> i32;

    /// How much of a wait passes in a frame.
    fn time_step(&self) -> f32 {
        1.0
    }

    /// The address of a structure that a level reads fields of.
    fn root(&self, _root: Root, _level: LevelId) -> u32 {
        0
    }

    /// One, two or four bytes of those structures, or of what a handle points to.
    fn read(&self, _address: u32, _bytes: u32) -> Option<u32> {
        None
    }

    /// Changes them, and says whether they are there.
    fn write(&mut self, _address: u32, _bytes: u32, _value: u32) -> bool {
        false
    }
}

/// A structure that `EventMain` is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Root {
    /// The game's.
    GameTracker,
    /// The level's.
    StreamUnit,
}

/// A host that only tells each call as a happening, and answers 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct Unanswered;

impl Host for Unanswered {
    fn call(
        &mut self,
        level: LevelId,
        service: &Service,
        arguments: &[Value],
        stage: &mut Stage,
    ) -> i32 {
        stage.tell_service(level, service, arguments, 0);
        0
    }
}
