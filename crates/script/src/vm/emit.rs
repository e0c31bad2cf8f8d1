//! The IR to bytecode.

use std::sync::Arc;

use callsheet_runtime::{Behaviour, Event, FunctionId, Response};
use foldhash::HashMap;

use super::Bytecode;
use super::gate::Gate;
use super::logic::{Block, Procedure};
use super::op::{LINKS, Op, Operand};
use crate::ir::{
    Expr, Guard, Module, Operator, Process, ProcessId, Program, Statement, StatementKind, Storage,
    Tables,
};
use crate::{Aspect, Command, Span};

struct Emitter<'a> {
    program: &'a Program,
    out: Bytecode,
    /// The functions that are used and may not have been emitted.
    wanted: Vec<FunctionId>,
    /// Guards are given the numbers after the program's functions.
    next_guard: FunctionId,
    /// The first free local of the function being emitted, and how many it has needed.
    free: u32,
    frame: u32,
    /// Where each of the program's services and texts is among the module's.
    services: HashMap<u32, u32>,
    texts: HashMap<Arc<str>, u32>,
}

impl Bytecode {
    /// Compiles one of a program's modules, with a copy of each shared function that it uses.
    pub fn of(program: &Program, module: usize) -> Self {
        let (level, module) = (count(&program.modules[..module]), &program.modules[module]);
        let out = Self {
            game: program.header.game.fingerprint,
            level,
            scenes: module.scenes.clone(),
            memory: module.memory.clone(),
            setup: module.setup,
            ..Self::default()
        };
        let mut emitter = Emitter {
            program,
            out,
            wanted: Vec::from_iter(module.setup),
            next_guard: count(&program.functions),
            free: 0,
            frame: 0,
            services: HashMap::default(),
            texts: HashMap::default(),
        };
        emitter.tables(&module.tables);
        emitter.logic(module);
        while let Some(function) = emitter.wanted.pop() {
            emitter.function(function);
        }
        emitter.out
    }
}

fn count<T>(items: &[T]) -> u32 {
    items.len().try_into().unwrap_or(u32::MAX)
}

fn local(slot: u32) -> Operand {
    Operand::Read(Storage::Local(slot))
}

/// The IR counts locals from the first parameter.
fn in_frame(storage: Storage) -> Storage {
    if let Storage::Local(slot) = storage { Storage::Local(slot + LINKS) } else { storage }
}

impl Emitter<'_> {
    fn tables(&mut self, tables: &Tables<Guard>) {
        for (guard, event) in &tables.events {
            let row = (
                self.guard(guard.asked.as_ref(), guard.span),
                Event { test: self.guard(guard.live.as_ref(), guard.span), ..*event },
            );
            self.out.tables.events.push(row);
            if let Response::Function(function) = event.response {
                self.wanted.push(function);
            }
        }
        for placement in tables.actors.iter().map(|(_, row)| row.placement) {
            self.wanted.extend(placement.update);
            if let Behaviour::Routine(routine) = placement.behaviour {
                self.wanted.push(routine);
            }
        }
        self.out.tables.entrances = self.rows(&tables.entrances);
        self.out.tables.actors = self.rows(&tables.actors);
        self.out.tables.exits = self.rows(&tables.exits);
        self.out.tables.regions = self.rows(&tables.regions);
    }

    fn logic(&mut self, module: &Module) {
        let most_flags = self.program.header.game.rules.flags.count.unwrap_or(u32::MAX);
        for (position, process) in module.processes().enumerate() {
            let first = count(&self.out.logic.blocks);
            for block in &process.blocks {
                let (gate, rest) =
                    Gate::of(count(&self.out.logic.blocks), &block.condition, most_flags);
                let test =
                    self.guard(rest.as_ref(), block.span).map(|test| self.out.entries[&test]);
                self.function(block.actions);
                let (actions, line) =
                    (self.out.entries[&block.actions], self.program.line(block.span));
                self.out.logic.gates.push(gate);
                self.out.logic.blocks.push(Block {
                    test,
                    actions,
                    name: process.name.clone(),
                    line,
                });
            }
            let (logic, Process { parameters, trigger, .. }) = (&mut self.out.logic, process);
            let blocks = first..count(&logic.blocks);
            if position < module.events.len() {
                logic.event_blocks = blocks.end;
            } else {
                logic.procedures.push(Procedure {
                    blocks,
                    parameters: parameters.clone(),
                    trigger: *trigger,
                });
            }
        }
        if module.scenes.is_empty() {
            self.out.logic.debug = self.program.debug(module);
        }
        Gate::link(&mut self.out.logic.gates);
    }

    /// The number by which another level knows a procedure. `None` for this module's own.
    fn foreign_trigger(&self, ProcessId { module, position }: ProcessId) -> Option<i32> {
        self.program.modules[module as usize].procedures[position as usize]
            .trigger
            .filter(|_| module != self.out.level)
    }

    fn rows<T: Copy>(&mut self, rows: &[(Guard, T)]) -> Vec<(Option<FunctionId>, T)> {
        rows.iter()
            .map(|(guard, row)| (self.guard(guard.asked.as_ref(), guard.span), *row))
            .collect()
    }

    fn guard(&mut self, condition: Option<&Expr>, span: Span) -> Option<FunctionId> {
        let (condition, function) = (condition?, self.next_guard);
        self.next_guard += 1;
        self.wanted.extend(condition.calls());
        self.body(
            function,
            span,
            0,
            &[Statement { span, kind: StatementKind::Return(condition.clone()) }],
        );
        Some(function)
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.program.functions[id as usize];
        if !self.out.entries.contains_key(&id) {
            self.wanted.extend(function.calls.iter().chain(&function.starts));
            self.out
                .routines
                .extend((!function.steps.is_empty()).then(|| (id, function.steps.clone())));
            self.body(id, function.span, count(&function.locals), &function.body);
        }
    }

    fn body(&mut self, function: FunctionId, span: Span, locals: u32, statements: &[Statement]) {
        self.mark_line(span);
        let entry = self.add(Op::Enter(0));
        self.out.entries.insert(function, entry);
        (self.free, self.frame) = (LINKS + locals, LINKS + locals);
        self.block(statements);
        self.add(Op::Return(Operand::Number(0)));
        self.out.code[entry as usize] = Op::Enter(self.frame);
    }

    fn mark_line(&mut self, span: Span) {
        let (source, files) = (&self.program.files[span.file], &mut self.out.files);
        let file = files.iter().position(|name| *name == source.name).unwrap_or(files.len());
        files.extend((file == files.len()).then(|| source.name.clone()));
        let line = self.program.line(span);
        if self.out.lines.last().is_none_or(|last| (last.1, last.2) != (file, line)) {
            self.out.lines.push((count(&self.out.code), file, line));
        }
    }

    fn add(&mut self, op: Op) -> u32 {
        self.out.code.push(op);
        count(&self.out.code) - 1
    }

    /// Has some jumps lead to the next operation.
    fn land(&mut self, jumps: impl IntoIterator<Item = u32>) {
        let here = count(&self.out.code);
        for jump in jumps {
            if let Op::Jump(target) | Op::Branch { target, .. } = &mut self.out.code[jump as usize]
            {
                *target = here;
            }
        }
    }

    fn temporaries(&mut self, count: u32) -> u32 {
        self.free += count;
        self.frame = self.frame.max(self.free);
        self.free - count
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            let free = self.free;
            self.statement(statement);
            self.free = free;
        }
    }

    fn statement(&mut self, statement: &Statement) {
        self.mark_line(statement.span);
        match &statement.kind {
            StatementKind::Do(expr) => _ = self.value(expr),
            StatementKind::Assign(storage, expr) => {
                let value = self.value(expr);
                self.add(Op::Store(in_frame(*storage), value));
            }
            StatementKind::If(condition, then, otherwise) => {
                let mut past = self.jumps(condition, false);
                self.block(then);
                if !otherwise.is_empty() {
                    let over = vec![self.add(Op::Jump(0))];
                    self.land(std::mem::replace(&mut past, over));
                    self.block(otherwise);
                }
                self.land(past);
            }
            StatementKind::While(condition, body) => {
                let top = count(&self.out.code);
                let past = self.jumps(condition, false);
                self.block(body);
                self.mark_line(statement.span);
                self.add(Op::Jump(top));
                self.land(past);
            }
            StatementKind::Return(expr) => {
                let value = self.value(expr);
                self.add(Op::Return(value));
            }
        }
    }

    /// Emits a test, and returns the jumps that are taken if it comes out as `when`.
    fn jumps(&mut self, condition: &Expr, when: bool) -> Vec<u32> {
        match condition {
            Expr::Not(inner) => self.jumps(inner, !when),
            Expr::And(sides) | Expr::Or(sides) => {
                // The outcome of the first side that settles the whole.
                let settles = matches!(condition, Expr::Or(_));
                let (first, mut second) =
                    (self.jumps(&sides[0], settles), self.jumps(&sides[1], when));
                if settles == when {
                    second.extend(first);
                } else {
                    self.land(first);
                }
                second
            }
            Expr::Binary(test, sides) if test.compares() => {
                let [left, right] = self.operands(sides);
                vec![self.add(Op::Branch { when, test: *test, left, right, target: 0 })]
            }
            _ => {
                let left = self.value(condition);
                vec![self.add(Op::Branch {
                    when,
                    test: Operator::Unequal,
                    left,
                    right: Operand::Number(0),
                    target: 0,
                })]
            }
        }
    }

    fn operands(&mut self, [left, right]: &[Expr; 2]) -> [Operand; 2] {
        let mut first = self.value(left);
        // What the right side calls may change what the left side reads.
        if right.may_act() {
            let kept = self.temporaries(1);
            self.add(Op::Store(Storage::Local(kept), first));
            first = local(kept);
        }
        [first, self.value(right)]
    }

    /// Puts arguments in a row of locals after `before` others, and returns the first of them all.
    fn arguments(&mut self, before: u32, arguments: &[Expr]) -> u32 {
        let first = self.temporaries((before + count(arguments)).max(1));
        let free = self.free;
        for (slot, argument) in (first + before..).zip(arguments) {
            let value = self.value(argument);
            self.add(Op::Store(Storage::Local(slot), value));
            self.free = free;
        }
        self.free = first + 1;
        first
    }

    fn value(&mut self, expr: &Expr) -> Operand {
        local(match expr {
            &Expr::Number(number) => return Operand::Number(number),
            &Expr::Float(bits) => return Operand::Number(bits.cast_signed()),
            Expr::Text(text) => {
                let position = *self.texts.entry(Arc::clone(text)).or_insert_with(|| {
                    self.out.texts.push(Arc::clone(text));
                    count(&self.out.texts) - 1
                });
                return Operand::Number(position.cast_signed());
            }
            &Expr::Read(storage) => return Operand::Read(in_frame(storage)),
            Expr::Table(table, index) => {
                let (index, to) = (self.value(index), self.temporaries(1));
                self.add(Op::Table { to, table: *table, index });
                to
            }
            Expr::Binary(operator, sides) => {
                let ([left, right], to) = (self.operands(sides), self.temporaries(1));
                self.add(Op::Binary(to, *operator, left, right));
                to
            }
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) => {
                let to = self.temporaries(1);
                self.add(Op::Store(Storage::Local(to), Operand::Number(0)));
                let past = self.jumps(expr, false);
                self.add(Op::Store(Storage::Local(to), Operand::Number(1)));
                self.land(past);
                to
            }
            Expr::Command(Command::Wait, arguments) => {
                let frames = self.value(&arguments[0]);
                self.add(Op::Wait(frames));
                return Operand::Number(0);
            }
            Expr::Service(service, arguments) => {
                let position = *self.services.entry(*service).or_insert_with(|| {
                    self.out.services.push(self.program.services[*service as usize].clone());
                    count(&self.out.services) - 1
                });
                let first = self.arguments(0, arguments);
                self.add(Op::Service(position, first));
                first
            }
            &Expr::Launch(process, ref arguments) => {
                let first = self.arguments(0, arguments);
                let foreign = self
                    .foreign_trigger(process)
                    .map(|trigger| Op::Trigger(process.module, trigger));
                self.add(foreign.unwrap_or(Op::Launch(process.position, first)));
                first
            }
            &Expr::Active(process) => {
                let to = self.temporaries(1);
                let foreign = self.foreign_trigger(process).map(|trigger| Op::TriggerActive {
                    to,
                    level: process.module,
                    trigger,
                });
                self.add(foreign.unwrap_or(Op::Active { to, procedure: process.position }));
                to
            }
            Expr::Command(command, arguments) => {
                let (first, signature) = (self.arguments(0, arguments), command.signature());
                self.add(Op::Command(*command, first));
                if signature.result.is_some() && signature.reads.contains(&Aspect::Player) {
                    self.add(Op::Answer(first));
                }
                first
            }
            Expr::Call(function, arguments) => {
                let first = self.arguments(LINKS, arguments);
                self.add(Op::Call(*function, first));
                first
            }
        })
    }
}
