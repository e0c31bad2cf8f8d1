use serde::{Serialize, Serializer};

use crate::{Excerpt, Fix, Place};

/// A kind of finding. Scripts depend on the name, so it never changes.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// Lower-case words joined by hyphens, such as `bad-digest`.
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// Paragraphs of Markdown that read well as plain text.
    pub explanation: &'static str,
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

/// How much a finding matters. The worst sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something will break. A finding that rests on a guess is never an error.
    Error,
    /// Something may break, or work that was done has no effect.
    Warning,
    /// Nothing breaks.
    Note,
}

/// One cause of trouble.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub code: &'static Code,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The file at fault.
    #[serde(flatten)]
    pub place: Place,
    /// The line at fault, if the file is source.
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
    /// Everything that this one cause affects, when that is several things.
    pub affects: Vec<String>,
    /// Evidence and consequences.
    pub notes: Vec<String>,
    /// What to do.
    #[serde(flatten)]
    pub fix: Fix,
}

impl Finding {
    /// Starts a finding with no notes and no fix.
    pub fn new(
        code: &'static Code,
        severity: Severity,
        place: Place,
        message: impl Into<String>,
    ) -> Self {
        let (affects, notes, fix) = Default::default();
        Self { code, severity, message: message.into(), place, excerpt: None, affects, notes, fix }
    }

    /// Shows the line that its place names.
    pub fn excerpt(self, excerpt: Excerpt) -> Self {
        Self { excerpt: Some(excerpt), ..self }
    }

    /// Adds a note.
    pub fn note(self, note: impl Into<String>) -> Self {
        self.notes([note])
    }

    /// Adds any number of notes.
    pub fn notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    /// Lists what the cause affects.
    pub fn affects(mut self, things: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.affects.extend(things.into_iter().map(Into::into));
        self
    }

    /// Says what to do.
    pub fn fix(mut self, fix: Fix) -> Self {
        self.fix = fix;
        self
    }
}

/// Sorts by severity, and keeps the order in which equals were found.
pub fn sort_worst_first(findings: &mut [Finding]) {
    findings.sort_by_key(|finding| finding.severity);
}
