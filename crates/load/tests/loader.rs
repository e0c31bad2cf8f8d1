//! The loader's thread, and its account of memory.
#![allow(clippy::unwrap_used, reason = "a failure in a test's helper should stop the test")]

use std::sync::mpsc::{Receiver, channel};

use callsheet_archive::{Blob, Result};
use callsheet_load::{Action, Loader, Located, Plan, Request, Status, Store};
use callsheet_mount::Variables;

/// Each part has as many bytes as its name has letters. `slow` waits to be let through.
struct Named(Receiver<()>);

impl Store for Named {
    fn locate(&self, file: &str, section: Option<&str>) -> Result<Located> {
        if file == "slow" {
            self.0.recv().unwrap();
        }
        Ok(Located::Found(Blob::from(Vec::from(section.unwrap_or(file)))))
    }
}

fn run(loader: &Loader, steps: &str) {
    let plan: Plan = toml::from_str(&format!("steps = [{steps}]")).unwrap();
    loader.run(plan.requests("test", &Variables::default()), &());
}

#[test]
fn the_game_goes_on_during_a_background_load_which_is_no_panic() {
    let (gate, waiting) = channel();
    let loader = Loader::new(Named(waiting));
    run(&loader, "{ file = 'first' }, { file = 'slow', background = true }");
    assert_eq!((loader.progress(), loader.resident("slow", None)), ((1, 2), None));
    assert_eq!(loader.get("first", None).unwrap(), "first");
    gate.send(()).unwrap();
    assert_eq!(loader.get("slow", None).unwrap(), "slow");
    assert_eq!(loader.trace(&()).panic_loads().count(), 0);
}

#[test]
fn loading_twice_is_free_and_dropping_a_file_drops_its_sections() {
    let loader = Loader::new(Named(channel().1));
    run(
        &loader,
        "{ file = 'abc' }, { file = 'abc', section = 's{1..2}' }, { file = 'abc' }, { file = 'no', when = 'x' }",
    );
    run(
        &loader,
        "{ action = 'unload', file = 'abc', section = 's1' }, { action = 'unload', file = 'abc' }",
    );
    let trace = loader.trace(&());
    assert_eq!(
        trace.steps.iter().map(|step| step.resident).collect::<Vec<_>>(),
        [3, 5, 7, 7, 7, 5, 0]
    );
    assert_eq!(
        (trace.steps[3].status, trace.steps[4].status, trace.peak),
        (Status::Resident, Status::Skipped, 7)
    );
}

#[test]
fn a_store_that_panics_fails_one_step_and_the_rest_go_on() {
    struct Fragile;
    impl Store for Fragile {
        fn locate(&self, file: &str, _: Option<&str>) -> Result<Located> {
            assert_ne!(file, "bad");
            Ok(Located::Found(vec![0].into()))
        }
    }
    let loader = Loader::new(Fragile);
    loader.run(["bad", "good"].map(|file| Request::new("boot", Action::Load, file)), &());
    let statuses: Vec<_> = loader.trace(&()).steps.iter().map(|step| step.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Done]);
}

#[test]
fn a_part_is_had_without_waiting_for_later_requests_and_is_a_panic_once_dropped() {
    let (gate, waiting) = channel();
    let loader = Loader::new(Named(waiting));
    run(&loader, "{ file = 'first', background = true }, { file = 'slow', background = true }");
    assert_eq!(loader.get("first", None).unwrap(), "first");
    gate.send(()).unwrap();
    run(&loader, "{ action = 'unload', file = 'first', background = true }");
    assert_eq!(loader.get("first", None).unwrap(), "first");
    assert_eq!(loader.trace(&()).panic_loads().count(), 1);
}
