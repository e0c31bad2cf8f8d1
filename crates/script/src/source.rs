//! Source files, and places in them.

use callsheet_findings::{Excerpt, Place};

/// One file of source.
#[derive(Debug, Clone)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Its text, with every line end as `\n`.
    pub text: String,
    line_starts: Vec<usize>,
}

/// A run of bytes in one of a program's files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The file's position among them.
    pub file: usize,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }
}

impl Source {
    /// A file with any kind of line ends.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { name: name.into(), text, line_starts }
    }

    /// The line that a span starts on, from 1.
    pub fn line(&self, span: Span) -> usize {
        self.line_starts.partition_point(|&start| start <= span.start)
    }

    /// The same, as a finding's place.
    pub fn place(&self, span: Span) -> Place {
        Place::file(&self.name).line(self.line(span))
    }

    /// That line, with the span's part of it marked.
    pub fn excerpt(&self, span: Span) -> Excerpt {
        let start = self.line_starts[self.line(span) - 1];
        let text = self.text[start..].split('\n').next().unwrap_or_default();
        Excerpt::new(text, span.start - start..span.end - start)
    }
}
