//! `add`, `rm`, `mv` and `repair`.

use crate::support::{Folder, Mix, id, items};

fn members(folder: &Folder, archive: &str) -> Vec<String> {
    let listing = folder.json(&format!("ls {archive}"));
    let mut names: Vec<String> = items(&listing["members"])
        .map(|member| member["name"].as_str().unwrap_or("?").into())
        .collect();
    names.retain(|name| name != "local mix database.dat");
    names.sort();
    names
}

#[test]
fn add_and_rm_keep_the_header_and_the_other_members() {
    let folder = Folder::empty()
        .file("in/a.shp", "old")
        .file("in/b.shp", "b")
        .file("A.SHP", "new")
        .file("more/c.ini", "c");
    folder.ok("pack in -o A.MIX --encrypt --digest --profile ra");
    let start = folder.read("A.MIX")[..84].to_vec();
    folder.ok("add A.MIX A.SHP more").says("added c.ini; replaced A.SHP");
    assert_eq!(members(&folder, "A.MIX"), ["A.SHP", "b.shp", "c.ini"]);
    assert_eq!(folder.ok("cat A.MIX a.shp").text(), "new");
    folder.run("rm A.MIX b.shp typo.shp").expect(2).says("typo.shp: not found");
    folder.ok("rm A.MIX *.shp");
    assert_eq!(members(&folder, "A.MIX"), ["c.ini"]);
    assert!(folder.read("A.MIX").starts_with(&start));
    folder.ok("check A.MIX").says("No findings");
    folder.ok("rm A.MIX *");
    folder.ok("ls A.MIX").says("1 member").says("classic");
}

#[test]
fn an_edit_keeps_dead_space_and_shared_bytes_and_erases_what_it_removes() {
    let mut mix =
        Mix::of(&["kept"]).with("twin", "").entry("twin", |entry| *entry = [entry[0], 0, 4]);
    mix.data.extend(b"dead space");
    let folder = Folder::empty().mix("A.MIX", &mix.with("gone", "secret"));
    folder.ok("rm A.MIX gone twin");
    let mut expected = Mix::of(&["kept"]);
    expected.data.extend(b"dead space");
    assert_eq!(folder.read("A.MIX"), expected.bytes());
}

#[test]
fn a_nested_archive_is_edited_where_it_is() {
    let outer = Mix::of(&["other"]).with("inner.mix", Mix::named(&["a.shp"]).bytes()).digest(true);
    let folder = Folder::empty().mix("A.MIX", &outer).file("b.shp", "b");
    folder.ok("add A.MIX/inner.mix b.shp");
    assert_eq!(members(&folder, "A.MIX/inner.mix"), ["a.shp", "b.shp"]);
    assert_eq!(folder.ok("cat A.MIX other").text(), "other");
    folder.ok("check A.MIX");
    assert_eq!(folder.list("."), ["A.MIX", "b.shp"]);
}

#[test]
fn mv_makes_the_target_and_never_moves_members_into_themselves() {
    let from = Mix::of(&["a.shp", "b.vxl"])
        .with("in.mix", Mix::named(&[]).bytes())
        .naming(&["a.shp", "b.vxl", "in.mix"]);
    let folder = Folder::empty().mix("A.MIX", &from);
    for refused in ["mv A.MIX a.shp --to a.mix", "mv A.MIX * --to A.MIX/in.mix"] {
        folder.run(refused).expect(2).says("cannot be moved");
        assert_eq!(folder.read("A.MIX"), from.bytes());
    }
    folder.ok("mv A.MIX *.shp --to B.MIX");
    folder.ok("mv A.MIX b.vxl --to A.MIX/in.mix");
    assert_eq!(
        ["A.MIX", "B.MIX", "A.MIX/in.mix"].map(|archive| members(&folder, archive)),
        [["in.mix"], ["a.shp"], ["b.vxl"]]
    );
}

#[test]
fn an_edit_that_would_hide_damage_is_refused() {
    let cases = [
        (Mix::named(&["a"]).digest(false), "digest does not match"),
        (Mix::named(&["a"]).entry("a", |entry| entry[2] = 999), "member a: it lies outside"),
        (Mix::named(&["a"]).with("a", "again"), "more than once"),
        (Mix::of(&["a"]), "name the game with --profile"),
    ];
    for (mix, reason) in cases {
        let folder = Folder::empty().mix("A.MIX", &mix).file("b", "b");
        folder.run("add A.MIX b").expect(2).says(reason);
        assert_eq!(folder.read("A.MIX"), mix.bytes());
    }
}

#[test]
fn an_archive_that_does_not_show_its_hash_takes_that_of_its_game() {
    let game = Folder::game().mix("MIX/ECACHE01.MIX", &Mix::of(&["a"])).file("b", "b");
    game.ok("add MIX/ECACHE01.MIX b");
    assert_eq!(game.ok(&format!("cat MIX/ECACHE01.MIX 0x{:X}", id("b"))).text(), "b");
}

#[test]
fn adding_a_name_that_collides_with_a_member_is_refused() {
    let folder = Folder::empty().file("00-n248.aud", "").file("01-n228.aud", "");
    folder.ok("add A.MIX 00-n248.aud --profile ra").says("created");
    folder
        .run("add A.MIX 01-n228.aud")
        .expect(2)
        .says("00-n248.aud and 01-n228.aud have the same id, 95697E66");
    folder.ok("rm A.MIX 0x54C2D545");
    folder
        .file("list", "00-n248.aud")
        .run("add A.MIX 01-n228.aud --names list")
        .expect(2)
        .says("the same id");
}

#[test]
fn sorting_says_which_members_the_game_now_finds() {
    let folder = Folder::empty().mix("A.MIX", &Mix::named(&["a", "b", "c"]).reversed());
    folder.run("repair A.MIX").expect(2).says("--force");
    folder
        .ok("repair A.MIX --force")
        .says("sorted the index")
        .says("finds members that it did not");
    assert_eq!(members(&folder, "A.MIX"), ["a", "b", "c"]);
}

#[test]
fn a_move_replaces_nothing_without_force_and_is_refused_as_a_whole() {
    let inner = Mix::named(&["a", "in.mix"]);
    let outer = Mix::default().with("in.mix", inner.bytes());
    let folder = Folder::empty()
        .mix("A.MIX", &inner)
        .mix("B.MIX", &Mix::default().with("a", "other").naming(&["a"]));
    let folder = folder.mix("OUT.MIX", &outer).mix("BAD.MIX", &outer.clone().digest(false));
    let everything = || folder.list(".").iter().map(|name| folder.read(name)).collect::<Vec<_>>();
    let before = everything();
    for refused in [
        "mv A.MIX a --to B.MIX",
        "mv OUT.MIX/in.mix in.mix --to OUT.MIX --force",
        "mv BAD.MIX/in.mix a --to NEW.MIX",
        "mv A.MIX 0x366E051F --to B.MIX",
    ] {
        folder.run(refused).expect(2);
        assert_eq!(everything(), before, "{refused}");
    }
    folder.ok("mv A.MIX a --to B.MIX --force");
    assert_eq!(folder.ok("cat B.MIX/a").text(), "a");
}

#[test]
fn a_file_that_is_no_archive_is_never_rewritten() {
    let rules = "[General]\nName=Some rules\n".repeat(20_000);
    let folder =
        Folder::empty().file("rules.ini", &rules).file("black.pal", [0; 768]).file("a", "a");
    for command in ["repair rules.ini --force", "ls rules.ini", "add black.pal a --profile ts"] {
        folder.run(command).expect(2).says("not a MIX archive");
    }
    assert_eq!((folder.read("rules.ini"), folder.read("black.pal")), (rules.into(), vec![0; 768]));
}

#[test]
fn two_hashes_never_meet_in_one_archive() {
    let folder = Folder::empty()
        .mix("CRC.MIX", &Mix::named(&["a"]))
        .file("in/b", "b")
        .file("in/0BADF00D", "nameless");
    folder.ok("pack in -o OLD.MIX --profile td");
    folder.ok("extract OLD.MIX -o out");
    for command in [
        "add CRC.MIX in/b --profile ra",
        "mv OLD.MIX 0x0BADF00D --to CRC.MIX",
        "pack out -o NEW.MIX --profile ts",
    ] {
        folder.run(command).expect(2).says("name hash, and ids of the classic one");
    }
    folder.ok("pack out -o SAME.MIX");
    assert_eq!(folder.read("SAME.MIX"), folder.read("OLD.MIX"));
}

#[test]
fn a_false_size_does_not_hide_a_wrong_digest() {
    let protected = |is_right| Mix { data_size: Some(9999), ..Mix::named(&["a"]).digest(is_right) };
    let folder =
        Folder::empty().mix("GOOD.MIX", &protected(true)).mix("BAD.MIX", &protected(false));
    folder.ok("extract GOOD.MIX -o good");
    folder.run("extract BAD.MIX -o bad").expect(1).says("digest does not match");
    assert!(!folder.ok("repair GOOD.MIX --force").text().contains("replaced the digest"));
    assert_eq!(folder.read("GOOD.MIX"), Mix::named(&["a"]).digest(true).bytes());
    folder.ok("repair BAD.MIX --force").says("replaced the digest");
}

#[test]
fn repair_keeps_the_readable_twin_and_owns_up_to_what_is_lost() {
    let mut twins = Mix::of(&["a"]).with("a", "broken");
    twins.entries[1][2] = 999;
    let folder = Folder::empty()
        .mix("A.MIX", &twins)
        .mix("B.MIX", &Mix::of(&["a"]).entry("a", |entry| entry[2] = 999));
    folder.ok("repair A.MIX --force");
    assert_eq!(folder.ok("cat A.MIX a").text(), "a");
    folder.run("repair B.MIX -o C.MIX").expect(1).says("dropped the entries");
}

#[test]
fn an_archive_to_change_is_always_the_games() {
    let folder = Folder::empty().mix("A.MIX", &Mix::named(&["a"])).file("game/b", "b");
    folder.run("rm A.MIX a --game game").expect(2);
    folder.ok("add A.MIX b --game game").says("created");
    assert_eq!(folder.read("A.MIX"), Mix::named(&["a"]).bytes());
}

#[cfg(unix)]
#[test]
fn edits_at_the_same_time_all_land() {
    let names: Vec<String> = (0..8).map(|number| format!("{number}.ini")).collect();
    let folder = names.iter().fold(Folder::empty(), |folder, name| folder.file(name, name));
    std::thread::scope(|scope| {
        for name in &names {
            scope.spawn(|| folder.ok(&["add A.MIX ", name].concat()));
        }
    });
    assert_eq!(members(&folder, "A.MIX"), names);
}
