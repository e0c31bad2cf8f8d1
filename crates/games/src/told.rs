//! Happenings with names beside their numbers.

use std::fmt;

use callsheet_guest::crystal::describe_call;
use callsheet_runtime::{Definition, Engine, Happening, Kind, SceneId, Scope, Watched};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A happening, as it is printed: `frame`, `kind`, its own fields, and a name for each number that has one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Told(pub Map<String, Value>);

/// The fields that hold a thing's number, and the field that gets its name.
const NAMED: [(&str, &str, Kind); 15] = [
    ("level", "level_name", Kind::Level),
    ("scene", "scene_name", Kind::Scene),
    ("entrance", "entrance_name", Kind::Entrance),
    ("group", "group_name", Kind::Group),
    ("actor", "actor_name", Kind::Actor),
    ("speaker", "speaker_name", Kind::Actor),
    ("flag", "flag_name", Kind::Flag),
    ("index", "name", Kind::Variable),
    ("item", "item_name", Kind::Item),
    ("ability", "ability_name", Kind::Ability),
    ("animation", "animation_name", Kind::Animation),
    ("emote", "emote_name", Kind::Emote),
    ("sound", "sound_name", Kind::Sound),
    ("battle", "battle_name", Kind::Battle),
    ("ending", "ending_name", Kind::Ending),
];

impl Told {
    pub(crate) fn of(happening: &Happening, frame: u64, game: &Definition, scene: SceneId) -> Self {
        let mut told = Map::from_iter([("frame".into(), frame.into())]);
        let Value::Object(fields) = json!(happening) else { return Self(told) };
        for (key, value) in fields {
            let named =
                NAMED.iter().find(|(own, ..)| *own == key).and_then(|&(_, name_key, kind)| {
                    let number = value.as_u64()?.try_into().ok()?;
                    let name = match (happening, kind) {
                        (Happening::SceneVariable { .. }, _) => {
                            game.name(Kind::SceneVariable, number, scene)
                        }
                        (&Happening::LevelVariable { level, .. }, Kind::Variable) => {
                            game.name_in(Kind::SceneVariable, number, Scope::Module(level))
                        }
                        // A scene's own blocks go by the scene's name.
                        (_, Kind::Level) => game
                            .name(kind, number, scene)
                            .or_else(|| game.name(Kind::Scene, scene, scene)),
                        _ => game.name(kind, number, scene),
                    };
                    Some((name_key.into(), name?.into()))
                });
            told.extend([(key, value)].into_iter().chain(named));
        }
        if let Happening::Service { name, arguments, result, guessed, .. } = happening {
            let doubt = if *guessed { " (the name is a guess)" } else { "" };
            told.insert(
                "call".into(),
                (describe_call(name, arguments, result.as_ref()) + doubt).into(),
            );
        }
        Self(told)
    }

    /// Every named variable's value now, each with the kind `value`.
    pub fn of_variables(engine: &Engine) -> Vec<Self> {
        let (stage, scene) = (engine.stage(), engine.stage().story().place.scene);
        let told = |Watched { level, index, name, value }| {
            let happening = level.map_or(Happening::Variable { index, value }, |level| {
                Happening::LevelVariable { level, index, value }
            });
            let mut told = Self::of(&happening, stage.frame(), stage.game(), scene);
            told.0.insert("kind".into(), "value".into());
            told.0.extend((!name.is_empty()).then(|| ("name".into(), name.into())));
            told
        };
        engine.variables().into_iter().map(told).collect()
    }

    /// One of its fields, if that is text.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }
}

/// Without its frame: the kind, each thing by name, and then the other fields.
impl fmt::Display for Told {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |key: &str| self.text(key);
        f.write_str(text("kind").unwrap_or_default())?;
        if let Some(said) = text("text").or(text("call")) {
            text("speaker_name")
                .or(text("level_name"))
                .iter()
                .try_for_each(|speaker| write!(f, " {speaker}"))?;
            return write!(f, ": {}", said.replace('\n', " "));
        }
        for (key, value) in self.0.iter().skip(2) {
            match (NAMED.iter().find(|(own, ..)| own == key), value) {
                _ if NAMED
                    .iter()
                    .any(|(own, name_key, _)| name_key == key && self.0.contains_key(*own)) => {}
                (_, Value::Null | Value::Array(_)) => {}
                (_, Value::Bool(false)) if matches!(key.as_str(), "returning" | "no_escape") => {}
                (Some((_, name_key, _)), _) => write!(
                    f,
                    " {}",
                    text(name_key).map_or_else(|| value.to_string(), String::from)
                )?,
                (None, Value::String(word)) => write!(f, " {word}")?,
                (None, _) => write!(f, " {key}={value}")?,
            }
        }
        Ok(())
    }
}
