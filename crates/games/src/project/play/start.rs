use std::fmt;

use callsheet_runtime::{Definition, Kind, Place, Preset, SceneId};

use callsheet_script::suggest;

use super::number;

/// Where and how a play starts. By default it is a new game.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Start {
    /// The scene.
    pub scene: Option<String>,
    /// Its entrance.
    pub entrance: Option<String>,
    /// What is so already: `NAME`, `NAME=VALUE`, or with `flag:`, `var:`, `item:` or `ability:` before a name or number.
    pub settings: Vec<String>,
}

/// The lines of a file of inputs that say the same.
impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.scene.iter().try_for_each(|scene| writeln!(f, "scene {scene}"))?;
        self.entrance.iter().try_for_each(|entrance| writeln!(f, "entrance {entrance}"))?;
        self.settings.iter().try_for_each(|setting| writeln!(f, "set {}", setting.trim()))
    }
}

impl Start {
    pub(super) fn resolve(&self, game: &Definition) -> Result<(Place, Vec<Preset>), String> {
        let mut place = game.start;
        if let Some(name) = &self.scene {
            let (scene, entrance) = name
                .split_once('.')
                .map_or((name.as_str(), None), |(scene, entrance)| (scene, Some(entrance)));
            let scene = Some(number(game, Kind::Scene, scene, 0)?)
                .filter(|scene| game.scenes.contains_key(scene));
            let scene = scene.ok_or_else(|| format!("the game has no scene {name}"))?;
            place = Place {
                scene,
                entrance: entrance
                    .map_or(Ok(0), |entrance| number(game, Kind::Entrance, entrance, scene))?,
            };
        }
        if let Some(name) = &self.entrance {
            place.entrance = number(game, Kind::Entrance, name, place.scene)?;
        }
        let preset = |setting: &String| {
            preset(game, place.scene, setting)
                .map_err(|cause| format!("cannot set {setting}: {cause}"))
        };
        Ok((place, self.settings.iter().map(preset).collect::<Result<_, _>>()?))
    }
}

/// The kind that has a name, or else one much like it.
fn kind_of(game: &Definition, scene: SceneId, name: &str, kinds: &[Kind]) -> Kind {
    let has_similar = |kind: &&Kind| {
        suggest(name, game.known(**kind, scene).map(|symbol| symbol.name.as_str())).is_some()
    };
    let exact = kinds.iter().find(|&&kind| number(game, kind, name, scene).is_ok());
    exact.or_else(|| kinds.iter().find(has_similar)).copied().unwrap_or(Kind::Flag)
}

fn preset(game: &Definition, scene: SceneId, setting: &str) -> Result<Preset, String> {
    const KINDS: [(&str, Kind); 5] = [
        ("flag", Kind::Flag),
        ("var", Kind::Variable),
        ("item", Kind::Item),
        ("ability", Kind::Ability),
        ("character", Kind::Actor),
    ];
    let (name, value) = setting
        .split_once('=')
        .map_or((setting.trim(), "1"), |(name, value)| (name.trim(), value.trim()));
    let value: i32 = match value.to_lowercase().as_str() {
        "yes" | "true" | "on" => 1,
        "no" | "false" | "off" => 0,
        digits => digits.parse().map_err(|_| format!("{value} is no number, yes or no"))?,
    };
    let (kind, name) = match name.split_once(':') {
        Some((prefix, name)) => (
            KINDS
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(prefix))
                .ok_or("a prefix is flag:, var:, item:, ability: or character:")?
                .1,
            name,
        ),
        None if name.eq_ignore_ascii_case("coins") && value >= 0 => {
            return Ok(Preset::Coins(value));
        }
        None if name.eq_ignore_ascii_case("seed") => {
            return Ok(Preset::Seed(value.cast_unsigned()));
        }
        None if game.known(Kind::SceneVariable, scene).any(|own| own.name == name) => {
            return Err("a scene's own variables start afresh whenever it is loaded".into());
        }
        None => (kind_of(game, scene, name, &KINDS.map(|(_, kind)| kind)), name),
    };
    let number = number(game, kind, name, scene)?;
    Ok(match (kind, value) {
        (Kind::Variable, _) => {
            let variable =
                game.variables.get(number as usize).ok_or("there is no such variable")?;
            Preset::Variable(number, variable.admit(value).map_err(|fault| fault.cause)?)
        }
        (Kind::Item, _) => {
            Preset::Item(number, value.try_into().map_err(|_| "that is no count of items")?)
        }
        (Kind::Flag, 0 | 1) => Preset::Flag(number, value == 1),
        (Kind::Ability, 1) => Preset::Ability(number),
        (Kind::Actor, 1) => Preset::Member(number),
        _ => return Err(format!("it cannot be {value}")),
    })
}
