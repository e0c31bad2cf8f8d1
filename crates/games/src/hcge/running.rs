use std::path::Path;

use callsheet_archive::filelist::Filelists;
use callsheet_archive::{ErrorKind, Progress};
use callsheet_findings::Finding;
use callsheet_findings::wording::count;

use callsheet_mount::{Folder, Installation, Loose, ReadMode, Rules, Stack, Variables};
use serde::Deserialize;

use super::def_file::DefFile;
use super::{Tables, check};
use crate::answers::{Considered, Why};
use crate::family::{Family, Loaded};
use crate::{Choice, Error, Options, Result, Situation};

/// How deep below the game's folder a zone may be.
const ZONE_DEPTH: usize = 3;

/// The `[hcge]` part of a profile.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    /// The name of a game's or a zone's Table Def.
    def: String,
}

#[derive(Debug)]
pub(crate) struct Running {
    settings: Settings,
    root: Folder,
    stack: Stack,
    /// The zones' folders, in the order in which they are entered.
    zones: Vec<String>,
}

impl Running {
    pub(crate) fn open(
        folder: &Path,
        rules: Rules,
        settings: Settings,
        options: Options,
    ) -> Result<Self> {
        if options.mod_folder.is_some() {
            return Err(Error::NotForThisGame("a mod's folder"));
        }
        let root = Folder::root(folder);
        // The rules mount no archive, so the format is never used.
        let installation = Installation::new(rules, Filelists, Loose::scan(vec![root.clone()])?);
        let mut game = Self {
            settings,
            root,
            stack: Stack::start(installation, Variables::default()),
            zones: Vec::new(),
        };
        game.set_situation(options.situation).map(|()| game)
    }

    /// A zone's path. Its folder's name will do, if no other folder has it.
    fn zone(&self, name: &str) -> String {
        if self.root.find(name.as_ref()).is_some() {
            return name.into();
        }
        let mut named = self.root.tree(ZONE_DEPTH);
        named.retain(|folder| folder.source.name().eq_ignore_ascii_case(name));
        if let [only] = &named[..] { only.source.to_string() } else { name.into() }
    }

    fn check_folders(&self, folders: &[Folder]) -> (String, Vec<Finding>) {
        let defs = folders.iter().filter_map(|folder| folder.find_file(&self.settings.def));
        let results: Vec<_> =
            defs.map(|file| check::findings(DefFile::open(self.root.clone(), &file))).collect();
        let tables: usize = results.iter().map(|(tables, _)| tables).sum();
        let checked =
            format!("{} in {}", count(tables, "table"), count(results.len(), "Table Def"));
        (checked, results.into_iter().flat_map(|(_, findings)| findings).collect())
    }
}

impl Family for Running {
    fn stack(&self) -> &Stack {
        &self.stack
    }

    fn set_situation(&mut self, situation: Situation) -> Result<()> {
        let zones = self
            .variables(&situation)?
            .get("level")
            .map(|zones| zones.split(',').map(|name| self.zone(name.trim())).collect());
        self.zones = zones.unwrap_or_default();
        Ok(())
    }

    fn variables(&self, situation: &Situation) -> Result<Variables> {
        situation.require_known(&Variables::default())?;
        Ok(Variables::default().with("level", situation.get("level").unwrap_or_default()))
    }

    fn describe(&self) -> String {
        if self.zones.is_empty() {
            "at startup".into()
        } else {
            format!("entering {}", self.zones.join(", then "))
        }
    }

    fn mount_findings(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn why(&self, profile: &Choice, name: &str, _: Option<ReadMode>) -> Why {
        let copies = self.stack.resolve(name, ReadMode::Open).candidates;
        let copies = copies
            .iter()
            .map(|copy| Considered::new(copy.holder.source().clone(), copy.reason))
            .collect();
        Why::plain(
            name,
            profile,
            self.describe(),
            "every file is loose, and is named from the game's folder",
            copies,
        )
    }

    fn check(&self, _: &dyn Progress) -> (String, Vec<Finding>) {
        self.check_folders(&self.root.tree(ZONE_DEPTH))
    }

    fn load(&self, progress: &dyn Progress) -> Result<Loaded> {
        let mut tables = Tables::new(self.stack.clone(), &self.settings.def, progress)?;
        for zone in &self.zones {
            match tables.enter_zone(zone, progress) {
                // A Def that cannot be read is among the findings.
                Err(Error::File(error)) if matches!(error.kind(), ErrorKind::BadLine(_)) => {}
                entered => entered?,
            }
        }
        let mut folders = vec![self.root.clone()];
        for zone in self.zones.iter().filter_map(|zone| self.root.find(zone.as_ref())) {
            if !folders.contains(&zone) {
                folders.push(zone);
            }
        }
        Ok(Loaded {
            trace: tables.trace(),
            findings: self.check_folders(&folders).1,
            ..Loaded::default()
        })
    }
}
