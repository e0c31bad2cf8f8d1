//! The levels that are loaded.

use std::sync::Arc;

use crate::layout::TRACE;
use crate::{EventModule, Happening, Host, Latch, LevelId, Result, Service, Stage, Unit, Value};

impl Stage {
    /// The levels that are loaded, in the order in which they run.
    pub fn units(&self) -> &[Unit] {
        &self.state.units
    }

    /// What a level remembers. It is a fault if it is not loaded.
    #[inline]
    pub fn unit(&self, level: LevelId) -> Result<&Unit> {
        self.state.units.iter().find(|unit| unit.level == level).ok_or_else(|| not_loaded(level))
    }

    /// The same, for its module to change.
    #[inline]
    pub fn unit_mut(&mut self, level: LevelId) -> Result<&mut Unit> {
        self.memos.forget();
        self.find_unit(level)
    }

    /// Only its latches, on which no [memo](Self::memo) depends.
    #[inline]
    pub fn latches_mut(&mut self, level: LevelId) -> Result<&mut Vec<Latch>> {
        Ok(&mut self.find_unit(level)?.latched)
    }

    #[inline]
    fn find_unit(&mut self, level: LevelId) -> Result<&mut Unit> {
        self.state
            .units
            .iter_mut()
            .find(|unit| unit.level == level)
            .ok_or_else(|| not_loaded(level))
    }

    /// A loaded level's code.
    pub fn event_module(&self, level: LevelId) -> Result<Arc<dyn EventModule>> {
        let found = self.levels.iter().find(|(own, _)| *own == level);
        found.map(|(_, own)| Arc::clone(&own.module)).ok_or_else(|| not_loaded(level))
    }

    /// Calls one of a level's triggers.
    pub fn call_trigger(
        &mut self,
        level: LevelId,
        trigger: i32,
        host: &mut dyn Host,
    ) -> Result<()> {
        self.event_module(level)?.call_trigger(level, trigger, self, host)
    }

    /// Whether it has been called, and has not ended.
    pub fn is_trigger_active(
        &mut self,
        level: LevelId,
        trigger: i32,
        host: &mut dyn Host,
    ) -> Result<bool> {
        self.event_module(level)?.is_trigger_active(level, trigger, self, host)
    }

    /// Moves a level's module in memory.
    pub fn relocate(&mut self, level: LevelId, delta: i32) -> Result<()> {
        self.event_module(level)?.relocate(level, delta, self)
    }

    /// Whether each latched block is told on every frame.
    pub fn is_tracing(&self) -> bool {
        self.is_tracing
    }

    /// Turns that on or off.
    pub fn set_tracing(&mut self, is_on: bool) {
        self.is_tracing = is_on;
    }

    /// Tells a call of a service, and any debug text or trace that it shows.
    pub fn tell_service(
        &mut self,
        level: LevelId,
        service: &Service,
        arguments: &[Value],
        result: i32,
    ) {
        self.tell(Happening::Service {
            level,
            slot: service.offset,
            name: Arc::clone(&service.name),
            arguments: arguments.into(),
            result: service.gives.map(|sort| sort.value(result)),
            guessed: service.is_guessed,
        });
        // A loop that prints must end before its text takes the memory.
        for argument in arguments {
            if let Value::Text(text) = argument {
                self.steps_left -= i64::try_from(text.len()).unwrap_or(0);
            }
        }
        if let [Value::Text(format), Value::Number(line)] = arguments
            && let Some(name) = format.strip_suffix(TRACE)
        {
            self.tell(Happening::Block { level, name: name.into(), line: line.cast_unsigned() });
        } else if let Some(text) = service.text(arguments) {
            self.tell(Happening::Text { level, text });
        }
    }
}

#[cold]
fn not_loaded(level: LevelId) -> crate::Fault {
    format!("level {level} is not loaded").into()
}
