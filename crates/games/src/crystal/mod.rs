//! Crystal Dynamics' games: Tomb Raider's bigfile, levels and event scripts, and Soul Reaver's events.

pub(crate) mod checks;
mod find;
mod levels;
mod play;
mod running;
mod scripts;
mod settings;
pub(crate) mod show;
pub(crate) mod soul_reaver;
mod target;
mod toolchain;
mod why;

pub use checks::objections;
pub use levels::Levels;
pub use play::{LevelPlay, Original};
pub(crate) use running::Running;
pub use scripts::{BuildOptions, BuiltLevel, BuiltScripts, Scripts, create};
pub(crate) use settings::Settings;
pub use soul_reaver::SOUL_REAVER_LEVEL;
pub use target::Target;
pub(crate) use target::assumption;
pub use toolchain::{Compiler, Form};
