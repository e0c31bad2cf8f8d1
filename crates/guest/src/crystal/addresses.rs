//! Where everything is in the memory that a module sees. Whatever lies between is a wild address.

use std::fmt;
use std::ops::Range;

use callsheet_runtime::LevelId;

pub(super) const STACK: Range<u32> = 0x0010_0000..0x0020_0000;
pub(super) const GLOBAL_DATA: u32 = 0x0100_0000;
pub(super) const EVENT_VARS: u32 = 0x0101_0000;
/// A service is called at this address plus its slot.
pub(super) const SERVICES: u32 = 0x0110_0000;
/// Where an export returns to.
pub(super) const GAME: u32 = 0x0120_0000;
/// Where a module may be. It is loaded at the start, which is the address that the originals are linked for.
pub(super) const MODULES: Range<u32> = 0x1000_0000..0x3000_0000;

/// Something of the game's that a module can point to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    /// The `GameTracker`.
    Tracker,
    /// The camera.
    Camera,
    /// The player's instance.
    Player,
    /// A level's `StreamUnit`.
    Unit(LevelId),
    /// Its `Level`.
    Level(LevelId),
    /// A signal, by its id.
    Signal(u32),
    /// An intro, by its id.
    Intro(u32),
    /// An instance, by its intro's id.
    Instance(u32),
}

type Run = (fn(u32) -> Handle, u32, u32);

impl Handle {
    /// How many intros and instances there may be.
    pub const IDS: u32 = 1 << 18;
    /// How many bytes each has room for.
    const SIZE: u32 = 0x800;

    /// Each kind, its first address, and how many of it there are.
    const RUNS: [Run; 8] = [
        (|_| Self::Tracker, 0x0200_0000, 1),
        (|_| Self::Camera, 0x0201_0000, 1),
        (|_| Self::Player, 0x0202_0000, 1),
        (Self::Unit, 0x0400_0000, 1 << 14),
        (Self::Level, 0x0600_0000, 1 << 14),
        (Self::Signal, 0x3000_0000, 1 << 16),
        (Self::Intro, 0x4000_0000, Self::IDS),
        (Self::Instance, 0x6000_0000, Self::IDS),
    ];

    /// Its id, if it is one of many.
    pub fn id(self) -> Option<u32> {
        match self {
            Self::Tracker | Self::Camera | Self::Player => None,
            Self::Unit(id)
            | Self::Level(id)
            | Self::Signal(id)
            | Self::Intro(id)
            | Self::Instance(id) => Some(id),
        }
    }

    /// Where it is.
    pub fn address(self) -> u32 {
        let id = self.id().unwrap_or(0);
        let run = Self::RUNS.iter().find(|(make, ..)| make(id) == self);
        run.map_or(0, |(_, first, count)| first + id % count * Self::SIZE)
    }

    /// What an address is inside of, and how far in.
    #[inline]
    pub fn around(address: u32) -> Option<(Self, u32)> {
        Self::RUNS.iter().find_map(|(make, first, count)| {
            let offset =
                address.checked_sub(*first).filter(|offset| offset / Self::SIZE < *count)?;
            Some((make(offset / Self::SIZE), offset % Self::SIZE))
        })
    }

    /// Any pointer, in words.
    pub fn describe(address: u32) -> String {
        match Self::around(address) {
            _ if address == 0 => "null".into(),
            Some((handle, 0)) => handle.to_string(),
            Some((handle, offset)) => format!("{handle} + {offset:#x}"),
            None if (GLOBAL_DATA..EVENT_VARS).contains(&address) => {
                format!("globalData + {:#x}", address - GLOBAL_DATA)
            }
            None => format!("{address:#010x}"),
        }
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tracker => f.write_str("gameTracker"),
            Self::Camera => f.write_str("camera"),
            Self::Player => f.write_str("player"),
            Self::Unit(_) => f.write_str("unit"),
            Self::Level(_) => f.write_str("level"),
            Self::Signal(id) => write!(f, "signal {id}"),
            Self::Intro(id) => write!(f, "intro {id}"),
            Self::Instance(id) => write!(f, "instance {id}"),
        }
    }
}
