use callsheet_formats::Id;
use callsheet_formats::crystal::EVERY_LANGUAGE;
use callsheet_mount::Variables;
use serde::Deserialize;

use crate::{Error, Result};

/// The `[crystal]` part of a profile.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    /// The languages, by their bits in a specialisation mask, from the lowest.
    languages: Vec<String>,
    /// The version in `GlobalData`, if it is known.
    pub(super) event_version: Option<i32>,
}

impl Settings {
    fn bits(&self) -> impl Iterator<Item = (u32, &str)> {
        (0..u32::BITS).zip(&self.languages).map(|(bit, name)| (1 << bit, name.as_str()))
    }

    /// The game's own mask in a situation.
    pub(super) fn mask(&self, variables: &Variables) -> Result<u32> {
        if let Some(mask) = variables.get("mask") {
            let parsed = Id::parse(mask).map(|id| id.0).or_else(|| mask.parse().ok());
            return parsed.ok_or_else(|| {
                Error::unknown("mask", mask, ["any 32-bit number such as 0x80000001"])
            });
        }
        let language = variables.get("language").unwrap_or_default();
        let found = self.bits().find(|(_, name)| name.eq_ignore_ascii_case(language));
        found
            .map(|(bit, _)| bit)
            .ok_or_else(|| Error::unknown("language", language, &self.languages))
    }

    /// A mask, with the languages that it has.
    pub(super) fn describe(&self, mask: u32) -> String {
        let names: Vec<&str> =
            self.bits().filter(|(bit, _)| mask & bit != 0).map(|(_, name)| name).collect();
        let languages = match mask {
            EVERY_LANGUAGE => "every language".into(),
            _ if names.is_empty() => "no language".into(),
            _ => names.join(", "),
        };
        format!("{languages} (mask {:#})", Id(mask))
    }
}
