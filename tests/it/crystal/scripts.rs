//! Event scripts for Legend and Anniversary, in source.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Folder;

pub(super) fn project(profile: &str, source: &str) -> Folder {
    let manifest = format!("version = 1\nextends = \"{profile}\"\nname = \"{profile}\"\n");
    Folder::empty().file("callsheet.toml", manifest).file("levels/all.scene", source)
}

/// What a play prints, with one space after each frame.
pub(super) fn lines(folder: &Folder, options: &str) -> Vec<String> {
    let text = folder.ok(&format!("play {options}")).text();
    text.lines().map(|line| line.trim_start().replacen("  ", " ", 1)).collect()
}

pub(super) fn happenings(folder: &Folder, options: &str) -> Vec<Value> {
    let text = folder.ok(&format!("play --json {options}")).text();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_example_opens_its_door_once_the_game_says_that_the_lever_is_pulled() {
    let folder = Folder::empty();
    folder.ok("new . --profile anniversary");
    for path in [".", "levels", "levels/example.scene"] {
        folder.ok(&format!("check {path}")).says("No findings: checked 1 level in source");
    }
    let played = lines(&folder, "--inputs pull.txt");
    let posts: Vec<_> = played.iter().filter(|line| line.contains("Post")).collect();
    assert_eq!(
        posts,
        [
            "3 service example: INSTANCE_Post(instance 3237, 8388753, 1)",
            "303 service example: INSTANCE_Post(instance 3237, 8388753, 0)"
        ]
    );
    assert_eq!(played[2], "2 the same again");
}

#[test]
fn services_take_and_give_handles_floats_and_texts() {
    let source =
        "level a\nvar go: 0..1 = 1\nevent E { when go == 1 and not EVENT_IsReplayingLevel {
        go = 0; EVENT_StartTimeTrialTimer EVENT_TimeTrialTime; EVENT_StartTimeTrialTimer 2
        FONT_Print \"%5.2f|%s|%x\", -1.5, \"é\", 255; INSTANCE_Post player, 1, 2 } }";
    let folder = project("legend", source).file("inputs", "answer 1632 = 0.25\nwait 2");
    let told = happenings(&folder, "--inputs inputs");
    let calls: Vec<_> = told
        .iter()
        .filter(|own| own["kind"] == "service")
        .map(|own| json!([own["slot"], own["arguments"]]))
        .collect();
    assert_eq!(
        calls[..5],
        [
            json!([1856, []]),
            json!([1632, []]),
            json!([1628, [0.25]]),
            json!([1628, [2.0]]),
            json!([444, ["%5.2f|%s|%x", -1.5, "é", 255]])
        ]
    );
    assert!(told.iter().any(|own| own["text"] == "-1.50|é|ff"));
}

const TWO: &str = "saved var tide at 2332: 0..9
level sea unit 5
var waves: 0..9
event E { when crossed SIGNAL_FindSignal(level, 3) { tide += 1; waves += 1; wait 4 } }
level shore unit 6
trigger Look = 2 { if unit_of(player) == unit { FONT_Print \"%d\", tide }; wait 2 }
";

#[test]
fn levels_share_saved_variables_and_lose_their_own_when_unloaded() {
    let inputs = "cross 3\nwait 1\nunload sea\nload sea\nwait 1\nuncross 3\nunit shore\ntrigger Look\nactive shore.2\nwait 5\nactive Look";
    let played = lines(
        &project("anniversary", TWO).file("inputs", inputs),
        "--inputs inputs --set var:2332=4 --variables",
    );
    let rest: Vec<_> =
        played.iter().filter(|line| !line.contains("service") && !line.contains("same")).collect();
    let expected = [
        "1 variable tide value=5",
        "1 level-variable sea waves value=1",
        "2 unload sea",
        "2 load sea",
        "2 variable tide value=6",
        "2 level-variable sea waves value=1",
        "3 trigger shore trigger=2 active=true",
        "3 text shore: 6",
        "8 trigger shore trigger=2 active=false",
        "8 value tide value=6",
        "8 value sea waves value=1",
    ];
    assert_eq!(rest, expected);
}

#[test]
fn variables_are_watched_and_blocks_traced_and_the_time_step_counts() {
    let folder = project("anniversary", TWO).file("inputs", "set time_step=2\ncross 3\nwait 4");
    let expected = [
        "1 block sea E line=4",
        "1 level-variable sea waves value=1",
        "2 block sea E line=4",
        "3 the same again",
        "4 block sea E line=4",
        "4 level-variable sea waves value=2",
    ];
    assert_eq!(lines(&folder, "--inputs inputs --level sea --watch waves --trace"), expected);
    folder.run("play --watch wavs").expect(2).says("did you mean waves?");
}

#[test]
fn a_wrong_input_is_refused_with_its_line() {
    for (input, cause) in [
        ("talk 9", "no input for a level"),
        ("answer INSTANCE_Qeury = 1", "did you mean INSTANCE_Query?"),
        ("answer INSTANCE_Find(1, 2) = 1", "takes 1 argument"),
        ("set tide=10", "outside its range"),
        ("trigger Lok", "did you mean Look?"),
        ("instance -1", "an id is from 0"),
        ("@1 cross 3", "this frame has passed"),
        ("set waves=10", "outside its range"),
        ("trigger 9", "there is no trigger 9"),
        ("load moon", "no level moon"),
    ] {
        project("anniversary", TWO)
            .file("inputs", format!("wait 2\n{input}\nwait 1"))
            .run("play --inputs inputs")
            .expect(2)
            .says("inputs:2")
            .says(cause);
    }
}

#[test]
fn what_a_native_level_cannot_have_is_an_error() {
    for (source, code, cause) in [
        ("saved var a: 0..1", "not-native", "needs its index"),
        ("saved var a at 3: 1..2", "not-native", "starts every saved variable at 0"),
        (
            "saved var a at 3: 0..1\nsaved var b at 3: 0..1",
            "duplicate-name",
            "another variable has the index 3",
        ),
        ("story flag f", "not-native", "no flag"),
        ("trigger T { log 1 }", "not-native", "`log` is the scene engine's"),
        ("trigger T { FONT_Print \"%d %d\", 1 }", "wrong-type", "is given 2 arguments"),
        ("trigger T { FONT_Print \"%n\" }", "wrong-type", "no format"),
        ("trigger T { FONT_Print \"%99999999999d\", 1 }", "wrong-type", "no format"),
        ("trigger T { if INSTANCE_Find(1) { } }", "wrong-type", "!= null"),
        ("trigger T { INSTANCE_Pots null, 1, 2 }", "unknown-name", "did you mean `INSTANCE_Post`?"),
        ("event E { wait 1 }", "not-allowed", "only `when` blocks"),
        (
            "proc p: condition { wait 1; return true }\nevent E { when p { } }",
            "not-allowed",
            "a condition may only ask",
        ),
        ("trigger T { FONT_Print \"%lld\", 1 }", "wrong-type", "no format"),
        ("event E { when true { say \"hi\" } }", "not-native", "the scene engine's"),
        ("event E { when player != NULL { } }", "unknown-name", "write `null`"),
        (
            "trigger Open { }\nevent E { when true { Open } }",
            "unknown-name",
            "write `trigger Open`",
        ),
        ("actor Cat", "not-allowed", "belongs to a scene"),
        ("trigger A = 1 { }\ntrigger B = 1 { }", "duplicate-name", "another trigger"),
    ] {
        project("anniversary", &format!("level a\n{source}"))
            .run("check")
            .expect(1)
            .says(code)
            .says(cause);
    }
    let guessed = project("anniversary", "level a\ntrigger T { EVENT_StopAllCine }");
    assert_eq!(guessed.findings("check"), ["warning guessed-service levels/all.scene"]);
}

#[test]
fn with_no_compiler_the_c_is_written_and_the_message_says_what_to_install() {
    let folder = project("anniversary", TWO);
    let output = Command::new(env!("CARGO_BIN_EXE_callsheet"))
        .arg("build")
        .env("PATH", folder.path("levels"))
        .current_dir(folder.root())
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr)
                .contains("install clang and lld, or gcc and binutils")
    );
    assert_eq!(folder.list("build"), ["sea.c", "shore.c"]);
    let source = String::from_utf8(folder.read("build/sea.c")).unwrap();
    assert!(
        ["sea_Events(", "sea_event00(", "sea_event00_block0(", "eventVars[2332]", "!= 4103"]
            .iter()
            .all(|part| source.contains(part))
    );
}

#[test]
fn one_file_needs_its_game_named_and_a_profile_can_add_services() {
    let folder =
        Folder::empty().file("a.scene", "level a\nevent E { when health(player) == 0 { Heal 5 } }");
    folder.run("check a.scene").expect(2).says("legend, anniversary");
    folder.run("check a.scene --profile anniversary").expect(1).says("health");
    let profile = "version = 1\nextends = \"anniversary\"\nname = \"mine\"\n[services]\nHeal = { slot = 2000, takes = \"i\" }
        health = { of = \"handle\", offset = 0x200, gives = \"i\" }";
    let folder =
        folder.file("mine.toml", profile).file("bad.toml", profile.replace("2000", "2001"));
    assert_eq!(lines(&folder, "a.scene --profile mine.toml --frames 1"), ["1 service a: Heal(5)"]);
    folder
        .run("check a.scene --profile bad.toml")
        .expect(2)
        .says("a slot is a multiple of 4")
        .says("line 5");
}

#[test]
fn the_manuals_examples_have_no_findings_and_run() {
    let page = include_str!("../../../docs/event-scripts.md");
    let examples: Vec<_> = page
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix("scene\n"))
        .collect();
    assert!(examples.len() > 2);
    for source in examples {
        let folder = if source.contains("\nscene ") || source.starts_with("scene ") {
            crate::project::support::project(source)
        } else {
            project("anniversary", source)
        };
        folder.ok("check").says("No findings");
        folder.ok("play --frames 100");
    }
}

#[test]
fn bits_can_be_tested_and_printed() {
    let source = r#"level a
event E { when game_flags & 0x80000000 != 0 { FONT_Print "%u %c %d%%", game_flags & 0xFFFFFFF0, 65, 6 & 3 } }"#;
    let folder = project("anniversary", source);
    assert!(lines(&folder, "--set game_flags=0x7FFFFFFF").is_empty());
    assert_eq!(lines(&folder, "--set game_flags=-1")[1], "1 text a: 4294967280 A 2%");
}
