//! The start of a block's condition as a table row, which is tested with no trip through the interpreter.

use serde::{Deserialize, Serialize};

use crate::ir::{Expr, Operator, Storage};

/// The shared variables, the module's own, and the flags.
pub(super) type Banks<'a> = [&'a [i32]; 4];

/// Two tests that must both pass before the rest of a condition is worth working out.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Gate {
    tests: [Test; 2],
    block: u32,
    /// How many of the gates after it read the same two banks, which are then looked up once.
    alike: u32,
}

/// Whether some bits of a word are within a range, which may wrap round.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Test {
    bank: u8,
    index: u32,
    mask: i32,
    least: i32,
    span: u32,
}

impl Gate {
    /// A condition's gate, and what is left of it. Flags from `most_flags` up are left to the engine.
    pub(super) fn of(block: u32, condition: &Expr, most_flags: u32) -> (Self, Option<Expr>) {
        let mut parts = Vec::new();
        conjuncts(condition, &mut parts);
        let tests: Vec<Test> =
            parts.iter().map_while(|part| Test::of(part, most_flags)).take(2).collect();
        let rest = parts[tests.len()..].iter().map(|&part| part.clone());
        let gate = Self {
            tests: [0, 1].map(|at| tests.get(at).copied().unwrap_or(Test::ALWAYS)),
            block,
            alike: 0,
        };
        (gate, rest.reduce(|first, second| Expr::And([first, second].into())))
    }

    pub(super) fn link(gates: &mut [Self]) {
        for run in gates.chunk_by_mut(|gate, next| gate.banks() == next.banks()) {
            (0..).zip(run.iter_mut().rev()).for_each(|(alike, gate)| gate.alike = alike);
        }
    }

    fn banks(&self) -> [usize; 2] {
        self.tests.map(|test| usize::from(test.bank) % 4)
    }

    /// The block of the first that is open.
    #[inline]
    pub(super) fn first_open(gates: &[Self], banks: &Banks) -> Option<u32> {
        let mut rest = gates;
        while let Some(gate) = rest.first() {
            let [first, second] = gate.banks().map(|bank| banks[bank]);
            let (run, after) = rest.split_at(rest.len().min(1 + gate.alike as usize));
            if let Some(open) =
                run.iter().find(|own| own.tests[0].passes(first) && own.tests[1].passes(second))
            {
                return Some(open.block);
            }
            rest = after;
        }
        None
    }
}

fn conjuncts<'a>(condition: &'a Expr, parts: &mut Vec<&'a Expr>) {
    match condition {
        Expr::And(sides) => sides.iter().for_each(|side| conjuncts(side, parts)),
        Expr::Number(1) => {}
        other => parts.push(other),
    }
}

impl Test {
    const ALWAYS: Self = Self { bank: 0, index: 0, mask: 0, least: 0, span: 0 };

    fn of(part: &Expr, most_flags: u32) -> Option<Self> {
        let (storage, operator, number) = match part {
            Expr::Not(inner) => return Self::of(inner, most_flags)?.opposite(),
            &Expr::Read(storage) => (storage, Operator::Unequal, 0),
            Expr::Binary(operator, sides) => match **sides {
                [
                    Expr::Read(storage @ (Storage::Variable(_) | Storage::Memory(_))),
                    Expr::Number(number),
                ] => (storage, *operator, number),
                _ => return None,
            },
            _ => return None,
        };
        let (bank, index, mask) = match storage {
            Storage::Variable(index) => (0, index, -1),
            Storage::Memory(index) => (1, index, -1),
            Storage::Flag(flag) if flag < most_flags => (2, flag / 32, 1 << (flag % 32)),
            _ => return None,
        };
        let within =
            |least: i32, most: i32| Self { bank, index, mask, least, span: most.abs_diff(least) };
        match operator {
            Operator::Equal => Some(within(number, number)),
            Operator::Unequal => within(number, number).opposite(),
            Operator::AtMost => Some(within(i32::MIN, number)),
            Operator::Greater => within(i32::MIN, number).opposite(),
            Operator::AtLeast => Some(within(number, i32::MAX)),
            Operator::Less => within(number, i32::MAX).opposite(),
            _ => None,
        }
    }

    /// `None` if nothing would pass.
    fn opposite(self) -> Option<Self> {
        let least = self.least.wrapping_add_unsigned(self.span).wrapping_add(1);
        Some(Self { least, span: (u32::MAX - self.span).checked_sub(1)?, ..self })
    }

    #[inline]
    fn passes(&self, bank: &[i32]) -> bool {
        let word = bank.get(self.index as usize).copied().unwrap_or(0);
        (word & self.mask).wrapping_sub(self.least).cast_unsigned() <= self.span
    }
}
