//! The player's save. It knows everything by name, so it outlives changes to the game's numbering.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::job::Job;
use crate::sealed::{Seal, Unusable};
use crate::state::{Bits, Pose, Progress};
use crate::{
    Definition, Engine, FIRST_PLACED, Facing, Kind, Place, Position, State, Story, Switch,
};

const SEAL: Seal = Seal { kind: "save", version: 1 };

/// A game as the player keeps it. Loading it is like coming back from a battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Save {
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
    actors: Vec<(String, Position, Facing)>,
}

/// A scene and an entrance.
type NamedPlace = (String, String);

impl Save {
    /// Its file, which is one line of text.
    pub fn to_bytes(&self) -> Vec<u8> {
        SEAL.close(serde_json::json!(self).to_string().as_bytes())
    }

    /// Whether a file says that it is a save.
    pub fn is_one(file: &[u8]) -> bool {
        SEAL.claims(file)
    }

    /// Reads its file.
    pub fn parse(file: &[u8]) -> Result<Self, Unusable> {
        serde_json::from_slice(SEAL.open(file.trim_ascii_end())?).map_err(Unusable::damaged)
    }

    pub(crate) fn of(Progress { story, poses }: &Progress, game: &Definition) -> Self {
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
            actors: poses
                .iter()
                .map(|pose| (label(Kind::Actor, pose.actor), pose.position, pose.facing))
                .collect(),
        }
    }

    /// The same in a game's numbers. `lost` hears of what the game no longer has.
    fn progress(&self, game: &Definition, lost: &mut Vec<String>) -> Result<Progress, Unusable> {
        let find = |(scene, entrance): &NamedPlace| {
            let scene = game
                .number(Kind::Scene, scene, 0)
                .filter(|scene| game.scenes.contains_key(scene))?;
            Some(Place {
                scene,
                entrance: game.number(Kind::Entrance, entrance, scene).unwrap_or(0),
            })
        };
        let place = find(&self.place)
            .ok_or_else(|| Unusable::Misfit(format!("there is no scene {}", self.place.0)))?;
        let mut numbers = |kind: Kind, names: &[String]| -> Vec<u32> {
            let number = |name: &String| {
                let number = game.number(kind, name, place.scene);
                lost.extend(
                    number
                        .is_none()
                        .then(|| format!("the game no longer has the {} {name}", kind.noun())),
                );
                number
            };
            names.iter().filter_map(number).collect()
        };
        let mut flags = Bits::default();
        for flag in numbers(Kind::Flag, &self.flags) {
            flags.set(flag, true);
        }
        let mut story = Story {
            place,
            group: game.scenes.get(&place.scene).map(|row| row.group),
            sanctum: find(&self.sanctum).unwrap_or(game.start),
            retreat: find(&self.retreat).unwrap_or(place),
            after_victory: self.after_victory.as_ref().and_then(find),
            after_defeat: self.after_defeat.as_ref().and_then(find),
            flags,
            bag: numbers(Kind::Item, &self.bag),
            learned: numbers(Kind::Ability, &self.learned),
            party: numbers(Kind::Actor, &self.party)
                .iter()
                .fold(0, |party, &actor| party | 1_u8.checked_shl(actor).unwrap_or(0)),
            coins: self.coins.max(0),
            power: self.power.clamp(0, Story::FULL_POWER),
            wild_steps: self.wild_steps,
            hazard_steps: self.hazard_steps,
            random: self.random,
            switches: self.switches,
            ..Story::new(game)
        };
        let mut stored = self.variables.clone();
        for (variable, value) in
            game.variables.iter().zip(&mut story.variables).filter(|(variable, _)| variable.saved)
        {
            let Some(kept) = stored.remove(&variable.name) else { continue };
            *value = kept.clamp(variable.least, variable.most.max(variable.least));
            lost.extend((*value != kept).then(|| {
                format!(
                    "{} was {kept}, which is no longer in its range, and is now {value}",
                    variable.name
                )
            }));
        }
        lost.extend(
            stored.keys().map(|name| format!("the game no longer saves the variable {name}")),
        );
        let pose = |&(ref name, position, facing): &(String, _, _)| {
            Some(Pose { actor: game.number(Kind::Actor, name, place.scene)?, position, facing })
        };
        Ok(Progress { story, poses: self.actors.iter().filter_map(pose).collect() })
    }
}

impl Engine {
    /// The game as it stands if the player has control, or else as it stood when the player last acted.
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
        let mut lost = Vec::new();
        let progress = save.progress(self.stage.game(), &mut lost)?;
        let Progress { story, poses } = progress.clone();
        let agenda = vec![Job::Enter { place: story.place, poses, presets: Vec::new() }];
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
