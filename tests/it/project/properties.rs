//! Seeded random programs and damage.

use std::sync::Arc;

use callsheet::runtime::{Direction, Engine, Happening, Input, Map, Resident};
use callsheet::script::ir::Program;
use callsheet::script::{Bytecode, Source, Stored, Surroundings, parse};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

fn compile(source: &str) -> Option<Program> {
    let compiled = parse(vec![Source::new("a.scene", source)]).compile(&Surroundings::default());
    assert!(compiled.findings.iter().all(|finding| finding.render(false).contains("a.scene")));
    assert!(compiled.program.is_some() || !compiled.findings.is_empty());
    compiled.program
}

fn engine(program: &Program, code: Bytecode, map: Map) -> Engine {
    let scene = Resident::new(code, map);
    Engine::new(Arc::new(program.header.game.clone()), Arc::new(move |_| Ok(scene.clone())))
}

/// Source, and its value by Rust's own arithmetic: `None` if that overflows or divides by zero.
type Valued = (String, Option<i32>);

fn numbers() -> impl Strategy<Value = Valued> {
    let leaves = [("zero", 0), ("seven", 7), ("minus", -3), ("big", 2_000_000_000), ("slow(2)", 2)];
    select(leaves.map(|(name, value)| (name.to_owned(), Some(value))).to_vec()).prop_recursive(
        4,
        24,
        3,
        |inner| {
            (inner.clone(), inner.clone(), inner, 0..8_usize).prop_map(
                |((a, x), (b, y), (c, z), form)| {
                    let apply = |operation: fn(i32, i32) -> Option<i32>| operation(x?, y?);
                    match form {
                        0 => (format!("({a} + {b})"), apply(i32::checked_add)),
                        1 => (
                            format!("({a} - {b} * {c})"),
                            y.zip(z).and_then(|(y, z)| x?.checked_sub(y.checked_mul(z)?)),
                        ),
                        2 => (format!("({a} / {b})"), apply(i32::checked_div)),
                        3 => (format!("({a} % {b})"), apply(i32::checked_rem)),
                        4 => (format!("slow(-{a})"), x.and_then(i32::checked_neg)),
                        5 => (
                            format!("truth({a} < 0 and {b} > 0 or not {c} == 0)"),
                            (|| Some((x? < 0 && y? > 0 || z? != 0).into()))(),
                        ),
                        6 => (
                            format!("truth(not ({a} >= 0 or {b} != 7) and {c} <= 2)"),
                            (|| Some((!(x? >= 0 || y? != 7) && z? <= 2).into()))(),
                        ),
                        _ => (format!("second({a}, {b})"), x.and(y)),
                    }
                },
            )
        },
    )
}

const RICH: &str = r#"item Key "a key"
signal Go
saved var tide: 0..3
part P { on raised Go once { give Key } }
scene A in G
include P
scene flag f
var n: -1..9 = 2
entrance 1 at (24, 24) facing east
exit Out to A.1 unless f
actor Cat at (40, 24) does R update tick
routine R { loop { walk Out; if f { wait 3 } else { flip f } } }
proc tick(who: actor) { if x_of(who) > 30 and n < 9 { n += 1 } }
on enter { start tick; raise Go }
on talk Cat if tide == 0 { cutscene { if ask "Well, {number}?", n { walk_by Cat, -8, 0 } } }
on search Out: coins 3
"#;

fn exercise(mut engine: Engine) {
    let inputs = [
        Input::Press,
        Input::Talk(8),
        Input::Answer(true),
        Input::Step(Direction::South),
        Input::Search(256),
        Input::Touch(256),
    ];
    for input in inputs.into_iter().cycle().take(90) {
        if engine.step(input).is_err() {
            break;
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::with_cases(300) })]

    #[test]
    fn bytecode_computes_what_rust_does((source, value) in numbers()) {
        let program = compile(&format!(
            "saved var seven: 0..9 = 7\nproc slow(n: number): number {{ wait 1; return n }}\nproc second(a: number, b: number): number {{ return b }}\n\
             proc truth(c: condition): number {{ if c {{ return 1 }}; return 0 }}\nscene A\nvar minus: -3..0 = -3\n\
             on enter {{ let zero = 0; let big = 2000000000; log {source} }}"
        )).unwrap();
        let mut engine = engine(&program, Bytecode::parse(&Bytecode::of(&program, 0).to_bytes()).unwrap(), Map::default());
        let logged = loop {
            let stepped = engine.step(Input::Idle);
            let log = engine.happenings().iter().find_map(|own| if let Happening::Log { value } = own { Some(*value) } else { None });
            if stepped.is_err() || log.is_some() {
                break log;
            }
        };
        prop_assert_eq!(logged, value, "{}", source);
    }

    #[test]
    fn mistyped_source_compiles_and_runs_or_says_why_not(edits in prop::collection::vec(any::<(usize, usize, bool)>(), 1..3)) {
        let mut words: Vec<&str> = RICH.split_inclusive([' ', '\n']).collect();
        for (at, from, drops) in edits {
            let (at, from) = (at % words.len(), from % words.len());
            words[at] = if drops { "" } else { words[from] };
        }
        if let Some(program) = compile(&words.concat()) {
            exercise(engine(&program, Bytecode::of(&program, 0), program.maps[&0].clone()));
        }
    }

    #[test]
    fn a_changed_module_or_map_with_a_true_checksum_never_panics(at: usize, byte: u8, in_map: bool) {
        fn changed<T: Stored>(part: &T, at: usize, byte: u8) -> Option<T> {
            let mut body = T::SEAL.open(&part.to_bytes()).unwrap().to_vec();
            let at = at % body.len();
            body[at] = byte;
            T::parse(&T::SEAL.close(&body)).ok()
        }
        let program = compile(RICH).unwrap();
        let (code, map) = (Bytecode::of(&program, 0), program.maps[&0].clone());
        let parts = if in_map { changed(&map, at, byte).map(|map| (code, map)) } else { changed(&code, at, byte).map(|code| (code, map)) };
        if let Some((code, map)) = parts {
            exercise(engine(&program, code, map));
        }
    }
}
