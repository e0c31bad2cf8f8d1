//! Blocks, and the functions that they are the bodies of.

use callsheet_runtime::{FunctionId, Kind, Variable};

use super::names::VALUE_KINDS;
use super::{Lowering, a, number};
use crate::diagnostics::NOT_ALLOWED;
use crate::ir::{Access, Expr, Function, Local, Operator, Statement, StatementKind, Storage};
use crate::syntax::ast::{self, Name, StatementKind as Written};
use crate::{Command, Span, Type};

pub(super) fn perform(command: Command) -> StatementKind {
    StatementKind::Do(Expr::Command(command, Vec::new()))
}

impl Lowering<'_, '_> {
    /// Compiles a function. `body` gives its statements, once its parameters have been added as locals.
    pub(super) fn function(
        &mut self,
        function: FunctionId,
        span: Span,
        body: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) {
        let outer = std::mem::replace(
            &mut self.here.function,
            Function { title: self.here.within.to_string(), span, ..Function::default() },
        );
        self.here.function.body = body(self);
        self.here.locals.clear();
        self.functions[function as usize] = std::mem::replace(&mut self.here.function, outer);
    }

    pub(super) fn procedure(&mut self, function: FunctionId, procedure: &ast::Procedure) {
        self.begin(&format!("proc {}", procedure.name.text));
        self.function(function, procedure.name.span, |this| {
            let (parameters, result) = this.signatures.get(&function).cloned().unwrap_or_default();
            for ((name, _), kind) in procedure.parameters.iter().zip(parameters) {
                this.new_local(name, kind);
            }
            this.here.function.parameters = number(this.here.function.locals.len());
            this.here.function.result = result;
            if let Some(result) = result.filter(|_| !always_returns(&procedure.body)) {
                this.diagnostics.error(
                    &NOT_ALLOWED,
                    procedure.name.span,
                    format!("this can end without giving {}", a(result)),
                    "end it with a `return`",
                );
            }
            this.block(&procedure.body)
        });
    }

    fn new_slot(&mut self, name: &str, kind: Type) -> Storage {
        self.here.function.locals.push(Local { name: name.into(), kind });
        Storage::Local(number(self.here.function.locals.len() - 1))
    }

    fn new_local(&mut self, name: &Name, kind: Type) -> Storage {
        self.is_new(Kind::Variable, name);
        let slot = self.new_slot(&name.text, kind);
        self.here.locals.push((name.text.clone(), slot, kind));
        slot
    }

    pub(super) fn block(&mut self, statements: &[ast::Statement]) -> Vec<Statement> {
        let (mut block, outer) = (Vec::with_capacity(statements.len()), self.here.locals.len());
        for statement in statements {
            block.extend(self.statement(statement).into_iter().flatten());
        }
        self.here.locals.truncate(outer);
        block
    }

    fn statement(&mut self, statement: &ast::Statement) -> Option<Vec<Statement>> {
        let at = |kind| Statement { span: statement.span, kind };
        Some(match &statement.kind {
            Written::Call(name, flags)
                if matches!(name.text.as_str(), "set" | "clear" | "flip") =>
            {
                let assign = |(flag, value): (u32, Option<bool>)| {
                    let flipped = || Expr::Not(Expr::Read(Storage::Flag(flag)).into());
                    at(StatementKind::Assign(
                        Storage::Flag(flag),
                        value.map_or_else(flipped, |value| Expr::Number(value.into())),
                    ))
                };
                self.flag_changes(name, flags)?.into_iter().map(assign).collect()
            }
            Written::Call(name, arguments) => {
                vec![at(StatementKind::Do(match self.call(name, arguments)?.0 {
                    // What follows would otherwise be had for nothing.
                    Expr::Command(Command::Pay, sum) => Expr::Command(Command::Charge, sum),
                    call => call,
                }))]
            }
            Written::Let(name, value) => {
                let typed = self.infer(value);
                let local =
                    self.new_local(name, typed.as_ref().map_or(Type::Number, |(_, kind)| *kind));
                vec![at(StatementKind::Assign(local, typed?.0))]
            }
            Written::Assign(name, operator, value) => {
                vec![at(self.assignment(name, *operator, value)?)]
            }
            Written::If(condition, then, otherwise) => {
                let (condition, then, otherwise) = (
                    self.typed(condition, Type::Condition),
                    self.block(then),
                    self.block(otherwise),
                );
                vec![at(StatementKind::If(condition?, then, otherwise))]
            }
            Written::While(condition, body) => {
                let condition = condition.as_ref().map_or(Some(Expr::Number(1)), |condition| {
                    self.typed(condition, Type::Condition)
                });
                let body = self.block(body);
                vec![at(StatementKind::While(condition?, body))]
            }
            Written::Repeat(times, body) => {
                let (times, left, mut body) = (
                    self.typed(times, Type::Number),
                    self.new_slot("", Type::Number),
                    self.block(body),
                );
                let with = |operator, number| {
                    Expr::Binary(operator, [Expr::Read(left), Expr::Number(number)].into())
                };
                body.push(at(StatementKind::Assign(left, with(Operator::Subtract, 1))));
                vec![
                    at(StatementKind::Assign(left, times?)),
                    at(StatementKind::While(with(Operator::Greater, 0), body)),
                ]
            }
            Written::When(..) => {
                let fix = "inside a block, write `if`";
                self.diagnostics.error(
                    &NOT_ALLOWED,
                    statement.span,
                    "`when` stands only at the top of an event, a trigger or a procedure",
                    fix,
                );
                return None;
            }
            Written::Cutscene(body) if self.here.in_cutscene => self.block(body),
            Written::Cutscene(body) => {
                self.here.in_cutscene = true;
                let body = self.block(body);
                self.here.in_cutscene = false;
                [at(perform(Command::Begin))]
                    .into_iter()
                    .chain(body)
                    .chain([at(perform(Command::End))])
                    .collect()
            }
            Written::Return(value) => {
                self.leave_function(value.as_ref(), statement.span)?.into_iter().map(at).collect()
            }
        })
    }

    fn leave_function(
        &mut self,
        value: Option<&ast::Expr>,
        span: Span,
    ) -> Option<Vec<StatementKind>> {
        let value = match (value, self.here.function.result) {
            (Some(value), Some(kind)) => self.typed(value, kind)?,
            (None, None) => Expr::Number(self.here.parting),
            (None, Some(kind)) => {
                return self.wrong(span, format!("this must give {}", a(kind)), "");
            }
            (Some(value), None) => {
                return self.wrong(
                    value.span,
                    "nothing takes this value",
                    "a procedure names its result's type after a colon",
                );
            }
        };
        if !self.here.in_cutscene {
            return Some(vec![StatementKind::Return(value)]);
        }
        let kept = self.new_slot("", Type::Number);
        Some(vec![
            StatementKind::Assign(kept, value),
            perform(Command::End),
            StatementKind::Return(Expr::Read(kept)),
        ])
    }

    /// The flags of a `set`, `clear` or `flip`, each with its new value if that is known.
    pub(super) fn flag_changes(
        &mut self,
        verb: &Name,
        flags: &[ast::Expr],
    ) -> Option<Vec<(u32, Option<bool>)>> {
        let value = (verb.text != "flip").then_some(verb.text == "set");
        let access = if value == Some(false) { Access::Cleared } else { Access::Written };
        if flags.is_empty() {
            return self.wrong(verb.span, format!("`{}` is given no flag", verb.text), "");
        }
        let change = |flag: &ast::Expr| {
            let name =
                flag.as_name().or_else(|| self.wrong(flag.span, "this is no flag's name", ""))?;
            Some((self.resolve(Kind::Flag, &name, access)?, value))
        };
        flags.iter().map(change).collect()
    }

    fn assignment(
        &mut self,
        name: &Name,
        operator: Option<Operator>,
        written: &ast::Expr,
    ) -> Option<StatementKind> {
        let Some((storage, kind)) = self.storage(name, Access::Written) else {
            return self.unknown("variable", &VALUE_KINDS[..3], name, &[]);
        };
        let value = self.typed(written, kind)?;
        let variable: Option<Variable> = match storage {
            Storage::Variable(index) => Some(self.header.game.variables[index as usize].clone()),
            Storage::Memory(index) => Some(self.module().memory[index as usize].clone()),
            _ => None,
        };
        Some(StatementKind::Assign(
            storage,
            match (operator, &value, variable) {
                (Some(_), ..) if kind != Type::Number => {
                    return self.wrong(name.span, format!("this is {}, not a number", a(kind)), "");
                }
                (Some(operator), ..) => Expr::Binary(operator, [Expr::Read(storage), value].into()),
                (None, &Expr::Number(number), Some(variable)) => match variable.admit(number) {
                    Ok(_) => value,
                    Err(fault) => {
                        return self.wrong(
                            written.span,
                            fault.cause,
                            "widen the range where it is declared",
                        );
                    }
                },
                _ => value,
            },
        ))
    }
}

fn always_returns(block: &[ast::Statement]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        Written::Return(_) | Written::While(None, _) => true,
        Written::If(_, then, otherwise) => always_returns(then) && always_returns(otherwise),
        Written::Cutscene(body) => always_returns(body),
        _ => false,
    })
}
