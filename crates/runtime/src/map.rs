//! The ground that a scene is set on.

use serde::{Deserialize, Serialize};

use crate::{Area, CELL, Direction, Position, Square};

/// A grid of cells. One with no cells is open everywhere.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Map {
    /// How many cells a row has.
    pub width: u16,
    /// The cells, row by row.
    pub cells: Vec<Cell>,
    /// What the cells are made of. A map that nobody drew has none.
    pub tiles: Vec<Tile>,
    /// The places that the scene's module names, by its numbers for them.
    pub spots: Vec<Option<Spot>>,
}

/// One cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// Its position in [`Map::tiles`].
    pub tile: u16,
    /// How it is crossed.
    pub ground: Ground,
    /// The number by which events know it, or 0.
    pub code: u16,
}

/// How a cell is crossed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ground {
    /// Freely.
    #[default]
    Open,
    /// Not at all.
    Wall,
    /// By a hop, and only in this direction.
    Ledge(Direction),
    /// By a hop, in any direction.
    Gap,
    /// Only north and south.
    Ladder,
    /// Freely. Each step is counted, for the host's random battles.
    Wild,
    /// Freely. Each step is counted, for the host's damage.
    Hazard,
    /// Not at all. It can be searched as this container, and is empty unless an event says otherwise.
    Container(u8),
}

/// A kind of cell.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    /// What scripts call it. It may be empty.
    pub name: String,
    /// How it is crossed.
    pub ground: Ground,
    /// How it is drawn.
    pub look: Look,
}

/// How a host with only text draws something. The engine never reads it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    /// Up to two characters.
    pub glyph: String,
    /// Their red, green and blue.
    pub color: Option<[u8; 3]>,
    /// The colour behind them.
    pub background: Option<[u8; 3]>,
}

impl Look {
    /// Reads a colour written as `#rrggbb`.
    pub fn color_of(text: &str) -> Option<[u8; 3]> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
        let [_, color @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(color)
    }
}

/// A named place.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    /// Where one stands.
    pub position: Position,
    /// All of it.
    pub area: Area,
    /// The code that its cells have, or 0.
    pub code: u16,
}

impl Map {
    /// How many rows it has.
    pub fn height(&self) -> u16 {
        self.cells
            .len()
            .checked_div(self.width.into())
            .and_then(|rows| rows.try_into().ok())
            .unwrap_or(0)
    }

    /// Its edges.
    pub fn area(&self) -> Area {
        Area {
            left: 0,
            top: 0,
            right: i32::from(self.width) * CELL,
            bottom: i32::from(self.height()) * CELL,
        }
    }

    /// A cell's position in [`Self::cells`].
    pub fn index(&self, square: Square) -> Option<usize> {
        let (x, z, width) = (
            usize::try_from(square.x).ok()?,
            usize::try_from(square.z).ok()?,
            usize::from(self.width),
        );
        Some(z * width + x).filter(|&index| x < width && index < self.cells.len())
    }

    /// A cell. Beyond the edge there is wall.
    pub fn cell(&self, square: Square) -> Cell {
        let outside = if self.cells.is_empty() { Ground::Open } else { Ground::Wall };
        self.index(square)
            .map_or(Cell { ground: outside, ..Cell::default() }, |index| self.cells[index])
    }
}

impl Ground {
    /// Whether one can stand on it.
    pub fn bears(self) -> bool {
        matches!(self, Self::Open | Self::Wild | Self::Hazard | Self::Ladder)
    }
}
