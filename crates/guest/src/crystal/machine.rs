//! One call of a module's export: its memory, its instructions, and its calls of the game.

use std::collections::VecDeque;
use std::sync::Arc;

use callsheet_runtime::layout::{self, SHARED_VARIABLES};
use callsheet_runtime::{
    Fault, Form, Host, LevelId, Result, STEP_BUDGET, Service, Sort, Stage, Value, format_takes,
};

use super::addresses::{EVENT_VARS, GAME, GLOBAL_DATA, SERVICES, STACK};
use super::image::LONGEST_TEXT;
use super::{Handle, Native};
use crate::x86::{Bus, Cpu, EAX, ESP, Op, Step, Trap, decode, disassemble};

/// A unit's memory has the module's address, then `GlobalData`'s scratch room, and from here the module.
pub(super) const IMAGE: usize = 0x100;
const SCRATCH: usize = 4;

/// How many calls a fault names.
const RECALLED: usize = 4;

/// What makes running faster or a fault clearer, and is no part of the state.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    /// The address that the instructions were decoded for.
    base: u32,
    /// For each byte of code, one more than the position of its instruction, or 0.
    decoded: Vec<u32>,
    ops: Vec<Op>,
    stack: Vec<u8>,
    calls: VecDeque<(u32, Vec<Value>, i32)>,
}

pub(super) struct Machine<'a> {
    pub(super) native: &'a Native,
    pub(super) level: LevelId,
    pub(super) version: i32,
    pub(super) memory: &'a mut [u8],
    pub(super) base: u32,
    pub(super) workspace: &'a mut Workspace,
    pub(super) stage: &'a mut Stage,
    pub(super) host: &'a mut dyn Host,
}

#[inline]
fn load(memory: &[u8], offset: usize, bytes: u32) -> Option<u32> {
    let rest = memory.get(offset..)?;
    match bytes {
        4 => rest.first_chunk().copied().map(u32::from_le_bytes),
        2 => rest.first_chunk().copied().map(u16::from_le_bytes).map(u32::from),
        _ => rest.first().copied().map(u32::from),
    }
}

#[inline]
fn store(memory: &mut [u8], offset: usize, bytes: u32, value: u32) -> Option<()> {
    let (rest, value) = (memory.get_mut(offset..)?, value.to_le_bytes());
    match bytes {
        4 => *rest.first_chunk_mut()? = value,
        2 => *rest.first_chunk_mut()? = [value[0], value[1]],
        _ => *rest.first_mut()? = value[0],
    }
    Some(())
}

impl Bus for Machine<'_> {
    #[inline]
    fn read(&mut self, address: u32, bytes: u32) -> Step<u32> {
        load(&self.workspace.stack, address.wrapping_sub(STACK.start) as usize, bytes)
            .or_else(|| {
                load(&self.memory[IMAGE..], address.wrapping_sub(self.base) as usize, bytes)
            })
            .or_else(|| self.read_game(address, bytes))
            .ok_or(Trap::Read(address))
    }

    #[inline]
    fn write(&mut self, address: u32, bytes: u32, value: u32) -> Step<()> {
        match store(
            &mut self.workspace.stack,
            address.wrapping_sub(STACK.start) as usize,
            bytes,
            value,
        ) {
            Some(()) => Ok(()),
            None => self.write_elsewhere(address, bytes, value),
        }
    }
}

impl Machine<'_> {
    fn read_game(&self, address: u32, bytes: u32) -> Option<u32> {
        let variable = address.wrapping_sub(EVENT_VARS);
        let word = match address.wrapping_sub(GLOBAL_DATA) {
            offset @ ..layout::VERSION => {
                return load(&self.memory[SCRATCH..IMAGE], offset as usize, bytes);
            }
            layout::VERSION => self.version.cast_unsigned(),
            layout::CAMERA => Handle::Camera.address(),
            layout::EVENT_VARS => EVENT_VARS,
            slot @ layout::FIRST_SLOT..layout::SLOTS_END if slot.is_multiple_of(4) => {
                SERVICES + slot
            }
            _ if variable < 4 * SHARED_VARIABLES => {
                self.stage.variables().get(variable as usize / 4)?.cast_unsigned()
            }
            _ => return self.host.read(address, bytes),
        };
        load(&word.to_le_bytes(), address as usize % 4, bytes)
    }

    fn write_elsewhere(&mut self, address: u32, bytes: u32, value: u32) -> Step<()> {
        let (own, scratch, variable) = (
            address.wrapping_sub(self.base),
            address.wrapping_sub(GLOBAL_DATA),
            address.wrapping_sub(EVENT_VARS),
        );
        let done = if scratch < layout::VERSION {
            store(&mut self.memory[SCRATCH..IMAGE], scratch as usize, bytes, value)
        } else if let Some(old) = self.stage.variables().get(variable as usize / 4) {
            let mut word = old.to_le_bytes();
            store(&mut word, address as usize % 4, bytes, value)
                .and_then(|()| self.stage.set_variable(variable / 4, i32::from_le_bytes(word)).ok())
        } else if self.native.image.code.contains(&own) && self.has_run(own, bytes) {
            return Err(Trap::OwnCode(address));
        } else {
            store(&mut self.memory[IMAGE..], own as usize, bytes, value)
                .or_else(|| self.host.write(address, bytes, value).then_some(()))
        };
        done.ok_or(Trap::Write(address))
    }

    /// Whether some bytes are part of an instruction that has been decoded.
    fn has_run(&self, offset: u32, bytes: u32) -> bool {
        let (Workspace { decoded, ops, .. }, first) =
            (&*self.workspace, (offset - self.native.image.code.start) as usize);
        let covers = |at: &usize| {
            decoded.get(*at).is_some_and(|&known| {
                known > 0 && at + usize::from(ops[known as usize - 1].length) > first
            })
        };
        (first.saturating_sub(14)..first + bytes as usize).any(|at| covers(&at))
    }

    fn code_at(&self, address: u32) -> &[u8] {
        self.memory[IMAGE..].get(address.wrapping_sub(self.base) as usize..).unwrap_or_default()
    }

    /// `None` outside the module's code.
    #[inline]
    fn fetch(&mut self, address: u32) -> Option<Op> {
        let offset =
            address.wrapping_sub(self.base).wrapping_sub(self.native.image.code.start) as usize;
        let known = *self.workspace.decoded.get(offset)? as usize;
        Some(
            self.workspace
                .ops
                .get(known.wrapping_sub(1))
                .copied()
                .unwrap_or_else(|| self.learn(address, offset)),
        )
    }

    #[cold]
    fn learn(&mut self, address: u32, offset: usize) -> Op {
        let op = Op::of(&decode(self.code_at(address), address));
        self.workspace.ops.push(op);
        self.workspace.decoded[offset] = self.workspace.ops.len().try_into().unwrap_or(0);
        op
    }

    /// Runs the function at an offset until it returns, or until `watch` gives a result before an instruction.
    pub(super) fn run(
        &mut self,
        entry: u32,
        arguments: &[u32],
        mut watch: impl FnMut(&Cpu, &Op, &mut Self) -> Option<u32>,
    ) -> Result<u32> {
        let workspace = &mut *self.workspace;
        if workspace.base != self.base {
            let (decoded, stack) = (vec![0; self.native.image.code.len()], vec![0; STACK.len()]);
            *workspace = Workspace {
                base: self.base,
                decoded,
                stack,
                ops: Vec::new(),
                calls: std::mem::take(&mut workspace.calls),
            };
        }
        let mut cpu = Cpu::default();
        // Room above, for a function that reads arguments which it was not given.
        (cpu.registers[ESP], cpu.next) = (STACK.end - 0x100, self.base.wrapping_add(entry));
        for &word in arguments.iter().rev().chain(&[GAME]) {
            cpu.push(word, self).map_err(|trap| trap.to_string())?;
        }
        let mut at = cpu.next;
        for _ in 0..STEP_BUDGET {
            let done = match self.fetch(cpu.next) {
                Some(op) => {
                    if let Some(result) = watch(&cpu, &op, self) {
                        return Ok(result);
                    }
                    (at, cpu.next) = (cpu.next, cpu.next.wrapping_add(op.length.into()));
                    cpu.execute(&op, self)
                }
                None if cpu.next == GAME => return Ok(cpu.registers[EAX]),
                None if (SERVICES..SERVICES + layout::SLOTS_END).contains(&cpu.next) => {
                    self.call_game(&mut cpu)
                }
                None => {
                    return Err(self.fault(
                        at,
                        &format!("it jumps to {:#010x}, where there is no code", cpu.next),
                    ));
                }
            };
            done.map_err(|trap| self.fault(at, &trap.to_string()))?;
            // An endless loop must end before its happenings take the memory.
            if self.stage.is_spent() {
                break;
            }
        }
        Err(self.fault(at, &format!("it took {STEP_BUDGET} steps without returning")))
    }

    fn call_game(&mut self, cpu: &mut Cpu) -> Step<()> {
        let (slot, native) = (cpu.next - SERVICES, self.native);
        cpu.next = cpu.pop(self)?;
        let service = native.service(slot);
        let recalled = if self.workspace.calls.len() == RECALLED {
            self.workspace.calls.pop_front()
        } else {
            None
        };
        let (mut arguments, mut stack) =
            (recalled.map(|(_, room, _)| room).unwrap_or_default(), cpu.registers[ESP]);
        arguments.clear();
        for &sort in &service.takes {
            arguments.push(self.argument(sort, &mut stack, false)?);
        }
        if let (Form::Print, [Value::Text(format), ..]) = (service.form, &arguments[..]) {
            for sort in format_takes(format).unwrap_or_default() {
                arguments.push(self.argument(sort, &mut stack, true)?);
            }
        }
        let result = self.host.call(self.level, &service, &arguments, self.stage);
        cpu.registers[EAX] = result.cast_unsigned();
        if service.gives == Some(Sort::Float) {
            cpu.x87.push(f32::from_bits(result.cast_unsigned()).into());
        }
        self.workspace.calls.push_back((slot, arguments, result));
        Ok(())
    }

    fn argument(&mut self, sort: Sort, stack: &mut u32, follows_format: bool) -> Step<Value> {
        let mut next = || self.read(std::mem::replace(stack, stack.wrapping_add(4)), 4);
        let word = next()?;
        Ok(match sort {
            #[expect(
                clippy::cast_possible_truncation,
                reason = "it was a float before C widened it"
            )]
            Sort::Float if follows_format => Value::Float(
                (f64::from_bits(u64::from(next()?) << 32 | u64::from(word)) as f32).to_bits(),
            ),
            Sort::Text => self.text(word).map_or(Value::Handle(word), Value::Text),
            _ => sort.value(word.cast_signed()),
        })
    }

    fn text(&mut self, pointer: u32) -> Option<Arc<str>> {
        let own = self.code_at(pointer);
        if let Some(end) = memchr::memchr(0, &own[..own.len().min(LONGEST_TEXT)]) {
            return Some(String::from_utf8_lossy(&own[..end]).into());
        }
        let bytes = (pointer..u32::MAX)
            .take(LONGEST_TEXT)
            .map(|at| Some(self.read(at, 1).ok()?.to_le_bytes()[0]));
        Some(
            String::from_utf8_lossy(
                &bytes.take_while(|&byte| byte != Some(0)).collect::<Option<Vec<u8>>>()?,
            )
            .into(),
        )
    }

    #[cold]
    fn fault(&self, at: u32, cause: &str) -> Fault {
        let call = |(slot, arguments, result): &(u32, Vec<Value>, i32)| {
            let service: &Service = &self.native.service(*slot);
            super::describe_call(
                &service.name,
                arguments,
                service.gives.map(|sort| sort.value(*result)).as_ref(),
            )
        };
        let calls: Vec<_> = self.workspace.calls.iter().map(call).collect();
        let calls = if calls.is_empty() {
            "it has called no service".into()
        } else {
            format!("its last calls were {}", calls.join(", "))
        };
        format!(
            "the module stops at {at:#010x}, `{}`: {cause}; {calls}",
            disassemble(self.code_at(at), at)
        )
        .into()
    }
}
