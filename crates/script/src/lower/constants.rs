//! Numbers that are known before the game runs.

use std::ops::RangeInclusive;

use super::Lowering;
use crate::diagnostics::{NOT_ALLOWED, WRONG_TYPE};
use crate::ir::Expr;
use crate::syntax::ast::{self, Declaration};
use crate::{Span, Type};

/// How many constants may depend each on the next.
const MAX_CHAIN: usize = 16;

/// A constant is worked out when it is first needed, so the order of declarations does not matter.
#[derive(Clone, Copy)]
pub(super) enum Constant<'a> {
    Written(&'a ast::Expr),
    Known(Option<i32>),
}

impl Lowering<'_, '_> {
    pub(super) fn named_constant(&mut self, number: u32, span: Span) -> Option<i32> {
        let expr = match self.constants[number as usize] {
            Constant::Known(value) => return value,
            Constant::Written(expr) => expr,
        };
        if self.constant_depth == MAX_CHAIN {
            let message = format!(
                "this constant depends on itself, or on a chain of more than {MAX_CHAIN} later ones"
            );
            self.diagnostics.error(
                &NOT_ALLOWED,
                span,
                message,
                "declare constants before those that use them",
            );
            self.constants[number as usize] = Constant::Known(None);
            return None;
        }
        let outer = std::mem::take(&mut self.here);
        self.constant_depth += 1;
        let value = self.constant(expr, Type::Number);
        self.constant_depth -= 1;
        (self.here, self.constants[number as usize]) = (outer, Constant::Known(value));
        value
    }

    pub(super) fn constant(&mut self, expr: &ast::Expr, kind: Type) -> Option<i32> {
        if let Expr::Number(value) = self.typed(expr, kind)? {
            return Some(value);
        }
        self.diagnostics.error(
            &WRONG_TYPE,
            expr.span,
            "this must be known before the game runs",
            "use a name, a number or a `const`",
        );
        None
    }

    /// A constant number within a range, as the type that holds it.
    pub(super) fn bounded<T: TryFrom<i32>>(
        &mut self,
        expr: &ast::Expr,
        range: RangeInclusive<i32>,
    ) -> Option<T> {
        let value = self.constant(expr, Type::Number)?;
        if !range.contains(&value) {
            self.diagnostics.error(
                &WRONG_TYPE,
                expr.span,
                format!("{value} is not from {} to {}", range.start(), range.end()),
                "",
            );
            return None;
        }
        value.try_into().ok()
    }

    /// A clause's number, from 0 up.
    pub(super) fn amount<T: TryFrom<i32>>(
        &mut self,
        declaration: &Declaration,
        clause: &str,
    ) -> Option<T> {
        self.bounded(declaration.value(clause)?, 0..=0x7FFF)
    }

    /// A clause's constant of some type.
    pub(super) fn clause(
        &mut self,
        declaration: &Declaration,
        clause: &str,
        kind: Type,
    ) -> Option<u32> {
        self.constant(declaration.value(clause)?, kind).map(i32::cast_unsigned)
    }
}
