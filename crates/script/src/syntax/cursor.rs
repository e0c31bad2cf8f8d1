//! Walking through tokens, and going on after an error.

use super::ast::Name;
use super::token::{Token, tokens};
use crate::Span;
use crate::diagnostics::{Diagnostics, SYNTAX};

/// How deep source may nest.
const MAX_DEPTH: usize = 256;

/// `None` once an error has been reported.
pub(super) type Parsed<T> = Option<T>;

pub(super) struct Parser<'a, 'd> {
    text: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    pub(super) depth: usize,
    diagnostics: &'d mut Diagnostics<'a>,
}

impl<'a, 'd> Parser<'a, 'd> {
    pub(super) fn new(file: usize, diagnostics: &'d mut Diagnostics<'a>) -> Self {
        let text = &diagnostics.files[file].text;
        Self { text, tokens: tokens(file, text), at: 0, depth: 0, diagnostics }
    }

    /// The token so many ahead, and its text.
    pub(super) fn ahead(&self, distance: usize) -> (Token, &'a str) {
        let (token, span) = self.tokens[(self.at + distance).min(self.tokens.len() - 1)];
        (token, &self.text[span.start..span.end])
    }

    pub(super) fn token(&self) -> Token {
        self.tokens[self.at].0
    }

    pub(super) fn word(&self) -> &'a str {
        self.ahead(0).1
    }

    pub(super) fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    /// From a span to the last token that was taken.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].1)
    }

    /// Whether the next token follows the last with no space.
    pub(super) fn is_joined(&self) -> bool {
        self.at > 0 && self.tokens[self.at - 1].1.end == self.span().start
    }

    pub(super) fn take(&mut self) -> Name {
        let name = Name { text: self.word().into(), span: self.span() };
        self.skip();
        name
    }

    pub(super) fn skip(&mut self) {
        self.at += usize::from(self.token() != Token::End);
    }

    pub(super) fn eat(&mut self, word: &str) -> bool {
        let is_next = self.word() == word;
        self.at += usize::from(is_next);
        is_next
    }

    /// `else` may start the next line.
    pub(super) fn eat_else(&mut self) -> bool {
        let breaks = (0..self.tokens.len())
            .take_while(|&distance| self.ahead(distance).0 == Token::Break)
            .count();
        let is_next = self.ahead(breaks).1 == "else";
        self.at += if is_next { breaks + 1 } else { 0 };
        is_next
    }

    pub(super) fn is_at_break(&self) -> bool {
        matches!(self.token(), Token::Break | Token::End) || self.word() == "}"
    }

    pub(super) fn fail<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Parsed<T> {
        self.diagnostics.error(&SYNTAX, span, message, fix);
        None
    }

    pub(super) fn expected<T>(&mut self, what: &str, fix: impl Into<String>) -> Parsed<T> {
        let found = match (self.token(), self.word()) {
            (Token::Stray, word) if word.starts_with('"') => {
                return self.fail(
                    self.span(),
                    "this text is not closed",
                    "end it with `\"` on the same line",
                );
            }
            (Token::Stray, word) if word.starts_with(['“', '”', '\'', '‘', '’']) => {
                return self.fail(
                    self.span(),
                    "this is no quotation mark of the language",
                    "put text between plain `\"` marks",
                );
            }
            (Token::End, _) => "the end of the file".into(),
            (_, "\n") => "the end of the line".into(),
            (_, word) => format!("`{word}`"),
        };
        // What other languages would have here.
        let fix = match (self.word(), self.ahead(1).1) {
            ("/", "/" | "*") | ("-", "-") => "a comment starts with `#`".into(),
            ("&" | "|" | "!", _) => "write `and`, `or` and `not`".into(),
            ("+", _) if what == "a value" => "to count up, write `+= 1`".into(),
            _ => fix.into(),
        };
        self.fail(self.span(), format!("expected {what}, found {found}"), fix)
    }

    pub(super) fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.eat(word) { Some(()) } else { self.expected(&format!("`{word}`"), "") }
    }

    pub(super) fn name(&mut self) -> Parsed<Name> {
        if self.token() == Token::Word { Some(self.take()) } else { self.expected("a name", "") }
    }

    /// Goes one level deeper. The caller restores [`Self::depth`].
    pub(super) fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return self.fail(
                self.span(),
                format!("the source nests more than {MAX_DEPTH} deep"),
                "move a part of it into a procedure",
            );
        }
        Some(())
    }

    /// Lines up to the end of the file, or to a closing brace.
    pub(super) fn lines<T>(&mut self, is_block: bool, line: fn(&mut Self) -> Parsed<T>) -> Vec<T> {
        let (mut lines, depth) = (Vec::new(), self.depth);
        while self.token() != Token::End && !(is_block && self.word() == "}") {
            if self.token() == Token::Break {
                self.skip();
                continue;
            }
            let start = self.at;
            match line(self).and_then(|parsed| {
                if self.is_at_break() {
                    Some(parsed)
                } else {
                    self.expected("the end of the line", "")
                }
            }) {
                Some(parsed) => lines.push(parsed),
                None => self.recover(start),
            }
            self.depth = depth;
        }
        // Most blocks have one line, and a vector starts with room for four.
        lines.shrink_to_fit();
        lines
    }

    /// Passes over the rest of a line, with any block that it opens.
    fn recover(&mut self, start: usize) {
        let mut open = 0_usize;
        while self.token() != Token::End && (open > 0 || !self.is_at_break() || self.at == start) {
            open = (open + usize::from(self.word() == "{"))
                .saturating_sub((self.word() == "}").into());
            self.skip();
        }
    }

    pub(super) fn block<T>(&mut self, line: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        // The brace may have a line of its own.
        self.at += usize::from(self.word() == "\n" && self.ahead(1).1 == "{");
        let opening = self.span();
        self.descend()?;
        self.expect("{")?;
        let lines = self.lines(true, line);
        self.depth -= 1;
        if self.eat("}") {
            Some(lines)
        } else {
            self.fail(opening, "this block is not closed", "end it with `}`")
        }
    }
}
