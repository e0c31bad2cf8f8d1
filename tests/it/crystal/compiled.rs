//! Modules that a real compiler has built.

use std::process::Command;

use serde_json::json;

use super::modules::export_offset;
use super::scripts::{lines, project};
use super::support::{bigfile, level_drm};
use crate::support::{Folder, items};

fn tool(folder: &Folder, line: &str) -> String {
    let mut words = line.split_whitespace();
    let output = Command::new(words.next().unwrap())
        .args(words)
        .current_dir(folder.root())
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

const CLANG: &str = "clang -w --target=i686-pc-windows-msvc -ffreestanding -fno-strict-aliasing -nostdlib -shared -fuse-ld=lld -Wl,/noentry,/filealign:4096";

fn agrees_with_the_processor(source: &str, options: &[&str]) {
    let folder =
        Folder::empty().file("test.c", source).file("module.h", include_str!("c/module.h"));
    tool(&folder, "gcc -w -m32 -no-pie -fno-pic -fno-strict-aliasing -DSTANDALONE test.c -o test");
    let expected = tool(&folder, folder.path("test").to_str().unwrap());
    assert!(expected.lines().count() > 2);
    for options in options {
        tool(&folder, &format!("{CLANG} {options} test.c -o test.dll"));
        let ran = folder.ok("play test.dll --frames 1 --json").text();
        let posted = ran
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
            .map(|own| format!("{} {}", own["arguments"][1], own["arguments"][2]));
        let wrong: Vec<_> =
            posted.zip(expected.lines()).filter(|(found, wanted)| found != wanted).collect();
        assert!(
            wrong.is_empty() && ran.lines().count() == expected.lines().count(),
            "with {options}, these lines differ: {wrong:?}"
        );
    }
}

#[test]
#[ignore = "needs clang, lld and gcc"]
fn each_instruction_gives_what_the_processor_gives() {
    // A frame has only so many steps.
    for part in ["integers", "x87", "sse"] {
        let source = include_str!("c/instructions.c")
            .replace("    integers();\n    x87();\n    sse();", &format!("{part}();"));
        let laps = if part == "integers" { "lap < 25;" } else { "lap < 100;" };
        agrees_with_the_processor(&source.replace("lap < 200;", laps), &["-O1"]);
    }
}

#[test]
#[ignore = "needs clang, lld and gcc"]
fn optimised_c_gives_what_it_does_on_the_processor() {
    let options = [
        "-O0",
        "-O1",
        "-O2",
        "-O3",
        "-Os",
        "-O0 -march=i386",
        "-O2 -march=i386",
        "-Os -march=i386",
        "-O2 -march=i686",
    ];
    agrees_with_the_processor(include_str!("c/idioms.c"), &options);
}

const LIFT: &str = "level pu10 unit 141
saved var raised at 2332: 0..9
var height: 0..99 = 3
proc lift(by: number, word: text) {
    when true { wait 10; height += by; FONT_Print \"%s %d\", word, height }
    when height > 10 { raised += 1; return }
}
trigger Raise = 5 { lift 4, \"up\" }
event Title { when unit_of(player) == 141 and height == 3 and raised == 0 { EVENT_DisplayString \"Peru\", 1; wait 999 } }
";

#[test]
#[ignore = "needs clang, lld and gcc"]
fn a_module_that_is_moved_during_a_wait_carries_on() {
    for compiler in ["clang", "gcc"] {
        let folder = project("anniversary", LIFT).file("still", "trigger 5\nwait 30").file(
            "moved",
            "trigger 5\nwait 4\nrelocate 0x123450\nwait 11\nrelocate -0x100000\nwait 15",
        );
        folder.ok(&format!("build --compiler {compiler}"));
        let played =
            |inputs: &str| folder.ok(&format!("play build/pu10.dll --inputs {inputs}")).text();
        assert!(played("moved").contains("22  text pu10: up 11"));
        assert_eq!(played("moved"), played("still"));

        // It is EventRelocate that does it: with that a bare `ret`, the running procedure is lost.
        let mut module = folder.read("build/pu10.dll");
        let offset = export_offset(&module, "EventRelocate");
        module[offset] = 0xC3;
        folder
            .file("broken.dll", module)
            .run("play broken.dll --inputs moved")
            .expect(1)
            .says("where there is no code");
    }
}

#[test]
#[ignore = "needs clang, lld and gcc"]
fn a_script_goes_from_source_into_a_level_inside_a_bigfile() {
    let folder = project("anniversary", LIFT).file("inputs", "trigger 5\nwait 30");
    let folder = folder
        .file("game/tra.exe", "")
        .file("game/bigfile.000", bigfile(&[(r"pc-w\pu10.drm", level_drm("pu10", 141, None))]));
    folder.ok("build");
    folder.ok("add game/bigfile.000/pc-w/pu10.drm build/pu10.dll");

    let shown = folder.json("show game/bigfile.000/pc-w/pu10.drm");
    assert_eq!(
        shown["exports"],
        json!(["CallTrigger", "EventDebug", "EventMain", "EventRelocate", "IsTriggerActive"])
    );
    assert_eq!(shown["event_vars"], json!([{ "name": "raised", "index": 2332 }]));
    assert_eq!(shown["unsaved_vars"], json!([{ "name": "height", "value": 3 }]));
    assert_eq!(
        shown["blocks"],
        json!([
            "pu10_event00_block0",
            "pu10_proc_lift_block0",
            "pu10_proc_lift_block1",
            "pu10_trigger_Raise_block0"
        ])
    );
    for path in ["game/bigfile.000/pc-w/pu10.drm", "game", "build/pu10.dll"] {
        folder.ok(&format!("check {path}")).says("No findings");
    }
    let of = |path: &str| {
        lines(&folder, &format!("{path} --inputs inputs"))
            .into_iter()
            .filter(|line| !line.contains("level-variable"))
            .collect::<Vec<_>>()
    };
    assert_eq!(of("game/bigfile.000/pc-w/pu10.drm"), of("."));
    assert!(
        of(".").contains(&"1 text pu10: Peru".into())
            && of(".").contains(&"22 variable raised value=1".into())
    );
    assert_eq!(
        folder.ok("cat game/bigfile.000/pc-w/pu10.drm pu10.dll").bytes,
        folder.read("build/pu10.dll")
    );
}

#[test]
#[ignore = "needs clang, lld and gcc"]
fn the_other_storage_forms_show_their_exports() {
    let folder = project("anniversary", LIFT);
    folder.ok("build --form elf");
    folder.ok("build --form object");
    tool(&folder, "clang --target=i386-apple-darwin -DCALLSHEET_STATIC -c build/pu10.c -o mac.o");
    let wii = level_drm("pu10", 141, Some(&folder.read("build/pu10.elf")));
    let folder = folder.file("wii.drm", wii);
    for (path, format, export) in [
        ("wii.drm", "ELF", "EventMain"),
        ("build/pu10.o", "ELF", "pu10_EventMain"),
        ("mac.o", "Mach-O", "pu10_EventMain"),
    ] {
        let shown = folder.json(&format!("show {path}"));
        assert_eq!(shown["module_format"], format);
        assert!(items(&shown["exports"]).any(|own| own == export));
    }
    let shown = folder.json("show wii.drm");
    assert!(
        shown["machine"] == "PowerPc"
            && items(&shown["symbols"]).any(|own| own == "pu10_proc_lift_block1")
    );
    folder.run("play wii.drm").expect(2).says("only a PE for x86");
}

#[test]
#[ignore = "needs clang, lld and gcc"]
fn any_name_or_text_compiles_without_a_warning_and_stays_text() {
    let source = "level été\nvar int: 0..1\nvar x: handle\nproc while_(static: number, GAME: text) { EVENT_DisplayString GAME, static }
        event main { when int == 0 { int = 1; while_ 1, \"\\\"); system(\\\"x\\\"); /* ??/ */ \\\\\" } } # */ #error ??/\nevent Empty { }\ntrigger Empty { }\ntrigger Empty_state { }\ntrigger Empty_block0 { }";
    let folder = project("anniversary", source);
    folder.ok("build");
    for compiler in ["gcc", "clang"] {
        tool(
            &folder,
            &format!(
                "{compiler} -std=c99 -Wall -Werror -trigraphs -fsyntax-only build/_u00E9t_u00E9.c"
            ),
        );
    }
    folder
        .ok("play build/_u00E9t_u00E9.dll --frames 1")
        .says(r#"text _u00E9t_u00E9: "); system("x"); /* ??/ */ \"#);
}

#[test]
#[ignore = "needs clang, lld and gcc"]
fn check_finds_what_usual_compiler_options_get_wrong() {
    let source = "int zeroed[2000]; __declspec(dllexport) void EventMain(void) { zeroed[7]++; }";
    let folder = Folder::empty().file("test.c", source);
    tool(&folder, &format!("{} test.c -o test.dll", CLANG.replace(",/filealign:4096", "")));
    assert_eq!(
        folder.findings("check test.dll"),
        [
            "error refused-module test.dll",
            "error missing-export test.dll",
            "warning unusual-module test.dll"
        ]
    );
}
