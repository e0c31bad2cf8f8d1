//! Where a program's source declares and uses its names.

use callsheet_runtime::{Kind, Scope};
use callsheet_script::ir::{self, Access, Program};
use foldhash::HashMap;

use crate::answers::{Mention, Role};

pub(crate) struct Mentions<'a> {
    program: &'a Program,
    names: HashMap<(Kind, Scope, u32), &'a str>,
}

impl<'a> Mentions<'a> {
    pub(crate) fn of(program: &'a Program) -> Self {
        let symbols = program.header.game.symbols.iter();
        Self {
            program,
            names: symbols
                .map(|own| ((own.kind, own.scope, own.number), own.name.as_str()))
                .collect(),
        }
    }

    pub(crate) fn name_of(&self, mention: &ir::Mention) -> &'a str {
        let written =
            &self.program.files[mention.span.file].text[mention.span.start..mention.span.end];
        self.names.get(&(mention.kind, mention.scope, mention.number)).copied().unwrap_or(written)
    }

    pub(crate) fn describe(&self, mention: &ir::Mention, quoted: &str) -> Mention {
        let verb = match (mention.access, mention.kind) {
            (Access::Declared, _) => "declares",
            (Access::Read, _) => "reads",
            (Access::Written, Kind::Flag) => "sets",
            (Access::Written, _) => "changes",
            (Access::Cleared, _) => "clears",
            (Access::Used, _) => "uses",
        };
        let words =
            [&*mention.within, verb, "the", &mention.kind.noun(), self.name_of(mention), quoted];
        Mention {
            role: if mention.access == Access::Declared { Role::Defines } else { Role::Uses },
            place: self.program.files[mention.span.file].place(mention.span),
            detail: words.join(" ").trim().into(),
        }
    }

    /// Those of a name, in any letter case unless it is a message's.
    pub(crate) fn named(&self, query: &str) -> Vec<Mention> {
        let is_it = |mention: &&ir::Mention| {
            self.name_of(mention).eq_ignore_ascii_case(query) && mention.kind != Kind::Message
                || self.name_of(mention) == query
        };
        self.program
            .mentions
            .iter()
            .filter(is_it)
            .map(|mention| self.describe(mention, ""))
            .collect()
    }
}
