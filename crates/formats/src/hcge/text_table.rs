//! The text table, type 8. No description of the engine's own is public, so this syntax is
//! Callsheet's: either a count and then that many `label: value` lines, as in every other Def, or
//! bare numbers with no count.

use super::{fields, integer, without_comment};
use crate::text::{BadLine, numbered_lines};

/// Which syntax a file has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// `label: value` lines, of which the first gives the count.
    Counted,
    /// Numbers between spaces, commas or line ends.
    Bare,
}

/// The values, each with its line.
pub fn parse(source: &str) -> Result<(Shape, Vec<(usize, i32)>), BadLine> {
    let mut fields = fields(source).skip_while(|(_, _, value)| value.is_empty());
    let Some((line, _, count)) = fields.next() else {
        let lines = numbered_lines(source).map(|(line, text)| (line, without_comment(text)));
        let is_thousands = |part: &str| {
            part.starts_with('0') && part.bytes().take_while(u8::is_ascii_digit).count() == 3
        };
        if let Some((line, _)) = numbered_lines(source)
            .find(|(_, text)| without_comment(text).split(',').skip(1).any(is_thousands))
        {
            return Err(BadLine::new(
                line,
                "this looks like a number with a comma between its thousands",
            ));
        }
        let words = lines
            .flat_map(|(line, text)| text.split([' ', '\t', ',']).map(move |word| (line, word)));
        let values = words
            .filter(|(_, word)| !word.is_empty())
            .map(|(line, word)| Ok((line, integer(line, word)?)));
        return Ok((Shape::Bare, values.collect::<Result<_, _>>()?));
    };
    let count = integer(line, count)?;
    let values: Vec<_> = fields
        .map(|(line, _, value)| Ok((line, integer(line, value)?)))
        .collect::<Result<_, _>>()?;
    if usize::try_from(count) != Ok(values.len()) {
        return Err(BadLine::new(
            line,
            format!("the count is {count}, and {} values follow", values.len()),
        ));
    }
    Ok((Shape::Counted, values))
}

/// The first line of a table in the counted shape.
pub fn heading(count: u64) -> String {
    format!("Number of Values: {count}\n")
}

/// One value's line.
pub fn line(index: u64, value: i32) -> String {
    format!("Value {index}: {value}\n")
}
