//! The `[sphinx]` part of a profile. docs/profiles.md describes each key.

use std::collections::BTreeMap;

use callsheet_mount::{Pattern, Variables};
use serde::Deserialize;

use super::rules::Row;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub(super) rules: Vec<Row>,
    pub(super) combat_music: Vec<String>,
    pub(super) headers: Vec<String>,
    pub(super) header_folders: Vec<String>,
    pub(super) objects: Vec<(Pattern, Pattern)>,
    pub(super) defaults: Variables,

    pub(super) anim_flags: BTreeMap<String, u32>,
    /// For each setting, the variables that each of its values sets.
    pub(super) choices: BTreeMap<String, BTreeMap<String, Variables>>,
    pub(super) sheets: BTreeMap<String, Vec<Vec<Column>>>,
    pub(super) labels: BTreeMap<String, u32>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Column {
    pub(super) name: String,
    pub(super) kind: Cell,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Hashcode,
    Soundbank,
    Flags,
    U8,
    S32,
    /// Four bytes of unknown meaning.
    Word,
}

impl TryFrom<String> for Column {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, &'static str> {
        let (name, kind) = text.split_once(':').unwrap_or((&text, ""));
        let kind = match kind {
            "hashcode" => Cell::Hashcode,
            "soundbank" => Cell::Soundbank,
            "flags" => Cell::Flags,
            "u8" => Cell::U8,
            "s32" => Cell::S32,
            "word" => Cell::Word,
            _ => {
                return Err(
                    "a column is NAME:TYPE, of type hashcode, soundbank, flags, u8, s32 or word",
                );
            }
        };
        Ok(Self { name: name.into(), kind })
    }
}
