//! Where the game looks for loose files.

use std::path::Path;

use callsheet_archive::{ErrorKind, Source};
use callsheet_formats::text::WINDOWS_1252;
use callsheet_formats::westwood::ini::{self, Ini};
use callsheet_mount::{Folder, Loose, Variables};

use super::Tables;
use crate::Result;

/// The game's folder, and the mod that lies over it.
pub(super) struct Roots {
    game: Folder,
    overlay: Option<Folder>,
}

impl Roots {
    pub(super) fn new(game: &Path, overlay: Option<&Path>) -> Self {
        Self { game: Folder::root(game), overlay: overlay.map(|path| Folder::beside(game, path)) }
    }

    pub(super) fn mod_folder(&self) -> Option<Source> {
        self.overlay.as_ref().map(|overlay| overlay.source.clone())
    }

    /// The variables that the deployment's own file sets.
    pub(super) fn configured(&self, tables: &Tables, variables: &Variables) -> Result<Variables> {
        let mut configured = Variables::default();
        let Some(config) = &tables.config else { return Ok(configured) };
        let data = Path::new(variables.get("datadir").unwrap_or(""));
        let mut folders = config.folders.iter().flat_map(|folder| self.find(&data.join(folder)));
        if let Some(file) = folders.find_map(|folder| folder.find_file(&config.file)) {
            let ini = Ini::parse(file.open()?.to_text(WINDOWS_1252)?);
            for (variable, (section, key)) in &config.variables {
                if let Some(value) = ini.get(section, key) {
                    configured.set(variable, value);
                }
            }
        }
        Ok(configured)
    }

    /// Lists the user's folder, the game's, the data folder, and the search paths below that.
    pub(super) fn scan(&self, tables: &Tables, variables: &Variables) -> Result<Loose> {
        let given = |name| {
            let find = |path: &str| {
                let missing = || {
                    callsheet_archive::Error::at(&self.game.path.join(path), ErrorKind::NotFound)
                };
                self.game.find(path.as_ref()).ok_or_else(missing)
            };
            variables.get(name).map(find).transpose()
        };
        let user = given("userdir")?;

        let mut folders = Vec::from_iter(user);
        folders.extend(self.overlay.iter().chain([&self.game]).cloned());

        let data = Path::new(variables.get("datadir").unwrap_or(""));
        if given("datadir")?.is_some() {
            folders.extend(self.find(data));
        }
        let search_paths = ini::list(variables.get("search-paths").unwrap_or(""));
        folders.extend(search_paths.flat_map(|folder| self.find(&data.join(folder))));
        folders.extend(tables.last_folders.iter().flat_map(|folder| self.find(folder.as_ref())));
        Ok(Loose::scan(folders)?)
    }

    /// A folder below each root that has it, the mod's first.
    fn find(&self, path: &Path) -> Vec<Folder> {
        self.overlay.iter().chain([&self.game]).filter_map(|root| root.find(path)).collect()
    }
}
