use std::fmt;
use std::path::Path;

use callsheet_archive::Location;
use serde::{Deserialize, Serialize};

use crate::{Error, Profile, Result};

/// Which profile an answer was given under, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Choice {
    /// The profile's name.
    pub name: String,
    /// Why it was chosen.
    pub reason: String,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "profile {}: {}", self.name, self.reason)
    }
}

#[derive(Deserialize)]
struct Detection {
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    profile: String,
    any: Vec<Vec<String>>,
    #[serde(default)]
    unless: Vec<String>,
}

fn rules() -> Vec<Rule> {
    let detection = toml::from_str::<Detection>(include_str!("../profiles/detect.toml"));
    detection.expect("the built-in rules are well formed").rules
}

impl Profile {
    /// Tells the game from what is in some folders, taken together.
    pub fn detect(folders: &[&Path]) -> Result<(Self, Choice)> {
        let has = |path: &String| {
            let mut found =
                folders.iter().filter_map(|folder| Location::find(folder, path.as_ref()).ok());
            found
                .any(|found| found.members.is_empty() && found.path.is_dir() == path.ends_with('/'))
        };
        for rule in rules() {
            let evidence = rule.any.iter().find(|paths| paths.iter().all(has));
            if let Some(paths) = evidence.filter(|_| !rule.unless.iter().any(has)) {
                let reason = format!("found {}", paths.join(" and "));
                return Ok((Self::load(&rule.profile)?, Choice { name: rule.profile, reason }));
            }
        }
        let folder =
            folders.first().and_then(|folder| std::path::absolute(folder).ok()).unwrap_or_default();
        Err(Error::Undetected {
            folder: folder.as_path().into(),
            choices: Self::with_search_order(),
        })
    }
}
