//! Files that are read only from cached archives.

use crate::support::{Folder, Mix, NOTHING};

const ART: &str = "\
[GAPOWR]\nNewTheater=yes\nBuildup=GAPOWRMK\nCameo=POWRICON
[GALITE]\nImage=GALAMP\nDemandLoad=true\nBuildup=GALITEMK\nDemandLoadBuildup=yes\nNewTheater=yes
[TREE01]\nTheater=yes
[OLD]\n;DemandLoad=yes";

fn game() -> Folder {
    Folder::game().file("ART.INI", ART).file(
        "RULES.INI",
        "[BuildingTypes]\n1=GAPOWR\n2=GALITE\n3=OLD\n[TerrainTypes]\n1=TREE01\n[InfantryTypes]\n1=E1\n[E1]\nImage=RIFLE\n[Nuke]\nSidebarImage=NUKEICON",
    )
}

#[test]
fn shapes_fonts_palettes_and_the_cursor_are_not_found_loose_or_uncached() {
    let names = [
        "gapowr.shp",
        "gtpowr.shp",
        "gtpowrmk.shp",
        "tree01.sno",
        "old.shp",
        "rifle.shp",
        "nukeicon.shp",
        "8point.fnt",
        "temperat.pal",
        "unitsno.pal",
        "mouse.shp",
    ];
    let uncached = game().mix("EXPAND01.MIX", &Mix::of(&names));
    let loose = names.iter().fold(game(), |game, name| game.file(name, ""));
    for (game, finding) in [
        (uncached, "error uncached-file EXPAND01.MIX"),
        (loose, "error loose-file-ignored 8point.fnt"),
    ] {
        assert!(names.iter().all(|name| game.source(name).is_none()));
        assert!(game.source("gapowr.shp --read open").is_some());
        assert_eq!(game.findings("check"), [finding]);
        assert_eq!(
            game.json("check")["findings"][0]["affects"].as_array().unwrap().len(),
            names.len()
        );
        game.apply_fixes();
        assert_eq!(game.findings("check"), NOTHING);
        assert!(names.iter().all(|name| game.source(name).unwrap() == "ECACHE99.MIX"));
    }
}

#[test]
fn files_opened_by_name_come_from_anywhere() {
    let names = [
        "galamp.shp",
        "gtlamp.shp",
        "gtlitemk.shp",
        "clear01.tem",
        "a.vxl",
        "mapsel.pal",
        "globe.shp",
    ];
    let game = game()
        .file("MAPSEL.INI", "[Anims]\n1=GLOBE.SHP,545,168,5")
        .mix("EXPAND01.MIX", &Mix::named(&names))
        .file("GALAMP.SHP", "");
    assert!(names.iter().all(|name| game.source(name).is_some()));
    assert_eq!(game.findings("check"), NOTHING);
    assert_eq!(game.source("a.vxl --read cached"), None);
}

#[test]
fn an_earlier_uncached_copy_hides_a_cached_one() {
    let holding = Mix::of(&["gapowr.shp"]);
    for (uncached, cached) in [
        ("PATCH.MIX", "PCACHE.MIX"),
        ("PATCH.MIX", "ECACHE99.MIX"),
        ("EXPAND00.MIX", "ECACHE99.MIX"),
    ] {
        let game = game().mix(cached, &holding);
        assert_eq!(game.source("gapowr.shp").unwrap(), cached);
        let game = game.mix(uncached, &holding);
        assert_eq!(game.source("gapowr.shp"), None);
        game.run("check").expect(1).says(&format!("callsheet rm {uncached} gapowr.shp"));
    }
}

#[test]
fn a_later_uncached_copy_hides_nothing() {
    let holding = Mix::of(&["gapowr.shp"]);
    let game = game().mix("PCACHE.MIX", &holding).mix("EXPAND99.MIX", &holding);
    assert_eq!(game.source("gapowr.shp").unwrap(), "PCACHE.MIX");
    assert_eq!(game.findings("check"), NOTHING);
}

#[test]
fn the_fix_keeps_the_mods_copy_and_clears_every_uncached_one() {
    let holding = |bytes| Mix::default().with("gapowr.shp", bytes);
    let game = game()
        .mix("PATCH.MIX", &holding("new"))
        .mix("EXPAND05.MIX", &holding("older"))
        .mix("CONQUER.MIX", &holding("stock"));
    game.apply_fixes();
    assert_eq!(game.findings("check"), NOTHING);
    assert_eq!(
        game.ok(&format!("cat {} gapowr.shp", game.source("gapowr.shp").unwrap())).text(),
        "new"
    );
}

#[test]
fn a_new_cached_archive_never_takes_the_name_of_a_nested_one() {
    let expand = Mix::of(&["gapowr.shp"]).with("ecache99.mix", Mix::of(&["stock.shp"]).bytes());
    game().mix("EXPAND01.MIX", &expand).run("check").says("--to ECACHE98.MIX");
}

#[test]
fn a_copy_that_is_hidden_in_one_theater_is_found_unless_another_is_given() {
    let holding = Mix::of(&["gapowr.shp"]);
    let game = game().mix("ISOSNOW.MIX", &holding).mix("SIDEC02.MIX", &holding);
    assert_eq!(game.findings("check"), ["error uncached-file ISOSNOW.MIX"]);
    assert_eq!(game.findings("check --theater TEMPERATE"), NOTHING);
}

#[test]
fn a_guess_is_never_an_error() {
    let game = game()
        .mix("EXPAND01.MIX", &Mix::named(&["powricon.shp", "unknown.shp"]))
        .file("other.shp", "");
    assert_eq!(
        game.findings("check"),
        ["warning uncached-file EXPAND01.MIX", "warning loose-file-ignored other.shp"]
    );
    game.run("why unknown.shp").expect(1).says("will probably be invisible");
    assert_eq!(
        Folder::game().mix("LOCAL.MIX", &Mix::named(&["unknown.shp"])).findings("check"),
        NOTHING
    );
}

#[test]
fn a_loose_copy_matters_only_if_it_differs_from_the_cached_one() {
    let game = game()
        .mix("CONQUER.MIX", &Mix::default().with("gapowr.shp", "stock"))
        .file("gapowr.shp", "stock");
    assert_eq!(game.findings("check"), NOTHING);
    assert_eq!(
        game.file("gapowr.shp", "mine!").findings("check"),
        ["warning loose-file-ignored gapowr.shp"]
    );
}

#[test]
fn sound_effects_are_cached_only_in_the_original_and_a_warning_in_opents() {
    let game =
        game().file("SOUND.INI", "[SoundList]\n0=BOOM").file("boom.aud", "").file("theme.aud", "");
    assert_eq!(game.findings("check"), ["warning loose-file-ignored boom.aud"]);
    assert!(game.source("boom.aud").is_some() && game.source("theme.aud --profile ts").is_some());
    assert_eq!(game.source("boom.aud --profile ts"), None);
}

#[test]
fn a_bad_digest_leaves_an_archive_mounted_but_uncached() {
    let holding = Mix::of(&["gapowr.shp", "a.vxl"]);
    let game = game()
        .mix("ECACHE01.MIX", &holding.clone().digest(false))
        .mix("CONQUER.MIX", &holding.digest(true));
    assert_eq!(game.mounts("")[..3], ["ECACHE01.MIX", "CACHE.MIX*", "CONQUER.MIX*"]);
    assert_eq!(
        (game.source("gapowr.shp"), game.source("a.vxl")),
        (None, Some("ECACHE01.MIX".into()))
    );
    for command in ["check", "mounts", "why gapowr.shp"] {
        assert_eq!(game.findings(command), ["error bad-digest ECACHE01.MIX"]);
    }
}

#[test]
fn a_bad_digest_stops_the_game_only_for_a_required_startup_archive() {
    let check = |name| game().mix(name, &Mix::of(&["a.vxl"]).digest(false)).run("check");
    check("CONQUER.MIX").expect(1).says("the game stops during startup");
    check("SIDEC02.MIX").expect(1).says("leaves it uncached");
    check("LOCAL.MIX").expect(0).says("never notices");
}

#[test]
fn no_fix_loses_a_version() {
    let holding = |bytes| Mix::default().with("gapowr.shp", bytes);
    let game = game()
        .mix("EXPAND02.MIX", &holding("first"))
        .mix("ECACHE01.MIX", &holding("second"))
        .file("gapowr.shp", "third");
    game.apply_fixes();
    assert_eq!(game.findings("check"), NOTHING);
    assert_eq!(
        [game.read("EXPAND02.MIX.old/gapowr.shp"), game.read("ECACHE01.MIX.old/gapowr.shp")],
        [&b"first"[..], b"second"]
    );
    assert_eq!(game.ok("cat ECACHE01.MIX gapowr.shp").text(), "third");
}

#[test]
fn fixes_for_a_mod_stay_in_its_folder_and_in_sound_archives() {
    let holding = Mix::named(&["gapowr.shp"]);
    let game = game()
        .mix("ECACHE50.MIX", &holding)
        .mix("new/EXPAND05.MIX", &holding)
        .mix("new/ECACHE01.MIX", &Mix::named(&["a.shp"]));
    game.run("check --mod new")
        .says("callsheet mv new/EXPAND05.MIX gapowr.shp --to new/ECACHE99.MIX");
    let game = game.file("in/gapowr.shp", "");
    game.ok("pack in -o new/ECACHE99.MIX --profile ra");
    game.run("why gapowr.shp --mod new")
        .says("--to new/ECACHE98.MIX")
        .says("new/ECACHE99.MIX has it, but");
}

#[test]
fn only_art_that_the_rules_use_is_certain_and_only_buildings_are_renamed() {
    let game = Folder::game().file("RULES.INI", "[InfantryTypes]\n0=E1\n[BuildingTypes]\n0=HUT");
    let game = game.file("ART.INI", "[E1]\nImage=OTHER\n[HUT]\nImage=SHED\n[UNUSED]\nRate=1");
    let is_certain = |name| !game.run(&format!("why {name}")).text().contains("probably");
    assert_eq!(
        ["e1.shp", "other.shp", "shed.shp", "hut.shp", "unused.shp"].map(is_certain),
        [true, false, true, false, false]
    );
}

#[test]
fn why_sees_what_is_wrong_with_the_winners_caching() {
    let game = game()
        .mix("CONQUER.MIX", &Mix::of(&["a.ini"]).digest(false))
        .mix("ECACHE01.MIX", &Mix { data_size: Some(1), ..Mix::of(&["b.ini"]) });
    game.ok("why a.ini").says("the game stops during startup");
    game.run("why b.ini").expect(1).says("is damaged there");
}
