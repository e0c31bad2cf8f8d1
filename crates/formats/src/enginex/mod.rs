//! Eurocom's EngineX, as Sphinx and the Cursed Mummy uses it.
//!
//! Everything is known by a hashcode, which despite its name is a serial number from the editor.
//! Its top byte is its class, and only a [header file](defines) can turn it into a name.

pub mod defines;
pub mod edb;
pub mod filelist;
pub mod manifest;

use crate::Id;

/// A hashcode field, which says "nothing" with all bits set or with none.
pub fn hashcode(value: u32) -> Option<Id> {
    (value != 0 && value != u32::MAX).then_some(Id(value))
}
