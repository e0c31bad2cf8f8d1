//! Crystal Dynamics' games: Tomb Raider's bigfile and levels, and Soul Reaver's events.

pub(crate) mod checks;
mod levels;
mod running;
mod settings;
pub(crate) mod show;
pub(crate) mod soul_reaver;
mod why;

pub use levels::Levels;
pub(crate) use running::Running;
pub(crate) use settings::Settings;
pub use soul_reaver::SOUL_REAVER_LEVEL;
