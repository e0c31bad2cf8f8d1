//! Names for a game's numbers.

use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Definition, SceneId};

/// What a number stands for. Built games store these by position, so new ones go last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    Scene,
    Group,
    Entrance,
    Exit,
    Actor,
    Spot,
    Flag,
    Variable,
    /// A variable in a module's own memory.
    SceneVariable,
    Item,
    Ability,
    Message,
    Container,
    Sprite,
    Animation,
    Emote,
    Sound,
    Battle,
    Signal,
    Ending,
    Table,
    Tile,
    Routine,
    Procedure,
    Constant,
    Level,
    Trigger,
    Event,
}

impl Kind {
    /// What messages call it.
    pub fn noun(self) -> String {
        if self == Self::SceneVariable {
            "variable".into()
        } else {
            format!("{self:?}").to_lowercase()
        }
    }
}

/// Where a name is known. Each group and module uses the same numbers again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scope {
    /// Everywhere.
    Game,
    /// In one group's scenes.
    Group(u32),
    /// In the scenes of one module, or in one level.
    Module(u32),
}

/// One name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    /// What it names.
    pub kind: Kind,
    /// Where it is known.
    pub scope: Scope,
    /// The name.
    pub name: String,
    /// The number.
    pub number: u32,
}

/// All of a game's names.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Symbols {
    all: Vec<Symbol>,
    #[serde(skip)]
    by_number: OnceLock<HashMap<(Kind, Scope, u32), usize>>,
    #[serde(skip)]
    by_name: OnceLock<HashMap<(Kind, Scope, String), u32>>,
}

impl Symbols {
    /// Every one.
    pub fn iter(&self) -> impl Iterator<Item = &Symbol> {
        self.all.iter()
    }
}

impl FromIterator<Symbol> for Symbols {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        Self { all: symbols.into_iter().collect(), ..Self::default() }
    }
}

impl Definition {
    fn scopes(&self, scene: SceneId) -> impl Iterator<Item = Scope> + Clone + use<> {
        let own =
            self.scenes.get(&scene).map(|row| [Scope::Module(row.module), Scope::Group(row.group)]);
        own.into_iter().flatten().chain([Scope::Game])
    }

    /// A number's name, as a scene knows it.
    pub fn name(&self, kind: Kind, number: u32, scene: SceneId) -> Option<&str> {
        self.scopes(scene).find_map(|scope| self.name_in(kind, number, scope))
    }

    /// A number's name in just one scope.
    pub fn name_in(&self, kind: Kind, number: u32, scope: Scope) -> Option<&str> {
        let all = &self.symbols.all;
        let index = self.symbols.by_number.get_or_init(|| {
            all.iter()
                .enumerate()
                .rev()
                .map(|(at, own)| ((own.kind, own.scope, own.number), at))
                .collect()
        });
        index.get(&(kind, scope, number)).map(|&at| all[at].name.as_str())
    }

    /// The name, or else the number, which [`Self::number`] reads back.
    pub fn label(&self, kind: Kind, number: u32, scene: SceneId) -> String {
        self.name(kind, number, scene).map_or_else(|| number.to_string(), String::from)
    }

    /// The number of a name that a scene knows, or a number in decimal or after `0x`.
    pub fn number(&self, kind: Kind, label: &str, scene: SceneId) -> Option<u32> {
        let index = self.symbols.by_name.get_or_init(|| {
            self.symbols
                .all
                .iter()
                .map(|own| ((own.kind, own.scope, own.name.clone()), own.number))
                .collect()
        });
        let named =
            self.scopes(scene).find_map(|scope| index.get(&(kind, scope, label.into())).copied());
        named.or_else(|| {
            label
                .strip_prefix("0x")
                .map_or(label.parse(), |digits| u32::from_str_radix(digits, 16))
                .ok()
        })
    }

    /// Every name of a kind that a scene knows.
    pub fn known(&self, kind: Kind, scene: SceneId) -> impl Iterator<Item = &Symbol> {
        let scopes = self.scopes(scene);
        self.symbols
            .all
            .iter()
            .filter(move |own| own.kind == kind && scopes.clone().any(|scope| scope == own.scope))
    }
}
