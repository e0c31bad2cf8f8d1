//! What a [`Game`](crate::Game) answers. The JSON of each command is one of these values.

use callsheet_archive::Source;
use callsheet_findings::{Finding, Fix, Place, Severity};
use callsheet_load::Trace;
use callsheet_mount::{ReadMode, Reason};
use serde::Serialize;

use crate::{Choice, FixedRule};

/// Everything that is wrong.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The profile. A single file needs none.
    pub profile: Option<Choice>,
    /// What was looked at, in words.
    pub checked: String,
    /// One for each cause, worst first.
    pub findings: Vec<Finding>,
}

impl Report {
    /// How many findings have a severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// The search order.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Mounts {
    /// The profile.
    pub profile: Choice,
    /// The situation, in words.
    pub situation: String,
    /// The folders, which are searched before any archive.
    pub folders: Vec<Source>,
    /// The archives, in order.
    pub mounts: Vec<Mounted>,
    /// What went wrong while they were mounted.
    pub findings: Vec<Finding>,
}

/// One archive in the search order.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Mounted {
    /// Where it is.
    pub source: Source,
    /// Whether the game holds it in memory. It is false if the game tries and fails.
    pub cached: bool,
    /// The group of rules that mounted it.
    pub group: String,
    /// How many members it has.
    pub members: usize,
}

/// Which copy of a file the game gets, which lose, and why.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// The name that was asked about.
    pub name: String,
    /// The profile.
    pub profile: Choice,
    /// The situation, in words.
    pub situation: String,
    /// The answer in one sentence.
    pub verdict: String,
    /// The archive or loose file that the game gets it from.
    pub source: Option<Source>,
    /// Whether the game gets a copy, and all of its bytes are there.
    pub readable: bool,
    /// How the game asks for it.
    pub read: ReadMode,
    /// Why the game is taken to ask in that way.
    pub basis: String,
    /// Every copy that is loose or mounted, in search order.
    pub candidates: Vec<Considered>,
    /// Copies in archives that are not mounted.
    pub unmounted: Vec<Unmounted>,
    /// What else bears on the answer.
    pub notes: Vec<String>,
    /// What to do, if something is wrong.
    #[serde(flatten)]
    pub fix: Fix,
    /// What went wrong while archives were mounted.
    pub findings: Vec<Finding>,
}

/// One copy of a file.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Considered {
    /// The archive, or the loose file.
    pub source: Source,
    /// What becomes of it.
    pub outcome: Reason,
    /// The same, in words.
    pub reason: String,
}

/// A copy in an archive that is not mounted.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Unmounted {
    /// The archive.
    pub source: Source,
    /// Why it is not mounted.
    pub reason: String,
}

impl Considered {
    pub(crate) fn new(source: Source, outcome: Reason) -> Self {
        Self { source, outcome, reason: outcome.to_string() }
    }
}

impl Why {
    /// The answer for a game in which the first copy always wins.
    pub(crate) fn plain(
        name: &str,
        profile: &Choice,
        situation: String,
        basis: &str,
        candidates: Vec<Considered>,
    ) -> Self {
        let source = candidates.first().map(|copy| copy.source.clone());
        let (unmounted, notes, fix, findings) = Default::default();
        Self {
            name: name.into(),
            profile: profile.clone(),
            situation,
            verdict: source.as_ref().map_or_else(
                || format!("{name} will not be found by the game"),
                |source| format!("{name} comes from {source}"),
            ),
            readable: source.is_some(),
            source,
            read: ReadMode::Open,
            basis: basis.into(),
            candidates,
            unmounted,
            notes,
            fix,
            findings,
        }
    }
}

/// A boot or a level's load, step by step.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Load {
    /// The profile.
    pub profile: Choice,
    /// The situation, in words.
    pub situation: String,
    /// The steps, and what is in memory.
    #[serde(flatten)]
    pub trace: Trace,
    /// What the game's code fixes for the level.
    pub rules: Vec<FixedRule>,
    /// What went wrong, worst first.
    pub findings: Vec<Finding>,
}

/// Who defines something, and who uses it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// What was asked for.
    pub query: String,
    /// The profile.
    pub profile: Choice,
    /// Definitions first.
    pub mentions: Vec<Mention>,
}

/// One definition or use.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Mention {
    /// Which it is.
    pub role: Role,
    /// Where.
    #[serde(flatten)]
    pub place: Place,
    /// What is there.
    pub detail: String,
}

/// How something is mentioned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It is named, listed or held there.
    Defines,
    /// A file uses it.
    Uses,
    /// The game's own code uses it.
    Hardcoded,
}
