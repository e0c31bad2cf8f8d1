use callsheet_findings::Place;
use callsheet_formats::Id;
use foldhash::HashSet;
use glob::{MatchOptions, Pattern};

use crate::{Archive, Error, ErrorKind, Names, Result};

/// Some of an archive's members, as a user asks for them: by name, by id or by glob.
#[derive(Debug, Clone)]
pub struct Selection {
    /// Their positions, in the order of the index. Every copy of a repeated id is here.
    pub positions: Vec<usize>,
    /// An error for each request that matched nothing.
    pub unmatched: Vec<Error>,
}

impl Selection {
    /// Every member.
    pub fn all(archive: &dyn Archive) -> Self {
        Self { positions: (0..archive.count()).collect(), unmatched: Vec::new() }
    }

    /// The members that any request matches. A glob sees only known names, and the ids of the rest.
    pub fn of(archive: &dyn Archive, names: &Names, requests: &[impl AsRef<str>]) -> Self {
        let members = || (0..archive.count()).map(|position| archive.member(position).id);
        let (mut wanted, mut by_path) = (HashSet::default(), HashSet::default());
        let mut unmatched = Vec::new();
        for request in requests.iter().map(AsRef::as_ref) {
            if let Some(position) = archive.position_named(request) {
                by_path.insert(position);
                continue;
            }
            let mut ids = Vec::from_iter(id_for(archive, request));
            if ids.is_empty()
                && request.contains(['*', '?', '['])
                && let Ok(glob) = Pattern::new(&request.replace('\\', "/"))
            {
                let any_case = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
                ids.extend(members().filter(|&id| match names.get(id) {
                    Some(name) if name.contains('\\') => {
                        glob.matches_with(&name.replace('\\', "/"), any_case)
                    }
                    Some(name) => glob.matches_with(name, any_case),
                    None => glob.matches_with(&id.to_string(), any_case),
                }));
            }
            if ids.is_empty() {
                unmatched.push(not_found(archive, request));
            }
            wanted.extend(ids);
        }
        let positions = members()
            .enumerate()
            .filter(|(position, id)| wanted.contains(id) || by_path.contains(position));
        Self { positions: positions.map(|(position, _)| position).collect(), unmatched }
    }

    /// One member by name or id: the one that the game finds, or else one that it misses.
    pub fn one(archive: &dyn Archive, request: &str) -> Result<usize> {
        let by_id = || {
            id_for(archive, request).and_then(|id| archive.find(id).or_else(|| archive.scan(id)))
        };
        archive.position_named(request).or_else(by_id).ok_or_else(|| not_found(archive, request))
    }

    /// The positions, unless a request matched nothing.
    pub fn complete(self) -> Result<Vec<usize>> {
        self.unmatched.into_iter().next().map_or(Ok(self.positions), Err)
    }
}

fn id_for(archive: &dyn Archive, request: &str) -> Option<Id> {
    let as_id = Id::parse(request).filter(|&id| archive.scan(id).is_some());
    as_id.or_else(|| archive.held_id(request))
}

fn not_found(archive: &dyn Archive, request: &str) -> Error {
    Error::new(Place::file(archive.source()).member(request), ErrorKind::NotFound)
}
