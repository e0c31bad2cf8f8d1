//! EngineX's Filelist: one list over numbered archives or, on PC, over loose files.

mod gather;
mod reader;
mod refresh;
mod write;

use callsheet_formats::enginex::filelist::Version;
pub use reader::{FilelistArchive, Filelists};
pub use refresh::refresh;
pub use write::{ListOptions, Written, pack};

/// What a platform's own files are listed under. On PC it stands for the folder that holds them.
fn binary_prefix(platform: &str) -> String {
    format!(r"x:\sphinx\binary\_bin_{platform}\")
}

/// A listed path below any platform's prefix.
fn below_prefix(listed: &str) -> Option<&str> {
    Some(listed.strip_prefix(r"x:\sphinx\binary\_bin_")?.split_once('\\')?.1)
}

fn volume_extension(version: Version, number: u32) -> String {
    match version {
        Version::Four => "DAT".into(),
        Version::Five => format!("{number:03}"),
    }
}
