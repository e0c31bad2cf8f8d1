//! Saves, snapshots, recordings and built games.

use super::support::{played, project};
use crate::support::Folder;

const BEFORE: &str = r#"item Key
story flag met, paid
saved var tide: 0..9
saved var gone: 0..9
start A
scene A
exit Out to B.In
scene B
entrance In
scene flag moved
actor Cat
on talk Cat { set paid, moved; tide = 7; gone = 1; give Key; put Cat, (200, 8); say "Bye." }
on enter if returning { if paid and moved and has Key and not met { log tide; log x_of Cat } }
"#;

fn saved() -> Folder {
    let game = project(BEFORE).file("inputs", "exit Out\ntalk Cat");
    game.ok("play --inputs inputs --save my.save");
    game
}

#[test]
fn a_save_loads_after_flags_variables_items_actors_and_scenes_are_added_and_reordered() {
    let after = BEFORE
        .replace("item Key", "item Rope\nitem Key\nsaved var first: 0..1")
        .replace("met, paid", "other, paid, met")
        .replace("saved var gone: 0..9", "var gone: 0..9")
        .replace("scene flag moved\n", "scene flag extra, moved\nactor Dog\n");
    let game =
        saved().file("scenes/game.scene", after).file("scenes/a_first.scene", "scene Earlier");
    game.ok("play --load my.save --frames 1")
        .says("enter B In returning=true")
        .says("log value=7")
        .says("log value=200")
        .says("no longer saves the variable gone");
    game.file("scenes/game.scene", "scene A\nstart A")
        .run("play --load my.save --frames 1")
        .expect(2)
        .says("there is no scene B");
}

#[test]
fn a_snapshot_goes_on_in_mid_cutscene_or_from_its_save_point_if_the_code_has_changed() {
    let game = project(BEFORE).file("inputs", "exit Out\ntalk Cat");
    game.ok("play --inputs inputs --frames 35 --snapshot mid").says("You got Key.");
    assert_eq!(
        played(&game, "--resume mid --frames 5"),
        ["put Cat x=200 z=8", "message Cat: Bye."]
    );

    let game = game.file("scenes/game.scene", BEFORE.replace("tide = 7;", "tide = 7; wait 3;"));
    let resumed = game
        .ok("play --resume mid --frames 1")
        .says("goes on from its last save point")
        .says("enter B In returning=true");
    assert!(!resumed.text().contains("log"));
}

#[test]
fn a_damaged_save_is_refused_with_the_cause_and_left_as_it_was() {
    let game = saved();
    let good = String::from_utf8(game.read("my.save")).unwrap();
    for (bad, cause) in [
        (good.replace("\"tide\":7", "\"tide\":8"), "its checksum does not match"),
        (good[..good.len() / 2].into(), "cut short"),
        (
            good.replacen("save 1", "save 2", 1),
            "it has version 2, and this Callsheet reads version 1",
        ),
        (String::new(), "it is not a Callsheet save"),
    ] {
        std::fs::write(game.path("my.save"), &bad).unwrap();
        game.run("play --load my.save --save my.save --frames 20")
            .expect(2)
            .says("my.save")
            .says(cause);
        assert_eq!(game.read("my.save"), bad.as_bytes());
    }
    let game = game.file("my.save", good);
    for options in
        ["--save my.save", "--load my.save --record my.save", "--load my.save --snapshot my.save"]
    {
        game.run(&format!("play --frames 20 {options}")).expect(2).says("--force");
    }
    assert_eq!(game.list("."), ["callsheet.toml", "inputs", "my.save", "scenes"]);
}

#[test]
fn damaged_or_mismatched_bytecode_is_refused_with_the_cause() {
    let game = project(BEFORE);
    game.ok("build");
    let mut code = game.ok("cat build/SCENES.MIX a.code").bytes;
    let other = project(&BEFORE.replace("item Key", "item Rope\nitem Key"));
    other.ok("build");
    let game = game.file("build/a.code", other.ok("cat build/SCENES.MIX a.code").bytes);
    game.run("check build").expect(1).says("built from other source");

    *code.last_mut().unwrap() ^= 1;
    let game = game.file("build/a.code", &code);
    game.run("play build --frames 1").expect(1).says("a.code: it is damaged");
    assert_eq!(game.read("build/a.code"), code);
}

#[test]
fn a_recording_replays_a_start_a_load_and_a_resume_exactly() {
    let game = saved().file("talk", "talk Cat\nsave\nstep east 2\nload\npress");
    game.ok("play --inputs inputs --frames 35 --snapshot mid");
    for options in [
        "--scene B --entrance In --set met --set var:0=3 --set coins=4",
        "--load my.save",
        "--resume mid",
    ] {
        let first =
            game.ok(&format!("play --inputs talk --record again --force --json {options}")).text();
        assert!(first.contains("Bye."));
        assert_eq!(game.ok("play --inputs again --json").text(), first);
    }
}

#[test]
fn settings_and_happenings_have_their_documented_forms() {
    let game = project(BEFORE);
    let printed = game
        .ok("play --frames 1 --json --scene b --set flag:0x855 --set tide=2 --set moved")
        .text();
    let lines: Vec<serde_json::Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        lines[1],
        serde_json::json!({ "frame": 1, "kind": "flag", "flag": 0x855, "value": true })
    );
    assert_eq!(
        lines[2],
        serde_json::json!({ "frame": 1, "kind": "variable", "index": 0, "name": "tide", "value": 2 })
    );
    assert_eq!(lines[3]["flag_name"], "moved");
    game.run("play --frames 1 --set tide=10").expect(2).says("outside its range");
    game.run("play --frames 1 --scene Z").expect(2).says("no scene Z");
    game.run("play").expect(2).says("needs a terminal");
}

#[test]
fn a_save_takes_the_authors_new_placements_and_says_what_it_lost() {
    let game = project(
        "scene A\nentrance Old\nactor Guard at (40, 8)\non enter if returning { log x_of Guard }",
    );
    game.ok("play --entrance Old --frames 20 --save my.save");
    let game = game.file(
        "scenes/game.scene",
        "scene A\nentrance New\nactor Guard at (104, 8)\non enter if returning { log x_of Guard }",
    );
    game.ok("play --load my.save --frames 1")
        .says("log value=104")
        .says("no longer has the entrance Old");
}

/// What a release has written must open in every later one. Once version 1 is released, never write these files again.
#[test]
fn the_files_of_version_1_still_open() {
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1");
    let play = |options: &str| {
        crate::support::run_in(&stored, &format!("play {options}").split(' ').collect::<Vec<_>>())
            .expect(0)
    };
    for game in ["project", "built"] {
        play(&format!("{game} --inputs recording")).says("message Cat: Bye, 2 times.");
        play(&format!("{game} --load save --frames 1")).says("log value=7").says("log value=200");
        play(&format!("{game} --resume snapshot --frames 9")).says("message Cat: Bye, 2 times.");
    }
    play("built --inputs recording --language fr").says("Salut, 2 fois.");
}
