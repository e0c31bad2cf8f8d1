//! Which saved variables a module's code uses. `EventDebug` does not name them all.

use std::collections::BTreeSet;

use callsheet_runtime::layout::{EVENT_VARS, SHARED_VARIABLES};
use foldhash::HashSet;
use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register};

use super::Image;
use crate::x86::decode;

/// How many instructions one register is followed for.
const FURTHEST: usize = 2000;

/// The register and displacement of a plain memory operand.
fn field(instruction: &Instruction) -> Option<(Register, u32)> {
    let is_plain = instruction.op_kinds().any(|kind| kind == OpKind::Memory)
        && instruction.memory_index() == Register::None;
    is_plain.then(|| (instruction.memory_base(), instruction.memory_displacement32()))
}

impl Image {
    /// The indices that its code reads or writes through a register that holds `eventVars`. One that is
    /// worked out as it runs is not found.
    pub fn used_indices(&self) -> BTreeSet<u32> {
        let code =
            self.bytes.get(self.code.start as usize..self.code.end as usize).unwrap_or_default();
        let is_load = |own: &Instruction| {
            own.mnemonic() == Mnemonic::Mov
                && own.op0_register().is_gpr32()
                && field(own)
                    .is_some_and(|(base, offset)| offset == EVENT_VARS && base != Register::ESP)
        };
        let (mut indices, mut seen) = (BTreeSet::new(), HashSet::default());
        for load in Decoder::with_ip(32, code, self.code.start.into(), DecoderOptions::NONE)
            .into_iter()
            .filter(is_load)
        {
            self.follow(load.next_ip32(), load.op0_register(), &mut seen, &mut indices);
        }
        indices
    }

    /// Goes every way from an instruction, for as long as a register keeps its value.
    fn follow(
        &self,
        start: u32,
        array: Register,
        seen: &mut HashSet<(u32, Register)>,
        indices: &mut BTreeSet<u32>,
    ) {
        let mut ways = vec![start];
        for _ in 0..FURTHEST {
            let Some(at) = ways.pop() else { return };
            if !self.code.contains(&at) || !seen.insert((at, array)) {
                continue;
            }
            let own = decode(&self.bytes[at as usize..], at);
            let is_target = own.op0_register().full_register32() == array;
            let added =
                own.try_immediate(1).ok().filter(|_| is_target && own.mnemonic() == Mnemonic::Add);
            let offset = field(&own)
                .filter(|(base, _)| *base == array)
                .map(|(_, offset)| offset.into())
                .or(added);
            let index = offset
                .filter(|offset| offset.is_multiple_of(4))
                .and_then(|offset| u32::try_from(offset / 4).ok());
            indices.extend(index.filter(|&index| index < SHARED_VARIABLES));

            let is_kept = match own.flow_control() {
                FlowControl::Call | FlowControl::IndirectCall => {
                    !matches!(array, Register::EAX | Register::ECX | Register::EDX)
                }
                FlowControl::Next => {
                    !is_target
                        || matches!(own.mnemonic(), Mnemonic::Cmp | Mnemonic::Test | Mnemonic::Push)
                }
                FlowControl::ConditionalBranch => true,
                _ => false,
            };
            ways.extend(is_kept.then(|| own.next_ip32()));
            ways.extend(
                (own.op0_kind() == OpKind::NearBranch32 && own.mnemonic() != Mnemonic::Call)
                    .then(|| own.near_branch32()),
            );
        }
    }
}
