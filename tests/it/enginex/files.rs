//! Filelists as archives, and single EDBs.

use callsheet::formats::enginex::edb::{self, Class};
use callsheet::formats::enginex::filelist::Filelist;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::support::{
    Edb, Field, Game, IO, LEGAL, LEVEL, MAIN, NONE, VASE, button, jump, loads, row, shows, words,
};
use crate::support::{Folder, items, text};

fn level(big_endian: bool) -> Edb {
    let edb = Edb { big_endian, sections: vec![0x0800_000A], ..Edb::new(0x0100_024B) };
    edb.map(2, &[(IO, VASE), (NONE, VASE)])
        .script(MAIN, &[button(LEGAL), jump()])
        .sheet(0x1400_0011, &[row(0x0100_024B, 5, IO, 0)])
}

#[test]
fn every_kind_of_list_packs_and_gives_up_whole_edbs() {
    for (options, start, volume) in [
        ("", [5, 0, 0, 0], "000"),
        ("--platform gc", [0, 0, 0, 5], "000"),
        ("--demo-version", [4, 0, 0, 0], "DAT"),
    ] {
        let loose = level(options.contains("gc")).bytes();
        let folder = Folder::empty()
            .file("in/Level.EDB", &loose)
            .file("in/music/notes.txt", "notes")
            .file("disc/x", "");
        folder.ok(format!("pack in -o disc/Filelist.bin {options}").trim());
        assert_eq!(folder.read("disc/Filelist.bin")[..4], start);

        // An EDB is stored with its subfile and without its debug block, and each member starts a sector.
        let stored = &loose[..loose.len() - 24];
        let archive = folder.read(&format!("disc/Filelist.{volume}"));
        assert_eq!((&archive[..stored.len()], &archive[2048..2053]), (stored, &b"notes"[..]));
        assert_eq!(folder.json("ls disc/Filelist.bin")["members"][0]["size"], stored.len() - 32);
        for member in ["level.edb", "HT_File_Map_lu_pyra", "0x0100024B"] {
            assert_eq!(folder.ok(&format!("cat disc/Filelist.bin {member}")).bytes, stored);
        }
        folder.ok("show disc/Filelist.bin/level.edb").says("HT_SubFile_File10");

        folder.ok("extract disc/Filelist.bin -o out");
        folder.ok(format!("pack out -o Filelist.bin {options}").trim());
        assert_eq!(
            [folder.read("Filelist.bin"), folder.read(&format!("Filelist.{volume}"))],
            [folder.read("disc/Filelist.bin"), archive]
        );
    }
}

#[test]
fn a_manifest_gives_the_order_the_repeats_and_the_rest() {
    let manifest = "[FileInfomation]\r\n\r\n[FileList]\r\n# first\r\nx:\\Sphinx\\Binary\\_bin_##\\B.txt  \r\nx:\\sphinx\\binary\\_bin_ps2\\c.txt\r\n\
                    x:\\sphinx\\binary\\_bin_##\\b.txt\r\nx:\\Sphinx\\Binary\\_bin_##\\*.txt\r\n";
    let folder = ["a.txt", "b.txt", "c.txt", "sub/d.txt"]
        .iter()
        .fold(Folder::empty(), |folder, name| folder.file(&format!("in/{name}"), name));
    let folder = folder.file("in/list.scr", manifest);
    folder.ok("pack in/list.scr -o Filelist.bin --platform ps2");
    let shown = folder.json("show Filelist.bin");
    let entries: Vec<_> = items(&shown["entries"])
        .map(|entry| (&text(&entry["path"])[26..], entry["places"].clone()))
        .collect();
    assert_eq!(
        entries,
        [
            ("b.txt", json!(["000:0x0", "000:0x1000"])),
            ("c.txt", json!(["000:0x800"])),
            ("a.txt", json!(["000:0x1800"]))
        ]
    );
    folder
        .without("in/c.txt")
        .run("pack in/list.scr -o Filelist.bin --platform ps2 --force")
        .expect(2)
        .says("list.scr:6");
}

#[test]
fn a_console_disc_boots_with_the_headers_in_its_list() {
    let files =
        Game::whole().0.into_iter().map(|(name, edb)| (name, Edb { big_endian: true, ..edb }));
    let folder = files.fold(Folder::empty(), |folder, (name, edb)| {
        folder.file(&format!("in/sphinx/binary/_bin_gc/{name}.edb"), edb.bytes())
    });
    let folder = folder.file("in/sphinx/albert/hashcodes.h", "#define HT_File_Harbour 0x01000400");
    folder.ok("pack in -o Filelist.bin --platform gc");
    assert!(
        loads(&folder, "--platform gc --level HT_File_Harbour").contains(&"Sphinx:File32".into())
    );
    folder.ok("check --platform gc").says("No findings");
}

#[test]
fn other_versions_are_named_and_paths_stay_inside() {
    let folder = Folder::empty().file("in/a.txt", "a");
    folder.ok("pack in -o Filelist.bin");
    let mut list = Filelist::parse(&folder.read("Filelist.bin")).unwrap();
    list.entries[0].path = r"x:\..\up.txt".into();
    let folder = folder.file("Filelist.bin", list.to_bytes());
    folder.ok("extract Filelist.bin -o out");
    assert_eq!(folder.list("out"), ["81000000"]);
    folder
        .file("Filelist.bin", [&[7], &list.to_bytes()[1..]].concat())
        .run("ls Filelist.bin")
        .expect(2)
        .says("version 7")
        .says("Spyro");
}

#[test]
fn show_decodes_either_byte_order_and_never_the_authors_machine() {
    for big_endian in [false, true] {
        let folder = Folder::empty().file("a.edb", level(big_endian).bytes());
        let shown = folder.json("show a.edb");
        assert!(!shown.to_string().contains("SOMEONE"));
        assert_eq!(
            shown["scripts"][0]["commands"][0]["details"][7],
            "HT_Script_Bootup_LegalScreen"
        );
        let trigger = json!({ "kind": 3, "position": [1.5, 0.0, 0.0], "visual": "0x02000001 in 0x01000401", "values": ["2=77"] });
        assert_eq!(
            (&shown["maps"][0]["triggers"][0], items(&shown["maps"][0]["submaps"]).count()),
            (&trigger, 2)
        );
        folder.ok("convert a.edb -o a.csv");
        let csv = String::from_utf8(folder.read("a.csv")).unwrap();
        assert_eq!(
            csv.lines().nth(1).unwrap(),
            "HT_File_Map_lu_pyra,HT_TextSection10,0x00000005,0x01000401,,0,2,,0x1BE00002,,,,"
        );
    }
    let mut later = level(false).bytes();
    later[8] = 240;
    Folder::empty()
        .file("a.edb", later)
        .ok("show a.edb")
        .says("HT_File_Map_lu_pyra")
        .says("version 240 (Spyro); only the header");
}

#[test]
fn text_is_decoded_and_stays_text_in_a_spreadsheet() {
    let block =
        [words(&[0, 1, 0x4300_0001, 12, 0, NONE]), vec![Field::Halves(0x3D, 0xE9), Field::Word(0)]]
            .concat();
    let edb = Edb::new(0x0100_00E7)
        .object(0, block)
        .object(0x1400_0002, words(&[1, 0x0801_000A | 6 << 17, 0]));
    let folder = Folder::empty().file("Text.edb", edb.bytes());
    folder.ok("convert Text.edb -o text.csv");
    assert_eq!(
        String::from_utf8(folder.read("text.csv")).unwrap(),
        "\u{feff}section,language,hashcode,text,sound\nHT_TextSection10,6,0x43000001,'=é,\n"
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), cases: 1000, failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_edb_gives_a_value_or_an_error_with_its_object(
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![0, 1, 0x7F, 0x80, 0xFF])), 1..12),
    ) {
        let mut bytes = level(false).bytes();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(edb) = edb::Edb::open(bytes.as_slice()) {
            for object in &edb.objects {
                let error = match object.class {
                    Class::Script => edb.script(object).err(),
                    Class::Map => edb.map(object).err(),
                    Class::Spreadsheet => edb.spreadsheet(object).err(),
                    _ => None,
                };
                prop_assert!(error.is_none_or(|error| error.cause.contains(&object.id.to_string())));
            }
        }
    }
}

#[test]
fn build_follows_a_renamed_file_and_leaves_backups_out() {
    let (level, other) = (Edb::new(LEVEL).bytes(), Edb::new(IO).bytes());
    let folder = Folder::empty().file("old.edb", &level).file("io.edb", &other);
    folder.ok("build --profile sphinx");
    std::fs::rename(folder.root().join("old.edb"), folder.root().join("new.edb")).unwrap();
    let folder = folder.file("backup/io.edb", &other).file("Sphinx/notes.txt", "");
    folder.ok("build");
    let shown = folder.json("show BuildData/Filelist.bin");
    let paths: Vec<_> = items(&shown["entries"]).map(|entry| text(&entry["path"])).collect();
    assert_eq!(paths, [r"x:\sphinx\binary\_bin_pc\io.edb", r"x:\sphinx\binary\_bin_pc\new.edb"]);
}

#[test]
fn a_path_tells_apart_sound_files_that_share_a_hashcode() {
    let folder = Folder::empty()
        .file("in/en/a.sfx", "MUSX\x01\0\0\0en")
        .file("in/fr/a.sfx", "MUSX\x01\0\0\0fr");
    folder.ok("pack in -o Filelist.bin");
    folder.ok("extract Filelist.bin fr/a.sfx -o out");
    assert_eq!(folder.list("out/sphinx/binary/_bin_pc"), ["fr"]);
    assert!(folder.read("out/sphinx/binary/_bin_pc/fr/a.sfx").ends_with(b"fr"));
}

#[test]
fn a_cut_level_table_fails_a_levels_load_and_why() {
    let game = Game::whole().install();
    let table = game.read("_bin_PC/LevelData.edb");
    let game = game.file("_bin_PC/LevelData.edb", &table[..table.len() - 40]);
    game.run("load --level Level").expect(1).says("LevelData.edb");
    game.run("why HT_File_LevelData").expect(1).says("cannot be read");
}

#[test]
fn a_preloaded_file_that_no_list_has_is_found() {
    Game::whole().without("CS").install().run("check").says("preloads HT_File_CS");
}

#[test]
fn a_further_language_uses_english_files_unless_its_pair_is_listed() {
    let boot = |game: Game| loads(&game.install(), "--language brazilian").join(" ");
    assert!(boot(Game::whole()).contains(" F00_FrontEnd "));
    let pair = Game::whole()
        .change("Items", |_| Edb::new(0x01FF_FFDC))
        .change("Menu", |_| Edb::new(0x01FF_FFDD));
    assert!(boot(pair).contains("01FFFFDD"));
}

#[test]
fn scripts_that_overlap_are_refused() {
    let commands = vec![shows(IO, VASE); 400];
    let edb = Edb::new(LEVEL).script(MAIN, &commands);
    let mut bytes = (1..200).fold(edb, |edb, number| edb.script(MAIN + number, &[])).bytes();
    // The list of scripts follows the header and one section. Each now starts a command later.
    let address = |number: usize| 4 * (56 + 4 * number + 2);
    let first = u32::from_le_bytes(bytes[address(0)..][..4].try_into().unwrap());
    let step = 4 * commands[0].len();
    for number in 1..200 {
        let start = first + u32::try_from(number * step).unwrap();
        bytes[address(number)..][..4].copy_from_slice(&start.to_le_bytes());
    }
    let folder = Folder::empty().file("a.edb", bytes);
    folder.run("check a.edb").expect(1).says("its objects overlap");
    folder.run("show a.edb").says("its objects overlap");
}

#[test]
fn a_broken_script_is_named_and_the_next_is_still_checked() {
    let scripts = |edb: Edb| {
        edb.script(MAIN, &[vec![Field::Start(7, 2, 0)]]).script(LEGAL, &[shows(IO, VASE + 1)])
    };
    let game = Game::whole().change("CS", scripts).install();
    game.run("check").expect(1).says("HT_Script_Bootup_MainScript").says("missing-object");
}

#[test]
fn a_levels_text_section_must_exist_in_some_language() {
    let with = |section| {
        let text = |mut edb: Edb| {
            edb.sections[1] = section;
            edb
        };
        Game::whole().change("Text", text).install().findings("check")
    };
    assert_eq!(with(0x0801_000B), ["warning missing-object _bin_PC/LevelData.edb"]);
    assert_eq!(with(0x080D_000A), crate::support::NOTHING);
}
