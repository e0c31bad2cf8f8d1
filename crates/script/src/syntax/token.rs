//! Words, numbers, text and signs. No word is reserved, except between values.

use logos::Logos;

use crate::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\u{a0}\u{feff}\u{1a}]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
pub(super) enum Token {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Word,
    #[regex(r"[0-9][0-9a-zA-Z_]*")]
    Number,
    #[regex(r"[0-9]+\.[0-9]+")]
    Float,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    #[regex(r"[{}()\[\],.:=<>+\-*/%&]|\.\.|[=!<>+\-]=")]
    Sign,
    /// The end of a line or a statement.
    #[regex(r"[\n;]")]
    Break,
    Stray,
    End,
}

/// A file's tokens. A line goes on after a comma, an opening bracket or an operator.
pub(super) fn tokens(file: usize, text: &str) -> Vec<(Token, Span)> {
    let mut tokens: Vec<(Token, Span)> = Vec::with_capacity(text.len() / 4);
    for (token, range) in Token::lexer(text).spanned() {
        let goes_on = || {
            tokens.last().is_some_and(|(_, last)| {
                matches!(
                    &text[last.start..last.end],
                    "," | "(" | "[" | "+" | "-" | "*" | "/" | "%" | "&" | "and" | "or" | ":"
                )
            })
        };
        if token != Ok(Token::Break) || !goes_on() {
            let (start, end) =
                (text.floor_char_boundary(range.start), text.ceil_char_boundary(range.end));
            tokens.push((token.unwrap_or(Token::Stray), Span { file, start, end }));
        }
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, Span { file, start: end, end }));
    tokens
}
