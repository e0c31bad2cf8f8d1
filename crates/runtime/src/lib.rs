//! The scene engine. It has no files, clock or screen: state and input go in, and happenings come out.
//!
//! A scene's code is a [`SceneModule`], which answers six questions and runs functions on the
//! [`Stage`]. An [`Engine`] keeps one scene resident, and takes one [`Input`] a frame. All that
//! changes is in its [`State`], so a copy of that is a snapshot, in the middle of a cutscene too.
//! Beside the scene, any number of levels may be loaded, each an [`EventModule`] that runs every frame.
//!
//! ```
//! use std::sync::Arc;
//!
//! use callsheet_runtime::*;
//!
//! /// A room whose first function says message 7, waits until it is read, and sets flag 3.
//! #[derive(Debug)]
//! struct Room;
//!
//! impl SceneModule for Room {
//!     fn initialize(&self, _: &Stage) -> Option<FunctionId> {
//!         Some(0)
//!     }
//!
//!     fn run(&self, call: &mut Call, stage: &mut Stage) -> Result<Flow> {
//!         if call.position == 0 {
//!             stage.field_mut().message = 7;
//!             stage.say(None);
//!             return Ok(call.resume_at(1));
//!         }
//!         stage.set_flag(3, true);
//!         Ok(Flow::Done(0))
//!     }
//! }
//!
//! let game = Definition { scenes: [(0, SceneRow::default())].into(), ..Definition::default() };
//! let mut engine = Engine::new(Arc::new(game), Arc::new(|_| Ok(Resident::new(Room, Map::default()))));
//! engine.step(Input::Idle)?;
//! assert_eq!(engine.prompt(), Some(&Prompt::Message));
//!
//! let before = engine.clone();
//! engine.step(Input::Press)?;
//! assert!(engine.stage().flag(3) && !before.stage().flag(3));
//! # Ok::<(), Fault>(())
//! ```

mod actor;
mod definition;
mod engine;
mod event;
mod geometry;
mod happening;
mod input;
mod job;
mod levels;
mod map;
mod module;
mod route;
mod routine;
pub mod rules;
mod save;
pub mod sealed;
mod snapshot;
mod stage;
mod state;
mod symbols;
mod tables;
mod tasks;

pub use actor::{Actor, Behaviour, Presence, Turning};
pub use definition::{Ability, Definition, Effect, Place, SceneRow, Variable};
pub use engine::{Engine, Preset, Watched};
pub use event::{Aim, Doorway, Event, Find, Phase, Response, Trigger};
pub use geometry::{Area, CELL, Direction, Facing, Fixed, Position, Square};
pub use happening::{Argument, Happening, Shown, Stock};
pub use input::{Battle, Input, Offer, Prompt};
pub use levels::{
    EXPORTS, EventDebug, EventModule, Form, Host, Latch, Level, Root, Service, Sort, Unanswered,
    Unit, Value, format_takes, layout,
};
pub use map::{Cell, Ground, Look, Map, Spot, Tile};
pub use module::{Call, Fault, Flow, Line, Resident, Result, SceneModule, Scenes};
pub use routine::{Attribute, Move};
pub use rules::{Rules, Switch};
pub use save::Save;
pub use snapshot::Restored;
pub use stage::{STEP_BUDGET, Stage, out_of_steps};
pub use state::{Camera, Fade, Field, Leaving, Requests, State, Story};
pub use symbols::{Kind, Scope, Symbol, Symbols};
pub use tables::{Condition, Entrance, Exit, Placement, Region};
pub use tasks::Task;

/// An actor's slot. The party's characters have 0 to 7, and placed actors the rest.
pub type ActorId = u32;
/// A flag's number.
pub type FlagId = u32;
/// A module's own name for one of its functions, such as an address.
pub type FunctionId = u32;
/// An item's number.
pub type ItemId = u32;
/// A level. Levels and scenes' modules have one run of numbers.
pub type LevelId = u32;
/// A row of the scene table.
pub type SceneId = u32;

/// The actor whom the player moves.
pub const LEADER: ActorId = 0;
/// The first actor who is not one of the party's characters.
pub const FIRST_PLACED: ActorId = 8;
