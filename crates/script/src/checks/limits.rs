use callsheet_findings::Code;

use crate::diagnostics::Diagnostics;
use crate::ir::Program;
use crate::{Bytecode, Stored};

pub(crate) static TOO_MANY_ACTORS: Code = Code {
    name: "too-many-actors",
    summary: "A scene places more actors than the profile has slots for.",
    explanation: "\
The party's characters have the first 8 slots, and each `actor` row uses up another, whether or not its
guard holds. The engine stops reading at the last slot. The limit is `engine.limits.actors`: 66 for
`golden-sun`, and none for a new project.",
};

pub(crate) static MODULE_TOO_LARGE: Code = Code {
    name: "module-too-large",
    summary: "A scene's code is larger than the profile allows.",
    explanation: "\
A module holds its scenes' rows and events, and a copy of each shared procedure that they use. The
limit is `engine.limits.module_bytes`: 32 KB for `golden-sun`, and none for a new project.",
};

pub(crate) fn check(program: &Program, diagnostics: &mut Diagnostics) {
    let limits = &program.header.game.rules.limits;
    for (number, (module, name)) in program.modules.iter().zip(&program.header.modules).enumerate()
    {
        if let Some(slots) = limits.actors
            && let Some((guard, row)) =
                module.tables.actors.iter().find(|(_, row)| row.actor >= slots)
        {
            let message = format!(
                "this would be actor {} of {name}, and the profile has {slots} slots, from 0",
                row.actor
            );
            diagnostics.error(
                &TOO_MANY_ACTORS,
                guard.span,
                message,
                "divide the scene, or let fewer actors play more parts",
            );
        }
        if let Some(most) = limits.module_bytes
            && let size = Bytecode::of(program, number).to_bytes().len()
            && size > most
        {
            diagnostics.error(
                &MODULE_TOO_LARGE,
                module.span,
                format!("the code of {name} has {size} bytes, and the profile allows {most}"),
                "divide the scene",
            );
        }
    }
}
