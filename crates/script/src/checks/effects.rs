//! Recursion, guards that change something, and waits where no frame can pass.

use crate::diagnostics::{Diagnostics, NOT_ALLOWED};
use crate::ir::{Expr, Program, Statement, StatementKind, Storage};
use crate::lower::Duties;

#[derive(Debug, Clone, Copy, Default)]
struct Effects {
    waits: bool,
    writes: bool,
}

impl Effects {
    fn add(&mut self, expr: &Expr, of_functions: &[Self]) {
        expr.any(&mut |part| {
            let (waits, writes) = match part {
                Expr::Command(command, _) => {
                    (command.signature().waits, !command.signature().writes.is_empty())
                }
                Expr::Call(function, _) => (
                    of_functions[*function as usize].waits,
                    of_functions[*function as usize].writes,
                ),
                _ => (false, false),
            };
            (self.waits, self.writes) = (self.waits || waits, self.writes || writes);
            false
        });
    }
}

pub(crate) fn check(program: &Program, duties: &Duties, diagnostics: &mut Diagnostics) {
    let effects = effects_of_functions(program, diagnostics);
    for &(function, span) in
        duties.each_frame.iter().filter(|(function, _)| effects[*function as usize].waits)
    {
        let message = format!(
            "`{}` is run within one frame, so it may not wait",
            program.functions[function as usize].title
        );
        diagnostics.error(
            &NOT_ALLOWED,
            span,
            message,
            "have it `raise` a signal, and wait in `on raised`",
        );
    }
    for guard in
        program.modules.iter().flat_map(|module| module.tables.guards()).chain(&duties.setup_guards)
    {
        let mut own = Effects::default();
        for expr in guard.asked.iter().chain(&guard.live) {
            own.add(expr, &effects);
        }
        if own.waits || own.writes {
            diagnostics.error(
                &NOT_ALLOWED,
                guard.span,
                "a guard may only ask, and this one changes something or waits",
                "do that inside an event's block",
            );
        }
    }
}

/// Works from the functions that call none up to their callers. Any that are left call each other.
fn effects_of_functions(program: &Program, diagnostics: &mut Diagnostics) -> Vec<Effects> {
    let functions = &program.functions;
    let mut callers = vec![Vec::new(); functions.len()];
    for (caller, function) in functions.iter().enumerate() {
        for &called in &function.calls {
            callers[called as usize].push(caller);
        }
    }
    let mut unknown: Vec<usize> = functions.iter().map(|function| function.calls.len()).collect();
    let mut ready: Vec<usize> =
        (0..functions.len()).filter(|&function| unknown[function] == 0).collect();
    let mut effects = vec![Effects::default(); functions.len()];
    while let Some(function) = ready.pop() {
        let mut own = Effects::default();
        let mut visitor = |statement: &Statement, expr: &Expr| {
            own.add(expr, &effects);
            own.writes |= matches!(statement.kind, StatementKind::Assign(storage, _) if !matches!(storage, Storage::Local(_)));
        };
        for statement in &functions[function].body {
            statement.visit(&mut visitor);
        }
        effects[function] = own;
        for &caller in &callers[function] {
            unknown[caller] -= 1;
            ready.extend((unknown[caller] == 0).then_some(caller));
        }
    }

    // Following calls among those that are left must come round to one that is in a circle.
    let next = |&function: &usize| {
        functions[function]
            .calls
            .iter()
            .map(|&called| called as usize)
            .find(|&called| unknown[called] > 0)
    };
    let first = unknown.iter().position(|&calls| calls > 0);
    if let Some(function) =
        std::iter::successors(first, next).nth(functions.len()).map(|function| &functions[function])
    {
        diagnostics.error(
            &NOT_ALLOWED,
            function.span,
            format!("`{}` calls itself, directly or through others", function.title),
            "use `while` or `repeat`",
        );
    }
    effects
}
