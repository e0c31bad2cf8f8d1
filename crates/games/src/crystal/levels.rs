//! Every level of a game, a bigfile or a folder.

use std::sync::Arc;

use callsheet_archive::crystal::{BigfileArchive, Container, DrmArchive, Level};
use callsheet_archive::{Archive, Location, NameList, Opener, Source};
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
        let mut loose: Vec<LooseFile> =
            files.filter(|file| Container::by_name(&file.path) == Some(Container::Drm)).collect();
        // A mod's folder may lie inside the game's.
        loose.sort_by(|file, other| file.source.cmp(&other.source));
        loose.dedup_by(|file, other| file.source == other.source);
        Self { archives, loose, known }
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
