//! What tells an event module from other data.

use serde::Serialize;

use super::Reader;
use crate::Positioned;

/// The container of a level's compiled events.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ModuleFormat {
    /// A DLL, as on PC, PlayStation 2, PSP and Xbox.
    Pe,
    /// As on GameCube and Wii.
    Elf,
}

impl ModuleFormat {
    /// The format whose signatures the bytes have. Nothing else in them is looked at.
    pub fn of(bytes: &dyn Positioned) -> Option<Self> {
        let reader = Reader::new(bytes);
        match &reader.bytes(0).ok()? {
            b"\x7fELF" => Some(Self::Elf),
            [b'M', b'Z', _, _] => {
                let signature = reader.bytes(reader.u32(0x3C).ok()?.into()).ok()?;
                // The game marks an image that it has relocated with a Q.
                matches!(&signature, b"PE\0\0" | b"QE\0\0").then_some(Self::Pe)
            }
            _ => None,
        }
    }
}
