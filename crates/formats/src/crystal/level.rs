//! The structure that starts a level's first section.

use serde::Serialize;

use super::cdrm::Wrapper;
use super::drm::{Drm, Layout, Pointer, Relocation};
use super::{Reader, name_at};
use crate::{Malformed, Positioned};

/// The level version of Legend and Anniversary.
pub const VERSION: u32 = 0x04C2_04BB;

/// Where Soul Reaver 2 and Defiance keep their versions, and what those are.
const OLDER_VERSIONS: [(u64, u32); 2] = [(0x80, 0x04C2_041D), (0x9C, 0x04C2_046E)];

const INTRO_COUNT: u64 = 0x74;
const INTROS: u32 = 0x78;
const NAME: u32 = 0x80;
const SIGNALS: u32 = 0x90;
const SIGNAL_IDS: u32 = 0x94;
const MODULE: u32 = 0x9C;
const VERSION_FIELD: u64 = 0xA8;
const UNIT: u64 = 0xB4;
const LEVEL_SIZE: u32 = 0xB8;

const INTRO_SIZE: u64 = 112;
const SIGNAL_SIZE: u32 = 208;

/// What is known of a level. Of one from Soul Reaver 2 or Defiance, that is only its version.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The unit's name.
    pub name: String,
    /// The stream unit's id.
    pub unit: i32,
    /// The version of the structure.
    pub version: u32,
    /// What the level places, without the entry that closes the list.
    pub intros: Vec<Intro>,
    /// Its signals' ids. Their number is not stored, so there are none unless their spacing shows it.
    pub signals: Vec<i16>,
    /// Where its event module is.
    pub module: Option<Pointer>,
    /// Why some of that could not be read.
    pub faults: Vec<Malformed>,
}

/// Something that a level places.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Intro {
    /// The id by which scripts find it.
    pub id: i32,
    /// Where it starts.
    pub position: [f32; 3],
}

/// The level's version, if the container holds a level.
pub(super) fn version(drm: &Drm, bytes: &dyn Positioned) -> Option<u32> {
    let (reader, first) = (drm.reader(bytes), drm.sections.first()?);
    let field = |offset: u64| {
        reader.u32(first.data + offset).ok().filter(|_| offset + 4 <= first.size.into())
    };
    if drm.layout == Layout::SoulReaver2 {
        return OLDER_VERSIONS
            .iter()
            .find_map(|&(offset, own)| field(offset).filter(|&found| found == own));
    }
    // Every known version has the same upper half, so another build's level is still seen as one.
    field(VERSION_FIELD).filter(|found| found >> 16 == VERSION >> 16 && first.size >= LEVEL_SIZE)
}

impl Level {
    /// The level in a container, if it holds one.
    pub fn read(drm: &Drm, bytes: &dyn Positioned) -> Option<Self> {
        let mut level = Self { version: version(drm, bytes)?, ..Self::default() };
        if drm.layout == Layout::SoulReaver2 {
            return Some(level);
        }
        let fields = Fields::read(drm, bytes).ok()?;
        let faults = &mut level.faults;
        level.name = or_note(fields.name(), "name", faults);
        level.unit = or_note(fields.number(UNIT), "unit", faults).cast_signed();
        level.intros = or_note(fields.intros(), "intros", faults);
        level.signals = or_note(fields.signals(), "signals", faults);
        level.module = or_note(fields.pointer(MODULE), "module", faults);
        Some(level)
    }

    /// Whether a file, wrapped or not, is a level. Only its start is read.
    pub fn is_one(file: &dyn Positioned) -> bool {
        peek(file, |_, _| Some(())).is_some()
    }

    /// The unit name in a file, wrapped or not. Nothing beyond the name is read.
    pub fn name_in(file: &dyn Positioned) -> Option<String> {
        peek(file, |drm, bytes| {
            Fields::read(drm, bytes).ok().filter(|_| drm.layout != Layout::SoulReaver2)?.name().ok()
        })
    }

    /// The file of a level that has no module, with one.
    pub fn with_first_module(drm: &Drm, file: &[u8], module: &[u8]) -> Result<Vec<u8>, Malformed> {
        drm.with_section(file, MODULE, module)
    }
}

fn or_note<T: Default>(read: Result<T, Malformed>, what: &str, faults: &mut Vec<Malformed>) -> T {
    read.map_err(|cause| faults.push(cause.within(format_args!("the level's {what}"))))
        .unwrap_or_default()
}

fn peek<T>(file: &dyn Positioned, look: impl Fn(&Drm, &dyn Positioned) -> Option<T>) -> Option<T> {
    let mut start = [0; 8];
    (file.size() >= 8 && file.fill(0, &mut start).is_ok() && Drm::may_be_one(start))
        .then_some(())?;
    let plain = |bytes: &dyn Positioned| {
        look(&Drm::guesses(bytes).find(|drm| version(drm, bytes).is_some())?, bytes)
    };
    if Wrapper::is_one(&start) { plain(&Wrapper::read(file).ok()?.view(file)) } else { plain(file) }
}

/// The structure's fields, in a container of version 14.
struct Fields<'a> {
    drm: &'a Drm,
    reader: Reader<'a>,
    relocations: Vec<Relocation>,
}

impl<'a> Fields<'a> {
    fn read(drm: &'a Drm, bytes: &'a dyn Positioned) -> Result<Self, Malformed> {
        Ok(Self { drm, reader: drm.reader(bytes), relocations: drm.relocations(bytes, 0)? })
    }

    fn number(&self, field: u64) -> Result<u32, Malformed> {
        self.reader.u32(self.drm.sections[0].data + field)
    }

    /// A pointer is null only if no relocation covers it, whatever is stored.
    fn pointer(&self, field: u32) -> Result<Option<Pointer>, Malformed> {
        let relocation = self.relocations.iter().find(|relocation| relocation.offset == field);
        relocation
            .map_or(Ok(None), |found| self.drm.follow(&self.reader, &self.drm.sections[0], found))
    }

    /// Where `count` items start in the file, if they are all in the pointer's section.
    fn array(&self, pointer: Pointer, count: u64, each: u64) -> Result<u64, Malformed> {
        let section = &self.drm.sections[pointer.section];
        let start = section.data + u64::from(pointer.offset);
        if start + count * each > section.range().end {
            let cause = format!(
                "{count} of {each} bytes each run past the end of section {}",
                pointer.section
            );
            return Err(Malformed::new(start, cause));
        }
        self.reader.expect(start, count, each).map(|()| start)
    }

    fn name(&self) -> Result<String, Malformed> {
        self.pointer(NAME)?
            .map_or(Ok(String::new()), |name| name_at(&self.reader, self.array(name, 1, 1)?))
    }

    fn intros(&self) -> Result<Vec<Intro>, Malformed> {
        let Some(pointer) = self.pointer(INTROS)? else { return Ok(Vec::new()) };
        let count = self.number(INTRO_COUNT)?.into();
        let start = self.array(pointer, count, INTRO_SIZE)?;
        let intro = |at: u64| {
            let axis = |number: u64| self.reader.f32(at + 0x10 + 4 * number);
            let position = [axis(0)?, axis(1)?, axis(2)?];
            Ok(Intro { id: self.reader.u32(at + 0x54)?.cast_signed(), position })
        };
        let intros = (0..count).map(|number| intro(start + number * INTRO_SIZE));
        let mut intros = intros.collect::<Result<Vec<_>, Malformed>>()?;
        intros.pop_if(|last| last.id == -1);
        Ok(intros)
    }

    fn signals(&self) -> Result<Vec<i16>, Malformed> {
        let (Some(signals), Some(ids)) = (self.pointer(SIGNALS)?, self.pointer(SIGNAL_IDS)?) else {
            return Ok(Vec::new());
        };
        // The signals reach up to their ids, or else to the end of a section of their own.
        let end = if signals.section == ids.section {
            ids.offset
        } else {
            self.drm.sections[signals.section].size
        };
        let span = end.checked_sub(signals.offset).filter(|span| span % SIGNAL_SIZE == 0);
        let count = u64::from(span.unwrap_or(0) / SIGNAL_SIZE);
        let Ok(start) = self.array(ids, count, 2) else { return Ok(Vec::new()) };
        (0..count).map(|number| self.reader.u16(start + 2 * number).map(u16::cast_signed)).collect()
    }
}
