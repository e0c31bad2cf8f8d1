//! Turns the instructions of a stack machine back into statements.

use std::fmt::Write;

use callsheet_formats::Malformed;
use callsheet_formats::crystal::events::Object;
use callsheet_formats::crystal::pcode::{Op, Operator};

/// What binds more tightly than any operator.
const ATOM: u8 = u8::MAX;

/// No real expression is nearly so long, and the time to write one grows with its square.
const LONGEST: usize = 4096;

#[derive(Default)]
struct Expression {
    text: String,
    precedence: u8,
}

impl Expression {
    fn atom(text: impl Into<String>) -> Self {
        Self { text: text.into(), precedence: ATOM }
    }

    /// Its text, in brackets if it binds less tightly than `least`.
    fn binding(mut self, least: u8) -> String {
        if self.text.len() > LONGEST {
            self.text = format!("<an expression of over {LONGEST} characters>");
        }
        if self.precedence < least { format!("({})", self.text) } else { self.text }
    }

    fn joined(self, operator: Operator, right: Self) -> Self {
        let Operator { symbol, precedence, .. } = operator;
        // Comparisons do not chain, so one inside another is always bracketed.
        let left = self.binding(precedence.max(2));
        Self { text: format!("{left} {symbol} {}", right.binding(precedence + 1)), precedence }
    }
}

/// The statements of a decoded script. Values that are left over at its end are among them.
pub(super) fn of(ops: &[Op], objects: &[Result<Object, Malformed>]) -> Vec<String> {
    let (mut stack, mut lines) = (Vec::<Expression>::new(), Vec::new());
    for op in ops {
        let mut pop = || stack.pop().unwrap_or_default();
        let pushed = match op {
            &Op::Object(position) => {
                let object =
                    usize::try_from(position).ok().and_then(|at| objects.get(at)?.as_ref().ok());
                Expression::atom(object.map_or_else(|| format!("object({position})"), name))
            }
            Op::Attribute(attribute, operands) => {
                let mut text = pop().binding(ATOM);
                let _ = write!(text, ".{attribute}");
                if !operands.is_empty() {
                    let _ = write!(
                        text,
                        "({})",
                        operands.iter().map(i16::to_string).collect::<Vec<_>>().join(", ")
                    );
                }
                Expression::atom(text)
            }
            Op::Number(number) => Expression::atom(number.to_string()),
            Op::Game => Expression::atom("game"),
            Op::Player => Expression::atom("player"),
            Op::SubList(line) => Expression::atom(format!("sublist({line})")),
            &Op::Binary(operator) => {
                let right = pop();
                pop().joined(operator, right)
            }
            Op::Assign => {
                let value = pop().binding(0);
                Expression::atom(format!("{} = {value}", pop().binding(0)))
            }
            Op::Increment => Expression::atom(pop().binding(ATOM) + " += 1"),
            Op::Decrement => Expression::atom(pop().binding(ATOM) + " -= 1"),
            Op::Disable => {
                lines.push("disable this action".into());
                continue;
            }
            Op::EndOfStatement => {
                lines.extend(stack.drain(..).map(|value| value.text));
                continue;
            }
            Op::End(_) | Op::Nothing(_) => continue,
        };
        stack.push(pushed);
        if matches!(op, Op::Assign | Op::Increment | Op::Decrement) {
            lines.extend(stack.drain(..).map(|value| value.text));
        }
    }
    lines.extend(stack.into_iter().map(|value| value.text));
    lines
}

fn name(object: &Object) -> String {
    match object {
        Object::Null => "null".into(),
        Object::Instance { unit, id, is_sound_marker: false } => {
            format!("instance({id} in unit {unit})")
        }
        Object::Instance { unit, id, is_sound_marker: true } => {
            format!("sound_marker({id} in unit {unit})")
        }
        Object::Wildcard { unit, name } => format!("wildcard({name:?} in unit {unit})"),
        Object::Event { unit, number } => format!("event({number} in unit {unit})"),
        Object::TerrainGroup { unit, number } => format!("terrain_group({number} in unit {unit})"),
        Object::Area { unit } => format!("area({unit})"),
        Object::Signal { unit, number } => format!("signal({number} in unit {unit})"),
        Object::VertexMorph { unit, name } => format!("vertex_morph({name:?} in unit {unit})"),
    }
}
