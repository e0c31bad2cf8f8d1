//! SSE and SSE2, which today's compilers use unless they are told not to. Rounding is to nearest.

use iced_x86::Mnemonic as M;

use super::op::{Op, Operand};
use super::{Bus, Cpu, Step, Trap, whole};

fn ones(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

fn lane(vector: u128, bits: u32, at: u32) -> u128 {
    vector >> (bits * at) & ones(bits)
}

fn signed_lane(vector: u128, bits: u32, at: u32) -> i128 {
    (lane(vector, bits, at) << (128 - bits)) as i128 >> (128 - bits)
}

fn float_lane(vector: u128, bits: u32, at: u32) -> f64 {
    let own = lane(vector, bits, at);
    if bits == 32 { f32::from_bits(own as u32).into() } else { f64::from_bits(own as u64) }
}

fn float_bits(value: f64, bits: u32) -> u128 {
    if bits == 32 { (value as f32).to_bits().into() } else { value.to_bits().into() }
}

/// A vector whose first lanes are made anew.
fn with_lanes(kept: u128, bits: u32, count: u32, make: impl Fn(u32) -> u128) -> u128 {
    (0..count).fold(kept, |vector, at| {
        vector & !(ones(bits) << (bits * at)) | (make(at) & ones(bits)) << (bits * at)
    })
}

fn lanes(bits: u32, make: impl Fn(u32) -> u128) -> u128 {
    with_lanes(0, bits, 128 / bits, make)
}

/// The size of the lanes that an instruction works on, from its place in a family of four.
fn size_among(mnemonic: M, family: [M; 4]) -> Option<u32> {
    family.iter().position(|&own| own == mnemonic).map(|at| 8 << at)
}

impl Cpu {
    fn vector(&self, operand: Operand, bus: &mut impl Bus) -> Step<u128> {
        match operand {
            Operand::Vector(index) => Ok(self.vectors[usize::from(index)]),
            Operand::Memory(at) => self.read_wide(at, bus),
            Operand::None => Ok(0),
            _ => self.get(operand, bus).map(u128::from),
        }
    }

    pub(super) fn execute_sse(&mut self, op: &Op, bus: &mut impl Bus) -> Step<()> {
        let [first, second, third] = op.operands;
        let own = if matches!(first, Operand::Vector(_)) { self.vector(first, bus)? } else { 0 };
        let (given, choice) = (self.vector(second, bus)?, self.vector(third, bus)? as u32);
        let result = match op.mnemonic {
            M::Comiss | M::Ucomiss | M::Comisd | M::Ucomisd => {
                let bits = if matches!(op.mnemonic, M::Comiss | M::Ucomiss) { 32 } else { 64 };
                self.order(float_lane(own, bits, 0), float_lane(given, bits, 0));
                return Ok(());
            }
            M::Movss | M::Movsd if matches!(second, Operand::Memory(_)) => given,
            M::Movhps | M::Movhpd if matches!(first, Operand::Memory(_)) => given >> 64,
            mnemonic => moved(mnemonic, own, given, choice)
                .or_else(|| converted(mnemonic, own, given))
                .or_else(|| calculated(mnemonic, own, given, choice))
                .or_else(|| packed(mnemonic, own, given))
                .ok_or(Trap::Unknown)?,
        };
        match first {
            Operand::Vector(index) => {
                self.vectors[usize::from(index)] = result;
                Ok(())
            }
            Operand::Memory(at) => self.write_wide(at, result, bus),
            _ => self.set(first, result as u32, bus),
        }
    }
}

fn moved(mnemonic: M, own: u128, given: u128, choice: u32) -> Option<u128> {
    let interleaved = |bits: u32, half: u32| {
        lanes(bits, |at| {
            lane(if at % 2 == 0 { own } else { given }, bits, half * 64 / bits + at / 2)
        })
    };
    let chosen = |at: u32| choice >> (2 * (at % 4)) & 3;
    let signs =
        |bits: u32| (0..128 / bits).map(|at| lane(given, bits, at) >> (bits - 1) << at).sum();
    Some(match mnemonic {
        M::Movaps | M::Movups | M::Movapd | M::Movupd | M::Movdqa | M::Movdqu => given,
        M::Movd => lane(given, 32, 0),
        M::Movq => lane(given, 64, 0),
        M::Movss => with_lanes(own, 32, 1, |_| given),
        M::Movsd | M::Movlps | M::Movlpd => with_lanes(own, 64, 1, |_| given),
        M::Movhlps => with_lanes(own, 64, 1, |_| given >> 64),
        M::Movhps | M::Movhpd | M::Movlhps | M::Unpcklpd => interleaved(64, 0),
        M::Unpckhpd => interleaved(64, 1),
        M::Unpcklps => interleaved(32, 0),
        M::Unpckhps => interleaved(32, 1),
        M::Shufps => lanes(32, |at| lane(if at < 2 { own } else { given }, 32, chosen(at))),
        M::Shufpd => lanes(64, |at| lane(if at == 0 { own } else { given }, 64, choice >> at & 1)),
        M::Pshufd => lanes(32, |at| lane(given, 32, chosen(at))),
        M::Pshuflw => with_lanes(given, 16, 4, |at| lane(given, 16, chosen(at))),
        M::Pshufhw => lanes(16, |at| lane(given, 16, if at < 4 { at } else { 4 + chosen(at) })),
        M::Pextrw => lane(given, 16, choice % 8),
        M::Pinsrw => lanes(16, |at| if at == choice % 8 { given } else { lane(own, 16, at) }),
        M::Pmovmskb => signs(8),
        M::Movmskps => signs(32),
        M::Movmskpd => signs(64),
        M::Pslldq => own.unbounded_shl(8 * given as u32),
        M::Psrldq => own.unbounded_shr(8 * given as u32),
        M::Andps | M::Andpd | M::Pand => own & given,
        M::Andnps | M::Andnpd | M::Pandn => !own & given,
        M::Orps | M::Orpd | M::Por => own | given,
        M::Xorps | M::Xorpd | M::Pxor => own ^ given,
        _ => {
            let lower =
                size_among(mnemonic, [M::Punpcklbw, M::Punpcklwd, M::Punpckldq, M::Punpcklqdq]);
            let upper =
                size_among(mnemonic, [M::Punpckhbw, M::Punpckhwd, M::Punpckhdq, M::Punpckhqdq]);
            interleaved(lower.or(upper)?, upper.is_some().into())
        }
    })
}

fn converted(mnemonic: M, own: u128, given: u128) -> Option<u128> {
    let from_whole = |kept, bits, count| {
        with_lanes(kept, bits, count, |at| float_bits(signed_lane(given, 32, at) as f64, bits))
    };
    let to_whole = |bits, count, round: fn(f64) -> f64| {
        with_lanes(0, 32, count, |at| whole(round(float_lane(given, bits, at)), 4) as u128)
    };
    let resized = |kept, to, count| {
        with_lanes(kept, to, count, |at| float_bits(float_lane(given, 96 - to, at), to))
    };
    Some(match mnemonic {
        M::Cvtsi2ss => from_whole(own, 32, 1),
        M::Cvtsi2sd => from_whole(own, 64, 1),
        M::Cvtdq2ps => from_whole(0, 32, 4),
        M::Cvtdq2pd => from_whole(0, 64, 2),
        M::Cvttss2si | M::Cvttps2dq => to_whole(32, 4, f64::trunc),
        M::Cvttsd2si | M::Cvttpd2dq => to_whole(64, 2, f64::trunc),
        M::Cvtss2si | M::Cvtps2dq => to_whole(32, 4, f64::round_ties_even),
        M::Cvtsd2si | M::Cvtpd2dq => to_whole(64, 2, f64::round_ties_even),
        M::Cvtss2sd => resized(own, 64, 1),
        M::Cvtsd2ss => resized(own, 32, 1),
        M::Cvtps2pd => resized(0, 64, 2),
        M::Cvtpd2ps => resized(0, 32, 2),
        _ => return None,
    })
}

/// Singles are worked out as doubles, which rounds these operations to the same result.
fn calculated(mnemonic: M, own: u128, given: u128, choice: u32) -> Option<u128> {
    type Operation = fn(f64, f64) -> f64;
    const FAMILIES: [([M; 4], Option<Operation>); 8] = [
        ([M::Addss, M::Addsd, M::Addps, M::Addpd], Some(|left, right| left + right)),
        ([M::Subss, M::Subsd, M::Subps, M::Subpd], Some(|left, right| left - right)),
        ([M::Mulss, M::Mulsd, M::Mulps, M::Mulpd], Some(|left, right| left * right)),
        ([M::Divss, M::Divsd, M::Divps, M::Divpd], Some(|left, right| left / right)),
        (
            [M::Minss, M::Minsd, M::Minps, M::Minpd],
            Some(|left, right| if left < right { left } else { right }),
        ),
        (
            [M::Maxss, M::Maxsd, M::Maxps, M::Maxpd],
            Some(|left, right| if left > right { left } else { right }),
        ),
        ([M::Sqrtss, M::Sqrtsd, M::Sqrtps, M::Sqrtpd], Some(|_, right| right.sqrt())),
        ([M::Cmpss, M::Cmpsd, M::Cmpps, M::Cmppd], None),
    ];
    let (form, operation) = FAMILIES.iter().find_map(|(family, operation)| {
        Some((family.iter().position(|&own| own == mnemonic)?, operation))
    })?;
    let (bits, count) = [(32, 1), (64, 1), (32, 4), (64, 2)][form];
    Some(with_lanes(own, bits, count, |at| {
        let (left, right) = (float_lane(own, bits, at), float_lane(given, bits, at));
        let tests = [
            (right..=right).contains(&left),
            left < right,
            left <= right,
            left.is_nan() || right.is_nan(),
        ];
        let holds = tests[choice as usize % 4] != (choice & 4 != 0);
        operation.map_or(if holds { u128::MAX } else { 0 }, |operation| {
            float_bits(operation(left, right), bits)
        })
    }))
}

fn packed(mnemonic: M, own: u128, given: u128) -> Option<u128> {
    const NONE: M = M::INVALID;
    type Operation = fn(i128, i128) -> i128;
    const FAMILIES: [([M; 4], Operation); 11] = [
        ([M::Paddb, M::Paddw, M::Paddd, M::Paddq], |left, right| left + right),
        ([M::Psubb, M::Psubw, M::Psubd, M::Psubq], |left, right| left - right),
        ([M::Pcmpeqb, M::Pcmpeqw, M::Pcmpeqd, NONE], |left, right| -i128::from(left == right)),
        ([M::Pcmpgtb, M::Pcmpgtw, M::Pcmpgtd, NONE], |left, right| -i128::from(left > right)),
        ([NONE, M::Pmullw, M::Pmulld, NONE], |left, right| left * right),
        ([NONE, M::Pmulhw, NONE, NONE], |left, right| (left * right) >> 16),
        ([NONE, M::Pmulhuw, NONE, NONE], |left, right| ((left & 0xFFFF) * (right & 0xFFFF)) >> 16),
        ([NONE, NONE, NONE, M::Pmuludq], |left, right| {
            (left & 0xFFFF_FFFF) * (right & 0xFFFF_FFFF)
        }),
        ([NONE, M::Pminsw, M::Pminsd, NONE], |left, right| left.min(right)),
        ([NONE, M::Pmaxsw, M::Pmaxsd, NONE], |left, right| left.max(right)),
        ([NONE, NONE, M::Pmaddwd, NONE], |left, right| {
            i128::from(left as i16) * i128::from(right as i16) + (left >> 16) * (right >> 16)
        }),
    ];
    let count = lane(given, 64, 0).min(64) as u32;
    let narrowed = |bits: u32, least: i128, most: i128| {
        let per = 64 / bits;
        lanes(bits, |at| {
            signed_lane(if at < per { own } else { given }, 2 * bits, at % per).clamp(least, most)
                as u128
        })
    };
    Some(match mnemonic {
        M::Packsswb => narrowed(8, -0x80, 0x7F),
        M::Packuswb => narrowed(8, 0, 0xFF),
        M::Packssdw => narrowed(16, -0x8000, 0x7FFF),
        M::Psllw | M::Pslld | M::Psllq => {
            let bits = size_among(mnemonic, [NONE, M::Psllw, M::Pslld, M::Psllq])?;
            lanes(bits, |at| lane(own, bits, at) << count)
        }
        M::Psrlw | M::Psrld | M::Psrlq => {
            let bits = size_among(mnemonic, [NONE, M::Psrlw, M::Psrld, M::Psrlq])?;
            lanes(bits, |at| lane(own, bits, at) >> count)
        }
        M::Psraw | M::Psrad => {
            let bits = if mnemonic == M::Psraw { 16 } else { 32 };
            lanes(bits, |at| (signed_lane(own, bits, at) >> count) as u128)
        }
        NONE => return None,
        _ => {
            let (bits, operation) = FAMILIES.iter().find_map(|(family, operation)| {
                Some((size_among(mnemonic, *family)?, operation))
            })?;
            lanes(bits, |at| {
                operation(signed_lane(own, bits, at), signed_lane(given, bits, at)) as u128
            })
        }
    })
}
