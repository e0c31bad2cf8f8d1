//! Event blocks as bytecode, beside the same logic in wasmi; and as an x86 module.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use callsheet_games::crystal::{self, BuildOptions, Scripts};
use callsheet_runtime::{Engine, Host, Input, LevelId, Service, Stage, Value};
use fastrand::Rng;

use crate::table::Row;
use crate::timing::{Run, compare, median};

const BLOCKS: usize = 200;
const CALLS: usize = 10;
const USUAL_BLOCKS: usize = 20;
/// An hour, at 30 to the second.
const FRAMES: u32 = 108_000;

/// A block has two variables of its own. It calls the host if the first equals one number and the
/// second is above another.
type Block = [i32; 2];

pub(crate) fn run(scratch: &Path, random: &mut Rng) -> Result<()> {
    let blocks: Vec<Block> = (0..BLOCKS).map(|_| [random.i32(1..99), random.i32(1..98)]).collect();
    let folder = scratch.join("blocks");
    let scripts = project(&folder, &blocks, 1)?;
    let changing: Vec<_> = (0..1024).map(|_| variables(&blocks, random)).collect();
    frames("A frame of 200 blocks", &scripts, &blocks, &changing[..1])?;
    frames("The same, with every variable changed", &scripts, &blocks, &changing)?;

    // Unoptimised, they take about 1,200 instructions a frame, as the originals do.
    let usual = scratch.join("usual");
    let options = BuildOptions { is_unoptimized: true, ..BuildOptions::default() };
    project(&usual, &blocks[..USUAL_BLOCKS], 1)?.build(options)?;
    let many = scratch.join("many");
    project(&many, &blocks, 100)?;
    let hour = |path| format!("play {path} --frames {FRAMES}");
    for (job, folder, command) in [
        ("`play`, an hour of 200 blocks", &folder, hour(".")),
        ("`play`, an hour of an x86 module", &usual, hour("build/l0.dll")),
        ("`show`, an x86 module", &usual, "show build/l0.dll".into()),
        ("`build`, 200 blocks", &folder, "build".into()),
        ("`check`, 200 blocks", &folder, "check".into()),
        ("`check`, 100 levels of 200 blocks", &many, "check".into()),
    ] {
        let (ours, floor) =
            (Run::built("callsheet", command)?, Run::built("floor", "whole levels")?);
        Row { floor: None, ..compare(job.into(), folder, &ours, &floor, &[])? }.print();
    }
    Ok(())
}

fn project(folder: &Path, blocks: &[Block], levels: usize) -> Result<Scripts> {
    crystal::create(folder, "anniversary")?;
    fs::remove_file(folder.join("levels/example.scene"))?;
    let (mut shared, mut events) = (String::new(), String::new());
    for (at, [equal, below]) in blocks.iter().enumerate() {
        writeln!(
            shared,
            "saved var a{at} at {}: 0..99\nsaved var b{at} at {}: 0..99",
            2 * at,
            2 * at + 1
        )?;
        writeln!(
            events,
            "event E{at} {{ when a{at} == {equal} and b{at} > {below} {{ EVENT_StopSound {at} }} }}"
        )?;
    }
    fs::write(folder.join("levels/shared.scene"), shared)?;
    for level in 0..levels {
        fs::write(
            folder.join(format!("levels/{level}.scene")),
            format!("level l{level}\n{events}"),
        )?;
    }
    Scripts::at(folder, None)?.context("no scripts")
}

/// Values for which some blocks call the host. Of the others, one in five fails only its second test.
fn variables(blocks: &[Block], random: &mut Rng) -> Vec<i32> {
    let mut ranks: Vec<_> = (0..blocks.len()).collect();
    random.shuffle(&mut ranks);
    let values = |(&[equal, below], rank): (&Block, usize)| {
        if rank < CALLS {
            [equal, random.i32(below + 1..100)]
        } else if rank % 5 == 0 {
            [equal, random.i32(0..=below)]
        } else {
            [(equal + random.i32(1..100)) % 100, random.i32(0..100)]
        }
    };
    blocks.iter().zip(ranks).flat_map(values).collect()
}

/// Adds up its calls' arguments.
struct Sum(i64);

impl Host for Sum {
    fn call(&mut self, _: LevelId, _: &Service, arguments: &[Value], _: &mut Stage) -> i32 {
        if let [Value::Number(number)] = arguments {
            self.0 += i64::from(*number);
        }
        0
    }
}

fn wasm(blocks: &[Block]) -> Result<String> {
    let mut text = r#"(module (import "game" "call" (func $call (param i32))) (memory (export "variables") 1) (func (export "main")"#.to_owned();
    for (at, [equal, below]) in blocks.iter().enumerate() {
        write!(
            text,
            "(if (i32.eq (i32.load (i32.const {})) (i32.const {equal})) (then \
             (if (i32.gt_s (i32.load (i32.const {})) (i32.const {below})) (then (call $call (i32.const {at}))))))",
            8 * at,
            8 * at + 4
        )?;
    }
    Ok(text + "))")
}

/// Each frame takes the next of some sets of values, unless there is only one.
fn frames(job: &str, scripts: &Scripts, blocks: &[Block], sets: &[Vec<i32>]) -> Result<()> {
    let (mut engine, mut host) = (scripts.play(&[])?.engine().clone(), Sum(0));

    let compiler = wasmi::Engine::default();
    let (mut store, mut linker) =
        (wasmi::Store::new(&compiler, 0_i64), wasmi::Linker::new(&compiler));
    linker.func_wrap("game", "call", |mut caller: wasmi::Caller<i64>, number: i32| {
        *caller.data_mut() += i64::from(number);
    })?;
    let instance =
        linker.instantiate_and_start(&mut store, &wasmi::Module::new(&compiler, wasm(blocks)?)?)?;
    let main = instance.get_typed_func::<(), ()>(&store, "main")?;
    let memory = instance.get_memory(&store, "variables").context("no memory")?;
    let bytes: Vec<Vec<u8>> =
        sets.iter().map(|set| set.iter().flat_map(|value| value.to_le_bytes()).collect()).collect();

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..11 {
        let assign = |engine: &mut Engine, set: usize| {
            (0..)
                .zip(&sets[set])
                .try_for_each(|(index, &value)| engine.stage_mut().set_variable(index, value))?;
            engine.take_happenings().for_each(drop);
            Ok(())
        };
        ours.push(time(&mut engine, sets.len(), assign, |engine| {
            Ok(engine.step_with(Input::Idle, &mut host)?)
        })?);
        let assign =
            |store: &mut wasmi::Store<i64>, set: usize| Ok(memory.write(store, 0, &bytes[set])?);
        theirs.push(time(&mut store, sets.len(), assign, |store| Ok(main.call(store, ())?))?);
    }
    ensure!(host.0 > 0 && host.0 == *store.data(), "the two made different calls");
    Row {
        job: job.into(),
        ours: median(ours),
        floor: None,
        peers: vec![("wasmi", median(theirs))],
        memory: None,
    }
    .print();
    Ok(())
}

/// A frame's time, without that of assigning the variables.
fn time<T>(
    subject: &mut T,
    sets: usize,
    assign: impl Fn(&mut T, usize) -> Result<()>,
    mut frame: impl FnMut(&mut T) -> Result<()>,
) -> Result<f64> {
    const TIMED: u32 = 32_768;
    let (frames_each, mut total) = (if sets == 1 { TIMED } else { 1 }, Duration::ZERO);
    for set in (0..sets).cycle().take((TIMED / frames_each) as usize) {
        assign(subject, set)?;
        let start = Instant::now();
        (0..frames_each).try_for_each(|_| frame(subject))?;
        total += start.elapsed();
    }
    Ok(total.as_secs_f64() / f64::from(TIMED))
}
