//! What stays the same for a whole game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{LevelId, Rules, SceneId, Symbols};

/// A game, less its scenes' code and maps.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Definition {
    /// What tells its saves from other games'.
    pub name: String,
    /// Its limits and quirks.
    pub rules: Rules,
    /// The scene table.
    pub scenes: BTreeMap<SceneId, SceneRow>,
    /// The levels that each scene loads, in the order in which they run.
    pub levels: BTreeMap<SceneId, Vec<LevelId>>,
    /// Where a new game starts.
    pub start: Place,
    /// The variables that all scenes share.
    pub variables: Vec<Variable>,
    /// The abilities, by number.
    pub abilities: BTreeMap<u32, Ability>,
    /// Tables of numbers that scripts read.
    pub tables: Vec<Vec<i32>>,
    /// The names by which saves know things.
    pub symbols: Symbols,
    /// A number that changes whenever the game's numbering does.
    pub fingerprint: u32,
}

/// One row of the scene table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SceneRow {
    /// Its code. Several scenes may share a module.
    pub module: u32,
    /// The place that it belongs to.
    pub group: u32,
    /// Its kind, such as [`Self::TOWN`].
    pub variant: u32,
    /// Its map.
    pub map: u32,
    /// Its music.
    pub music: Option<u32>,
}

impl SceneRow {
    /// The variant of a town, which the party cannot retreat from.
    pub const TOWN: u32 = 2;
}

/// An entrance of a scene.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The scene.
    pub scene: SceneId,
    /// The entrance's number.
    pub entrance: u32,
}

/// A number with a declared range.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its least value.
    pub least: i32,
    /// Its greatest value.
    pub most: i32,
    /// What it starts as.
    pub initial: i32,
    /// Whether saves keep it.
    pub saved: bool,
}

impl Variable {
    /// Any number, with no name. It fills an index that only others' modules use.
    pub const UNNAMED: Self =
        Self { name: String::new(), least: i32::MIN, most: i32::MAX, initial: 0, saved: false };

    /// The value, if it is in range.
    pub fn admit(&self, value: i32) -> crate::Result<i32> {
        if (self.least..=self.most).contains(&value) {
            return Ok(value);
        }
        Err(format!(
            "{} would be {value}, outside its range {}..{}",
            self.name, self.least, self.most
        )
        .into())
    }
}

/// Something that the party can do to the field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ability {
    /// Abilities of one kind match the same rows.
    pub kind: u32,
    /// The power that it takes.
    pub cost: i32,
    /// Whether the party must learn it first.
    pub needs_learning: bool,
    /// How many pixels away its target may be.
    pub reach: i32,
    /// How many pixels higher or lower.
    pub height: i32,
    /// How far to either side of straight ahead, if not the usual.
    pub cone: Option<u16>,
    /// What it does by itself.
    pub effect: Effect,
    /// For how many frames, if it is timed.
    pub lasts: Option<u32>,
}

impl Default for Ability {
    fn default() -> Self {
        Self {
            kind: 0,
            cost: 0,
            needs_learning: false,
            reach: 16,
            height: 8,
            cone: None,
            effect: Effect::None,
            lasts: None,
        }
    }
}

/// What an ability does by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// Nothing that the engine knows of.
    None,
    /// Stops its target.
    Halt,
    /// Fades out when its time is up.
    Reveal,
    /// Goes back to where the party entered this group of scenes.
    Retreat,
}
