use callsheet_findings::Code;
use callsheet_runtime::{Kind, Scope};

use crate::diagnostics::Diagnostics;
use crate::ir::{Access, Expr, Program};
use crate::lower::Duties;
use crate::{Command, Span};

pub(crate) static NOT_NATIVE: Code = Code {
    name: "not-native",
    summary: "A level for another game uses something that only Callsheet's own engine has.",
    explanation: "\
A native module has its own variables, the game's saved ones, `wait`, and the game's services. It has no
scenes, flags, tables or scene commands. The game keeps one array of saved variables for all its levels,
and starts each at 0, so a saved variable needs an index and a range that holds 0.",
};

pub(crate) fn check(program: &Program, duties: &Duties, diagnostics: &mut Diagnostics) {
    let mut refuse = |span: Span, message: String, fix: String| {
        diagnostics.error(&NOT_NATIVE, span, message, fix);
    };
    if program.modules.is_empty() {
        refuse(Span::default(), "there is no level".into(), "write `level Name`".into());
    }
    for declared in program.mentions.iter().filter(|mention| mention.access == Access::Declared) {
        let lacking = |fix: &str| {
            (format!("this game's levels can have no {}", declared.kind.noun()), fix.to_owned())
        };
        let (message, fix) = match declared.kind {
            Kind::Scene => lacking("write `level`"),
            Kind::Flag => lacking("write `saved var NAME at INDEX: 0..1`"),
            Kind::Variable if declared.scope == Scope::Game => {
                let own = &program.header.game.variables[declared.number as usize];
                if !own.saved {
                    (
                        "this game shares only saved variables".into(),
                        "move it below a `level` line, or save it".into(),
                    )
                } else if !duties.fixed_variables.contains(&declared.number) {
                    let fix = format!(
                        "write `saved var {} at INDEX`; `callsheet find INDEX` in the game says who uses one",
                        own.name
                    );
                    ("a saved variable needs its index in the game's array".into(), fix)
                } else if own.initial != 0 {
                    (
                        "the game starts every saved variable at 0".into(),
                        "let its range hold 0, and give it no other value".into(),
                    )
                } else {
                    continue;
                }
            }
            _ => continue,
        };
        refuse(declared.span, message, fix);
    }

    let mut check = |span: Span, expr: &Expr| {
        expr.any(&mut |part| {
            let what = match part {
                Expr::Command(Command::Wait, _) => return false,
                Expr::Command(command, _) if command.signature().name.is_empty() => "this".into(),
                Expr::Command(command, _) => format!("`{}`", command.signature().name),
                Expr::Table(..) => "a table".into(),
                _ => return false,
            };
            refuse(
                span,
                format!("{what} is the scene engine's, which this game does not have"),
                "call one of the game's services".into(),
            );
            true
        });
    };
    for statement in program.functions.iter().flat_map(|function| &function.body) {
        statement.visit(&mut |own, expr| check(own.span, expr));
    }
    for block in program.modules.iter().flat_map(crate::ir::Module::blocks) {
        check(block.span, &block.condition);
    }
}
