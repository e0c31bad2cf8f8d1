//! The Headcannon Game Engine: Table Defs, and the tables of a game and its zones.

mod check;
mod convert;
mod def_file;
mod running;
mod tables;

pub(crate) use check::{CODES, check_def, check_table, show_def, show_table};
pub use convert::TableFormat;
pub(crate) use convert::{convert, values};
pub use def_file::game_around;
pub(crate) use def_file::{DefFile, listed_format};
pub(crate) use running::{Running, Settings};
pub use tables::{Scope, Tables};
