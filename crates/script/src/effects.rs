//! What a function may do, through everything that it calls.

use callsheet_runtime::FunctionId;

use crate::ir::{Expr, Program, Statement, StatementKind, Storage};
use crate::{Aspect, Command};

/// What some code may do.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effects {
    /// Whether frames may pass.
    pub waits: bool,
    /// Whether it may change the game. What a service does is not counted.
    pub writes: bool,
    /// Whether it may call a service, or read a field of the host's.
    pub calls_host: bool,
    /// A command with which it waits for more than time.
    pub holds_player: Option<Command>,
    /// A command with which it uses the resident scene's rows or functions.
    pub needs_scene: Option<Command>,
}

impl Effects {
    /// Those of some values, given those of each function.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Expr>, of_functions: &[Self]) -> Self {
        let mut effects = Self::default();
        values.into_iter().for_each(|value| effects.add(value, of_functions));
        effects
    }

    fn add(&mut self, expr: &Expr, of_functions: &[Self]) {
        expr.any(&mut |part| {
            let own = match *part {
                Expr::Command(command, _) => Self::of_command(command),
                Expr::Call(function, _) => of_functions[function as usize],
                Expr::Service(..) => Self { calls_host: true, ..Self::default() },
                Expr::Launch(..) => Self { writes: true, ..Self::default() },
                _ => return false,
            };
            *self = Self {
                waits: self.waits || own.waits,
                writes: self.writes || own.writes,
                calls_host: self.calls_host || own.calls_host,
                holds_player: self.holds_player.or(own.holds_player),
                needs_scene: self.needs_scene.or(own.needs_scene),
            };
            false
        });
    }

    fn of_command(command: Command) -> Self {
        let own = command.signature();
        let starts_scripts =
            own.reads.iter().chain(own.writes).any(|&aspect| aspect == Aspect::Scripts);
        Self {
            waits: own.waits,
            writes: !own.writes.is_empty(),
            calls_host: false,
            holds_player: (own.waits && command != Command::Wait).then_some(command),
            needs_scene: (starts_scripts || command == Command::Appear).then_some(command),
        }
    }
}

/// Each function's effects, and one that calls itself, if any does. No compiled program has such a one.
pub fn effects_of_functions(program: &Program) -> (Vec<Effects>, Option<FunctionId>) {
    let functions = &program.functions;
    let mut callers = vec![Vec::new(); functions.len()];
    for (caller, function) in functions.iter().enumerate() {
        for &called in &function.calls {
            callers[called as usize].push(caller);
        }
    }
    // From the functions that call none up to their callers. Any that are left call each other.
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
    let circular = std::iter::successors(first, next).nth(functions.len());
    (effects, circular.and_then(|function| function.try_into().ok()))
}
