use bytes::Bytes;
use callsheet_archive::{Blob, Error, ErrorKind, Progress, Source};
use callsheet_findings::Place;
use callsheet_formats::hcge::{Element, Table, TableType};
use callsheet_load::{Action, Loader, Located, Request, Store, Trace};
use callsheet_mount::{Folder, ReadMode, Stack};

use super::TableFormat;
use super::convert::Values;
use super::def_file::DefFile;
use crate::Result;

/// Whose tables. Each has its own numbers from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The game's, which are always loaded.
    Game,
    /// The current zone's, which are loaded and dropped with it.
    Zone,
}

/// A game's tables in memory, read through its mount stack by a [`Loader`].
#[derive(Debug)]
pub struct Tables {
    loader: Loader,
    stack: Stack,
    def: String,
    game: Vec<Loaded>,
    zone: Vec<Loaded>,
}

#[derive(Debug)]
struct Loaded {
    path: String,
    /// A text table is turned into 32-bit values once. One that cannot be read keeps the reason.
    values: callsheet_archive::Result<(Element, Bytes)>,
}

struct Files(Stack);

impl Store for Files {
    fn locate(&self, file: &str, _: Option<&str>) -> callsheet_archive::Result<Located> {
        self.0
            .locate(file, ReadMode::Open)
            .map_or(Ok(Located::NoFile), |holder| holder.contents().map(Located::Found))
    }
}

impl Tables {
    /// Loads the game's own tables, which the Table Def named `def` lists, if there is one.
    pub fn new(stack: Stack, def: &str, progress: &dyn Progress) -> Result<Self> {
        let loader = Loader::new(Files(stack.clone()));
        let mut tables =
            Self { loader, stack, def: def.into(), game: Vec::new(), zone: Vec::new() };
        tables.game = tables.load("game", def, progress)?;
        Ok(tables)
    }

    /// Drops the last zone's tables, and loads those of the zone in a folder.
    pub fn enter_zone(&mut self, folder: &str, progress: &dyn Progress) -> Result<()> {
        let is_below = folder
            .trim_end_matches(['/', '\\'])
            .split(['/', '\\'])
            .all(|part| !matches!(part, "" | ".."));
        let is_zone = |root: &Folder| is_below && root.find(folder.as_ref()).is_some();
        if !self.stack.installation().loose().folders().iter().any(is_zone) {
            return Err(Error::new(Place::file(folder), ErrorKind::NotFound).into());
        }
        let mut dropped: Vec<String> = self.zone.drain(..).map(|table| table.path).collect();
        dropped
            .retain(|path| !path.is_empty() && self.game.iter().all(|table| table.path != *path));
        dropped.sort_unstable();
        dropped.dedup();
        self.loader
            .run(dropped.iter().map(|path| Request::new(folder, Action::Unload, path)), progress);
        self.zone = self.load(folder, Source::from(folder).join(&self.def).as_str(), progress)?;
        Ok(())
    }

    fn load(&self, phase: &str, def: &str, progress: &dyn Progress) -> Result<Vec<Loaded>> {
        let mut roots = self.stack.installation().loose().folders().iter();
        let Some((root, file)) = roots.find_map(|root| Some((root, root.find_file(def)?))) else {
            return Ok(Vec::new());
        };
        let file = DefFile::open(root.clone(), &file)?;
        let mut loaded = Vec::new();
        for (number, table) in file.def.tables.iter().enumerate() {
            let path = match file.path_of(table) {
                // One file is one part, in whatever letter case each Def spells it.
                Ok(path) => root.find_file(&path).map_or(path, |found| found.source.to_string()),
                Err(error) => {
                    loaded.push(Loaded { path: String::new(), values: Err(error) });
                    continue;
                }
            };
            let note = format!("table {number}, of type {}", table.kind.number());
            self.loader.run([Request::new(phase, Action::Load, &path).note(note)], progress);
            let bytes = self.loader.resident(&path, None).ok_or_else(|| {
                let failure = self.loader.failure(&path, None);
                failure.unwrap_or_else(|| {
                    Error::new(file.place(table).member(&table.path), ErrorKind::NotFound)
                })
            });
            loaded.push(Loaded {
                values: bytes.and_then(|bytes| in_place(&path.as_str().into(), bytes, table.kind)),
                path,
            });
        }
        Ok(loaded)
    }

    /// A table, read in place.
    pub fn table(&self, scope: Scope, number: usize) -> Result<Table<'_>> {
        let tables = if scope == Scope::Game { &self.game } else { &self.zone };
        let table = tables.get(number).ok_or(crate::Error::NoSuchValue {
            scope,
            table: number,
            index: None,
        })?;
        let (element, bytes) = table.values.as_ref().map_err(Clone::clone)?;
        Ok(Table::new(*element, bytes)
            .map_err(|cause| Error::malformed(&table.path.as_str().into(), cause))?)
    }

    /// One value.
    pub fn get(&self, scope: Scope, table: usize, index: usize) -> Result<i32> {
        self.table(scope, table)?.get(index).ok_or(crate::Error::NoSuchValue {
            scope,
            table,
            index: Some(index),
        })
    }

    /// What was loaded and dropped, and what is in memory.
    pub fn trace(&self) -> Trace {
        self.loader.trace(&())
    }
}

fn in_place(
    source: &Source,
    bytes: Bytes,
    kind: TableType,
) -> callsheet_archive::Result<(Element, Bytes)> {
    let blob = Blob::from(bytes.clone());
    Ok(match Values::read(source, &blob, TableFormat::Table(kind))? {
        Values::Binary(element, _) => (element, bytes),
        Values::Written(_, values) => {
            (Element::I32Le, values.iter().flat_map(|(_, value)| value.to_le_bytes()).collect())
        }
    })
}
