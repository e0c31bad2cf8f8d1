//! A Table Def on disk, and the files that it leads to.

use std::path::{Component, Path, PathBuf};

use callsheet_archive::{Blob, Error, ErrorKind, Result, Source};
use callsheet_findings::Place;
use callsheet_formats::hcge::{Def, Listed};
use callsheet_formats::text::WINDOWS_1252;
use callsheet_mount::{Folder, LooseFile};

use super::TableFormat;

pub(crate) struct DefFile {
    /// The folder that no path may leave.
    root: Folder,
    /// The Def's folder, from the root.
    folder: PathBuf,
    pub(super) source: Source,
    pub(crate) def: Def,
}

impl DefFile {
    /// Opens a Def by its path from the root.
    pub(crate) fn open(root: Folder, file: &LooseFile) -> Result<Self> {
        let def = Def::parse(&file.open()?.to_text(WINDOWS_1252)?)
            .map_err(|cause| Error::bad_line(&file.source, cause))?;
        let folder = file
            .path
            .parent()
            .and_then(|folder| folder.strip_prefix(&root.path).ok())
            .unwrap_or("".as_ref())
            .to_owned();
        Ok(Self { root, folder, source: file.source.clone(), def })
    }

    /// Opens a Def anywhere. Its root is the game around it: the nearest folder with a `game.def`,
    /// or else `fallback` if it lies in there, or else its own folder.
    pub(super) fn open_alone(path: &Path, fallback: &Path) -> Result<Self> {
        let real = |path: &Path| path.canonicalize().map_err(|cause| Error::at(path, cause));
        let (path, fallback) = (real(path)?, real(fallback)?);
        let mut folders = path.ancestors().skip(1);
        let game = folders.find(|folder| Folder::root(folder).find_file("game.def").is_some());
        let root = game
            .or(path.starts_with(&fallback).then_some(&fallback))
            .or(path.parent())
            .unwrap_or(&fallback);
        let root = Folder {
            path: root.to_owned(),
            source: root.strip_prefix(&fallback).unwrap_or(root).into(),
        };
        let relative = path.strip_prefix(&root.path).unwrap_or(&path).to_string_lossy();
        let file =
            root.find_file(&relative).ok_or_else(|| Error::at(&path, ErrorKind::NotFound))?;
        Self::open(root, &file)
    }

    pub(crate) fn place(&self, table: &Listed) -> Place {
        Place::file(&self.source).line(table.line)
    }

    /// A table's path from the root, with `/`.
    pub(super) fn path_of(&self, table: &Listed) -> Result<String> {
        let refuse =
            |cause| Error::new(self.place(table).member(&table.path), ErrorKind::BadName(cause));
        let written = table.path.replace('\\', "/");
        let mut path = self.folder.clone();
        for part in Path::new(&written).components() {
            match part {
                Component::Normal(name) if !written.contains(':') => path.push(name),
                Component::CurDir => {}
                Component::ParentDir if path.pop() => {}
                Component::ParentDir => {
                    return Err(refuse("the path leads out of the game's folder"));
                }
                _ => return Err(refuse("the path must be relative to the Table Def")),
            }
        }
        Ok(Source::from(path.as_path()).to_string())
    }

    pub(crate) fn open_table(&self, table: &Listed) -> Result<(Source, Blob)> {
        let missing = || Error::new(self.place(table).member(&table.path), ErrorKind::NotFound);
        let file = self.root.find_file(&self.path_of(table)?).ok_or_else(missing)?;
        Ok((file.source.clone(), file.open()?))
    }
}

/// A table's format, from its extension if it is CSV, or else from a `tables.def` above it that lists it.
pub(crate) fn listed_format(path: &Path) -> Option<TableFormat> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        return Some(TableFormat::Csv);
    }
    let path = std::path::absolute(path).ok()?;
    path.ancestors().skip(1).take(4).find_map(|folder| {
        let root = Folder::root(folder);
        let wanted = Source::from(path.strip_prefix(folder).ok()?);
        // A zone's Def may lead up to a table that lies beside the zones.
        let zones = folder.read_dir().ok().filter(|_| root.find_file("game.def").is_some());
        let zones = zones
            .into_iter()
            .flatten()
            .flatten()
            .map(|zone| Path::new(&zone.file_name()).join("tables.def"));
        ["tables.def".into()].into_iter().chain(zones).find_map(|name: PathBuf| {
            let def = DefFile::open(root.clone(), &root.find_file(name.to_str()?)?).ok()?;
            let is_it = |table: &&Listed| {
                def.path_of(table).is_ok_and(|own| own.eq_ignore_ascii_case(wanted.as_str()))
            };
            def.def.tables.iter().find(is_it).map(|table| TableFormat::Table(table.kind))
        })
    })
}

/// The game that a zone's folder lies in: the nearest folder above it with a `game.def`.
pub fn game_around(zone: &Path) -> Option<PathBuf> {
    let has = |folder: &Path, name| Folder::root(folder).find_file(name).is_some();
    let zone = zone.canonicalize().ok().filter(|zone| has(zone, "tables.def"))?;
    let game = zone.ancestors().find(|folder| has(folder, "game.def"))?;
    (game != zone).then(|| game.to_owned())
}
