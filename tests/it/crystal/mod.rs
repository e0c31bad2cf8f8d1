//! Crystal Dynamics' games.

mod containers;
mod edits;
mod game;
mod pcode;
mod properties;
pub(crate) mod support;
