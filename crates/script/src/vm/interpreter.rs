//! Running bytecode. Nothing in it is trusted: a wild index is a fault, never a panic.

use callsheet_runtime::{
    Call, Fault, Flow, FunctionId, Happening, Host, Line, Result, Sort, Stage, Unanswered, Value,
};

use super::Bytecode;
use super::op::{LINKS, Op, Operand};
use super::perform::at_least;
use crate::ir::Storage;

/// Where the outermost function returns to.
const ENGINE: i32 = -1;

/// How many locals a call may have in all.
const MOST_WORDS: u32 = 1 << 20;

#[cold]
pub(super) fn damaged() -> Fault {
    "the bytecode is damaged".into()
}

/// What an event block has, and a scene's function does not.
pub(super) struct Beside<'a> {
    pub(super) host: &'a mut dyn Host,
    pub(super) arguments: Vec<Value>,
    /// How long the last block to wait asked for.
    pub(super) timer: f32,
}

struct Thread<'a, 'h> {
    module: &'a Bytecode,
    stage: &'a mut Stage,
    beside: Option<&'a mut Beside<'h>>,
    words: &'a mut Vec<i32>,
    /// Where the running function's frame starts.
    base: usize,
    next: u32,
}

impl Bytecode {
    pub(super) fn interpret(
        &self,
        call: &mut Call,
        stage: &mut Stage,
        beside: Option<&mut Beside>,
    ) -> Result<Flow> {
        let words = &mut call.words;
        // A waiting call keeps its frame's start on top of its words.
        let (base, next) = if let Some(base) = words.pop() {
            (base.cast_unsigned() as usize, call.position)
        } else {
            words.reserve(16);
            words.extend([ENGINE, 0].into_iter().chain(call.arguments));
            (0, self.entry(call.function)?)
        };
        let mut thread = Thread { module: self, stage, beside, words, base, next };
        let flow = thread.go_on();
        call.position = thread.next;
        flow
    }

    /// Runs a block's test or actions from their start. `call` is room that each block uses again, until one waits.
    #[inline]
    pub(super) fn start(
        &self,
        entry: u32,
        call: &mut Call,
        stage: &mut Stage,
        beside: &mut Beside,
    ) -> Result<Flow> {
        // Most blocks are a few operations, so the frame is made here, in one step.
        let Some(&Op::Enter(locals @ LINKS..=MOST_WORDS)) = self.code.get(entry as usize) else {
            return Err(damaged());
        };
        let words = &mut call.words;
        words.clear();
        words.resize(locals as usize, 0);
        words[0] = ENGINE;
        let mut thread =
            Thread { module: self, stage, beside: Some(beside), words, base: 0, next: entry + 1 };
        let flow = thread.go_on();
        call.position = thread.next;
        flow
    }

    fn entry(&self, function: FunctionId) -> Result<u32> {
        self.entries.get(&function).copied().ok_or_else(damaged)
    }

    pub(super) fn line_of(&self, op: u32) -> Option<Line> {
        let &(_, file, number) =
            self.lines[..self.lines.partition_point(|(first, ..)| *first <= op)].last()?;
        Some(Line { file: self.files.get(file)?.clone(), number })
    }
}

impl Thread<'_, '_> {
    fn go_on(&mut self) -> Result<Flow> {
        let flow = self.run().map_err(|fault| Fault {
            line: fault.line.or_else(|| self.module.line_of(self.next.saturating_sub(1))),
            ..fault
        })?;
        if flow == Flow::Wait {
            self.words.push(i32::try_from(self.base).map_err(|_| damaged())?);
        }
        Ok(flow)
    }

    /// Says whether any time is to pass.
    #[expect(
        clippy::cast_precision_loss,
        reason = "a block's timer is a float, as in the originals"
    )]
    fn wait(&mut self, frames: i32) -> Result<bool> {
        let frames = at_least(0, frames, "the wait")?;
        match &mut self.beside {
            Some(beside) => beside.timer = frames as f32,
            None => self.stage.wait(frames.cast_unsigned()),
        }
        Ok(frames > 0)
    }

    fn call_host(&mut self, service: u32, first: u32) -> Result<i32> {
        let Bytecode { level, services, texts, .. } = self.module;
        let (service, beside) =
            services.get(service as usize).zip(self.beside.as_mut()).ok_or_else(damaged)?;
        let given = self.words.get(self.base + first as usize..).unwrap_or_default();
        if service.is_field() {
            return service.read(
                *level,
                given.first().map_or(0, |handle| handle.cast_unsigned()),
                beside.host,
            );
        }
        beside.arguments.clear();
        for (&sort, &bits) in service.takes.iter().zip(given) {
            beside.arguments.push(match sort {
                Sort::Text => Value::Text(
                    texts.get(bits.cast_unsigned() as usize).ok_or_else(damaged)?.clone(),
                ),
                _ => sort.value(bits),
            });
        }
        let result = beside.host.call(*level, service, &beside.arguments, self.stage);
        Ok(if service.gives == Some(Sort::Condition) {
            (result & 0xFF != 0).into()
        } else {
            result
        })
    }

    #[inline]
    fn local(&mut self, slot: u32) -> Result<&mut i32> {
        self.words.get_mut(self.base + slot as usize).ok_or_else(damaged)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "most operands are numbers, and need no call")]
    fn read(&mut self, operand: Operand) -> Result<i32> {
        match operand {
            Operand::Number(number) => Ok(number),
            Operand::Read(Storage::Local(slot)) => self.local(slot).copied(),
            Operand::Read(Storage::Flag(flag)) => Ok(self.stage.flag(flag).into()),
            Operand::Read(Storage::Variable(index)) => self.stage.variable(index),
            Operand::Read(Storage::Memory(index)) => {
                self.module.variables(self.stage)?.get(index as usize).copied().ok_or_else(damaged)
            }
        }
    }

    fn store(&mut self, storage: Storage, value: i32) -> Result<()> {
        match storage {
            Storage::Local(slot) => *self.local(slot)? = value,
            Storage::Flag(flag) => self.stage.set_flag(flag, value != 0),
            Storage::Variable(index) => self.stage.set_variable(index, value)?,
            Storage::Memory(index) => {
                let Bytecode { level, memory, scenes, .. } = self.module;
                let variable = memory.get(index as usize).ok_or_else(damaged)?;
                if self.read(Operand::Read(storage))? == value {
                    return Ok(());
                }
                *self.module.variable_mut(index, self.stage)? = variable.admit(value)?;
                if !variable.name.is_empty() {
                    self.stage.tell(if scenes.is_empty() {
                        Happening::LevelVariable { level: *level, index, value }
                    } else {
                        Happening::SceneVariable { index, value }
                    });
                }
            }
        }
        Ok(())
    }

    fn run(&mut self) -> Result<Flow> {
        let code = self.module.code.as_slice();
        loop {
            let op = code.get(self.next as usize).ok_or_else(damaged)?;
            self.next += 1;
            self.stage.spend(1)?;
            match *op {
                Op::Enter(locals) => {
                    let size = Some(self.base + locals as usize)
                        .filter(|&size| size <= MOST_WORDS as usize)
                        .ok_or_else(damaged)?;
                    self.words.resize(size.max(self.words.len()), 0);
                }
                Op::Store(storage, value) => {
                    let value = self.read(value)?;
                    self.store(storage, value)?;
                }
                Op::Binary(to, operator, left, right) => {
                    *self.local(to)? = operator.apply(self.read(left)?, self.read(right)?)?;
                }
                Op::Table { to, table, index } => {
                    let index = self.read(index)?;
                    *self.local(to)? = self.stage.table(table, index)?;
                }
                Op::Jump(target) => self.next = target,
                Op::Branch { when, test, left, right, target } => {
                    if (test.apply(self.read(left)?, self.read(right)?)? != 0) == when {
                        self.next = target;
                    }
                }
                Op::Command(command, first) => {
                    let given = self.words.get(self.base + first as usize..).unwrap_or_default();
                    *self.local(first)? = self.module.perform(command, given, self.stage)?;
                    if command.signature().waits && self.stage.must_wait() {
                        return Ok(Flow::Wait);
                    }
                }
                Op::Wait(frames) => {
                    let frames = self.read(frames)?;
                    if self.wait(frames)? {
                        return Ok(Flow::Wait);
                    }
                }
                Op::Service(service, first) => {
                    *self.local(first)? = self.call_host(service, first)?;
                }
                Op::Launch(procedure, first) => {
                    let given = self.words.get(self.base + first as usize..).unwrap_or_default();
                    self.module.launch(procedure, given, self.stage)?;
                }
                Op::Active { to, procedure } => {
                    *self.local(to)? = self.module.is_running(procedure, self.stage)?.into();
                }
                Op::Trigger(level, trigger) => {
                    self.stage.call_trigger(level, trigger, &mut Unanswered)?;
                }
                Op::TriggerActive { to, level, trigger } => {
                    *self.local(to)? =
                        self.stage.is_trigger_active(level, trigger, &mut Unanswered)?.into();
                }
                Op::Answer(to) => *self.local(to)? = self.stage.field().answer,
                Op::Call(function, first) => {
                    *self.local(first)? = self.next.cast_signed();
                    *self.local(first.saturating_add(1))? =
                        i32::try_from(self.base).map_err(|_| damaged())?;
                    (self.base, self.next) =
                        (self.base + first as usize, self.module.entry(function)?);
                }
                Op::Return(value) => {
                    let value = self.read(value)?;
                    let (back, base) = (std::mem::replace(self.local(0)?, value), *self.local(1)?);
                    if back == ENGINE {
                        return Ok(Flow::Done(value));
                    }
                    (self.next, self.base) = (back.cast_unsigned(), base.cast_unsigned() as usize);
                }
            }
        }
    }
}
