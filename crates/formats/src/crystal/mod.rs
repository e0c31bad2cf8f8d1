//! Crystal Dynamics' engine, from Soul Reaver to Tomb Raider: Anniversary.
//!
//! A [`bigfile`] holds every file under the [`hash`] of its name. A [`level`] is a [`drm`], which
//! may be in a [`cdrm`] wrapper, and one of its sections is the event [`module`]. Soul Reaver 1 has
//! [`events`] in [`pcode`] instead.

pub mod bigfile;
pub mod cdrm;
pub mod drm;
pub mod events;
pub mod hash;
pub mod level;
pub mod module;
pub mod pcode;
pub mod zlib;

use crate::Positioned;

type Reader<'a> = crate::reader::Reader<&'a dyn Positioned>;

/// The specialisation mask of something that serves every language.
pub const EVERY_LANGUAGE: u32 = u32::MAX;

/// The specialisation mask with which the game starts.
pub const ENGLISH: u32 = 1;

/// The longest name that is read from a level.
const LONGEST_NAME: u64 = 255;

fn name_at(reader: &Reader, offset: u64) -> Result<String, crate::Malformed> {
    let bytes = reader.terminated(offset, LONGEST_NAME, Reader::u8)?;
    Ok(crate::text::into_string(bytes, crate::text::WINDOWS_1252))
}
