//! The x87 unit, at the double precision that Windows sets it to. Exceptions are masked.

use std::f64::consts;

use iced_x86::Mnemonic as M;

use super::op::{Op, Operand};
use super::{Bus, Cpu, Step, Trap, whole};

const C0: u16 = 0x100;
const C2: u16 = 0x400;
const C3: u16 = 0x4000;

#[derive(Debug, Clone)]
pub(crate) struct Unit {
    stack: [f64; 8],
    top: u8,
    codes: u16,
    control: u16,
}

impl Default for Unit {
    fn default() -> Self {
        Self { stack: [0.0; 8], top: 0, codes: 0, control: 0x27F }
    }
}

impl Unit {
    fn at(&mut self, depth: u8) -> &mut f64 {
        &mut self.stack[usize::from(self.top.wrapping_add(depth) % 8)]
    }

    pub(crate) fn push(&mut self, value: f64) {
        self.top = self.top.wrapping_sub(1);
        *self.at(0) = value;
    }

    /// An empty register holds 0, which is then the result of a service that nobody knew to give a float.
    fn pop(&mut self) -> f64 {
        let value = std::mem::take(self.at(0));
        self.top = self.top.wrapping_add(1);
        value
    }

    fn rounded(&self, value: f64) -> f64 {
        [f64::round_ties_even, f64::floor, f64::ceil, f64::trunc]
            [usize::from(self.control >> 10 & 3)](value)
    }
}

fn from_extended(bits: u128) -> f64 {
    let (fraction, exponent) = (bits as u64, (bits >> 64) as i32 & 0x7FFF);
    let size = match exponent {
        0x7FFF if fraction << 1 == 0 => f64::INFINITY,
        0x7FFF => f64::NAN,
        _ => libm::scalbn(fraction as f64, exponent - 16383 - 63),
    };
    if bits >> 79 & 1 == 1 { -size } else { size }
}

fn to_extended(value: f64) -> u128 {
    let (fraction, exponent) = libm::frexp(value.abs());
    let size = match value {
        0.0 => 0,
        _ if value.is_finite() => {
            ((exponent + 16382) as u128) << 64 | libm::scalbn(fraction, 64) as u128
        }
        _ => 0x7FFF << 64 | (2 + u128::from(value.is_nan())) << 62,
    };
    u128::from(value.is_sign_negative()) << 79 | size
}

impl Cpu {
    fn float(&mut self, op: &Op, operand: Operand, bus: &mut impl Bus) -> Step<f64> {
        let is_whole = matches!(
            op.mnemonic,
            M::Fild
                | M::Fiadd
                | M::Fisub
                | M::Fisubr
                | M::Fimul
                | M::Fidiv
                | M::Fidivr
                | M::Ficom
                | M::Ficomp
        );
        let at = match operand {
            Operand::Memory(at) => at,
            Operand::Stack(depth) => return Ok(*self.x87.at(depth)),
            _ => return Ok(*self.x87.at(1)),
        };
        let (bits, spare) = (self.read_wide(at, bus)?, 128 - 8 * at.bytes);
        Ok(match at.bytes {
            _ if is_whole => ((bits << spare) as i128 >> spare) as f64,
            4 => f32::from_bits(bits as u32).into(),
            8 => f64::from_bits(bits as u64),
            _ => from_extended(bits),
        })
    }

    fn store_float(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        let value = *self.x87.at(0);
        let at = match op.operands[0] {
            Operand::Memory(at) => at,
            Operand::Stack(depth) => {
                *self.x87.at(depth) = value;
                return Ok(());
            }
            _ => return Err(Trap::Unknown),
        };
        let bits = match (op.mnemonic, at.bytes) {
            (M::Fist | M::Fistp, _) => whole(self.x87.rounded(value), at.bytes) as u128,
            (M::Fisttp, _) => whole(value.trunc(), at.bytes) as u128,
            (_, 4) => (value as f32).to_bits().into(),
            (_, 8) => value.to_bits().into(),
            _ => to_extended(value),
        };
        self.write_wide(at, bits, bus)
    }

    pub(super) fn execute_x87(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        let [first, second, _] = op.operands;
        // With one operand, the other is the top of the stack.
        let (depth, source) = match (first, second) {
            (Operand::Stack(depth), Operand::Stack(_)) => (depth, second),
            _ => (0, first),
        };
        let mut calculate = |cpu: &mut Self, operation: fn(f64, f64) -> f64| {
            let given = cpu.float(op, source, bus)?;
            *cpu.x87.at(depth) = operation(*cpu.x87.at(depth), given);
            Ok(())
        };
        let flags = self.flags;
        match op.mnemonic {
            M::Fadd | M::Faddp | M::Fiadd => calculate(self, |own, given| own + given)?,
            M::Fsub | M::Fsubp | M::Fisub => calculate(self, |own, given| own - given)?,
            M::Fsubr | M::Fsubrp | M::Fisubr => calculate(self, |own, given| given - own)?,
            M::Fmul | M::Fmulp | M::Fimul => calculate(self, |own, given| own * given)?,
            M::Fdiv | M::Fdivp | M::Fidiv => calculate(self, |own, given| own / given)?,
            M::Fdivr | M::Fdivrp | M::Fidivr => calculate(self, |own, given| given / own)?,
            M::Fcmovb
            | M::Fcmovnb
            | M::Fcmove
            | M::Fcmovne
            | M::Fcmovbe
            | M::Fcmovnbe
            | M::Fcmovu
            | M::Fcmovnu => {
                let holds = match op.mnemonic {
                    M::Fcmovb | M::Fcmovnb => flags.carry,
                    M::Fcmove | M::Fcmovne => flags.zero,
                    M::Fcmovbe | M::Fcmovnbe => flags.carry || flags.zero,
                    _ => flags.parity(),
                };
                if holds == matches!(op.mnemonic, M::Fcmovb | M::Fcmove | M::Fcmovbe | M::Fcmovu) {
                    calculate(self, |_, given| given)?;
                }
            }
            M::Fld | M::Fild => {
                let value = self.float(op, first, bus)?;
                self.x87.push(value);
            }
            M::Fst | M::Fstp | M::Fstpnce | M::Fist | M::Fistp | M::Fisttp => {
                self.store_float(op, bus)?;
            }
            M::Fxch => {
                let Operand::Stack(other) = source else { return Err(Trap::Unknown) };
                let own = *self.x87.at(0);
                *self.x87.at(0) = std::mem::replace(self.x87.at(other), own);
            }
            M::Fcomi | M::Fcomip | M::Fucomi | M::Fucomip => {
                let (given, own) = (self.float(op, source, bus)?, *self.x87.at(0));
                self.order(own, given);
            }
            M::Fcom
            | M::Fcomp
            | M::Fcompp
            | M::Fucom
            | M::Fucomp
            | M::Fucompp
            | M::Ficom
            | M::Ficomp
            | M::Ftst => {
                let given = if op.mnemonic == M::Ftst { 0.0 } else { self.float(op, source, bus)? };
                self.x87.codes = (*self.x87.at(0))
                    .partial_cmp(&given)
                    .map_or(C0 | C2 | C3, |order| [C0, C3, 0][(order as i8 + 1) as usize]);
            }
            M::Fnstsw => {
                self.set(first, (self.x87.codes | u16::from(self.x87.top % 8) << 11).into(), bus)?;
            }
            M::Fnstcw => self.set(first, self.x87.control.into(), bus)?,
            M::Fldcw => self.x87.control = self.get(first, bus)? as u16,
            _ => self.x87.execute_plain(op.mnemonic)?,
        }
        let pops = match op.mnemonic {
            M::Fcompp | M::Fucompp => 2,
            M::Faddp
            | M::Fsubp
            | M::Fsubrp
            | M::Fmulp
            | M::Fdivp
            | M::Fdivrp
            | M::Fstp
            | M::Fstpnce
            | M::Fistp
            | M::Fisttp
            | M::Fcomp
            | M::Fucomp
            | M::Ficomp
            | M::Fcomip
            | M::Fucomip
            | M::Ffreep => 1,
            _ => 0,
        };
        (0..pops).for_each(|_| _ = self.x87.pop());
        Ok(())
    }
}

impl Unit {
    /// The instructions that use only the top of the stack.
    fn execute_plain(&mut self, mnemonic: M) -> Step<()> {
        let (own, next) = (*self.at(0), *self.at(1));
        match mnemonic {
            M::Fldz => self.push(0.0),
            M::Fld1 => self.push(1.0),
            M::Fldpi => self.push(consts::PI),
            M::Fldl2e => self.push(consts::LOG2_E),
            M::Fldl2t => self.push(consts::LOG2_10),
            M::Fldlg2 => self.push(consts::LOG10_2),
            M::Fldln2 => self.push(consts::LN_2),
            M::Fchs => *self.at(0) = -own,
            M::Fabs => *self.at(0) = own.abs(),
            M::Fsqrt => *self.at(0) = own.sqrt(),
            M::Frndint => *self.at(0) = self.rounded(own),
            M::Fscale => *self.at(0) = libm::scalbn(own, next as i32),
            M::F2xm1 => *self.at(0) = libm::exp2(own) - 1.0,
            M::Fsin => (*self.at(0), self.codes) = (libm::sin(own), 0),
            M::Fcos => (*self.at(0), self.codes) = (libm::cos(own), 0),
            M::Fprem => (*self.at(0), self.codes) = (libm::fmod(own, next), 0),
            M::Fprem1 => (*self.at(0), self.codes) = (libm::remainder(own, next), 0),
            M::Fsincos | M::Fptan => {
                let (first, second) =
                    if mnemonic == M::Fptan { (libm::tan(own), 1.0) } else { libm::sincos(own) };
                (*self.at(0), self.codes) = (first, 0);
                self.push(second);
            }
            M::Fpatan | M::Fyl2x => {
                self.pop();
                *self.at(0) = if mnemonic == M::Fpatan {
                    libm::atan2(next, own)
                } else {
                    next * libm::log2(own)
                };
            }
            M::Fxam => {
                use std::num::FpCategory::{Infinite, Nan, Normal, Subnormal, Zero};
                let class = match own.classify() {
                    Nan => C0,
                    Infinite => C0 | C2,
                    Zero => C3,
                    Normal | Subnormal => C2,
                };
                self.codes = class | u16::from(own.is_sign_negative()) << 9;
            }
            M::Fincstp => self.top = self.top.wrapping_add(1),
            M::Fdecstp => self.top = self.top.wrapping_sub(1),
            M::Fninit => *self = Self { control: 0x37F, ..Self::default() },
            M::Fnop | M::Fnclex | M::Ffree | M::Ffreep => {}
            _ => return Err(Trap::Unknown),
        }
        Ok(())
    }
}
