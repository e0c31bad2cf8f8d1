//! Game file formats, from bytes to values and back.
//!
//! There is a module for each engine family and a file for each format. Nothing here opens a
//! path or knows a game's rules. Malformed input gives an error, never a panic.
//!
//! ```
//! use callsheet_formats::westwood::mix::{Entry, Header, Index, NameHash};
//!
//! let id = NameHash::Crc.id("key.ini");
//! let index = Index::sorted(Header::Old, 5, vec![Entry { id, offset: 0, size: 5 }])?;
//! let bytes = [index.to_bytes(), b"hello".to_vec()].concat();
//!
//! let read = Index::read(bytes.as_slice(), bytes.len() as u64)?;
//! assert_eq!(read.find(NameHash::Crc.id("KEY.INI")), Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod crystal;
pub mod enginex;
pub mod hcge;
mod id;
mod reader;
pub mod text;
pub mod westwood;

pub use id::Id;
pub use reader::{ByteOrder, Malformed, Positioned};
