//! What `check` and `find` say about source.

use std::fmt::Write;

use super::support::{project, sample, under};
use crate::support::{Folder, NOTHING, items, text};

/// Each finding's severity, code and line.
fn found(folder: &Folder) -> Vec<String> {
    let describe = |own: &serde_json::Value| {
        format!("{} {} {}", text(&own["severity"]), text(&own["code"]), own["line"])
    };
    items(&folder.json("check")["findings"]).map(describe).collect()
}

#[test]
fn several_errors_come_in_one_run_each_with_its_line_marked() {
    let unreadable = project(
        "scene A\nactor Cat wonder\non tlak Cat { }\non enter {\n  say \"Open\n  if coins = 1 { log 1 }\n}\n}",
    );
    assert_eq!(found(&unreadable), [2, 3, 5, 6, 8].map(|line| format!("error syntax {line}")));
    unreadable
        .run("check")
        .expect(1)
        .says("did you mean `wander`?")
        .says("did you mean `talk`?")
        .says("write `==`");

    let misspelt = project(
        "story flag gate_open\nscene A\nactor Guard\non talk Gaurd {\n\tset gate_opne\n  sya \"Hi\"\n  if coins { wait }\n}",
    );
    assert_eq!(
        found(&misspelt),
        [
            "error unknown-name 4",
            "error unknown-name 5",
            "error unknown-name 6",
            "error wrong-type 7",
            "error wrong-type 7"
        ]
    );
    misspelt
        .run("check")
        .says("--> scenes/game.scene:4:9\n  |\n4 | on talk Gaurd {\n  |         ^^^^^")
        .says("did you mean `gate_open`?")
        .says("did you mean `say`?");
    misspelt.run("play --frames 1").expect(2).says("did you mean `Guard`?");
    misspelt.run("build").expect(1);
    assert!(!misspelt.path("build").exists());
}

#[test]
fn each_mistake_has_its_code() {
    for (source, expected) in [
        (
            "start A\nscene A\nexit Out to B.Nroth\nscene B\nentrance North",
            "error missing-entrance 3",
        ),
        ("scene A\nexit 1 to A.7", "warning missing-entrance 2"),
        (
            "scene A\nactor C\non talk C: \"a\"\non talk C if coins > 0: \"b\"",
            "warning hidden-row 4",
        ),
        (
            "scene A\non touch P if coins > 0: \"a\"\non touch P unless coins > 0: \"b\"\non touch P: \"c\"",
            "warning hidden-row 4",
        ),
        (
            "container J \"a\", \"b\"\nscene A\non search J: coins 1\non search J: \"c\"",
            "warning hidden-row 4",
        ),
        ("item K\nscene A\non use K: \"a\"\non use K at P: \"b\"", "warning hidden-row 4"),
        ("scene A\nexit 1 to A.1\nexit 1 to A.1 if coins > 0", "warning hidden-row 3"),
        ("story flag f\nscene A\non enter if f { clear f }", "warning flag-never-set 3"),
        (
            "start A\nscene A\nscene flag f\non enter { set f }\nscene B\non enter if f { log 1 }",
            "error foreign-flag 6",
        ),
        (
            "start A\nscene A\nscene flag f\non enter { set f }\nscene B\non enter if A.f { log 1 }",
            "error foreign-flag 6",
        ),
        (
            "scene flag f\nstart A\nscene A\non enter { set f }\nscene B\non enter if f { log 1 }",
            "warning foreign-flag 6",
        ),
        ("story flag f\nscene A\nvar f: 0..1", "error duplicate-name 3"),
        ("scene A\nexit Out to A.Out\non touch Out: \"No.\"", "warning hidden-row 2"),
        (
            "battle B\nstory flag won\nscene A\non touch P { battle B, won\nif won { log 1 } }",
            "warning before-the-battle 5",
        ),
        ("scene A\nactor C\non talk C { join C }", "error wrong-type 3"),
        ("scene A\non touch P once: \"a\"\non touch P once: \"b\"", "error duplicate-name 3"),
        ("item A = 3\nitem B = 3\nscene A", "error duplicate-name 2"),
        ("proc a { b }\nproc b { a }\nscene A", "error not-allowed 1"),
        ("const A = B\nconst B = A\nscene A", "error not-allowed 2"),
        ("scene A\nproc p { wait 1 }\non enter { start p }", "error not-allowed 3"),
        ("scene A\non touch P if pay 1: \"a\"", "error not-allowed 2"),
        (
            "story flag f\nproc p: condition { set f; return f }\nscene A\non enter if p { log 1 }",
            "error not-allowed 4",
        ),
        ("part P { include P }\nscene A\ninclude P", "error not-allowed 1"),
        ("actor C\nscene A", "error not-allowed 1"),
        ("scene A\nscene B", "error not-allowed 1"),
        (
            "scene A\nspot P at (8, 8)\nspot Q at (9, 9)\non touch P: \"a\"\non touch Q: \"b\"",
            "error not-allowed 5",
        ),
        ("saved var v: 0..3\nscene A\non enter { v = 4 }", "error wrong-type 3"),
        ("scene A\non enter { log 1 / 0 }", "error wrong-type 2"),
        ("scene A\non enter { say \"{nmuber}\" }", "error bad-message 2"),
        ("scene A\non enter { say \"{number}\" }", "error bad-message 2"),
        ("table T\nscene A", "error unknown-name 1"),
        ("scene A map \"gone.tmx\"\nactor C", "error unknown-name 1"),
    ] {
        assert_eq!(found(&project(source)), [expected], "{source}");
    }
}

#[test]
fn rows_that_can_all_happen_are_no_finding() {
    let source = "story flag a, b\nscene A\nactor C\non enter { set a, b }\non talk C if a and b: \"1\"\non talk C if a: \"2\"\n\
        on talk C once: \"3\"\non talk C facing north: \"4\"\nif b { on talk C: \"5\" }\non talk C unless b: \"6\"\non talk C: \"7\"";
    assert_eq!(found(&project(source)), NOTHING);
    assert_eq!(found(&sample()), NOTHING);
}

#[test]
fn the_cartridges_limits_hold_only_under_its_profile() {
    let crowd = |actors| {
        (0..actors)
            .fold("scene A\n".to_owned(), |source, actor| source + &format!("actor A{actor}\n"))
    };
    assert_eq!(found(&under("golden-sun", &crowd(58))), NOTHING);
    assert_eq!(found(&under("golden-sun", &crowd(59))), ["error too-many-actors 60"]);
    project(&crowd(59)).ok("check").says("No findings");
    project(&crowd(59)).run("check --profile golden-sun").expect(1);

    let mut long = "scene A\non enter {\n".to_owned();
    (0..3000).for_each(|number| writeln!(long, "log {number}").unwrap());
    long.push('}');
    assert_eq!(found(&under("golden-sun", &long)), ["error module-too-large 1"]);
    assert_eq!(found(&project(&long)), NOTHING);
}

#[test]
fn deep_nesting_is_refused_and_just_less_runs() {
    for (open, close) in [("(", ")"), ("-", ""), ("", " + coins")] {
        let nested = |depth| {
            project(&format!(
                "scene A\non enter {{ log {}coins{} }}",
                open.repeat(depth),
                close.repeat(depth)
            ))
        };
        nested(240).ok("play --frames 1").says("log value=0");
        nested(100_000).run("check").expect(1).says("more than 256 deep");
    }
    project(&format!("scene A\non enter {}", "{ loop ".repeat(100_000)))
        .run("check")
        .expect(1)
        .says("more than 256 deep");
}

#[test]
fn source_reads_the_same_however_it_was_saved() {
    let source = "scene A # café\non enter {\n\tsay \"Déjà vu.\"\n}\n";
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(source.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [
        source.replace('\n', "\r\n").into_bytes(),
        source.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{source}").into_bytes(),
        utf16,
    ] {
        project("")
            .file("scenes/game.scene", bytes)
            .ok("play --frames 1")
            .says("message: Déjà vu.");
    }
    project("")
        .file("scenes/game.scene", b"scene A\n# caf\xe9")
        .run("check")
        .expect(1)
        .says("game.scene:2")
        .says("not UTF-8");
}

#[test]
fn find_goes_from_a_line_a_flag_or_an_item_to_the_events_that_use_it() {
    let game = sample();
    game.ok("find cat_home")
        .says("Inn: on talk Crumb sets the flag cat_home")
        .says("Market: on talk Baker reads");
    game.ok("find lens")
        .says("Grotto: on search Nest uses the item Lens")
        .says("LampRoom: proc set_lens");
    for words in ["OWED it  money", "devais de l’argent"] {
        let answer = crate::support::run_in(game.root(), &["find", words]).expect(0);
        answer
            .says("Harbour: on talk Gull uses the message Harbour.ItLooksAtYouAs")
            .says("text/fr.po:");
    }
    game.run("find zebra").expect(1);
}

#[test]
fn an_entrance_must_be_on_the_map_of_the_scene_that_is_named() {
    let game = sample();
    let source = String::from_utf8(game.read("scenes/marsh/grotto.scene"))
        .unwrap()
        .replace("Deep.Up", "Deep.Mouth");
    game.file("scenes/marsh/grotto.scene", source)
        .run("check")
        .expect(1)
        .says("error[missing-entrance]");
}

#[test]
fn a_source_file_or_its_folder_stands_for_the_project() {
    let game = project("scene A\non enter { log 7 }");
    game.ok("check scenes/game.scene").says("checked 1 scene");
    game.ok("play scenes --frames 1").says("log value=7");
    game.ok("build scenes").says("Built 3 archives");
}
