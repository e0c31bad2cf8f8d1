//! Findings that any game can have.

use callsheet_archive::Error;
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_load::Trace;

pub(crate) static MALFORMED_FILE: Code = Code {
    name: "malformed-file",
    summary: "A file is not as its format says.",
    explanation: "\
It is cut short, a count or an offset in it leads outside it, or a line cannot be read. The finding
gives the place and what was being read there. The other files are checked all the same.",
};

pub(crate) static OVER_BUDGET: Code = Code {
    name: "over-budget",
    summary: "A load holds more in memory than `--budget` allows.",
    explanation: "\
The peak is the most bytes of files and sections that are in memory at once during the load. It
leaves out what the engine allocates for itself, and files that are missing here.",
};

pub(crate) fn malformed(error: &Error) -> Finding {
    let message = format!("{} cannot be read: {}", error.place().path, error.kind());
    Finding::new(&MALFORMED_FILE, Severity::Error, error.place().clone(), message)
        .fix(Fix::new("correct it, or export it again"))
}

pub(crate) fn over_budget(trace: &Trace, budget: u64) -> Option<Finding> {
    let first = trace.steps.iter().find(|step| step.resident > budget)?.request.file.as_ref()?;
    let message = format!(
        "the load peaks at {}, which is {} over the budget",
        count(trace.peak, "byte"),
        trace.peak - budget
    );
    let finding = Finding::new(&OVER_BUDGET, Severity::Error, Place::file(first), message);
    Some(
        finding
            .note(format!("the budget is first passed when {first} is loaded"))
            .fix(Fix::new("load less, or move objects to sections")),
    )
}
