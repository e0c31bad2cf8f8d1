//! ScriptPCode, the bytecode of Soul Reaver 1's conditions and actions.
//!
//! Whether an attribute is followed by operands depends on what it is applied to, so decoding
//! follows the kind of each value on the stack.

mod attribute;
mod names;
mod op;

pub use attribute::Attribute;
use attribute::Kind;
pub use op::{Op, Operator};

use super::events::{Object, Script};
use crate::Malformed;

const STACK_SLOTS: usize = 32;

/// A script, as far as it could be decoded. No instruction lacks the values that it takes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Decoded {
    /// Its instructions.
    pub ops: Vec<Op>,
    /// Why decoding stopped early.
    pub fault: Option<Malformed>,
    /// Whether it makes sense only with operands on a kind of object for which the known build of
    /// the game reads none, and was decoded so.
    pub is_guessed: bool,
}

impl Decoded {
    /// Decodes a script of an event with these objects.
    pub fn of(script: &Script, objects: &[Result<Object, Malformed>]) -> Self {
        let decode = |is_guessed| {
            let mut walk = Decoder { script, objects, is_guessed, taken: 0, stack: Vec::new() };
            let mut decoded = Self { is_guessed, ..Self::default() };
            decoded.fault = walk.run(&mut decoded.ops).err();
            let has_stray_word =
                |op: &Op| matches!(op, Op::Nothing(word) if !matches!(word, 6 | 8));
            let is_clean = decoded.fault.is_none()
                && !decoded.ops.iter().any(has_stray_word)
                && script.words[walk.taken..].iter().all(|word| matches!(word, 0 | 7 | 9 | 10));
            (decoded, is_clean)
        };
        match decode(false) {
            (decoded, true) => decoded,
            (decoded, false) => {
                Some(decode(true)).filter(|guess| guess.1).map_or(decoded, |guess| guess.0)
            }
        }
    }
}

struct Decoder<'a> {
    script: &'a Script,
    objects: &'a [Result<Object, Malformed>],
    is_guessed: bool,
    taken: usize,
    stack: Vec<Kind>,
}

impl Decoder<'_> {
    fn next(&mut self) -> Option<i16> {
        let word = self.script.words.get(self.taken).copied();
        word.inspect(|_| self.taken += 1)
    }

    fn run(&mut self, ops: &mut Vec<Op>) -> Result<(), Malformed> {
        while !matches!(ops.last(), Some(Op::End(_))) {
            let position = self.taken;
            let Some(word) = self.next() else { break };
            ops.push(self.decode(word).map_err(|cause| {
                let cause = format!("word {position} (opcode {word}) {cause}");
                Malformed::new(self.script.offset + 2 * position as u64, cause)
            })?);
        }
        Ok(())
    }

    fn decode(&mut self, word: i16) -> Result<Op, String> {
        const CUT_SHORT: &str = "needs more words than the script has";
        let mut op = Op::read(word, || self.next()).ok_or(CUT_SHORT)?;
        let pushed = match &mut op {
            &mut Op::Object(position) => {
                let object = usize::try_from(position).ok().and_then(|at| self.objects.get(at));
                let count = self.objects.len();
                let object = object.ok_or_else(|| {
                    format!("asks for object {position}, and the event has {count}")
                })?;
                Some(object.as_ref().map_or(Kind::Other, Kind::of))
            }
            Op::Attribute(attribute, operands) => {
                let (kind, (count, kinds)) = (self.pop(1)?, attribute.operands());
                if self.is_guessed || kinds.contains(&kind) {
                    *operands =
                        (0..count).map(|_| self.next()).collect::<Option<_>>().ok_or(CUT_SHORT)?;
                }
                Some(kind.after(*attribute))
            }
            Op::Game => Some(Kind::Game),
            Op::Player => Some(Kind::Instance),
            Op::Number(_) | Op::SubList(_) => Some(Kind::Other),
            Op::Binary(_) => self.pop(2).map(|_| Some(Kind::Other))?,
            Op::Assign => self.end_statement(2)?,
            Op::Increment | Op::Decrement => self.end_statement(1)?,
            Op::EndOfStatement => self.end_statement(0)?,
            Op::Disable | Op::End(_) | Op::Nothing(_) => None,
        };
        self.stack.extend(pushed);
        if self.stack.len() > STACK_SLOTS {
            return Err(format!("overflows the stack of {STACK_SLOTS} values"));
        }
        Ok(op)
    }

    /// Takes some values, and gives the kind of the lowest.
    fn pop(&mut self, count: usize) -> Result<Kind, String> {
        let held = self.stack.len();
        let rest = held
            .checked_sub(count)
            .ok_or_else(|| format!("takes {count} from a stack of {held}"))?;
        Ok(self.stack.drain(rest..).next().unwrap_or(Kind::Other))
    }

    /// Whatever lies below a statement's own values has had its effect, and is dropped too.
    fn end_statement(&mut self, count: usize) -> Result<Option<Kind>, String> {
        self.pop(count)?;
        self.stack.clear();
        Ok(None)
    }
}
