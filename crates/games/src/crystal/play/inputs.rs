//! A file of inputs, which scripts what the game around the levels does.

use std::collections::VecDeque;

use callsheet_formats::text::{BadLine, numbered_lines};
use callsheet_guest::crystal::{Answer, Handle};
use callsheet_runtime::{self as runtime, Happening, Kind, LevelId, Scope, Service, Sort};
use callsheet_script::suggest;

use super::LevelPlay;
use super::settings::Assignment;
use crate::Result;

const VERBS: [&str; 14] = [
    "wait", "instance", "intro", "remove", "cross", "uncross", "answer", "unit", "set", "trigger",
    "active", "load", "unload", "relocate",
];

#[derive(Debug)]
pub(super) struct Line {
    pub(super) number: usize,
    /// The frame before which it is given.
    frame: u64,
    order: Order,
}

#[derive(Debug)]
enum Order {
    Present(Handle, bool),
    Crossed(u32, bool),
    Answer(Answer),
    /// Where the player is.
    Unit(i32),
    Set(Assignment),
    /// For one level, or else for all that are loaded.
    Trigger(Option<LevelId>, i32),
    Active(Option<LevelId>, i32),
    Loaded(LevelId, bool),
    Relocate(i32),
}

pub(super) fn whole(word: &str) -> Result<i32, String> {
    let number = match word.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(1),
        "false" | "no" | "off" | "null" => Some(0),
        digits => digits.strip_prefix("0x").map_or(digits.parse().ok(), |digits| {
            u32::from_str_radix(digits, 16).ok().map(u32::cast_signed)
        }),
    };
    number.ok_or_else(|| format!("`{word}` is no whole number"))
}

/// A value of some sort.
pub(super) fn bits(word: &str, sort: Option<Sort>) -> Result<i32, String> {
    if sort != Some(Sort::Float) {
        return whole(word);
    }
    let float = word
        .parse::<f32>()
        .ok()
        .filter(|own| own.is_finite())
        .ok_or_else(|| format!("`{word}` is no number"))?;
    Ok(float.to_bits().cast_signed())
}

fn id(word: &str) -> Result<u32, String> {
    Some(whole(word)?.cast_unsigned())
        .filter(|&id| id < Handle::IDS)
        .ok_or_else(|| format!("an id is from 0 to {}", Handle::IDS - 1))
}

/// A handle in the words that a play prints it in, or a number.
fn value(text: &str, sort: Option<Sort>) -> Result<i32, String> {
    let handle = match text.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["instance", own] => Handle::Instance(id(own)?),
        ["intro", own] => Handle::Intro(id(own)?),
        ["signal", own] => Handle::Signal(id(own)?),
        ["player"] => Handle::Player,
        ["camera"] => Handle::Camera,
        ["unit"] => Handle::Unit(0),
        ["level"] => Handle::Level(0),
        [word] if sort.is_none() && word.contains('.') => return bits(word, Some(Sort::Float)),
        _ => return bits(text.trim(), sort),
    };
    Ok(handle.address().cast_signed())
}

impl LevelPlay {
    pub(super) fn parse(&mut self, text: &str) -> Result<VecDeque<Line>, BadLine> {
        let (mut lines, mut frame) = (VecDeque::new(), self.engine.stage().frame() + 1);
        for (number, text) in numbered_lines(text) {
            let (text, bad) =
                (text.split('#').next().unwrap_or_default().trim(), |cause: String| {
                    BadLine::new(number, cause)
                });
            let (mut word, mut rest) = first_word(text);
            if let Some(given) = word.strip_prefix('@') {
                let given = given.parse().map_err(|_| bad(format!("`{given}` is no frame")))?;
                frame = Some(given)
                    .filter(|&given| given >= frame)
                    .ok_or_else(|| bad("this frame has passed".into()))?;
                (word, rest) = first_word(rest);
            }
            if word.eq_ignore_ascii_case("wait") {
                let frames: u32 =
                    rest.parse().map_err(|_| bad(format!("`{rest}` is no count of frames")))?;
                frame = frame.saturating_add(frames.into());
                self.due = self.due.max(frame - 1);
            } else if !text.is_empty() {
                lines.push_back(Line {
                    number,
                    frame,
                    order: self.order(word, rest).map_err(bad)?,
                });
            }
        }
        Ok(lines)
    }

    fn order(&self, word: &str, rest: &str) -> Result<Order, String> {
        let verb = word.to_lowercase();
        Ok(match (verb.as_str(), first_word(rest)) {
            (known, ("", _)) if VERBS.contains(&known) => {
                return Err(format!("`{verb}` needs something after it"));
            }
            ("instance", _) => Order::Present(Handle::Instance(id(rest)?), true),
            ("intro", _) => Order::Present(Handle::Intro(id(rest)?), true),
            ("remove", (kind, own)) if kind.eq_ignore_ascii_case("intro") => {
                Order::Present(Handle::Intro(id(own)?), false)
            }
            ("remove", (kind, own)) => Order::Present(
                Handle::Instance(id(if kind.eq_ignore_ascii_case("instance") {
                    own
                } else {
                    rest
                })?),
                false,
            ),
            ("cross" | "uncross", _) => Order::Crossed(id(rest)?, verb == "cross"),
            ("answer", _) => Order::Answer(self.answer(rest)?),
            ("unit", _) => Order::Unit(
                whole(rest)
                    .or_else(|_| self.level(rest).map(|level| self.units[level as usize]))?,
            ),
            ("set", _) => Order::Set(self.setting(rest)?),
            ("trigger", _) => self.trigger(rest).map(|(level, id)| Order::Trigger(level, id))?,
            ("active", _) => self.trigger(rest).map(|(level, id)| Order::Active(level, id))?,
            ("load" | "unload", _) => Order::Loaded(self.level(rest)?, verb == "load"),
            ("relocate", _) => Order::Relocate(
                rest.strip_prefix('-')
                    .map_or(whole(rest), |size| whole(size).map(i32::wrapping_neg))?,
            ),
            _ => {
                let hint = suggest(word, VERBS).map_or_else(
                    || format!("they are {}", VERBS.join(", ")),
                    |near| format!("did you mean `{near}`?"),
                );
                return Err(format!("`{word}` is no input for a level; {hint}"));
            }
        })
    }

    /// `NAME(ARGUMENTS) = RESULT`, as a play prints a call. `*` is any argument.
    fn answer(&self, text: &str) -> Result<Answer, String> {
        let (call, result) =
            text.rsplit_once('=').ok_or("write it as `answer INSTANCE_Query(4, 233) = 1`")?;
        let (name, arguments) =
            call.trim().split_once(['(', ' ']).map_or((call.trim(), ""), |(name, rest)| {
                (name, rest.trim().trim_start_matches('(').trim_end_matches(')'))
            });
        let functions = || self.services.iter().filter(|own| !own.is_field());
        let slot = name.strip_prefix("slot_").unwrap_or(name).parse::<u32>().ok();
        let known = functions()
            .find(|own| own.name.eq_ignore_ascii_case(name) || Some(own.offset) == slot)
            .cloned();
        let unknown = |slot| Service { takes: vec![Sort::Number; 8], ..Service::unknown(slot) };
        let service = known.or(slot.map(unknown)).ok_or_else(|| {
            let hint = suggest(name, functions().map(|own| &*own.name))
                .map(|near| format!("; did you mean {near}?"));
            format!("the game has no service {name}{}", hint.unwrap_or_default())
        })?;
        let given: Vec<&str> =
            arguments.split(',').map(str::trim).filter(|_| !arguments.is_empty()).collect();
        if given.len() > service.takes.len() {
            return Err(format!(
                "{} takes {}",
                service.name,
                callsheet_findings::wording::count(service.takes.len(), "argument")
            ));
        }
        let argument = |(&text, &sort): (&&str, &Sort)| match (text, sort) {
            ("*", _) => Ok(None),
            (_, Sort::Text | Sort::Float) => Err("write `*` for a text or a float".to_owned()),
            _ => value(text, Some(sort)).map(Some),
        };
        let arguments = given.iter().zip(&service.takes).map(argument).collect::<Result<_, _>>()?;
        Ok(Answer { slot: service.offset, arguments, result: value(result, service.gives)? })
    }

    /// A trigger's name or number, perhaps after its level's name and a dot.
    fn trigger(&self, text: &str) -> Result<(Option<LevelId>, i32), String> {
        let (level, name) = text.rsplit_once('.').map_or(Ok((None, text)), |(level, name)| {
            self.level(level).map(|level| (Some(level), name))
        })?;
        let triggers =
            || self.engine.stage().game().symbols.iter().filter(|own| own.kind == Kind::Trigger);
        let named = triggers().filter_map(|own| match own.scope {
            Scope::Module(owner)
                if level.is_none_or(|level| level == owner)
                    && own.name.eq_ignore_ascii_case(name) =>
            {
                Some((Some(owner), own.number.cast_signed()))
            }
            _ => None,
        });
        let has = |id: i32| {
            (0..).zip(&self.levels).filter(|(own, _)| level.is_none_or(|level| level == *own)).any(
                |(owner, own)| {
                    own.takes_any_trigger
                        || triggers().any(|own| {
                            own.scope == Scope::Module(owner) && own.number.cast_signed() == id
                        })
                },
            )
        };
        match named.collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] if whole(name).is_ok_and(|id| !has(id)) => {
                Err(format!("there is no trigger {text}"))
            }
            [] => whole(name).map(|id| (level, id)).map_err(|_| {
                let hint = suggest(name, triggers().map(|own| own.name.as_str()))
                    .map_or("give its number".into(), |near| format!("did you mean {near}?"));
                format!("no trigger is known as {name}; {hint}")
            }),
            _ => Err(format!("several levels have such a trigger; write LEVEL.{name}")),
        }
    }

    /// The inner error is a level's own fault.
    pub(super) fn give_due(&mut self) -> Result<runtime::Result<()>> {
        let frame = self.engine.stage().frame() + 1;
        while let Some(Line { number, order, .. }) =
            self.lines.pop_front_if(|line| line.frame <= frame)
        {
            let done =
                self.carry_out(order).map_err(|cause| self.error(BadLine::new(number, cause)))?;
            if done.is_err() {
                return Ok(done);
            }
        }
        Ok(Ok(()))
    }

    fn carry_out(&mut self, order: Order) -> Result<runtime::Result<()>, String> {
        let loaded: Vec<_> = self.engine.stage().units().iter().map(|unit| unit.level).collect();
        let chosen = |wanted: Option<LevelId>| match wanted {
            Some(level) if !loaded.contains(&level) => Err("its level is not loaded"),
            _ => Ok(loaded
                .iter()
                .copied()
                .filter(move |&level| wanted.is_none_or(|own| own == level))),
        };
        let (stage, host) = (self.engine.stage_mut(), &mut self.host);
        match order {
            Order::Present(handle, is_present) => host.set_present(handle, is_present),
            Order::Crossed(signal, is_crossed) => host.set_crossed(signal, is_crossed),
            Order::Answer(answer) => host.answer(answer),
            Order::Unit(unit) => host.put_in_unit(Handle::Player, unit),
            Order::Set(setting) => self.apply(&setting)?,
            Order::Loaded(level, true) => self.load(level)?,
            Order::Loaded(level, false) => self.engine.unload_level(level),
            Order::Relocate(delta) => {
                return Ok(chosen(None)?.try_for_each(|level| stage.relocate(level, delta)));
            }
            Order::Trigger(level, trigger) => {
                return Ok(
                    chosen(level)?.try_for_each(|level| stage.call_trigger(level, trigger, host))
                );
            }
            Order::Active(level, trigger) => {
                return Ok(chosen(level)?.try_for_each(|level| {
                    let active = stage.is_trigger_active(level, trigger, host)?;
                    stage.tell(Happening::Trigger { level, trigger, active });
                    Ok(())
                }));
            }
        }
        Ok(Ok(()))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
