//! Giving each piece of text its number, and its key in the catalogs.

use callsheet_runtime::sealed::fingerprint;
use callsheet_runtime::{Kind, Scope};

use super::Lowering;
use crate::catalog::BAD_MESSAGE;
use crate::ir::Access;
use crate::markup;
use crate::syntax::ast::{Declaration, Expr, Name};

/// How many of a line's words go into its key.
const KEY_WORDS: usize = 5;

impl Lowering<'_, '_> {
    fn add_message(&mut self, key: &Name, text: Option<&Name>, number: u32) {
        if let Some((text, Err(cause))) = text.map(|text| (text, markup::parse(&text.text))) {
            self.diagnostics.error(&BAD_MESSAGE, text.span, cause, "");
        }
        self.define(Kind::Message, Scope::Game, key, number);
        self.header.texts.insert(key.text.clone(), text.map(|text| text.text.clone()));
    }

    /// A message and its successors, whose keys are `Name`, `Name+1` and so on.
    pub(super) fn declare_run(&mut self, name: &Name, texts: &[Name], first: u32) {
        self.add_message(name, texts.first(), first);
        for (step, text) in (0..).zip(texts).skip(1) {
            self.add_message(
                &Name { text: format!("{}+{step}", name.text), span: text.span },
                Some(text),
                first + step,
            );
        }
    }

    /// What players call a thing, under the key `kind.Name`, and its description, under `about.kind.Name`.
    pub(super) fn declare_titles(&mut self, kind: Kind, name: &str, own: &Declaration) {
        let about = own.value("about").and_then(Expr::as_name);
        for (prefix, texts) in [("", &own.texts[..]), ("about.", about.as_slice())] {
            let key = format!("{prefix}{}.{name}", kind.noun());
            // A name that is declared twice has been reported.
            if let Some(first) = texts.first().filter(|_| !self.header.texts.contains_key(&key)) {
                let number =
                    self.names.allocate(Kind::Message, Scope::Game, 0, super::number(texts.len()));
                self.declare_run(&Name { text: key, span: first.span }, texts, number);
            }
        }
    }

    /// Text written in place. Its key is its scene and its first words, and the same text there is one message.
    pub(super) fn inline_message(&mut self, text: &Name) -> u32 {
        let pieces = markup::parse(&text.text).unwrap_or_default();
        let plain = pieces.iter().filter_map(|piece| {
            if let markup::Piece::Text(text) = piece { Some(*text) } else { None }
        });
        let words = plain
            .flat_map(str::split_whitespace)
            .filter(|word| word.contains(char::is_alphanumeric))
            .take(KEY_WORDS);
        let capitalised = words.flat_map(|word| {
            let mut letters = word.chars().filter(|letter| letter.is_alphanumeric()).take(16);
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
        });
        let owner = self.module_name().filter(|_| !self.here.is_in_part).unwrap_or("shared");
        let key = format!("{owner}.{}", capitalised.collect::<String>());
        // Lines that start alike all go by their whole text, so that their order does not matter.
        let by_text = |text: &str| format!("{key}.{:08x}", fingerprint(text.as_bytes()));
        if let Some(Some(other)) =
            self.header.texts.get(&key).filter(|other| other.as_ref() != Some(&text.text)).cloned()
        {
            self.names.rename(Kind::Message, &key, &by_text(&other));
            self.header.texts.remove(&key);
            self.header.texts.insert(by_text(&other), Some(other));
            self.shared_openings.insert(key.clone());
        }
        let key = if self.shared_openings.contains(&key) { by_text(&text.text) } else { key };
        let found = self.find(Kind::Message, &key).unwrap_or_else(|| {
            let number = self.names.allocate(Kind::Message, Scope::Game, 0, 1);
            self.add_message(&Name { text: key, span: text.span }, Some(text), number);
            (Scope::Game, number)
        });
        self.mention(Kind::Message, found, Access::Used, text.span)
    }
}
