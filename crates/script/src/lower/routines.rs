//! Actors' routines, which have a few commands of their own.

use callsheet_runtime::{Attribute, Fixed, FunctionId, Kind, Move, Position};

use super::{ACTOR, Lowering, SPOT, number};
use crate::diagnostics::{NOT_ALLOWED, did_you_mean};
use crate::ir::{Access, Step};
use crate::syntax::ast::{self, ExprKind, Name, StatementKind as Written};
use crate::{Span, Type};

const COMMANDS: [&str; 19] = [
    "wait", "walk", "walk_by", "put", "wander", "approach", "face", "turn", "speed", "animate",
    "sound", "show", "hide", "camera", "call", "remove", "set", "clear", "flip",
];

impl Lowering<'_, '_> {
    pub(super) fn routine(&mut self, function: FunctionId, name: &Name, steps: &[ast::Statement]) {
        self.begin(&format!("routine {}", name.text));
        self.function(function, name.span, |this| {
            this.steps(steps, false);
            Vec::new()
        });
    }

    fn cursor(&self) -> u32 {
        number(self.here.function.steps.len())
    }

    fn add_moves(&mut self, moves: impl IntoIterator<Item = Move>) {
        self.here.function.steps.extend(moves.into_iter().map(Step::Move));
    }

    fn steps(&mut self, statements: &[ast::Statement], in_repeat: bool) {
        for statement in statements {
            self.step(statement, in_repeat);
        }
    }

    fn refuse(&mut self, span: Span, message: &str, fix: impl Into<String>) -> Option<()> {
        self.diagnostics.error(&NOT_ALLOWED, span, message, fix);
        None
    }

    fn step(&mut self, statement: &ast::Statement, in_repeat: bool) -> Option<()> {
        let top = self.cursor();
        match &statement.kind {
            Written::Call(name, arguments) => self.routine_command(name, arguments)?,
            Written::While(None, body) => {
                let errors = self.diagnostics.errors;
                self.steps(body, in_repeat);
                let takes_time = |step: &Step| {
                    matches!(
                        step,
                        Step::Move(
                            Move::Wait(1..) | Move::AwaitArrival | Move::Wander(_) | Move::Call(_)
                        )
                    )
                };
                if errors == self.diagnostics.errors
                    && !self.here.function.steps[top as usize..].iter().any(takes_time)
                {
                    return self.refuse(
                        statement.span,
                        "this loop never lets a frame pass",
                        "add a `wait`",
                    );
                }
                // A lap that had nowhere to walk still takes its frame.
                self.add_moves([Move::Wait(1), Move::Jump(top)]);
            }
            Written::Repeat(times, body) if !in_repeat => {
                let times = self.bounded(times, 1..=0xFFFE)?;
                self.steps(body, true);
                self.add_moves([Move::Repeat { times, cursor: top }]);
            }
            Written::If(condition, then, otherwise) => {
                let (wanted, flag) = if let ExprKind::Not(flag) = &condition.kind {
                    (false, &**flag)
                } else {
                    (true, condition)
                };
                let Some(flag) = flag.as_name() else {
                    return self.refuse(
                        condition.span,
                        "a routine can test only one flag",
                        "for more, `call` a procedure",
                    );
                };
                let flag = self.resolve(Kind::Flag, &flag, Access::Read)?;
                self.add_moves([Move::TestFlag(flag), Move::End]);
                self.steps(then, in_repeat);
                let skip = self.cursor();
                self.add_moves([Move::End]);
                self.steps(otherwise, in_repeat);
                self.here.function.steps[top as usize + 1] =
                    Step::Move(Move::JumpIf(!wanted, skip + 1));
                self.here.function.steps[skip as usize] = Step::Move(Move::Jump(self.cursor()));
            }
            Written::Return(None) => self.add_moves([Move::End]),
            _ => {
                return self.refuse(
                    statement.span,
                    "a routine has only commands, `if`, `loop`, and one `repeat` at a time",
                    "for more, `call` a procedure",
                );
            }
        }
        Some(())
    }

    fn routine_command(&mut self, name: &Name, arguments: &[ast::Expr]) -> Option<()> {
        let moves = match (name.text.as_str(), arguments) {
            ("wait", [frames]) => vec![Move::Wait(self.bounded(frames, 0..=i32::MAX)?)],
            (verb @ ("walk" | "put"), [spot]) => {
                let spot = self.constant(spot, SPOT)?;
                self.here.function.steps.push(if verb == "walk" {
                    Step::Walk(spot)
                } else {
                    Step::Put(spot)
                });
                Vec::from_iter((verb == "walk").then_some(Move::AwaitArrival))
            }
            ("walk_by", [x, z]) => vec![
                Move::WalkBy(Position::pixels(
                    self.bounded(x, -0x7FFF..=0x7FFF)?,
                    self.bounded(z, -0x7FFF..=0x7FFF)?,
                )),
                Move::AwaitArrival,
            ],
            ("wander", []) => vec![Move::Wander(None), Move::AwaitArrival],
            ("wander", [radius]) => {
                vec![Move::Wander(Some(self.bounded(radius, 1..=0x7FFF)?)), Move::AwaitArrival]
            }
            ("approach", [other]) => vec![
                Move::Set(Attribute::Linked, self.constant(other, ACTOR)?),
                Move::ApproachLinked,
                Move::AwaitArrival,
            ],
            ("face", [other]) => {
                vec![Move::Set(Attribute::Linked, self.constant(other, ACTOR)?), Move::FaceLinked]
            }
            ("turn", [facing]) => {
                vec![Move::Set(Attribute::Facing, self.constant(facing, Type::Facing)?)]
            }
            ("speed", [speed]) => {
                let Fixed(speed) = Fixed::hundredths(self.bounded(speed, 1..=0x7FFF)?);
                vec![Move::Set(Attribute::Speed, speed), Move::Set(Attribute::Acceleration, speed)]
            }
            ("animate", [animation]) => vec![Move::Set(
                Attribute::Animation,
                self.constant(animation, Type::Named(Kind::Animation))?,
            )],
            ("sound", [sound]) => {
                vec![Move::Sound(self.constant(sound, Type::Named(Kind::Sound))?.cast_unsigned())]
            }
            (verb @ ("show" | "hide"), []) => vec![Move::Show(verb == "show")],
            ("camera", []) => vec![Move::TakeCamera],
            ("call", [procedure]) => vec![Move::Call(
                self.constant(procedure, Type::Named(Kind::Procedure))?.cast_unsigned(),
            )],
            ("remove", []) => vec![Move::Remove],
            ("set" | "clear" | "flip", flags) => {
                let changes = self.flag_changes(name, flags)?.into_iter();
                changes
                    .map(|(flag, value)| {
                        value.map_or(Move::FlipFlag(flag), |value| Move::SetFlag(flag, value))
                    })
                    .collect()
            }
            (word, _) if COMMANDS.contains(&word) => {
                return self.wrong(
                    name.span,
                    format!("in a routine, `{word}` takes other arguments"),
                    "leave the actor out: it is the one who performs it",
                );
            }
            (word, _) => {
                return self.refuse(
                    name.span,
                    &format!("a routine has no command `{word}`"),
                    did_you_mean(word, COMMANDS, format!("it has {}", COMMANDS.join(", "))),
                );
            }
        };
        self.add_moves(moves);
        Some(())
    }
}
