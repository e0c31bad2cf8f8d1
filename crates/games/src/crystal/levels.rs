//! Every level of a game, a bigfile or a folder.

use std::path::Path;
use std::sync::Arc;

use callsheet_archive::crystal::{BigfileArchive, Container, DrmArchive, Level};
use callsheet_archive::{Archive, Location, NameList, Opener, Source};
use callsheet_guest::crystal::Symbols;
use callsheet_mount::{Folder, LooseFile};
use rayon::prelude::*;

use crate::Result;

/// How deep below a folder a loose DRM may be.
const DEPTH: usize = 4;

/// Some bigfiles and DRMs, among which the levels are.
#[derive(Debug)]
pub struct Levels<'a> {
    archives: Vec<Arc<dyn Archive>>,
    pub(super) loose: Vec<LooseFile>,
    libraries: Vec<LooseFile>,
    known: &'a NameList,
}

impl<'a> Levels<'a> {
    /// Those of one bigfile, or of a folder: the bigfiles in it, and the `.drm` files in and below it.
    /// In a folder, paths start from there.
    pub fn at(location: &Location, opener: &'a Opener) -> Result<Self> {
        let open = |source, bytes| {
            Ok::<Arc<dyn Archive>, callsheet_archive::Error>(Arc::new(
                opener.bigfile(source, &bytes)?,
            ))
        };
        if !location.path.is_dir() {
            return Ok(Self::new(
                vec![open(location.full_source(), opener.file(location)?)?],
                &[],
                &opener.known,
            ));
        }
        let root = Folder::root(&location.path);
        let bigfiles = root
            .files()?
            .into_iter()
            .filter(|file| Container::by_name(&file.path) == Some(Container::Bigfile));
        let archives = bigfiles
            .map(|file| open(file.source.clone(), file.open()?))
            .collect::<Result<_, _>>()?;
        Ok(Self::new(archives, &[root], &opener.known))
    }

    pub(super) fn new(
        archives: Vec<Arc<dyn Archive>>,
        folders: &[Folder],
        known: &'a NameList,
    ) -> Self {
        let files = folders
            .iter()
            .flat_map(|folder| folder.tree(DEPTH))
            .flat_map(|folder| folder.files().unwrap_or_default());
        let mut files: Vec<_> = files.filter(|file| is_drm(file) || is_library(file)).collect();
        // A mod's folder may lie inside the game's.
        files.sort_by(|file, other| file.source.cmp(&other.source));
        files.dedup_by(|file, other| file.source == other.source);
        let (loose, libraries) = files.into_iter().partition(is_drm);
        Self { archives, loose, libraries, known }
    }

    /// Whether a folder, or one just below it, has a DRM or an event module.
    pub(crate) fn lie_in(folder: &Path) -> bool {
        let mut files = Folder::root(folder)
            .tree(1)
            .into_iter()
            .flat_map(|own| own.files().unwrap_or_default());
        files.any(|file| is_drm(&file) || is_library(&file) && module_in(&file).is_some())
    }

    /// The event modules that are files of their own.
    pub(super) fn lone_modules(&self) -> Vec<(&Source, Vec<u8>)> {
        self.libraries
            .par_iter()
            .filter_map(|file| Some((&file.source, module_in(file)?)))
            .collect()
    }

    pub(super) fn bigfiles(&self) -> impl Iterator<Item = &BigfileArchive> {
        self.archives.iter().filter_map(|archive| archive.as_bigfile())
    }

    /// Visits, in parallel, every level that has an event module, in each of its languages. The
    /// results are in a fixed order. Of any other file only the start is read, and one that cannot
    /// be read is passed over, since `check` reports it.
    pub fn with_modules<T: Send>(&self, visit: impl Fn(Source, DrmArchive) -> T + Sync) -> Vec<T> {
        let visit = |drm: DrmArchive| drm.module().map(|_| visit(drm.source().clone(), drm));
        let mut results = Vec::new();
        for bigfile in self.bigfiles() {
            let names = bigfile.confirmed_names(self.known);
            results.par_extend((0..bigfile.count()).into_par_iter().filter_map(|position| {
                bigfile.peek(position, u64::MAX, Level::is_one).filter(|&is_level| is_level)?;
                let bytes = bigfile.contents(position).ok()?;
                visit(DrmArchive::open(bigfile.source_of(position, &names, &bytes), &bytes).ok()?)
            }));
        }
        results.par_extend(self.loose.par_iter().filter_map(|file| {
            let bytes = file.open().ok().filter(|bytes| Level::is_one(bytes))?;
            visit(DrmArchive::open(file.source.clone(), &bytes).ok()?)
        }));
        results
    }
}

fn is_drm(file: &LooseFile) -> bool {
    Container::by_name(&file.path) == Some(Container::Drm)
}

fn is_library(file: &LooseFile) -> bool {
    file.path.extension().is_some_and(|own| own.eq_ignore_ascii_case("dll"))
}

/// A game's folder has other DLLs too.
fn module_in(file: &LooseFile) -> Option<Vec<u8>> {
    let bytes = file.open().ok()?.into_bytes().ok()?;
    Symbols::parse(&bytes)
        .ok()?
        .exports
        .iter()
        .any(|name| name.contains("EventMain"))
        .then(|| bytes.into())
}
