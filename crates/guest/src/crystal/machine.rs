//! One call of a module's export: its memory, its instructions, and its calls of the game.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;

use callsheet_runtime::layout::{self, SHARED_VARIABLES};
use callsheet_runtime::{
    Fault, Form, Host, LevelId, Result, STEP_BUDGET, Service, Sort, Stage, Value, format_takes,
};

use super::addresses::{EVENT_VARS, GAME, GLOBAL_DATA, SERVICES, STACK};
use super::image::LONGEST_TEXT;
use super::{Handle, Native};
use crate::x86::{Bus, Cpu, EAX, ESP, Op, Step, Trap, decode, disassemble, words_passed};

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
    decoded: Decoded,
    /// For each byte of code, whether it is part of one of those.
    is_instruction: Vec<bool>,
    stack: Vec<u8>,
    calls: VecDeque<(u32, Vec<Value>, i32)>,
}

#[derive(Debug, Default)]
struct Decoded {
    /// For each byte of code, one more than the position of its instruction, or 0.
    positions: Vec<u32>,
    ops: Vec<Op>,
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
        let first = (offset - self.native.image.code.start) as usize;
        self.workspace.is_instruction[first..].iter().take(bytes as usize).any(|&own| own)
    }

    fn code_at(&self, address: u32) -> &[u8] {
        self.memory[IMAGE..].get(address.wrapping_sub(self.base) as usize..).unwrap_or_default()
    }

    /// The position of an address's instruction. `None` outside the module's code.
    fn fetch(&mut self, address: u32, decoded: &mut Decoded) -> Option<usize> {
        let offset =
            address.wrapping_sub(self.base).wrapping_sub(self.native.image.code.start) as usize;
        let known = decoded.positions.get_mut(offset)?;
        if *known == 0 {
            let op = Op::of(&decode(self.code_at(address), address));
            let covered = self.workspace.is_instruction[offset..].iter_mut().take(op.length.into());
            covered.for_each(|own| *own = true);
            decoded.ops.push(op);
            *known = decoded.ops.len().try_into().ok()?;
        }
        Some(*known as usize - 1)
    }

    /// Runs the function at an offset until it returns, or until `watch` gives a result before an instruction.
    pub(super) fn run(
        &mut self,
        entry: u32,
        arguments: &[u32],
        watch: impl FnMut(&Cpu, &Op, &mut Self) -> Option<u32>,
    ) -> Result<u32> {
        let (workspace, size) = (&mut *self.workspace, self.native.image.code.len());
        if workspace.base != self.base {
            *workspace = Workspace {
                base: self.base,
                decoded: Decoded { positions: vec![0; size], ops: Vec::new() },
                is_instruction: vec![false; size],
                stack: vec![0; STACK.len()],
                calls: std::mem::take(&mut workspace.calls),
            };
        }
        let mut cpu = Cpu::default();
        // Room above, for a function that reads arguments which it was not given.
        (cpu.registers[ESP], cpu.next) = (STACK.end - 0x100, self.base.wrapping_add(entry));
        for &word in arguments.iter().rev().chain(&[GAME]) {
            cpu.push(word, self).map_err(|trap| trap.to_string())?;
        }
        let mut decoded = std::mem::take(&mut self.workspace.decoded);
        let result = self.go_on(&mut cpu, &mut decoded, watch);
        self.workspace.decoded = decoded;
        result
    }

    fn go_on(
        &mut self,
        cpu: &mut Cpu,
        decoded: &mut Decoded,
        mut watch: impl FnMut(&Cpu, &Op, &mut Self) -> Option<u32>,
    ) -> Result<u32> {
        let (mut at, mut steps) = (cpu.next, 0);
        // An endless loop must also end before its happenings take the memory.
        while steps < STEP_BUDGET && !self.stage.is_spent() {
            if let Some(position) = self.fetch(cpu.next, decoded) {
                // They are in the order in which they first ran, which mostly holds again.
                for op in &decoded.ops[position..] {
                    if op.address != cpu.next {
                        break;
                    }
                    if let Some(result) = watch(cpu, op, self) {
                        return Ok(result);
                    }
                    (at, cpu.next, steps) =
                        (op.address, op.address.wrapping_add(op.length.into()), steps + 1);
                    cpu.execute(op, self).map_err(|trap| self.fault(at, &trap))?;
                }
            } else if cpu.next == GAME {
                return Ok(cpu.registers[EAX]);
            } else if (SERVICES..SERVICES + layout::SLOTS_END).contains(&cpu.next) {
                steps += 1;
                self.call_game(cpu, at, decoded).map_err(|trap| self.fault(at, &trap))?;
            } else {
                let cause = format!("it jumps to {:#010x}, where there is no code", cpu.next);
                return Err(self.fault(at, &cause));
            }
        }
        Err(self.fault(at, &format!("it took {STEP_BUDGET} steps without returning")))
    }

    /// A slot of which nothing is known takes the words that its caller, at an address, seems to pass.
    fn unknown_service(
        &mut self,
        slot: u32,
        cpu: &Cpu,
        caller: u32,
        decoded: &mut Decoded,
    ) -> Step<Service> {
        let positions = self.fetch(caller, decoded).zip(self.fetch(cpu.next, decoded));
        let count = positions
            .map_or(0, |(call, after)| words_passed(&decoded.ops[..=call], &decoded.ops[after]));
        let sort = |at: u32| {
            let word = self.read(cpu.registers[ESP].wrapping_add(4 * at), 4)?;
            // Many a float looks like a signal's or an intro's address.
            let is_pointer = matches!(Handle::around(word), Some((handle, 0)) if !matches!(handle, Handle::Intro(_) | Handle::Signal(_)))
                || (GLOBAL_DATA..GLOBAL_DATA + layout::VERSION).contains(&word);
            Ok(if is_pointer { Sort::Handle } else { Sort::Number })
        };
        Ok(Service { takes: (0..count).map(sort).collect::<Step<_>>()?, ..Service::unknown(slot) })
    }

    fn call_game(&mut self, cpu: &mut Cpu, caller: u32, decoded: &mut Decoded) -> Step<()> {
        let (slot, native) = (cpu.next - SERVICES, self.native);
        cpu.next = cpu.pop(self)?;
        let known = native.services.get(&slot);
        let service = match known {
            Some(known) => Cow::Borrowed(known),
            None => Cow::Owned(self.unknown_service(slot, cpu, caller, decoded)?),
        };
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
        // The x87 is empty at a call, so a float that nobody takes does no harm.
        if known.is_none() || service.gives == Some(Sort::Float) {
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
    fn fault(&self, at: u32, cause: &dyn Display) -> Fault {
        let call = |(slot, arguments, result): &(u32, Vec<Value>, i32)| {
            let unknown = Service::unknown(*slot);
            let service = self.native.services.get(slot).unwrap_or(&unknown);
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
