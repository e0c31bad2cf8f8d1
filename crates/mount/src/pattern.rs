use std::fmt::{self, Write};
use std::str::FromStr;

use glob::MatchOptions;
use serde::Deserialize;

use crate::Variables;

/// A file name with holes: `{side}` is a variable, `{99..00}` counts from one number to the other,
/// and `*` stands for any text.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    text: String,
    parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Part {
    Text(String),
    Variable(String),
    Count { from: u16, to: u16, digits: usize },
}

/// A pattern is malformed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("in the pattern {pattern}, {cause}")]
pub struct PatternError {
    pattern: String,
    cause: &'static str,
}

impl Pattern {
    /// Whether it has a `*`.
    pub fn is_wildcard(&self) -> bool {
        self.text.contains('*')
    }

    /// The names that it stands for, in order, with any `*` left in place.
    /// There are none while one of its variables has no value.
    pub fn expand(&self, variables: &Variables) -> Vec<String> {
        let (mut head, mut tail, mut count) = (String::new(), String::new(), None);
        for part in &self.parts {
            let text = match part {
                Part::Text(text) => text,
                Part::Variable(name) => match variables.get(name) {
                    Some(value) => value,
                    None => return Vec::new(),
                },
                &Part::Count { from, to, digits } => {
                    count = Some((from, to, digits));
                    continue;
                }
            };
            if count.is_none() { &mut head } else { &mut tail }.push_str(text);
        }
        let Some((from, to, digits)) = count else { return vec![head] };
        let name = |step| {
            let number = if from <= to { from + step } else { from - step };
            let mut name = String::with_capacity(head.len() + digits + tail.len());
            let _ = write!(name, "{head}{number:0digits$}{tail}");
            name
        };
        (0..=from.abs_diff(to)).map(name).collect()
    }

    /// A test for whether a name is one of those that it stands for, in any letter case.
    pub fn matcher(&self, variables: &Variables) -> impl Fn(&str) -> bool + use<> {
        let names = self.expand(variables);
        let to_glob = |name: &String| {
            let pieces: Vec<String> = name.split('*').map(glob::Pattern::escape).collect();
            glob::Pattern::new(&pieces.join("*")).ok()
        };
        let globs: Vec<_> =
            names.iter().filter(|_| self.is_wildcard()).filter_map(to_glob).collect();
        let any_case = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
        move |name| {
            names.iter().any(|own| own.eq_ignore_ascii_case(name))
                || globs.iter().any(|glob| glob.matches_with(name, any_case))
        }
    }
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        let error = |cause| PatternError { pattern: text.to_owned(), cause };
        let mut parts = Vec::new();
        let mut rest = text;
        while let Some((before, opened)) = rest.split_once('{') {
            let (hole, after) = opened.split_once('}').ok_or_else(|| error("a { is not closed"))?;
            parts.push(Part::Text(before.to_owned()));
            parts.push(match hole.split_once("..") {
                None => Part::Variable(hole.to_owned()),
                Some((from, to)) => {
                    let number = |text: &str| text.parse().ok().filter(|&number| number <= 999);
                    let (first, last) = number(from)
                        .zip(number(to))
                        .ok_or_else(|| error("a count must run between numbers from 0 to 999"))?;
                    Part::Count { from: first, to: last, digits: from.len().min(to.len()) }
                }
            });
            rest = after;
        }
        parts.push(Part::Text(rest.to_owned()));
        if parts.iter().filter(|part| matches!(part, Part::Count { .. })).count() > 1 {
            return Err(error("there is more than one count"));
        }
        Ok(Self { text: text.to_owned(), parts })
    }
}

impl TryFrom<String> for Pattern {
    type Error = PatternError;

    fn try_from(text: String) -> Result<Self, PatternError> {
        text.parse()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
