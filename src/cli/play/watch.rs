//! Looking at a play's variables and blocks.

use anyhow::{Result, bail};
use callsheet::findings::wording::some_of;
use callsheet::games::Told;
use callsheet::runtime::{Definition, Kind};
use callsheet::script::suggest;

#[derive(clap::Args)]
pub(super) struct Watch {
    /// Show these variables, and with no screen only their changes
    #[arg(long = "watch", value_name = "NAME", value_delimiter = ',')]
    watched: Vec<String>,
    /// With no screen: list every named variable at the end
    #[arg(long)]
    pub(super) variables: bool,
    /// With no screen: show each event block that starts or waits, on every frame
    #[arg(long)]
    pub(super) trace: bool,
}

impl Watch {
    pub(super) fn is_empty(&self) -> bool {
        self.watched.is_empty()
    }

    pub(super) fn includes(&self, name: &str) -> bool {
        self.watched.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Refuses a name that is no variable's, which would otherwise just never change.
    pub(super) fn require_among(&self, known: &[&str]) -> Result<()> {
        let is_known = |name: &&String| {
            name.parse::<u32>().is_ok() || known.iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        let Some(unknown) = self.watched.iter().find(|name| !is_known(name)) else { return Ok(()) };
        match suggest(unknown, known.iter().copied()) {
            Some(near) => bail!("there is no variable {unknown}; did you mean {near}?"),
            None if known.is_empty() => bail!("no variable has a name; give a saved one's index"),
            None => bail!("there is no variable {unknown}; there are {}", some_of(known)),
        }
    }

    pub(super) fn shows(&self, told: &Told, game: &Definition) -> bool {
        let is_watched = || {
            let index = told.0.get("index").filter(|_| told.text("kind") == Some("variable"));
            told.text("name").is_some_and(|name| self.includes(name))
                || index.is_some_and(|index| {
                    // Levels may have several names for one index.
                    let mut names = game
                        .symbols
                        .iter()
                        .filter(|own| own.kind == Kind::Variable && *index == own.number);
                    self.includes(&index.to_string()) || names.any(|own| self.includes(&own.name))
                })
        };
        self.is_empty()
            || match told.text("kind") {
                Some("variable" | "scene-variable" | "level-variable") => is_watched(),
                kind => self.trace && kind == Some("block"),
            }
    }
}
