//! The tutorial and the language reference, carried out as they are written.

use std::fmt::Write;
use std::fs;

use callsheet::script::Command;

use super::support::project;
use crate::support::{Folder, run_in};

/// Each fenced block's heading and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

#[test]
fn the_tutorial_works_as_it_says() {
    let home = Folder::empty();
    let mut folder = home.root().to_owned();
    for (heading, text) in blocks(include_str!("../../../docs/tutorial.md")) {
        let Some((how, file)) =
            heading.split_once(' ').and_then(|(_, target)| target.split_once('='))
        else {
            for session in text.split("$ ").skip(1) {
                let (command, expected) = session.split_once('\n').unwrap();
                if let Some(inner) = command.strip_prefix("cd ") {
                    folder.push(inner);
                    continue;
                }
                let quoted = command.split('"').enumerate();
                let words: Vec<&str> = quoted
                    .flat_map(|(at, part)| {
                        if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
                    })
                    .collect();
                expected.lines().fold(
                    run_in(&folder, &words[1..]).expect(expected.starts_with("error").into()),
                    |ran, line| ran.says(line),
                );
            }
            continue;
        };
        let old = fs::read_to_string(folder.join(file)).unwrap_or_default();
        let new = match how {
            "append" => old + text,
            "first-line" => format!("{text}{}", old.split_once('\n').unwrap().1),
            _ => text.into(),
        };
        fs::write(folder.join(file), new).unwrap();
    }
    assert!(folder.join("build/GAME.MIX").exists());
}

#[test]
fn each_example_of_the_reference_is_a_game_with_no_findings() {
    let examples: Vec<_> = blocks(include_str!("../../../docs/language.md"))
        .filter(|(heading, _)| *heading == "scene")
        .collect();
    assert!(examples.len() > 5);
    for (_, source) in examples {
        let game = project(source);
        game.ok("check").says("No findings");
        game.ok("play --frames 100");
    }
}

/// Run with `UPDATE_DOCS=1` to write the page again.
#[test]
fn the_page_of_commands_is_up_to_date() {
    let mut page = String::from(
        "# Scene commands\n\n<!-- Made from the commands' own signatures: UPDATE_DOCS=1 cargo test commands -->\n\n\
         The commands of [the language](language.md). An argument in brackets may be left out. A spot may be a point,\n\
         `(120, 88)`, and an order to an actor who is not there is ignored. `say`, `ask` and `ask_and_reply` take\n\
         [a speaker, a message and its arguments](language.md#text), all optional, and `narrate` is `say` with no speaker.\n\n\
         | Command | Arguments | Gives | Waits | Does |\n|---|---|---|---|---|\n",
    );
    for own in
        Command::ALL.iter().map(|command| command.signature()).filter(|own| !own.name.is_empty())
    {
        let required = own.parameters.len() - own.defaults.len();
        let parameters: Vec<_> = own
            .parameters
            .iter()
            .enumerate()
            .map(|(at, kind)| if at < required { kind.to_string() } else { format!("[{kind}]") })
            .collect();
        let parameters = if own.name == "say" || own.name.starts_with("ask") {
            "see above".into()
        } else {
            parameters.join(", ")
        };
        let (result, waits) = (
            own.result.map(|kind| kind.to_string()).unwrap_or_default(),
            if own.waits { "yes" } else { "" },
        );
        writeln!(page, "| `{}` | {parameters} | {result} | {waits} | {} |", own.name, own.summary)
            .unwrap();
    }
    crate::manual::assert_is_current("scene-commands.md", &page);
}
