use std::ops::Range;

use crate::wording::printable;

/// A line of source, with the part at fault marked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Excerpt {
    pub(crate) text: String,
    pub(crate) marked: Range<usize>,
}

impl Excerpt {
    /// `marked` is in bytes, and is cut to the line.
    pub fn new(line: &str, marked: Range<usize>) -> Self {
        let start = line.floor_char_boundary(marked.start);
        let end = line.ceil_char_boundary(marked.end).max(start);
        let [before, at_fault, after] = [&line[..start], &line[start..end], &line[end..]]
            .map(|part| printable(&part.replace('\t', "    ")).into_owned());
        Self {
            marked: before.len()..before.len() + at_fault.len(),
            text: before + &at_fault + &after,
        }
    }
}
