//! Game archives on disk: read, extract, pack and edit them safely.
//!
//! A [`Location`] turns a path such as `MIX/TibSun.MIX/local.mix` into a [`Blob`] of bytes. A
//! [`Format`] opens a blob as an [`Archive`], whose members are blobs again. [`Selection`] and
//! [`extract`] work on any archive; [`mix`], [`filelist`] and [`crystal`] adapt formats and write them.
//!
//! ```
//! use callsheet_archive::mix::{Draft, MixArchive, Style};
//! use callsheet_archive::{Archive, Blob, NameList};
//!
//! let mut draft = Draft::new("EXPAND01.MIX".into(), Style::default());
//! draft.insert("rules.ini", Blob::from(b"[General]".to_vec()))?;
//! let bytes = Blob::from(draft.to_bytes()?);
//!
//! let archive = MixArchive::open("EXPAND01.MIX".into(), bytes, None, &NameList::default())?;
//! let position = archive.find_name("RULES.INI").expect("it was just packed");
//! assert_eq!(archive.contents(position)?.to_bytes()?, "[General]");
//! # Ok::<(), callsheet_archive::Error>(())
//! ```

mod archive;
mod blob;
pub mod crystal;
pub mod disk;
mod error;
mod extract;
pub mod filelist;
mod listing;
mod location;
pub mod mix;
mod names;
mod opener;
mod progress;
mod relay;
mod selection;
mod source;

pub use archive::{Archive, Format, Member, Resident};
pub use blob::{Blob, BlobReader};
pub use error::{Error, ErrorKind, Result};
pub use extract::{ExtractOptions, Extracted, Extraction, extract};
pub use listing::{ListedMember, list};
pub use location::{Location, MAX_DEPTH};
pub use names::{NameList, Names};
pub use opener::Opener;
pub use progress::Progress;
pub use selection::Selection;
pub use source::Source;
