//! Moves, jumps and strings. Whatever else there is goes on to the other files.

use iced_x86::{ConditionCode, Mnemonic as M};

use super::op::{Op, Operand};
use super::{Bus, Cpu, EAX, EBP, ECX, EDI, EDX, ESI, ESP, Flags, Step, Trap, mask, signed};

impl Flags {
    pub(super) fn parity(self) -> bool {
        self.low.count_ones().is_multiple_of(2)
    }

    #[inline]
    fn hold(self, condition: ConditionCode) -> bool {
        let less = self.sign != self.overflow;
        match condition {
            ConditionCode::e => self.zero,
            ConditionCode::ne => !self.zero,
            ConditionCode::l => less,
            ConditionCode::ge => !less,
            ConditionCode::le => less || self.zero,
            ConditionCode::g => !less && !self.zero,
            ConditionCode::b => self.carry,
            ConditionCode::ae => !self.carry,
            ConditionCode::be => self.carry || self.zero,
            ConditionCode::a => !self.carry && !self.zero,
            ConditionCode::s => self.sign,
            ConditionCode::ns => !self.sign,
            ConditionCode::o => self.overflow,
            ConditionCode::no => !self.overflow,
            ConditionCode::p => self.parity(),
            ConditionCode::np => !self.parity(),
            ConditionCode::None => true,
        }
    }

    fn bits(self) -> u32 {
        let all = [
            (self.carry, 0),
            (true, 1),
            (self.parity(), 2),
            (self.zero, 6),
            (self.sign, 7),
            (self.direction, 10),
            (self.overflow, 11),
        ];
        all.into_iter().map(|(is_set, bit)| u32::from(is_set) << bit).sum()
    }

    fn of(bits: u32) -> Self {
        let [carry, parity, zero, sign, direction, overflow] =
            [0, 2, 6, 7, 10, 11].map(|bit| bits >> bit & 1 == 1);
        Self { carry, zero, sign, overflow, direction, low: (!parity).into() }
    }
}

/// The low bytes of a register.
pub(super) fn low(index: usize, bytes: u8) -> Operand {
    Operand::Register { index: index as u8, shift: 0, bytes }
}

impl Cpu {
    /// Carries one instruction out. [`Self::next`] is already past it.
    #[inline(always)]
    pub(crate) fn execute(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        let [first, second, _] = op.operands;
        match op.mnemonic {
            M::Mov | M::Movzx => self.set(first, self.get(second, bus)?, bus)?,
            M::Movsx => {
                self.set(first, signed(self.get(second, bus)?, second.bytes()) as u32, bus)?;
            }
            M::Lea => {
                let Operand::Memory(at) = second else { return Err(Trap::Unknown) };
                self.set(first, self.address(at), bus)?;
            }
            M::Push if op.bytes == 4 => self.push(self.get(first, bus)?, bus)?,
            M::Pop if op.bytes == 4 => {
                let value = self.pop(bus)?;
                self.set(first, value, bus)?;
            }
            M::Je if !self.flags.hold(op.condition) => {}
            M::Je | M::Jmp => self.next = self.get(first, bus)?,
            M::Call => {
                let target = self.get(first, bus)?;
                self.push(self.next, bus)?;
                self.next = target;
            }
            M::Ret => {
                self.next = self.pop(bus)?;
                if let Operand::Immediate(arguments) = first {
                    self.registers[ESP] = self.registers[ESP].wrapping_add(arguments);
                }
            }
            M::Cmp => {
                _ = self.subtract(self.get(first, bus)?, self.get(second, bus)?, false, op.bytes);
            }
            M::Test => _ = self.logical(self.get(first, bus)? & self.get(second, bus)?, op.bytes),
            M::Add | M::Sub | M::And | M::Or | M::Xor | M::Adc | M::Sbb => {
                let result = self.combine(op, self.get(first, bus)?, self.get(second, bus)?);
                self.set(first, result, bus)?;
            }
            M::Sete => self.set(first, self.flags.hold(op.condition).into(), bus)?,
            M::Nop
            | M::Endbr32
            | M::Pause
            | M::Wait
            | M::Reservednop
            | M::Prefetchnta
            | M::Prefetcht0 => {}
            _ => self.execute_rare(op, bus)?,
        }
        Ok(())
    }

    /// The two numbers that an instruction is about to tell apart.
    pub(crate) fn compared(&self, op: &Op, bus: &mut impl Bus) -> Option<[u32; 2]> {
        matches!(op.mnemonic, M::Cmp | M::Sub | M::Xor).then_some(())?;
        Some([self.get(op.operands[0], bus).ok()?, self.get(op.operands[1], bus).ok()?])
    }

    #[inline(never)]
    fn execute_rare(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        let ([first, second, _], eax) = (op.operands, self.registers[EAX]);
        match op.mnemonic {
            M::Cmove => {
                let value =
                    self.get(if self.flags.hold(op.condition) { second } else { first }, bus)?;
                self.set(first, value, bus)?;
            }
            M::Xchg => {
                let values = [self.get(first, bus)?, self.get(second, bus)?];
                self.set(first, values[1], bus)?;
                self.set(second, values[0], bus)?;
            }
            M::Bswap => self.set(first, self.get(first, bus)?.swap_bytes(), bus)?,
            M::Cbw => self.set(low(EAX, 2), signed(eax, 1) as u32, bus)?,
            M::Cwde => self.registers[EAX] = signed(eax, 2) as u32,
            M::Cwd => self.set(low(EDX, 2), (signed(eax, 2) >> 31) as u32, bus)?,
            M::Cdq => self.registers[EDX] = (eax as i32 >> 31) as u32,
            M::Enter if matches!(second, Operand::Immediate(0)) => {
                self.push(self.registers[EBP], bus)?;
                self.registers[EBP] = self.registers[ESP];
                self.registers[ESP] = self.registers[ESP].wrapping_sub(self.get(first, bus)?);
            }
            M::Leave => {
                self.registers[ESP] = self.registers[EBP];
                self.registers[EBP] = self.pop(bus)?;
            }
            M::Pushad => {
                self.registers.into_iter().take(8).try_for_each(|value| self.push(value, bus))?;
            }
            M::Popad => {
                for index in (0..8).rev() {
                    let value = self.pop(bus)?;
                    self.registers[index] = if index == ESP { self.registers[ESP] } else { value };
                }
            }
            M::Pushfd => self.push(self.flags.bits(), bus)?,
            M::Popfd => self.flags = Flags::of(self.pop(bus)?),
            M::Lahf => self.registers[EAX] = eax & !0xFF00 | (self.flags.bits() & 0xFF) << 8,
            M::Sahf => self.flags = Flags::of(self.flags.bits() & !0xFF | eax >> 8 & 0xFF),
            M::Clc | M::Stc => self.flags.carry = op.mnemonic == M::Stc,
            M::Cmc => self.flags.carry ^= true,
            M::Cld | M::Std => self.flags.direction = op.mnemonic == M::Std,
            M::Jecxz | M::Loop | M::Loope | M::Loopne => {
                let counts = op.mnemonic != M::Jecxz;
                self.registers[ECX] = self.registers[ECX].wrapping_sub(counts.into());
                if (self.registers[ECX] != 0) == counts && self.flags.hold(op.condition) {
                    self.next = self.get(first, bus)?;
                }
            }
            M::Movsb
            | M::Movsw
            | M::Movsd
            | M::Stosb
            | M::Stosw
            | M::Stosd
            | M::Lodsb
            | M::Lodsw
            | M::Lodsd
            | M::Cmpsb
            | M::Cmpsw
            | M::Cmpsd
            | M::Scasb
            | M::Scasw
            | M::Scasd
                if matches!(first, Operand::None) =>
            {
                self.string(op, bus)?;
            }
            // From memory, these name no vector.
            M::Cvtss2si | M::Cvtsd2si | M::Cvttss2si | M::Cvttsd2si => self.execute_sse(op, bus)?,
            _ if op.operands.iter().any(|own| matches!(own, Operand::Vector(_))) => {
                self.execute_sse(op, bus)?;
            }
            _ => self.execute_arithmetic(op, bus)?,
        }
        Ok(())
    }

    /// One element. A repeated instruction is then run again, so that each element counts as a step.
    fn string(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        if op.repeats.is_some() && self.registers[ECX] == 0 {
            return Ok(());
        }
        let bytes = u32::from(op.bytes);
        let stride = if self.flags.direction { bytes.wrapping_neg() } else { bytes };
        let held = self.registers[EAX] & mask(op.bytes);
        let mut advance = |register: usize| {
            let address = self.registers[register];
            self.registers[register] = address.wrapping_add(stride);
            address
        };
        let mut compared = None;
        match op.mnemonic {
            M::Movsb | M::Movsw | M::Movsd => {
                let value = bus.read(advance(ESI), bytes)?;
                bus.write(advance(EDI), bytes, value)?;
            }
            M::Stosb | M::Stosw | M::Stosd => bus.write(advance(EDI), bytes, held)?,
            M::Cmpsb | M::Cmpsw | M::Cmpsd => {
                compared = Some((bus.read(advance(ESI), bytes)?, bus.read(advance(EDI), bytes)?));
            }
            M::Scasb | M::Scasw | M::Scasd => {
                compared = Some((held, bus.read(advance(EDI), bytes)?));
            }
            _ => {
                let value = bus.read(advance(ESI), bytes)?;
                self.set(low(EAX, op.bytes), value, bus)?;
            }
        }
        let are_equal =
            compared.map(|(left, right)| self.subtract(left, right, false, op.bytes) == 0);
        if let Some(while_equal) = op.repeats {
            self.registers[ECX] -= 1;
            if are_equal.is_none_or(|are_equal| are_equal == while_equal) {
                self.next = op.address;
            }
        }
        Ok(())
    }
}
