//! Small pieces of English that every message needs.

use std::borrow::Cow;
use std::fmt::Display;

/// Escapes control characters, so that a name from a file cannot drive the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_plain_ascii =
        text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain_ascii || !text.contains(char::is_control) {
        return Cow::Borrowed(text);
    }
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(escape).collect()
}

/// `1 member`, `2 members`.
pub fn count<N: Copy + Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    let ending = if number == N::from(1) { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// The first few things, and how many more there are.
pub fn some_of(things: &[impl Display]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<String> = things.iter().take(SHOWN).map(ToString::to_string).collect();
    match things.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The thing itself if there is one, else how many there are: `a.shp`, `3 files`.
pub fn one_or_count(things: &[impl Display], noun: &str) -> String {
    match things {
        [only] => only.to_string(),
        _ => count(things.len(), noun),
    }
}
