//! Crystal Dynamics' games.

mod compiled;
mod containers;
mod differential;
mod edits;
mod game;
mod generator;
mod modules;
mod pcode;
mod properties;
mod scripts;
pub(crate) mod support;
