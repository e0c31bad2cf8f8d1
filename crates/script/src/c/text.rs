//! Names, strings and numbers as C has them. Nothing from a script reaches the source in any other way.

use std::fmt::Write;

use crate::Type;

/// Letters, digits and underscores stay. Anything else becomes its code.
pub fn identifier(name: &str) -> String {
    name.chars().fold(String::new(), |mut text, letter| {
        if letter.is_ascii_alphanumeric() || letter == '_' {
            text.push(letter);
        } else {
            _ = write!(text, "_u{:04X}", u32::from(letter));
        }
        text
    })
}

/// A string literal, in UTF-8. A question mark could start a trigraph.
pub(super) fn literal(text: &str) -> String {
    let mut quoted = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'\n' => quoted.push_str("\\n"),
            b'"' | b'\\' | b'?' => quoted.extend(['\\', byte.into()]),
            b' '..=b'~' => quoted.push(byte.into()),
            _ => _ = write!(quoted, "\\{byte:03o}"),
        }
    }
    quoted + "\""
}

/// A comment of one line, which nothing in it can end or continue.
pub(super) fn comment(text: &str) -> String {
    let plain: String = text
        .trim()
        .chars()
        .take(100)
        .map(|own| if own.is_ascii_graphic() { own } else { ' ' })
        .collect();
    format!("/* {} */", plain.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ? "))
}

pub(super) fn number(value: i32) -> String {
    if value == i32::MIN { "(-2147483647 - 1)".into() } else { value.to_string() }
}

/// A text is kept as its position in `texts`, so that the module's state holds no address of its own.
pub(super) fn declaration(kind: Type, name: &str) -> String {
    match kind {
        Type::Handle => format!("void *{name}"),
        Type::Float => format!("float {name}"),
        _ => format!("int {name}"),
    }
}

/// Each line, one level further in.
pub(super) fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| {
        if line.is_empty() || line.ends_with(":;") { line } else { format!("    {line}") }
    })
}
