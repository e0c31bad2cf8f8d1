//! The host's file system: names that are safe on every host, and writes that cannot lose data.

mod editing;
mod files;
mod names;
mod replacement;

pub(crate) use editing::{check_writable, stamp, take_turn};
pub(crate) use files::Files;
pub use names::{find_any_case, is_portable_name};
pub use replacement::Replacement;

/// The folder that holds a path, in a form that can be opened.
pub fn folder_of(path: &std::path::Path) -> &std::path::Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref())
}
