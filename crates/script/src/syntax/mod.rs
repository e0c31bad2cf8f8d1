//! Text to a syntax tree. A line that cannot be read is reported and passed over.

pub(crate) mod ast;
mod cursor;
mod expressions;
mod grammar;
mod items;
mod statements;
mod token;

use crate::diagnostics::Diagnostics;

pub(crate) fn parse(file: usize, diagnostics: &mut Diagnostics) -> Vec<ast::Item> {
    cursor::Parser::new(file, diagnostics)
        .lines(false, cursor::Parser::item)
        .into_iter()
        .flatten()
        .collect()
}
