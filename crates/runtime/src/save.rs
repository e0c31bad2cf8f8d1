//! The player's save. It knows everything by name, so it outlives changes to the game's numbering.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::job::Job;
use crate::sealed::{Seal, Unusable};
use crate::state::{Bits, Kept, Lasting, Pose, Progress};
use crate::{
    Definition, Engine, FIRST_PLACED, Facing, Kind, Place, Position, SceneId, State, Story, Switch,
    Variable,
};

const SEAL: Seal = Seal { kind: "save", version: 1 };

/// A game as the player keeps it. Loading it is like coming back from a battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Save {
    game: String,
    place: NamedPlace,
    sanctum: NamedPlace,
    retreat: NamedPlace,
    after_victory: Option<NamedPlace>,
    after_defeat: Option<NamedPlace>,
    flags: Vec<String>,
    variables: BTreeMap<String, i32>,
    bag: Vec<String>,
    learned: Vec<String>,
    party: Vec<String>,
    coins: i32,
    power: i32,
    wild_steps: u32,
    hazard_steps: u32,
    random: u32,
    switches: u16,
    music: Option<String>,
    /// Each with its position, facing and home.
    actors: Vec<(String, Position, Facing, Position)>,
    lasting: Option<NamedEffect>,
}

/// An ability that has not ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct NamedEffect {
    ability: String,
    actor: Option<String>,
    spot: Option<String>,
    frames_left: u32,
}

/// A scene and an entrance.
type NamedPlace = (String, String);

impl Save {
    /// Its file, which is one line of text.
    pub fn to_bytes(&self) -> Vec<u8> {
        SEAL.close(serde_json::json!(self).to_string().as_bytes())
    }

    /// Reads its file.
    pub fn parse(file: &[u8]) -> Result<Self, Unusable> {
        serde_json::from_slice(SEAL.open(file.trim_ascii_end())?).map_err(Unusable::damaged)
    }

    pub(crate) fn of(Progress { story, kept }: &Progress, game: &Definition) -> Self {
        let label = |kind, number| game.label(kind, number, story.place.scene);
        let place = |place: Place| {
            (
                label(Kind::Scene, place.scene),
                game.label(Kind::Entrance, place.entrance, place.scene),
            )
        };
        let variables =
            game.variables.iter().zip(&story.variables).filter(|(variable, _)| variable.saved);
        Self {
            game: game.name.clone(),
            place: place(story.place),
            sanctum: place(story.sanctum),
            retreat: place(story.retreat),
            after_victory: story.after_victory.map(place),
            after_defeat: story.after_defeat.map(place),
            flags: story.flags.iter().map(|flag| label(Kind::Flag, flag)).collect(),
            variables: variables.map(|(variable, &value)| (variable.name.clone(), value)).collect(),
            bag: story.bag.iter().map(|&item| label(Kind::Item, item)).collect(),
            learned: story.learned.iter().map(|&ability| label(Kind::Ability, ability)).collect(),
            party: (0..FIRST_PLACED)
                .filter(|actor| story.party >> actor & 1 == 1)
                .map(|actor| label(Kind::Actor, actor))
                .collect(),
            coins: story.coins,
            power: story.power,
            wild_steps: story.wild_steps,
            hazard_steps: story.hazard_steps,
            random: story.random,
            switches: story.switches,
            music: story.music.map(|music| label(Kind::Sound, music)),
            actors: kept
                .poses
                .iter()
                .map(|pose| (label(Kind::Actor, pose.actor), pose.position, pose.facing, pose.home))
                .collect(),
            lasting: kept.lasting.map(|effect| NamedEffect {
                ability: label(Kind::Ability, effect.ability),
                actor: effect.actor.map(|actor| label(Kind::Actor, actor)),
                spot: effect.spot.map(|spot| label(Kind::Spot, spot)),
                frames_left: effect.frames_left,
            }),
        }
    }

    /// The same in a game's numbers.
    fn progress(&self, reader: &mut Reader) -> Result<Progress, Unusable> {
        let game = reader.game;
        let place = reader
            .place(&self.place)
            .ok_or_else(|| Unusable::Misfit(format!("there is no scene {}", self.place.0)))?;
        reader.scene = place.scene;
        let mut flags = Bits::default();
        for flag in reader.numbers(Kind::Flag, &self.flags) {
            flags.set(flag, true);
        }
        let members = reader
            .numbers(Kind::Actor, &self.party)
            .into_iter()
            .filter_map(|actor| 1_u8.checked_shl(actor));
        let story = Story {
            place,
            group: game.scenes.get(&place.scene).map(|row| row.group),
            sanctum: reader.place(&self.sanctum).unwrap_or(game.start),
            retreat: reader.place(&self.retreat).unwrap_or(place),
            after_victory: self.after_victory.as_ref().and_then(|own| reader.place(own)),
            after_defeat: self.after_defeat.as_ref().and_then(|own| reader.place(own)),
            flags,
            variables: reader.variables(self.variables.clone()),
            bag: reader.numbers(Kind::Item, &self.bag),
            learned: reader.numbers(Kind::Ability, &self.learned),
            party: members.fold(0, |party, member| party | member),
            coins: self.coins.max(0),
            power: self.power.clamp(0, Story::FULL_POWER),
            wild_steps: self.wild_steps,
            hazard_steps: self.hazard_steps,
            random: self.random,
            switches: self.switches,
            music: self.music.as_ref().and_then(|music| reader.number(Kind::Sound, music)),
        };
        let pose = |&(ref name, position, facing, home): &(String, _, _, _)| {
            Some(Pose { actor: reader.number(Kind::Actor, name)?, position, facing, home })
        };
        let poses = self.actors.iter().filter_map(pose).collect();
        let lasting = self.lasting.as_ref().and_then(|effect| {
            Some(Lasting {
                ability: reader.number(Kind::Ability, &effect.ability)?,
                actor: effect.actor.as_ref().and_then(|actor| reader.number(Kind::Actor, actor)),
                code: None,
                spot: effect.spot.as_ref().and_then(|spot| reader.number(Kind::Spot, spot)),
                frames_left: effect.frames_left,
            })
        });
        Ok(Progress { story, kept: Kept { poses, lasting, is_saved: true } })
    }
}

/// Turns a save's names into a game's numbers, and notes what the game no longer has.
struct Reader<'a> {
    game: &'a Definition,
    scene: SceneId,
    lost: BTreeSet<String>,
}

impl Reader<'_> {
    fn number_in(&mut self, scene: SceneId, kind: Kind, name: &str) -> Option<u32> {
        let number = self.game.number(kind, name, scene);
        self.lost.extend(
            number.is_none().then(|| format!("the game no longer has the {} {name}", kind.noun())),
        );
        number
    }

    fn number(&mut self, kind: Kind, name: &str) -> Option<u32> {
        self.number_in(self.scene, kind, name)
    }

    fn numbers(&mut self, kind: Kind, names: &[String]) -> Vec<u32> {
        names.iter().filter_map(|name| self.number(kind, name)).collect()
    }

    fn place(&mut self, (scene, entrance): &NamedPlace) -> Option<Place> {
        let scene =
            self.number(Kind::Scene, scene).filter(|scene| self.game.scenes.contains_key(scene))?;
        Some(Place {
            scene,
            entrance: self.number_in(scene, Kind::Entrance, entrance).unwrap_or(0),
        })
    }

    fn variables(&mut self, mut stored: BTreeMap<String, i32>) -> Vec<i32> {
        let value = |variable: &Variable| {
            let Some(kept) = variable.saved.then(|| stored.remove(&variable.name)).flatten() else {
                return variable.initial;
            };
            let value = kept.min(variable.most).max(variable.least);
            self.lost.extend((value != kept).then(|| {
                format!(
                    "{} was {kept}, which is no longer in its range, and is now {value}",
                    variable.name
                )
            }));
            value
        };
        let values = self.game.variables.iter().map(value).collect();
        self.lost.extend(
            stored.keys().map(|name| format!("the game no longer saves the variable {name}")),
        );
        values
    }
}

impl Engine {
    /// The game as it stands if the player has control, or else as it stood when the player last had it.
    /// Before that first happens there is nothing to save.
    pub fn save(&self) -> Option<Save> {
        let game = self.stage.game();
        if self.has_control() {
            return Some(Save::of(&self.progress(), game));
        }
        self.state().save_point.as_ref().map(|progress| Save::of(progress, game))
    }

    /// Goes on from a save, at the next frame. Returns what in it the game no longer has, in words.
    pub fn load(&mut self, save: &Save) -> Result<Vec<String>, Unusable> {
        let mut reader = Reader { game: self.stage.game(), scene: 0, lost: BTreeSet::new() };
        let progress = save.progress(&mut reader)?;
        // A game may have been renamed, so this alone refuses nothing.
        let renamed = (save.game != reader.game.name)
            .then(|| format!("this save is from the game {}", save.game));
        let lost = renamed.into_iter().chain(reader.lost).collect();
        let Progress { story, kept } = progress.clone();
        let agenda = vec![Job::Enter { place: story.place, kept, presets: Vec::new() }];
        self.stage.levels.clear();
        self.stage.memos.forget();
        self.stage.state = State {
            frame: self.stage.frame(),
            story,
            agenda,
            save_point: Some(progress.into()),
            ..State::default()
        };
        self.stage.set_switch(Switch::Returning, true);
        Ok(lost)
    }
}
