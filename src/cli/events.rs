//! A Soul Reaver level's events, as text.

use std::io;

use serde_json::Value;

use super::output::{BAD, CAUTION, Output, STRONG};

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}

pub(super) fn render(output: &mut Output, shown: &Value) -> io::Result<()> {
    output.led(STRONG, "format: ", shown["format"].as_str().unwrap_or_default())?;
    for event in items(&shown["events"]) {
        let runs = if event["sequence"] == true {
            "a sequence, a step at a time once it is called"
        } else {
            "every frame"
        };
        output.line("")?;
        output.led(
            STRONG,
            &format!("event {}", event["number"]),
            format!(": {runs}; variables {}", event["variables"]),
        )?;
        items(&event["steps"]).try_for_each(|step| render_step(output, step))?;
    }
    if items(&shown["events"]).next().is_none() {
        output.line("It has no events.")?;
    }
    texts(&shown["errors"]).try_for_each(|error| output.led(BAD, "error: ", error))
}

fn render_step(output: &mut Output, step: &Value) -> io::Result<()> {
    for (number, alternative) in items(&step["conditions"]).enumerate() {
        let mut lead = if number == 0 { "  when " } else { "  or   " };
        for condition in texts(alternative) {
            output.led(STRONG, std::mem::replace(&mut lead, "   and "), condition)?;
        }
    }
    let mut lead = "  do   ";
    for action in texts(&step["actions"]) {
        output.led(STRONG, std::mem::replace(&mut lead, "       "), action)?;
    }
    texts(&step["notes"]).try_for_each(|note| output.led(CAUTION, "  note ", note))
}
