use callsheet_findings::Code;

use crate::Command;
use crate::diagnostics::Diagnostics;
use crate::ir::{Expr, Program, Statement, StatementKind, Storage};

pub(crate) static BEFORE_THE_BATTLE: Code = Code {
    name: "before-the-battle",
    summary: "A battle's flag is read before the battle has been fought.",
    explanation: "\
`battle` only asks for one, which starts when the event is over. The scene is then loaded again, so
what follows a victory goes in `on enter once if FLAG { … }`.",
};

pub(crate) fn check(program: &Program, diagnostics: &mut Diagnostics) {
    for function in &program.functions {
        check_block(&function.body, None, diagnostics);
    }
}

/// `asked` is the flag of a battle that has been asked for by now.
fn check_block(block: &[Statement], mut asked: Option<u32>, diagnostics: &mut Diagnostics) {
    for statement in block {
        match &statement.kind {
            StatementKind::Do(Expr::Command(Command::Battle, arguments)) => {
                asked = if let [_, Expr::Number(flag)] = arguments[..] {
                    flag.try_into().ok()
                } else {
                    None
                };
            }
            StatementKind::If(condition, then, otherwise) => {
                if asked.is_some_and(|flag| {
                    condition.any(&mut |part| *part == Expr::Read(Storage::Flag(flag)))
                }) {
                    let fix =
                        "move this to `on enter once if …`, which runs when the party is back";
                    diagnostics.warn(
                        &BEFORE_THE_BATTLE,
                        statement.span,
                        "this runs before the battle is fought",
                        fix,
                    );
                }
                check_block(then, asked, diagnostics);
                check_block(otherwise, asked, diagnostics);
            }
            StatementKind::While(_, body) => check_block(body, asked, diagnostics),
            _ => {}
        }
    }
}
