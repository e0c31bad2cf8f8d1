//! Which game a module is for.

use std::path::Path;

use callsheet_archive::disk::folder_of;
use callsheet_runtime::Service;

use crate::{Choice, Error, Profile, Result};

const ASSUMED: &str = "assumed";

/// What an event module meets in one game.
#[derive(Debug, Clone)]
pub struct Target {
    /// The profile, and why it was chosen.
    pub choice: Choice,
    /// Whether nothing showed the game, so that Anniversary was assumed.
    pub is_assumed: bool,
    pub(super) services: Vec<Service>,
    pub(super) version: Option<i32>,
}

impl Target {
    pub(super) fn of(profile: &Profile, reason: &str) -> Option<Self> {
        Some(Self {
            version: profile.crystal.as_ref()?.event_version,
            choice: Choice { name: profile.name.clone(), reason: reason.into() },
            is_assumed: reason == ASSUMED,
            services: profile.services.clone(),
        })
    }

    /// The given profile's, or that of the game or project in whose folders a file lies. The two games'
    /// files look alike, so failing that it is Anniversary's.
    pub fn for_file(file: &Path, given: Option<&Profile>) -> Result<Self> {
        if let Some(profile) = given {
            return Self::of(profile, "given").ok_or(Error::NotForThisGame("an event module"));
        }
        let folder = std::path::absolute(folder_of(file)).unwrap_or_default();
        let detected = folder.ancestors().take(3).find_map(|folder| {
            let (profile, choice) = Profile::detect(&[folder]).ok()?;
            Self::of(&profile, &choice.reason)
        });
        let assumed =
            || Self::of(&assumption()?.0, ASSUMED).ok_or(Error::NotForThisGame("an event module"));
        detected.map_or_else(assumed, Ok)
    }
}

/// The profile for levels that lie in no game's folder.
pub(crate) fn assumption() -> Result<(Profile, Choice)> {
    let profile = Profile::load("anniversary")?;
    let choice = Choice { name: profile.name.clone(), reason: ASSUMED.into() };
    Ok((profile, choice))
}
