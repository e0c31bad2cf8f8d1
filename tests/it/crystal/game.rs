//! The folders of Legend and Anniversary.

use callsheet::archive::{Location, Opener};
use callsheet::games::crystal::Levels;
use callsheet::{Game, Options, Situation};

use super::modules::idle_module;
use super::support::{Index, Member, cdrm, level_drm, noise, older_level, pe_stub};
use crate::support::{Folder, NOTHING, items, text};

fn game() -> Folder {
    let members = [
        Member::new("pc-w/locals.bin", "fr").mask(2),
        Member::new("pc-w/locals.bin", "en").mask(0x101),
        Member::new("pc-w/locals.bin", "next").mask(0x8000_0001),
        Member::new("pc-w/pu10.drm", level_drm("pu10", 1, Some(&idle_module())))
            .part(1)
            .compressed(),
        Member::new("pc-w/gr1.drm", level_drm("gr1", 2, None)),
        Member::new("pc-w/gr2.drm", cdrm(&level_drm("gr2", 3, Some(&idle_module())), 99, false))
            .mask(2)
            .compressed(),
        Member::new("pc-w/noise.raw", noise(9000)).compressed(),
    ];
    Folder::empty().file("TRA.EXE", "").bigfile(&members, Index::Little)
}

#[test]
fn the_executable_tells_the_game_and_a_bigfile_alone_does_not() {
    let folder = game();
    folder.ok("check").says("checked 1 bigfile and 3 DRMs (profile anniversary: found tra.exe)");
    assert_eq!(folder.mounts(""), ["bigfile.000"]);
    let folder = folder.without("TRA.EXE");
    folder
        .run("mounts")
        .expect(2)
        .says("bigfile.000 does not say; give a profile: legend, anniversary");
    let folder = folder.file("trl.exe", "");
    folder.ok("mounts").says("profile legend");
    assert_eq!(folder.without("bigfile.000").findings("check"), ["error missing-part bigfile.000"]);
}

#[test]
fn why_shows_the_copies_that_lose() {
    let folder = game().file("pc-w/locals.bin", "loose");
    let outcomes = |options: &str| {
        let why = folder.json(&format!("why pc-w/locals.bin {options}"));
        items(&why["candidates"]).map(|copy| text(&copy["outcome"]).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(outcomes(""), ["other-language", "used", "overridden", "loose-ignored"]);
    assert_eq!(outcomes("--language French")[..2], ["used", "other-language"]);
    assert_eq!(outcomes("--set mask=0x80000001")[1..3], ["other-language", "used"]);
    assert_eq!(folder.source(r"PC-W\locals.bin").as_deref(), Some("bigfile.000"));
    assert_eq!(folder.source("pc-w/locals.bin --language polish"), None);
    folder.ok("why pc-w/locals.bin").says("it is for english, uk-english (mask 0x00000101)");
    folder.run("why a --language klingon").expect(2).says("polish");
    folder.without("bigfile.001").run("why pc-w/pu10.drm").expect(1).says("cannot be read");
}

#[test]
fn an_engine_reads_its_own_language_and_no_loose_file() {
    let folder = game().file("pc-w/locals.bin", "loose");
    let mut game = Game::open(folder.root(), Options::default()).unwrap();
    assert_eq!(game.file_system().read(r"pc-w\locals.bin").unwrap(), "en");
    assert_eq!(game.file_system().read(r"pc-w\noise.raw").unwrap(), noise(9000));
    game.set_situation(Situation::default().with("language", "french")).unwrap();
    assert_eq!(game.file_system().read(r"pc-w\locals.bin").unwrap(), "fr");
}

#[test]
fn a_folder_of_loose_levels_is_checked_without_a_bigfile() {
    let level = level_drm("pu10", 1, None);
    let folder = Folder::empty().file("pc-w/pu10.drm", &level);
    assert_eq!(folder.findings("check --profile legend"), NOTHING);
    assert_eq!(
        folder.file("cut.drm", &level[..500]).findings("check --profile legend"),
        ["error malformed-file cut.drm"]
    );
}

#[test]
fn every_level_with_a_module_is_visited_under_a_path_that_leads_to_it() {
    let folder = game()
        .file("mods/old.drm", older_level(true, Some(&pe_stub(1))))
        .file("mods/junk.drm", "junk");
    let visited = |path: &str| {
        let (location, opener) =
            (Location::find(folder.root(), path.as_ref()).unwrap(), Opener::default());
        let mut found = Levels::at(&location, &opener)
            .unwrap()
            .with_modules(|source, drm| format!("{source} {}", drm.level().unwrap().unit));
        found.sort();
        found
    };
    let inside = ["bigfile.000/pc-w/gr2.drm@00000002 3", "bigfile.000/pc-w/pu10.drm 1"];
    assert_eq!(visited("bigfile.000"), inside);
    assert_eq!(visited("."), [inside[0], inside[1], "mods/old.drm 0"]);
    assert_eq!(visited("mods"), ["old.drm 0"]);
    assert_eq!(folder.ok("cat bigfile.000/pc-w/gr2.drm@00000002/gr2.dll").bytes, idle_module());
}
