use callsheet_archive::Error;
use serde::Serialize;

use crate::{Action, Request};

/// What a loader has done, and what it holds.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Trace {
    /// Every request, in the order in which it was made.
    pub steps: Vec<Done>,
    /// What is in memory, in order of label.
    pub resident: Vec<Part>,
    /// The most bytes that were ever in memory at once.
    pub peak: u64,
}

impl Trace {
    /// Gives other names to the files and sections for which `label` has one.
    pub fn relabel(&mut self, label: impl Fn(&str) -> Option<String>) {
        let requests = self.steps.iter_mut().map(|step| &mut step.request);
        let asked =
            requests.flat_map(|request| request.file.iter_mut().chain(&mut request.section));
        let held = self
            .resident
            .iter_mut()
            .flat_map(|part| [&mut part.file].into_iter().chain(&mut part.section));
        for name in asked.chain(held) {
            if let Some(other) = label(name) {
                *name = other;
            }
        }
    }

    /// What was used without having been planned.
    pub fn panic_loads(&self) -> impl Iterator<Item = &Done> {
        self.steps.iter().filter(|step| step.request.action == Action::PanicLoad)
    }
}

/// A request, and what came of it.
#[derive(Debug, Clone, Serialize)]
pub struct Done {
    /// What was asked.
    #[serde(flatten)]
    pub request: Request,
    /// How it went.
    pub status: Status,
    /// How many bytes were read, imported or dropped.
    pub bytes: u64,
    /// How many bytes were in memory afterwards.
    pub resident: u64,
    /// Why it failed.
    pub error: Option<Error>,
}

/// How a request went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It was carried out.
    Done,
    /// It was in memory already.
    Resident,
    /// Its condition failed, or its optional section is not there.
    Skipped,
    /// The file or section is not there.
    Missing,
    /// It is there, but could not be read.
    Failed,
}

/// A file's first part, or one of its sections, in memory.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Part {
    /// The file's label.
    pub file: String,
    /// The section's label.
    pub section: Option<String>,
    /// Its size.
    pub bytes: u64,
}
