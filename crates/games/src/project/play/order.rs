//! One line of a file of inputs, and the same line for an input that was given.

use callsheet_runtime::{Aim, Direction, Input, Kind, Stage};
use callsheet_script::suggest;

use super::number;

/// The words that are a whole input.
const PLAIN: [(&str, Input); 8] = [
    ("yes", Input::Answer(true)),
    ("no", Input::Answer(false)),
    ("win", Input::Outcome(true)),
    ("lose", Input::Outcome(false)),
    ("press", Input::Press),
    ("menu", Input::Menu),
    ("pause", Input::Pause),
    ("close", Input::Close),
];

const OTHERS: [&str; 21] = [
    "talk", "search", "touch", "exit", "go", "use", "cast", "buy", "sell", "raise", "step", "push",
    "face", "wait", "save", "load", "restore", "end", "scene", "entrance", "set",
];

/// For how many frames `push` pushes, which is enough for any usual door.
const PUSH_FRAMES: u32 = 13;

/// A line, with its names still unresolved: they belong to whichever scene it is carried out in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Order {
    Plain(Input),
    /// An input, so many times over.
    Repeated(Input, u32),
    Push(Direction, u32),
    /// A verb, what it is done to, and what that is aimed at.
    Named(&'static str, String, Option<String>),
    Save,
    /// From a save that the line holds, or else from the last `save`.
    Load(Option<String>),
    Restore(String),
    End,
}

impl Order {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (word, rest) = text
            .split_once(char::is_whitespace)
            .map_or((text, ""), |(word, rest)| (word, rest.trim()));
        let verbs = || PLAIN.iter().map(|(own, _)| *own).chain(OTHERS);
        let verb =
            verbs().find(|own| own.eq_ignore_ascii_case(word)).ok_or_else(|| {
                match suggest(word, verbs()) {
                    Some(near) => format!("`{word}` is no input; did you mean `{near}`?"),
                    None => format!("`{word}` is no input; a comment starts with `#`"),
                }
            })?;
        // A stored file takes the whole line.
        match verb {
            "load" if !rest.is_empty() && !rest.starts_with('#') => {
                return Ok(Self::Load(Some(rest.into())));
            }
            "restore" => return Ok(Self::Restore(rest.into())),
            _ => {}
        }
        let words: Vec<&str> =
            rest.split('#').next().unwrap_or_default().split_whitespace().collect();
        let direction = |word: &str| {
            Direction::named(word)
                .ok_or_else(|| format!("`{word}` is not north, south, east or west"))
        };
        let times = |words: &[&str], usual| {
            words
                .first()
                .map_or(Ok(usual), |word| word.parse().map_err(|_| format!("`{word}` is no count")))
        };
        Ok(match (verb, &words[..], PLAIN.iter().find(|(own, _)| *own == verb)) {
            (_, [], Some((_, input))) => Self::Plain(*input),
            ("step", [way, count @ ..], _) if count.len() < 2 => {
                Self::Repeated(Input::Step(direction(way)?), times(count, 1)?)
            }
            ("push", [way, frames @ ..], _) if frames.len() < 2 => {
                Self::Push(direction(way)?, times(frames, PUSH_FRAMES)?)
            }
            ("face", [way], _) => Self::Plain(Input::Face(direction(way)?)),
            ("wait", [_], _) => Self::Repeated(Input::Idle, times(&words, 1)?),
            ("save", [], _) => Self::Save,
            ("load", [], _) => Self::Load(None),
            ("end", [], _) => Self::End,
            ("use" | "cast", [name, at, aim], _) if at.eq_ignore_ascii_case("at") => {
                Self::Named(verb, (*name).into(), Some((*aim).into()))
            }
            ("scene" | "entrance" | "set", [_, ..], _) => Self::Named(verb, words.join(" "), None),
            (
                "talk" | "search" | "touch" | "exit" | "go" | "use" | "cast" | "buy" | "sell"
                | "raise",
                [name],
                _,
            ) => Self::Named(verb, (*name).into(), None),
            _ => {
                return Err(format!(
                    "`{verb}` takes other words than these; docs/playing.md lists the inputs"
                ));
            }
        })
    }
}

fn scene(stage: &Stage) -> u32 {
    stage.field().scene.unwrap_or_default()
}

/// The code of a spot's cells, or a code given as a number.
fn code(stage: &Stage, name: &str) -> Result<u16, String> {
    name.parse().or_else(|_| {
        let spot = stage
            .map()
            .spots
            .get(number(stage.game(), Kind::Spot, name, scene(stage))? as usize)
            .copied()
            .flatten();
        spot.map(|spot| spot.code).ok_or_else(|| format!("this scene's map has no {name}"))
    })
}

/// The input of a verb that names something.
pub(super) fn resolve(
    stage: &Stage,
    verb: &str,
    name: &str,
    aim: Option<&str>,
) -> Result<Input, String> {
    let find = |kind, name| number(stage.game(), kind, name, scene(stage));
    let aim = aim.map(|name| match name.strip_prefix("cell:") {
        Some(name) => code(stage, name).map(Aim::Cell),
        None if name == "anything" => Ok(Aim::Anything),
        None => {
            find(Kind::Actor, name).map(Aim::Actor).or_else(|_| code(stage, name).map(Aim::Cell))
        }
    });
    Ok(match verb {
        "talk" => Input::Talk(find(Kind::Actor, name)?),
        "search" => Input::Search(code(stage, name)?),
        "use" => Input::Use(find(Kind::Item, name)?, aim.transpose()?),
        "cast" => Input::Cast(find(Kind::Ability, name)?, aim.transpose()?),
        "buy" => Input::Buy(find(Kind::Item, name)?),
        "sell" => Input::Sell(find(Kind::Item, name)?),
        "raise" => Input::Raise(find(Kind::Signal, name)?),
        _ => Input::Touch(code(stage, name)?),
    })
}

/// The line that gives an input.
pub(super) fn describe(input: Input, stage: &Stage) -> String {
    let label = |kind, number| stage.game().label(kind, number, scene(stage));
    let at = |aim| match aim {
        Some(Aim::Actor(actor)) => format!(" at {}", label(Kind::Actor, actor)),
        Some(Aim::Cell(code)) => format!(" at cell:{code}"),
        Some(Aim::Anything) => " at anything".into(),
        None => String::new(),
    };
    match input {
        Input::Step(direction) => format!("step {}", direction.name()),
        Input::Face(direction) => format!("face {}", direction.name()),
        Input::Talk(actor) => format!("talk {}", label(Kind::Actor, actor)),
        Input::Touch(code) => format!("touch {code}"),
        Input::Search(code) => format!("search {code}"),
        Input::Use(item, aim) => format!("use {}{}", label(Kind::Item, item), at(aim)),
        Input::Cast(ability, aim) => format!("cast {}{}", label(Kind::Ability, ability), at(aim)),
        Input::Buy(item) => format!("buy {}", label(Kind::Item, item)),
        Input::Sell(item) => format!("sell {}", label(Kind::Item, item)),
        Input::Raise(signal) => format!("raise {}", label(Kind::Signal, signal)),
        _ => PLAIN.iter().find(|(_, own)| *own == input).map_or("wait 1", |(word, _)| word).into(),
    }
}
