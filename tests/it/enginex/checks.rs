//! Each fault of a Sphinx game, planted alone.

use super::support::{CS, Edb, Game, IO, LEGAL, LEVEL, MAIN, NONE, VASE, button, jump, row, shows};
use crate::support::{Folder, NOTHING};

#[test]
fn a_whole_game_has_no_findings() {
    let game = Game::whole().install();
    for platform in ["pc", "ps2", "gc", "xbox"] {
        assert_eq!(game.findings(&format!("check --platform {platform}")), NOTHING);
    }
}

#[test]
fn each_planted_fault_is_one_finding() {
    let whole = Game::whole;
    let boot = |commands: &[_]| whole().change("F01_Bootup", |edb| edb.script(MAIN, commands));
    let cases = [
        (whole().without("FX_Blowpipe"), "error missing-hardcoded _bin_PC/BuildData/Filelist.bin"),
        (
            whole().without("F00_FrontEnd_Korean"),
            "warning missing-hardcoded _bin_PC/BuildData/Filelist.bin",
        ),
        (whole().change("Hud", |edb| Edb::new(edb.id)), "error missing-hardcoded _bin_PC/Hud.edb"),
        (
            whole().change("BOS_Obj", |edb| Edb::new(edb.id)),
            "error missing-hardcoded _bin_PC/BOS_Obj.edb",
        ),
        (boot(&[button(LEGAL)]), "error boot-chain _bin_PC/F01_Bootup.edb"),
        (boot(&[button(NONE), jump()]), "error boot-chain _bin_PC/F01_Bootup.edb"),
        (boot(&[button(MAIN), jump()]), "error boot-chain _bin_PC/F01_Bootup.edb"),
        (boot(&[button(0x0400_0001), jump()]), "error boot-chain _bin_PC/F01_Bootup.edb"),
        (
            whole().change("Map_mu_eye", |edb| edb.map(1, &[])),
            "warning no-level-data _bin_PC/Map_mu_eye.edb",
        ),
        (
            whole().change("LevelData", |edb| edb.sheet(0x1400_0011, &[row(LEVEL, 0, CS, 0)])),
            "warning wrong-preload _bin_PC/LevelData.edb",
        ),
        (
            whole().change("LevelData", |edb| edb.sheet(0x1400_0011, &[row(LEVEL, 0, 0, 0)])),
            "note panic-load _bin_PC/Level.edb",
        ),
        (whole().change("IO", |edb| Edb::new(edb.id)), "error missing-object _bin_PC/Level.edb"),
        (
            whole().change("CS", |edb| edb.script(0x0400_0001, &[shows(IO, VASE + 1)])),
            "error missing-object _bin_PC/CS.edb",
        ),
        (
            whole().change("CS", |edb| edb.script(0x0400_0001, &[shows(0x0100_0999, VASE)])),
            "warning unlisted-reference _bin_PC/CS.edb",
        ),
        (
            whole().change("Level", |edb| edb.map(129, &[(IO, VASE)])),
            "error too-many-submaps _bin_PC/Level.edb",
        ),
    ];
    for (game, expected) in cases {
        assert_eq!(game.install().findings("check"), [expected]);
    }
    assert_eq!(
        whole().change("Level", |edb| edb.map(128, &[(IO, VASE)])).install().findings("check"),
        NOTHING
    );
}

#[test]
fn the_boot_may_pass_through_other_scripts_and_stops_where_it_is_stuck() {
    let through = |last| {
        Game::whole().change("F01_Bootup", |edb| {
            edb.script(MAIN, &[button(0x0400_0001), jump()])
                .script(0x0400_0001, &[button(last), jump()])
        })
    };
    assert_eq!(through(LEGAL).install().findings("check"), NOTHING);
    assert!(
        !through(NONE)
            .install()
            .run("load")
            .expect(1)
            .says("never reaches the legal screen")
            .text()
            .contains("static-data")
    );
}

#[test]
fn a_list_that_is_out_of_date_is_found_and_build_refreshes_it() {
    let longer = Edb::new(CS).script(0x0400_0001, &[]).bytes();
    let game = Game::whole()
        .install()
        .file("_bin_PC/CS.edb", longer)
        .file("_bin_PC/New.edb", Edb::new(0x0100_0777).bytes());
    assert_eq!(
        game.findings("check"),
        [
            "error stale-entry _bin_PC/BuildData/Filelist.bin",
            "warning unlisted-file _bin_PC/New.edb"
        ]
    );
    game.apply_fixes();
    assert_eq!(game.findings("check"), NOTHING);

    let game = game.without("_bin_PC/New.edb").without("_bin_PC/Map_mu_eye.edb");
    game.ok("build _bin_PC").says("kept, although absent");
    assert_eq!(game.findings("check"), ["error absent-files _bin_PC/BuildData/Filelist.bin"]);
    game.ok("build _bin_PC --prune");
    assert_eq!(game.findings("check"), NOTHING);
}

#[test]
fn one_bad_file_does_not_stop_the_check_of_the_others() {
    let game = Game::whole().change("IO", |edb| Edb::new(edb.id)).install();
    let mut broken = game.read("_bin_PC/BOS_Obj.edb");
    broken[0x7C..0x7E].copy_from_slice(&[0xFF, 0x7F]);
    let game = game.file("_bin_PC/BOS_Obj.edb", broken).file("_bin_PC/CS.edb", "MOEG");
    let expected = [
        "error malformed-file _bin_PC/BOS_Obj.edb",
        "error malformed-file _bin_PC/CS.edb",
        "error missing-object _bin_PC/Level.edb",
    ];
    assert_eq!(game.findings("check"), expected);
    game.run("check").says("BOS_Obj.edb, offset ").says("the Script list");
}

#[test]
fn headers_with_typos_and_conflicts_are_found_however_they_were_saved() {
    let header = "/* HT_File\n#define HT_File_Old 0x01000001 */\n#define HT_File_HASHCODE_BASE 0x01000001\n#define HT_File_A 0x01000001\n\
                  #define HT_File_a 0x01000002\n#define HT_File_A 0x01000001\n#deinfe HT_File_B 0x01000003\n#define HT_File_C 0x01000002\n\
                  #define HT_File_A 0x01000009\n//#define HT_File_D 0x01000001\n";
    for saved in [
        header.to_owned(),
        format!("\u{feff}{}", header.replace('\n', "\r\n")),
        header.replace('\n', "\r"),
    ] {
        let report = Folder::empty().file("hashcodes.h", saved).json("check hashcodes.h");
        let found: Vec<_> = crate::support::items(&report["findings"])
            .map(|finding| format!("{} {}", finding["code"], finding["line"]))
            .collect();
        assert_eq!(
            found,
            ["\"mistyped-define\" 7", "\"conflicting-define\" 8", "\"conflicting-define\" 9"]
        );
    }
}
