//! A block or a procedure, as a function of C.
//!
//! One that may wait keeps its locals in a structure `s`, and goes on from the label in `s->resume`.
//! A block gives 0 to end its procedure, or on a fault. Any other function gives 0 while it waits too.

use std::collections::BTreeSet;

use callsheet_runtime::FunctionId;
use callsheet_runtime::layout::TRACE;

use super::Level;
use super::text::{comment, declaration, identifier, indented, literal, number};
use crate::effects::Effects;
use crate::ir::{Block, Expr, Function, Statement, StatementKind, Storage};
use crate::{Span, Type};

pub(super) struct Body<'l, 'p> {
    pub(super) level: &'l mut Level<'p>,
    function: &'p Function,
    is_block: bool,
    waits: bool,
    pub(super) lines: Vec<String>,
    /// The declarations of temporaries: those on the stack, and those that must outlast a wait.
    passing: Vec<String>,
    kept: Vec<String>,
    /// The waiting functions that it calls.
    callees: BTreeSet<FunctionId>,
    resumes: u32,
    /// The statement that is being written, and whether it may wait.
    span: Span,
    statement_waits: bool,
}

fn local_name(function: &Function, slot: usize) -> String {
    let name = &function.locals[slot].name;
    format!("{}_{slot}", if name.is_empty() { "left".into() } else { identifier(name) })
}

impl<'l, 'p> Body<'l, 'p> {
    fn new(level: &'l mut Level<'p>, id: FunctionId, is_block: bool) -> Self {
        let (function, waits) =
            (&level.program.functions[id as usize], level.effects[id as usize].waits);
        let (lines, passing, kept, callees) = Default::default();
        Self {
            level,
            function,
            is_block,
            waits,
            lines,
            passing,
            kept,
            callees,
            resumes: 0,
            span: function.span,
            statement_waits: false,
        }
    }

    /// The structure of a block's state, and its function.
    pub(super) fn block(
        level: &'l mut Level<'p>,
        block: &Block,
        name: &str,
    ) -> (Vec<String>, Vec<String>) {
        let mut body = Self::new(level, block.actions, true);
        let (test, mut latching) = body.apart(|this| this.value(&block.condition));
        latching.extend(
            (block.condition != Expr::Number(1))
                .then(|| format!("if (!{}) return 1;", test.inner())),
        );
        latching.extend([
            "block->latched = 1;".into(),
            format!("wait_at(block, {}, 0);", body.level.program.line(block.span)),
        ]);
        latching.extend(body.waits.then(|| "s->resume = 0;".into()));
        let mut start = vec!["if (!block->latched) {".into()];
        start.extend(indented(latching));
        start.push("}".into());
        start.push(format!(
            "if (is_waiting(gameTracker, globalData, block, {})) return 1;",
            literal(&format!("{name}{TRACE}"))
        ));
        body.passing.push("Block *block = &s->block;".into());
        body.finish(name, &format!("CONTEXT, struct {name} *s"), start)
    }

    /// The same for a procedure that is not made of blocks. It has a structure only if it may wait.
    pub(super) fn procedure(
        level: &'l mut Level<'p>,
        id: FunctionId,
    ) -> (Vec<String>, Vec<String>) {
        let (name, body) = (level.function_name(id), Self::new(level, id, false));
        let function = body.function;
        let mut parameters = vec!["CONTEXT".into()];
        parameters.extend(body.waits.then(|| format!("struct {name} *s, Block *block")));
        parameters.extend(function.result.map(|kind| declaration(kind, "*result")));
        let passed = if body.waits { 0 } else { function.parameters as usize };
        parameters.extend(
            (0..passed)
                .map(|slot| declaration(function.locals[slot].kind, &local_name(function, slot))),
        );
        body.finish(&name, &parameters.join(", "), Vec::new())
    }

    fn finish(
        mut self,
        name: &str,
        parameters: &str,
        start: Vec<String>,
    ) -> (Vec<String>, Vec<String>) {
        let function = self.function;
        self.statements(&function.body);
        if !matches!(function.body.last(), Some(Statement { kind: StatementKind::Return(_), .. })) {
            self.leave(None);
        }
        let local = |slot: usize| {
            declaration(function.locals[slot].kind, &local_name(function, slot)) + ";"
        };
        let mut members = Vec::from_iter(self.is_block.then(|| "Block block;".into()));
        if self.waits {
            members.push("int resume;".into());
            members.extend((0..function.locals.len()).map(local).chain(self.kept));
        } else {
            self.passing.extend((function.parameters as usize..function.locals.len()).map(local));
        }
        if !self.callees.is_empty() {
            let frames: Vec<_> = self
                .callees
                .iter()
                .map(|&id| format!("struct {0} {0};", self.level.function_name(id)))
                .collect();
            members.push(format!("union {{ {} }} calls;", frames.join(" ")));
        }
        let structure = if members.is_empty() {
            members
        } else {
            super::braced(format!("struct {name} {{"), members, "};\n")
        };

        let resumes = (1..=self.resumes)
            .map(|point| format!("if (s->resume == {point}) goto resume{point};"));
        let lines =
            self.passing.into_iter().chain(start).chain(resumes).chain(self.lines).collect();
        let heading = format!(
            "{}\nstatic int {name}({parameters})\n{{",
            self.level.source_line(function.span)
        );
        (structure, super::braced(heading, lines, "}\n"))
    }

    /// What `write` gives, and the lines that must come before that.
    pub(super) fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, Vec<String>) {
        let outer = std::mem::take(&mut self.lines);
        (write(self), std::mem::replace(&mut self.lines, outer))
    }

    pub(super) fn temporary(&mut self, kind: Type) -> String {
        let name = format!("t{}", self.passing.len() + self.kept.len());
        let declared = declaration(kind, &name) + ";";
        if self.statement_waits {
            self.kept.push(declared);
            return format!("s->{name}");
        }
        self.passing.push(declared);
        name
    }

    pub(super) fn place(&self, storage: Storage) -> String {
        match storage {
            Storage::Local(slot) => format!(
                "{}{}",
                if self.waits { "s->" } else { "" },
                local_name(self.function, slot as usize)
            ),
            Storage::Variable(index) => format!(
                "var_{}",
                identifier(&self.level.program.header.game.variables[index as usize].name)
            ),
            Storage::Memory(index) => self.level.own_name(index as usize),
            Storage::Flag(_) => unreachable!("a native level has none"),
        }
    }

    /// Calls a helper that may fail.
    pub(super) fn attempt(&mut self, helper: &str, arguments: &str) {
        let separator = if arguments.is_empty() { "" } else { ", " };
        self.lines.push(format!(
            "TRY({helper}(globalData, {arguments}{separator}{}));",
            self.level.at(self.span)
        ));
    }

    fn resume_point(&mut self) -> u32 {
        self.resumes += 1;
        self.resumes
    }

    pub(super) fn wait(&mut self, frames: &Expr) {
        let (length, line, point) =
            (self.settle(frames).text, self.level.program.line(self.span), self.resume_point());
        let waiting = vec![
            format!("wait_at(block, {line}, {length});"),
            format!("s->resume = {point};"),
            format!("return {};", u8::from(self.is_block)),
        ];
        if matches!(frames, Expr::Number(1..)) {
            self.lines.extend(waiting);
        } else {
            self.attempt("may_wait", &length);
            self.lines.extend(super::braced(format!("if ({length} > 0) {{"), waiting, "}"));
        }
        self.lines.push(format!("resume{point}:;"));
    }

    /// `result` is empty, or a comma and where the result goes.
    pub(super) fn waiting_call(&mut self, id: FunctionId, arguments: &[String], result: &str) {
        let (callee, name, point) = (
            &self.level.program.functions[id as usize],
            self.level.function_name(id),
            self.resume_point(),
        );
        self.callees.insert(id);
        let given = arguments.iter().enumerate().map(|(slot, value)| {
            format!("s->calls.{name}.{} = {value};", local_name(callee, slot))
        });
        self.lines.extend(given.chain([
            format!("s->calls.{name}.resume = 0;"),
            format!("s->resume = {point};"),
            format!("resume{point}:;"),
            format!(
                "if (!{name}(GAME, &s->calls.{name}, block{result})) return {};",
                if self.is_block { "!stopped" } else { "0" }
            ),
        ]));
    }

    fn leave(&mut self, value: Option<&Expr>) {
        if self.is_block {
            self.lines.extend([
                "block->latched = 0;".into(),
                format!("return {};", u8::from(value != Some(&Expr::Number(1)))),
            ]);
            return;
        }
        if let Some(value) = value.filter(|_| self.function.result.is_some()) {
            let value = self.value(value).text;
            self.lines.push(format!("*result = {value};"));
        }
        self.lines.push("return 1;".into());
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.span = statement.span;
            self.statement_waits = Effects::of([statement.parts().0], &self.level.effects).waits;
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Do(expr) => {
                let call = self.value(expr).text;
                let is_inline = matches!(expr, Expr::Service(..) | Expr::Launch(..));
                self.lines
                    .extend(is_inline.then(|| format!("{};", call.trim_end_matches(" != 0"))));
            }
            &StatementKind::Assign(storage, ref expr) => self.assign(storage, expr),
            StatementKind::If(condition, then, otherwise) => {
                let heading = format!("if ({}) {{", self.value(condition).text);
                let [then, otherwise] =
                    [then, otherwise].map(|branch| self.apart(|this| this.statements(branch)).1);
                self.lines.extend([heading].into_iter().chain(indented(then)));
                self.lines.extend((!otherwise.is_empty()).then(|| "} else {".into()));
                self.lines.extend(indented(otherwise).chain(["}".into()]));
            }
            StatementKind::While(condition, body) => {
                let (test, mut lap) = self.apart(|this| this.value(condition));
                let heading = if lap.is_empty() {
                    format!("while ({}) {{", test.text)
                } else {
                    lap.push(format!("if (!{}) break;", test.inner()));
                    "for (;;) {".into()
                };
                lap.extend(
                    self.apart(|this| {
                        this.attempt("step", "");
                        this.statements(body);
                    })
                    .1,
                );
                self.lines.extend(super::braced(heading, lap, "}"));
            }
            StatementKind::Return(value) => self.leave(Some(value)),
        }
    }

    fn assign(&mut self, storage: Storage, expr: &Expr) {
        let variable = match storage {
            Storage::Variable(index) => {
                Some(&self.level.program.header.game.variables[index as usize])
            }
            Storage::Memory(index) => Some(&self.level.module.memory[index as usize]),
            _ => None,
        };
        // The compiler has checked a constant.
        let checked = variable.filter(|own| {
            (own.least, own.most) != (i32::MIN, i32::MAX) && !matches!(expr, Expr::Number(_))
        });
        let (value, place) = (self.value(expr).text, self.place(storage));
        match checked {
            Some(own) => self.attempt(
                "store",
                &format!(
                    "&{place}, {value}, {}, {}, {}",
                    literal(&own.name),
                    number(own.least),
                    number(own.most)
                ),
            ),
            None => self.lines.push(format!("{place} = {value};")),
        }
    }
}

impl Level<'_> {
    /// A place in the source, as faults name it.
    pub(super) fn at(&self, span: Span) -> String {
        literal(&format!("{}:{}", self.program.files[span.file].name, self.program.line(span)))
    }

    pub(super) fn source_line(&self, span: Span) -> String {
        let text = &self.program.files[span.file].text;
        let line = text[text[..span.start].rfind('\n').map_or(0, |end| end + 1)..]
            .lines()
            .next()
            .unwrap_or_default();
        comment(&format!("line {}: {}", self.program.line(span), line.trim().trim_end_matches('{')))
    }
}
