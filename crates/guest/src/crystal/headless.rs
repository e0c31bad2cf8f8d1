//! A game with nothing in it but the player, whose answers can be scripted.

use std::collections::BTreeSet;

use callsheet_runtime::{Host, LevelId, Root, Service, Stage, Value, layout};
use foldhash::HashMap;

use super::Handle;

const PAGE: u32 = 256;

const TRACKER_PLAYER: u32 = 0x0C;
const UNIT_LEVEL: u32 = 0x08;
const UNIT_NAME: u32 = 0x0C;
const UNIT_NAME_LENGTH: usize = 19;
const LEVEL_NAME: u32 = 0x80;
const LEVEL_VERSION: u32 = 0xA8;
const LEVEL_UNIT: u32 = 0xB4;
const POSITION: u32 = 0x10;
const INSTANCE_UNIT: u32 = 0xB2;
const INTRO_ID: u32 = 0x54;
const CROSSED: u32 = 0x8000;

/// The host that levels run in without their game. Every service gives 0 or null unless it is told
/// otherwise, except that any signal is found.
#[derive(Debug, Clone)]
pub struct Headless {
    /// The pages that have been written to. The rest of every [`Handle`] is zeros.
    pages: HashMap<u32, [u8; PAGE as usize]>,
    /// The addresses of the instances and intros that exist.
    present: BTreeSet<u32>,
    answers: Vec<Answer>,
}

/// What a service gives from now on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    /// The service.
    pub slot: u32,
    /// What its first arguments must be, where that matters. A handle is also matched by its id.
    pub arguments: Vec<Option<i32>>,
    /// The result's bits.
    pub result: i32,
}

impl Answer {
    fn fits(&self, service: &Service, given: &[Value]) -> bool {
        let fits = |(wanted, given): (&Option<i32>, &Value)| match (*wanted, given) {
            (None, _) => true,
            (Some(wanted), &Value::Number(own)) => own == wanted,
            (Some(wanted), &Value::Condition(own)) => own == (wanted != 0),
            (Some(wanted), &Value::Handle(own)) => {
                let id = Handle::around(own).and_then(|(handle, _)| handle.id());
                [Some(own), id].contains(&Some(wanted.cast_unsigned()))
            }
            _ => false,
        };
        self.slot == service.offset && self.arguments.iter().zip(given).all(fits)
    }
}

impl Default for Headless {
    fn default() -> Self {
        let mut host =
            Self { pages: HashMap::default(), present: BTreeSet::new(), answers: Vec::new() };
        host.put(Handle::Tracker, TRACKER_PLAYER, 4, Handle::Player.address());
        host.set_time_step(1.0);
        host
    }
}

impl Headless {
    /// The version in the `Level` of Legend and Anniversary.
    const LEVEL_VERSION: u32 = 0x04C2_04BB;

    fn put(&mut self, owner: Handle, offset: u32, bytes: u32, value: u32) {
        self.write(owner.address() + offset, bytes, value);
    }

    fn set_bit(&mut self, owner: Handle, offset: u32, bit: u32, is_on: bool) {
        let others = self.read(owner.address() + offset, 2).unwrap_or(0) & !bit;
        self.put(owner, offset, 2, others | if is_on { bit } else { 0 });
    }

    /// Lays out a level's `StreamUnit` and `Level`.
    pub fn add_level(&mut self, level: LevelId, name: &str, id: i32) {
        let (unit, own) = (Handle::Unit(level), Handle::Level(level));
        self.put(unit, 0, 4, id.cast_unsigned());
        self.put(unit, UNIT_LEVEL, 4, own.address());
        for (offset, letter) in (UNIT_NAME..).zip(name.bytes().take(UNIT_NAME_LENGTH)) {
            self.put(unit, offset, 1, letter.into());
        }
        self.put(own, LEVEL_NAME, 4, unit.address() + UNIT_NAME);
        self.put(own, LEVEL_VERSION, 4, Self::LEVEL_VERSION);
        self.put(own, LEVEL_UNIT, 4, id.cast_unsigned());
    }

    /// Says where an intro is, and so where its instance starts.
    pub fn place_intro(&mut self, id: u32, position: [f32; 3]) {
        for (offset, value) in (POSITION..).step_by(4).zip(position).filter(|_| id < Handle::IDS) {
            self.put(Handle::Intro(id), offset, 4, value.to_bits());
            self.put(Handle::Instance(id), offset, 4, value.to_bits());
        }
    }

    /// Puts the player or another instance in the unit with an id.
    pub fn put_in_unit(&mut self, instance: Handle, unit: i32) {
        self.put(instance, INSTANCE_UNIT, 2, unit.cast_unsigned());
    }

    /// Has an instance or an intro be found, or no longer. A new instance is in the player's unit.
    pub fn set_present(&mut self, handle: Handle, is_present: bool) {
        if !is_present {
            self.present.remove(&handle.address());
        } else if self.present.insert(handle.address()) {
            match handle {
                Handle::Intro(id) => self.put(handle, INTRO_ID, 4, id),
                _ => self.put(
                    handle,
                    INSTANCE_UNIT,
                    2,
                    self.read(Handle::Player.address() + INSTANCE_UNIT, 2).unwrap_or(0),
                ),
            }
        }
    }

    /// Marks a signal as crossed, or not.
    pub fn set_crossed(&mut self, signal: u32, is_crossed: bool) {
        self.set_bit(Handle::Signal(signal), 0, CROSSED, is_crossed);
    }

    /// Sets the debug flag that has native modules print their latched blocks.
    pub fn set_tracing(&mut self, is_on: bool) {
        self.set_bit(Handle::Tracker, layout::DEBUG_FLAGS, layout::TRACING, is_on);
    }

    /// Changes how much of a wait passes in a frame.
    pub fn set_time_step(&mut self, step: f32) {
        self.put(Handle::Tracker, layout::TIME_STEP, 4, step.to_bits());
    }

    /// Adds an answer. The last that fits a call is given.
    pub fn answer(&mut self, answer: Answer) {
        self.answers.retain(|own| (own.slot, &own.arguments) != (answer.slot, &answer.arguments));
        self.answers.push(answer);
    }

    fn found(&self, service: &Service, arguments: &[Value]) -> Option<u32> {
        let &Value::Number(id) = arguments.last()? else { return None };
        let (id, is_plain) = (id.cast_unsigned(), id.cast_unsigned() < Handle::IDS);
        let wanted = match &*service.name {
            "SIGNAL_FindSignal" => return Some(Handle::Signal(id).address()),
            "INSTANCE_Find" if is_plain => Handle::Instance(id),
            "INSTANCE_FindIntro" if is_plain => Handle::Intro(id),
            _ => return None,
        };
        self.present.get(&wanted.address()).copied()
    }
}

impl Host for Headless {
    fn call(
        &mut self,
        level: LevelId,
        service: &Service,
        arguments: &[Value],
        stage: &mut Stage,
    ) -> i32 {
        let answer = self
            .answers
            .iter()
            .rfind(|answer| answer.fits(service, arguments))
            .map(|answer| answer.result);
        let result =
            answer.or_else(|| self.found(service, arguments).map(u32::cast_signed)).unwrap_or(0);
        stage.tell_service(level, service, arguments, result);
        result
    }

    fn time_step(&self) -> f32 {
        f32::from_bits(self.read(Handle::Tracker.address() + layout::TIME_STEP, 4).unwrap_or(0))
    }

    fn root(&self, root: Root, level: LevelId) -> u32 {
        if root == Root::GameTracker { Handle::Tracker } else { Handle::Unit(level) }.address()
    }

    fn read(&self, address: u32, bytes: u32) -> Option<u32> {
        let (offset, mut word) = ((address % PAGE) as usize, [0; 4]);
        if address % PAGE + bytes > PAGE {
            return (0..bytes).try_fold(0, |all, at| {
                Some(all | self.read(address.checked_add(at)?, 1)? << (8 * at))
            });
        }
        match self.pages.get(&(address / PAGE)) {
            Some(page) => word
                .iter_mut()
                .zip(&page[offset..][..bytes as usize])
                .for_each(|(to, &byte)| *to = byte),
            None => _ = Handle::around(address)?,
        }
        Some(u32::from_le_bytes(word))
    }

    fn write(&mut self, address: u32, bytes: u32, value: u32) -> bool {
        // A loop that wrote all over the handles must not take the memory.
        const MOST_PAGES: usize = 1 << 18;
        (0..bytes).zip(value.to_le_bytes()).all(|(at, byte)| {
            let address = address.wrapping_add(at);
            let is_there = Handle::around(address).is_some() && self.pages.len() < MOST_PAGES;
            if is_there {
                self.pages.entry(address / PAGE).or_insert([0; PAGE as usize])
                    [(address % PAGE) as usize] = byte;
            }
            is_there
        })
    }
}
