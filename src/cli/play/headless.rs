//! A play with no screen, which prints a line for each happening.

use anyhow::Result;
use callsheet::games::project::{Pilot, Play};
use callsheet::runtime::{Input, Prompt};
use serde_json::json;

use crate::cli::Status;
use crate::cli::output::{BAD, CAUTION, Output, tell};

/// With `frames` it goes on after the inputs, until that many have run.
pub(super) fn run(
    play: &mut Play,
    mut pilot: Pilot,
    frames: Option<u64>,
    as_json: bool,
) -> Result<Status> {
    let (mut output, mut has_inputs) = (Output::stdout(), true);
    for _ in 0..frames.unwrap_or(u64::MAX) {
        let chosen = if has_inputs { pilot.next(play)? } else { None };
        has_inputs = chosen.is_some();
        let input = match (chosen, play.engine().prompt()) {
            (Some(input), _) => input,
            _ if frames.is_none() => break,
            (None, Some(Prompt::Over(_))) => break,
            (None, Some(Prompt::Message)) => Input::Press,
            (None, _) => Input::Idle,
        };
        let (stepped, frame) = (play.step(input), play.engine().stage().frame());
        if !play.engine().happenings().is_empty() {
            for told in play.told() {
                if as_json {
                    output.json_line(&told)?;
                } else {
                    output.line(format!("{frame:>6}  {told}"))?;
                }
            }
        }
        if let Err(fault) = stepped {
            if as_json {
                let (path, line) =
                    fault.line.as_ref().map(|line| (&line.file, line.number)).unzip();
                output.json_line(&json!({ "frame": frame, "kind": "fault", "message": fault.cause, "path": path, "line": line }))?;
            }
            output.finish()?;
            tell(BAD, "error", format_args!("{fault} (frame {frame})"));
            return Ok(Status::Bad);
        }
    }
    output.finish()?;
    if let Some(line) = pilot.unplayed().filter(|_| !has_inputs) {
        tell(CAUTION, "warning", format_args!("the game ended before the input on line {line}"));
    }
    Ok(Status::Fine)
}
