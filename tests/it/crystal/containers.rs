//! Reading bigfiles and DRMs.

use callsheet::archive::crystal::{DrmArchive, Intro};
use callsheet::archive::{Archive, Blob};
use callsheet::formats::Id;
use callsheet::formats::crystal::hash;
use serde_json::json;

use super::modules::idle_module;
use super::support::{
    Index, Member, Platform, Section, bigfile, bigfile_parts, cdrm, drm, level_drm, level_sections,
    name_hash, noise, older_level, pe_stub, put,
};
use crate::support::{Folder, Mix, NOTHING};

fn open(bytes: Vec<u8>) -> DrmArchive {
    let bytes = Blob::from(bytes);
    assert!(DrmArchive::is_one(&bytes));
    DrmArchive::open("file.drm".into(), &bytes).unwrap()
}

#[test]
fn names_hash_to_their_published_ids() {
    assert_eq!(hash::crc("123456789"), Id(0xFC89_1918));
    assert_eq!(hash::crc(r"ps2ukenglish\vorador_ruin1a.smf"), Id(0x0002_EAA1));
    assert_eq!(hash::crc("PC-W/pu10.DRM"), Id(0xA2ED_29B0));
    assert_eq!(hash::soul_reaver(r"kain2\area\add\bin\add1.pcm"), Id(0x998E_1D20));
    assert_eq!(hash::soul_reaver(r"kain2\area\add\bin\add1.crm"), Id(0x998E_1D21));
}

#[test]
fn a_level_is_read_on_every_platform_and_in_every_wrapper() {
    for platform in [Platform::Little, Platform::Swapped, Platform::Big] {
        let plain = drm(&level_sections("pu10", 42, Some(b"any bytes"), platform), platform);
        for bytes in
            [cdrm(&plain, 100, false), cdrm(&plain, 100, true), cdrm(&plain, 1 << 17, true), plain]
        {
            let archive = open(bytes);
            let level = archive.level().unwrap();
            assert_eq!((level.name.as_str(), level.unit, level.version), ("pu10", 42, 0x04C2_04BB));
            assert_eq!(
                level.intros,
                [
                    Intro { id: 101, position: [1.0, 2.0, 3.0] },
                    Intro { id: 102, position: [4.0, 5.0, 6.0] }
                ]
            );
            assert_eq!(level.signals, [5, 6]);
            assert_eq!(
                archive.contents(archive.module().unwrap()).unwrap().to_bytes().unwrap(),
                "any bytes"
            );
        }
    }
}

#[test]
fn a_pointer_is_null_only_without_a_relocation() {
    let mut sections = level_sections("pu10", 1, None, Platform::Little);
    put(&mut sections[0].data, 0x9C, 16);
    sections.push(Section::of(&pe_stub(0)));
    assert_eq!(open(drm(&sections, Platform::Little)).module(), None);
    assert!(open(drm(&[Section::of(b"an object")], Platform::Little)).level().is_none());
}

#[test]
fn the_module_of_an_older_level_is_found_by_its_header() {
    for (is_defiance, version) in [(false, 0x04C2_041D), (true, 0x04C2_046E)] {
        let archive = open(older_level(is_defiance, Some(&pe_stub(9))));
        assert_eq!((archive.level().unwrap().version, archive.module()), (version, Some(2)));
        assert_eq!(archive.path(2), Some("file.dll"));
        assert_eq!(open(older_level(is_defiance, None)).module(), None);
    }
}

#[test]
fn a_drm_lists_and_shows_its_sections() {
    let folder = Folder::empty()
        .file("a.drm", level_drm("pu10", 42, Some(&idle_module())))
        .file("renamed", level_drm("gr1", 1, Some(b"\x7fELF")))
        .file("unsafe.drm", level_drm("../x", 1, Some(&pe_stub(5))));
    assert_eq!(folder.members("a.drm"), ["0.general", "1.general", "2.texture", "pu10.dll"]);
    assert_eq!(folder.members("renamed")[3], "gr1.elf");
    assert_eq!(folder.members("unsafe.drm")[3], "module.dll");
    assert_eq!(folder.ok("cat a.drm PU10.DLL").bytes, idle_module());
    folder.ok("extract a.drm -o out");
    assert_eq!(folder.read("out/2.texture"), b"pixels!");

    let shown = folder.ok("show a.drm --json").json();
    assert_eq!((&shown["level"]["name"], &shown["module"]), (&json!("pu10"), &json!("pu10.dll")));
    assert_eq!(shown["level"]["intros"][1], json!({ "id": 102, "position": [4.0, 5.0, 6.0] }));
    assert_eq!(
        (&shown["sections"][2]["type"], &shown["sections"][2]["id"]),
        (&json!(5), &json!(77))
    );
    folder.ok("show a.drm").says("unit: 42");
}

#[test]
fn a_path_leads_through_every_kind_of_bigfile_into_a_level() {
    let level = level_drm("pu10", 1, Some(&idle_module()));
    for index in [Index::Little, Index::Big, Index::Defiance] {
        let members = [
            Member::new("pc-w/pu10.drm", &level).compressed(),
            Member::new("pc-w/gr1.drm", cdrm(&level_drm("gr1", 2, None), 300, false)),
            Member::new(r"\odd.txt", "odd"),
        ];
        let folder = Folder::empty().file("any.name", bigfile_parts(&members, index).remove(0));
        assert_eq!(folder.ok("cat any.name/pc-w/pu10.drm").bytes, level);
        assert_eq!(folder.ok(r"cat ANY.NAME\PC-W\Pu10.drm\pu10.dll").bytes, idle_module());
        assert_eq!(folder.ok("cat any.name 0xA2ED29B0").bytes, level);
        assert_eq!(folder.ok("cat any.name odd.txt").bytes, b"odd");
        assert_eq!(folder.members("any.name/pc-w/gr1.drm").len(), 3);
        assert_eq!(folder.json("show any.name/pc-w/gr1.drm")["wrapped"], true);
        assert_eq!(folder.json("show any.name")["compressed"], 1);
        assert_eq!(folder.findings("check any.name"), NOTHING);
        folder.run("cat any.name/pc-w/none.drm").expect(1).says("pc-w/none.drm: not found");
    }
}

#[test]
fn members_are_named_by_lists_and_by_their_own_unit_names() {
    let members = [
        Member::new("pc-w/pu10.drm", level_drm("pu10", 1, None)).compressed(),
        Member::new("pc-w/copy.drm", level_drm("other", 1, None)),
        Member::new("pc-w/sub/notes.txt", "notes"),
        Member::new("../escape.txt", "out"),
    ];
    let folder = Folder::empty()
        .bigfile(&members, Index::Little)
        .file("list.txt", "PC-W/sub/notes.txt\r\n..\\escape.txt\nwrong.txt");
    let [copy, escape] =
        ["pc-w/copy.drm", "../escape.txt"].map(|name| Id(name_hash(name)).to_string());
    assert_eq!(
        folder.members("bigfile.000 --names list.txt"),
        [r"..\escape.txt", &copy, r"pc-w\pu10.drm", r"pc-w\sub\notes.txt"]
    );
    folder.ok("extract bigfile.000 -o out --names list.txt");
    assert_eq!(folder.read("out/pc-w/sub/notes.txt"), b"notes");
    assert_eq!(folder.read(&format!("out/{escape}")), b"out");
    folder.ok("extract bigfile.000 pc-w/*.drm -o levels");
    assert_eq!(folder.list("levels/pc-w"), ["pu10.drm"]);
}

#[test]
fn a_list_may_give_the_ids_of_soul_reaver_2() {
    let member = Member { hash: 0x1234_5670, ..Member::new("", "data") };
    let folder = Folder::empty()
        .file("bigfile.dat", bigfile_parts(&[member], Index::Defiance).remove(0))
        .file("ids.txt", "12345670\tpcenglish\\a.drm");
    assert_eq!(folder.members("bigfile.dat --names ids.txt"), [r"pcenglish\a.drm"]);
    assert_eq!(folder.ok("cat bigfile.dat/pcenglish/a.drm --names ids.txt").bytes, b"data");
}

#[test]
fn every_language_has_its_own_copy() {
    let copy = |text: &str, mask| Member::new("locals.bin", text).mask(mask);
    let folder = Folder::empty()
        .bigfile(&[copy("fr", 2), copy("en", 0x101), copy("de", 4), copy("de2", 4)], Index::Little);
    assert_eq!(folder.ok("cat bigfile.000 locals.bin").bytes, b"en");
    assert_eq!(folder.ok("cat bigfile.000 locals.bin@0x2").says("other languages").bytes, b"fr");
    folder.ok("ls bigfile.000").says("mask 00000004  (not for English)");
    folder.ok("extract bigfile.000 locals.bin -o out");
    let twin = format!("{}~3", Id(name_hash("locals.bin")));
    let files = [twin.as_str(), "locals.bin", "locals.bin@00000002", "locals.bin@00000004"];
    assert_eq!(
        files.map(|file| String::from_utf8(folder.read(&format!("out/{file}"))).unwrap()),
        ["de2", "en", "fr", "de"]
    );
}

#[test]
fn a_split_set_is_read_from_its_parts() {
    let members = [
        Member::new("a", "first"),
        Member::new("b", "second").part(1),
        Member::new("c", noise(5000)).part(30).compressed(),
    ];
    let folder = Folder::empty().bigfile(&members, Index::Little);
    std::fs::rename(folder.path("bigfile.001"), folder.path("BIGFILE.001")).unwrap();
    assert_eq!(folder.ok("cat bigfile.000 b").bytes, b"second");
    assert_eq!(folder.ok("cat bigfile.000 c").bytes, noise(5000));

    let folder = folder.without("BIGFILE.001");
    folder.run("cat bigfile.000 b").expect(1).says("bigfile.001, which is missing");
    assert_eq!(folder.findings("check bigfile.000"), ["error missing-part bigfile.001"]);
    folder.run("extract bigfile.000 -o out").expect(1).says("Extracted 2 files");
}

#[test]
fn another_part_size_is_told_from_the_first_part() {
    let whole = bigfile(&[("a", noise(2048)), ("b", noise(2047))]);
    let folder =
        Folder::empty().file("bigfile.000", &whole[..4096]).file("bigfile.001", &whole[4096..]);
    assert_eq!(folder.json("show bigfile.000")["part_size"], 4096);
    assert_eq!(
        [folder.ok("cat bigfile.000 a").bytes, folder.ok("cat bigfile.000 b").bytes],
        [noise(2048), noise(2047)]
    );
}

#[test]
fn a_damaged_member_is_found_by_check_and_hides_no_other() {
    let sound =
        bigfile_parts(&[Member::new("a", noise(900)).compressed()], Index::Little).remove(0);
    let damaged = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = sound.clone();
        change(&mut bytes);
        let folder = Folder::empty().file("bigfile.000", bytes);
        assert_eq!(folder.findings("check bigfile.000"), ["error damaged-member bigfile.000"]);
        folder
    };
    // Listing inflates nothing, so it cannot see this.
    let folder = damaged(&|bytes| bytes[2500] ^= 1);
    folder.ok("ls bigfile.000");
    folder.run("cat bigfile.000 a").expect(1).says("cannot be inflated");
    damaged(&|bytes| put(bytes, 8, 899))
        .run("cat bigfile.000 a")
        .says("should inflate to 899 bytes");
    damaged(&|bytes| put(bytes, 8, (1 << 30) + 1)).run("cat bigfile.000 a").says("1 GiB");
    damaged(&|bytes| bytes.truncate(2500)).run("ls bigfile.000").expect(1).says("(damaged)");

    let folder = Folder::empty().file("bigfile.000", &sound[..10]);
    assert_eq!(folder.findings("check bigfile.000"), ["error malformed-file bigfile.000"]);
    folder.run("ls bigfile.000").expect(2).says("an index of 1 members");
}

#[test]
fn check_finds_what_is_wrong_with_a_drm() {
    let changed = |change: &dyn Fn(&mut Vec<Section>)| {
        let mut sections = level_sections("pu10", 1, None, Platform::Little);
        change(&mut sections);
        drm(&sections, Platform::Little)
    };
    let sound = changed(&|_| ());
    let cases = [
        (
            changed(&|sections| sections[1].relocations.push((0, 9, 0))),
            "error bad-relocation",
            "section 9",
        ),
        (
            changed(&|sections| sections[2].relocations.push((0, 0, 4))),
            "error bad-relocation",
            "outside the section's 7 bytes",
        ),
        (
            changed(&|sections| put(&mut sections[0].data, 0x80, 5000)),
            "error bad-relocation",
            "offset 5000",
        ),
        (
            changed(&|sections| put(&mut sections[0].data, 0x74, 4)),
            "error malformed-file",
            "intros",
        ),
        (
            changed(&|sections| put(&mut sections[0].data, 0xA8, 0x04C2_04BA)),
            "warning unusual-level",
            "0x04C204BA",
        ),
        (sound[..sound.len() - 1].into(), "error malformed-file", "cut short in section 2"),
        (cdrm(&sound, 500, false)[..600].into(), "error malformed-file", "CDRM block"),
        ([&[19, 0, 0, 0], &sound[4..]].concat(), "error malformed-file", "starts with 19"),
    ];
    for (bytes, finding, words) in cases {
        let folder = Folder::empty()
            .file("a.drm", &bytes)
            .file("bigfile.000", bigfile(&[("a.drm", &bytes)]))
            .file("list", "a.drm");
        assert_eq!(folder.findings("check a.drm"), [format!("{finding} a.drm")]);
        assert_eq!(
            folder.findings("check bigfile.000 --names list"),
            [format!("{finding} bigfile.000/a.drm")]
        );
        folder.run("check a.drm").says(words);
    }
}

#[test]
fn the_bytes_decide_the_format_before_the_name_does() {
    let fourteen: Vec<Member> =
        (1..=14).map(|hash| Member { hash, ..Member::new("", "x") }).collect();
    let folder = Folder::empty()
        .mix("bigfile.dat", &Mix::of(&["a.shp"]))
        .mix("a.drm", &Mix::of(&["a.shp"]).with("level.drm", level_drm("pu10", 1, Some(b"module"))))
        .file("big.mix", bigfile(&[("a", "a")]))
        .file("fourteen.drm", bigfile_parts(&fourteen, Index::Little).remove(0));
    let formats = ["bigfile.dat", "a.drm", "big.mix", "fourteen.drm"]
        .map(|file| folder.json(&format!("ls {file}"))["format"].clone());
    assert_eq!(formats, ["MIX", "MIX", "bigfile", "bigfile"]);
    assert_eq!(folder.ok("cat a.drm/level.drm/pu10.dll").bytes, b"module");
}
