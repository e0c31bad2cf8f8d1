use callsheet_findings::Code;
use callsheet_runtime::{Kind, Scope};
use foldhash::HashSet;

use crate::diagnostics::{Diagnostics, FOREIGN_FLAG};
use crate::ir::{Access, Program};
use crate::lower::Duties;

pub(crate) static FLAG_NEVER_SET: Code = Code {
    name: "flag-never-set",
    summary: "A flag is read, but nothing sets it.",
    explanation: "\
Whatever waits for the flag never happens. Usually a `set` was forgotten, or sets another flag. A flag
with a fixed number is left out, since the engine or the host may set it.",
};

pub(crate) fn check(program: &Program, duties: &Duties, diagnostics: &mut Diagnostics) {
    let game = &program.header.game;
    let flags = || {
        program.mentions.iter().filter(|mention| {
            mention.kind == Kind::Flag && !duties.fixed_flags.contains(&mention.number)
        })
    };
    let written = || flags().filter(|mention| mention.access == Access::Written);
    let group_of = |module: u32| game.scenes[&program.modules[module as usize].scenes[0]].group;
    // A flag that is declared outside any scene still lasts only for one scene or group.
    let lifetime = |flag: u32, module: Option<u32>| {
        let is_in = |range: Option<[u32; 2]>| {
            range.is_some_and(|[first, last]| (first..=last).contains(&flag))
        };
        match module {
            Some(level) if program.modules[level as usize].scenes.is_empty() => Scope::Game,
            Some(module) if is_in(game.rules.flags.scene) => Scope::Module(module),
            Some(module) if is_in(game.rules.flags.group) => Scope::Group(group_of(module)),
            _ => Scope::Game,
        }
    };
    let set: HashSet<_> = written().map(|mention| (mention.scope, mention.number)).collect();
    let set_within: HashSet<_> = written()
        .map(|mention| (mention.scope, mention.number, lifetime(mention.number, mention.module)))
        .collect();

    let mut told = HashSet::default();
    for read in flags().filter(|mention| mention.access == Access::Read) {
        let name = &program.files[read.span.file].text[read.span.start..read.span.end];
        let (flag, within) = ((read.scope, read.number), lifetime(read.number, read.module));
        let is_set_in = |within| set_within.contains(&(flag.0, flag.1, within));
        if !set.contains(&flag) {
            if told.insert((flag, Scope::Game)) {
                diagnostics.warn(
                    &FLAG_NEVER_SET,
                    read.span,
                    format!("`{name}` is read, but nothing sets it"),
                    format!("add `set {name}` where it happens"),
                );
            }
        } else if within != Scope::Game
            && !is_set_in(within)
            && !is_set_in(Scope::Game)
            && told.insert((flag, within))
        {
            let message = format!(
                "`{name}` is set only elsewhere, and is cleared before this scene could read it"
            );
            diagnostics.warn(
                &FOREIGN_FLAG,
                read.span,
                message,
                "make it a `story flag`, or within one group a `group flag`",
            );
        }
    }
}
