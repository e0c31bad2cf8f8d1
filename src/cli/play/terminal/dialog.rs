//! What the box below the map holds: a message, a list to choose from, or both.

use callsheet::games::project::Play;
use callsheet::runtime::{Input, Kind, Prompt};
use callsheet::script::markup::Run;

#[derive(Default, PartialEq)]
pub(super) struct Dialog {
    pub(super) title: String,
    pub(super) pages: Vec<Vec<Run>>,
    pub(super) choices: Vec<Choice>,
}

#[derive(PartialEq)]
pub(super) struct Choice {
    pub(super) label: String,
    pub(super) about: String,
    /// `None` for one that cannot be chosen now.
    pub(super) input: Option<Input>,
}

impl Choice {
    pub(super) fn new(label: impl Into<String>, input: Input) -> Self {
        Self { label: label.into(), about: String::new(), input: Some(input) }
    }
}

impl Dialog {
    pub(super) fn saying(
        title: impl Into<String>,
        text: impl Into<String>,
        choices: Vec<Choice>,
    ) -> Self {
        Self { title: title.into(), pages: vec![vec![(text.into(), None)]], choices }
    }

    /// For what the engine is waiting for.
    pub(super) fn of(play: &Play) -> Option<Self> {
        let (stage, words) = (play.engine().stage(), play.words());
        let (story, title) = (stage.story(), |kind, number| words.title(kind, number, 0));
        let answer =
            |key, yes| Choice::new(words.text(key).unwrap_or_default(), Input::Answer(yes));
        let yes_or_no = || vec![answer("stock.Yes", true), answer("stock.No", false)];
        let window = |choices| {
            let shown = stage.field().window.as_ref();
            let title = shown
                .and_then(|shown| shown.speaker)
                .map(|speaker| words.actor(speaker, stage))
                .unwrap_or_default();
            Self {
                title,
                pages: shown.map(|shown| words.pages(shown)).unwrap_or_default(),
                choices,
            }
        };
        let listed = |kind, number, label, input| Choice {
            label,
            about: words.about(kind, number).unwrap_or_default(),
            input,
        };
        let list = |title: &str, choices: Vec<Choice>| {
            let choices = choices
                .into_iter()
                .chain([Choice::new(words.text("stock.Close").unwrap_or_default(), Input::Close)])
                .collect();
            Self { title: words.text(title).unwrap_or_default().into(), pages: Vec::new(), choices }
        };
        let text = |key| words.text(key).unwrap_or_default();
        Some(match play.engine().prompt()? {
            Prompt::Message => window(Vec::new()),
            Prompt::Question => window(yes_or_no()),
            Prompt::Inn(price) => {
                Self::saying(text("stock.Inn"), format!("¤ {price}"), yes_or_no())
            }
            Prompt::Battle(battle) => {
                let choices = vec![
                    Choice::new(text("stock.Fight"), Input::Outcome(true)),
                    Choice::new(text("stock.Yield"), Input::Outcome(false)),
                ];
                Self::saying(text("stock.Battle"), title(Kind::Battle, battle.battle), choices)
            }
            Prompt::Menu => {
                let mut items = story.bag.clone();
                items.sort_unstable();
                let items = items.chunk_by(|item, next| item == next).map(|same| {
                    let times =
                        if same.len() > 1 { format!(" ×{}", same.len()) } else { String::new() };
                    listed(
                        Kind::Item,
                        same[0],
                        title(Kind::Item, same[0]) + &times,
                        Some(Input::Use(same[0], None)),
                    )
                });
                let known = stage.game().abilities.keys().filter(|&&ability| stage.knows(ability));
                let abilities = known.map(|&own| {
                    listed(
                        Kind::Ability,
                        own,
                        format!("♪ {}", title(Kind::Ability, own)),
                        Some(Input::Cast(own, None)),
                    )
                });
                list("stock.Bag", abilities.chain(items).collect())
            }
            Prompt::Shop(offers) => {
                let offers = offers
                    .iter()
                    .filter(|offer| !offer.wanted || stage.count(offer.item) > 0)
                    .map(|offer| {
                        let (verb, input) = if offer.wanted {
                            ("stock.Sell", Some(Input::Sell(offer.item)))
                        } else {
                            (
                                "stock.Buy",
                                (story.coins >= offer.price).then_some(Input::Buy(offer.item)),
                            )
                        };
                        listed(
                            Kind::Item,
                            offer.item,
                            format!(
                                "{} {}  ¤ {}",
                                text(verb),
                                title(Kind::Item, offer.item),
                                offer.price
                            ),
                            input,
                        )
                    });
                list("stock.Shop", offers.collect())
            }
            Prompt::Minigame => list("stock.Close", Vec::new()),
            Prompt::Over(ending) => {
                Self::saying(text("stock.TheEnd"), title(Kind::Ending, (*ending)?), Vec::new())
            }
        })
    }
}
