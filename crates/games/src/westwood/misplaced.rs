//! Copies of a cached-only file that are where the game cannot use them.

use std::sync::Arc;

use callsheet_archive::Result;
use callsheet_formats::Id;
use callsheet_mount::{Holder, Mount, Reason, Resolution};

/// One such copy.
#[derive(Clone)]
pub(super) struct Misplaced {
    pub(super) name: String,
    /// The loose file, or the member of an uncached archive.
    pub(super) copy: Holder,
    /// The first copy in a cached archive.
    pub(super) cached_copy: Option<Holder>,
    /// Whether an even earlier uncached archive has the copy that is worth keeping.
    pub(super) is_spare: bool,
}

impl Misplaced {
    /// The uncached copy at which the search stops, then any others of a mod that would stop it next.
    pub(super) fn in_archives(name: &str, resolution: &Resolution) -> Vec<Self> {
        let mut copies =
            resolution.with(Reason::NotCached).chain(resolution.with(Reason::NeverReached));
        if resolution.with(Reason::NotCached).next().is_none() {
            return Vec::new();
        }
        let is_cached = |copy: &&Holder| copy.mount().is_some_and(Mount::wants_caching);
        let is_of_mod = |copy: &Holder| copy.mount().is_some_and(|mount| mount.group().for_mods);
        let cached_copy = resolution.with(Reason::NeverReached).find(is_cached).cloned();
        let first = copies.next();
        let spares = copies.take_while(|copy| !is_cached(copy) && is_of_mod(copy));
        let misplaced = |(position, copy): (usize, &Holder)| Self {
            name: name.to_owned(),
            copy: copy.clone(),
            cached_copy: cached_copy.clone(),
            is_spare: position > 0,
        };
        first.into_iter().chain(spares).enumerate().map(misplaced).collect()
    }

    /// A loose copy, unless the first of `mounts` that caches the file has the same bytes.
    pub(super) fn loose<'a>(
        copy: Holder,
        id: Id,
        mounts: impl Iterator<Item = &'a Arc<Mount>>,
    ) -> Option<Self> {
        let mut cached = mounts.filter(|mount| mount.wants_caching());
        let cached_copy = cached
            .find_map(|mount| Some(Holder::Member(Arc::clone(mount), mount.archive().find(id)?)));
        let file =
            Self { name: copy.source().name().to_owned(), copy, cached_copy, is_spare: false };
        (!file.equals_cached_copy()).then_some(file)
    }

    pub(super) fn equals_cached_copy(&self) -> bool {
        let compare =
            |cached: &Holder| -> Result<bool> { self.copy.contents()?.equals(&cached.contents()?) };
        self.cached_copy.as_ref().is_some_and(|cached| compare(cached).unwrap_or(false))
    }
}
