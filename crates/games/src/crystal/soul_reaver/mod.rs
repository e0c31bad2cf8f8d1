//! The events of a Soul Reaver 1 level, as conditions and actions.

mod statements;

use callsheet_archive::{Blob, Error, Source};
use callsheet_findings::{Finding, Place};
use callsheet_formats::Malformed;
use callsheet_formats::crystal::events::{Event, LevelFile, Object, Script};
use callsheet_formats::crystal::pcode::Decoded;
use serde::Serialize;
use serde_json::{Value, json};

use super::checks::unusual;
use crate::Result;

/// What `show` calls the format.
pub const SOUL_REAVER_LEVEL: &str = "Soul Reaver 1 level";

const GUESSED: &str = "read with operands after an attribute that, in the known build of the game, takes none on that kind of object";

#[derive(Serialize)]
struct ShownEvent {
    number: i16,
    sequence: bool,
    variables: [i16; 5],
    objects: Vec<Option<Object>>,
    steps: Vec<ShownStep>,
}

/// An action, with every condition that leads to it.
#[derive(Default, Serialize)]
struct ShownStep {
    /// Any one of these will do, if all of its statements hold.
    conditions: Vec<Vec<String>>,
    actions: Vec<String>,
    notes: Vec<String>,
}

pub(crate) fn show(source: &Source, bytes: &Blob) -> Result<Value> {
    let (events, faults) = read(bytes).map_err(|cause| Error::malformed(source, cause))?;
    let errors: Vec<Error> =
        faults.into_iter().map(|fault| Error::malformed(source, fault)).collect();
    Ok(json!({ "format": SOUL_REAVER_LEVEL, "events": events, "errors": errors }))
}

pub(crate) fn check(source: &Source, bytes: &Blob) -> Vec<Finding> {
    let faults = read(bytes).map_or_else(|cause| vec![cause], |(_, faults)| faults);
    faults
        .iter()
        .map(|fault| unusual(Place::file(source).offset(fault.offset), &fault.cause))
        .collect()
}

/// The events, and what could not be read of them.
fn read(bytes: &Blob) -> Result<(Vec<ShownEvent>, Vec<Malformed>), Malformed> {
    let events = LevelFile::open(bytes).map_or(Ok(Vec::new()), |level| level.events())?;
    let (mut shown, mut faults) = (Vec::new(), Vec::new());
    for (position, event) in events.into_iter().enumerate() {
        match event {
            Ok(event) => shown.push(describe(event, &mut faults)),
            Err(cause) => faults.push(within(&format!("entry {position} of the events"), &cause)),
        }
    }
    Ok((shown, faults))
}

fn within(what: &str, fault: &Malformed) -> Malformed {
    Malformed { offset: fault.offset, cause: format!("{what}: {fault}") }
}

fn describe(
    Event { number, variables, objects, steps }: Event,
    faults: &mut Vec<Malformed>,
) -> ShownEvent {
    let unread = objects
        .iter()
        .enumerate()
        .filter_map(|(position, object)| Some((position, object.as_ref().err()?)));
    faults.extend(
        unread
            .map(|(position, cause)| within(&format!("event {number}, object {position}"), cause)),
    );

    let (mut shown, mut open) = (Vec::new(), ShownStep::default());
    for (position, step) in steps.iter().enumerate() {
        let mut decode =
            |script: &Result<Script, Malformed>, role: &str, notes: &mut Vec<String>| {
                let decoded = match script {
                    Ok(script) => Decoded::of(script, &objects),
                    Err(cause) => Decoded { fault: Some(cause.clone()), ..Decoded::default() },
                };
                let mut lines = statements::of(&decoded.ops, &objects);
                notes.extend(decoded.is_guessed.then(|| GUESSED.into()));
                if let Some(fault) = &decoded.fault {
                    lines.push(format!("<cannot be decoded from here: {fault}>"));
                    faults.push(within(&format!("event {number}, {role} {position}"), fault));
                }
                lines
            };
        let mut condition = match &step.condition {
            Some(script) => decode(script, "condition", &mut open.notes),
            None => vec!["always".into()],
        };
        // The game starts from false, so a condition that tests nothing never holds.
        condition.extend(condition.is_empty().then(|| "never".into()));
        open.conditions.push(condition);
        if let Some(action) = &step.action {
            open.actions = decode(action, "action", &mut open.notes);
            open.notes.extend(
                action
                    .as_ref()
                    .is_ok_and(|script| script.is_disabled)
                    .then(|| "the action starts disabled".into()),
            );
            shown.push(std::mem::take(&mut open));
        }
    }
    if !open.conditions.is_empty() {
        open.notes.push("no action follows".into());
        shown.push(open);
    }
    let objects = objects.into_iter().map(Result::ok).collect();
    ShownEvent { number, sequence: number < 0, variables, objects, steps: shown }
}
