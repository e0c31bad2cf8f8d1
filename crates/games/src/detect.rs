use std::fmt;
use std::path::Path;

use callsheet_archive::{Location, Source};
use callsheet_mount::Folder;
use serde::{Deserialize, Serialize};

use crate::project::MANIFEST;
use crate::{Error, Profile, Result};

/// Which profile an answer was given under, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Choice {
    /// The profile's name.
    pub name: String,
    /// Why it was chosen.
    pub reason: String,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "profile {}: {}", self.name, self.reason)
    }
}

#[derive(Deserialize)]
struct Detection {
    inner_folders: Vec<String>,
    rules: Vec<Rule>,
    shared: Vec<Shared>,
}

/// Files that several games have.
#[derive(Deserialize)]
struct Shared {
    files: Vec<String>,
    profiles: Vec<String>,
}

#[derive(Deserialize)]
struct Rule {
    profile: String,
    any: Vec<Vec<String>>,
    #[serde(default)]
    unless: Vec<String>,
}

fn has(folders: &[&Path], path: &str) -> bool {
    let mut found = folders.iter().filter_map(|folder| Location::find(folder, path.as_ref()).ok());
    found.any(|found| found.members.is_empty() && found.path.is_dir() == path.ends_with('/'))
}

impl Detection {
    fn built_in() -> Self {
        toml::from_str(include_str!("../profiles/detect.toml"))
            .expect("the built-in rules are well formed")
    }

    fn choose(&self, folders: &[&Path]) -> Option<Choice> {
        let has = |path: &String| has(folders, path);
        self.rules.iter().find_map(|rule| {
            let evidence = rule.any.iter().find(|paths| paths.iter().all(has))?;
            let reason = format!("found {}", evidence.join(" and "));
            (!rule.unless.iter().any(has)).then(|| Choice { name: rule.profile.clone(), reason })
        })
    }

    /// Why no rule fits the folders, of which the game's own is called `folder`.
    fn failure(&self, folders: &[&Path], folder: Source) -> Error {
        let shared = self.shared.iter().find_map(|shared| {
            Some((
                shared.files.iter().find(|file| has(folders, file))?.clone(),
                shared.profiles.clone(),
            ))
        });
        match shared {
            Some((evidence, choices)) => Error::Ambiguous { folder, evidence, choices },
            None => Error::Undetected { folder, choices: Profile::with_search_order() },
        }
    }

    /// The game's folder, if `folder` is one of those into which that game sorts its files.
    fn outer<'a>(&self, folder: &'a Path) -> Option<&'a Path> {
        let name = folder.file_name()?;
        let is_inner = self.inner_folders.iter().any(|inner| name.eq_ignore_ascii_case(inner));
        folder.parent().filter(|outer| is_inner && self.choose(&[outer]).is_some())
    }
}

impl Profile {
    /// Tells the game from what is in its folder and in any mods' folders, taken together.
    pub fn detect(folders: &[&Path]) -> Result<(Self, Choice)> {
        if let Some(manifest) =
            folders.first().and_then(|folder| Folder::root(folder).find_file(MANIFEST))
        {
            let profile = Self::read(manifest.path.strip_prefix(".").unwrap_or(&manifest.path))?;
            let choice = Choice { name: profile.name.clone(), reason: format!("found {MANIFEST}") };
            return Ok((profile, choice));
        }
        let detection = Detection::built_in();
        let folder =
            folders.first().and_then(|folder| std::path::absolute(folder).ok()).unwrap_or_default();
        if let Some(game) = detection.outer(&folder) {
            return Err(Error::InsideGame { folder: folder.as_path().into(), game: game.into() });
        }
        let undetected = || detection.failure(folders, folder.as_path().into());
        let choice = detection.choose(folders).ok_or_else(undetected)?;
        Ok((Self::load(&choice.name)?, choice))
    }

    /// The profile of the game in whose folders a file lies, or would lie.
    pub fn around(file: &Path) -> Option<Self> {
        let (detection, file) = (Detection::built_in(), std::path::absolute(file).ok()?);
        let folder = file.parent()?;
        Self::load(&detection.choose(&[detection.outer(folder).unwrap_or(folder)])?.name).ok()
    }
}
