//! Levels, and what is made of blocks: events, triggers, and procedures that run beside their callers.

use callsheet_runtime::{Kind, Scope, Variable};

use super::expressions::Typed;
use super::{Body, Lowering, number};
use crate::diagnostics::{DUPLICATE_NAME, NOT_ALLOWED};
use crate::ir::{
    Access, Block, Expr, Local, Module, Process, ProcessId, Statement, StatementKind, Storage,
};
use crate::syntax::ast::{self, Declaration, Name, StatementKind as Written, has_blocks};
use crate::{Span, Type};

impl<'a> Lowering<'a, '_> {
    pub(super) fn declare_level(&mut self, module: u32, own: &Declaration) {
        self.define(Kind::Level, Scope::Game, &own.name, module);
        let unit = own.value("unit").and_then(|unit| self.bounded(unit, 0..=0x7FFF));
        self.header.modules.push(own.name.text.clone());
        self.modules.push(Module { span: own.span, unit, ..Module::default() });
    }

    /// `load Level`, in a scene.
    pub(super) fn load(&mut self, name: &Name) -> Option<()> {
        let level = self.resolve(Kind::Level, name, Access::Used)?;
        for scene in self.module().scenes.clone() {
            let levels = self.header.game.levels.entry(scene).or_default();
            levels.extend((!levels.contains(&level)).then_some(level));
        }
        Some(())
    }

    pub(super) fn declare_event(&mut self, name: &Name, body: &'a [ast::Statement]) -> Body<'a> {
        let position = self.module().events.len();
        self.define(Kind::Event, self.own_scope(), name, number(position));
        self.module().events.push(Process {
            name: name.text.clone(),
            span: name.span,
            ..Process::default()
        });
        Body::Event(position, body)
    }

    fn fixed_trigger(&mut self, fixed: Option<&ast::Expr>) -> Option<u32> {
        self.bounded(fixed?, 0..=0xFF_FFFF)
    }

    pub(super) fn reserve_trigger(&mut self, name: &Name, fixed: Option<&ast::Expr>) {
        if let Some(id) = self.fixed_trigger(fixed)
            && !self.names.reserve(Kind::Trigger, self.own_scope(), id)
        {
            let message = format!("another trigger has the number {id}");
            self.diagnostics.error(&DUPLICATE_NAME, name.span, message, "give one of them another");
        }
    }

    pub(super) fn declare_trigger(
        &mut self,
        name: &Name,
        fixed: Option<&ast::Expr>,
        body: &'a [ast::Statement],
    ) -> Body<'a> {
        let scope = self.own_scope();
        let id = self
            .fixed_trigger(fixed)
            .unwrap_or_else(|| self.names.allocate(Kind::Trigger, scope, 1, 1));
        let process = Process { trigger: Some(id.cast_signed()), ..Process::default() };
        Body::Process(self.add_process((Kind::Trigger, id), name, process), body)
    }

    pub(super) fn declare_process(&mut self, own: &'a ast::Procedure) -> Body<'a> {
        if let Some(result) = &own.result {
            let message =
                "a procedure that is made of blocks runs beside its caller, and gives no value";
            self.diagnostics.error(
                &NOT_ALLOWED,
                result.span,
                message,
                "keep the value in a variable",
            );
        }
        let parameter = |(name, kind): &(Name, Name)| {
            let kind = self.type_named(kind);
            self.remember(Variable::UNNAMED, Local { name: name.text.clone(), kind })
        };
        let process = Process {
            parameters: own.parameters.iter().map(parameter).collect(),
            ..Process::default()
        };
        let function = self.new_function();
        Body::Process(self.add_process((Kind::Procedure, function), &own.name, process), &own.body)
    }

    fn add_process(&mut self, (kind, given): (Kind, u32), name: &Name, process: Process) -> usize {
        let (scope, position) = (self.own_scope(), self.module().procedures.len());
        self.define(kind, scope, name, given);
        self.module().procedures.push(Process {
            name: name.text.clone(),
            span: name.span,
            ..process
        });
        let module = self.here.module.unwrap_or_default();
        self.processes
            .insert((kind, scope, given), ProcessId { module, position: number(position) });
        position
    }

    pub(super) fn event_blocks(&mut self, position: usize, body: &[ast::Statement]) {
        let title = format!("event {}", self.module().events[position].name);
        self.begin(&title);
        self.module().events[position].blocks = self.blocks(body, &[]);
    }

    pub(super) fn process_blocks(&mut self, position: usize, body: &[ast::Statement]) {
        let Process { name, span, parameters, trigger, .. } =
            self.module().procedures[position].clone();
        self.begin(&format!("{} {name}", if trigger.is_some() { "trigger" } else { "proc" }));
        self.here.parting = 1;
        self.module().procedures[position].blocks = if has_blocks(body) {
            self.blocks(body, &parameters)
        } else {
            // A plain trigger is one block, which starts at once and ends it.
            let actions = self.new_function();
            self.function(actions, span, |this| {
                let mut statements = this.block(body);
                statements.push(Statement { span, kind: StatementKind::Return(Expr::Number(1)) });
                statements
            });
            vec![Block { span, condition: Expr::Number(1), actions }]
        };
    }

    fn blocks(&mut self, body: &[ast::Statement], parameters: &[u32]) -> Vec<Block> {
        let block = |statement: &ast::Statement| {
            let (span, Written::When(condition, body)) = (statement.span, &statement.kind) else {
                let fix = "put it inside `when true { … }`";
                self.diagnostics.error(
                    &NOT_ALLOWED,
                    statement.span,
                    "only `when` blocks can stand here",
                    fix,
                );
                return None;
            };
            let locals = &self.modules[self.here.module? as usize].locals;
            let parameter = |&index: &u32| {
                let Local { name, kind } = locals[index as usize].clone();
                (name, Storage::Memory(index), kind)
            };
            self.here.locals = parameters.iter().map(parameter).collect();
            let (condition, actions) =
                (self.typed(condition, Type::Condition), self.new_function());
            self.function(actions, span, |this| this.block(body));
            Some(Block { span, condition: condition?, actions })
        };
        body.iter().filter_map(block).collect()
    }

    /// A trigger of this module's, or of a level that its scene loads.
    fn find_trigger(&self, name: &str) -> Option<(Scope, u32)> {
        let scene = self.modules[self.here.module? as usize].scenes.first();
        let levels =
            scene.and_then(|scene| self.header.game.levels.get(scene)).into_iter().flatten();
        let mut scopes = self.here.module.iter().chain(levels).map(|&module| Scope::Module(module));
        scopes.find_map(|scope| Some((scope, self.names.get(Kind::Trigger, scope, name)?.0.number)))
    }

    /// What a procedure's name starts, if it is made of blocks.
    pub(super) fn process_of(&self, (scope, function): (Scope, u32)) -> Option<ProcessId> {
        self.processes.get(&(Kind::Procedure, scope, function)).copied()
    }

    pub(super) fn launch(
        &mut self,
        process: ProcessId,
        name: &Name,
        arguments: &[ast::Expr],
    ) -> Option<Expr> {
        let module = &self.modules[process.module as usize];
        let parameters = module.procedures[process.position as usize].parameters.iter();
        let kinds: Vec<Type> =
            parameters.map(|&index| module.locals[index as usize].kind).collect();
        Some(Expr::Launch(process, self.arguments(name, arguments, &kinds, &[])?))
    }

    /// `trigger Name`.
    pub(super) fn call_trigger(&mut self, verb: &Name, arguments: &[ast::Expr]) -> Option<Expr> {
        let name = self.only_name(verb.span, arguments)?;
        Some(Expr::Launch(self.trigger_named(&name)?, Vec::new()))
    }

    /// `active Name`, of a trigger or a procedure.
    pub(super) fn is_active(&mut self, verb: &Name, arguments: &[ast::Expr]) -> Option<Typed> {
        let name = self.only_name(verb.span, arguments)?;
        let procedure =
            self.find(Kind::Procedure, &name.text).and_then(|found| self.process_of(found));
        Some((Expr::Active(procedure.or_else(|| self.trigger_named(&name))?), Type::Condition))
    }

    fn only_name(&mut self, span: Span, arguments: &[ast::Expr]) -> Option<Name> {
        let name = if let [only] = arguments { only.as_name() } else { None };
        name.or_else(|| self.wrong(span, "this takes the name of one trigger", ""))
    }

    fn trigger_named(&mut self, name: &Name) -> Option<ProcessId> {
        let Some((scope, id)) = self.find_trigger(&name.text) else {
            return self.unknown("trigger", &[Kind::Trigger], name, &[]);
        };
        self.mention(Kind::Trigger, (scope, id), Access::Used, name.span);
        self.processes.get(&(Kind::Trigger, scope, id)).copied()
    }
}
