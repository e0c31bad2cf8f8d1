//! A game's files by name: those of its mods and archives, and for a project, those just compiled.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use callsheet_archive::{Blob, Result, Source};
use callsheet_load::{Located, Store};
use callsheet_mount::{Holder, ReadMode, Stack};
use callsheet_runtime::{Kind, SceneId, Scope};
use callsheet_script::Header;
use foldhash::HashSet;

pub(super) const HEADER: &str = "game.bin";
pub(super) const DEF: &str = "tables.def";

/// What the compiler made, by name in lower case.
pub(super) type Outputs = BTreeMap<String, Output>;

#[derive(Debug, Clone)]
pub(super) struct Output {
    pub(super) bytes: Bytes,
    /// The source that it is made from.
    pub(super) origin: Source,
}

#[derive(Debug, Clone)]
pub(super) struct Files {
    pub(super) stack: Stack,
    pub(super) outputs: Arc<Outputs>,
}

impl Files {
    /// Every copy of a file, in search order.
    pub(super) fn copies(&self, name: &str) -> Vec<(Source, Result<Blob>)> {
        let mounted =
            self.stack.resolve(name, ReadMode::Open).candidates.into_iter().map(|copy| match &copy
                .holder
            {
                Holder::Loose(file) => (file.source.clone(), file.open()),
                member @ Holder::Member(..) => (member.source().join(name), member.contents()),
            });
        let compiled = self
            .outputs
            .get(&name.to_lowercase())
            .map(|own| (own.origin.clone(), Ok(own.bytes.clone().into())));
        mounted.chain(compiled).collect()
    }

    /// What to call the copy that the game gets.
    pub(super) fn source(&self, name: &str) -> Source {
        self.copies(name).into_iter().next().map_or_else(|| name.into(), |(source, _)| source)
    }
}

/// A section is one of the later copies, by its source. Only catalogs are read in layers.
impl Store for Files {
    fn locate(&self, file: &str, section: Option<&str>) -> Result<Located> {
        let mut copies = self.copies(file).into_iter();
        let found =
            copies.find(|(source, _)| section.is_none_or(|wanted| source.as_str() == wanted));
        found.map_or(Ok(Located::NoFile), |(_, bytes)| bytes.map(Located::Found))
    }
}

/// What the files of each scene, and of each module after its first scene or its level, are called.
#[derive(Debug)]
pub(super) struct Stems {
    pub(super) scenes: BTreeMap<SceneId, String>,
    pub(super) modules: Vec<String>,
}

impl Stems {
    /// An archive's names are plain ASCII in any letter case, so other scenes go by number.
    pub(super) fn of(header: &Header) -> Self {
        let (game, mut seen) = (&header.game, HashSet::default());
        let stem = |&scene: &SceneId| {
            let name = game.label(Kind::Scene, scene, scene).to_lowercase();
            (
                scene,
                if name.is_ascii() && seen.insert(name.clone()) { name } else { scene.to_string() },
            )
        };
        let scenes: BTreeMap<_, _> = game.scenes.keys().map(stem).collect();
        let module = |(number, name): (u32, &String)| {
            let level = game.name_in(Kind::Level, number, Scope::Game).map(str::to_lowercase);
            let first = || scenes.get(&game.number(Kind::Scene, name, 0)?).cloned();
            match level {
                Some(name) if name.is_ascii() && seen.insert(name.clone()) => name,
                Some(_) => format!("level-{number}"),
                None => first().unwrap_or_default(),
            }
        };
        Self { modules: (0..).zip(&header.modules).map(module).collect(), scenes }
    }
}

/// A table's file, and the name by which source knows it, from its path in a Table Def.
pub(super) fn table_names(path: &str) -> (String, &str) {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    (file.to_lowercase(), file.split('.').next().unwrap_or(file))
}
