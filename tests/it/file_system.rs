//! The mount stack as an engine's file system.

use std::io::{Read, Seek, SeekFrom, Write};

use callsheet::mount::FileSystem;
use callsheet::{Game, Options, Situation};

use crate::support::{Folder, Mix};

fn open(folder: &Folder) -> (Game, FileSystem) {
    let game = Game::open(folder.root(), Options::default()).unwrap();
    let files = game.file_system();
    (game, files)
}

#[test]
fn a_member_opens_seeks_and_reads_like_a_file_on_many_threads() {
    let folder = Folder::game().mix(
        "LOCAL.MIX",
        &Mix::of(&["before"]).with("digits.txt", "0123456789").with("after", "after"),
    );
    let (_, files) = open(&folder);
    std::thread::scope(|scope| {
        for back in 0..8_u8 {
            let files = &files;
            scope.spawn(move || {
                let (mut file, mut rest) = (files.open("DIGITS.txt").unwrap(), String::new());
                file.seek(SeekFrom::End(-i64::from(back))).unwrap();
                file.read_to_string(&mut rest).unwrap();
                assert_eq!(rest, "0123456789"[10 - usize::from(back)..]);
                assert!(file.seek(SeekFrom::Current(-11)).is_err());
            });
        }
    });
}

#[test]
fn cached_members_come_from_memory_and_the_rest_from_disk() {
    let folder = Folder::game()
        .mix("CACHE.MIX", &Mix::of(&["mouse.shp"]).digest(true))
        .mix("LOCAL.MIX", &Mix::of(&["a.vxl"]));
    let (_, files) = open(&folder);
    assert!(files.cached("a.vxl").is_err());
    let _folder = folder.file("CACHE.MIX", "").file("LOCAL.MIX", "");
    assert_eq!(files.cached("MOUSE.SHP").unwrap(), b"mouse.shp");
    assert_eq!(files.read("mouse.shp").unwrap(), "mouse.shp");
    assert!(
        files
            .read("a.vxl")
            .unwrap_err()
            .to_string()
            .starts_with("LOCAL.MIX, member a.vxl, offset 22: the file was cut short")
    );
}

#[test]
fn a_file_opened_for_writing_is_on_disk_and_overrides_the_member() {
    let archive = Mix::of(&["sun.ini"]);
    let folder = Folder::game()
        .mix("CACHE.MIX", &archive)
        .file("INI/Keys.ini", "shipped")
        .file("Old.sav", "old");
    let (_, files) = open(&folder);
    for name in ["sun.ini", "keys.ini", "OLD.SAV"] {
        files.create(name).unwrap().write_all(b"written").unwrap();
        assert_eq!(files.read(&name.to_uppercase()).unwrap(), "written");
    }
    assert_eq!(
        [folder.read("sun.ini"), folder.read("Old.sav"), folder.read("INI/Keys.ini")],
        [b"written", b"written", b"shipped"]
    );
    assert_eq!(folder.read("CACHE.MIX"), archive.bytes());
    assert!(
        ["../out.ini", "/out.ini", "C:out.ini", "CACHE.MIX/sun.ini"]
            .iter()
            .all(|name| files.create(name).is_err())
    );
}

#[test]
fn archives_are_dropped_and_mounted_as_the_situation_changes() {
    let names = ["SNOW.MIX", "TEMPERAT.MIX", "SIDEC00.MIX", "SIDEC01.MIX", "SIDEC02.MIX"];
    let folder = names
        .iter()
        .fold(Folder::game(), |folder, name| folder.mix(name, &Mix::of(&[&format!("{name}.txt")])));
    let (game, mut files) = open(&folder);
    let mut enter = |settings: &[(&str, &str)]| {
        let situation = settings
            .iter()
            .fold(Situation::default(), |situation, (name, value)| situation.with(name, *value));
        files.enter(&game.variables(&situation).unwrap());
        names
            .into_iter()
            .filter(|name| files.cached(&format!("{name}.txt")).is_ok())
            .collect::<Vec<_>>()
    };
    assert_eq!(enter(&[]), ["SIDEC00.MIX"]);
    assert_eq!(enter(&[("side", "GDI"), ("theater", "SNOW")]), ["SNOW.MIX", "SIDEC01.MIX"]);

    // The same theater is not mounted again, and the same side is.
    let _folder = folder.mix("SNOW.MIX", &Mix::default()).mix("SIDEC01.MIX", &Mix::default());
    assert_eq!(enter(&[("side", "GDI"), ("theater", "SNOW")]), ["SNOW.MIX"]);
    assert_eq!(
        enter(&[("side", "Nod"), ("theater", "TEMPERATE")]),
        ["TEMPERAT.MIX", "SIDEC02.MIX"]
    );
    assert_eq!(enter(&[]), ["TEMPERAT.MIX", "SIDEC00.MIX"]);
}
