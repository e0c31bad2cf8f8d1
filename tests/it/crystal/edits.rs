//! Putting modules into levels, and files into bigfiles.

use std::fs::File;

use super::support::{
    Index, Member, PART_SIZE, Platform, Section, bigfile, cdrm, drm, level_drm, level_sections,
    noise, older_level, pe_stub,
};
use crate::support::{Folder, NOTHING, items};

#[test]
fn a_module_goes_into_a_level_and_every_other_byte_stays() {
    let (old, new) = (pe_stub(100), pe_stub(4001));
    for platform in [Platform::Little, Platform::Swapped, Platform::Big] {
        let level =
            |module: Option<&[u8]>| drm(&level_sections("pu10", 1, module, platform), platform);
        let folder = Folder::empty()
            .file("a.drm", level(None))
            .file("old.bin", &old)
            .file("0.general", &new);
        folder.ok("add a.drm old.bin --force").says("added pu10.dll");
        assert_eq!(folder.read("a.drm"), level(Some(&old)));
        folder.ok("add a.drm 0.general --force").says("replaced pu10.dll");
        assert_eq!(folder.read("a.drm"), level(Some(&new)));
    }
}

#[test]
fn putting_back_what_was_extracted_changes_nothing() {
    let plain = level_drm("pu10", 1, Some(&pe_stub(100)));
    for bytes in [cdrm(&plain, 200, false), older_level(true, Some(&pe_stub(3))), plain] {
        let folder = Folder::empty().file("a.drm", &bytes);
        folder.ok("extract a.drm -o out");
        folder.ok("add a.drm out");
        assert_eq!(folder.read("a.drm"), bytes);
    }
}

#[test]
fn a_wrapped_or_older_level_keeps_its_form() {
    let module = pe_stub(300_000);
    for is_wii in [false, true] {
        let folder = Folder::empty()
            .file("a.drm", cdrm(&level_drm("pu10", 1, None), 200, is_wii))
            .file("new.dll", &module);
        folder.ok("add a.drm new.dll --force");
        assert_eq!(&folder.read("a.drm")[..4], if is_wii { b"MRDC" } else { b"CDRM" });
        assert_eq!(folder.ok("cat a.drm pu10.dll").bytes, module);
    }
    let folder = Folder::empty()
        .file("a.drm", older_level(false, Some(&pe_stub(1))))
        .file("new.dll", &module);
    folder.ok("add a.drm new.dll --force");
    assert_eq!(folder.read("a.drm"), older_level(false, Some(&module)));
}

#[test]
fn what_cannot_be_done_is_refused_and_changes_nothing() {
    let level = level_drm("pu10", 1, None);
    let folder = Folder::empty()
        .file("a.drm", &level)
        .file("cut.drm", &level[..level.len() - 1])
        .file("object.drm", drm(&[Section::of(b"object")], Platform::Little))
        .file("older.drm", older_level(true, None))
        .file("bigfile.000", bigfile(&[("pc-w/pu10.drm", &level[..]), ("a.txt", b"text")]))
        .file("notes.txt", "MZ is not enough")
        .file("0.general", "too short")
        .file("a.dll", pe_stub(1))
        .file("b.dll", pe_stub(2));
    let contents = || folder.list(".").iter().map(|file| folder.read(file)).collect::<Vec<_>>();
    let before = contents();
    for (command, cause) in [
        ("add a.drm notes.txt", "no PE or ELF header"),
        ("add a.drm a.dll b.dll --force", "second event module"),
        ("add a.drm 0.general --force", "has a relocation for offset 120"),
        ("add cut.drm a.dll --force", "cut short"),
        ("add object.drm a.dll --force", "not a level"),
        ("add older.drm a.dll --force", "not known"),
        ("add absent.drm a.dll --force", "absent.drm"),
        ("add bigfile.000/pc-w/pu11.drm a.dll --force", "not found"),
        ("add bigfile.000/a.txt a.dll --force", "no DRM"),
        ("rm bigfile.000 a.txt", "only by `add`"),
        ("repair a.drm --force", "only by `add`"),
        ("pack . -o new.drm", "not packed"),
    ] {
        folder.run(command).expect(2).says(cause);
    }
    assert!(contents() == before);
}

#[test]
fn a_module_goes_into_a_level_inside_a_bigfile() {
    for index in [Index::Little, Index::Big, Index::Defiance] {
        let members = [
            Member::new("pc-w/pu10.drm", level_drm("pu10", 1, None)).compressed(),
            Member::new("a", "a"),
            Member::new("b", "b"),
        ];
        let folder = Folder::empty().bigfile(&members, index).file("new.dll", pe_stub(9000));
        folder.ok("add BIGFILE.000/pc-w/PU10.drm new.dll --force").says("added pu10.dll");
        assert_eq!(
            folder.ok("cat bigfile.000/pc-w/pu10.drm").bytes,
            level_drm("pu10", 1, Some(&pe_stub(9000)))
        );
        assert_eq!(folder.json("show bigfile.000")["compressed"], 1);
        assert_eq!(
            [folder.ok("cat bigfile.000 a").bytes, folder.ok("cat bigfile.000 b").bytes],
            [b"a", b"b"]
        );
    }
}

#[test]
fn a_member_that_fits_its_old_room_stays_there() {
    let with = |module| {
        bigfile(&[
            ("pc-w/pu10.drm", level_drm("pu10", 1, Some(&pe_stub(module)))),
            ("d", noise(2048)),
        ])
    };
    let padded = |mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(2048), 0);
        bytes
    };
    let folder =
        Folder::empty().file("bigfile.000", padded(with(500))).file("new.dll", pe_stub(20));
    folder.ok("add bigfile.000/pc-w/pu10.drm new.dll --force");
    assert!(folder.read("bigfile.000") == padded(with(20)));
}

#[test]
fn an_index_that_grows_moves_the_members_in_its_way() {
    let names: Vec<String> = (0..102).map(|number| format!("old{number}")).collect();
    let members: Vec<Member> = names.iter().map(|name| Member::new(name, name)).collect();
    let folder = Folder::empty()
        .bigfile(&members, Index::Descending)
        .file("new/sub/a.txt", "new")
        .file("list", names.join("\n"));
    assert_eq!(folder.findings("check bigfile.000"), ["error unsorted-hashes bigfile.000"]);
    folder.ok("add bigfile.000/pc-w new").says(r"added pc-w\sub\a.txt; sorted the index");
    assert_eq!(folder.findings("check bigfile.000"), NOTHING);
    assert_eq!(folder.ok("cat bigfile.000/pc-w/sub/a.txt").bytes, b"new");
    folder.ok("extract bigfile.000 -o out --names list");
    assert!(names.iter().all(|name| folder.read(&format!("out/{name}")) == name.as_bytes()));
}

#[test]
fn a_copy_is_replaced_for_one_language_only() {
    let members = [Member::new("a", "fr").mask(2), Member::new("a", "all")];
    let folder = Folder::empty()
        .bigfile(&members, Index::Little)
        .file("tra.exe", "")
        .file("in/a", "new")
        .file("in/a@00000004", "de");
    folder.ok("add bigfile.000 in");
    let copies =
        ["a", "a@0x2", "a@0x4"].map(|name| folder.ok(&format!("cat bigfile.000 {name}")).text());
    assert_eq!(copies, ["new", "fr", "de"]);
    folder.ok("why a --language german").says("the game gets this copy; it is for german");
}

#[test]
fn a_full_part_is_never_crossed_and_the_old_index_stays_true() {
    let members = [
        Member::new("a", "first"),
        Member::new("b", "second").part(1),
        Member::new("c", "third").part(2),
    ];
    let folder = Folder::empty()
        .bigfile(&members, Index::Little)
        .file("in/b", noise(3000))
        .file("in/d", noise(2000));
    for (part, size) in [("bigfile.000", PART_SIZE), ("bigfile.002", PART_SIZE - 4096)] {
        File::options().write(true).open(folder.path(part)).unwrap().set_len(size).unwrap();
    }
    std::fs::hard_link(folder.path("bigfile.000"), folder.path("before")).unwrap();
    folder.ok("add bigfile.000 in");
    assert_eq!(folder.read("bigfile.001"), b"second");
    assert_eq!(folder.path("bigfile.003").metadata().unwrap().len(), 4096);
    assert_eq!(
        [folder.ok("cat bigfile.000 b").bytes, folder.ok("cat bigfile.000 d").bytes],
        [noise(3000), noise(2000)]
    );
    assert_eq!(folder.findings("check bigfile.000"), NOTHING);

    // As a kill before the last step would leave it.
    std::fs::rename(folder.path("before"), folder.path("bigfile.000")).unwrap();
    assert_eq!(
        ["a", "b", "c"].map(|name| folder.ok(&format!("cat bigfile.000 {name}")).text()),
        ["first", "second", "third"]
    );
}

#[test]
fn a_set_that_lacks_a_part_is_not_changed() {
    let folder = Folder::empty()
        .bigfile(&[Member::new("a", "a").part(1)], Index::Little)
        .without("bigfile.001")
        .file("b", "b");
    folder.run("add bigfile.000 b").expect(2).says("bigfile.001, which is missing");
}

#[test]
fn a_folder_packs_as_another_writer_would_and_extracts_back() {
    let level = level_drm("pu10", 1, None);
    let folder = Folder::empty()
        .file("in/PC-W/pu10.drm", &level)
        .file("in/empty", "")
        .file("in/a@00000002", "fr")
        .file("in/a", "all")
        .file("in/0000ABCD", "by id");
    folder.ok("pack in -o bigfile.000").says("Packed 5 files");
    folder.run("pack in -o bigfile.000").expect(2).says("already exists");
    let listing = folder.json("ls bigfile.000");
    assert!(items(&listing["members"]).map(|member| member["id"].as_str()).is_sorted());
    assert_eq!(folder.ok("cat bigfile.000 0xABCD").bytes, b"by id");
    assert_eq!(folder.ok("cat bigfile.000 a").bytes, b"all");
    folder.ok("extract bigfile.000 -o out");
    assert_eq!(folder.read("out/pc-w/pu10.drm"), level);
    folder.ok("pack out -o again.big --profile legend");
    assert_eq!(folder.members("again.big"), folder.members("bigfile.000"));

    let folder = Folder::empty().file("in/a", noise(2048));
    folder.ok("pack in -o bigfile.dat");
    folder.ok("add bigfile2.000 in");
    assert!(
        [folder.read("bigfile.dat"), folder.read("bigfile2.000")]
            .iter()
            .all(|bytes| *bytes == bigfile(&[("a", noise(2048))]))
    );
}
