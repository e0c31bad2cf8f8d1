//! Happenings with names beside their numbers.

use std::fmt;

use callsheet_runtime::{Happening, Kind};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Play;

/// A happening, as it is printed: `frame`, `kind`, its own fields, and a name for each number that has one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Told(pub Map<String, Value>);

/// The fields that hold a thing's number, and the field that gets its name.
const NAMED: [(&str, &str, Kind); 14] = [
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

pub(super) fn tell(play: &Play) -> Vec<Told> {
    let (stage, mut resident) = (play.engine.stage(), play.scene_before);
    let tell = |happening: &Happening| {
        let scene = match *happening {
            Happening::Enter { scene, .. } => {
                resident = scene;
                scene
            }
            Happening::Exit { scene, .. } => scene,
            _ => resident,
        };
        let mut told = Map::from_iter([("frame".into(), stage.frame().into())]);
        let Value::Object(fields) = json!(happening) else { return Told(told) };
        for (key, value) in fields {
            let named =
                NAMED.iter().find(|(own, ..)| *own == key).and_then(|&(_, name_key, kind)| {
                    let kind = if matches!(happening, Happening::SceneVariable { .. }) {
                        Kind::SceneVariable
                    } else {
                        kind
                    };
                    Some((
                        name_key.into(),
                        stage.game().name(kind, value.as_u64()?.try_into().ok()?, scene)?.into(),
                    ))
                });
            told.extend([(key, value)].into_iter().chain(named));
        }
        if let Happening::Message(shown) = happening {
            let pages = play
                .words
                .pages(shown)
                .into_iter()
                .map(|page| page.into_iter().map(|(text, _)| text).collect());
            told.extend([
                ("name".into(), play.words.key(shown).into()),
                ("text".into(), pages.collect::<Vec<String>>().join("\n").into()),
            ]);
        }
        Told(told)
    };
    play.engine.happenings().iter().map(tell).collect()
}

/// Without its frame: the kind, each thing by name, and then the other fields.
impl fmt::Display for Told {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |key: &str| self.0.get(key).and_then(Value::as_str);
        f.write_str(text("kind").unwrap_or_default())?;
        if let Some(said) = text("text") {
            text("speaker_name").iter().try_for_each(|speaker| write!(f, " {speaker}"))?;
            return write!(f, ": {}", said.replace('\n', " "));
        }
        for (key, value) in self.0.iter().skip(2) {
            match (NAMED.iter().find(|(own, ..)| own == key), value) {
                _ if NAMED.iter().any(|(_, name_key, _)| name_key == key) => {}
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
