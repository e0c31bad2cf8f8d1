//! Games that are made with Callsheet: their source, their built archives, and playing either.

mod build;
mod check;
mod content;
mod files;
mod find;
mod mods;
mod play;
mod running;
mod sample;
mod source;
mod tiled;
mod words;

pub use build::Built;
pub(crate) use mods::UNFIT_MOD;
pub(crate) use play::number;
pub use play::{Mark, Pilot, Play, Start};
pub use running::{Project, around};
pub use sample::create;
pub(crate) use sample::start;
pub use words::Words;

/// The file that makes a folder a project. It is the project's profile.
pub const MANIFEST: &str = "callsheet.toml";

const SOURCE_FOLDER: &str = "scenes";
const MAP_FOLDER: &str = "maps";
const TEXT_FOLDER: &str = "text";
const TABLE_FOLDER: &str = "tables";
const TABLE_DEF: &str = "tables/tables.def";
const OUTPUT_FOLDER: &str = "build";
