use std::collections::BTreeMap;

use callsheet_mount::Variables;

use crate::{Error, Result};

/// What the player is doing, as settings such as `side` and `theater`. Each profile says which it
/// has. With none, the game is at its menus.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Situation(BTreeMap<String, String>);

impl Situation {
    /// A copy with one more setting.
    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.0.insert(name.to_ascii_lowercase(), value.into());
        self
    }

    /// A setting's value.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Every setting, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Refuses any setting but `level` and a profile's variables.
    pub(crate) fn require_known(&self, declared: &Variables) -> Result<()> {
        let names = || declared.iter().map(|(name, _)| name).chain(["level"]);
        let unknown = self.iter().find(|(name, _)| names().all(|known| known != *name));
        unknown.map_or(Ok(()), |(name, _)| Err(Error::unknown("setting", name, names())))
    }

    /// The settings that change a profile's variables.
    pub(crate) fn over(&self, declared: &Variables) -> Result<Variables> {
        let mut given = Variables::default();
        for (name, default) in declared.iter() {
            let value = if matches!(default, "yes" | "no") {
                self.switch(name)?.map(|is_on| if is_on { "yes" } else { "no" })
            } else {
                self.get(name)
            };
            if let Some(value) = value {
                given.set(name, value);
            }
        }
        Ok(given)
    }

    /// A setting that is yes or no.
    pub(crate) fn switch(&self, name: &str) -> Result<Option<bool>> {
        let read = |value: &str| match value.to_ascii_lowercase().as_str() {
            "yes" | "true" | "on" | "1" => Ok(true),
            "no" | "false" | "off" | "0" => Ok(false),
            _ => Err(Error::unknown(&format!("{name} setting"), value, ["yes", "no"])),
        };
        self.get(name).map(read).transpose()
    }
}
