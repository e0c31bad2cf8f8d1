//! The control codes in a message, such as `{page}`.

use callsheet_runtime::Argument;

use crate::diagnostics::did_you_mean;

/// The colours that `{color:…}` takes.
pub const COLORS: [&str; 7] = ["red", "green", "yellow", "blue", "magenta", "cyan", "gray"];

const CODES: [&str; 6] = ["page", "reset", "number", "item", "s", "color"];

/// One piece of a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Plain text.
    Text(&'a str),
    /// `{page}`: what follows is shown once this has been read.
    Page,
    /// `{color:NAME}`, or with `None`, `{reset}`.
    Color(Option<&'static str>),
    /// `{number}`: the next number that the message was given.
    Number,
    /// `{item}`: the name of the next item.
    Item,
    /// `{s}`: an `s`, unless the last number was 1 or -1.
    Plural,
}

/// A message's pieces, or what is wrong with it. `{{` and `}}` are braces.
pub fn parse(message: &str) -> Result<Vec<Piece<'_>>, String> {
    let (mut pieces, mut rest) = (Vec::new(), message);
    while let Some(at) = rest.find(['{', '}']) {
        let (text, from) = rest.split_at(at);
        pieces.extend((at > 0).then_some(Piece::Text(text)));
        if from.starts_with("{{") || from.starts_with("}}") {
            pieces.push(Piece::Text(&from[..1]));
            rest = &from[2..];
            continue;
        }
        let (code, after) = from
            .strip_prefix('{')
            .and_then(|from| from.split_once('}'))
            .ok_or("a brace stands alone; write `{{` or `}}` for one in the text")?;
        pieces.push(match code.split_once(':').unwrap_or((code, "")) {
            ("page", "") => Piece::Page,
            ("reset", "") => Piece::Color(None),
            ("number", "") => Piece::Number,
            ("item", "") => Piece::Item,
            ("s", "") => Piece::Plural,
            ("color", name) => {
                let color = COLORS.into_iter().find(|own| *own == name);
                Piece::Color(Some(color.ok_or_else(|| {
                    format!("there is no colour `{name}`; the colours are {}", COLORS.join(", "))
                })?))
            }
            (name, _) => {
                return Err(format!(
                    "there is no code `{{{code}}}`; {}",
                    did_you_mean(name, CODES, format!("the codes are {}", CODES.join(", ")))
                ));
            }
        });
        rest = after;
    }
    pieces.extend((!rest.is_empty()).then_some(Piece::Text(rest)));
    Ok(pieces)
}

/// How many numbers and items a message takes.
pub(crate) fn needs(pieces: &[Piece]) -> [usize; 2] {
    [Piece::Number, Piece::Item].map(|code| pieces.iter().filter(|piece| **piece == code).count())
}

/// A run of text, and its colour.
pub type Run = (String, Option<&'static str>);

/// A message's pages, with its arguments filled in. One whose codes cannot be read is shown as it is.
pub fn pages(
    message: &str,
    arguments: &[Argument],
    item_name: impl Fn(u32) -> String,
) -> Vec<Vec<Run>> {
    let mut numbers = arguments
        .iter()
        .filter_map(|own| if let Argument::Number(number) = own { Some(*number) } else { None });
    let mut items = arguments
        .iter()
        .filter_map(|own| if let Argument::Item(item) = own { Some(*item) } else { None });
    let (mut pages, mut page, mut color, mut last) = (Vec::new(), Vec::new(), None, None);
    for piece in parse(message).unwrap_or_else(|_| vec![Piece::Text(message)]) {
        match piece {
            Piece::Text(text) => page.push((text.into(), color)),
            Piece::Page => pages.push(std::mem::take(&mut page)),
            Piece::Color(name) => color = name,
            Piece::Number => {
                last = numbers.next();
                page.push((last.map_or_else(|| "?".into(), |number| number.to_string()), color));
            }
            Piece::Item => page.push((items.next().map_or_else(|| "?".into(), &item_name), color)),
            Piece::Plural => {
                page.extend((!matches!(last, Some(1 | -1))).then(|| ("s".into(), color)));
            }
        }
    }
    pages.extend((pages.is_empty() || !page.is_empty()).then_some(page));
    pages
}
