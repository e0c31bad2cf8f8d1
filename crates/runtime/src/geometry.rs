//! Positions, facings and cells. `x` runs across the map, `z` down it, and `y` up from it.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

/// A cell's side, in pixels.
pub const CELL: i32 = 16;

/// Pixels in 16.16 fixed point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fixed(pub i32);

impl Fixed {
    /// Whole pixels. Those beyond 16 bits stop at the edge.
    pub const fn pixels(pixels: i32) -> Self {
        Self(pixels.saturating_mul(1 << 16))
    }

    /// Hundredths of a pixel, rounded up.
    pub fn hundredths(hundredths: i32) -> Self {
        Self(((i64::from(hundredths) << 16) + 99).div_euclid(100).try_into().unwrap_or(i32::MAX))
    }

    /// The pixel that it is in.
    pub const fn whole(self) -> i32 {
        self.0 >> 16
    }

    fn distance_to(self, other: Self) -> f64 {
        (f64::from(other.0) - f64::from(self.0)) / 65536.0
    }
}

/// A 16-bit turn from east, clockwise on the screen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facing(pub u16);

impl Facing {
    /// The smaller angle between two facings.
    pub fn angle_to(self, other: Self) -> u16 {
        other.0.wrapping_sub(self.0).cast_signed().unsigned_abs()
    }

    /// Turns the shorter way, by at most `most`.
    pub fn turned_to(self, other: Self, most: i16) -> Self {
        Self(
            self.0
                .wrapping_add_signed(other.0.wrapping_sub(self.0).cast_signed().clamp(-most, most)),
        )
    }

    /// The nearest quarter turn.
    pub fn direction(self) -> Direction {
        Direction::ALL[usize::from(self.0.wrapping_add(0x2000) >> 14)]
    }
}

/// A quarter turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    East,
    South,
    West,
    North,
}

impl Direction {
    /// Clockwise from east.
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["east", "south", "west", "north"][self as usize]
    }

    /// The direction with a name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.name().eq_ignore_ascii_case(name))
    }

    /// The same as a facing.
    pub fn facing(self) -> Facing {
        Facing((self as u16) << 14)
    }

    /// Half a turn on.
    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    fn unit(self) -> (i32, i32) {
        [(1, 0), (0, 1), (-1, 0), (0, -1)][self as usize]
    }
}

/// A point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// Across.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// Down the map.
    pub z: Fixed,
}

impl Position {
    /// A point on the ground, in pixels.
    pub const fn pixels(x: i32, z: i32) -> Self {
        Self { x: Fixed::pixels(x), y: Fixed(0), z: Fixed::pixels(z) }
    }

    /// The cell that it is in.
    pub fn square(self) -> Square {
        Square { x: self.x.0 >> 20, z: self.z.0 >> 20 }
    }

    /// Moved by an offset.
    pub fn plus(self, offset: Self) -> Self {
        let add = |own: Fixed, other: Fixed| Fixed(own.0.saturating_add(other.0));
        Self { x: add(self.x, offset.x), y: add(self.y, offset.y), z: add(self.z, offset.z) }
    }

    /// Moved some pixels in a direction.
    pub fn toward(self, direction: Direction, pixels: i32) -> Self {
        let (x, z) = direction.unit();
        self.plus(Self::pixels(x * pixels, z * pixels))
    }

    /// The distance in pixels, in all three dimensions.
    pub fn distance_to(self, other: Self) -> f64 {
        let (x, y, z) =
            (self.x.distance_to(other.x), self.y.distance_to(other.y), self.z.distance_to(other.z));
        (x * x + y * y + z * z).sqrt()
    }

    /// The difference in height, in pixels.
    pub fn height_to(self, other: Self) -> f64 {
        self.y.distance_to(other.y).abs()
    }

    /// Which way another point lies, unless it is straight above or below.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "a turn wraps at 16 bits"
    )]
    pub fn bearing_to(self, other: Self) -> Option<Facing> {
        // libm gives the same bits on every machine, which a replay depends on.
        let angle = libm::atan2(self.z.distance_to(other.z), self.x.distance_to(other.x));
        ((self.x, self.z) != (other.x, other.z))
            .then(|| Facing((angle / TAU * 65536.0).round() as i32 as u16))
    }

    /// Moved in a straight line to a target, by at most `pace`.
    #[expect(clippy::cast_possible_truncation, reason = "the result lies between two i32s")]
    pub(crate) fn advanced(self, target: Self, pace: Fixed) -> Self {
        let is_level = self.y == target.y;
        if is_level && (self.x == target.x || self.z == target.z) {
            let slide = |from: Fixed, to: Fixed| {
                Fixed(to.0.clamp(from.0.saturating_sub(pace.0), from.0.saturating_add(pace.0)))
            };
            return Self { x: slide(self.x, target.x), z: slide(self.z, target.z), ..self };
        }
        let share = Fixed(0).distance_to(pace) / self.distance_to(target);
        if share >= 1.0 {
            return target;
        }
        let slide = |from: Fixed, to: Fixed| {
            Fixed(from.0.saturating_add((from.distance_to(to) * 65536.0 * share) as i32))
        };
        Self { x: slide(self.x, target.x), y: slide(self.y, target.y), z: slide(self.z, target.z) }
    }
}

/// Which cell of a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Square {
    /// Its column.
    pub x: i32,
    /// Its row.
    pub z: i32,
}

impl Square {
    /// Its middle.
    pub fn centre(self) -> Position {
        Position::pixels(self.x * CELL + CELL / 2, self.z * CELL + CELL / 2)
    }

    /// Its neighbour.
    pub fn next(self, direction: Direction) -> Self {
        let (x, z) = direction.unit();
        Self { x: self.x + x, z: self.z + z }
    }
}

/// A rectangle on the ground, in pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    /// Whether a point is inside it or on an edge.
    pub fn touches(self, point: Position) -> bool {
        (Fixed::pixels(self.left)..=Fixed::pixels(self.right)).contains(&point.x)
            && (Fixed::pixels(self.top)..=Fixed::pixels(self.bottom)).contains(&point.z)
    }

    /// The part of it that is inside another.
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// Whether a cell is one of [`Self::squares`].
    pub fn has(self, square: Square) -> bool {
        let middle = square.centre();
        (self.left..self.right).contains(&middle.x.whole())
            && (self.top..self.bottom).contains(&middle.z.whole())
    }

    /// The cells whose middles are inside it, row by row.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        let first = |edge: i32| edge.saturating_add(CELL / 2 - 1).div_euclid(CELL);
        (first(self.top)..first(self.bottom))
            .flat_map(move |z| (first(self.left)..first(self.right)).map(move |x| Square { x, z }))
    }
}
