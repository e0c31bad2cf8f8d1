//! Which saved variables a module's code uses. `EventDebug` does not name them all.

use std::collections::BTreeSet;

use callsheet_runtime::layout::{EVENT_VARS, SHARED_VARIABLES};
use foldhash::HashSet;
use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register};

use super::Image;
use crate::x86::decode;

/// How many instructions are followed from one load of the array, and from all of them.
const FURTHEST: usize = 4000;
const MOST_STEPS: usize = 2_000_000;

/// The indices in the array of saved variables that some code uses.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Usage {
    /// Those that stand in an instruction that reads or writes the array.
    pub certain: BTreeSet<u32>,
    /// If the code also works indices out as it runs: the numbers that it hands to its own functions or stores.
    pub possible: BTreeSet<u32>,
}

/// Where the array's address is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Register(Register),
    /// So far from `ebp` or `esp`.
    Stack(Register, u32),
}

impl Holder {
    fn of(instruction: &Instruction, operand: u32) -> Option<Self> {
        let base = instruction.memory_base();
        let is_local = matches!(base, Register::EBP | Register::ESP)
            && instruction.memory_index() == Register::None;
        match instruction.try_op_kind(operand).ok().filter(|_| operand < instruction.op_count())? {
            OpKind::Register => {
                Some(Self::Register(instruction.op_register(operand).full_register32()))
            }
            OpKind::Memory if is_local => {
                Some(Self::Stack(base, instruction.memory_displacement32()))
            }
            _ => None,
        }
    }

    /// Where it is once an instruction has run, unless that loses it.
    fn after(self, own: &Instruction) -> Option<Self> {
        let is_call = own.mnemonic() == Mnemonic::Call;
        let only_reads =
            is_call || matches!(own.mnemonic(), Mnemonic::Cmp | Mnemonic::Test | Mnemonic::Push);
        match self {
            _ if Self::of(own, 0) == Some(self) && !only_reads => None,
            Self::Register(Register::EAX | Register::ECX | Register::EDX) if is_call => None,
            Self::Stack(Register::ESP, offset) if !is_call => {
                let moved = match own.mnemonic() {
                    Mnemonic::Add if own.op0_register() == Register::ESP => immediate(own, 1)?,
                    Mnemonic::Sub if own.op0_register() == Register::ESP => {
                        immediate(own, 1)?.wrapping_neg()
                    }
                    _ => own.stack_pointer_increment().cast_unsigned(),
                };
                Some(Self::Stack(Register::ESP, offset.wrapping_sub(moved)))
            }
            _ => Some(self),
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "it was widened from 32 bits")]
fn immediate(instruction: &Instruction, operand: u32) -> Option<u32> {
    instruction
        .try_immediate(operand)
        .ok()
        .filter(|_| operand < instruction.op_count())
        .map(|wide| wide as u32)
}

fn has_memory(instruction: &Instruction) -> bool {
    instruction.op_kinds().any(|kind| kind == OpKind::Memory)
}

#[derive(Default)]
struct Search {
    seen: HashSet<(u32, Holder)>,
    indices: BTreeSet<u32>,
    works_some_out: bool,
}

impl Search {
    fn note(&mut self, own: &Instruction, array: Register) {
        let (base, index) = (own.memory_base(), own.memory_index());
        let offset = if has_memory(own) && (base == array || index == array) {
            self.works_some_out |= index != Register::None;
            Some(own.memory_displacement32())
                .filter(|&offset| offset > 0 || index == Register::None)
        } else if own.mnemonic() == Mnemonic::Add
            && [own.op0_register(), own.op1_register()].contains(&array)
        {
            self.works_some_out |= immediate(own, 1).is_none();
            immediate(own, 1)
        } else {
            None
        };
        self.indices.extend(
            offset
                .filter(|&own| own.is_multiple_of(4) && own / 4 < SHARED_VARIABLES)
                .map(|own| own / 4),
        );
    }
}

impl Image {
    fn instructions(&self) -> impl Iterator<Item = Instruction> {
        let code =
            self.bytes.get(self.code.start as usize..self.code.end as usize).unwrap_or_default();
        Decoder::with_ip(32, code, self.code.start.into(), DecoderOptions::NONE).into_iter()
    }

    /// What its code does with `eventVars`, as far as that can be read without running it.
    pub fn usage(&self) -> Usage {
        let is_load = |own: &Instruction| {
            own.mnemonic() == Mnemonic::Mov
                && own.op0_register().is_gpr32()
                && has_memory(own)
                && own.memory_displacement32() == EVENT_VARS
                && own.memory_index() == Register::None
                && own.memory_base() != Register::ESP
        };
        let mut search = Search::default();
        for load in self.instructions().filter(is_load) {
            self.follow(load.next_ip32(), Holder::Register(load.op0_register()), &mut search);
        }
        let possible = if search.works_some_out { self.handed_numbers() } else { BTreeSet::new() };
        Usage { possible: &possible - &search.indices, certain: search.indices }
    }

    /// Goes every way from an instruction, with every copy of the array's address.
    fn follow(&self, start: u32, first: Holder, search: &mut Search) {
        let mut ways = vec![(start, first)];
        for _ in 0..FURTHEST.min(MOST_STEPS - search.seen.len()) {
            let Some((at, holder)) = ways.pop() else { return };
            if !self.code.contains(&at) || !search.seen.insert((at, holder)) {
                continue;
            }
            let own = decode(&self.bytes[at as usize..], at);
            if let Holder::Register(array) = holder {
                search.note(&own, array);
            }
            let is_copied = own.mnemonic() == Mnemonic::Mov && Holder::of(&own, 1) == Some(holder);
            let (goes_on, jumps) = match own.flow_control() {
                FlowControl::Next | FlowControl::Call | FlowControl::IndirectCall => (true, false),
                FlowControl::ConditionalBranch => (true, true),
                flow => (false, flow == FlowControl::UnconditionalBranch),
            };
            for kept in
                holder.after(&own).into_iter().chain(Holder::of(&own, 0).filter(|_| is_copied))
            {
                ways.extend(goes_on.then(|| (own.next_ip32(), kept)));
                ways.extend(jumps.then(|| (own.near_branch32(), kept)));
            }
        }
    }

    /// A variable is passed to a procedure as its index. What is pushed for a service is no such thing.
    fn handed_numbers(&self) -> BTreeSet<u32> {
        let (mut numbers, mut pushed) = (BTreeSet::new(), Vec::new());
        for own in self.instructions() {
            match (own.mnemonic(), own.flow_control()) {
                (Mnemonic::Push, _) => pushed.extend(immediate(&own, 0)),
                (Mnemonic::Mov, _) => numbers.extend(immediate(&own, 1)),
                (_, FlowControl::Call) => numbers.extend(pushed.drain(..)),
                (_, FlowControl::IndirectCall) => pushed.clear(),
                _ => {}
            }
        }
        numbers.retain(|&number| number < SHARED_VARIABLES);
        numbers
    }
}
