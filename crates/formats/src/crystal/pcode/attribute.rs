//! Attributes: their names, and the words that follow them on some kinds of object.

use std::fmt;

use super::names::NAMES;
use crate::crystal::events::Object;

const POSITION: i16 = 5;
const SPLINE: i16 = 12;
const CAMERA: i16 = 66;
const SOUND: i16 = 126;

/// A property of an object, or something that it is told to do. It is shown by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Attribute(pub i16);

/// What is on the stack, as far as that decides how many words an attribute takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Game,
    Camera,
    Instance,
    Position,
    Spline,
    Sound,
    /// An event or an area.
    Variables,
    Terrain,
    Other,
}

impl Kind {
    pub(super) fn of(object: &Object) -> Self {
        match object {
            Object::Instance { is_sound_marker: true, .. } => Self::Sound,
            Object::Instance { .. } => Self::Instance,
            Object::Event { .. } | Object::Area { .. } => Self::Variables,
            Object::TerrainGroup { .. } => Self::Terrain,
            _ => Self::Other,
        }
    }

    /// What an attribute turns it into.
    pub(super) fn after(self, attribute: Attribute) -> Self {
        match (self, attribute.0) {
            (Self::Game, CAMERA) => Self::Camera,
            (Self::Instance, POSITION) => Self::Position,
            (Self::Instance, SPLINE) => Self::Spline,
            (Self::Instance, SOUND) => Self::Sound,
            (Self::Camera | Self::Spline | Self::Sound, _) | (Self::Position, 23..=25) => self,
            _ => Self::Other,
        }
    }
}

impl Attribute {
    /// How many words follow it, and on which kinds of object.
    pub(super) fn operands(self) -> (usize, &'static [Kind]) {
        match self.0 {
            3 => (1, &[Kind::Variables]),
            23 => (1, &[Kind::Position]),
            24 => (2, &[Kind::Position]),
            25 => (3, &[Kind::Position]),
            31 => (2, &[Kind::Spline]),
            44 | 46 => (2, &[Kind::Terrain]),
            45 | 47 => (1, &[Kind::Terrain]),
            49 => (1, &[Kind::Game]),
            74 | 90 => (2, &[Kind::Game]),
            162 => (4, &[Kind::Game]),
            93 => (2, &[Kind::Camera]),
            105 => (1, &[Kind::Camera]),
            SOUND => (1, &[Kind::Instance, Kind::Sound]),
            127 | 128 => (2, &[Kind::Sound]),
            _ => (0, &[]),
        }
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match usize::try_from(self.0).ok().and_then(|number| NAMES.get(number.checked_sub(1)?)) {
            Some(name) => f.write_str(name),
            None => write!(f, "ATTRIBUTE_{}", self.0),
        }
    }
}
