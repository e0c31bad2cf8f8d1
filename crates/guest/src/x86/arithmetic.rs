//! Whole numbers and their flags. A flag that the processor leaves undefined is left as it was.

use iced_x86::Mnemonic as M;

use super::integer::low;
use super::op::{Op, Operand};
use super::{Bus, Cpu, EAX, EDX, Step, Trap, mask, signed};

impl Cpu {
    #[inline]
    fn result(&mut self, value: u32, bytes: u8) -> u32 {
        let (value, flags) = (value & mask(bytes), &mut self.flags);
        (flags.zero, flags.sign, flags.low) = (value == 0, signed(value, bytes) < 0, value as u8);
        value
    }

    #[inline]
    pub(super) fn logical(&mut self, value: u32, bytes: u8) -> u32 {
        (self.flags.carry, self.flags.overflow) = (false, false);
        self.result(value, bytes)
    }

    #[inline]
    fn add(&mut self, left: u32, right: u32, carry: bool, bytes: u8) -> u32 {
        let sum = u64::from(left) + u64::from(right & mask(bytes)) + u64::from(carry);
        self.flags.carry = sum > mask(bytes).into();
        self.flags.overflow = signed((left ^ sum as u32) & (right ^ sum as u32), bytes) < 0;
        self.result(sum as u32, bytes)
    }

    #[inline]
    pub(super) fn subtract(&mut self, left: u32, right: u32, borrow: bool, bytes: u8) -> u32 {
        let difference = left.wrapping_sub(right).wrapping_sub(borrow.into());
        self.flags.carry = u64::from(left) < u64::from(right & mask(bytes)) + u64::from(borrow);
        self.flags.overflow = signed((left ^ right) & (left ^ difference), bytes) < 0;
        self.result(difference, bytes)
    }

    #[inline]
    pub(super) fn combine(&mut self, op: &Op, left: u32, right: u32) -> u32 {
        match op.mnemonic {
            M::Add => self.add(left, right, false, op.bytes),
            M::Adc => self.add(left, right, self.flags.carry, op.bytes),
            M::Sub => self.subtract(left, right, false, op.bytes),
            M::Sbb => self.subtract(left, right, self.flags.carry, op.bytes),
            M::And => self.logical(left & right, op.bytes),
            M::Or => self.logical(left | right, op.bytes),
            _ => self.logical(left ^ right, op.bytes),
        }
    }

    pub(super) fn execute_arithmetic(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        let ([first, second, third], bytes, carry) = (op.operands, op.bytes, self.flags.carry);
        let result = match op.mnemonic {
            M::Inc | M::Dec => {
                let step = if op.mnemonic == M::Inc { Self::add } else { Self::subtract };
                let result = step(self, self.get(first, bus)?, 1, false, bytes);
                self.flags.carry = carry;
                result
            }
            M::Neg => self.subtract(0, self.get(first, bus)?, false, bytes),
            M::Not => !self.get(first, bus)?,
            M::Xadd => {
                let old = self.get(first, bus)?;
                let sum = self.add(old, self.get(second, bus)?, false, bytes);
                self.set(first, sum, bus)?;
                return self.set(second, old, bus);
            }
            M::Mul | M::Imul | M::Div | M::Idiv if matches!(second, Operand::None) => {
                return self.widening(op, bus);
            }
            M::Imul => {
                let factors =
                    if matches!(third, Operand::None) { [first, second] } else { [second, third] };
                let product = i64::from(signed(self.get(factors[0], bus)?, bytes))
                    * i64::from(signed(self.get(factors[1], bus)?, bytes));
                let is_cut = i64::from(signed(product as u32, bytes)) != product;
                (self.flags.carry, self.flags.overflow) = (is_cut, is_cut);
                product as u32
            }
            M::Shl | M::Sal | M::Shr | M::Sar | M::Rol | M::Ror | M::Rcl | M::Rcr => {
                self.shift(op, self.get(first, bus)?, 0, self.get(second, bus)? & 31)
            }
            M::Shld | M::Shrd => self.shift(
                op,
                self.get(first, bus)?,
                self.get(second, bus)?,
                self.get(third, bus)? & 31,
            ),
            M::Bt | M::Bts | M::Btr | M::Btc => return self.bit(op, bus),
            M::Bsf | M::Bsr | M::Tzcnt | M::Lzcnt | M::Popcnt => {
                let (value, bits) = (self.get(second, bus)?, 8 * u32::from(bytes));
                let count = match op.mnemonic {
                    M::Bsf | M::Bsr if value == 0 => self.get(first, bus)?,
                    M::Bsr => value.ilog2(),
                    M::Lzcnt => value.leading_zeros() - (32 - bits),
                    M::Popcnt => value.count_ones(),
                    _ => value.trailing_zeros().min(bits),
                };
                let counts_zeros = matches!(op.mnemonic, M::Tzcnt | M::Lzcnt);
                (self.flags.zero, self.flags.carry) = (
                    if counts_zeros { count == 0 } else { value == 0 },
                    counts_zeros && value == 0,
                );
                count
            }
            _ => return self.execute_x87(op, bus),
        };
        self.set(first, result, bus)
    }

    /// Multiplies into, or divides from, a pair of registers.
    fn widening(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        let (bytes, bits, is_signed) =
            (op.bytes, 8 * op.bytes, matches!(op.mnemonic, M::Imul | M::Idiv));
        let upper = if bytes == 1 {
            Operand::Register { index: 0, shift: 8, bytes }
        } else {
            low(EDX, bytes)
        };
        let widened = |value: u32| {
            if is_signed { i128::from(signed(value, bytes)) } else { (value & mask(bytes)).into() }
        };
        let (lower, given) =
            (self.get(low(EAX, bytes), bus)?, widened(self.get(op.operands[0], bus)?));
        let (result, rest) = if matches!(op.mnemonic, M::Mul | M::Imul) {
            let product = widened(lower) * given;
            let is_cut = widened(product as u32) != product;
            (self.flags.carry, self.flags.overflow) = (is_cut, is_cut);
            (product, product >> bits)
        } else {
            let dividend = widened(self.get(upper, bus)?) << bits | i128::from(lower);
            let quotient = dividend
                .checked_div(given)
                .filter(|&own| widened(own as u32) == own)
                .ok_or(Trap::Division)?;
            (quotient, dividend % given)
        };
        self.set(low(EAX, bytes), result as u32, bus)?;
        self.set(upper, rest as u32, bus)
    }

    /// `filler` is what a double shift brings in.
    fn shift(&mut self, op: &Op, value: u32, filler: u32, count: u32) -> u32 {
        if count == 0 {
            return value;
        }
        let (bytes, bits) = (op.bytes, 8 * u32::from(op.bytes));
        let (wide, filler, top) =
            (u128::from(value), u128::from(filler), |value: u32| signed(value, bytes) < 0);
        let rotated = |ring: u128, size: u32, left: u32| {
            (ring << (left % size) | ring >> (size - left % size)) & ((1 << size) - 1)
        };
        let (result, carry) = match op.mnemonic {
            M::Shl | M::Sal | M::Shld => {
                let shifted = (wide << bits | filler) << count;
                (shifted >> bits, shifted >> (2 * bits))
            }
            M::Shr | M::Shrd => {
                ((filler << bits | wide) >> count, (filler << bits | wide) >> (count - 1))
            }
            M::Sar => (
                (signed(value, bytes) >> count) as u128,
                (signed(value, bytes) >> (count - 1)) as u128,
            ),
            M::Rol => (rotated(wide, bits, count), rotated(wide, bits, count)),
            M::Ror => (
                rotated(wide, bits, bits - count % bits),
                rotated(wide, bits, bits - count % bits) >> (bits - 1),
            ),
            _ => {
                let left =
                    if op.mnemonic == M::Rcl { count } else { bits + 1 - count % (bits + 1) };
                let ring = rotated(u128::from(self.flags.carry) << bits | wide, bits + 1, left);
                (ring, ring >> bits)
            }
        };
        let result = result as u32;
        (self.flags.carry, self.flags.overflow) = (carry & 1 == 1, top(result) != top(value));
        if matches!(op.mnemonic, M::Rol | M::Ror | M::Rcl | M::Rcr) {
            result
        } else {
            self.result(result, bytes)
        }
    }

    fn bit(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        let ([mut first, second, _], bits) = (op.operands, 8 * i32::from(op.bytes));
        let number = signed(self.get(second, bus)?, op.bytes);
        // With a register's number, memory is a string of bits.
        if let (Operand::Memory(at), Operand::Register { .. }) = (&mut first, second) {
            at.displacement =
                at.displacement.wrapping_add_signed(number.div_euclid(bits) * (bits / 8));
        }
        let (value, bit) = (self.get(first, bus)?, 1 << number.rem_euclid(bits));
        self.flags.carry = value & bit != 0;
        match op.mnemonic {
            M::Bts => self.set(first, value | bit, bus),
            M::Btr => self.set(first, value & !bit, bus),
            M::Btc => self.set(first, value ^ bit, bus),
            _ => Ok(()),
        }
    }
}
