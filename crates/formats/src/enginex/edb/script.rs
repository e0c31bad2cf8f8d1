//! Scripts: timelines of objects and events. The fields' meanings are inferred from real files.

use super::{Edb, Object, Reference};
use crate::enginex::hashcode;
use crate::{Id, Malformed, Positioned};

/// The most commands that one script may have. Real ones have a few hundred.
const MAX_COMMANDS: usize = 1 << 14;

/// A timeline.
#[derive(Debug, Clone, PartialEq)]
pub struct Script {
    /// Its length.
    pub frames: u32,
    /// Its speed.
    pub frames_per_second: f32,
    /// What happens, mostly but not always in order of frame.
    pub commands: Vec<Command>,
}

/// One thing that happens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    /// When. It may be before the start.
    pub frame: i16,
    /// What.
    pub action: Action,
}

/// What a command does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// Shows an animation, an entity, another script or particles.
    Show {
        /// The object.
        object: Reference,
        /// The platform or language for which alone it is shown.
        condition: Option<Id>,
    },
    /// Plays a sound.
    Sound(Id),
    /// Tells the game something, such as that a button is there.
    Event {
        /// Which event.
        id: Id,
        /// Its parameters.
        parameters: Vec<u32>,
    },
    /// Anything else, by its opcode.
    Other(u8),
}

impl Script {
    /// The objects that it shows.
    pub fn references(&self) -> impl Iterator<Item = Reference> {
        self.commands.iter().filter_map(|command| match command.action {
            Action::Show { object, .. } => Some(object),
            _ => None,
        })
    }
}

impl<P: Positioned> Edb<P> {
    /// Decodes a script.
    pub fn script(&self, object: &Object) -> Result<Script, Malformed> {
        self.read_script(object.address.into())
            .map_err(|error| error.within(format_args!("script {:#}", object.id)))
    }

    fn read_script(&self, start: u64) -> Result<Script, Malformed> {
        let reader = &self.reader;
        let (frames, frames_per_second) = (reader.u32(start + 4)?, reader.f32(start + 0x0C)?);
        let (mut commands, mut at) = (Vec::new(), start + 0x40);
        loop {
            let size = u64::from(reader.u8(at + 1)?);
            if size == 0 {
                return Ok(Script { frames, frames_per_second, commands });
            }
            if size < 4 || commands.len() == MAX_COMMANDS {
                let cause = format!(
                    "a command is shorter than 4 bytes, or there are more than {MAX_COMMANDS}"
                );
                return Err(Malformed::new(at, cause));
            }
            commands.push(Command {
                frame: reader.u16(at + 2)?.cast_signed(),
                action: self.action(at, size)?,
            });
            at += size;
        }
    }

    fn action(&self, at: u64, size: u64) -> Result<Action, Malformed> {
        let field = |offset: u64| {
            if offset + 4 > size {
                return Err(Malformed::new(
                    at,
                    format!("a command of {size} bytes is too short for its kind"),
                ));
            }
            self.reader.u32(at + offset)
        };
        let show = |file: u64| {
            let object = Reference {
                file: hashcode(field(file)?),
                object: Id(field(file + 4)?),
                offset: at + file,
            };
            Ok(Action::Show { object, condition: hashcode(field(0x0C)?) })
        };
        match self.reader.u8(at)? {
            5 => show(0x1C),
            6 | 7 | 18 => show(0x10),
            10 => Ok(Action::Sound(Id(field(0x20)?))),
            13 => {
                let parameters = (0..u64::from(self.reader.u8(at + 4)?))
                    .map(|position| field(0x10 + 4 * position));
                Ok(Action::Event {
                    id: Id(field(0x0C)?),
                    parameters: parameters.collect::<Result<_, _>>()?,
                })
            }
            opcode => Ok(Action::Other(opcode)),
        }
    }
}
