//! Instructions, decoded once into what running them needs.

use iced_x86::{
    ConditionCode, Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, MemorySize,
    Mnemonic, OpKind, Register,
};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Op {
    /// Every conditional jump is `Je`, and likewise `Sete` and `Cmove`.
    pub(super) mnemonic: Mnemonic,
    pub(super) condition: ConditionCode,
    pub(crate) address: u32,
    pub(crate) length: u8,
    /// The size of the first operand, or of a string's elements.
    pub(super) bytes: u8,
    /// For a repeated string instruction: whether it goes on while they are equal.
    pub(super) repeats: Option<bool>,
    pub(super) operands: [Operand; 3],
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Operand {
    None,
    Register {
        index: u8,
        shift: u8,
        bytes: u8,
    },
    Immediate(u32),
    Memory(Address),
    /// An x87 register, from the top.
    Stack(u8),
    Vector(u8),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Address {
    pub(super) displacement: u32,
    pub(super) base: u8,
    pub(super) index: u8,
    /// As a shift.
    pub(super) scale: u8,
    pub(super) bytes: u8,
}

impl Operand {
    pub(super) fn bytes(self) -> u8 {
        match self {
            Self::Register { bytes, .. } | Self::Memory(Address { bytes, .. }) => bytes,
            _ => 4,
        }
    }
}

/// The instruction at the start of some bytes, which are at an address.
pub(crate) fn decode(bytes: &[u8], address: u32) -> Instruction {
    Decoder::with_ip(32, bytes, address.into(), DecoderOptions::NONE).decode()
}

pub(crate) fn disassemble(bytes: &[u8], address: u32) -> String {
    let (instruction, mut text) = (decode(bytes, address), String::new());
    if instruction.is_invalid() {
        return format!("the bytes {:02x?}", &bytes[..bytes.len().min(4)]);
    }
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_space_after_operand_separator(true);
    formatter.format(&instruction, &mut text);
    text
}

impl Op {
    fn is_on_stack_pointer(&self) -> bool {
        matches!(self.operands[0], Operand::Register { index, .. } if usize::from(index) == super::ESP)
    }

    /// One that cannot be run is `INVALID`.
    pub(crate) fn of(instruction: &Instruction) -> Self {
        use Mnemonic::{Cmove, INVALID, Je, Sete};
        let (condition, is_string) =
            (instruction.condition_code(), instruction.is_string_instruction());
        let operands: Option<Vec<_>> = (0..3).map(|at| operand(instruction, at)).collect();
        let mnemonic = match instruction.mnemonic() {
            _ if operands.is_none() && !is_string => INVALID,
            _ if instruction.is_jmp_far()
                || instruction.is_call_far()
                || instruction.is_jmp_far_indirect()
                || instruction.is_call_far_indirect() =>
            {
                INVALID
            }
            _ if instruction.is_jcc_short_or_near() => Je,
            _ if instruction.is_loopcc() || condition == ConditionCode::None => {
                instruction.mnemonic()
            }
            _ if instruction.op_count() == 1 => Sete,
            _ => Cmove,
        };
        let operands = operands
            .filter(|_| !is_string)
            .and_then(|own| own.try_into().ok())
            .unwrap_or([Operand::None; 3]);
        Self {
            mnemonic,
            condition,
            address: instruction.ip32(),
            length: instruction.len().max(1) as u8,
            bytes: if is_string {
                instruction.memory_size().size() as u8
            } else {
                operands[0].bytes()
            },
            repeats: (instruction.has_repe_prefix() || instruction.has_repne_prefix())
                .then(|| instruction.has_repe_prefix()),
            operands,
        }
    }
}

fn operand(instruction: &Instruction, at: u32) -> Option<Operand> {
    if at >= instruction.op_count() {
        return Some(Operand::None);
    }
    Some(match instruction.op_kind(at) {
        OpKind::Register => register(instruction.op_register(at))?,
        OpKind::NearBranch32 => Operand::Immediate(instruction.near_branch32()),
        OpKind::Memory if !matches!(instruction.segment_prefix(), Register::FS | Register::GS) => {
            let number = |own: Register| {
                if own == Register::None {
                    Some(8)
                } else {
                    own.is_gpr32().then(|| own.number() as u8)
                }
            };
            let size = Some(instruction.memory_size()).filter(|&size| size != MemorySize::Unknown);
            Operand::Memory(Address {
                displacement: instruction.memory_displacement32(),
                base: number(instruction.memory_base())?,
                index: number(instruction.memory_index())?,
                scale: instruction.memory_index_scale().ilog2() as u8,
                bytes: size.map_or(Some(4), |size| {
                    u8::try_from(size.size()).ok().filter(|&bytes| bytes <= 16)
                })?,
            })
        }
        _ => Operand::Immediate(instruction.try_immediate(at).ok()? as u32),
    })
}

fn register(own: Register) -> Option<Operand> {
    let index = own.full_register32().number() as u8;
    Some(match own {
        Register::AH | Register::CH | Register::DH | Register::BH => {
            Operand::Register { index, shift: 8, bytes: 1 }
        }
        _ if own.is_gpr() => Operand::Register { index, shift: 0, bytes: own.size() as u8 },
        _ if own.is_st() => Operand::Stack(index),
        _ if own.is_xmm() => Operand::Vector(index),
        _ => return None,
    })
}

/// How many words a call seems to be given, from the instructions up to it and the one after it.
pub(crate) fn words_passed(up_to_call: &[Op], after: &Op) -> u32 {
    const MOST: u32 = 8;
    let (mut pushes, mut stopped_at) = (0, None);
    for pair in up_to_call.windows(2).rev().take(32) {
        let op = &pair[0];
        let is_straight = op.address.wrapping_add(op.length.into()) == pair[1].address;
        stopped_at = Some(op.mnemonic).filter(|_| {
            !is_straight
                || op.is_on_stack_pointer()
                || matches!(op.mnemonic, Mnemonic::Call | Mnemonic::Pop)
        });
        if stopped_at.is_some() {
            break;
        }
        pushes += u32::from(op.mnemonic == Mnemonic::Push);
    }
    match (after.mnemonic, after.operands[1]) {
        // Straight after another call, the caller may be popping the arguments of both.
        (Mnemonic::Add, Operand::Immediate(bytes))
            if after.is_on_stack_pointer() && stopped_at != Some(Mnemonic::Call) =>
        {
            bytes / 4
        }
        (Mnemonic::Pop, _) if matches!(after.operands[0], Operand::Register { index: 1, .. }) => {
            pushes.clamp(1, 2)
        }
        _ => pushes,
    }
    .min(MOST)
}
