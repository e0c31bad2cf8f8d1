//! A bigfile stores only hashes, so names come from lists and from the levels themselves.

use callsheet_formats::Id;
use callsheet_formats::crystal::bigfile::Layout;
use callsheet_formats::crystal::hash;
use rayon::prelude::*;

use super::{BigfileArchive, Level};
use crate::extract::packs_again;
use crate::{Archive, Blob, NameList, Names, Source};

/// Folders that a level may be in. A wrong one does no harm, since the hash must confirm it.
const BUILDS: [&str; 9] =
    ["pc-w", "ps2-w", "psp-w", "xbox-w", "xenon-w", "ps3-w", "gc-w", "wii-w", "mac-w"];

/// How far a compressed level is inflated for the sake of its name.
const NAME_REACH: u64 = 1 << 20;

/// A name that ends in `@` and a mask, which picks one copy.
pub(super) fn split_mask(name: &str) -> Option<(&str, u32)> {
    let (name, mask) = name.rsplit_once('@')?;
    Some((name, Id::parse(mask)?.0))
}

/// A name as the game spells it.
pub(super) fn spelled(name: &str) -> String {
    name.replace('/', "\\").to_ascii_lowercase()
}

impl BigfileArchive {
    /// Takes each line such as `0002EAA1 name` at its word, in the layout of Soul Reaver 2, whose
    /// hash is not known.
    pub fn with_listed_ids(mut self, known: &NameList) -> Self {
        if self.index.layout == Layout::Defiance {
            let lines = known.iter().filter_map(|line| line.split_once([' ', '\t', ',']));
            self.listed = lines
                .filter_map(|(id, name)| Some((spelled(name.trim()), Id::parse(id)?)))
                .collect();
        }
        self
    }

    /// The ids that a name may have. The games put a backslash before a few of their names.
    pub(super) fn ids_for(&self, name: &str) -> impl Iterator<Item = Id> {
        let name = spelled(name);
        self.listed
            .get(&name)
            .copied()
            .into_iter()
            .chain([hash::crc(&name), hash::crc(&format!("\\{name}"))])
    }

    /// Those of `known` that members have. No member is read.
    pub fn confirmed_names(&self, known: &NameList) -> Names {
        let mut listed: Vec<&str> = self.listed.keys().map(String::as_str).collect();
        listed.sort_unstable();
        let mut names = Names::default();
        for name in listed.into_iter().chain(known.iter()).filter(|name| !name.is_empty()) {
            for id in self.ids_for(name).filter(|&id| self.scan(id).is_some()) {
                names.insert(id, &spelled(name));
            }
        }
        names
    }

    /// Names each level whose own unit name leads to its id.
    pub(super) fn add_level_names(&self, names: &mut Names) {
        let derive = |position: usize| {
            let id = Some(self.member(position).id).filter(|&id| names.get(id).is_none())?;
            let unit = self.peek(position, NAME_REACH, Level::name_in)??;
            Some((id, self.level_name(position, &unit)?))
        };
        let derived: Vec<(Id, String)> =
            (0..self.count()).into_par_iter().filter_map(derive).collect();
        for (id, name) in derived {
            names.insert(id, &name);
        }
    }

    /// The name of a member that is the level of this unit, if its id confirms one.
    fn level_name(&self, position: usize, unit: &str) -> Option<String> {
        let mut names = BUILDS.iter().map(|build| spelled(&format!("{build}/{unit}.drm")));
        names.find(|name| hash::crc(name) == self.member(position).id)
    }

    /// The path by which a command reaches one copy of a member, whose contents may name it.
    pub fn source_of(&self, position: usize, names: &Names, contents: &Blob) -> Source {
        let id = self.member(position).id;
        let name = names
            .get(id)
            .map(String::from)
            .or_else(|| self.level_name(position, &Level::name_in(contents)?));
        let name = name.map_or_else(|| format!("{id:#}"), |name| name.replace('\\', "/"));
        self.source().join(name + &self.suffix(position))
    }

    /// Every copy but the one that the game gets has its mask after its name.
    fn suffix(&self, position: usize) -> String {
        let mask = self.mask(position).filter(|_| !self.is_reachable(position));
        mask.map(|mask| format!("@{}", Id(mask))).unwrap_or_default()
    }

    /// A path that no other member has, and that is packed under the same id again.
    pub(super) fn unique_path(&self, position: usize, names: &Names) -> String {
        let (id, mask) = (self.member(position).id, self.mask(position));
        // No game has so many copies, and a search through any number would take quadratic time.
        let twin = self.with_id(id).iter().take(64).find(|&&other| self.mask(other) == mask);
        if !self.is_reachable(position) && (twin != Some(&position) || mask.is_none()) {
            return format!("{id}~{position}");
        }
        let is_safe = |name: &&str| name.split('\\').all(packs_again) && split_mask(name).is_none();
        let is_own = |name: &&str| self.ids_for(name).next() == Some(id);
        let name = names.get(id).filter(is_safe).filter(is_own);
        name.map_or_else(|| id.to_string(), |name| name.replace('\\', "/")) + &self.suffix(position)
    }
}
