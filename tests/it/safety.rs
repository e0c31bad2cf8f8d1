//! Nothing is lost, overwritten or written where it should not be.

use crate::support::{Folder, Mix, id};

#[test]
fn nothing_is_overwritten_without_force() {
    let folder = Folder::empty()
        .mix("A.MIX", &Mix::named(&["a", "b"]))
        .file("out/b", "mine")
        .file("B.MIX", "mine");
    for command in [
        "extract A.MIX -o out",
        "pack out -o b.mix",
        "cat A.MIX a -o B.MIX",
        "repair A.MIX -o B.MIX",
    ] {
        folder.run(command).expect(2).says("--force");
        assert_eq!(
            (folder.list("out").len(), folder.read("out/b"), folder.read("B.MIX")),
            (1, b"mine".into(), b"mine".into())
        );
    }
    folder.ok("extract A.MIX -o out --force");
    assert_eq!(folder.read("out/b"), b"b");
}

#[test]
fn no_name_leads_out_of_the_folder_and_each_packs_back() {
    let names = [
        "../up",
        "..\\up",
        "/root",
        "C:\\x",
        "a:stream",
        "sub/x",
        "CON",
        "nul.txt",
        "com1 .shp",
        "dot.",
        "..",
        ".hidden",
        "12345678",
        "\x1b[2J",
    ];
    let folder = Folder::empty().mix("deep/A.MIX", &Mix::named(&names));
    assert!(!folder.ok("ls deep/A.MIX").text().contains('\x1b'));
    folder.ok("extract deep/A.MIX -o deep/out");
    assert_eq!((folder.list("."), folder.list("deep").len()), (vec!["deep".into()], 2));
    folder.ok("pack deep/out -o B.MIX");
    for name in names {
        assert_eq!(folder.read(&format!("deep/out/{:08X}", id(name))), name.as_bytes());
        assert_eq!(folder.ok(&format!("cat B.MIX 0x{:08X}", id(name))).text(), name);
    }
}

#[test]
fn pack_refuses_before_writing() {
    let collision = Folder::empty().file("in/00-n248.aud", "").file("in/01-n228.aud", "");
    let twins = Folder::empty().file("in/x/a.shp", "").file("in/y/A.SHP", "");
    let foreign = Folder::empty().file("in/größe.shp", "");
    let many = (1..32_767).fold(Folder::empty().file("in/named", ""), |folder, number| {
        folder.file(&format!("in/{number:08X}"), "")
    });
    let large = Folder::empty().file("in/a.vqa", "");
    std::fs::File::create(large.path("in/a.vqa")).unwrap().set_len(1 << 31).unwrap();
    for (folder, reason) in [
        (&collision, "same id"),
        (&twins, "same id"),
        (&foreign, "ASCII"),
        (&many, "32,767"),
        (&large, "2 GiB"),
    ] {
        folder.run("pack in -o A.MIX --profile ra").expect(2).says(reason);
        assert_eq!(folder.list("."), ["in"]);
    }
    many.ok("pack in -o A.MIX --no-names");
}

#[test]
fn archives_nest_eight_deep_and_no_deeper() {
    let nest = |inner: Mix, _| Mix::default().with("n.mix", inner.bytes()).naming(&["n.mix"]);
    let folder = Folder::empty().mix("n.mix", &(0..8).fold(Mix::default(), nest));
    folder.ok(&format!("ls {}", ["n.mix"; 8].join("/")));
    folder.run(&format!("ls {}", ["n.mix"; 9].join("/"))).expect(2).says("more than 8 deep");
    folder.run("check n.mix").expect(1).says("more than 8 deep");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use crate::support::{Folder, Mix, PROGRAM};

    /// A cap on file size kills the program in mid-write; with the signal ignored, it is a full disk.
    #[test]
    fn a_kill_or_a_full_disk_leaves_the_old_file_whole() {
        let old = Mix::default().with("big", vec![1; 6 << 20]).with("a", "a").naming(&["big", "a"]);
        let folder = Folder::empty().mix("A.MIX", &old).file("in/b", vec![2; 6 << 20]);
        for command in
            ["pack in -o A.MIX --force", "add A.MIX in/b", "rm A.MIX a", "repair A.MIX --force"]
        {
            for (setup, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
                let script = format!("{setup} ulimit -c 0; ulimit -f 4000; exec \"$0\" {command}");
                let output = Command::new("sh")
                    .args(["-c", &script, PROGRAM])
                    .current_dir(folder.root())
                    .output()
                    .unwrap();
                assert_eq!(output.status.code(), status, "{script}");
                assert!(folder.read("A.MIX") == old.bytes(), "{script}");
            }
            // The second run has cleared away what the killed one left.
            assert_eq!(folder.list("."), ["A.MIX", "in"]);
        }
    }

    #[test]
    fn extract_never_writes_through_a_link() {
        let folder = Folder::empty()
            .mix("A.MIX", &Mix::named(&["a", "b"]))
            .file("victim", "mine")
            .file("out/x", "");
        symlink(folder.path("victim"), folder.path("out/a")).unwrap();
        symlink(folder.path("absent"), folder.path("out/b")).unwrap();
        folder.run("extract A.MIX -o out").expect(2);
        folder.ok("extract A.MIX -o out --force");
        assert_eq!((folder.read("victim"), folder.read("out/a")), (b"mine".into(), b"a".into()));
        assert!(!folder.path("absent").exists());
    }

    #[test]
    fn an_edit_keeps_permissions_and_links() {
        let folder = Folder::empty().mix("real/A.MIX", &Mix::named(&["a"]));
        std::fs::set_permissions(folder.path("real/A.MIX"), PermissionsExt::from_mode(0o640))
            .unwrap();
        symlink("real/A.MIX", folder.path("LINK.MIX")).unwrap();
        folder.ok("rm LINK.MIX a");
        folder.run("cat real/A.MIX a").expect(1);
        assert!(folder.path("LINK.MIX").is_symlink());
        assert_eq!(
            folder.path("real/A.MIX").metadata().unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn a_closed_pipe_ends_quietly_and_keeps_a_bad_status() {
        let folder =
            Folder::empty().mix("A.MIX", &Mix::default().with("a", vec![0; 1 << 20]).digest(false));
        for (arguments, status) in [(&["cat", "A.MIX", "a"][..], 0), (&["check", "A.MIX"], 1)] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let output = Command::new(PROGRAM)
                .args(arguments)
                .current_dir(folder.root())
                .stdout(writer)
                .output()
                .unwrap();
            assert_eq!((output.status.code(), output.stderr), (Some(status), Vec::new()));
        }
    }
}
