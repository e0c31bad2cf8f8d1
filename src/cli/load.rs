use std::io;

use anyhow::Result;
use callsheet::findings::Severity;
use callsheet::findings::wording::count;
use callsheet::games::answers::Load;
use callsheet::load::{Action, Status as Outcome};

use super::output::{Output, STRONG};
use super::progress::Bar;
use super::situation::GameArgs;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The most memory that the load may hold, such as 24M; a peak above it is an error
    #[arg(long, value_name = "SIZE", value_parser = size)]
    budget: Option<u64>,
    /// Show the steps that are skipped too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    game: GameArgs,
}

/// Bytes, or binary multiples of them.
fn size(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text)
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let load =
            self.game.open(context, context.folder())?.load(self.budget, &Bar::new("Loading"))?;
        context.answer(&load, |output, load| render(output, load, self.all))?;
        Ok(Status::bad_if(load.findings.iter().any(|finding| finding.severity == Severity::Error)))
    }
}

fn render(output: &mut Output, load: &Load, all: bool) -> io::Result<()> {
    output.led(STRONG, &format!("The load, {}", load.situation), format!(" ({})", load.profile))?;
    let mut phase = "";
    for step in load.trace.steps.iter().filter(|step| all || step.status != Outcome::Skipped) {
        let request = &step.request;
        if std::mem::replace(&mut phase, &request.phase) != request.phase {
            output.line("")?;
            output.led(STRONG, phase, "")?;
        }
        let action = match request.action {
            Action::Load => "load",
            Action::Import => "import",
            Action::Unload => "unload",
            Action::Wait => "wait",
            Action::Note => "",
            Action::PanicLoad => "panic",
        };
        let result = match step.status {
            Outcome::Done if request.file.is_none() => String::new(),
            Outcome::Done => step.bytes.to_string(),
            other => format!("{other:?}").to_lowercase(),
        };
        let words = [&request.file, &request.section, &request.note].into_iter().flatten();
        let words: Vec<&str> = words
            .map(String::as_str)
            .chain(request.background.then_some("in the background"))
            .collect();
        output.line(format!("  {action:7}{result:>10}  {}", words.join(", ")))?;
    }
    output.line("")?;
    load.findings.iter().try_for_each(|finding| output.finding(finding))?;
    let resident: u64 = load.trace.resident.iter().map(|part| part.bytes).sum();
    let panics = match load.trace.panic_loads().count() {
        0 => String::new(),
        panics => format!("; {}", count(panics, "panic load")),
    };
    output.line(format!(
        "{} in memory, {} at the peak{panics}.",
        count(resident, "byte"),
        load.trace.peak
    ))
}
