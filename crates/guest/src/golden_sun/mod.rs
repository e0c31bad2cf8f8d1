//! A Golden Sun scene's tables and actor scripts, as the scene engine's rows and moves.
//!
//! Each reader is given the memory from its table's address on.

mod events;
mod routines;
mod tables;

use callsheet_runtime::{Cell, Condition, Direction, Fixed, Ground, Position, Result};

pub use events::events;
pub use routines::routine_step;
pub use tables::{entrances, exits, leaving, placements, regions};

/// The last cell code that is a scene's own.
const LAST_EVENT_CODE: u16 = 239;

/// The cell that a map's code stands for. A ledge's way down is in the map's heights, not its code.
pub fn cell(code: u8, downhill: Direction) -> Cell {
    /// A jar, a barrel, a box, a grave, books and a well.
    const CONTAINERS: [u8; 6] = [2, 3, 13, 8, 30, 31];
    let ground = match code {
        240 | 241 => Ground::Wild,
        242..=247 => Ground::Container(CONTAINERS[usize::from(code - 242)]),
        250 => Ground::Hazard,
        252 => Ground::Ledge(downhill),
        253 => Ground::Ladder,
        254 => Ground::Gap,
        255 => Ground::Wall,
        _ => Ground::Open,
    };
    Cell { tile: 0, ground, code: code.into() }
}

/// One row of a table, whose length has been checked.
#[derive(Clone, Copy)]
struct Row<'a>(&'a [u8]);

impl Row<'_> {
    fn half(self, offset: usize) -> u16 {
        u16::from_le_bytes([self.0[offset], self.0[offset + 1]])
    }

    fn signed(self, offset: usize) -> i32 {
        self.half(offset).cast_signed().into()
    }

    fn word(self, offset: usize) -> u32 {
        u32::from(self.half(offset)) | u32::from(self.half(offset + 2)) << 16
    }

    /// Three halves, in whole pixels.
    fn pixels(self, offset: usize) -> Position {
        let [x, y, z] = [0, 2, 4].map(|at| Fixed::pixels(self.signed(offset + at)));
        Position { x, y, z }
    }

    /// Three words, in 16.16.
    fn position(self, offset: usize) -> Position {
        let [x, y, z] = [0, 4, 8].map(|at| Fixed(self.word(offset + at).cast_signed()));
        Position { x, y, z }
    }

    fn condition(self, offset: usize) -> Condition {
        match self.half(offset) {
            0xFFFF => Condition::Always,
            half if half & 0x1000 != 0 => Condition::Set((half & 0xFFF).into()),
            half => Condition::Clear((half & 0xFFF).into()),
        }
    }
}

/// The rows before the one whose first `marker` bytes are all ones.
fn rows<'a>(
    memory: &'a [u8],
    name: &str,
    size: usize,
    marker: usize,
) -> Result<impl Iterator<Item = Row<'a>> + use<'a>> {
    let is_end =
        |row: &[u8]| row.get(..marker).is_some_and(|start| start.iter().all(|&byte| byte == 0xFF));
    let count = memory.chunks(size).position(is_end).ok_or_else(|| unterminated(name))?;
    Ok(memory.chunks(size).take(count).map(Row))
}

fn unterminated(name: &str) -> String {
    format!("the table of {name} runs to the end of memory without its last row")
}
