//! Each kind of finding, once for each cause.

use crate::support::{Folder, Mix, NOTHING};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n";

fn three() -> Mix {
    Mix::named(&["a.vxl", "b.vxl", "c.vxl"])
}

#[test]
fn each_damage_is_one_finding_in_a_game_and_alone() {
    let whole = Mix::of(&["a.vxl", "b.vxl", "c.vxl"]).digest(true).bytes();
    let cases = [
        (Vec::new(), "error truncated-archive"),
        (whole[..7].to_vec(), "error truncated-archive"),
        (whole[..30].to_vec(), "error truncated-archive"),
        (whole[..50].to_vec(), "error truncated-archive"),
        (whole[..whole.len() - 1].to_vec(), "error bad-digest"),
        (vec![0, 0, 0, 0, 0xFF, 0xFF, 0, 0, 0, 0], "error negative-count"),
        (POINTER.into(), "error lfs-pointer"),
        (b"PK\x03\x04 and so on".to_vec(), "error not-an-archive"),
        (three().reversed().bytes(), "error unreachable-member"),
        (three().entry("b.vxl", |entry| entry[2] = 9999).bytes(), "error member-out-of-bounds"),
        (three().entry("b.vxl", |entry| entry[1] = -9).bytes(), "error member-out-of-bounds"),
        (
            three().entry("local mix database.dat", |entry| entry[1] = 9999).bytes(),
            "warning member-out-of-bounds",
        ),
        (three().entry("a.vxl", |entry| entry[2] += 2).bytes(), "warning overlapping-members"),
        (three().entry("b.vxl", |entry| entry[1] = 0).bytes(), "note overlapping-members"),
        (three().with("a.vxl", "again").bytes(), "warning colliding-members"),
    ];
    for (bytes, expected) in cases {
        let game = Folder::game().file("ECACHE01.MIX", bytes);
        for command in ["check", "check ECACHE01.MIX"] {
            assert_eq!(game.findings(command), [format!("{expected} ECACHE01.MIX")], "{command}");
            game.run(command).expect(expected.starts_with("error").into());
        }
        if game.json("check")["findings"][0]["commands"][0][0] != "callsheet" {
            continue;
        }
        game.apply_fixes();
        assert_eq!(game.findings("check"), NOTHING, "after the fix for {expected}");
    }
}

#[test]
fn two_names_with_one_id_are_an_error() {
    let mut mix = Mix::default()
        .with("x", "first")
        .with("y", "second")
        .naming(&["00-n248.aud", "01-n228.aud"]);
    for entry in &mut mix.entries {
        entry[0] = if entry[2] > 50 { 0x54C2_D545 } else { 0x9569_7E66_u32.cast_signed() };
    }
    mix.entries.sort_unstable();
    Folder::empty()
        .mix("A.MIX", &mix)
        .run("check A.MIX")
        .expect(1)
        .says("00-n248.aud and 01-n228.aud both have the id 95697E66");
}

#[test]
fn a_false_data_size_matters_only_when_the_archive_is_cached() {
    for size in [3, 9999, -1] {
        let protected = Mix { data_size: Some(size), ..three() };
        let game = Folder::game().mix("EXPAND01.MIX", &protected).mix("ECACHE01.MIX", &protected);
        assert_eq!(
            game.findings("check"),
            ["error wrong-data-size ECACHE01.MIX", "note wrong-data-size EXPAND01.MIX"]
        );
        assert_eq!(game.mounts("")[1], if size == 3 { "ECACHE01.MIX*" } else { "ECACHE01.MIX" });
        game.apply_fixes();
        assert_eq!(game.findings("check"), NOTHING);
    }
}

#[test]
fn an_archive_packed_for_another_game_is_found() {
    let game = Folder::game().file("mod/a.vxl", "");
    game.ok("pack mod -o EXPAND01.MIX --profile ra");
    assert_eq!(game.findings("check"), ["error wrong-hash EXPAND01.MIX"]);
    assert_eq!(game.findings("check EXPAND01.MIX"), NOTHING);
    let game = game.file("mod/mouse.shp", "");
    game.ok("pack mod -o EXPAND01.MIX --profile ra --no-names --force");
    assert_eq!(game.findings("check"), ["error wrong-hash EXPAND01.MIX"]);
}

#[test]
fn archives_that_are_never_mounted_say_why() {
    let holding = Mix::of(&["a.map"]).bytes();
    let nested = |name| Mix::default().with(name, &holding).bytes();
    let cases = [
        ("EXPAND100.MIX", holding.clone(), "such as EXPAND99.MIX"),
        ("ecache1.mix", holding.clone(), "such as ECACHE01.MIX"),
        ("SIDENC2.MIX.mix", holding.clone(), "such as SIDENC02.MIX"),
        ("DESERT.MIX", holding.clone(), "[Theaters]"),
        ("SIDEC07.MIX", holding.clone(), "no side with its number"),
        ("E01SC01.MIX", holding.clone(), "expansion that is not installed"),
        ("E01SC00.MIX", holding.clone(), "expansion that is not installed"),
        ("SOUNDS01.MIX", holding.clone(), "expansion that is not installed"),
        (
            "TIBSUN.MIX",
            nested("maps01.mix"),
            "maps01.mix is never mounted: an archive of this name is mounted only as a loose file",
        ),
        ("TIBSUN.MIX", nested("ecache01.mix"), "before the archive around it is mounted"),
        ("Backup/EXPAND01.MIX", holding.clone(), "the game does not search Backup"),
    ];
    for (path, bytes, reason) in cases {
        let game = Folder::game().file(path, bytes);
        game.ok("check").says("[never-mounted]").says(reason);
        assert_eq!(game.findings("check --side Nod").len(), 1);
    }
    let game = Folder::game().file("TIBSUN.MIX", nested("maps01.mix"));
    game.apply_fixes();
    assert_eq!(
        (game.findings("check").len(), game.source("a.map").unwrap()),
        (0, "maps01.mix".into())
    );
}

#[test]
fn ordinary_overrides_and_archives_for_other_times_are_no_fault() {
    let holding = Mix::named(&["rules.ini", "mouse.shp"]);
    let game = Folder::firestorm()
        .mix("ECACHE01.MIX", &holding)
        .mix("MIX/ECACHE01.MIX", &holding)
        .mix("CONQUER.MIX", &holding);
    let game = game.file("rules.ini", "").archives(&[
        "GMENU.MIX",
        "SIDEC04.MIX",
        "E01SCD02.MIX",
        "ISOSNOW.MIX",
    ]);
    assert_eq!(game.findings("check"), NOTHING);
}

#[test]
fn an_archive_inside_a_cached_one_is_a_warning() {
    let game = Folder::game()
        .mix("PCACHE.MIX", &Mix::default().with("local.mix", Mix::of(&["a.vxl"]).bytes()));
    assert_eq!(game.findings("check"), ["warning nested-in-cached PCACHE.MIX/local.mix"]);
    game.apply_fixes();
    assert_eq!(game.findings("check"), NOTHING);
}

#[test]
fn a_single_archive_is_checked_with_those_inside_it() {
    let outer =
        Mix::default().with("inner.mix", three().digest(false).bytes()).naming(&["inner.mix"]);
    let folder = Folder::empty().mix("A.MIX", &outer).file("notes.txt", "hello there");
    assert_eq!(folder.findings("check A.MIX"), ["error bad-digest A.MIX/inner.mix"]);
    folder.run("check notes.txt").expect(2).says("not a MIX archive");
}

#[test]
fn pointers_have_one_cause_and_a_present_archive_is_not_missing() {
    let game = Folder::game()
        .file("CONQUER.MIX", POINTER)
        .file("SCORES.MIX", POINTER)
        .file("INI/ai.ini", POINTER);
    assert_eq!(game.findings("check"), ["error lfs-pointer CONQUER.MIX"]);
    game.run("check").says("CONQUER.MIX, SCORES.MIX, INI/ai.ini");
}

#[cfg(target_os = "linux")]
#[test]
fn files_that_differ_only_in_case_are_a_finding() {
    let game = Folder::game().file("ai.ini", "").file("AI.INI", "").file("INI/ai.ini", "");
    assert_eq!(game.findings("check"), ["warning case-collision ai.ini"]);
}

#[test]
fn the_worst_comes_first() {
    let game = Folder::game()
        .mix("EXPAND100.MIX", &three())
        .mix("PATCH.MIX", &Mix { data_size: Some(0), ..three() })
        .without("SOUNDS.MIX");
    assert_eq!(
        game.findings("check"),
        [
            "error missing-archive SOUNDS.MIX",
            "warning never-mounted EXPAND100.MIX",
            "note wrong-data-size PATCH.MIX"
        ]
    );
}

#[test]
fn mod_only_drops_what_the_base_game_would_explain() {
    let game = Folder::empty()
        .archives(&["SIDEC01.MIX", "E01SC02.MIX"])
        .mix("EXPAND02.MIX", &Mix::of(&["mouse.shp"]));
    assert_eq!(
        game.findings("check --mod-only --profile opents"),
        ["error uncached-file EXPAND02.MIX"]
    );
    assert_eq!(
        game.mounts("--mod-only --profile opents --side 2 --expansion 1"),
        ["EXPAND02.MIX", "E01SC02.MIX*"]
    );
}

#[test]
fn limits_on_text_are_findings_and_the_check_goes_on() {
    let sides: Vec<String> = (0..100).map(|number| format!("S{number}=H")).collect();
    let game = Folder::game()
        .file("RULES.INI", format!("[Sides]\n{}", sides.join("\n")))
        .file("ART.INI", "");
    std::fs::File::create(game.path("ART.INI")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_eq!(
        game.findings("check"),
        ["error unreadable-file ART.INI", "warning list-too-long RULES.INI"]
    );
}
