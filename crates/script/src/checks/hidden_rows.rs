use callsheet_findings::Code;
use callsheet_runtime::{Aim, Condition, Event, FunctionId, Response, Trigger};
use foldhash::HashMap;

use crate::Command;
use crate::diagnostics::Diagnostics;
use crate::ir::{Expr, Guard, Program, Storage};

pub(crate) static HIDDEN_ROW: Code = Code {
    name: "hidden-row",
    summary: "An event, an exit or an actor's row never counts, because an earlier row always matches first.",
    explanation: "\
The first row that matches wins, so the special cases go above the general one. Guards are compared
as logic over their flags and tests, so `if a` and `unless a` together hide a third row. A search of a
container matches even once it is empty, and a touch comes before an exit on the same spot.",
};

/// With more separate tests than this among the rows, they are not compared.
const MOST_TESTS: usize = 10;

pub(crate) fn check(program: &Program, diagnostics: &mut Diagnostics) {
    let kind_of =
        |ability| program.header.game.abilities.get(&ability).map_or(ability, |own| own.kind);
    for module in &program.modules {
        let mut events: HashMap<Trigger, Vec<(&Event, Row)>> = HashMap::default();
        for (guard, event) in &module.tables.events {
            let with = |aim: Option<Aim>| match event.trigger {
                Trigger::Search { code, .. } => Trigger::Search { code, container: 0 },
                Trigger::Item(item, own) => Trigger::Item(item, aim.unwrap_or(own)),
                Trigger::Ability(ability, phase, own) => {
                    Trigger::Ability(kind_of(ability), phase, aim.unwrap_or(own))
                }
                other => other,
            };
            let is_as_wide = |earlier: &Event| {
                earlier.facing.is_none_or(|facing| Some(facing) == event.facing)
                    && earlier.push <= event.push
            };
            let rivals = [with(None), with(Some(Aim::Anything))];
            let rivals = rivals[..=usize::from(rivals[0] != rivals[1])]
                .iter()
                .filter_map(|trigger| events.get(trigger))
                .flat_map(|rows| nearest(rows));
            let earlier: Vec<&Row> =
                rivals.filter(|(earlier, _)| is_as_wide(earlier)).map(|(_, row)| row).collect();
            let row = Row::of_event(guard, event);
            report(&row, &earlier, diagnostics);
            events.entry(with(None)).or_default().push((event, row));
        }
        for (guard, exit) in &module.tables.events {
            let Trigger::Exit(code) = exit.trigger else { continue };
            let touches = events.get(&Trigger::Touch(code)).map_or(&[][..], |rows| nearest(rows));
            let is_in_the_way = |touch: &Event| touch.facing.is_none() && touch.push.is_none();
            // One that only passes the touch on, or that may itself leave, is meant to be there.
            let leaves = |touch: &Event| matches!(touch.response, Response::Function(function) if travels(program, function));
            if touches
                .iter()
                .all(|(touch, _)| touch.response != Response::Nothing && !leaves(touch))
            {
                let earlier: Vec<&Row> = touches
                    .iter()
                    .filter(|(touch, _)| is_in_the_way(touch))
                    .map(|(_, row)| row)
                    .collect();
                report(&Row::of_event(guard, exit), &earlier, diagnostics);
            }
        }
        check_numbered(
            module.tables.exits.iter().map(|(guard, (number, _))| (*number, guard)),
            diagnostics,
        );
        // Rows for another scene's map are passed over, whatever their guards.
        let actors = module.tables.actors.iter().filter(|_| module.scenes.len() == 1);
        check_numbered(actors.map(|(guard, row)| (row.actor, guard)), diagnostics);
    }
}

/// Whether a function takes an exit itself, or calls a procedure that might.
fn travels(program: &Program, function: FunctionId) -> bool {
    let (function, mut leaves) = (&program.functions[function as usize], false);
    for statement in &function.body {
        statement.visit(&mut |_, expr| {
            leaves |= matches!(expr, Expr::Command(Command::Leave | Command::Goto, _));
        });
    }
    leaves || !function.calls.is_empty()
}

fn check_numbered<'a>(rows: impl Iterator<Item = (u32, &'a Guard)>, diagnostics: &mut Diagnostics) {
    let mut by_number: HashMap<u32, Vec<Row>> = HashMap::default();
    for (number, guard) in rows {
        let (row, earlier) = (Row { guard, once: None }, by_number.entry(number).or_default());
        report(&row, &nearest(earlier).iter().collect::<Vec<_>>(), diagnostics);
        earlier.push(row);
    }
}

/// The rows that a new one is compared with.
fn nearest<T>(earlier: &[T]) -> &[T] {
    &earlier[earlier.len().saturating_sub(4 * MOST_TESTS)..]
}

struct Row<'a> {
    guard: &'a Guard,
    /// That the flag of its `once` is clear.
    once: Option<Expr>,
}

impl<'a> Row<'a> {
    fn of_event(guard: &'a Guard, event: &Event) -> Self {
        let outlasts = event.outlasts_condition();
        let flag = if let (Condition::Clear(flag), false) = (event.condition, outlasts) {
            Some(flag)
        } else {
            None
        };
        Self { guard, once: flag.map(|flag| Expr::Not(Expr::Read(Storage::Flag(flag)).into())) }
    }

    /// Each condition, and whether it is tested on entering. The same test at two times may differ.
    fn conditions(&self) -> impl Iterator<Item = (&Expr, bool)> {
        let live = self.guard.live.iter().chain(&self.once);
        self.guard.asked.iter().map(|asked| (asked, true)).chain(live.map(|live| (live, false)))
    }
}

fn report(row: &Row, earlier: &[&Row], diagnostics: &mut Diagnostics) {
    let Some(last) = earlier.last() else { return };

    let mut tests = Vec::new();
    for (condition, on_entering) in earlier.iter().chain([&row]).flat_map(|row| row.conditions()) {
        collect_tests(condition, on_entering, &mut tests);
    }
    let matches = |row: &Row, truths: u32| {
        row.conditions()
            .all(|(condition, on_entering)| holds(condition, on_entering, &tests, truths))
    };
    let always = earlier.iter().find(|row| row.conditions().next().is_none());
    let is_covered = || {
        (0..1 << tests.len())
            .all(|truths| !matches(row, truths) || earlier.iter().any(|row| matches(row, truths)))
    };
    if always.is_some() || tests.len() <= MOST_TESTS && is_covered() {
        let message = format!(
            "this never happens: the row at {} or one above it always matches first",
            diagnostics.locate(always.unwrap_or(last).guard.span)
        );
        diagnostics.warn(
            &HIDDEN_ROW,
            row.guard.span,
            message,
            "give that row a narrower guard, or if both are events, move this one above it",
        );
    }
}

fn collect_tests<'a>(condition: &'a Expr, on_entering: bool, tests: &mut Vec<(&'a Expr, bool)>) {
    match condition {
        Expr::Number(_) => {}
        Expr::Not(inner) => collect_tests(inner, on_entering, tests),
        Expr::And(sides) | Expr::Or(sides) => {
            sides.iter().for_each(|side| collect_tests(side, on_entering, tests));
        }
        test if tests.len() <= MOST_TESTS && !tests.contains(&(test, on_entering)) => {
            tests.push((test, on_entering));
        }
        _ => {}
    }
}

/// `truths` has a bit for each of the tests.
fn holds(condition: &Expr, on_entering: bool, tests: &[(&Expr, bool)], truths: u32) -> bool {
    let of = |part: &Expr| holds(part, on_entering, tests, truths);
    match condition {
        Expr::Number(value) => *value != 0,
        Expr::Not(inner) => !of(inner),
        Expr::And(sides) => sides.iter().all(of),
        Expr::Or(sides) => sides.iter().any(of),
        test => tests
            .iter()
            .position(|own| *own == (test, on_entering))
            .is_some_and(|bit| truths >> bit & 1 == 1),
    }
}
