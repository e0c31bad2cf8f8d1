//! The archives that are mounted at startup.

use crate::support::{Folder, Mix, NOTHING};

#[test]
fn the_fourteen_steps_come_in_order() {
    let order = [
        "PATCH.MIX",
        "PCACHE.MIX*",
        "EXPAND99.MIX",
        "EXPAND01.MIX",
        "EXPAND00.MIX",
        "ECACHE99.MIX*",
        "ECACHE00.MIX*",
        "TIBSUN.MIX",
        "CACHE.MIX*",
        "LOCAL.MIX",
        "CONQUER.MIX*",
        "MAPS01.MIX",
        "MAPS02.MIX",
        "MULTI.MIX",
        "SOUNDS01.MIX*",
        "SOUNDS.MIX*",
        "SCORES.MIX",
        "SCORES01.MIX",
        "MOVIES01.MIX",
        "MOVIES02.MIX",
    ];
    let game = Folder::firestorm().archives(&order.map(|name| name.trim_end_matches('*')));
    assert_eq!(game.mounts(""), order);
    assert_eq!(game.mounts("--profile ts"), order);
}

#[test]
fn the_first_archive_mounted_supplies_a_name_in_any_letter_case() {
    let holding = Mix::of(&["Tutorial.Ini"]);
    let game = Folder::game()
        .mix("expand01.mix", &holding)
        .mix("Expand02.Mix", &holding)
        .mix("LOCAL.MIX", &holding);
    assert_eq!(game.source("TUTORIAL.ini").unwrap(), "Expand02.Mix");
}

#[test]
fn a_loose_file_overrides_every_archive() {
    let game = Folder::game().mix("PATCH.MIX", &Mix::of(&["ai.ini"])).file("INI/Ai.INI", "");
    assert_eq!(game.source("ai.ini").unwrap(), "INI/Ai.INI");
}

#[test]
fn a_missing_required_archive_stops_the_game_and_answers_go_on() {
    for name in ["CACHE.MIX", "CONQUER.MIX", "SOUNDS.MIX"] {
        let game = Folder::game().without(name).mix("SCORES.MIX", &Mix::of(&["a.aud"]));
        game.run("check").expect(1).says("the game stops during startup");
        for command in ["check", "mounts", "why a.aud"] {
            assert_eq!(game.findings(command), [format!("error missing-archive {name}")]);
        }
        assert_eq!(game.source("a.aud").unwrap(), "SCORES.MIX");
    }
}

#[test]
fn optional_archives_are_skipped_in_opents_and_required_in_the_original() {
    let game = Folder::game();
    assert_eq!(game.findings("check"), NOTHING);
    let missing = ["MAPS*", "MULTI", "SCORES", "MOVIES*", "SIDECD01", "SIDECD02"];
    assert_eq!(
        game.findings("check --profile ts"),
        missing.map(|name| format!("error missing-archive {name}.MIX"))
    );
}

#[test]
fn missing_music_and_movies_are_skipped() {
    Folder::game().run("why intro.vqa").expect(1).says("skips music and movies");
}

#[test]
fn the_expansion_sounds_are_mounted_and_required_only_where_it_is_installed() {
    assert!(
        !Folder::game().archives(&["SOUNDS01.MIX"]).mounts("").contains(&"SOUNDS01.MIX*".into())
    );
    assert_eq!(
        Folder::firestorm().without("SOUNDS01.MIX").findings("check"),
        ["error missing-archive SOUNDS01.MIX"]
    );
}

#[test]
fn the_expansion_is_looked_for_before_tibsun_is_mounted() {
    let with_it_in = |archive| {
        Folder::game().archives(&["SOUNDS01.MIX"]).mix(archive, &Mix::of(&["firestrm.ini"]))
    };
    assert!(with_it_in("ECACHE00.MIX").mounts("").contains(&"SOUNDS01.MIX*".into()));
    let late = with_it_in("TIBSUN.MIX").archives(&["E01SC00.MIX"]);
    assert_eq!(
        late.mounts("--expansion 1"),
        ["TIBSUN.MIX", "CACHE.MIX*", "CONQUER.MIX*", "SOUNDS.MIX*"]
    );
    assert_eq!(late.findings("mounts --expansion 1"), ["warning missing-expansion FIRESTRM.INI"]);
}

#[test]
fn sounds_are_cached_only_when_there_is_audio() {
    let game = Folder::firestorm().mix("SOUNDS.MIX", &Mix::default().digest(false));
    assert_eq!(game.mounts("--set audio=off")[2..], ["SOUNDS01.MIX", "SOUNDS.MIX"]);
    game.ok("check --set audio=no");
    game.run("check").expect(1);
}

#[test]
fn wildcards_are_alphabetical_across_folders_and_take_the_first_copy() {
    let game = Folder::game().archives(&[
        "mapsb.mix",
        "Maps/MAPSA.MIX",
        "MIX/MAPSB.MIX",
        "MAPS_.MIX",
        "MAPS.MIX",
        "MAPS10.MIX",
        "MAPS2.MIX",
    ]);
    assert_eq!(
        game.mounts("")[2..8],
        ["MAPS.MIX", "MAPS10.MIX", "MAPS2.MIX", "MAPS_.MIX", "Maps/MAPSA.MIX", "mapsb.mix"]
    );
}

#[test]
fn patch_expand_and_wildcards_are_never_taken_from_an_archive() {
    let empty = Mix::default().bytes();
    let nested = ["patch.mix", "expand01.mix", "maps01.mix", "movies01.mix", "ecache01.mix"];
    let game = Folder::game().mix(
        "EXPAND02.MIX",
        &nested.iter().fold(Mix::default(), |mix, name| mix.with(name, &empty)),
    );
    assert_eq!(
        game.mounts(""),
        ["EXPAND02.MIX", "EXPAND02.MIX/ecache01.mix*", "CACHE.MIX*", "CONQUER.MIX*", "SOUNDS.MIX*"]
    );
}

#[test]
fn an_archive_nests_only_in_one_that_is_mounted_before_it() {
    let local = Mix::default().with("multi.mix", Mix::of(&["deep.map"]).bytes());
    let tibsun = Mix::default()
        .with("local.mix", local.bytes())
        .with("ecache01.mix", Mix::of(&["late.map"]).bytes());
    let game = Folder::game().mix("MIX/TibSun.MIX", &tibsun);
    assert_eq!(game.source("deep.map").unwrap(), "MIX/TibSun.MIX/local.mix/multi.mix");
    assert_eq!(game.source("late.map"), None);
}

#[test]
fn a_loose_archive_hides_the_nested_one_whole() {
    let game = Folder::game()
        .mix("TIBSUN.MIX", &Mix::default().with("conquer.mix", Mix::of(&["a.vxl"]).bytes()));
    assert_eq!(game.source("a.vxl"), None);
    assert_eq!(game.findings("check"), NOTHING);
    game.run("why a.vxl").says("CONQUER.MIX takes its place");
}

#[test]
fn an_entry_out_of_order_is_missed_and_the_search_goes_on() {
    // Of three entries in reverse, the probes find only the middle one.
    let names = ["a.ini", "b.ini", "c.ini"];
    let game = Folder::game()
        .mix("PATCH.MIX", &Mix::of(&names).reversed())
        .mix("LOCAL.MIX", &Mix::of(&names));
    let mut by_id = names;
    by_id.sort_by_key(|name| crate::support::id(name));
    assert_eq!(
        by_id.map(|name| game.source(name).unwrap()),
        ["LOCAL.MIX", "PATCH.MIX", "LOCAL.MIX"]
    );
}
