//! From a name or a line of dialogue to the scenes and events that use it.

use callsheet_runtime::{Kind, Scope};
use callsheet_script::ir::Access;
use callsheet_script::markup;
use foldhash::{HashMap, HashSet};

use super::Project;
use crate::answers::{Mention, Role};
use crate::mentions::Mentions;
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
        let names = Mentions::of(program);
        let by_name = names.named(query);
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
                firsts.get(names.name_of(mention))
            } else {
                texts.get(names.name_of(mention)).filter(|_| !in_place.contains(&mention.span))
            };
            Some(names.describe(mention, &format!("\"{}\"", text?)))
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
