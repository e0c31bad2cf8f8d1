//! MIX archives: a header, an index of hashed names, the members' bytes, and perhaps a digest.
//!
//! | Kind      | Starts with                    | Then                                     |
//! |-----------|--------------------------------|------------------------------------------|
//! | old       | the count, which is never zero | data size, index                         |
//! | plain     | two zero bytes, flags          | count, data size, index                  |
//! | encrypted | two zero bytes, flags, a key   | the same in Blowfish, padded to 8 bytes  |
//!
//! There is no magic number, and the kind of header says nothing about the name hash.

mod cipher;
pub mod database;
mod hash;
mod header;
mod index;

pub use cipher::KeyBlock;
pub use hash::NameHash;
pub use header::Header;
pub use index::{Entry, Index, IndexError, LimitError, is_lfs_pointer};

/// The size of the SHA-1 digest that may follow the data.
pub const DIGEST_SIZE: u64 = 20;

/// The most members that the games can count.
pub const MAX_MEMBERS: usize = i16::MAX as usize;

/// The largest archive in which the games can seek, in bytes.
pub const MAX_SIZE: u64 = i32::MAX as u64;
