//! Playing a file of inputs.

use std::collections::VecDeque;

use callsheet_archive::{Blob, Source};
use callsheet_formats::text::{BadLine, UTF_8, numbered_lines};
use callsheet_runtime::{Input, Prompt, Save};

use super::order::{self, Order};
use super::walking::{self, Progress};
use super::{Play, RECORDING, Start};
use crate::Result;

/// For how many frames a line waits for someone to get out of the way: ten seconds.
const PATIENCE: u32 = 600;
/// For how many frames one line may play out: an hour.
const LONGEST: u32 = 216_000;

/// Gives a game its inputs from a file. Each waits until the one before has played out, and messages
/// dismiss themselves. One that starts with `@` and a frame is given at that frame, and until then nothing is.
#[derive(Debug, Default)]
pub struct Pilot {
    source: Source,
    lines: VecDeque<Line>,
    start: Start,
    saved: Option<Save>,
    /// For how many frames the first line has been blocked, and been first.
    blocked: u32,
    waited: u32,
    is_pushing: bool,
}

#[derive(Debug)]
struct Line {
    number: usize,
    frame: Option<u64>,
    order: Order,
}

impl Pilot {
    /// Reads a file of inputs.
    pub fn read(source: &Source, bytes: &Blob) -> Result<Self> {
        Self::parse(source, &bytes.to_text(UTF_8)?)
    }

    /// The same, from text. Errors call it `source`.
    pub fn parse(source: &Source, text: &str) -> Result<Self> {
        let mut pilot = Self { source: source.clone(), ..Self::default() };
        for (number, text) in numbered_lines(text).map(|(number, text)| (number, text.trim())) {
            if !text.is_empty() && !text.starts_with('#') && !text.eq_ignore_ascii_case(RECORDING) {
                pilot.add(number, text).map_err(|cause| pilot.error(number, cause))?;
            }
        }
        Ok(pilot)
    }

    fn add(&mut self, number: usize, text: &str) -> Result<(), String> {
        if text.starts_with("recording ") {
            return Err(format!("this Callsheet reads only `{RECORDING}`"));
        }
        let (frame, text) = match text
            .strip_prefix('@')
            .map(|rest| rest.split_once(char::is_whitespace).unwrap_or((rest, "")))
        {
            Some((frame, rest)) => (
                Some(frame.parse().map_err(|_| format!("`{frame}` is no frame"))?),
                rest.trim_start(),
            ),
            None => (None, text),
        };
        match Order::parse(text)? {
            Order::Named("scene" | "entrance" | "set", ..) if !self.lines.is_empty() => {
                return Err("this must come before the first input".into());
            }
            Order::Named("scene", name, _) => self.start.scene = Some(name),
            Order::Named("entrance", name, _) => self.start.entrance = Some(name),
            Order::Named("set", setting, _) => self.start.settings.push(setting),
            Order::Repeated(_, 0) | Order::Push(_, 0) => {}
            order => self.lines.push_back(Line { number, frame, order }),
        }
        Ok(())
    }

    fn error(&self, line: usize, cause: String) -> crate::Error {
        callsheet_archive::Error::bad_line(&self.source, BadLine::new(line, cause)).into()
    }

    /// Where the file says that the play starts.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The line of the first input that has not been given.
    pub fn unplayed(&self) -> Option<usize> {
        self.lines.iter().find(|line| line.order != Order::End).map(|line| line.number)
    }

    /// The next frame's input, or `None` once the last has played out or the game is over.
    pub fn next(&mut self, play: &mut Play) -> Result<Option<Input>> {
        let number = self.lines.front().map(|line| line.number);
        let next = self.choose(play);
        self.waited =
            if number == self.lines.front().map(|line| line.number) { self.waited + 1 } else { 0 };
        next.map_err(|cause| match self.lines.front().map(|line| line.number).or(number) {
            Some(line) => self.error(line, cause),
            None => crate::Error::Play(cause),
        })
    }

    fn choose(&mut self, play: &mut Play) -> Result<Option<Input>, String> {
        loop {
            let (engine, first) = (play.engine(), self.lines.front());
            let due = first
                .and_then(|line| line.frame)
                .map(|frame| frame.cmp(&(engine.stage().frame() + 1)));
            match (due, engine.prompt()) {
                (Some(std::cmp::Ordering::Less), _) => return Err("this frame has passed".into()),
                (Some(std::cmp::Ordering::Greater), _) => return Ok(Some(Input::Idle)),
                (None, Some(Prompt::Over(_))) => return Ok(None),
                (None, Some(prompt)) => return self.reply(&prompt.clone(), play),
                (None, None) if !engine.has_control() && !self.is_pushing => {
                    return if self.waited < LONGEST {
                        Ok(Some(Input::Idle))
                    } else {
                        Err("an hour has passed in the game, and the player has not got control back".into())
                    };
                }
                _ => {}
            }
            let Some(Line { order, frame, .. }) = first else { return Ok(None) };
            let (order, is_timed) = (order.clone(), frame.is_some());
            if order == Order::End {
                return Ok(None);
            }
            if let Some(input) = self.carry_out(order, is_timed, play)? {
                return Ok(Some(input));
            }
        }
    }

    /// Answers what the engine waits for.
    fn reply(&mut self, prompt: &Prompt, play: &Play) -> Result<Option<Input>, String> {
        self.is_pushing = false;
        if *prompt == Prompt::Message {
            return if self.waited < LONGEST {
                Ok(Some(Input::Press))
            } else {
                Err("the messages have gone on for an hour".into())
            };
        }
        let stage = play.engine().stage();
        let answer = |line: &Line| {
            let input = match &line.order {
                Order::Plain(input) => *input,
                Order::Named(verb @ ("buy" | "sell" | "use" | "cast"), name, aim) => {
                    order::resolve(stage, verb, name, aim.as_deref())?
                }
                _ => return Ok(None),
            };
            let fits = match (prompt, input) {
                (Prompt::Shop(offers), Input::Buy(item) | Input::Sell(item)) => {
                    let offer = offers
                        .iter()
                        .find(|offer| {
                            offer.item == item && offer.wanted == (input == Input::Sell(item))
                        })
                        .ok_or("the shop has no such offer")?;
                    let can = if offer.wanted {
                        stage.count(item) > 0
                    } else {
                        stage.story().coins >= offer.price
                    };
                    can.then_some(true).ok_or(if offer.wanted {
                        "the party has none"
                    } else {
                        "the party has too few coins"
                    })?
                }
                _ => play.engine().takes(input),
            };
            Ok::<_, String>(fits.then_some(input))
        };
        // What comes up on the way somewhere is answered by the line after the one that is walking.
        let is_walking = self.waited > 0 && self.blocked > 0;
        for position in 0..=usize::from(is_walking) {
            if let Some(input) = self.lines.get(position).map(answer).transpose()?.flatten() {
                self.lines.remove(position);
                return Ok(Some(input));
            }
        }
        match prompt {
            _ if self.lines.is_empty() => Ok(None),
            Prompt::Shop(_) | Prompt::Menu | Prompt::Minigame => Ok(Some(Input::Close)),
            Prompt::Battle(_) => Err("a battle is on, and waits for `win` or `lose`".into()),
            _ => Err("a question waits for `yes` or `no`".into()),
        }
    }

    /// Works on the first line. `None` if that took no frame.
    fn carry_out(
        &mut self,
        order: Order,
        is_timed: bool,
        play: &mut Play,
    ) -> Result<Option<Input>, String> {
        let stage = play.engine().stage();
        let (input, rest) = match order {
            Order::Plain(Input::Answer(_)) if !is_timed => {
                return Err("no question is being asked".into());
            }
            Order::Plain(Input::Outcome(_)) if !is_timed => return Err("no battle is on".into()),
            Order::Named("buy" | "sell", ..) if !is_timed => return Err("no shop is open".into()),
            Order::Plain(input) => (Some(input), None),
            Order::Repeated(input, times) => {
                (Some(input), (times > 1).then(|| Order::Repeated(input, times - 1)))
            }
            // It ends early if it starts something.
            Order::Push(..)
                if self.is_pushing
                    && (stage.field().pushed == 0 || !play.engine().has_control()) =>
            {
                (None, None)
            }
            Order::Push(direction, frames) => (
                Some(Input::Step(direction)),
                (frames > 1).then(|| Order::Push(direction, frames - 1)),
            ),
            Order::Named(verb, name, aim) if is_timed => {
                (Some(order::resolve(stage, verb, &name, aim.as_deref())?), None)
            }
            Order::Named(verb, name, aim) => {
                match walking::advance(stage, verb, &name, aim.as_deref())? {
                    Progress::Last(input, push) => {
                        self.finish_line(
                            push.map(|(direction, frames)| Order::Push(direction, frames)),
                        );
                        return Ok(Some(input));
                    }
                    Progress::Toward(input) if self.waited < LONGEST => {
                        self.blocked = 1;
                        return Ok(Some(input));
                    }
                    Progress::Blocked if self.blocked < PATIENCE => {
                        self.blocked += 1;
                        return Ok(Some(Input::Idle));
                    }
                    _ => return Err(format!("the leader cannot get to {}", aim.unwrap_or(name))),
                }
            }
            Order::Save => {
                self.saved = play.engine().save();
                (None, None)
            }
            Order::Load(text) => {
                let save = text.map_or_else(
                    || self.saved.clone().ok_or("nothing has been saved".into()),
                    |text| Save::parse(text.as_bytes()).map_err(|cause| cause.to_string()),
                )?;
                play.load(&save).map(|_| (None, None)).map_err(|cause| cause.to_string())?
            }
            Order::Restore(text) => play
                .restore(text.as_bytes())
                .map(|_| (None, None))
                .map_err(|cause| cause.to_string())?,
            Order::End => (None, None),
        };
        if is_timed
            && input.is_some_and(|input| input != Input::Idle && !play.engine().takes(input))
        {
            return Err(
                "the game is not waiting for this input; has it changed since this was recorded?"
                    .into(),
            );
        }
        let is_pushing = matches!(rest, Some(Order::Push(..)));
        self.finish_line(rest);
        self.is_pushing = is_pushing;
        Ok(input)
    }

    /// Drops the first line, or leaves what remains of it.
    fn finish_line(&mut self, rest: Option<Order>) {
        (self.blocked, self.waited, self.is_pushing) = (0, 0, false);
        if let Some((line, order)) = self.lines.pop_front().zip(rest) {
            self.lines.push_front(Line { frame: None, order, ..line });
        }
    }
}
