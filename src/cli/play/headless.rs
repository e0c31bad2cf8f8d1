//! A play with no screen, which prints a line for each happening.

use anyhow::Result;
use callsheet::games::Told;
use callsheet::games::project::{Pilot, Play};
use callsheet::runtime::{self, Engine, Input, Prompt};
use serde_json::json;

use super::watch::Watch;
use crate::cli::Status;
use crate::cli::output::{BAD, CAUTION, Output, tell};

/// What is played.
pub(super) trait Run {
    /// Runs a frame. `None` once it is over, or its inputs have run out and it is not to `go_on`.
    fn advance(&mut self, goes_on: bool) -> Result<Option<runtime::Result<()>>>;

    fn engine(&self) -> &Engine;

    fn happenings(&self) -> &[runtime::Happening] {
        self.engine().happenings()
    }

    fn told(&self) -> Vec<Told>;

    /// The line of the first input that has not been given.
    fn unplayed(&self) -> Option<usize>;
}

pub(super) struct Piloted<'a> {
    pub(super) play: &'a mut Play,
    pub(super) pilot: Pilot,
    pub(super) has_inputs: bool,
}

impl Run for Piloted<'_> {
    fn advance(&mut self, goes_on: bool) -> Result<Option<runtime::Result<()>>> {
        let chosen = if self.has_inputs { self.pilot.next(self.play)? } else { None };
        self.has_inputs = chosen.is_some();
        let input = match (chosen, self.play.engine().prompt()) {
            (Some(input), _) => input,
            _ if !goes_on => return Ok(None),
            (None, Some(Prompt::Over(_))) => return Ok(None),
            (None, Some(Prompt::Message)) => Input::Press,
            (None, _) => Input::Idle,
        };
        Ok(Some(self.play.step(input)))
    }

    fn engine(&self) -> &Engine {
        self.play.engine()
    }

    fn told(&self) -> Vec<Told> {
        self.play.told()
    }

    fn unplayed(&self) -> Option<usize> {
        self.pilot.unplayed().filter(|_| !self.has_inputs)
    }
}

/// Prints happenings. As text, a frame that only repeats the last one's calls is counted instead.
struct Printer<'a> {
    output: Output,
    watch: &'a Watch,
    as_json: bool,
    last: Vec<runtime::Happening>,
    /// The frames that have repeated it.
    repeats: Option<(u64, u64)>,
}

impl Printer<'_> {
    fn frame(&mut self, run: &impl Run) -> Result<()> {
        use runtime::Happening::{Block, Service, Text};
        let (happenings, frame) = (run.happenings(), run.engine().stage().frame());
        let may_repeat = !self.as_json
            && !happenings.is_empty()
            && happenings
                .iter()
                .all(|own| matches!(own, Service { .. } | Text { .. } | Block { .. }));
        if may_repeat && happenings == self.last {
            self.repeats = Some((self.repeats.map_or(frame, |(first, _)| first), frame));
            return Ok(());
        }
        self.end_repeats()?;
        self.last.clear();
        if happenings.is_empty() {
            return Ok(());
        }
        let shown: Vec<_> = run
            .told()
            .into_iter()
            .filter(|told| self.watch.shows(told, run.engine().stage().game()))
            .collect();
        self.last.extend(happenings.iter().filter(|_| may_repeat && !shown.is_empty()).cloned());
        shown.iter().try_for_each(|told| self.told(told, frame))
    }

    fn told(&mut self, told: &Told, frame: u64) -> Result<()> {
        Ok(if self.as_json {
            self.output.json_line(told)
        } else {
            self.output.line(format!("{frame:>6}  {told}"))
        }?)
    }

    fn end_repeats(&mut self) -> Result<()> {
        match self.repeats.take() {
            Some((first, last)) if first == last => {
                self.output.line(format!("{first:>6}  the same again"))?;
            }
            Some((first, last)) => {
                self.output.line(format!("{first:>6}  the same on every frame to {last}"))?;
            }
            None => {}
        }
        Ok(())
    }
}

/// With `frames` it goes on after the inputs, until that many have run.
pub(super) fn run(
    run: &mut impl Run,
    frames: Option<u64>,
    watch: &Watch,
    as_json: bool,
) -> Result<Status> {
    let mut printer =
        Printer { output: Output::stdout(), watch, as_json, last: Vec::new(), repeats: None };
    let mut fault = None;
    for _ in 0..frames.unwrap_or(u64::MAX) {
        let Some(stepped) = run.advance(frames.is_some())? else { break };
        printer.frame(run)?;
        fault = stepped.err();
        if fault.is_some() {
            break;
        }
    }
    printer.end_repeats()?;
    let frame = run.engine().stage().frame();
    if watch.variables {
        Told::of_variables(run.engine()).iter().try_for_each(|told| printer.told(told, frame))?;
    }
    if let Some(fault) = fault.as_ref().filter(|_| as_json) {
        let (path, line) = fault.line.as_ref().map(|line| (&line.file, line.number)).unzip();
        printer.output.json_line(&json!({ "frame": frame, "kind": "fault", "message": fault.cause, "path": path, "line": line }))?;
    }
    printer.output.finish()?;
    match (&fault, run.unplayed()) {
        (Some(fault), _) => tell(BAD, "error", format_args!("{fault} (frame {frame})")),
        (None, Some(line)) => {
            tell(
                CAUTION,
                "warning",
                format_args!("the play ended before the input on line {line}"),
            );
        }
        (None, None) => {}
    }
    Ok(Status::bad_if(fault.is_some()))
}
