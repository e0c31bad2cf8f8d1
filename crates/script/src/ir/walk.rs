//! Questions about a whole program.

use std::collections::BTreeSet;

use callsheet_runtime::{EventDebug, FunctionId};

use super::{Expr, Module, Program, StatementKind, Storage};
use crate::Span;

impl Program {
    /// The line that a span starts on.
    pub fn line(&self, span: Span) -> u32 {
        self.files[span.file].line(span).try_into().unwrap_or(u32::MAX)
    }

    /// The functions that a module's blocks run or call, each after those that it calls.
    pub fn functions_of(&self, module: &Module) -> Vec<FunctionId> {
        let roots = module
            .blocks()
            .flat_map(|block| block.condition.calls().into_iter().chain([block.actions]));
        let mut stack: Vec<(FunctionId, bool)> = roots.map(|function| (function, false)).collect();
        stack.reverse();
        let (mut seen, mut order) = (BTreeSet::new(), Vec::new());
        while let Some((function, is_ready)) = stack.pop() {
            if is_ready {
                order.push(function);
            } else if seen.insert(function) {
                stack.push((function, true));
                stack.extend(
                    self.functions[function as usize].calls.iter().map(|&called| (called, false)),
                );
            }
        }
        order
    }

    /// Visits each part of each value in a module's conditions and in some functions, with where that
    /// value is stored, if it is.
    pub fn visit_logic(
        &self,
        module: &Module,
        functions: &[FunctionId],
        visitor: &mut impl FnMut(Option<Storage>, &Expr),
    ) {
        let mut visit = |stored, expr: &Expr| {
            expr.any(&mut |part| {
                visitor(stored, part);
                false
            });
        };
        module.blocks().for_each(|block| visit(None, &block.condition));
        for statement in functions.iter().flat_map(|&own| &self.functions[own as usize].body) {
            statement.visit(&mut |own, expr| {
                visit(
                    if let StatementKind::Assign(to, _) = own.kind { Some(to) } else { None },
                    expr,
                );
            });
        }
    }

    /// A level's own variables, and the shared ones that it uses.
    pub fn debug(&self, module: &Module) -> EventDebug {
        let mut used = BTreeSet::new();
        self.visit_logic(module, &self.functions_of(module), &mut |stored, part| {
            let read = if let &Expr::Read(storage) = part { Some(storage) } else { None };
            for storage in [stored, read] {
                if let Some(Storage::Variable(index)) = storage {
                    used.insert(index);
                }
            }
        });
        let own = module.memory.iter().map(|variable| variable.name.clone()).zip((0..).step_by(4));
        EventDebug {
            event_vars: used
                .into_iter()
                .map(|index| (self.header.game.variables[index as usize].name.clone(), index))
                .collect(),
            unsaved_vars: own.filter(|(name, _)| !name.is_empty()).collect(),
        }
    }
}
