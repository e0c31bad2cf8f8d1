//! A user's situation, checked against the game and turned into the mount rules' variables.

use std::fmt;

use callsheet_mount::Variables;

use super::Install;
use super::tables::{Side, Theater};
use crate::{Error, Result, Situation};

/// The settings that can change while the game runs.
pub(super) const SETTINGS: [&str; 6] =
    ["side", "theater", "expansion", "campaign", "speech-side", "addon"];

/// What is being played. The default is the menus.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Scenario {
    pub(super) side: Option<Numbered<Side>>,
    pub(super) theater: Option<Theater>,
    pub(super) expansion: Option<Numbered<String>>,
    pub(super) is_campaign: bool,
    /// The mission's `SpeechSide` and `RequiredAddOn`, where they are not the obvious ones.
    pub(super) speech: Option<Numbered<Side>>,
    pub(super) addon: Option<usize>,
    /// An expansion that was asked for, but is not installed.
    pub(super) refused_expansion: Option<String>,
}

/// An item of a list, with its number from 1.
pub(super) type Numbered<T> = (usize, T);

impl Install {
    pub(crate) fn scenario(&self, situation: &Situation) -> Result<Scenario> {
        self.check_settings(situation)?;
        let side = |setting| {
            let find = |value| pick("side", value, &self.roster().sides, |side| &side.name);
            situation.get(setting).map(find).transpose()
        };
        let expansion = |setting| {
            let find = |value| pick("expansion", value, &self.tables.expansions, |name| name);
            situation.get(setting).filter(|value| *value != "0").map(find).transpose()
        };
        let theater =
            |value| pick("theater", value, &self.roster().theaters, |theater| &theater.name);

        let mut scenario = Scenario {
            side: side("side")?,
            theater: situation.get("theater").map(theater).transpose()?.map(|(_, theater)| theater),
            expansion: expansion("expansion")?,
            speech: side("speech-side")?,
            addon: situation
                .get("addon")
                .and(Some(expansion("addon")?.map_or(0, |(number, _)| number))),
            ..Scenario::default()
        };
        // Only a campaign mission has these two settings.
        let has_mission = scenario.speech.is_some() || scenario.addon.is_some();
        scenario.is_campaign = situation.switch("campaign")?.unwrap_or(has_mission);
        if scenario.is_campaign && scenario.side.is_none() {
            scenario.side = self.roster().sides.first().map(|side| (1, side.clone()));
        }
        if !self.is_expansion_installed() {
            scenario.refused_expansion = scenario.expansion.take().map(|(_, name)| name);
        }
        Ok(scenario)
    }
}

/// An item by name, in any letter case, or by number.
fn pick<T: Clone>(
    what: &str,
    value: &str,
    items: &[T],
    name: impl Fn(&T) -> &String,
) -> Result<Numbered<T>> {
    let numbered = || (1..).zip(items);
    let by_name = numbered().find(|(_, item)| name(item).eq_ignore_ascii_case(value));
    let found = by_name.or_else(|| numbered().find(|(number, _)| value.parse() == Ok(*number)));
    let choices = || numbered().map(|(number, item)| format!("{} ({number})", name(item)));
    found
        .map(|(number, item)| (number, item.clone()))
        .ok_or_else(|| Error::unknown(what, value, choices()))
}

impl Scenario {
    pub(crate) fn variables(&self) -> Variables {
        let mut variables = self.theater.as_ref().map(Theater::variables).unwrap_or_default();
        let mut set = |name, number: Option<usize>| {
            variables.set(name, number.map(|number| format!("{number:02}")).unwrap_or_default());
        };
        let expansion = self.expansion.as_ref().map(|(number, _)| *number);
        set("side", self.side.as_ref().map(|(number, _)| *number));
        set("speech", self.speech_side().map(|(number, _)| *number));
        set("expansion", expansion);
        set("addon", expansion.and(self.addon.or(expansion)));
        variables.with("campaign", if self.is_campaign { "yes" } else { "no" })
    }

    fn speech_side(&self) -> Option<&Numbered<Side>> {
        self.speech.as_ref().filter(|_| self.is_campaign).or(self.side.as_ref())
    }
}

/// Such as `playing Nod in SNOW, in a campaign, with Firestorm`.
impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.side, &self.theater) {
            (Some((_, side)), Some(theater)) => {
                write!(f, "playing {} in {}", side.name, theater.name)?;
            }
            (Some((_, side)), None) => write!(f, "playing {}", side.name)?,
            (None, Some(theater)) => write!(f, "at the menus, after a match in {}", theater.name)?,
            (None, None) => f.write_str("at the menus")?,
        }
        if self.is_campaign {
            f.write_str(", in a campaign")?;
        }
        if let Some((_, speech)) =
            self.speech_side().filter(|&speech| Some(speech) != self.side.as_ref())
        {
            write!(f, ", with {}'s speech", speech.name)?;
        }
        self.expansion.iter().try_for_each(|(_, name)| write!(f, ", with {name}"))
    }
}
