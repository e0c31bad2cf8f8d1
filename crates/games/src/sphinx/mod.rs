//! Sphinx and the Cursed Mummy: EngineX's Filelists, boot and level loading.

mod boot_chain;
mod budget;
pub(crate) mod checks;
mod files;
mod find;
mod hashcodes;
mod level_data;
mod loading;
mod rules;
mod running;
mod scan;
mod settings;
pub(crate) mod sheets;
pub(crate) mod show;
mod store;
mod why;

pub use hashcodes::Hashcodes;
pub use rules::FixedRule;
pub(crate) use running::Running;
pub(crate) use settings::Settings;
