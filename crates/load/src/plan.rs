use callsheet_mount::{Condition, Pattern, Variables};
use serde::{Deserialize, Serialize};

/// What to load, in order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The steps.
    pub steps: Vec<Step>,
}

/// One line of a plan.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Step {
    /// What is done.
    pub action: Action,
    /// What else is then done with the same part.
    pub then: Vec<Action>,
    /// The file. A step whose variables have no value is left out.
    pub file: Option<Pattern>,
    /// The section, or with a count several. Without one, the step is about the file itself.
    pub section: Option<Pattern>,
    /// A variable whose bits, from the lowest, say which of those sections are wanted.
    pub mask: Option<String>,
    /// When the step is taken. Otherwise it is recorded as skipped.
    pub when: Option<Condition>,
    /// Whether the game goes on while it is carried out.
    pub background: bool,
    /// Whether a file may lack the section.
    pub optional: bool,
    /// What to say about it.
    pub note: Option<Pattern>,
}

/// What a step does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Reads a file's first part, or one of its sections, into memory.
    #[default]
    Load,
    /// Hands what is in memory to the game.
    Import,
    /// Drops a section, or a file with all its sections.
    Unload,
    /// Waits for everything in the background.
    Wait,
    /// Something that the game does apart from loading.
    Note,
    /// A load that no plan asked for, while the game stands still.
    PanicLoad,
}

/// A step with its variables filled in.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Request {
    /// The part of the boot or load that it belongs to.
    pub phase: String,
    /// What is done.
    pub action: Action,
    /// The file's label.
    pub file: Option<String>,
    /// The section's label.
    pub section: Option<String>,
    /// Whether the game goes on while it is carried out.
    pub background: bool,
    /// What to say about it.
    pub note: Option<String>,
    /// Whether a file may lack the section.
    #[serde(skip)]
    pub optional: bool,
    /// Whether its condition failed.
    #[serde(skip)]
    pub is_skipped: bool,
}

impl Request {
    /// A blocking request about a whole file.
    pub fn new(phase: &str, action: Action, file: &str) -> Self {
        Self { phase: phase.into(), action, file: Some(file.into()), ..Self::default() }
    }

    /// A line of the trace about something that the game does apart from loading.
    pub fn remark(phase: &str, note: String) -> Self {
        Self { phase: phase.into(), action: Action::Note, ..Self::default() }.note(note)
    }

    /// Adds what to say about it.
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }
}

impl Plan {
    /// What the plan asks for in a situation.
    pub fn requests(&self, phase: &str, variables: &Variables) -> Vec<Request> {
        self.steps.iter().flat_map(|step| step.requests(phase, variables)).collect()
    }
}

impl Step {
    fn requests(&self, phase: &str, variables: &Variables) -> Vec<Request> {
        let each = |pattern: Option<&Pattern>| match pattern {
            Some(pattern) => pattern.expand(variables).into_iter().map(Some).collect(),
            None => vec![None],
        };
        let holds = self.when.as_ref().is_none_or(|when| when.holds(variables));
        let mask = self
            .mask
            .as_ref()
            .map(|name| variables.get(name).and_then(|bits| bits.parse::<u64>().ok()).unwrap_or(0));
        let note = self.note.as_ref().and_then(|note| note.expand(variables).pop());
        // What the game does not do, or has nothing to do it with, is not worth a line.
        if self.action == Action::Note && (!holds || note.is_none()) {
            return Vec::new();
        }
        let mut requests = Vec::new();
        for file in each(self.file.as_ref()) {
            for (bit, section) in (0..).zip(each(self.section.as_ref())) {
                let is_wanted =
                    mask.is_none_or(|mask| mask.checked_shr(bit).is_some_and(|bits| bits & 1 == 1));
                let request = Request {
                    phase: phase.into(),
                    action: self.action,
                    file: file.clone(),
                    section,
                    background: self.background,
                    note: None,
                    optional: self.optional,
                    is_skipped: !holds || !is_wanted,
                };
                requests.push(Request { note: note.clone(), ..request.clone() });
                requests
                    .extend(self.then.iter().map(|&action| Request { action, ..request.clone() }));
            }
        }
        requests
    }
}
