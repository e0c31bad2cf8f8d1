//! `pack`, `ls`, `cat` and `extract`.

use serde_json::json;

use crate::support::{Folder, Mix, id, items};

const FILES: [(&str, &str); 4] =
    [("Rules.ini", "[General]"), ("a.shp", "a shape"), ("b.shp", "another"), ("empty.txt", "")];

fn sources() -> Folder {
    FILES
        .iter()
        .fold(Folder::empty(), |folder, (name, bytes)| folder.file(&format!("in/{name}"), bytes))
}

#[test]
fn every_kind_packs_and_reads_back_here_and_in_cnc_formats() {
    let kinds = [
        ("--profile td", "old", "classic"),
        ("--profile ra", "new", "classic"),
        ("--profile ra --encrypt --digest", "new", "classic"),
        ("--digest", "new", "crc"),
        ("--encrypt", "new", "crc"),
        ("--profile yr", "new", "crc"),
    ];
    for (options, header, hash) in kinds {
        let folder = sources();
        folder.ok(&format!("pack in -o A.MIX {options}"));
        let listing = folder.json("ls A.MIX");
        let traits =
            json!([listing["header"], listing["hash"], listing["encrypted"], listing["digest"]]);
        assert_eq!(
            traits,
            json!([header, hash, options.contains("encrypt"), options.contains("digest")])
        );
        folder.ok("check A.MIX").says("No findings");
        folder.ok("extract A.MIX -o out");
        assert_eq!(
            folder.list("out"),
            ["Rules.ini", "a.shp", "b.shp", "empty.txt", "local mix database.dat"]
        );

        let bytes = folder.read("A.MIX");
        let peer = cnc_formats::mix::MixArchive::parse(&bytes).unwrap();
        for (name, contents) in FILES {
            let by_crc =
                || peer.get_by_crc(cnc_formats::mix::MixCrc::from_raw(id(name).cast_unsigned()));
            assert_eq!(
                if hash == "classic" { peer.get(name) } else { by_crc() },
                Some(contents.as_bytes())
            );
            assert_eq!(folder.read(&format!("out/{name}")), contents.as_bytes());
            assert_eq!(folder.ok(&format!("cat a.mix {}", name.to_uppercase())).text(), contents);
        }
    }
}

#[test]
fn packing_writes_the_documented_layout() {
    let folder = sources();
    folder.ok("pack in -o A.MIX --digest --no-names");
    assert_eq!(
        folder.read("A.MIX"),
        FILES
            .iter()
            .fold(Mix::default(), |mix, (name, bytes)| mix.with(name, bytes))
            .digest(true)
            .bytes()
    );
}

#[test]
fn packing_depends_only_on_names_and_contents() {
    let scattered = FILES
        .iter()
        .rev()
        .zip(["x/y", "x", "z", "."])
        .fold(Folder::empty(), |folder, ((name, bytes), place)| {
            folder.file(&format!("in/{place}/{name}"), bytes)
        });
    let (flat, scattered) = (sources(), scattered.file("in/.git/config", ""));
    flat.ok("pack in -o A.MIX --encrypt");
    scattered.ok("pack in -o in/A.MIX --encrypt").says("left out as hidden");
    scattered.ok("pack in -o in/A.MIX --encrypt --force");
    assert_eq!(flat.read("A.MIX"), scattered.read("in/A.MIX"));
}

#[test]
fn extracting_and_packing_again_keeps_every_id_and_the_hash() {
    let folder = sources().file("in/0xDEADBEEF", "nameless").file("in/cafebabe.bin", "named");
    folder.ok("pack in -o A.MIX --profile ra").says("1 by id");
    folder.ok("extract A.MIX -o out");
    assert_eq!(folder.read("out/DEADBEEF"), b"nameless");
    folder.ok("pack out -o B.MIX");
    assert_eq!(folder.read("A.MIX"), folder.read("B.MIX"));
}

#[test]
fn an_empty_folder_packs_to_an_archive_that_the_game_can_mount() {
    let folder = Folder::empty();
    std::fs::create_dir(folder.path("in")).unwrap();
    folder.ok("pack in -o A.MIX --no-names --profile td");
    assert_eq!(folder.read("A.MIX"), [0; 10]);
    folder
        .run("pack in -o B.MIX --digest --profile td")
        .expect(2)
        .says("reads only the old header");
}

#[test]
fn members_are_selected_by_name_id_or_glob() {
    let folder = sources();
    folder.ok("pack in -o A.MIX");
    folder.ok(&format!("extract A.MIX RULES.INI 0x{:08x} -o one", id("empty.txt")));
    assert_eq!(folder.list("one"), ["Rules.ini", "empty.txt"]);
    folder.run("extract A.MIX *.SHP none.* -o two").expect(1).says("member none.*: not found");
    assert_eq!(folder.list("two"), ["a.shp", "b.shp"]);
    folder.run("cat A.MIX c.shp").expect(1).says("A.MIX, member c.shp: not found");
}

#[test]
fn names_come_from_databases_and_lists_and_tell_the_hash() {
    let global = b"\0\0\0\0\x01\0\0\0a.shp\0a shape\0\0\0\0\0\0\0\0\0";
    let folder = sources()
        .file("list.txt", "\u{feff}\r\n b.shp \r\n")
        .file("names/global mix database.dat", global);
    folder.ok("pack in -o A.MIX --no-names --profile ra");
    let listed = |arguments: &str| {
        let listing = folder.json(&format!("ls {arguments}"));
        (
            listing["hash"].clone(),
            items(&listing["members"])
                .filter_map(|member| member["name"].as_str())
                .collect::<String>(),
        )
    };
    assert_eq!(listed("A.MIX"), (json!(null), String::new()));
    assert_eq!(listed("A.MIX --names list.txt"), (json!("classic"), "b.shp".into()));
    assert_eq!(listed("A.MIX --names list.txt --profile ts"), (json!("crc"), String::new()));
    assert_eq!(folder.ok("cat A.MIX a.shp").text(), "a shape");
    std::fs::rename(folder.path("A.MIX"), folder.path("names/A.MIX")).unwrap();
    assert_eq!(listed("names/A.MIX"), (json!("classic"), "a.shp".into()));
}

#[test]
fn a_path_leads_into_archives_from_the_game_folder() {
    let outer = Mix::default().with("local.mix", Mix::of(&["a.ini"]).bytes());
    let folder = Folder::empty().mix("game/MIX/TibSun.MIX", &outer);
    assert_eq!(folder.ok("cat --game game mix\\tibsun.mix\\LOCAL.MIX a.ini").text(), "a.ini");
    folder.ok("cat game/MIX/TibSun.MIX/local.mix a.ini -o a.ini");
    assert_eq!(folder.read("a.ini"), b"a.ini");
    folder.run("ls game/MIX/TibSun.MIX/other.mix").expect(2).says("member other.mix: not found");
}

#[test]
fn a_protected_archive_gives_up_every_member_and_its_names() {
    let protected = Mix::named(&["a.shp", "b.shp"])
        .entry("local mix database.dat", |entry| *entry = [entry[0], 77_777, 5]);
    let mut bytes = Mix { data_size: Some(1), ..protected }.bytes();
    bytes[3] = 0xAB;
    let folder = Folder::empty().file("A.MIX", bytes);
    folder
        .run("extract A.MIX -o out")
        .expect(1)
        .says("A.MIX, member local mix database.dat, offset ");
    assert_eq!(folder.list("out"), ["a.shp", "b.shp"]);
    folder
        .ok("repair A.MIX -o B.MIX")
        .says("restored the name database")
        .says("corrected the data size");
    folder.ok("check B.MIX").says("No findings");
    folder.ok("ls B.MIX").says("b.shp");
}

#[test]
fn unreachable_and_repeated_members_are_listed_and_extracted() {
    let folder = Folder::empty()
        .mix("A.MIX", &Mix::of(&["a", "b", "c"]).reversed())
        .mix("B.MIX", &Mix::of(&["a"]).with("a", "second"));
    let listing = folder.json("ls A.MIX");
    assert_eq!(
        items(&listing["members"]).map(|member| member["reachable"] == true).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert_eq!(
        folder
            .ok(&format!("cat A.MIX 0x{}", listing["members"][0]["id"].as_str().unwrap()))
            .says("the game cannot find")
            .bytes
            .len(),
        1
    );
    folder.ok("extract B.MIX a -o out");
    assert_eq!(
        [folder.read("out/a"), folder.read(&format!("out/{:08X}~0", id("a")))],
        [&b"second"[..], b"a"]
    );
    folder.ok("pack out -o C.MIX").says("Packed 1 file").says("left out");
}

#[test]
fn lost_data_is_never_status_zero() {
    let whole = Mix::of(&["a.shp", "b.shp"]).naming(&[]).bytes();
    let cut = Mix::of(&["a.shp", "b.shp"]).bytes();
    let folder = Folder::empty()
        .file("cut.mix", &cut[..cut.len() - 2])
        .file("short.mix", &whole[..20])
        .file("names", "a.shp\nb.shp");
    let folder = folder.mix("changed.mix", &Mix::of(&["a.shp"]).digest(false));
    folder.run("ls cut.mix").expect(1);
    assert!(
        folder
            .run("cat cut.mix b.shp")
            .expect(1)
            .says("cut.mix, member b.shp, offset ")
            .bytes
            .is_empty()
    );
    folder.run("extract cut.mix -o out --names names --partial").expect(1);
    assert_eq!(
        (folder.list("out"), folder.read("out/b.shp.partial")),
        (vec!["a.shp".into(), "b.shp.partial".into()], b"b.s".into())
    );
    folder
        .run("extract short.mix -o none")
        .expect(2)
        .says("short.mix, offset 20: the index is truncated");
    folder.run("extract changed.mix -o doubtful").expect(1).says("digest does not match");
}
