//! Theater, side and speech archives.

use crate::support::{Folder, Mix, NOTHING};

/// What is mounted after the startup archives, of which SOUNDS.MIX is the last here.
fn later(game: &Folder, options: &str) -> Vec<String> {
    game.mounts(options).into_iter().skip_while(|name| name != "SOUNDS.MIX*").skip(1).collect()
}

const THREE_SIDES: &str =
    "[Sides]\nGDI=GDI\nNod=Nod\nScrin=Scrin\nCivilian=Neutral\n[Scrin]\nMultiplay=yes";

#[test]
fn a_theater_mounts_root_suffix_and_iso_root() {
    let game = Folder::game().archives(&[
        "TEMPERAT.MIX",
        "TEM.MIX",
        "ISOTEMP.MIX",
        "SNOW.MIX",
        "SNO.MIX",
        "ISOSNOW.MIX",
    ]);
    assert_eq!(later(&game, ""), NOTHING);
    assert_eq!(later(&game, "--theater temperate"), ["TEMPERAT.MIX*", "TEM.MIX*", "ISOTEMP.MIX"]);
    assert_eq!(
        later(&game, "--theater SNOW --side 1"),
        ["SNOW.MIX*", "SNO.MIX*", "ISOSNOW.MIX", "SIDEC01.MIX*", "SPEECH01.MIX"]
    );
}

#[test]
fn the_rules_replace_the_theaters_and_the_expansion_adds_to_them() {
    let game = Folder::firestorm()
        .mix("LOCAL.MIX", &Mix::default().with("rules.ini", "[Theaters]\n0=SNOW\n1=DESERT\n[SNOW]\nSuffix=ICE\n[DESERT]\nSuffix=DES\nIsoRoot=ISODES"))
        .file("FIRESTRM.INI", "[Theaters]\n2=MOON")
        .archives(&["SNOW.MIX", "SNO.MIX", "ICE.MIX", "DESERT.MIX", "DES.MIX", "ISODES.MIX", "MOON.MIX"]);
    assert_eq!(later(&game, "--theater SNOW"), ["SNOW.MIX*", "ICE.MIX*"]);
    assert_eq!(later(&game, "--theater DESERT"), ["DESERT.MIX*", "DES.MIX*", "ISODES.MIX"]);
    assert_eq!(later(&game, "--theater MOON"), ["MOON.MIX*"]);
    game.run("mounts --theater TEMPERATE").expect(2).says("SNOW (1), DESERT (2), MOON (3)");
}

#[test]
fn a_side_mounts_its_five_steps_then_its_speech() {
    let order = [
        "E99SC02.MIX*",
        "E00SC02.MIX*",
        "SIDEC02.MIX*",
        "E99SNC02.MIX",
        "E00SNC02.MIX",
        "SIDENC02.MIX",
        "E01SCD02.MIX",
        "E01VOX02.MIX",
        "SPEECH02.MIX",
    ];
    let game = Folder::firestorm()
        .archives(&order.map(|name| name.trim_end_matches('*')))
        .archives(&["SIDECD02.MIX", "E02VOX02.MIX"]);
    assert_eq!(later(&game, "--side Nod --expansion 1 --campaign"), order);
    assert_eq!(
        later(&game, "--side 2 --campaign"),
        ["SIDEC02.MIX*", "SIDENC02.MIX", "SIDECD02.MIX", "SPEECH02.MIX"]
    );
    assert_eq!(later(&game, "--side nod"), ["SIDEC02.MIX*", "SIDENC02.MIX", "SPEECH02.MIX"]);
}

#[test]
fn a_sides_number_is_its_place_in_the_rules() {
    let game =
        Folder::game().file("RULES.INI", THREE_SIDES).archives(&["SIDEC03.MIX", "SPEECH03.MIX"]);
    assert_eq!(later(&game, "--side Scrin"), ["SIDEC03.MIX*", "SPEECH03.MIX"]);
    game.run("mounts --side 5").expect(2).says("GDI (1), Nod (2), Scrin (3), Civilian (4)");
}

#[test]
fn the_cd_archive_follows_the_missions_addon_and_falls_back_to_the_base_one() {
    let game = Folder::firestorm().archives(&["SIDECD01.MIX", "E00SCD01.MIX"]);
    let mission = "--side 1 --campaign --expansion 1";
    assert_eq!(later(&game, mission)[1], "SIDECD01.MIX");
    assert_eq!(later(&game, &format!("{mission} --set addon=0"))[1], "E00SCD01.MIX");
    assert_eq!(game.findings("check"), NOTHING);
    assert!(
        game.findings(&format!("mounts {mission} --profile ts"))
            .contains(&"error missing-archive E01SCD01.MIX".into())
    );
}

#[test]
fn a_campaign_with_no_cd_archive_starts_and_the_player_sees_the_lack() {
    let game = Folder::game();
    game.ok("mounts --side 1 --campaign")
        .says("picture and movie are left out")
        .says("Unable to initiate Map Selection!")
        .says("SkipMapSelect=yes");
    assert_eq!(game.findings("check --side 1 --campaign"), ["note missing-archive SIDECD01.MIX"]);
}

#[test]
fn the_no_side_archives_are_mounted_outside_a_match_only() {
    let order = [
        "E99SC00.MIX*",
        "E00SC00.MIX*",
        "SIDEC00.MIX*",
        "E99SNC00.MIX",
        "E00SNC00.MIX",
        "SIDENC00.MIX",
    ];
    let game = Folder::firestorm().archives(&order.map(|name| name.trim_end_matches('*')));
    assert_eq!(later(&game, "--expansion 1"), order);
    assert_eq!(later(&game, ""), ["SIDEC00.MIX*", "SIDENC00.MIX"]);
    assert_eq!(later(&game, "--side 1 --expansion 1"), ["SIDEC01.MIX*", "SPEECH01.MIX"]);
    assert_eq!(later(&game, "--profile ts"), NOTHING);
}

#[test]
fn a_side_without_its_required_archive_gets_the_first_sides() {
    let game =
        Folder::firestorm().without("SIDEC02.MIX").archives(&["E01SC02.MIX", "SIDENC01.MIX"]);
    assert_eq!(
        later(&game, "--side 2 --expansion 1"),
        ["SIDEC01.MIX*", "SIDENC01.MIX", "SPEECH02.MIX"]
    );
    assert_eq!(
        game.findings("check"),
        ["warning missing-archive SIDEC02.MIX", "warning never-mounted E01SC02.MIX"]
    );
}

#[test]
fn without_the_first_sides_too_the_scenario_fails() {
    let game = Folder::game().without("SIDEC01.MIX").without("SIDEC02.MIX");
    game.ok("mounts --side 2").says("fails to load, and a scenario reports that it cannot be read");
    assert_eq!(
        game.findings("check"),
        ["error missing-archive SIDEC01.MIX", "error missing-archive SIDEC02.MIX"]
    );
}

#[test]
fn speech_follows_the_missions_speech_side_and_falls_back_on_its_own() {
    let game = Folder::game();
    assert_eq!(
        later(&game, "--side GDI --campaign --set speech-side=Nod"),
        ["SIDEC01.MIX*", "SPEECH02.MIX"]
    );
    assert_eq!(
        later(&game, "--side GDI --set campaign=no --set speech-side=Nod"),
        ["SIDEC01.MIX*", "SPEECH01.MIX"]
    );
    assert_eq!(
        later(&game.without("SPEECH02.MIX"), "--side Nod"),
        ["SIDEC02.MIX*", "SPEECH01.MIX"]
    );
}

#[test]
fn only_a_side_that_can_be_played_misses_its_archives() {
    let game = Folder::game().file("RULES.INI", THREE_SIDES);
    assert_eq!(
        game.findings("check"),
        ["warning missing-archive SIDEC03.MIX", "warning missing-archive SPEECH03.MIX"]
    );
    assert_eq!(game.findings("check --side GDI"), NOTHING);
    assert_eq!(game.findings("check --side Civilian").len(), 2);
}

#[test]
fn later_archives_lose_to_every_startup_archive_and_their_own_order_is_flagged() {
    let holding = Mix::of(&["a.pcx", "b.pcx"]);
    let game = Folder::game()
        .mix("MOVIES01.MIX", &Mix::of(&["a.pcx"]))
        .mix("SNO.MIX", &holding)
        .mix("SIDEC01.MIX", &holding);
    let caveat = "may depend on what was played before";
    assert!(
        !game
            .ok("why a.pcx --side 1 --theater SNOW")
            .says("comes from MOVIES01.MIX")
            .text()
            .contains(caveat)
    );
    game.ok("why b.pcx --side 1 --theater SNOW").says("comes from SNO.MIX").says(caveat);
}
