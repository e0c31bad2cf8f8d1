//! Running bytecode. Nothing in it is trusted: a wild index is a fault, never a panic.

use callsheet_runtime::{Call, Fault, Flow, FunctionId, Happening, Line, Result, Stage};

use super::Bytecode;
use super::op::{Op, Operand};
use crate::ir::Storage;

/// Where the outermost function returns to.
const ENGINE: i32 = -1;

/// How many locals a call may have in all.
const MOST_WORDS: usize = 1 << 20;

fn damaged() -> Fault {
    "the bytecode is damaged".into()
}

struct Thread<'a> {
    module: &'a Bytecode,
    stage: &'a mut Stage,
    words: &'a mut Vec<i32>,
    /// Where the running function's frame starts.
    base: usize,
    next: u32,
}

impl Bytecode {
    pub(super) fn interpret(&self, call: &mut Call, stage: &mut Stage) -> Result<Flow> {
        // A waiting call keeps its frame's start on top of its words.
        let (base, next) = if let Some(base) = call.words.pop() {
            (base.cast_unsigned() as usize, call.position)
        } else {
            call.words.reserve(16);
            call.words.extend([ENGINE, 0].into_iter().chain(call.arguments));
            (0, self.entry(call.function)?)
        };
        let mut thread = Thread { module: self, stage, words: &mut call.words, base, next };
        let flow = thread.run().map_err(|fault| Fault {
            line: fault.line.or_else(|| self.line_of(thread.next.saturating_sub(1))),
            ..fault
        })?;
        if flow == Flow::Wait {
            call.position = thread.next;
            let base = i32::try_from(thread.base).map_err(|_| damaged())?;
            call.words.push(base);
        }
        Ok(flow)
    }

    fn entry(&self, function: FunctionId) -> Result<u32> {
        self.entries.get(&function).copied().ok_or_else(damaged)
    }

    fn line_of(&self, op: u32) -> Option<Line> {
        let &(_, file, number) =
            self.lines[..self.lines.partition_point(|(first, ..)| *first <= op)].last()?;
        Some(Line { file: self.files.get(file)?.clone(), number })
    }
}

impl Thread<'_> {
    fn local(&mut self, slot: u32) -> Result<&mut i32> {
        self.words.get_mut(self.base + slot as usize).ok_or_else(damaged)
    }

    fn read(&mut self, operand: Operand) -> Result<i32> {
        match operand {
            Operand::Number(number) => Ok(number),
            Operand::Read(Storage::Local(slot)) => self.local(slot).copied(),
            Operand::Read(Storage::Flag(flag)) => Ok(self.stage.flag(flag).into()),
            Operand::Read(Storage::Variable(index)) => self.stage.variable(index),
            Operand::Read(Storage::Memory(index)) => {
                self.stage.field().memory.get(index as usize).copied().ok_or_else(damaged)
            }
        }
    }

    fn store(&mut self, storage: Storage, value: i32) -> Result<()> {
        match storage {
            Storage::Local(slot) => *self.local(slot)? = value,
            Storage::Flag(flag) => self.stage.set_flag(flag, value != 0),
            Storage::Variable(index) => self.stage.set_variable(index, value)?,
            Storage::Memory(index) => {
                self.module.memory.get(index as usize).ok_or_else(damaged)?.admit(value)?;
                let kept =
                    self.stage.field_mut().memory.get_mut(index as usize).ok_or_else(damaged)?;
                if std::mem::replace(kept, value) != value {
                    self.stage.tell(Happening::SceneVariable { index, value });
                }
            }
        }
        Ok(())
    }

    fn run(&mut self) -> Result<Flow> {
        loop {
            let op = *self.module.code.get(self.next as usize).ok_or_else(damaged)?;
            self.next += 1;
            self.stage.spend(1)?;
            match op {
                Op::Enter(locals) => {
                    let size = Some(self.base + locals as usize)
                        .filter(|&size| size <= MOST_WORDS)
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
