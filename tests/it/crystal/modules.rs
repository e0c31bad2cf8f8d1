//! Modules that are written out by hand, in the shape of the originals.

use callsheet::guest::crystal::{Image, Native, Symbols};
use serde_json::json;

use super::scripts::{happenings, lines};
use super::support::{bigfile, level_drm, number, put};
use crate::support::{Folder, items, text};

const BASE: u32 = 0x1000_0000;
const TEXT: usize = 0x1000;
const DATA: usize = 0x2000;
/// Where a test's own strings and variables are.
const TRACE: u32 = BASE + 0x2800;
const STATE: u32 = BASE + 0x2900;
const PE: usize = 0x80;
const SECTIONS: usize = PE + 0xF8;

/// A DLL whose `EventMain` is some code, in which each address of its own is relocated.
fn module(code: &[u8], saved: &[(&str, u32)]) -> Vec<u8> {
    let mut file = vec![0; 0x4000];
    let mut write = |at: usize, bytes: &[u8]| file[at..][..bytes.len()].copy_from_slice(bytes);
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    write(0, b"MZ");
    write(0x3C, &words(&[number(PE)]));
    write(PE, &words(&[0x4550, 3 << 16 | 0x14C, 0, 0, 0, 0x210E << 16 | 0xE0, 0x10B]));
    write(PE + 0x34, &words(&[BASE, 0x1000, 0x1000]));
    write(PE + 0x74, &words(&[16, number(DATA), 0x100]));
    for (at, (name, flags)) in
        [(".text", 0x6000_0020), (".data", 0xC000_0040), (".reloc", 0x4200_0040)]
            .into_iter()
            .enumerate()
    {
        let address = number(0x1000 * (at + 1));
        write(SECTIONS + 40 * at, name.as_bytes());
        write(SECTIONS + 40 * at + 8, &words(&[0x1000, address, 0x1000, address, 0, 0, 0, flags]));
    }
    write(TEXT, code);
    write(TEXT + 0xF00, &[0xC3]);
    write(
        DATA + 0x10,
        &words(&[
            1,
            3,
            3,
            0x2028,
            0x2034,
            0x2040,
            0x2100,
            0x1000,
            0x1F00,
            0x2050,
            0x2060,
            0x2070,
            1 << 16,
            2,
        ]),
    );
    ["EventDebug", "EventMain", "EventRelocate"]
        .iter()
        .enumerate()
        .for_each(|(at, name)| write(DATA + 0x50 + 16 * at, name.as_bytes()));
    for (at, (name, index)) in saved
        .iter()
        .chain(&[("", 0), ("timer", STATE + 4)])
        .enumerate()
        .filter(|(_, own)| !own.0.is_empty())
    {
        write(DATA + 0x200 + 32 * at, name.as_bytes());
        write(DATA + 0x100 + 8 * at, &words(&[BASE + 0x2200 + 32 * number(at), *index]));
    }
    write(0x2800, b"pu10_event03_block1_line %d\n");

    let mut table = Vec::new();
    for page in [TEXT, DATA] {
        let is_address = |at: &u16| {
            u32::from_le_bytes(file[page + usize::from(*at)..][..4].try_into().unwrap()) >> 14
                == BASE >> 14
        };
        let mut entries: Vec<u16> = (0..0xFFC).filter(is_address).map(|at| 0x3000 | at).collect();
        entries.resize(entries.len().next_multiple_of(2), 0);
        table.extend(
            words(&[number(page), number(8 + 2 * entries.len())])
                .into_iter()
                .chain(entries.into_iter().flat_map(u16::to_le_bytes)),
        );
    }
    file[0x3000..][..table.len()].copy_from_slice(&table);
    put(&mut file, PE + 0xA0, 0x3000);
    put(&mut file, PE + 0xA4, number(table.len()));
    file
}

/// One that the loader takes, and that does nothing.
pub(super) fn idle_module() -> Vec<u8> {
    module(&[0xC3], &[])
}

pub(super) fn export_offset(file: &[u8], name: &str) -> usize {
    Image::parse(file).unwrap().export(name).unwrap() as usize
}

fn hex(text: &str) -> Vec<u8> {
    let digits: String =
        text.lines().flat_map(|line| line.split(';').next().unwrap().split_whitespace()).collect();
    (0..digits.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap())
        .collect()
}

/// A block as the originals have it: once signal 5 is crossed with the player in unit 141, it waits
/// three frames, posts to instance 9 and sets variable 2332. It also reads variable 31.
fn original(version: u32, saved: &[(&str, u32)]) -> Vec<u8> {
    let [latch, timer, trace] =
        [STATE, STATE + 4, TRACE].map(|address| format!("{:08x}", address.swap_bytes()));
    let code = format!(
        "56 8b742410           ; push esi; mov esi, globalData
        81be e0000000 {:08x}   ; cmp [esi+0xe0], version
        7402 5e c3             ; je on; out: pop esi; ret
        833d {latch} 00 754a   ; cmp [latch], 0; jne latched
        8b442408 8b400c        ; mov eax, gameTracker; mov eax, [eax+0xc]
        6681b8 b2000000 8d00   ; cmp word [eax+0xb2], 141
        75e3                   ; jne out
        8b86 e8000000          ; mov eax, [esi+0xe8]
        83787c00 75d7          ; cmp [eax+31*4], 0; jne out
        8b44240c 6a05 ff7008   ; mov eax, unit; push 5; push [eax+8]
        ff96 cc010000 83c408   ; call [esi+460]; add esp, 8
        f6400180 74bf          ; test byte [eax+1], 0x80; je out
        c705 {latch} 01000000  ; mov [latch], 1
        c705 {timer} 00008040  ; mov [timer], 4.0
        8b4c2408               ; latched: mov ecx, gameTracker
        f6411901 7414          ; test byte [ecx+0x19], 1; je quiet
        6a56 68 {trace}        ; push 86; push trace
        ff96 d0010000 83c408   ; call [esi+464]; add esp, 8
        8b4c2408               ; mov ecx, gameTracker
        d905 {timer}           ; quiet: fld [timer]
        d8a1 28010000          ; fsub [ecx+0x128]
        d915 {timer}           ; fst [timer]
        d81d 08290010          ; fcomp [zero]
        dfe0 f6c441 742e       ; fnstsw ax; test ah, 0x41; je done
        6a01 6891008000 6a09   ; push 1; push 0x800091; push 9
        ff96 fc000000 890424   ; call [esi+252]; mov [esp], eax
        ff96 f0000000 83c40c   ; call [esi+240]; add esp, 12
        8b86 e8000000          ; mov eax, [esi+0xe8]
        ff80 70240000          ; inc [eax+2332*4]
        8325 {latch} 00        ; and [latch], 0
        5e c3                  ; done: pop esi; ret",
        version.swap_bytes()
    );
    module(&hex(&code), saved)
}

fn level(module: &[u8]) -> Folder {
    Folder::empty().file("pu10.drm", level_drm("pu10", 141, Some(module)))
}

#[test]
fn an_original_is_shown_without_a_profile() {
    let shown = level(&original(4103, &[("door_open", 2332)])).json("show pu10.drm");
    assert_eq!(shown["exports"], json!(["EventDebug", "EventMain", "EventRelocate"]));
    assert_eq!(shown["event_vars"], json!([{ "name": "door_open", "index": 2332 }]));
    assert_eq!(
        (&shown["unsaved_vars"][0]["name"], &shown["unnamed_vars"]),
        (&json!("timer"), &json!([31]))
    );
    assert_eq!(
        (&shown["blocks"], &shown["event_version"]),
        (&json!(["pu10_event03_block1"]), &json!(4103))
    );
}

#[test]
fn an_original_runs_in_the_headless_game_and_can_be_moved() {
    let folder = level(&original(4103, &[("door_open", 2332)]))
        .file("inputs", "wait 2\ncross 5\ninstance 9\nwait 1\nuncross 5\nrelocate 4096\nwait 4");
    let told = happenings(&folder, "pu10.drm --inputs inputs");
    let slots: Vec<_> = told
        .iter()
        .filter(|own| own["kind"] == "service")
        .map(|own| json!([own["frame"], own["slot"]]))
        .collect();
    assert_eq!(
        slots,
        [[1, 460], [2, 460], [3, 460], [6, 252], [6, 240], [7, 460]].map(|own| json!(own))
    );
    assert!(told.contains(
        &json!({ "frame": 6, "kind": "variable", "index": 2332, "name": "door_open", "value": 1 })
    ));
    let traced = lines(&folder, "pu10.drm --inputs inputs --trace --watch door_open");
    assert_eq!(traced[0], "3 block pu10 pu10_event03_block1 line=86");
    assert!(lines(&folder, "pu10.drm --set var:31=1").is_empty());
    assert_eq!(
        lines(&folder, "pu10.drm"),
        [
            "1 service pu10: SIGNAL_FindSignal(level, 5) = signal 5",
            "2 the same on every frame to 300"
        ]
    );
}

#[test]
fn several_originals_share_their_variables_and_a_name_that_two_use_needs_its_level() {
    let other = level_drm("pu11", 141, Some(&original(4103, &[("event", 31)])));
    let folder = level(&original(4103, &[("event", 2332)]))
        .file("pu11.drm", other)
        .file("inputs", "cross 5\nwait 4");
    let changes = lines(&folder, "pu10.drm --with pu11.drm --inputs inputs --watch 2332");
    assert_eq!(changes, ["4 variable pu10.event value=1", "4 variable pu10.event value=2"]);
    folder.run("play pu10.drm --with pu11.drm --set event=1").expect(2);
    assert!(lines(&folder, "pu10.drm --with pu11.drm --set pu11.event=1").is_empty());
}

#[test]
fn a_module_that_goes_wrong_is_stopped_with_its_address_instruction_and_last_calls() {
    let find = "8b44240c 6a07 ff90fc000000 59";
    for (code, instruction, cause) in [
        (
            "8b80b2000000",
            "0x1000100d, `mov eax, [eax+0xb2]`",
            "reads 0x000000b2, where there is only a null pointer's field",
        ),
        ("a378563412", "`mov [0x12345678], eax`", "writes to 0x12345678"),
        ("ffd0", "`call eax`", "jumps to 0x00000000"),
        ("cd80", "`int 0x80`", "unknown"),
        ("0f0b", "`ud2`", "unknown"),
        ("64a100000000", "fs:", "unknown"),
        ("ffff", "the bytes [ff, ff", "unknown"),
        ("f7f0", "`div eax`", "divides by zero"),
        ("a300100010", "`mov [0x10001000], eax`", "changes its own code"),
        ("e8fbffffff", "`call 0x1000100d`", "writes to 0x000ffffc"),
        ("ebfe", "`jmp short 0x1000100d`", "took 10000000 steps"),
        ("ebf1", "stops at 0x100010", "took 10000000 steps"),
    ] {
        let folder = level(&module(&hex(&format!("{find} {code}")), &[]));
        folder
            .run("play pu10.drm --watch 0")
            .expect(1)
            .says(instruction)
            .says(cause)
            .says("INSTANCE_Find(7) = null");
    }
}

#[test]
fn check_finds_each_thing_that_the_loader_refuses() {
    let sound = original(4103, &[]);
    level(&sound).ok("check pu10.drm").says("No findings");
    let faults: [(usize, &[u8], &str, &str); 11] = [
        (0, b"XX", "error refused-module", "does not start with MZ"),
        (PE, b"NE", "error refused-module", "PE"),
        (PE + 4, &[0x64, 0x86], "error refused-module", "machine 0x8664"),
        (PE + 22, &[0x0E, 0x01], "error refused-module", "both executable and a DLL"),
        (PE + 22, &[0x0C], "error refused-module", "both executable and a DLL"),
        (
            SECTIONS + 48,
            &[1],
            "error refused-module",
            ".data takes 4097 bytes in memory and has 4096",
        ),
        (DATA + 0x60, b"_", "error missing-export", "does not export EventMain"),
        (DATA + 0x70, b"_", "error missing-export", "does not export EventRelocate"),
        (PE, b"QE", "warning unusual-module", "taken from the game's memory"),
        (PE + 4, &[0x66, 0x01], "warning unusual-module", "machine 0x166"),
        (PE + 0x28, &[1], "warning unusual-module", "entry point"),
    ];
    for (offset, bytes, finding, cause) in faults {
        let mut changed = sound.clone();
        changed[offset..][..bytes.len()].copy_from_slice(bytes);
        assert_eq!(
            level(&changed).findings("check pu10.drm"),
            [format!("{finding} pu10.drm")],
            "{cause}"
        );
        level(&changed).run("check pu10.drm").says(cause);
    }
    let mut importing = sound.clone();
    put(&mut importing, PE + 0x80, 0x2A00);
    put(&mut importing, PE + 0x84, 40);
    put(&mut importing, 0x2A0C, 0x2A40);
    importing[0x2A40..][..12].copy_from_slice(b"KERNEL32.dll");
    level(&importing).run("check pu10.drm").expect(1).says("imports from KERNEL32.dll");
    level(&sound[..0x2F00]).run("check pu10.drm").expect(1).says("ends at byte 12288");
}

#[test]
fn a_wrong_version_is_an_error_where_the_game_is_known() {
    let folder = level(&original(4102, &[]));
    assert_eq!(
        folder.findings("check pu10.drm --profile anniversary"),
        ["error wrong-event-version pu10.drm"]
    );
    assert_eq!(folder.findings("check pu10.drm"), ["warning wrong-event-version pu10.drm"]);
    folder.ok("check pu10.drm --profile legend").says("No findings");
    assert!(lines(&folder, "pu10.drm").is_empty());
    // Legend's version is not known, so it runs, and meets another service in that slot.
    folder.run("play pu10.drm --profile legend").expect(1).says("SAVE_DeleteBlock(level)");
    folder
        .file("tra.exe", "")
        .run("check pu10.drm")
        .expect(1)
        .says("demands version 4102, and anniversary has 4103");
}

#[test]
fn two_names_for_one_index_clash_and_find_lists_who_uses_it() {
    let levels =
        [("pu10", "door_open", 2332), ("pu11", "boss_dead", 2332), ("pu12", "door_open", 7)];
    let files = levels.map(|(level, name, index)| {
        (format!(r"pc-w\{level}.drm"), level_drm(level, 1, Some(&original(4103, &[(name, index)]))))
    });
    let members: Vec<_> = files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect();
    let folder = Folder::empty().file("tra.exe", "").file("bigfile.000", bigfile(&members));
    for path in [".", "bigfile.000"] {
        assert_eq!(
            folder.findings(&format!("check {path}")),
            ["warning variable-clash bigfile.000/pc-w/pu11.drm"]
        );
    }
    let found = |query: &str| {
        let mut details: Vec<_> = items(&folder.json(&format!("find {query}"))["mentions"])
            .map(|own| text(&own["detail"]).to_owned())
            .collect();
        details.sort();
        details
    };
    let users = [
        "pu10 names saved variable 2332 door_open",
        "pu11 names saved variable 2332 boss_dead",
        "pu12 uses saved variable 2332, without a name",
    ];
    assert!(
        ["2332", "var:2332", "BOSS_DEAD", "pu10.door_open"]
            .iter()
            .all(|query| found(query) == users)
    );
    assert_eq!((found("door_open").len(), found("31").len(), found("timer").len()), (4, 3, 3));
    folder.run("find 2000").expect(1);

    let mine = "level mine\nsaved var lamp at 7: 0..1\ntrigger T { lamp = 1 }";
    folder
        .file("mod/levels/mine.scene", mine)
        .ok("check --mod mod")
        .says("saved variable 7 is `lamp` in mine, and `door_open` in pu12");
}

#[test]
fn an_sprx_exports_by_the_hashes_of_names() {
    use sha1::{Digest, Sha1};
    let id = |name: &str| {
        let digest =
            Sha1::digest([name.as_bytes(), &hex("67596599 04250490 56642749 9489741a")].concat());
        format!("{:08x}", u32::from_le_bytes(digest[..4].try_into().unwrap()))
    };
    assert_eq!(id("cellSysutilRegisterCallback"), "9d98afa0");
    let mut elf = hex("7f454c46 02020166 0000000000000000 ffa4 0015 00000001 0000000000000000 0000000000000040 0000000000000000 00000000 0040 0038 0001 0000 0000 0000
        00000001 00000005 0000000000000100 0000000000000000 0000000000000110 0000000000000100 0000000000000100 0000000000000010");
    elf.resize(0x134, 0);
    elf.extend(hex(&format!("00000050 0000006c {:040} 1c00 0001 0001 0001 0001 0000 00000000 00000000 0000006c 00000000 {} 12345678", 0, id("EventMain"))));
    elf.resize(0x200, 0);
    let header = |revision: &str| {
        hex(&format!(
            "53434500 00000002 {revision} 0001 00000000 0000000000000020 0000000000000200"
        ))
    };
    let folder = Folder::empty()
        .file("a.prx", &elf)
        .file("b.sprx", [header("8000"), elf.clone()].concat())
        .file("c.sprx", [header("0004"), vec![7; 99]].concat());
    for file in ["a.prx", "b.sprx"] {
        let shown = folder.json(&format!("show {file}"));
        assert_eq!(
            (&shown["module_format"], &shown["exports"]),
            (&json!("SPRX"), &json!(["0x12345678", "EventMain"]))
        );
    }
    folder.run("show c.sprx").expect(2).says("encrypted");
}

#[test]
fn a_damaged_module_or_random_code_never_panics() {
    let (sound, mut random) = (original(4103, &[("a", 1)]), fastrand::Rng::with_seed(5));
    let mut ran = 0;
    for lap in 0..3000 {
        let mut changed = sound.clone();
        if lap % 2 == 0 {
            random.fill(&mut changed[TEXT..TEXT + 32]);
        }
        for _ in 0..random.u8(..4) {
            changed[[0, TEXT, DATA, 0x3000][random.usize(..4)] + random.usize(..0x200)] =
                random.u8(..);
        }
        drop(Symbols::parse(&changed));
        if let Ok(image) = Image::parse(&changed) {
            drop((image.variables(), image.blocks(), (lap % 50 == 0).then(|| image.usage())));
            ran += usize::from(Native::demanded_version(&image).is_some());
        }
    }
    assert!(ran > 500);
}

#[test]
fn a_slot_that_nobody_knows_shows_its_arguments_and_can_give_a_float() {
    let code = "56 8b742410         ; push esi; mov esi, globalData
        8b442408 6a07 ff700c        ; mov eax, gameTracker; push 7; push [eax+0xc]
        ff9620030000 83c408         ; call [esi+800]; add esp, 8
        8b86e8000000 db5814         ; mov eax, [esi+0xe8]; fistp [eax+5*4]
        6a01 ff9624030000           ; push 1; call [esi+804]
        6a02 ff9628030000 83c408    ; push 2; call [esi+808]; add esp, 8
        5e c3";
    let folder =
        level(&module(&hex(code), &[])).file("inputs", "answer slot_800(player, 7) = 3.25\nwait 1");
    let expected = [
        "1 service pu10: slot_800(player, 7)",
        "1 variable 5 value=3",
        "1 service pu10: slot_804(1)",
        "1 service pu10: slot_808(2)",
    ];
    assert_eq!(lines(&folder, "pu10.drm --inputs inputs"), expected);
    folder
        .file("inputs", "trigger 1")
        .run("play pu10.drm --inputs inputs")
        .expect(2)
        .says("there is no trigger 1");
}

#[test]
fn an_index_is_found_through_copies_of_the_array_and_where_it_is_passed() {
    let code = "8b44240c 8b80e8000000  ; mov eax, globalData; mov eax, [eax+0xe8]
        89c2 ff4228                    ; mov edx, eax; inc [edx+10*4]
        83ec04 890424 31c0 31d2        ; sub esp, 4; mov [esp], eax; xor eax, eax; xor edx, edx
        6837080000 8b442404 ff402c     ; push 2103; mov eax, [esp+4]; inc [eax+11*4]
        e804000000 83c408 c3           ; call bump; add esp, 8; ret
        8b4c2404 8b442408              ; bump: mov ecx, [esp+4]; mov eax, [esp+8]
        8b442418 8b80e8000000          ; mov eax, globalData; mov eax, [eax+0xe8]
        ff0488 c3                      ; inc [eax+ecx*4]; ret";
    let folder = level(&module(&hex(code), &[]));
    let changed = ["1 variable 10 value=1", "1 variable 11 value=1", "1 variable 2103 value=1"];
    assert_eq!(lines(&folder, "pu10.drm --frames 1"), changed);
    assert_eq!(folder.json("show pu10.drm")["unnamed_vars"], json!([10, 11]));
    folder.ok("find 2103").says("pu10 may use saved variable 2103");
    folder.run("find 2104").expect(1);
    Folder::empty().run("find 2103 --profile anniversary").expect(2).says("no event module");
}

#[test]
fn loose_levels_and_modules_are_checked_together_without_a_profile() {
    let folder = level(&original(4103, &[("door", 2332)]))
        .file("pu11.dll", original(4103, &[("lever", 2332)]))
        .file("other.dll", "MZ");
    assert_eq!(folder.findings("check"), ["warning variable-clash pu11.dll"]);
    folder.ok("find lever").says("pu10 names saved variable 2332 door");
    let watched = lines(
        &folder.file("inputs", "cross 5\nwait 4"),
        "pu10.drm --with pu11.dll --inputs inputs --watch pu11.lever",
    );
    assert_eq!(watched.len(), 2);
}

#[test]
fn a_block_is_named_from_where_its_code_points_and_not_from_the_float_before_it() {
    let mut module = original(4103, &[]);
    put(&mut module, 0x27FC, 30.0_f32.to_bits());
    assert_eq!(level(&module).json("show pu10.drm")["blocks"], json!(["pu10_event03_block1"]));
}

#[test]
fn a_module_that_the_game_would_refuse_is_not_added_without_force() {
    let mut refused = idle_module();
    refused[PE + 23] = 1;
    let folder = level(&idle_module()).file("new.dll", &refused);
    folder.run("add pu10.drm new.dll").expect(2).says("both executable and a DLL").says("--force");
    assert_eq!(folder.ok("cat pu10.drm pu10.dll").bytes, idle_module());
    folder.ok("add pu10.drm new.dll --force");
    assert_eq!(folder.ok("cat pu10.drm pu10.dll").bytes, refused);
}

#[test]
fn an_intro_is_where_its_level_puts_it() {
    let code = "8b4c240c 51 6a66 6a00 ff91f8000000  ; mov ecx, globalData; push ecx; push 102; push 0; call [ecx+248]
        83c408 59 d94014                            ; add esp, 8; pop ecx; fld [eax+0x14]
        8b81e8000000 db18 c3                        ; mov eax, [ecx+0xe8]; fistp [eax]; ret";
    let folder = level(&module(&hex(code), &[])).file("inputs", "intro 102\nwait 1");
    assert_eq!(lines(&folder, "pu10.drm --inputs inputs --watch 0"), ["1 variable 0 value=5"]);
}
