//! Flags, switches and variables.

use crate::rules::FlagRange;
use crate::state::Bits;
use crate::{Condition, FlagId, Happening, LEADER, Result, Stage, Switch};

impl Stage {
    fn wrapped(&self, flag: FlagId) -> FlagId {
        self.game.rules.flags.count.and_then(|count| flag.checked_rem(count)).unwrap_or(flag)
    }

    /// Whether a flag is set.
    pub fn flag(&self, flag: FlagId) -> bool {
        self.state.story.flags.get(self.wrapped(flag))
    }

    /// Sets or clears a flag.
    pub fn set_flag(&mut self, flag: FlagId, value: bool) {
        let flag = self.wrapped(flag);
        if self.flag(flag) != value {
            self.mark(flag, value);
            self.tell(Happening::Flag { flag, value });
        }
    }

    /// The eight flags around one, the lowest in bit 0.
    pub fn flag_byte(&self, flag: FlagId) -> u8 {
        (0..8).map(|bit| u8::from(self.flag(flag & !7 | bit)) << bit).sum()
    }

    /// Sets the eight flags around one.
    pub fn set_flag_byte(&mut self, flag: FlagId, byte: u8) {
        (0..8).for_each(|bit| self.set_flag(flag & !7 | bit, byte >> bit & 1 == 1));
    }

    /// The engine's own changes are no happenings.
    pub(crate) fn mark(&mut self, flag: FlagId, value: bool) {
        let flag = self.wrapped(flag);
        self.story_mut().flags.set(flag, value);
    }

    pub(crate) fn clear_flags<'a>(&mut self, ranges: impl IntoIterator<Item = &'a FlagRange>) {
        for &[first, last] in ranges {
            (first..=last.min(Bits::MOST)).for_each(|flag| self.mark(flag, false));
        }
    }

    /// Whether a switch is on.
    pub fn switch(&self, switch: Switch) -> bool {
        match self.game.rules.flags.switches.get(&switch) {
            Some(&flag) => self.flag(flag),
            None => self.state.story.switches >> switch as u16 & 1 == 1,
        }
    }

    /// Turns a switch on or off.
    pub fn set_switch(&mut self, switch: Switch, is_on: bool) {
        if let Some(&flag) = self.game.rules.flags.switches.get(&switch) {
            return self.mark(flag, is_on);
        }
        let switches = &mut self.state.story.switches;
        *switches = *switches & !(1 << switch as u16) | u16::from(is_on) << switch as u16;
    }

    /// Turns a switch off, and says whether it was on.
    pub(crate) fn take_switch(&mut self, switch: Switch) -> bool {
        let was_on = self.switch(switch);
        self.set_switch(switch, false);
        was_on
    }

    /// Whether a row's condition holds.
    pub fn holds(&self, condition: Condition) -> bool {
        match condition {
            Condition::Always => true,
            Condition::Never => false,
            Condition::Set(flag) => self.flag(flag),
            Condition::Clear(flag) => !self.flag(flag),
            Condition::InView => !self.is_in_party(LEADER),
        }
    }

    /// Every flag, 32 to a word from the lowest bit. Those beyond the last word are clear.
    pub fn flag_words(&self) -> &[i32] {
        self.state.story.flags.words()
    }

    /// Every shared variable's value.
    pub fn variables(&self) -> &[i32] {
        &self.state.story.variables
    }

    /// A shared variable's value.
    #[inline]
    pub fn variable(&self, index: u32) -> Result<i32> {
        self.state
            .story
            .variables
            .get(index as usize)
            .copied()
            .ok_or_else(|| format!("there is no variable {index}").into())
    }

    /// Changes a shared variable, within its range.
    pub fn set_variable(&mut self, index: u32, value: i32) -> Result<()> {
        if self.variable(index)? != value {
            self.story_mut().variables[index as usize] =
                self.game.variables[index as usize].admit(value)?;
            self.tell(Happening::Variable { index, value });
        }
        Ok(())
    }
}
