//! From a name or a line of dialogue to the scenes and events that use it.

use callsheet_runtime::{Kind, Scope};
use callsheet_script::ir::{self, Access};
use callsheet_script::markup;
use foldhash::{HashMap, HashSet};

use super::Project;
use crate::answers::{Mention, Role};
use crate::{Error, Result};

/// Text as someone would remember it: with no codes, letter case, line breaks or curly apostrophes.
fn as_remembered(text: &str) -> String {
    let pages = markup::pages(text, &[], |_| String::new());
    let pages: Vec<String> =
        pages.into_iter().map(|page| page.into_iter().map(|(text, _)| text).collect()).collect();
    pages
        .join(" ")
        .to_lowercase()
        .replace('’', "'")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

impl Project {
    pub(super) fn mentions(&self, query: &str) -> Result<Vec<Mention>> {
        let compilation = self.compilation().ok_or(Error::NeedsSource("find"))?;
        let Some(program) = &compilation.program else {
            return self.require_sound().map(|()| Vec::new());
        };
        let symbols = || program.header.game.symbols.iter();
        let names: HashMap<_, _> =
            symbols().map(|own| ((own.kind, own.scope, own.number), own.name.as_str())).collect();
        let name_of = |mention: &ir::Mention| {
            let written =
                &program.files[mention.span.file].text[mention.span.start..mention.span.end];
            names.get(&(mention.kind, mention.scope, mention.number)).copied().unwrap_or(written)
        };
        let describe = |mention: &ir::Mention, quoted: &str| {
            let verb = match (mention.access, mention.kind) {
                (Access::Declared, _) => "declares",
                (Access::Read, _) => "reads",
                (Access::Written, Kind::Flag) => "sets",
                (Access::Written, _) => "changes",
                (Access::Cleared, _) => "clears",
                (Access::Used, _) => "uses",
            };
            let words =
                [&*mention.within, verb, "the", &mention.kind.noun(), name_of(mention), quoted];
            Mention {
                role: if mention.access == Access::Declared { Role::Defines } else { Role::Uses },
                place: program.files[mention.span.file].place(mention.span),
                detail: words.join(" ").trim().into(),
            }
        };

        let is_it = |mention: &&ir::Mention| {
            name_of(mention).eq_ignore_ascii_case(query) && mention.kind != Kind::Message
                || name_of(mention) == query
        };
        let by_name: Vec<Mention> =
            program.mentions.iter().filter(is_it).map(|mention| describe(mention, "")).collect();
        if !by_name.is_empty() {
            return Ok(by_name);
        }

        let wanted = as_remembered(query);
        let sources = program
            .header
            .texts
            .iter()
            .filter_map(|(key, text)| Some((key.as_str(), text.as_deref()?)));
        let translations = compilation.catalogs.values().flat_map(|(_, catalog)| catalog.texts());
        let texts: HashMap<&str, &str> = translations
            .chain(sources)
            .filter(|(_, text)| !wanted.is_empty() && as_remembered(text).contains(&wanted))
            .collect();
        // A successor is said by whoever says the first of its run.
        let firsts: HashMap<&str, &str> =
            texts.iter().map(|(key, text)| (key.split('+').next().unwrap_or(key), *text)).collect();
        let messages = || {
            program
                .mentions
                .iter()
                .filter(|mention| mention.kind == Kind::Message && mention.scope == Scope::Game)
        };
        let in_place: HashSet<_> = messages()
            .filter(|mention| mention.access == Access::Used)
            .map(|mention| mention.span)
            .collect();
        let found = messages().filter_map(|mention| {
            let text = if mention.access == Access::Used {
                firsts.get(name_of(mention))
            } else {
                texts.get(name_of(mention)).filter(|_| !in_place.contains(&mention.span))
            };
            Some(describe(mention, &format!("\"{}\"", text?)))
        });
        let in_catalogs = compilation.catalogs.values().flat_map(|(source, catalog)| {
            let translated = catalog.texts().filter(|(key, _)| texts.contains_key(key));
            translated.map(|(key, text)| Mention {
                role: Role::Defines,
                place: catalog.place(source.as_str(), key),
                detail: format!("{key} \"{text}\""),
            })
        });
        Ok(found.chain(in_catalogs).collect())
    }
}
