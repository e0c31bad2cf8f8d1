//! Values. Whatever may fail or wait becomes a statement before the one that needs it, so that
//! everything happens from left to right, as in the VM.

use callsheet_runtime::{Form, FunctionId, Root, Service, Sort};

use super::function::Body;
use super::interface::member;
use super::text::{indented, literal, number};
use crate::ir::{Expr, Operator, Storage};
use crate::{Command, Type};

/// An expression of C.
pub(super) struct Value {
    pub(super) text: String,
    /// Whether it needs brackets inside another.
    is_compound: bool,
    /// Whether nothing that is worked out later can change it.
    is_settled: bool,
}

impl Value {
    fn plain(text: String) -> Self {
        Self { text, is_compound: false, is_settled: false }
    }

    fn settled(text: String) -> Self {
        Self { is_settled: true, ..Self::plain(text) }
    }

    fn compound(text: String) -> Self {
        Self { is_compound: true, ..Self::plain(text) }
    }

    pub(super) fn inner(self) -> String {
        if self.is_compound { format!("({})", self.text) } else { self.text }
    }
}

impl Body<'_, '_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        match expr {
            &Expr::Number(value) => Value::settled(number(value)),
            &Expr::Float(bits) => Value::settled(format!("{:?}f", f32::from_bits(bits))),
            Expr::Text(text) => Value::settled(self.level.text_number(text).to_string()),
            &Expr::Read(storage @ Storage::Local(_)) => Value::settled(self.place(storage)),
            &Expr::Read(storage) => Value::plain(self.place(storage)),
            Expr::Not(inner) => Value::plain(format!("!{}", self.value(inner).inner())),
            Expr::And(sides) => self.short_circuit(sides, "&&", ""),
            Expr::Or(sides) => self.short_circuit(sides, "||", "!"),
            Expr::Binary(operator, sides) => self.binary(*operator, &**sides),
            Expr::Service(service, arguments) => {
                self.service(&self.level.program.services[*service as usize], arguments)
            }
            Expr::Call(function, arguments) => self.call(*function, arguments),
            Expr::Launch(process, arguments) => {
                let arguments = self.texts(arguments).join(", ");
                Value::plain(format!(
                    "start_{}({arguments})",
                    self.level.procedure_name(process.position as usize)
                ))
            }
            Expr::Active(process) => Value::plain(format!(
                "{}_state.is_running",
                self.level.procedure_name(process.position as usize)
            )),
            Expr::Command(Command::Wait, arguments) => {
                self.wait(&arguments[0]);
                Value::settled("0".into())
            }
            Expr::Command(..) | Expr::Table(..) => unreachable!("a native level has none"),
        }
    }

    /// The value, kept where nothing changes it.
    pub(super) fn settle(&mut self, expr: &Expr) -> Value {
        let value = self.value(expr);
        if value.is_settled {
            return value;
        }
        let kind = match *expr {
            Expr::Read(Storage::Memory(index)) => self.level.module.locals[index as usize].kind,
            Expr::Service(service, _) => {
                self.level.program.services[service as usize].gives.map_or(Type::Number, Type::from)
            }
            _ => Type::Number,
        };
        let kept = self.temporary(kind);
        self.lines.push(format!("{kept} = {};", value.text));
        Value::settled(kept)
    }

    fn in_order(&mut self, parts: &[Expr]) -> Vec<Value> {
        let is_constant = |part: &Expr| {
            matches!(
                part,
                Expr::Number(_) | Expr::Float(_) | Expr::Text(_) | Expr::Read(Storage::Local(_))
            )
        };
        let value = |(at, part): (usize, &Expr)| {
            let is_disturbed = parts[at + 1..]
                .iter()
                .any(|later| later.may_act() || part.may_act() && !is_constant(later));
            if is_disturbed { self.settle(part) } else { self.value(part) }
        };
        parts.iter().enumerate().map(value).collect()
    }

    fn texts(&mut self, parts: &[Expr]) -> Vec<String> {
        self.in_order(parts).into_iter().map(|value| value.text).collect()
    }

    fn short_circuit(&mut self, [left, right]: &[Expr; 2], sign: &str, negation: &str) -> Value {
        let left = self.value(left);
        let (right, mut before) = self.apart(|this| this.value(right));
        if before.is_empty() {
            return Value::compound(format!("{} {sign} {}", left.inner(), right.inner()));
        }
        let kept = self.temporary(Type::Condition);
        before.push(format!("{kept} = {};", right.text));
        self.lines
            .extend([format!("{kept} = {};", left.text), format!("if ({negation}{kept}) {{")]);
        self.lines.extend(indented(before).chain(["}".into()]));
        Value::settled(kept)
    }

    fn binary(&mut self, operator: Operator, sides: &[Expr]) -> Value {
        let word = match operator {
            Operator::Add => "add",
            Operator::Subtract => "subtract",
            Operator::Multiply => "multiply",
            Operator::Divide => "divide",
            Operator::Remainder => "modulo",
            Operator::CommonBits => "&",
            Operator::Equal => "==",
            Operator::Unequal => "!=",
            Operator::Less => "<",
            Operator::AtMost => "<=",
            Operator::Greater => ">",
            Operator::AtLeast => ">=",
        };
        if operator.compares() || operator == Operator::CommonBits {
            let sides: Vec<_> = self.in_order(sides).into_iter().map(Value::inner).collect();
            return Value::compound(sides.join(&format!(" {word} ")));
        }
        let (sides, result) = (self.texts(sides).join(", "), self.temporary(Type::Number));
        self.attempt(word, &format!("&{result}, {sides}"));
        Value::settled(result)
    }

    fn service(&mut self, service: &Service, arguments: &[Expr]) -> Value {
        let read = if let Form::Field { of, bytes, mask } = service.form {
            let base = match of {
                Some(Root::GameTracker) => "gameTracker".into(),
                Some(Root::StreamUnit) => "unit".into(),
                None => {
                    let handle = self.settle(&arguments[0]).text;
                    self.attempt("present", &handle);
                    handle
                }
            };
            let kind = match (service.gives, bytes, mask) {
                (Some(Sort::Handle), ..) => "void *",
                (Some(Sort::Float), ..) => "float",
                (_, 2, Some(_)) => "unsigned short",
                (_, 2, None) => "short",
                _ => "int",
            };
            let field = format!("FIELD({kind}, {base}, {:#X})", service.offset);
            mask.map_or_else(|| field.clone(), |mask| format!("(int)({field} & {mask:#X})"))
        } else {
            // A string that is only passed on needs no place in the table.
            let others: Vec<Expr> =
                arguments.iter().filter(|own| !matches!(own, Expr::Text(_))).cloned().collect();
            let mut others = self.texts(&others).into_iter();
            let argument = |(expr, &sort): (&Expr, &Sort)| match (expr, sort) {
                (Expr::Text(text), _) => Some(literal(text)),
                (_, Sort::Text) => others.next().map(|position| format!("texts[{position}]")),
                _ => others.next(),
            };
            let arguments: Vec<_> =
                arguments.iter().zip(&service.takes).filter_map(argument).collect();
            format!("globalData->{}({})", member(service), arguments.join(", "))
        };
        if service.gives == Some(Sort::Condition) {
            Value::compound(read + " != 0")
        } else {
            Value::plain(read)
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Value {
        let (function, name) =
            (&self.level.program.functions[id as usize], self.level.function_name(id));
        let (arguments, result) =
            (self.texts(arguments), function.result.map(|kind| self.temporary(kind)));
        let given = result.iter().map(|result| format!("&{result}"));
        if self.level.effects[id as usize].waits {
            self.waiting_call(
                id,
                &arguments,
                &given.fold(String::new(), |all, result| all + ", " + &result),
            );
        } else {
            let all: Vec<_> = ["GAME".into()].into_iter().chain(given).chain(arguments).collect();
            self.lines.push(format!("TRY({name}({}));", all.join(", ")));
        }
        Value::settled(result.unwrap_or_else(|| "0".into()))
    }
}
