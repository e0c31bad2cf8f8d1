//! Crystal Dynamics' containers: the bigfile that holds a game's files, and the DRM that holds one
//! level or object.

mod arrival;
mod bigfile;
mod container;
mod drm;
mod edit;
mod naming;
mod pack;
mod parts;
mod placement;
mod write;

pub use bigfile::{BigfileArchive, Bigfiles};
pub use callsheet_formats::crystal::level::{Intro, Level};
pub use container::Container;
pub use drm::DrmArchive;
pub(crate) use edit::{add, to_change};
pub use pack::{PackOptions, Packed, pack};
