//! The `[westwood]` part of a profile. docs/profiles.md describes each key.

use std::collections::BTreeMap;

use callsheet_mount::{Pattern, Variables};
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Tables {
    pub(super) config: Option<Config>,
    pub(super) last_folders: Vec<String>,
    pub(super) expansions: Vec<String>,
    pub(super) other_archives: Vec<String>,
    pub(super) sides: Vec<Side>,
    pub(super) theaters: Vec<Theater>,
    pub(super) reads: Reads,
}

/// A loose INI file through which a deployment sets variables.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Config {
    pub(super) file: String,
    pub(super) folders: Vec<String>,
    /// The section and key of each.
    pub(super) variables: BTreeMap<String, (String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Side {
    pub(super) name: String,
    #[serde(default)]
    pub(super) playable: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Theater {
    pub(super) name: String,
    pub(super) root: String,
    pub(super) iso_root: String,
    pub(super) suffix: String,
    pub(super) letter: Option<char>,
}

impl Theater {
    pub(super) fn variables(&self) -> Variables {
        Variables::default()
            .with("theater", "yes")
            .with("root", &self.root)
            .with("iso-root", &self.iso_root)
            .with("suffix", &self.suffix)
    }
}

/// Which files the game reads only from cached archives.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Reads {
    pub(super) fixed: Vec<FixedNames>,
    pub(super) shape_lists: Vec<String>,
    pub(super) renamed_lists: Vec<String>,
    pub(super) shape_keys: Vec<String>,
    pub(super) likely_shape_keys: Vec<String>,
    pub(super) likely_extensions: Vec<String>,
    pub(super) sounds_are_cached: bool,
    pub(super) opened_lists: Vec<String>,
}

/// Names that are written into the engine.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FixedNames {
    pub(super) what: String,
    pub(super) symptom: String,
    pub(super) names: Vec<Pattern>,
}
