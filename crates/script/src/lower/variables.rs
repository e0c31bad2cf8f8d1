//! Declaring variables: those that everything shares, and a scene's or a level's own.

use callsheet_runtime::layout::SHARED_VARIABLES;
use callsheet_runtime::{Kind, Scope, Variable};

use super::{Lowering, number};
use crate::Type;
use crate::diagnostics::{DUPLICATE_NAME, NOT_ALLOWED};
use crate::ir::Local;
use crate::syntax::ast::{self, Item};

impl Lowering<'_, '_> {
    fn fixed_index(&mut self, own: &ast::Variable) -> Option<u32> {
        self.bounded(own.index.as_ref()?, 0..=SHARED_VARIABLES.cast_signed() - 1)
    }

    pub(super) fn reserve_indices(&mut self, globals: &[&Item]) {
        for item in globals {
            let Item::Variable(own) = item else { continue };
            let Some(index) = self.fixed_index(own) else { continue };
            if !self.names.reserve(Kind::Variable, Scope::Game, index) {
                let message = format!("another variable has the index {index}");
                let fix = "declare it once; every level knows a saved variable";
                self.diagnostics.error(&DUPLICATE_NAME, own.name.span, message, fix);
            }
            self.duties.fixed_variables.insert(index);
        }
    }

    pub(super) fn declare_variable(&mut self, own: &ast::Variable) {
        let (least, most) = own.range.as_ref().map_or((i32::MIN, i32::MAX), |[least, most]| {
            let least = self.constant(least, Type::Number).unwrap_or(i32::MIN);
            (least, self.bounded(most, least..=i32::MAX).unwrap_or(i32::MAX))
        });
        let initial = own.initial.as_ref().and_then(|expr| self.bounded(expr, least..=most));
        let (name, initial) = (own.name.text.clone(), initial.unwrap_or(0.clamp(least, most)));
        let variable = Variable { name: name.clone(), least, most, initial, saved: own.is_saved };
        if self.here.module.is_some() {
            if let Some(index) = &own.index {
                self.diagnostics.error(
                    &NOT_ALLOWED,
                    index.span,
                    "only a shared variable has an index",
                    "write `saved var`",
                );
            }
            let kind = if own.range.is_some() { Type::Number } else { Type::Handle };
            let index = self.remember(variable, Local { name, kind });
            self.define(Kind::SceneVariable, self.own_scope(), &own.name, index);
            return;
        }
        if own.range.is_none() {
            let fix = "declare it with `var`, inside a level";
            self.diagnostics.error(
                &NOT_ALLOWED,
                own.name.span,
                "a handle cannot be shared or saved",
                fix,
            );
        }
        let index = self
            .fixed_index(own)
            .unwrap_or_else(|| self.names.allocate(Kind::Variable, Scope::Game, 0, 1));
        let variables = &mut self.header.game.variables;
        variables.resize(variables.len().max(index as usize + 1), Variable::UNNAMED);
        variables[index as usize] = variable;
        self.define(Kind::Variable, Scope::Game, &own.name, index);
    }

    /// Adds to the current module's memory, and says where.
    pub(super) fn remember(&mut self, variable: Variable, local: Local) -> u32 {
        let module = self.module();
        module.memory.push(variable);
        module.locals.push(local);
        number(module.memory.len() - 1)
    }
}
