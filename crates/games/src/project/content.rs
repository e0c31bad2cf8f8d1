//! Booting a game and loading its scenes, by its profile's plans.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use callsheet_archive::{Blob, Error, ErrorKind, Result, Source};
use callsheet_findings::Place;
use callsheet_formats::hcge::{Def, TableType};
use callsheet_formats::text::{UTF_8, WINDOWS_1252};
use callsheet_load::{Action, Loader, Plan, Request};
use callsheet_mount::Variables;
use callsheet_runtime::sealed::{Unusable, fingerprint};
use callsheet_runtime::{Definition, Kind, Level, LevelId, Map, Resident, SceneId, Scenes, Scope};
use callsheet_script::catalog::Catalog;
use callsheet_script::{Bytecode, Header, Stored};

use super::Words;
use super::files::{DEF, Files, HEADER, Stems, table_names};
use super::source::read_catalog;
use crate::hcge;

/// A game that has booted.
#[derive(Debug)]
pub(super) struct Content {
    reader: Reader,
    pub(super) game: Arc<Definition>,
    pub(super) words: Arc<Words>,
    stems: Stems,
    /// The scene that is resident, and its variables.
    resident: Mutex<Option<(SceneId, Variables)>>,
}

#[derive(Debug)]
pub(super) struct Reader {
    pub(super) loader: Loader,
    files: Files,
    plans: BTreeMap<String, Plan>,
    variables: Variables,
}

impl Reader {
    pub(super) fn new(files: Files, plans: BTreeMap<String, Plan>, variables: Variables) -> Self {
        Self { loader: Loader::new(files.clone()), files, plans, variables }
    }

    fn run(&self, plan: &str, phase: &str, variables: &Variables) {
        let requests =
            self.plans.get(plan).map(|plan| plan.requests(phase, variables)).unwrap_or_default();
        self.loader.run(requests, &());
    }

    fn bytes(&self, name: &str, copy: Option<&str>) -> Result<Bytes> {
        self.loader.get(name, copy).ok_or_else(|| {
            self.loader
                .failure(name, copy)
                .unwrap_or_else(|| Error::new(Place::file(name), ErrorKind::NotFound))
        })
    }

    fn unusable(&self, name: &str, cause: &Unusable) -> Error {
        Error::new(Place::file(self.files.source(name)), ErrorKind::Unusable(cause.to_string()))
    }

    /// A part of the game, with a number that changes when its file does.
    fn stored<T: Stored>(&self, name: &str) -> Result<(T, u32)> {
        let bytes = self.bytes(name, None)?;
        T::parse(&bytes)
            .map(|part| (part, fingerprint(&bytes)))
            .map_err(|cause| self.unusable(name, &cause))
    }

    /// Every copy of a language's catalog, in search order.
    pub(super) fn catalogs(&self, language: &str) -> Result<Vec<(Source, Catalog)>> {
        let name = format!("{language}.po");
        let read = |(position, (source, _)): (usize, (Source, _))| {
            let copy = (position > 0).then(|| source.to_string());
            self.loader.need(Request {
                section: copy.clone(),
                ..Request::new("boot", Action::Load, &name)
            });
            let catalog = read_catalog(
                &source,
                &Blob::from(self.bytes(&name, copy.as_deref())?).to_text(UTF_8)?,
            )?;
            Ok((source, catalog))
        };
        self.files.copies(&name).into_iter().enumerate().map(read).collect()
    }

    /// The file and type of a table that the source names.
    pub(super) fn table_file(&self, name: &str) -> Result<(String, TableType)> {
        let source = self.files.source(DEF);
        let def = Def::parse(&Blob::from(self.bytes(DEF, None)?).to_text(WINDOWS_1252)?)
            .map_err(|cause| Error::bad_line(&source, cause))?;
        let listed =
            def.tables.iter().find(|listed| table_names(&listed.path).1.eq_ignore_ascii_case(name));
        let listed = listed
            .ok_or_else(|| Error::new(Place::file(&source).member(name), ErrorKind::NotFound))?;
        Ok((table_names(&listed.path).0, listed.kind))
    }

    /// The values of each such table, by its number in the source.
    fn tables(&self, game: &Definition) -> Result<Vec<Vec<i32>>> {
        let read = |name: &str| {
            let (file, kind) = self.table_file(name)?;
            self.loader
                .need(Request::new("boot", Action::Load, &file).note(format!("the table {name}")));
            hcge::values(&self.files.source(&file), &self.bytes(&file, None)?.into(), kind)
        };
        (0..).map_while(|table| game.name(Kind::Table, table, 0)).map(read).collect()
    }
}

impl Content {
    pub(super) fn boot(reader: Reader) -> crate::Result<Self> {
        let has_tables = !reader.files.copies(DEF).is_empty();
        reader.run(
            "boot",
            "boot",
            &reader.variables.clone().with("tables", if has_tables { "yes" } else { "no" }),
        );
        let (mut header, _) = reader.stored::<Header>(HEADER)?;
        let [language, own] =
            ["language", "own-language"].map(|name| reader.variables.get(name).unwrap_or_default());
        let mut catalogs = reader.catalogs(language)?;
        if language != own {
            if catalogs.is_empty() {
                return Err(crate::Error::unknown("language", language, &header.languages));
            }
            catalogs.extend(reader.catalogs(own)?);
        }
        header.game.name = reader.variables.get("game").unwrap_or_default().into();
        header.game.tables = reader.tables(&header.game)?;
        let (stems, game) = (Stems::of(&header), Arc::new(std::mem::take(&mut header.game)));
        let words = Arc::new(Words::new(
            Arc::clone(&game),
            header,
            catalogs.iter().map(|(_, catalog)| catalog),
        ));
        Ok(Self { reader, game, words, stems, resident: Mutex::default() })
    }

    pub(super) fn reader(&self) -> &Reader {
        &self.reader
    }

    /// Drops the last scene's files, and loads a scene's.
    pub(super) fn enter(&self, scene: SceneId) -> Result<Resident> {
        let (reader, phase) = (&self.reader, self.game.label(Kind::Scene, scene, scene));
        let module = self
            .game
            .scenes
            .get(&scene)
            .and_then(|row| self.stems.modules.get(row.module as usize));
        let (module, stem) = module
            .zip(self.stems.scenes.get(&scene))
            .ok_or_else(|| Error::new(Place::file(&phase), ErrorKind::NotFound))?;
        let variables = reader.variables.clone().with("module", module).with("scene", stem);
        let mut resident = self.resident.lock().unwrap_or_else(PoisonError::into_inner);
        let last = resident.replace((scene, variables.clone()));
        let levels_of = |scene| self.game.levels.get(&scene).map_or(&[][..], Vec::as_slice);
        let (before, after) =
            (last.as_ref().map_or(&[][..], |(last, _)| levels_of(*last)), levels_of(scene));
        let change_levels = |plan, levels: &[LevelId], kept: &[LevelId]| {
            for stem in levels
                .iter()
                .filter(|level| !kept.contains(level))
                .filter_map(|&level| self.stems.modules.get(level as usize))
            {
                reader.run(plan, &phase, &reader.variables.clone().with("module", stem));
            }
        };
        if let Some((_, last)) = &last {
            reader.run("leave", &phase, last);
        }
        change_levels("unload-level", before, after);
        reader.run("enter", &phase, &variables);
        change_levels("load-level", after, before);

        let ((code, of_code), (map, of_map)) =
            (self.code(module)?, reader.stored::<Map>(&format!("{stem}.map"))?);
        after.iter().try_for_each(|&level| self.level_code(level).map(drop))?;
        Ok(Resident { fingerprint: of_code ^ of_map.rotate_left(16), ..code.resident(map) })
    }

    fn level_code(&self, level: LevelId) -> Result<(Bytecode, u32)> {
        let stem = self
            .game
            .name_in(Kind::Level, level, Scope::Game)
            .and(self.stems.modules.get(level as usize));
        self.code(stem.ok_or_else(|| {
            Error::new(Place::file(format!("level {level}")), ErrorKind::NotFound)
        })?)
    }

    fn code(&self, stem: &str) -> Result<(Bytecode, u32)> {
        let file = format!("{stem}.code");
        let (code, fingerprint) = self.reader.stored::<Bytecode>(&file)?;
        if code.game != self.game.fingerprint {
            let cause = Unusable::Misfit(
                "it was built from other source than game.bin; build the game again".into(),
            );
            return Err(self.reader.unusable(&file, &cause));
        }
        Ok((code, fingerprint))
    }
}

impl Scenes for Content {
    fn load(&self, scene: SceneId) -> callsheet_runtime::Result<Resident> {
        self.enter(scene).map_err(|error| error.to_string().into())
    }

    fn level(&self, level: LevelId) -> callsheet_runtime::Result<Level> {
        let (code, fingerprint) = self.level_code(level).map_err(|error| error.to_string())?;
        Ok(Level { fingerprint, ..Level::new(code) })
    }
}
