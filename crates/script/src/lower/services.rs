//! Calls of a host's services, and the values that only they take.

use callsheet_runtime::{Form, Service, Sort, format_takes};
use foldhash::HashMap;

use super::{Lowering, number};
use crate::diagnostics::GUESSED_SERVICE;
use crate::ir::Expr;
use crate::syntax::ast::{self, ExprKind, Name};
use crate::{Span, Surroundings, Type};

pub(super) struct Services<'a> {
    pub(super) offered: HashMap<&'a str, &'a Service>,
    pub(super) called: Vec<Service>,
    /// Where each name is among those, with each list of parameters.
    positions: HashMap<(&'a str, Vec<u8>), u32>,
}

impl<'a> Services<'a> {
    pub(super) fn of(surroundings: &'a Surroundings) -> Self {
        let offered =
            surroundings.services.iter().map(|service| (&*service.name, service)).collect();
        Self { offered, called: Vec::new(), positions: HashMap::default() }
    }
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn service(
        &mut self,
        service: &'a Service,
        name: &Name,
        arguments: &[ast::Expr],
    ) -> Option<(Expr, Option<Type>)> {
        let mut takes = service.takes.clone();
        if let (Form::Print, Some(format)) = (service.form, arguments.first()) {
            takes.extend(self.format(format)?);
        }
        let kinds: Vec<Type> = takes.iter().map(|&sort| sort.into()).collect();
        let given = self.arguments(name, arguments, &kinds, &[])?;

        let Services { called, positions, .. } = &mut self.services;
        let key = (&*service.name, takes.iter().map(|&sort| sort as u8).collect());
        let position = *positions.entry(key).or_insert(number(called.len()));
        if position == number(called.len()) {
            called.push(Service { takes, ..service.clone() });
            if service.is_guessed {
                let message =
                    format!("`{}` is only inferred to be at slot {}", name.text, service.offset);
                self.diagnostics.warn(
                    &GUESSED_SERVICE,
                    name.span,
                    message,
                    "try the level in the game",
                );
            }
        }
        Some((Expr::Service(position, given), service.gives.map(Type::from)))
    }

    /// What a format takes. The game would crash on one that does not fit, so it is written out.
    fn format(&mut self, format: &ast::Expr) -> Option<Vec<Sort>> {
        let ExprKind::Text(text) = &format.kind else {
            return self.wrong(
                format.span,
                "a format must be written in place",
                "to show a text, put \"%s\" before it",
            );
        };
        format_takes(text).or_else(|| {
            self.wrong(
                format.span,
                "this is no format that a service can print",
                "write `%d`, `%f` or `%s`, and `%%` for the sign",
            )
        })
    }

    pub(super) fn text(&mut self, text: &str, span: Span) -> Option<Expr> {
        if text.contains('\0') {
            return self.wrong(span, "a text cannot hold a null character", "");
        }
        Some(Expr::Text(text.into()))
    }

    pub(super) fn float(&mut self, value: f32, span: Span) -> Option<Expr> {
        if value.is_finite() {
            Some(Expr::Float(value.to_bits()))
        } else {
            self.wrong(span, "this does not fit in a float", "")
        }
    }
}
