//! What the player or the host does, and what the engine is waiting for.

use serde::{Deserialize, Serialize};

use crate::{ActorId, Aim, Direction, FlagId, ItemId};

/// One frame's input. What does not fit the moment is ignored.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Input {
    /// Nothing.
    #[default]
    Idle,
    /// Walks to the next cell, or pushes against it for this frame.
    Step(Direction),
    /// Turns on the spot.
    Face(Direction),
    /// The button: talks, searches, or dismisses a message.
    Press,
    /// Opens the menu.
    Menu,
    /// Pauses.
    Pause,
    /// Closes a menu, a shop or a minigame.
    Close,
    /// Answers a question or an inn.
    Answer(bool),
    /// Ends a battle, won or lost.
    Outcome(bool),
    /// Buys an item that the shop offers.
    Buy(ItemId),
    /// Sells an item that the shop wants.
    Sell(ItemId),
    /// Uses an item, on what is ahead unless an aim is given.
    Use(ItemId, Option<Aim>),
    /// Uses an ability, likewise.
    Cast(u32, Option<Aim>),
    /// Talks to an actor, wherever it is.
    Talk(ActorId),
    /// Touches the cells with a code, wherever they are.
    Touch(u16),
    /// Searches the cells with a code, wherever they are.
    Search(u16),
    /// Raises a number.
    Raise(u32),
}

/// What the engine waits for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prompt {
    /// [`Input::Press`], once the window has been read.
    Message,
    /// [`Input::Answer`].
    Question,
    /// [`Input::Use`], [`Input::Cast`] or [`Input::Close`].
    Menu,
    /// [`Input::Outcome`].
    Battle(Battle),
    /// Any number of [`Input::Buy`] and [`Input::Sell`], then [`Input::Close`].
    Shop(Vec<Offer>),
    /// [`Input::Answer`]: whether the party stays, at this price.
    Inn(i32),
    /// [`Input::Close`], once the host has played it.
    Minigame,
    /// Nothing. The game is over: it reached an ending, or else a fault.
    Over(Option<u32>),
}

/// A battle, which the host fights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Battle {
    /// Which battle, or which zone of them.
    pub battle: u32,
    /// Which one in the zone.
    pub slot: u32,
    /// Whether the party must see it through.
    pub no_escape: bool,
    /// A flag that winning sets.
    pub flag: Option<FlagId>,
}

/// One line of a shop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// The item.
    pub item: ItemId,
    /// Its price.
    pub price: i32,
    /// Whether the shop buys it from the party, in place of selling it.
    pub wanted: bool,
}
