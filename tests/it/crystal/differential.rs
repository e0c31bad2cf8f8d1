//! Random levels do the same as bytecode, as C built for this machine, and as PE modules in the interpreter.

use std::fmt::Write;
use std::process::Command;

use callsheet::archive::Blob;
use callsheet::games::crystal::{
    BuildOptions, Compiler, Form, LevelPlay, Original, Scripts, Target,
};
use callsheet::guest::crystal::describe_call;
use callsheet::runtime::Happening;
use fastrand::Rng;

use super::generator::{self, SAVED, SHARED};
use super::scripts::project;
use super::support::level_drm;

const FRAMES: u32 = 60;
const LEVELS_A_BATCH: u64 = 20;

/// The same changes to the game, as inputs and as C.
fn schedule(random: &mut Rng) -> (String, String) {
    let (mut inputs, mut code) =
        (String::from("answer EVENT_TimeTrialTime = 12.75\n"), String::new());
    for frame in 1..=FRAMES {
        let (id, small, flag) = (random.u8(..3), random.i8(-3..10), random.u8(..2));
        let (trigger, step, low_byte) = (
            [4, 9, 4][usize::from(id)],
            [0.5, 1.0, 2.25][usize::from(id)],
            [0x100, 1, 0x180][usize::from(id)],
        );
        let (input, statement) = match random.u8(..12) {
            0 => (
                format!("{} {id}", ["remove", "instance"][usize::from(flag)]),
                format!("present[{id}] = {flag}"),
            ),
            1 => (format!("answer INSTANCE_Query = {small}"), format!("answer = {small}")),
            2 => (
                format!("{} 1", ["uncross", "cross"][usize::from(flag)]),
                format!("PUT(signal_1, 0, short, {flag} << 15)"),
            ),
            3 => (format!("trigger {trigger}"), format!("own->trigger({trigger})")),
            4 => (
                format!("active {trigger}"),
                format!("printf(\"active %u\\n\", own->active({trigger}))"),
            ),
            5 => (format!("set var:0={small}"), format!("vars[0] = {small}")),
            6 => (format!("set time_step={step}"), format!("PUT(tracker, 0x128, float, {step})")),
            7 => (
                format!("answer EVENT_IsReplayingLevel = {low_byte}"),
                format!("replaying = {low_byte}"),
            ),
            8 => (format!("set game_flags={small}"), format!("PUT(tracker, 0xC0, int, {small})")),
            9 => (format!("relocate {}", 0x1_2340 * (i32::from(id) + 1)), String::new()),
            _ => continue,
        };
        writeln!(inputs, "@{frame} {input}").unwrap();
        writeln!(code, "if (frame == {frame}) {{ {statement}; }}").unwrap();
    }
    (inputs, code)
}

/// What a play does, as the C program prints it. A fault of the VM's is the text that a module prints, and is its last frame.
fn log(mut play: LevelPlay, inputs: &str, traces: bool) -> Vec<String> {
    play.give(&"inputs".into(), inputs).unwrap();
    if traces {
        play.trace();
    }
    let mut lines = Vec::new();
    for frame in 1..=FRAMES {
        let fault = play.step().unwrap().err();
        lines.extend(play.happenings().iter().filter_map(|happening| match happening {
            Happening::Service { name, arguments, .. } if &**name != "FONT_Print" => {
                Some(describe_call(name, arguments, None))
            }
            Happening::Text { text, .. } => Some(format!("text {text}")),
            Happening::Block { line, .. } => Some(format!("line {line}")),
            Happening::Trigger { active, .. } => Some(format!("active {}", u8::from(*active))),
            _ => None,
        }));
        lines.extend(fault.iter().map(|fault| format!("text {fault}")));
        let ([s0, s1, s2], all) = (
            SAVED.map(|index| play.engine().stage().variable(index).unwrap()),
            play.engine().variables(),
        );
        let [u0, u1] =
            ["u0", "u1"].map(|name| all.iter().find(|own| own.name == name).unwrap().value);
        lines.push(format!("frame {frame}: {s0} {s1} {s2} {u0} {u1}"));
        if fault.is_some() {
            break;
        }
    }
    lines
}

/// Returns how many lines the levels' logs had, and how many ended in a fault.
fn batch(number: u64) -> (usize, usize) {
    let names: Vec<String> =
        (0..LEVELS_A_BATCH).map(|level| format!("l{}", number * LEVELS_A_BATCH + level)).collect();
    let mut folder = project("legend", SHARED);
    let ((inputs, statements), mut header) =
        (schedule(&mut Rng::with_seed(number)), format!("#define FRAMES {FRAMES}\n"));
    for (name, seed) in names.iter().zip(number * LEVELS_A_BATCH..) {
        folder = folder.file(&format!("levels/{name}.scene"), generator::level(name, seed));
        writeln!(header, "void {name}_EventMain(), {name}_CallTrigger(int); unsigned {name}_IsTriggerActive(int); extern Entry {name}_EventDebug[];").unwrap();
    }
    let rows: Vec<_> = names.iter().map(|name| format!("{{{name}_EventMain, {name}_CallTrigger, {name}_IsTriggerActive, {name}_EventDebug}}")).collect();
    writeln!(header, "static const Level levels[] = {{{}}};\nstatic void before(int frame, const Level *own) {{\n{statements}}}", rows.join(",")).unwrap();
    let folder = folder.file("schedule.h", header).file("host.c", include_str!("c/host.c"));

    let scripts = Scripts::at(folder.root(), None).unwrap().unwrap();
    assert!(scripts.check().findings.is_empty(), "{}", scripts.check().findings[0].render(false));
    let traces = number % 4 < 2;
    let expected: Vec<_> = names
        .iter()
        .map(|name| log(scripts.play(std::slice::from_ref(name)).unwrap(), &inputs, traces))
        .collect();
    let compare = |what: &str, level: usize, found: &[String]| {
        let (wanted, name) = (&expected[level], &names[level]);
        let at = (0..wanted.len()).find(|&at| found.get(at) != wanted.get(at));
        let source = || String::from_utf8(folder.read(&format!("levels/{name}.scene"))).unwrap();
        assert!(
            at.is_none(),
            "{name} as {what}: {:?}, not {:?}\n{}",
            found.get(at.unwrap()),
            wanted[at.unwrap()],
            source()
        );
        assert!(
            found[wanted.len()..]
                .iter()
                .all(|line| line.starts_with("frame") || line.starts_with("active")),
            "{name} as {what} goes on after a fault"
        );
    };

    let compiler = Some([Compiler::Clang, Compiler::Gcc][usize::from(number % 2 == 1)]);
    scripts.build(BuildOptions { form: Form::Object, compiler, is_unoptimized: false }).unwrap();
    let objects = names.iter().map(|name| format!("build/{name}.o"));
    assert!(
        Command::new("gcc")
            .args(["-no-pie", "host.c", "-o", "host"])
            .args(objects)
            .current_dir(folder.root())
            .status()
            .unwrap()
            .success()
    );
    for level in 0..names.len() {
        let output = Command::new(folder.path("host"))
            .arg(level.to_string())
            .args(traces.then_some("trace"))
            .output()
            .unwrap();
        compare(
            "C",
            level,
            &String::from_utf8(output.stdout)
                .unwrap()
                .lines()
                .map(String::from)
                .collect::<Vec<_>>(),
        );
    }

    let target = Target::for_file(&folder.path("host"), None).unwrap();
    for is_unoptimized in [true, false] {
        let built =
            scripts.build(BuildOptions { form: Form::Pe, compiler, is_unoptimized }).unwrap();
        assert!(built.findings.is_empty(), "{}", built.findings[0].message);
        for (level, name) in names.iter().enumerate() {
            let drm =
                Blob::from(level_drm(name, 7, Some(&folder.read(&format!("build/{name}.dll")))));
            let play = LevelPlay::of_originals(
                vec![Original::open(&"level.drm".into(), &drm, &target).unwrap()],
                &target,
            )
            .unwrap();
            compare(
                &format!("a PE ({compiler:?}, unoptimised: {is_unoptimized})"),
                level,
                &log(play, &inputs, traces),
            );
        }
    }
    let faults = expected.iter().filter(|lines| lines[lines.len() - 2].starts_with("text levels/"));
    (expected.iter().map(Vec::len).sum(), faults.count())
}

#[test]
#[ignore = "needs clang, lld and gcc"]
fn compiled_levels_do_on_every_frame_what_their_bytecode_does() {
    let batches = std::env::var("CALLSHEET_BATCHES").map_or(12, |count| count.parse().unwrap());
    let (lines, faults) =
        (0..batches).map(batch).fold((0, 0), |all, own| (all.0 + own.0, all.1 + own.1));
    let levels = usize::try_from(batches * LEVELS_A_BATCH).unwrap();
    println!("{levels} levels, {lines} lines, {faults} faults");
    assert!(
        lines > 200 * levels && (levels / 20..levels / 2).contains(&faults),
        "the levels do too little, or fail too seldom or too often"
    );
}
