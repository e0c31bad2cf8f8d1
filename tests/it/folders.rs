//! Search folders, and the choice of a profile.

use crate::support::{Folder, Mix, items, text};

fn copies(game: &Folder, question: &str) -> Vec<String> {
    items(&game.json(&format!("why {question}"))["candidates"])
        .map(|copy| text(&copy["source"]).into())
        .collect()
}

fn with_copies_in(folders: &[&str]) -> Folder {
    folders.iter().fold(Folder::game(), |game, folder| game.file(&format!("{folder}/a.txt"), ""))
}

#[test]
fn the_default_search_paths_follow_the_game_folder() {
    let game = with_copies_in(&["maps", "Mix", "ini", ".", "ui", "Other"]);
    assert_eq!(
        copies(&game, "A.TXT"),
        ["a.txt", "ini/a.txt", "Mix/a.txt", "maps/a.txt", "ui/a.txt"]
    );
    assert_eq!(copies(&game, "a.txt --profile ts"), ["a.txt"]);
}

#[test]
fn a_written_list_replaces_the_default() {
    let game = with_copies_in(&["INI", "MIX", "Mods/New"]).without("OPENTS.INI");
    let game = game.file(
        "MIX/opents.ini",
        "\u{feff}[Paths]\r\nSearchPaths = mods\\new\\ , MIX, Absent, mix ; why\r\n",
    );
    assert_eq!(copies(&game, "a.txt"), ["Mods/New/a.txt", "MIX/a.txt"]);
    assert!(copies(&game.file("OPENTS.INI", "[Paths]\nSearchPaths=."), "a.txt").is_empty());
}

#[test]
fn the_user_folder_comes_first_and_search_paths_are_below_the_data_folder() {
    let game = with_copies_in(&["me", ".", "data", "data/INI", "INI"]);
    assert_eq!(
        copies(&game, "a.txt --set userdir=me --set datadir=data"),
        ["me/a.txt", "a.txt", "data/a.txt", "data/INI/a.txt"]
    );
    game.run("mounts --set userdir=nowhere").expect(2).says("nowhere");
}

#[test]
fn a_deployment_can_rename_its_rules() {
    let game = Folder::game()
        .file("OPENTS.INI", "[Files]\nRules=MINE.INI")
        .file("MINE.INI", "[Sides]\nRed=Red");
    game.ok("mounts --side Red").says("SIDEC01.MIX");
}

#[test]
fn a_mod_is_read_as_if_it_were_copied_over_the_game() {
    let game =
        with_copies_in(&["INI", "new/INI", "."]).mix("new/MIX/EXPAND02.MIX", &Mix::of(&["b.txt"]));
    assert_eq!(copies(&game, "a.txt --mod new"), ["a.txt", "new/INI/a.txt", "INI/a.txt"]);
    assert_eq!(game.source("b.txt --mod new").unwrap(), "new/MIX/EXPAND02.MIX");
}

#[test]
fn a_name_with_a_path_is_followed_in_any_case_but_not_out_of_the_folder() {
    let game = Folder::game().file("Maps/Missions/gdi1a.map", "");
    assert_eq!(game.source("MAPS\\missions/GDI1A.MAP").unwrap(), "Maps/Missions/gdi1a.map");
    assert_eq!(game.source("Maps/../OPENTS.INI"), None);
}

#[test]
fn the_profile_is_detected_and_the_answer_says_how() {
    let detected = |paths: &[&str]| Folder::empty().archives(paths).run("mounts");
    detected(&["OpenTS.ini", "TIBSUN.MIX"]).says("profile opents: found OPENTS.INI");
    detected(&["ini/x", "Mix/x"]).says("profile opents: found INI/ and MIX/");
    detected(&["tibsun.mix"]).says("profile ts: found TIBSUN.MIX");
    detected(&["EXPAND01.MIX"]).expect(2).says("opents, ts, sphinx, hcge, project");
    detected(&["INI/x", "MIX/x", "gamemd.exe"]).expect(2);
    Folder::game()
        .archives(&["MIX/TIBSUN.MIX"])
        .run("check MIX")
        .expect(2)
        .says("one of the search folders");
}

#[test]
fn a_users_profile_extends_a_built_in_one() {
    let profile = "version = 1\nname = 'mine'\nextends = 'opents'\n[mount.groups.mods]\nsteps = [{ archive = 'MOD{1..3}.MIX', cached = true }]";
    let game = Folder::game().file("mine.toml", profile).archives(&[
        "MOD3.MIX",
        "MOD1.MIX",
        "EXPAND01.MIX",
    ]);
    assert_eq!(game.mounts("--profile mine.toml")[..3], ["MOD1.MIX*", "MOD3.MIX*", "CACHE.MIX*"]);
    let game = game.file("mine.toml", profile.replace("cached", "cashed"));
    game.run("mounts --profile mine.toml").expect(2).says("line 5").says("cashed");
    game.file("mine.toml", "version = 2")
        .run("mounts --profile mine.toml")
        .expect(2)
        .says("version 2");
}

#[test]
fn wrong_settings_list_the_right_ones() {
    let game = Folder::game();
    game.run("mounts --set sied=1").expect(2).says("speech-side");
    game.run("mounts --set audio=maybe").expect(2).says("yes, no");
    game.run("mounts --expansion 2").expect(2).says("Firestorm (1)");
    game.run("mounts --profile tiberium").expect(2).says("opents, ts, td");
    game.run("mounts --profile yr").expect(2).says("only the game's archives");
}
