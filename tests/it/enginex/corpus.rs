//! Parts of two released mods. `CALLSHEET_CORPUS` names their folder.

use std::path::{Path, PathBuf};

use callsheet::formats::enginex::filelist::Filelist;
use serde_json::Value;

use crate::support::{Ran, items, run_in, text};

fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("CALLSHEET_CORPUS").expect("CALLSHEET_CORPUS must name the corpus"))
        .join("enginex")
        .join(path)
}

fn ask(arguments: &str) -> Ran {
    run_in(&corpus(""), &arguments.split(' ').collect::<Vec<_>>())
}

#[test]
#[ignore = "needs the corpus"]
fn the_real_lists_and_their_texts_are_written_again_exactly() {
    for folder in ["mod", "translation-mod"] {
        let bytes = std::fs::read(corpus(folder).join("BuildData/Filelist.bin")).unwrap();
        let list = Filelist::parse(&bytes).unwrap();
        assert!(list.to_bytes() == bytes);
        // Git has changed the line ends of one.
        let expected =
            std::fs::read_to_string(corpus(folder).join("BuildData/Filelist.txt")).unwrap();
        assert_eq!(list.to_text(), expected.replace("\r\n", "\n").replace('\n', "\r\n"));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn check_finds_the_three_faults_that_were_shipped_and_no_other_error() {
    let report = ask("check mod --mod-only --json").json();
    let serious: Vec<&Value> =
        items(&report["findings"]).filter(|finding| finding["severity"] != "note").collect();
    assert_eq!(
        serious.iter().map(|finding| text(&finding["code"])).collect::<Vec<_>>(),
        ["stale-entry", "missing-object", "absent-files", "wrong-preload"]
    );
    let facts = [
        (0, ["_hl_da2.edb", "32 bytes short"]),
        (1, ["0x04000128", "0x04000129"]),
        (3, ["0x010001E5", "0x0100028A"]),
    ];
    for (finding, parts) in facts {
        assert!(parts.iter().all(|part| text(&serious[finding]["message"]).contains(part)));
    }
    ask("check translation-mod --mod-only").expect(0).says("1 warning:");
    ask("check mod-source/hashcodes.h").says("hashcodes.h:5093").says("1 warning:");
}

#[test]
#[ignore = "needs the corpus"]
fn the_real_boot_chain_and_a_real_level_load() {
    ask("load --game mod")
        .expect(0)
        .says("frame 0: waits for HT_HudScriptButton_Memcard_StartupCheck")
        .says("frame 4: HT_ScriptEvents_HudScript_Jump");
    let load = ask("load --game mod --level _ak_du5 --labels hashcodes --json").json();
    let step = |file: &str| items(&load["steps"]).find(|step| step["file"] == file).unwrap();
    let base_size = u32::from_le_bytes(
        std::fs::read(corpus("mod/_ak_du5.edb")).unwrap()[0x18..0x1C].try_into().unwrap(),
    );
    assert_eq!(step("HT_File_Map_ak_du5")["bytes"], base_size);
    assert_eq!(
        [&step("HT_File_IO_aka_dng5")["action"], &step("HT_File_IO_ak_du5")["action"]],
        ["load", "panic-load"]
    );
}

#[test]
#[ignore = "needs the corpus"]
fn every_real_edb_and_header_decodes() {
    let files = ["mod", "single", "translation-mod"]
        .iter()
        .flat_map(|folder| corpus(folder).read_dir().unwrap().flatten());
    let edbs: Vec<_> = files
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "edb"))
        .collect();
    assert_eq!(edbs.len(), 20);
    for path in edbs {
        run_in(&corpus(""), &["show", path.to_str().unwrap()]).expect(0);
    }
    for (header, live) in [
        ("sphinx/albert/hashcodes.h", 13_507),
        ("enginex/albert/hashcode_subfile.h", 546),
        ("sphinx/sonix/sfx_defines.h", 1980),
    ] {
        assert_eq!(
            items(&ask(&format!("show hashcodes/{header} --json")).json()["defines"]).count(),
            live
        );
    }
    let columns = |file: &str| {
        items(&ask(&format!("show mod/{file} --json")).json()["sheets"][0]["columns"]).count()
    };
    assert_eq!([4 * columns("MonsterT.edb"), 4 * columns("OO_CharS.edb")], [156, 8]);
}
