//! Text, however an editor saved it.

use std::borrow::Cow;

pub use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// The largest text file that is read, in bytes.
pub const MAX_TEXT_SIZE: u64 = 64 << 20;

/// Decodes with a game's code page, unless a byte-order mark says otherwise.
pub fn decode<'a>(bytes: &'a [u8], code_page: &'static Encoding) -> Cow<'a, str> {
    code_page.decode(bytes).0
}

/// The same, for bytes that are no longer needed. Text that needs no change is not copied.
pub fn into_string(bytes: Vec<u8>, code_page: &'static Encoding) -> String {
    match decode(&bytes, code_page) {
        Cow::Borrowed(same) if same.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        changed => changed.into_owned(),
    }
}

/// Each line that is not empty. Any line end will do.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    let mut next = 0;
    ends.map(move |end| &text[std::mem::replace(&mut next, end + 1)..end])
        .filter(|line| !line.is_empty())
}

/// Every line with its number from 1, as an editor counts them. Any line end will do.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// A line of a text file is not as its format says.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct BadLine {
    /// Its number, from 1.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
}

impl BadLine {
    /// An error at a line.
    pub fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }
}
