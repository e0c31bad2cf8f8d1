//! Each rule of the engine as a scenario in `tests/scenarios`: source, inputs, and what must happen.
//!
//! `=== title` starts one, under the `golden-sun` profile if its title says so. `--- happenings` lists
//! every message and log, and every happening of the other kinds that it or its heading names.
//! One that starts with `@` must come at that frame.

use super::support::{tmx, under};

fn failure(title: &str, scenario: &str) -> Option<String> {
    let mut sections = scenario.split("\n--- ");
    let profile = if title.starts_with("golden-sun:") { "golden-sun" } else { "project" };
    let mut folder = under(profile, sections.next()?).file("inputs", "");
    folder = folder
        .file("tables/tables.def", "Count: 1\nName: tuning.tbl\nType: 0")
        .file("tables/tuning.tbl", [1, 249]);
    let (mut kinds, mut expected, mut fault) = (vec!["message", "log"], Vec::new(), None);
    for section in sections {
        let (heading, body) = section.split_once('\n').unwrap();
        let (name, details) = heading.split_once(": ").unwrap_or((heading, ""));
        match name.split_once(' ') {
            Some(("map", file)) => {
                folder = folder.file(&format!("maps/{file}"), tmx(details, body));
            }
            _ if name == "inputs" => folder = folder.file("inputs", body),
            _ if name == "fault" => fault = Some(body.trim()),
            _ => {
                assert_eq!(name, "happenings");
                expected = body.lines().filter(|line| !line.is_empty()).collect();
                kinds.extend(
                    details.split_whitespace().chain(expected.iter().map(|line| kind(line))),
                );
            }
        }
    }
    assert!(!expected.is_empty() || fault.is_some(), "{title} expects nothing");

    let ran = folder.run("play --inputs inputs");
    let printed = ran.text();
    let found = printed
        .lines()
        .map(|line| line.trim_start().split_once("  ").unwrap())
        .filter(|(_, told)| kinds.contains(&kind(told)));
    let found: Vec<String> = found.map(|(frame, told)| format!("@{frame} {told}")).collect();
    let is_as_expected = |(found, expected): (&String, &&str)| {
        found == expected || found.split_once(' ').unwrap().1 == *expected
    };
    let passes = found.len() == expected.len()
        && found.iter().zip(&expected).all(is_as_expected)
        && fault.map_or(ran.status == 0, |fault| ran.status == 1 && ran.messages.contains(fault));
    (!passes).then(|| format!("=== {title}\n{}\n{}", found.join("\n"), ran.messages))
}

fn kind(line: &str) -> &str {
    line.split([' ', ':']).find(|word| !word.starts_with('@')).unwrap()
}

fn run(file: &str) {
    let scenarios = file.split("\n=== ").skip(1).map(|scenario| scenario.split_once('\n').unwrap());
    let failures: Vec<String> =
        scenarios.filter_map(|(title, scenario)| failure(title, scenario)).collect();
    assert!(failures.is_empty(), "these came out otherwise:\n{}", failures.join("\n"));
}

#[test]
fn travel() {
    run(include_str!("../../scenarios/travel.txt"));
}

#[test]
fn actors() {
    run(include_str!("../../scenarios/actors.txt"));
}

#[test]
fn events() {
    run(include_str!("../../scenarios/events.txt"));
}

#[test]
fn logic() {
    run(include_str!("../../scenarios/logic.txt"));
}

#[test]
fn language() {
    run(include_str!("../../scenarios/language.txt"));
}
