//! What the compiler finds, as findings with their source lines.

use callsheet_findings::{Code, Finding, Fix, Severity};
use foldhash::HashSet;

use crate::{Source, Span, catalog, checks};

pub(crate) static SYNTAX: Code = Code {
    name: "syntax",
    summary: "A line of source cannot be read.",
    explanation: "\
The compiler goes on at the next line, so one run shows several. Names are not looked up until the
whole source can be read. Brackets, blocks and chains of operators may nest 256 deep.",
};

pub(crate) static UNKNOWN_NAME: Code = Code {
    name: "unknown-name",
    summary: "A name is not declared, or not as the kind of thing that is needed there.",
    explanation: "\
Each kind of thing has its own names, so an item and an actor may share one. Letter case matters. A
spot is a named object in the scene's map. A procedure outside any scene sees no scene's actors or
spots: pass them to it, or put it in a `part`.",
};

pub(crate) static DUPLICATE_NAME: Code = Code {
    name: "duplicate-name",
    summary: "A name or a fixed number is declared twice.",
    explanation: "\
Flags, variables, constants and procedures all stand alone in an expression, so no two of
them may share a name. A scene may not reuse a name that the whole game knows, since saves go by name.",
};

pub(crate) static WRONG_TYPE: Code = Code {
    name: "wrong-type",
    summary: "A value is of another kind than its place needs.",
    explanation: "\
Numbers and conditions do not mix: write `tide > 0`, not `tide`. A command takes the arguments that
the language reference lists, in that order.",
};

pub(crate) static NOT_ALLOWED: Code = Code {
    name: "not-allowed",
    summary: "Something is well formed, but cannot stand where it is.",
    explanation: "\
A procedure may not call itself, directly or not. A guard may only ask, not change or wait. A task, a
hook and what a routine calls may not wait, and an event block only with `wait`. Rows belong to a
scene, and services to event blocks. These rules keep a game's state finite,
and its logic readable as data.",
};

pub(crate) static MISSING_ENTRANCE: Code = Code {
    name: "missing-entrance",
    summary: "An exit leads to an entrance that its scene does not have.",
    explanation: "\
A scene's entrances are its `entrance` rows, and the spots of its exits. A missing name is an error. A
missing number is a warning, since the engine then uses the scene's first entrance, and the scene's
setup can still tell which number was asked for.",
};

pub(crate) static FOREIGN_FLAG: Code = Code {
    name: "foreign-flag",
    summary: "A scene reads a flag that is cleared before the party gets there.",
    explanation: "\
Scene flags are cleared on every ordinary entrance, and group flags on entering another group. To
carry something to another scene of the same group, use a `group flag`; to carry it anywhere, a
`story flag`.",
};

pub(crate) static GUESSED_SERVICE: Code = Code {
    name: "guessed-service",
    summary: "A script calls a service whose slot is only inferred.",
    explanation: "\
Tomb Raider: Anniversary's table is known at some slots. Between them it is taken to follow Legend's, and
its parameters may differ. If you know the slot to be right, give the service `guessed = false` under
`[services]` in your profile.",
};

/// Every kind of finding about source and catalogs.
pub static CODES: [&Code; 16] = [
    &SYNTAX,
    &UNKNOWN_NAME,
    &DUPLICATE_NAME,
    &WRONG_TYPE,
    &NOT_ALLOWED,
    &MISSING_ENTRANCE,
    &FOREIGN_FLAG,
    &checks::flags::FLAG_NEVER_SET,
    &checks::hidden_rows::HIDDEN_ROW,
    &checks::battles::BEFORE_THE_BATTLE,
    &checks::limits::TOO_MANY_ACTORS,
    &checks::limits::MODULE_TOO_LARGE,
    &checks::native::NOT_NATIVE,
    &GUESSED_SERVICE,
    &catalog::MISSING_MESSAGE,
    &catalog::BAD_MESSAGE,
];

/// After this many, more say nothing new, and suggestions would take long.
const MOST_ERRORS: usize = 100;

pub(crate) struct Diagnostics<'a> {
    pub(crate) files: &'a [Source],
    pub(crate) findings: Vec<Finding>,
    pub(crate) errors: usize,
    /// A part is compiled once for each scene that includes it, and its faults are told once.
    seen: HashSet<(Span, String)>,
}

impl<'a> Diagnostics<'a> {
    pub(crate) fn new(files: &'a [Source]) -> Self {
        Self { files, findings: Vec::new(), errors: 0, seen: HashSet::default() }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.errors >= MOST_ERRORS
    }

    /// Where a span is, as `file:line`.
    pub(crate) fn locate(&self, span: Span) -> String {
        self.files[span.file].place(span).to_string()
    }

    pub(crate) fn error(
        &mut self,
        code: &'static Code,
        span: Span,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        if !self.is_full() && self.report(code, Severity::Error, span, message.into(), fix.into()) {
            self.errors += 1;
            if self.is_full()
                && let Some(last) = self.findings.last_mut()
            {
                last.notes.push(format!("errors after the first {MOST_ERRORS} are not shown"));
            }
        }
    }

    pub(crate) fn warn(
        &mut self,
        code: &'static Code,
        span: Span,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.report(code, Severity::Warning, span, message.into(), fix.into());
    }

    fn report(
        &mut self,
        code: &'static Code,
        severity: Severity,
        span: Span,
        message: String,
        fix: String,
    ) -> bool {
        let (file, is_new) = (&self.files[span.file], self.seen.insert((span, message.clone())));
        if is_new {
            self.findings.push(
                Finding::new(code, severity, file.place(span), message)
                    .excerpt(file.excerpt(span))
                    .fix(Fix::new(fix)),
            );
        }
        is_new
    }
}

/// The known name that a wrong one was most likely meant as.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (lower, most) = (wrong.to_lowercase(), wrong.len().div_ceil(3));
    let near = known
        .into_iter()
        .filter(|name| name.len().abs_diff(wrong.len()) <= most && name.len() < 256);
    let distances = near.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
    distances
        .filter(|(distance, _)| *distance <= most && *distance < wrong.len())
        .min()
        .map(|(_, name)| name)
}

/// A fix that names the nearest of some names, or else says `otherwise`.
pub(crate) fn did_you_mean<'a>(
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
    otherwise: impl Into<String>,
) -> String {
    suggest(wrong, known).map_or_else(|| otherwise.into(), |name| format!("did you mean `{name}`?"))
}
