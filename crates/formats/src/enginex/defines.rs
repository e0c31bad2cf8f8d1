//! The C headers that name hashcodes: one `#define NAME VALUE` on each line, and comments.

use crate::text;

/// One name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Define {
    /// Its line, from 1.
    pub line: usize,
    /// The name. Letter case matters: real headers have names that differ in nothing else.
    pub name: String,
    /// Its value.
    pub value: u32,
}

/// A header's contents.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Header {
    /// The names, in order.
    pub defines: Vec<Define>,
    /// The number and text of each line that looks meant as a define, but is none.
    pub mistyped: Vec<(usize, String)>,
}

const DIRECTIVES: [&str; 9] =
    ["if", "ifdef", "ifndef", "else", "elif", "endif", "include", "pragma", "undef"];

impl Header {
    /// Reads a header. Nothing in it is an error.
    pub fn parse(source: &str) -> Self {
        let (mut header, mut in_comment, mut code) = (Self::default(), false, String::new());
        for (line, text) in text::numbered_lines(source) {
            strip_comments(text, &mut in_comment, &mut code);
            let has_hash = code.trim_start().starts_with('#');
            let mut words = code.trim_start().trim_start_matches('#').split_whitespace();
            let Some(directive) = words.next() else { continue };
            let is_define = has_hash && directive == "define";
            match (words.next(), words.next().map(number), words.next()) {
                (Some(name), Some(Some(value)), None) if is_define => {
                    header.defines.push(Define { line, name: name.into(), value });
                }
                // An include guard.
                (Some(_), None, _) if is_define => {}
                _ if has_hash && DIRECTIVES.contains(&directive) => {}
                _ if has_hash || directive == "define" => {
                    header.mistyped.push((line, text.trim().into()));
                }
                _ => {}
            }
        }
        header
    }
}

fn number(text: &str) -> Option<u32> {
    let text = text.trim_start_matches('(').trim_end_matches([')', 'u', 'U', 'l', 'L']);
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok().or_else(|| text.parse().ok().map(i32::cast_unsigned)),
    }
}

/// Leaves in `code` what of a line is outside comments.
fn strip_comments(mut line: &str, in_comment: &mut bool, code: &mut String) {
    code.clear();
    loop {
        if *in_comment {
            let Some((_, after)) = line.split_once("*/") else { return };
            (line, *in_comment) = (after, false);
        }
        let before_line_comment = line.split("//").next().unwrap_or(line);
        let Some(start) = before_line_comment.find("/*") else {
            return code.push_str(before_line_comment);
        };
        code.extend([&line[..start], " "]);
        (line, *in_comment) = (&line[start + 2..], true);
    }
}
