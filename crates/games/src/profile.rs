use std::collections::BTreeMap;
use std::path::Path;

use callsheet_archive::Blob;
use callsheet_archive::mix::{Header, NameHash, Style};
use callsheet_formats::text::UTF_8;
use callsheet_formats::westwood::mix::database::GameNumber;
use callsheet_load::Plan;
use callsheet_mount::{Rules, Variables};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::{Error, Result, crystal, hcge, sphinx, westwood};

/// The newest version of the profile format.
const VERSION: i64 = 1;

const BUILT_IN: [(&str, &str); 14] = [
    ("opents", include_str!("../profiles/opents.toml")),
    ("ts", include_str!("../profiles/ts.toml")),
    ("td", include_str!("../profiles/td.toml")),
    ("ra", include_str!("../profiles/ra.toml")),
    ("ra2", include_str!("../profiles/ra2.toml")),
    ("yr", include_str!("../profiles/yr.toml")),
    ("ares", include_str!("../profiles/ares.toml")),
    ("sphinx", include_str!("../profiles/sphinx.toml")),
    ("hcge", include_str!("../profiles/hcge.toml")),
    ("project", include_str!("../profiles/project.toml")),
    ("golden-sun", include_str!("../profiles/golden-sun.toml")),
    ("crystal", include_str!("../profiles/crystal.toml")),
    ("legend", include_str!("../profiles/legend.toml")),
    ("anniversary", include_str!("../profiles/anniversary.toml")),
];

/// Everything that is particular to one game, as data.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    /// What `--profile` calls it.
    pub name: String,
    /// What people call the game.
    pub title: String,
    /// How the game's MIX archives are written, if it has those.
    pub mix: Option<MixProfile>,
    /// What the game starts with.
    #[serde(default)]
    pub variables: Variables,
    /// The search order, if it is known.
    pub mount: Option<Rules>,
    /// What the game loads, by phase.
    #[serde(default)]
    pub plans: BTreeMap<String, Plan>,
    /// The scene engine's limits and quirks, if the game runs on it.
    pub engine: Option<callsheet_runtime::Rules>,
    /// What the game offers to event scripts.
    #[serde(default, deserialize_with = "crate::services::read")]
    pub services: Vec<callsheet_runtime::Service>,
    pub(crate) westwood: Option<westwood::Tables>,
    pub(crate) sphinx: Option<sphinx::Settings>,
    pub(crate) hcge: Option<hcge::Settings>,
    pub(crate) crystal: Option<crystal::Settings>,
}

/// How one game's MIX archives are written.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MixProfile {
    /// How names become ids.
    pub hash: NameHash,
    /// What the name database says the game is.
    pub database_game: GameNumber,
    /// Whether the game reads only the old header, which has no digest and no encryption.
    #[serde(default)]
    pub old_header: bool,
}

impl MixProfile {
    /// The style of a new archive.
    pub fn style(self) -> Style {
        let header = if self.old_header { Header::Old } else { Header::PLAIN };
        Style { hash: self.hash, header, database: Some(self.database_game) }
    }
}

impl Profile {
    /// Whether the game keeps its files in Filelists.
    pub fn has_filelists(&self) -> bool {
        self.sphinx.is_some()
    }

    /// Whether the game keeps its files in a bigfile.
    pub fn has_bigfiles(&self) -> bool {
        self.crystal.is_some()
    }

    /// The names of the built-in profiles.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The text of a built-in profile.
    pub fn text(name: &str) -> Result<&'static str> {
        let found = BUILT_IN.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, text)| *text).ok_or_else(|| Error::unknown("profile", name, Self::names()))
    }

    /// A built-in profile by name, or a user's from a file.
    pub fn load(name_or_path: &str) -> Result<Self> {
        let path = Path::new(name_or_path);
        match Self::text(name_or_path) {
            Ok(text) => Self::parse(name_or_path, text),
            Err(unknown) if !path.is_file() && path.extension().is_none() => Err(unknown),
            Err(_) => Self::read(path),
        }
    }

    /// A user's profile.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.to_string_lossy(), &Blob::open(path, path.into())?.to_text(UTF_8)?)
    }

    /// Reads a profile's text. Errors call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let table = whole_table(name, text)?;
        Self::deserialize(Deserializer::from(table)).map_err(|mut cause| {
            cause.set_input(Some(text));
            malformed(name, &cause)
        })
    }

    /// The built-in profiles that describe a whole game.
    pub(crate) fn with_search_order() -> Vec<String> {
        let is_whole = |name: &&str| Self::load(name).is_ok_and(|profile| profile.mount.is_some());
        Self::names().filter(is_whole).map(String::from).collect()
    }
}

/// A profile's table, laid over that of the built-in profile which it extends.
fn whole_table<'a>(name: &str, text: &'a str) -> Result<Spanned<DeTable<'a>>> {
    let mut table = DeTable::parse(text).map_err(|cause| malformed(name, &cause))?;
    let mut take = |key: &str| table.get_mut().remove(key).map(Spanned::into_inner);
    let version =
        take("version").and_then(|version| version.as_integer()?.as_str().parse::<i64>().ok());
    match version {
        Some(VERSION) => {}
        Some(other) => {
            return Err(malformed(
                name,
                &format_args!("it has version {other}, and this Callsheet reads version {VERSION}"),
            ));
        }
        None => {
            return Err(malformed(name, &format_args!("it must start with `version = {VERSION}`")));
        }
    }
    if let Some(base) = take("extends") {
        let base =
            base.as_str().ok_or_else(|| malformed(name, &"`extends` must be a profile's name"))?;
        let mut base = whole_table(base, Profile::text(base)?)?.into_inner();
        // Answers must not pass a changed profile off as the one that it extends.
        base.remove("name");
        inherit(table.get_mut(), base);
    }
    Ok(table)
}

/// Tables merge key by key. Any other value, a list too, replaces the inherited one.
fn inherit<'a>(table: &mut DeTable<'a>, base: DeTable<'a>) {
    for (key, inherited) in base {
        match table.get_mut(key.get_ref().as_ref()).map(Spanned::get_mut) {
            None => drop(table.insert(key, inherited)),
            Some(DeValue::Table(own)) => {
                if let DeValue::Table(inherited) = inherited.into_inner() {
                    inherit(own, inherited);
                }
            }
            Some(_) => {}
        }
    }
}

fn malformed(name: &str, cause: &dyn std::fmt::Display) -> Error {
    Error::BadProfile { name: name.to_owned(), cause: cause.to_string() }
}
