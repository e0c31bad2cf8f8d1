//! Real files, which cannot be shipped. `CALLSHEET_CORPUS` names their folder.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use callsheet::archive::mix::MixArchive;
use callsheet::archive::{Archive, Location, Opener};
use callsheet::formats::westwood::mix::KeyBlock;
use callsheet::formats::westwood::mix::database::Global;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Folder, items, run_in, text};

fn corpus(path: &str) -> PathBuf {
    let root = std::env::var_os("CALLSHEET_CORPUS").expect("CALLSHEET_CORPUS must name the corpus");
    Path::new(&root).join("mix").join(path)
}

fn names() -> String {
    corpus("names/global mix database.dat").to_str().unwrap().into()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        write!(text, "{byte:02x}").unwrap();
        text
    })
}

/// Each archive's name, with what an independent reader found in it.
fn expectations() -> Vec<(String, Value)> {
    let expected = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap();
        let json = std::fs::read(corpus(&format!("expected/{name}.json"))).unwrap();
        (name, serde_json::from_slice(&json).unwrap())
    };
    let all: Vec<_> = corpus("archives").read_dir().unwrap().flatten().map(expected).collect();
    assert_eq!(all.len(), 31);
    all
}

fn compare(path: &str, expected: &Value) {
    let ran = run_in(&corpus("archives"), &["ls", path, "--json", "--names", &names()]);
    if let Some(error) = expected["error"].as_str() {
        ran.expect(2).says(if error == "truncated index" { "LFS pointer" } else { "empty" });
        return;
    }
    let listing = ran.json();
    let hash = match text(&expected["hash"]) {
        "crc32" => json!("crc"),
        "unknown" => json!(null),
        other => json!(other),
    };
    assert_eq!(listing["hash"], hash, "{path}");

    let opener = Opener::default();
    let location = Location::find(&corpus("archives"), path.as_ref()).unwrap();
    let archive = opener.mix(&location).unwrap();
    compare_header(&archive, expected, &opener.file(&location).unwrap().to_bytes().unwrap());

    assert_eq!(items(&listing["members"]).count(), items(&expected["members"]).count(), "{path}");
    for (position, (ours, theirs)) in
        items(&listing["members"]).zip(items(&expected["members"])).enumerate()
    {
        let about = format!("{path} {}", theirs["id"]);
        for field in ["id", "size", "reachable"] {
            assert_eq!(ours[field], theirs[field], "{about}");
        }
        assert_eq!(archive.index().entries()[position].offset, theirs["offset"], "{about}");
        let lower = |member: &Value| member["name"].as_str().map(str::to_lowercase);
        assert_eq!(lower(ours), lower(theirs), "{about}");
        let sum = archive
            .contents(position)
            .ok()
            .map(|blob| hex(&Sha256::digest(blob.to_bytes().unwrap())));
        assert_eq!(json!(sum), theirs["sha256"], "{about}");
        if theirs["archive"].is_object() {
            compare(&format!("{path}/0x{}", text(&theirs["id"])), &theirs["archive"]);
        }
    }
}

fn compare_header(archive: &MixArchive, expected: &Value, bytes: &[u8]) {
    let (index, about) = (archive.index(), archive.source());
    let ours =
        json!([archive.size(), index.header().flags(), index.data_size(), index.data_start()]);
    assert_eq!(
        ours,
        json!(["file_size", "flags", "data_size", "data_start"].map(|field| &expected[field])),
        "{about}"
    );
    assert!(bytes.starts_with(&index.to_bytes()), "{about}");
    assert_eq!(
        json!(index.header().has_digest().then(|| archive.verify(&()).is_ok())),
        expected["digest_ok"],
        "{about}"
    );
    assert_eq!(
        json!(index.header().key().map(|block| hex(&block.key()))),
        expected["blowfish_key"],
        "{about}"
    );
    if let Some(block) = index
        .header()
        .key()
        .filter(|_| text(&expected["key_tail"]).bytes().all(|digit| digit == b'0'))
    {
        assert_eq!(&KeyBlock::seal(&block.key()), block, "{about}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_archive_agrees_with_an_independent_reader() {
    for (name, expected) in expectations() {
        compare(&name, &expected);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn check_finds_fault_with_exactly_the_damaged_archives() {
    for (name, expected) in expectations() {
        let is_fault = |quirk: &Value| {
            ["unreachable", "data-size", "overlaps", "out-of-file"]
                .iter()
                .any(|kind| text(quirk).starts_with(kind))
        };
        let is_damaged = expected["error"].is_string() || items(&expected["quirks"]).any(is_fault);
        let report = run_in(&corpus("archives"), &["check", &name, "--json"]).json();
        assert_eq!(items(&report["findings"]).count(), usize::from(is_damaged), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_whole_archive_survives_extracting_packing_and_editing() {
    for (name, expected) in expectations() {
        if expected["error"].is_string()
            || items(&expected["members"])
                .any(|member| member["sha256"].is_null() || member["offset"].as_i64() < Some(0))
        {
            continue;
        }
        let folder = Folder::empty()
            .file("A.MIX", std::fs::read(corpus("archives").join(&name)).unwrap())
            .file("new.txt", "new");
        let profile = if expected["hash"] == "classic" { "--profile ra" } else { "--profile ts" };
        run_in(folder.root(), &["extract", "A.MIX", "-o", "out", "--names", &names()]).expect(0);
        folder.ok(&format!("pack out -o B.MIX {profile}"));
        folder.ok(&format!("add A.MIX new.txt {profile}"));
        for archive in ["A.MIX", "B.MIX"] {
            let bytes = folder.read(archive);
            let peer = cnc_formats::mix::MixArchive::parse(&bytes).unwrap();
            for member in items(&expected["members"])
                .filter(|member| member["name"] != "local mix database.dat")
            {
                let id = cnc_formats::mix::MixCrc::from_raw(
                    u32::from_str_radix(text(&member["id"]), 16).unwrap(),
                );
                assert_eq!(
                    hex(&Sha256::digest(peer.get_by_crc(id).unwrap())),
                    member["sha256"],
                    "{name} {archive}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_global_database_reads_and_writes_back() {
    let bytes = std::fs::read(names()).unwrap();
    let database = Global::parse(&bytes).unwrap();
    assert_eq!(database.sections.each_ref().map(Vec::len), [2070, 2356, 5208, 14_386]);
    assert!(database.to_bytes() == bytes);
}

#[test]
#[ignore = "needs the corpus"]
fn the_real_game_folder_lacks_only_the_archives_that_were_left_out_of_it() {
    let ask = |arguments: &str| {
        run_in(&corpus("ts-game"), &arguments.split(' ').collect::<Vec<_>>()).json()
    };
    let paths = |arguments| {
        items(&ask(arguments)["findings"])
            .map(|finding| text(&finding["path"]).to_owned())
            .collect::<Vec<_>>()
    };
    let placeholder = "MIX/TibSun.MIX/maps01.mix";
    assert_eq!(
        paths("check --json"),
        ["CONQUER.MIX", "SOUNDS.MIX", "SPEECH01.MIX", "SPEECH02.MIX", placeholder]
    );
    assert_eq!(paths("check --json --mod-only"), [placeholder]);
    assert_eq!(ask("why mouse.shp --json")["source"], "MIX/Cache.mix");
    assert_eq!(ask("why rules.ini --json")["source"], "INI/Rules.ini");
    assert_eq!(ask("why sidebar.pal --json --side Nod")["source"], "MIX/Sidec02.mix");
    assert_eq!(
        ask("why score.vqa --json --side GDI --campaign --expansion 1")["source"],
        "MIX/E01SCD01.mix"
    );
}
