//! One value, rendered as text and as JSON.

use callsheet_findings::{Code, Command, Finding, Fix, Place, Severity};
use serde_json::json;

static CODE: Code = Code { name: "some-code", summary: "", explanation: "" };

fn finding(name: &str) -> Finding {
    Finding::new(
        &CODE,
        Severity::Warning,
        Place::file("A.MIX").member(name).offset(10),
        format!("{name} is lost"),
    )
    .note(format!("about {name}"))
    .affects([name, "b.shp"])
    .fix(
        Fix::new(format!("remove {name}"))
            .run(Command::new("callsheet rm").path("-A.MIX").arg(name)),
    )
}

#[test]
fn json_has_the_fields_that_scripts_use() {
    let expected = json!({
        "code": "some-code", "severity": "warning", "message": "a.shp is lost",
        "path": "A.MIX", "member": "a.shp", "offset": 10,
        "affects": ["a.shp", "b.shp"], "notes": ["about a.shp"],
        "fix": "remove a.shp\ncallsheet rm ./-A.MIX a.shp",
        "commands": [["callsheet", "rm", "./-A.MIX", "a.shp"]],
    });
    assert_eq!(serde_json::to_value(finding("a.shp")).unwrap(), expected);
}

#[test]
fn text_has_the_code_place_notes_and_fix() {
    let text = finding("a.shp").render(false);
    for part in [
        "warning[some-code]: a.shp is lost",
        "--> A.MIX, member a.shp, offset 10",
        "a.shp, b.shp",
        "about a.shp",
        "callsheet rm ./-A.MIX a.shp",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let hostile = finding("a\x1b[2J\r\u{9b}\x07.shp");
    for text in [hostile.render(false), hostile.render_short(false)] {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_shell_reads_a_command_back_as_its_words() {
    let words = [
        "plain",
        "two words",
        "*.shp",
        "it's",
        "$(echo x)",
        "`x`",
        "a\"b",
        "a\\b",
        "~",
        "a;b&c",
        "it's $5",
        "",
        "#x",
        "{a,b}",
    ];
    let command = words.iter().fold(Command::new("printf %s|"), Command::arg);
    let printed =
        std::process::Command::new("sh").arg("-c").arg(command.to_string()).output().unwrap();
    assert_eq!(String::from_utf8(printed.stdout).unwrap(), words.join("|") + "|");
}
