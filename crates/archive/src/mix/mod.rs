//! Westwood's MIX archives: [`MixArchive`] reads one, a [`Draft`] writes one, and [`pack`] and
//! [`Editor`] do so between files on disk.

mod caching;
mod draft;
mod edit;
mod layout;
mod naming;
mod opener;
mod original;
mod pack;
mod reader;
mod repair;
mod rewrite;

pub use callsheet_formats::westwood::mix::{Header, NameHash};
pub use draft::{Contents, Draft, Style};
pub(crate) use edit::Incoming;
pub use edit::{Changes, Editor};

pub use pack::{PackOptions, Packed, pack};
pub use reader::{Mix, MixArchive};
