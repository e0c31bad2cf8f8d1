//! Assignment a variable, or a field of the game's.

use callsheet_guest::crystal::Handle;
use callsheet_runtime::{Form, Host, Kind, LevelId, Root, Scope, Service, Sort};

use super::LevelPlay;
use super::inputs::{bits, whole};
use crate::project::number;
use crate::{Error, Result};

#[derive(Debug)]
pub(super) enum Assignment {
    Saved(u32, i32),
    /// By its position in `EventDebug`.
    Unsaved(LevelId, usize, i32),
    /// Its owner, offset, size and value.
    Field(Root, u32, u32, i32),
}

impl LevelPlay {
    /// Starts with `NAME=VALUE`, or `var:INDEX=VALUE`.
    pub fn set(&mut self, text: &str) -> Result<()> {
        let done = self.setting(text).and_then(|setting| self.apply(&setting));
        done.map_err(|cause| Error::Play(format!("cannot set {text}: {cause}")))
    }

    pub(super) fn setting(&self, text: &str) -> Result<Assignment, String> {
        let (name, value) = text
            .split_once('=')
            .map_or((text.trim(), "1"), |(name, value)| (name.trim(), value.trim()));
        let name = name
            .get(..4)
            .filter(|prefix| prefix.eq_ignore_ascii_case("var:"))
            .map_or(name, |_| &name[4..]);
        let game = self.engine.stage().game();
        let is_it = |level: LevelId, own: &str| {
            own.eq_ignore_ascii_case(name)
                || format!("{}.{own}", game.label(Kind::Level, level, 0)).eq_ignore_ascii_case(name)
        };
        let unsaved = game.symbols.iter().filter_map(|own| match own.scope {
            Scope::Module(level) if own.kind == Kind::SceneVariable && is_it(level, &own.name) => {
                Some((level, own.number as usize))
            }
            _ => None,
        });
        let field = self.services.iter().find(|own| own.name.eq_ignore_ascii_case(name));
        match (number(game, Kind::Variable, name, 0), &unsaved.collect::<Vec<_>>()[..], field) {
            (Ok(index), ..) => {
                let variable =
                    game.variables.get(index as usize).ok_or("there is no such variable")?;
                Ok(Assignment::Saved(
                    index,
                    variable.admit(whole(value)?).map_err(|fault| fault.cause)?,
                ))
            }
            (_, &[(level, position)], _) => Ok(Assignment::Unsaved(level, position, whole(value)?)),
            (_, [_, _, ..], _) => {
                Err(format!("several levels have one of that name; write LEVEL.{name}"))
            }
            (
                _,
                _,
                Some(&Service {
                    form: Form::Field { of: Some(root), bytes, .. },
                    offset,
                    gives,
                    ..
                }),
            ) if gives != Some(Sort::Handle) => {
                Ok(Assignment::Field(root, offset, bytes, bits(value, gives)?))
            }
            (Err(cause), ..) => Err(cause),
        }
    }

    pub(super) fn apply(&mut self, setting: &Assignment) -> Result<(), String> {
        let stage = self.engine.stage_mut();
        match *setting {
            Assignment::Saved(index, value) => {
                stage.set_variable(index, value).map_err(|fault| fault.cause)?;
            }
            Assignment::Unsaved(level, position, value) => {
                let debug =
                    stage.event_module(level).map_err(|_| "its level is not loaded")?.debug();
                let offset = debug
                    .unsaved_vars
                    .get(position)
                    .map(|(_, offset)| *offset as usize)
                    .filter(|offset| offset.is_multiple_of(4));
                if let Some(range) =
                    offset.and_then(|offset| self.levels[level as usize].ranges.get(offset / 4))
                {
                    range.admit(value).map_err(|fault| fault.cause)?;
                }
                let kept = offset
                    .and_then(|offset| stage.unit_mut(level).ok()?.memory.get_mut(offset / 4));
                *kept.ok_or("it is not where a number can be")? = value;
            }
            Assignment::Field(root, offset, bytes, value) => {
                for level in (0..).take(self.units.len()) {
                    let owner = if root == Root::GameTracker {
                        Handle::Tracker
                    } else {
                        Handle::Unit(level)
                    };
                    self.host.write(
                        owner.address().wrapping_add(offset),
                        bytes,
                        value.cast_unsigned(),
                    );
                }
            }
        }
        Ok(())
    }
}
