//! The boot and a level's load, against sequences written out from the wiki's tables.

use super::support::{Edb, Field, Game, IO, LEGAL, LEVEL, MAIN, VASE, loads, row};
use crate::support::{items, text};

/// The language, the ending of its own files, and its font's subfile.
const LANGUAGES: [(&str, &str, u8); 7] = [
    ("english", "", 1),
    ("french", "_French", 3),
    ("german", "_German", 4),
    ("italian", "_Italian", 5),
    ("spanish", "_Spanish", 6),
    ("japanese", "", 7),
    ("korean", "_Korean", 8),
];

/// The platform, its load screens, its subfiles of the icons and the HUD, and its memory-card text.
const PLATFORMS: [(&str, &str, u8, u8, u8); 4] = [
    ("gc", "GC", 2, 1, 63),
    ("xbox", "XB", 3, 3, 62),
    ("ps2", "PS2", 1, 2, 61),
    ("pc", "PS2", 1, 2, 60),
];

#[test]
fn the_boot_for_each_platform_and_language() {
    let game = Game::whole().install();
    for (language, own, _) in LANGUAGES {
        for (platform, screens, _, _, memcard) in PLATFORMS {
            let expected = format!(
                "F01_Bootup O01_PickUps{own} Text Text:TextSection01 Text:TextSection{memcard} ContextActions InventoryItems \
                 LoadScreens{screens} LevelData ShopPrices CharacterSounds Hud BOS_Obj MonsterTweaks SurfaceTypes Icons1"
            );
            let options = format!("--language {language} --platform {platform}");
            let front_end = loads(
                &game,
                &format!("{options} --player mummy --level HT_File_F00_FrontEnd{own}"),
            )
            .join(" ");
            assert!(front_end.contains(&format!(" F00_FrontEnd{own} ")));
            assert_eq!(loads(&game, &options).join(" "), format!("{expected} {front_end}"));
        }
    }
}

#[test]
fn a_level_for_each_player_platform_and_language() {
    let game = Game::whole().install();
    let sphinx = "IN02_tru IN03_blu IN04_sap IN05_Pin IN06_cra FX_Sword FX_Shield FX_General FX_Water FX_Beetle";
    let mummy = "IN18_ony FX_MummyGeneral FX_General";
    for (player, file, own_files) in
        [("sphinx", "Sphinx", sphinx), ("tut", "Tut", mummy), ("mummy", "Mummy", mummy)]
    {
        for (language, own, font) in LANGUAGES {
            for (platform, _, icons, hud, _) in PLATFORMS {
                // The level's flags are ExtendedIdle, Ledge, Shield and SubFile32.
                let expected = format!(
                    "BOS_Obj Icons1 Icons1:File0{icons} Fonts1 Fonts1:File0{font} Hud Hud:File0{hud} O01_PickUps{own} Level PickUps \
                     {own_files} FX_Generic {file} {file}:File01 {file}:File03 {file}:File18 {file}:File32 IO CS Text Text:TextSection10"
                );
                let options = format!(
                    "--level HT_File_Level --player {player} --language {language} --platform {platform}"
                );
                assert_eq!(loads(&game, &options).join(" "), expected);
            }
        }
    }
}

#[test]
fn each_animation_flag_loads_its_subfile_and_two_load_effects() {
    let rows: Vec<_> = (0..32).map(|bit| row(0x0100_0500 + bit, 1 << bit, 0, 0)).collect();
    let game = Game::whole().change("LevelData", |edb| edb.sheet(0x1400_0011, &rows)).install();
    for bit in 0..32 {
        let answer = game.json(&format!("load --level {:#x}", 0x0100_0500 + bit));
        let done: Vec<_> =
            items(&answer["steps"]).filter(|step| step["status"] == "done").collect();
        let sections = done
            .iter()
            .filter(|step| step["file"] == "HT_File_Sphinx")
            .filter_map(|step| step["section"].as_str());
        assert_eq!(sections.collect::<Vec<_>>(), [format!("HT_SubFile_File{:02}", bit + 1)]);
        let has = |file| done.iter().any(|step| step["file"] == file);
        assert_eq!(
            [has("HT_File_FX_Sword"), has("HT_File_FX_Shield"), has("HT_File_FX_Blowpipe")],
            [true, bit == 17, bit == 18]
        );
    }
}

#[test]
fn static_data_is_imported_and_dropped_while_the_legal_screen_is_held() {
    let whole = Game::whole();
    let answer = whole.install().json("load");
    let steps: Vec<_> = items(&answer["steps"]).collect();
    let position = |part: &str| {
        steps
            .iter()
            .rposition(|step| step["note"].as_str().is_some_and(|note| note.contains(part)))
            .unwrap()
    };
    let held = &steps[position("starts HT_Script_Bootup_LegalScreen") + 1..position("fades out")];
    assert!(position("Memcard_StartupCheck") < position("HudScript_Jump"));
    assert_eq!(
        held.iter().map(|step| text(&step["action"])).collect::<Vec<_>>(),
        ["load", "import", "unload"].repeat(11)
    );
    assert!(held.iter().all(|step| step["background"] == true && step["status"] == "done"));

    let base = |name: &str| {
        u64::from(u32::from_le_bytes(whole.0[name].bytes()[0x18..0x1C].try_into().unwrap()))
    };
    let kept = base("F01_Bootup") + base("O01_PickUps") + base("Text") + 2 * 32;
    assert_eq!(steps[position("fades out")]["resident"], kept);
    let largest = held.iter().map(|step| base(&text(&step["file"])[8..])).max().unwrap();
    assert_eq!(
        held.iter().filter_map(|step| step["resident"].as_u64()).max(),
        Some(kept + largest)
    );
    assert_eq!(
        answer["peak"].as_u64(),
        steps.iter().filter_map(|step| step["resident"].as_u64()).max()
    );
}

#[test]
fn a_peak_above_the_budget_is_an_error() {
    let game = Game::whole().install();
    let peak = game.json("load")["peak"].as_u64().unwrap();
    game.ok(&format!("load --budget {peak}"));
    game.run(&format!("load --budget {}", peak - 1)).expect(1).says("[over-budget]");
    game.ok("load --budget 1M");
}

#[test]
fn sound_and_music_follow_the_row_the_trigger_and_the_fallback() {
    let game = Game::whole().install();
    game.ok("load --level level")
        .says("MFX_Danger1, HashCode Not Found (0x1BE00002) and MFX_Danger3")
        .says("soundbank SB_Canals");
    game.ok("load --level level --set soundbank=SB_Other").says("soundbank SB_Other");
    game.run("load --level level --set soundbank=SB_Otter").expect(2);
    let silent = game
        .ok("load --level HT_File_Map_mu_eye")
        .says("MFX_Danger1, MFX_Danger2 and MFX_Danger3")
        .text();
    assert!(!silent.contains("loads the soundbank") && !silent.contains("cutscenes"));
    game.ok("load --level level --set dev=yes")
        .says("right-click menu")
        .says("triggers the cutscene");
    assert!(
        !game
            .ok("load --level level --set dev=yes --set cutscenes=no")
            .text()
            .contains("triggers the cutscene")
    );
}

#[test]
fn the_front_end_is_swapped_by_language_resets_the_players_and_may_play_the_credits() {
    let game = Game::whole().install();
    let options = "--level HT_File_F00_FrontEnd --language german";
    assert!(loads(&game, options).contains(&"F00_FrontEnd_German".into()));
    let usual = game
        .ok(&format!("load {options}"))
        .says("resets the camera")
        .says("HT_Script_Menu_MainTitle")
        .text();
    let finished = game
        .ok(&format!("load {options} --set HT_Objective_Urk_SetDead=1"))
        .says("HT_Script_Menu_Credits")
        .text();
    assert!(!usual.contains("Credits") && !finished.contains("MainTitle"));
    assert!(
        !game.ok("load --level level --set HT_Objective_Urk_SetDead=1").text().contains("Credits")
    );
}

#[test]
fn the_fixed_rules_depend_on_the_level_and_the_language() {
    let game = Game::whole().install();
    for (level, cage, gears) in
        [("lu_pyra", true, true), ("hl_ws1", true, false), ("mu_eye", false, true)]
    {
        let said = game
            .ok(&format!("load --level HT_File_Map_{level}"))
            .says("SFX_GEN_DROP_OBJECT")
            .text();
        let heard = ["SFX_OBJ_CAGE_LAND", "SFX_SPEC_MECH_GEARS2", "SFX_SPEC_STONE_SCRAPE"]
            .map(|sound| said.contains(sound));
        assert_eq!(heard, [cage, gears, !gears]);
    }
    game.ok("load --level level --language korean")
        .says("forced to come from HT_File_O01_PickUps_Korean");
    game.ok("find HT_Script_HudScript_PauseMenuConfirmation").says("is forced to come from");
    game.ok("find HT_Script_HudScript_PauseMenu_Options").says("switched off");
    game.ok("why HT_File_Map_mu_eye").says("SFX_SPEC_MECH_GEARS2");
    assert_eq!(
        game.json("load --level level --language french")["rules"],
        serde_json::json!([
            { "rule": "forced-file", "script": "HT_Script_HudScript_PauseMenuConfirmation", "file": "HT_File_O01_PickUps_French" },
            { "rule": "sound", "trigger": "Pickupable", "on": "falls", "sound": "SFX_GEN_DROP_OBJECT" },
            { "rule": "sound", "trigger": "PathTrigger", "on": "moves with its sound on", "sound": "SFX_SPEC_STONE_SCRAPE" },
            { "rule": "submap-limit", "most": 128 },
        ])
    );
}

#[test]
fn what_the_plan_did_not_load_is_a_panic_load_and_missing_files_do_not_stop_it() {
    let game = Game::whole()
        .change("LevelData", |edb| edb.sheet(0x1400_0011, &[row(LEVEL, 0, 0, 0)]))
        .install()
        .without("_bin_PC/Hud.edb");
    let answer = game.json("load --level level");
    let files = |field: &str, value| {
        items(&answer["steps"])
            .filter(|step| step[field] == value)
            .map(|step| text(&step["file"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (files("action", "panic-load"), files("status", "missing")),
        (vec!["HT_File_IO"], vec!["HT_File_Hud"; 2])
    );
}

#[test]
fn a_mods_list_comes_first() {
    let game =
        Game::whole().install().file("mine/Objects.edb", Edb::new(IO).object(VASE, vec![]).bytes());
    game.ok("build mine --profile sphinx");
    assert_eq!(
        game.mounts("--mod mine"),
        ["mine/BuildData/Filelist.bin", "_bin_PC/BuildData/Filelist.bin"]
    );
    for name in ["HT_File_IO", "0x01000401", "io.edb"] {
        assert_eq!(
            [game.source(name).unwrap(), game.source(&format!("{name} --mod mine")).unwrap()],
            ["_bin_PC/IO.edb", "mine/Objects.edb"]
        );
    }
    assert_eq!(game.source("HT_File_Nonsense"), None);
    game.ok("find HT_File_IO")
        .says("Albert/hashcodes.h:2")
        .says("_bin_PC/Level.edb")
        .says("the io-file in the row of Level.edb");
}

#[test]
fn an_object_in_a_section_that_is_not_loaded_is_a_panic_load_of_that_section() {
    let whole = Game::whole().change("IO", |edb| Edb { sections: vec![0x0800_0007], ..edb });
    // The vase's entry follows the header's 51 words and two sections of five.
    let mut moved = whole.0["IO"].bytes();
    moved[4 * (51 + 10) + 4] = 1;
    let game = whole.install().file("_bin_PC/IO.edb", moved);
    game.ok("check").says("HT_SubFile_File07 of IO.edb");
    let answer = game.json("load --level level");
    let panics = items(&answer["steps"]).filter(|step| step["action"] == "panic-load");
    let panics: Vec<_> = panics.map(|step| (text(&step["file"]), text(&step["section"]))).collect();
    assert_eq!(panics, [("HT_File_IO", "HT_SubFile_File07")]);
}

#[test]
fn a_broken_script_is_named_by_its_label_and_hides_no_other() {
    let broken = Edb::new(IO).script(MAIN, &[vec![Field::Start(6, 2, 0)]]).script(LEGAL, &[]);
    let folder = Game::whole().install().file("broken.edb", broken.bytes());
    let answer = folder.run("show broken.edb --json").expect(1).json();
    assert_eq!(answer["scripts"][0]["script"], "HT_Script_Bootup_LegalScreen");
    assert!(text(&answer["errors"][0]["error"]).contains("HT_Script_Bootup_MainScript"));
}

#[test]
fn a_mistyped_rule_a_missing_level_and_a_mod_with_no_list_are_not_passed() {
    let game = Game::whole().install();
    let profile = game.ok("profile sphinx").text().replace("only =", "onyl =");
    let game =
        game.file("mine.toml", profile).without("_bin_PC/Level.edb").file("empty/notes.txt", "");
    game.run("load --profile mine.toml").expect(2).says("onyl");
    game.run("load --level level").expect(1).says("the level's own file");
    game.run("check empty --mod-only --profile sphinx").expect(1);
    game.run("build empty").expect(2).says("no loose EDB");
}
