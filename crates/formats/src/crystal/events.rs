//! The events of a Soul Reaver 1 level: their objects, and the words of their scripts.
//!
//! The file starts with a table of relocations. Pointers count from the data that follows it.

use std::cell::Cell;

use serde::Serialize;

use super::{Reader, name_at};
use crate::text::{self, WINDOWS_1252};
use crate::{Malformed, Positioned};

/// Where the level points to its events, in the one build that is known.
const EVENTS_FIELD: u64 = 0xDC;

/// One event: steps over a list of objects.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    /// Its number. A negative one makes it a sequence, which runs a step at a time once it is called.
    pub number: i16,
    /// What its variables start as.
    pub variables: [i16; 5],
    /// What its scripts refer to, by position.
    pub objects: Vec<Result<Object, Malformed>>,
    /// Its steps, in order.
    pub steps: Vec<Step>,
}

/// A condition and an action.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// Without one, the step always holds.
    pub condition: Option<Result<Script, Malformed>>,
    /// Without one, the step takes the next action that there is.
    pub action: Option<Result<Script, Malformed>>,
}

/// A script, not yet [decoded](super::pcode).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    /// Where its words are in the file.
    pub offset: u64,
    /// Whether the game passes over it.
    pub is_disabled: bool,
    /// Its words.
    pub words: Vec<i16>,
}

/// Something that a script refers to. `unit` is the stream unit that it is in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields are what their variants say")]
pub enum Object {
    /// An empty entry.
    Null,
    /// The instance that an intro makes, or a place that makes a sound.
    Instance { unit: i32, id: i32, is_sound_marker: bool },
    /// Every instance whose name matches.
    Wildcard { unit: i32, name: String },
    /// An event, for its variables or to call it.
    Event { unit: i32, number: i16 },
    /// A group of terrain.
    TerrainGroup { unit: i32, number: i16 },
    /// The unit itself.
    Area { unit: i32 },
    /// A signal.
    Signal { unit: i32, number: i16 },
    /// Terrain whose vertices move.
    VertexMorph { unit: i32, name: String },
}

/// A level file.
pub struct LevelFile<'a> {
    reader: Reader<'a>,
    start: u64,
    /// How many more items may be read. Pointers may share a target, so the size alone is no limit.
    budget: Cell<u64>,
}

impl<'a> LevelFile<'a> {
    /// The file as a level, if it starts as one and its pointer to events leads into it.
    pub fn open(bytes: &'a dyn Positioned) -> Option<Self> {
        let reader = Reader::new(bytes);
        let start = (u64::from(reader.u32(0).ok()? >> 9) << 11) + 0x800;
        let file = Self { reader, start, budget: (4 * bytes.size() + (1 << 16)).into() };
        (file.reader.u32(4) == Ok(0) && file.pointer(start + EVENTS_FIELD).is_ok()).then_some(file)
    }

    /// Whether it has a list of events.
    pub fn has_events(&self) -> bool {
        matches!(self.pointer(self.start + EVENTS_FIELD), Ok(Some(_)))
    }

    /// Its events. One that cannot be read hides no other.
    pub fn events(&self) -> Result<Vec<Result<Event, Malformed>>, Malformed> {
        let Some(list) = self.pointer(self.start + EVENTS_FIELD)? else { return Ok(Vec::new()) };
        let count = self.reader.u32(list)?.into();
        let fits = self.reader.expect(list + 4, count, 4);
        fits.map_err(|cause| cause.within(format_args!("a list of {count} events")))?;
        let event = |number| self.at(list + 4 + 4 * number, Self::event);
        Ok((0..count).filter_map(event).collect())
    }

    fn pointer(&self, field: u64) -> Result<Option<u64>, Malformed> {
        let (stored, size) = (self.reader.u32(field)?, self.reader.size());
        match self.start + u64::from(stored) {
            _ if stored == 0 => Ok(None),
            target if target < size => Ok(Some(target)),
            target => Err(Malformed::new(
                field,
                format!("a pointer leads to {target}, and the file has {size} bytes"),
            )),
        }
    }

    /// What a pointer leads to, unless it is null.
    fn at<T>(
        &self,
        field: u64,
        read: impl Fn(&Self, u64) -> Result<T, Malformed>,
    ) -> Option<Result<T, Malformed>> {
        self.pointer(field).transpose().map(|target| read(self, target?))
    }

    fn spend(&self, offset: u64, count: u64, each: u64) -> Result<(), Malformed> {
        self.reader.expect(offset, count, each)?;
        let left = self.budget.get().checked_sub(count * each);
        let cause = "the events refer to far more than a file of this size can hold";
        left.map(|left| self.budget.set(left)).ok_or_else(|| Malformed::new(offset, cause))
    }

    fn i16(&self, offset: u64) -> Result<i16, Malformed> {
        self.reader.u16(offset).map(u16::cast_signed)
    }

    /// The items of an array of pointers. A null array holds only null ones.
    fn array<T>(
        &self,
        field: u64,
        count: u64,
        read: impl Fn(&Self, u64) -> Result<T, Malformed>,
    ) -> Result<Vec<Option<Result<T, Malformed>>>, Malformed> {
        let start = if count == 0 { None } else { self.pointer(field)? };
        self.spend(start.unwrap_or(0), count, 4)?;
        Ok((0..count).map(|number| self.at(start? + 4 * number, &read)).collect())
    }

    fn event(&self, at: u64) -> Result<Event, Malformed> {
        self.spend(at, 1, 28)?;
        let (objects, steps) = (self.reader.u16(at + 2)?.into(), self.reader.u8(at + 4)?.into());
        let objects = self.array(at + 0x10, objects, Self::object)?;
        let conditions = self.array(at + 0x14, steps, Self::script)?;
        let steps = conditions.into_iter().zip(self.array(at + 0x18, steps, Self::script)?);
        let mut variables = [0; 5];
        for (number, variable) in (0..).zip(&mut variables) {
            *variable = self.i16(at + 6 + 2 * number)?;
        }
        Ok(Event {
            number: self.i16(at)?,
            variables,
            objects: objects.into_iter().map(|object| object.unwrap_or(Ok(Object::Null))).collect(),
            steps: steps.map(|(condition, action)| Step { condition, action }).collect(),
        })
    }

    fn object(&self, at: u64) -> Result<Object, Malformed> {
        let (kind, number) = (self.i16(at)?, self.i16(at + 2)?);
        let unit = self.reader.u32(at + 4)?.cast_signed();
        Ok(match kind {
            1 => {
                let id = self.reader.u32(at + 8)?.cast_signed();
                Object::Instance { unit, id, is_sound_marker: number & 1 != 0 }
            }
            2 => {
                let name = self.at(at + 8, |file, name| name_at(&file.reader, name));
                Object::Wildcard { unit, name: name.transpose()?.unwrap_or_default() }
            }
            3 => Object::Event { unit, number },
            4 => Object::TerrainGroup { unit, number },
            5 => Object::Area { unit },
            6 => Object::Signal { unit, number },
            7 => {
                let field = self.reader.bytes::<12>(at + 8).unwrap_or_default();
                let name = field.into_iter().take_while(|&byte| byte != 0).collect();
                Object::VertexMorph { unit, name: text::into_string(name, WINDOWS_1252) }
            }
            _ => {
                return Err(Malformed::new(
                    at,
                    format!("an object is of kind {kind}; expected 1 to 7"),
                ));
            }
        })
    }

    /// A script that is longer than the file keeps the words that are there.
    fn script(&self, at: u64) -> Result<Script, Malformed> {
        let (length, is_disabled) =
            (u64::from(self.reader.u16(at)?), self.reader.u16(at + 2)? & 2 != 0);
        let offset =
            self.pointer(at + 4)?.ok_or_else(|| Malformed::new(at + 4, "a script has no words"))?;
        let length = length.min((self.reader.size() - offset) / 2);
        self.spend(offset, length, 2)?;
        let words =
            (0..length).map(|number| self.i16(offset + 2 * number)).collect::<Result<_, _>>()?;
        Ok(Script { offset, is_disabled, words })
    }
}
