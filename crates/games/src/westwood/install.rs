use std::path::Path;
use std::sync::OnceLock;

use callsheet_archive::mix::{Mix, NameHash};
use callsheet_archive::{NameList, Source};
use callsheet_formats::text::WINDOWS_1252;
use callsheet_formats::westwood::ini::Ini;
use callsheet_mount::{Installation, ReadMode, Stack};

use super::folders::Roots;
use super::roster::Roster;
use super::{Scenario, Tables, scenario};
use crate::{Error, Options, Profile, Result, Situation};

/// A Westwood game that has started up. Its INI files are read when an answer first needs them.
#[derive(Debug)]
pub(crate) struct Install {
    pub(super) tables: Tables,
    pub(super) hash: NameHash,
    pub(super) known: NameList,
    /// The folder of the mod that was given apart from the game.
    pub(super) mod_folder: Option<Source>,
    /// What is mounted at the menus.
    pub(super) menus: Stack,
    rules: OnceLock<Layers>,
    art: OnceLock<Layers>,
    sounds: OnceLock<Layers>,
    roster: OnceLock<Roster>,
}

/// INI files read over each other.
#[derive(Debug, Default)]
pub(super) struct Layers {
    pub(super) ini: Ini,
    /// Whether the first of them, the base game's, was found.
    pub(super) has_base: bool,
    pub(super) errors: Vec<callsheet_archive::Error>,
}

impl Install {
    pub(crate) fn open(folder: &Path, profile: Profile, options: Options) -> Result<Self> {
        let (Some(rules), Some(mix)) = (profile.mount, profile.mix) else {
            return Err(Error::NoSearchOrder {
                name: profile.name,
                choices: Profile::with_search_order(),
            });
        };
        let tables = profile.westwood.unwrap_or_default();
        let given = options.situation.over(&profile.variables)?;
        let roots = Roots::new(folder, options.mod_folder.as_deref());
        let configured = roots.configured(&tables, &profile.variables.under(&given))?;
        let mut variables = profile.variables.under(&configured).under(&given);
        if options.mod_only {
            // The base game that the mod will meet may well have the expansion.
            variables.set("installed", "yes");
        }

        let (hash, loose) = (mix.hash, roots.scan(&tables, &variables)?);
        let installation = Installation::new(rules, Mix(hash), loose).partial(options.mod_only);
        let menus = Stack::start(installation, variables);
        let (rules, art, sounds, roster) = Default::default();
        Ok(Self {
            tables,
            hash,
            known: options.names,
            mod_folder: roots.mod_folder(),
            menus,
            rules,
            art,
            sounds,
            roster,
        })
    }

    /// What is mounted once a scenario has loaded from the menus.
    pub(crate) fn stack_for(&self, scenario: &Scenario) -> Stack {
        let mut stack = self.menus.clone();
        if *scenario != Scenario::default() {
            stack.enter(&scenario.variables());
        }
        stack
    }

    pub(super) fn is_expansion_installed(&self) -> bool {
        self.menus.variables().is_on("installed")
    }

    pub(super) fn is_mod_only(&self) -> bool {
        self.menus.installation().is_partial()
    }

    pub(super) fn rules(&self) -> &Layers {
        self.rules.get_or_init(|| self.layers("rules"))
    }

    pub(super) fn art(&self) -> &Layers {
        self.art.get_or_init(|| self.layers("art"))
    }

    pub(super) fn sounds(&self) -> &Layers {
        self.sounds.get_or_init(|| self.layers("sound"))
    }

    pub(super) fn roster(&self) -> &Roster {
        self.roster.get_or_init(|| Roster::read(&self.rules().ini, &self.tables))
    }

    /// What went wrong with the INI files that have been read so far.
    pub(super) fn ini_errors(&self) -> impl Iterator<Item = &callsheet_archive::Error> {
        let read = [&self.rules, &self.art, &self.sounds].into_iter().filter_map(OnceLock::get);
        read.flat_map(|layers| &layers.errors)
    }

    /// The lists that were cut short, if the sides and theaters have been read.
    pub(super) fn overlong_lists(&self) -> &[(&'static str, usize)] {
        self.roster.get().map_or(&[], |roster| &roster.too_long)
    }

    /// The file that a variable names, and the expansion's over it.
    fn layers(&self, variable: &str) -> Layers {
        let variables = self.menus.variables();
        let expansion = variables.get(&format!("{variable}-expansion"));
        let mut layers = Layers::default();
        layers.has_base =
            variables.get(variable).is_some_and(|name| self.read_over(&mut layers, name));
        if let Some(name) = expansion.filter(|_| self.is_expansion_installed()) {
            self.read_over(&mut layers, name);
        }
        layers
    }

    fn read_over(&self, layers: &mut Layers, name: &str) -> bool {
        match self.text(name) {
            Some(Ok(text)) => layers.ini.add_layer(text),
            Some(Err(error)) => {
                layers.errors.push(error);
                return false;
            }
            None => return false,
        }
        true
    }

    /// A text file as the game would open it at the menus.
    pub(super) fn text(&self, name: &str) -> Option<callsheet_archive::Result<String>> {
        let holder = self.menus.locate(name, ReadMode::Open)?;
        let text = holder.contents().and_then(|blob| blob.to_text(WINDOWS_1252));
        Some(
            text.map_err(
                |error| if holder.mount().is_some() { error.in_member(name) } else { error },
            ),
        )
    }

    /// Refuses a setting that neither the profile nor a scenario has.
    pub(super) fn check_settings(&self, situation: &Situation) -> Result<()> {
        let variables = self.menus.variables().iter().map(|(name, _)| name);
        let choices: Vec<&str> = scenario::SETTINGS
            .into_iter()
            .chain(variables.filter(|name| *name != "installed"))
            .collect();
        match situation.iter().find(|(name, _)| !choices.contains(name)) {
            Some((name, _)) => Err(Error::unknown("setting", name, choices)),
            None => Ok(()),
        }
    }
}
