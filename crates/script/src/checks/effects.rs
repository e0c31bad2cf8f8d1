//! Recursion, guards that change something, and waits and calls where they cannot be made.

use callsheet_runtime::{FunctionId, Response};

use crate::Span;
use crate::diagnostics::{Diagnostics, NOT_ALLOWED};
use crate::effects::{Effects, effects_of_functions};
use crate::ir::{Module, Program};
use crate::lower::Duties;

pub(crate) fn check(program: &Program, duties: &Duties, diagnostics: &mut Diagnostics) {
    let (effects, circular) = effects_of_functions(program);
    let function = |id: FunctionId| &program.functions[id as usize];
    let mut refuse = |span: Span, message: String, fix: &str| {
        diagnostics.error(&NOT_ALLOWED, span, message, fix);
    };
    if let Some(own) = circular.map(function) {
        refuse(
            own.span,
            format!("`{}` calls itself, directly or through others", own.title),
            "use `while` or `repeat`",
        );
    }
    for &(id, span) in duties.each_frame.iter().filter(|(id, _)| effects[*id as usize].waits) {
        let message =
            format!("`{}` is run within one frame, so it may not wait", function(id).title);
        refuse(span, message, "have it `raise` a signal, and wait in `on raised`");
    }

    let only_blocks = || "only event blocks can call a host's services".to_owned();
    let to_a_trigger = "move this into a trigger, and call that";
    let of_engine = program
        .modules
        .iter()
        .flat_map(handlers)
        .chain(duties.each_frame.iter().map(|(id, _)| *id));
    for id in of_engine.filter(|&id| effects[id as usize].calls_host) {
        refuse(function(id).span, only_blocks(), to_a_trigger);
    }
    let changes =
        |what: &str| format!("{what} may only ask, and this one changes something or waits");
    for guard in
        program.modules.iter().flat_map(|module| module.tables.guards()).chain(&duties.setup_guards)
    {
        let own = Effects::of(guard.asked.iter().chain(&guard.live), &effects);
        if own.waits || own.writes {
            refuse(guard.span, changes("a guard"), "do that inside an event's block");
        } else if own.calls_host {
            refuse(guard.span, only_blocks(), to_a_trigger);
        }
    }
    for (module, block) in
        program.modules.iter().flat_map(|own| own.blocks().map(move |block| (own, block)))
    {
        let (test, actions) =
            (Effects::of([&block.condition], &effects), effects[block.actions as usize]);
        if test.waits || test.writes {
            refuse(block.span, changes("a condition"), "do that among the block's actions");
        }
        if let Some(command) = actions.holds_player {
            let message = format!(
                "this block runs beside the player, so it cannot wait for `{}`",
                command.signature().name
            );
            refuse(block.span, message, "have it `raise` a signal, and do that in `on raised`");
        }
        if let Some(command) = actions.needs_scene.filter(|_| module.scenes.is_empty()) {
            let message = format!(
                "`{}` works on a scene's own code, and this block is a level's",
                command.signature().name
            );
            refuse(block.span, message, "move the event into the scene");
        }
    }
}

/// The functions that the engine starts.
fn handlers(module: &Module) -> impl Iterator<Item = FunctionId> {
    let of_rows = module.tables.events.iter().filter_map(|(_, event)| {
        if let Response::Function(function) = event.response { Some(function) } else { None }
    });
    of_rows.chain(module.setup)
}
