//! A 32-bit x86 processor, as far as C compilers use one: integers, x87 and SSE2.
#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_sign_loss,
    clippy::cast_precision_loss,
    reason = "cutting, wrapping and rounding are what the instructions do"
)]
#![expect(
    clippy::inline_always,
    reason = "each instruction needs its own branches, to be predicted"
)]

mod arithmetic;
mod integer;
mod op;
mod sse;
mod x87;

use op::{Address, Operand};
pub(crate) use op::{Op, decode, disassemble, words_passed};

pub(crate) const EAX: usize = 0;
const ECX: usize = 1;
const EDX: usize = 2;
pub(crate) const ESP: usize = 4;
const EBP: usize = 5;
const ESI: usize = 6;
const EDI: usize = 7;

/// Memory. An access is of one, two or four bytes.
pub(crate) trait Bus {
    fn read(&mut self, address: u32, bytes: u32) -> Step<u32>;
    fn write(&mut self, address: u32, bytes: u32, value: u32) -> Step<()>;
}

pub(crate) type Step<T> = Result<T, Trap>;

/// Why an instruction cannot be carried out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Trap {
    #[error("it reads {0:#010x}, where there is {nothing}", nothing = what_is_at(*.0))]
    Read(u32),
    #[error("it writes to {0:#010x}, where there is {nothing}", nothing = what_is_at(*.0))]
    Write(u32),
    #[error("it changes its own code, at {0:#010x}")]
    OwnCode(u32),
    #[error("this instruction is unknown")]
    Unknown,
    #[error("it divides by zero, or the result does not fit")]
    Division,
}

fn what_is_at(address: u32) -> &'static str {
    if address < 0x1_0000 { "only a null pointer's field" } else { "nothing" }
}

#[derive(Debug, Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are the processor's")]
struct Flags {
    carry: bool,
    zero: bool,
    sign: bool,
    overflow: bool,
    direction: bool,
    /// The last result's low byte, whose parity is the flag.
    low: u8,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Cpu {
    /// The ninth is always 0, and stands in an address for a register that it lacks.
    pub(crate) registers: [u32; 16],
    pub(crate) next: u32,
    flags: Flags,
    pub(crate) x87: x87::Unit,
    vectors: [u128; 8],
}

#[inline]
fn mask(bytes: u8) -> u32 {
    u32::MAX >> (32 - 8 * u32::from(bytes)).min(31)
}

#[inline]
fn signed(value: u32, bytes: u8) -> i32 {
    let spare = (32 - 8 * u32::from(bytes)) & 31;
    (value << spare) as i32 >> spare
}

impl Cpu {
    #[inline]
    fn address(&self, at: Address) -> u32 {
        let [base, index] =
            [at.base, at.index].map(|register| self.registers[usize::from(register) % 16]);
        base.wrapping_add(index << at.scale).wrapping_add(at.displacement)
    }

    #[inline(always)]
    fn get(&self, operand: Operand, bus: &mut impl Bus) -> Step<u32> {
        match operand {
            Operand::Register { index, shift, bytes } => {
                Ok(self.registers[usize::from(index) % 16] >> shift & mask(bytes))
            }
            Operand::Immediate(value) => Ok(value),
            Operand::Memory(at) => bus.read(self.address(at), at.bytes.min(4).into()),
            _ => Err(Trap::Unknown),
        }
    }

    #[inline(always)]
    fn set(&mut self, operand: Operand, value: u32, bus: &mut impl Bus) -> Step<()> {
        match operand {
            Operand::Register { index, shift, bytes } => {
                let register = &mut self.registers[usize::from(index) % 16];
                *register = *register & !(mask(bytes) << shift) | (value & mask(bytes)) << shift;
                Ok(())
            }
            Operand::Memory(at) => bus.write(self.address(at), at.bytes.min(4).into(), value),
            _ => Err(Trap::Unknown),
        }
    }

    /// Up to sixteen bytes.
    fn read_wide(&self, at: Address, bus: &mut impl Bus) -> Step<u128> {
        (0..at.bytes).step_by(4).try_fold(0, |wide, offset| {
            let part = bus.read(
                self.address(at).wrapping_add(offset.into()),
                (at.bytes - offset).min(4).into(),
            )?;
            Ok(wide | u128::from(part) << (8 * offset))
        })
    }

    fn write_wide(&self, at: Address, value: u128, bus: &mut impl Bus) -> Step<()> {
        (0..at.bytes).step_by(4).try_for_each(|offset| {
            bus.write(
                self.address(at).wrapping_add(offset.into()),
                (at.bytes - offset).min(4).into(),
                (value >> (8 * offset)) as u32,
            )
        })
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: u32, bus: &mut impl Bus) -> Step<()> {
        self.registers[ESP] = self.registers[ESP].wrapping_sub(4);
        bus.write(self.registers[ESP], 4, value)
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self, bus: &mut impl Bus) -> Step<u32> {
        let value = bus.read(self.registers[ESP], 4)?;
        self.registers[ESP] = self.registers[ESP].wrapping_add(4);
        Ok(value)
    }

    /// The flags after comparing two floats.
    fn order(&mut self, left: f64, right: f64) {
        let (unordered, flags) = (left.is_nan() || right.is_nan(), &mut self.flags);
        (flags.carry, flags.zero) = (
            unordered || left < right,
            unordered || left.partial_cmp(&right).is_some_and(std::cmp::Ordering::is_eq),
        );
        (flags.low, flags.sign, flags.overflow) = ((!unordered).into(), false, false);
    }
}

/// A float as a whole number of some bytes. One that does not fit is the least.
fn whole(rounded: f64, bytes: u8) -> i64 {
    let least = i64::MIN >> (64 - 8 * bytes);
    if (least as f64..-(least as f64)).contains(&rounded) { rounded as i64 } else { least }
}
