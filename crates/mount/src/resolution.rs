use std::fmt;
use std::sync::Arc;

use callsheet_archive::{Blob, Result, Source};
use serde::{Deserialize, Serialize};

use crate::{Found, LooseFile, Mount, Stack};

/// How the game asks for a file. It depends on the code that asks, not on the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReadMode {
    /// By name: a loose file, else the first archive that holds it.
    Open,
    /// From memory: the first archive that holds it, and only if that one is cached.
    Cached,
}

/// Where one copy of a file is.
#[derive(Debug, Clone)]
pub enum Holder {
    /// On disk.
    Loose(LooseFile),
    /// In an archive, at a position of its index.
    Member(Arc<Mount>, usize),
}

impl Holder {
    /// The loose file, or the archive.
    pub fn source(&self) -> &Source {
        match self {
            Self::Loose(file) => &file.source,
            Self::Member(mount, _) => mount.source(),
        }
    }

    /// The archive, unless the copy is loose.
    pub fn mount(&self) -> Option<&Mount> {
        match self {
            Self::Loose(_) => None,
            Self::Member(mount, _) => Some(mount),
        }
    }

    /// The copy's bytes.
    pub fn contents(&self) -> Result<Blob> {
        match self {
            Self::Loose(file) => file.open(),
            Self::Member(mount, position) => mount.contents(*position),
        }
    }
}

impl PartialEq for Holder {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Loose(file), Self::Loose(other)) => file == other,
            (Self::Member(mount, at), Self::Member(other, other_at)) => {
                Arc::ptr_eq(mount, other) && at == other_at
            }
            _ => false,
        }
    }
}

/// What becomes of one copy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The game gets it.
    Used,
    /// The game gets an earlier copy.
    Overridden,
    /// It is found first, in an archive that the game does not cache, so the read fails.
    NotCached,
    /// It is found first, in an archive that the game fails to cache, so the read fails.
    CachingFailed,
    /// The search stops at an earlier copy, although that one cannot be used.
    NeverReached,
    /// It is loose, and this kind of read never looks on disk.
    LooseIgnored,
    /// Its archive's index is not sorted, and the game's search misses it.
    OutOfOrder,
    /// Its archive has it for other languages than the game's.
    OtherLanguage,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Used => "found first; the game gets this copy",
            Self::Overridden => "overridden by an earlier copy",
            Self::NotCached => {
                "found first, but this file is read only from cached archives, and this one is not cached"
            }
            Self::CachingFailed => {
                "found first, but this file is read only from cached archives, and caching this one fails"
            }
            Self::NeverReached => "never reached; the search stops at the earlier copy",
            Self::LooseIgnored => "loose; ignored for this kind of file",
            Self::OutOfOrder => "its entry is out of order, so the game's search misses it",
            Self::OtherLanguage => "its language mask leaves out the game's language",
        })
    }
}

/// One copy, and what becomes of it.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// Where it is.
    pub holder: Holder,
    /// Why it wins or loses.
    pub reason: Reason,
}

/// Every copy of a name.
#[derive(Debug, Clone)]
pub struct Resolution {
    /// In search order. Copies that the search never looks at come last.
    pub candidates: Vec<Candidate>,
}

impl Resolution {
    /// The copy that the game gets.
    pub fn winner(&self) -> Option<&Holder> {
        self.with(Reason::Used).next()
    }

    /// The copies that share a fate.
    pub fn with(&self, reason: Reason) -> impl Iterator<Item = &Holder> {
        let sharing = self.candidates.iter().filter(move |candidate| candidate.reason == reason);
        sharing.map(|candidate| &candidate.holder)
    }
}

impl Stack {
    /// The copy of a name that the game gets.
    pub fn locate(&self, name: &str, mode: ReadMode) -> Option<Holder> {
        if mode == ReadMode::Open
            && let Some(file) = self.installation().loose_file(name)
        {
            return Some(Holder::Loose(file));
        }
        let Found { mount, position, .. } = self.find_id(self.installation().format().id(name))?;
        let is_usable = mode == ReadMode::Open || mount.is_cached();
        is_usable.then(|| Holder::Member(Arc::clone(mount), position))
    }

    /// Every copy of a name, with the reason why the game gets it or does not.
    pub fn resolve(&self, name: &str, mode: ReadMode) -> Resolution {
        let id = self.installation().format().id(name);
        let loose = self.installation().loose().copies(name).into_iter().map(Holder::Loose);
        let members = self.mounts().flat_map(|mount| {
            mount
                .archive
                .copies(id)
                .into_iter()
                .map(|position| Holder::Member(Arc::clone(mount), position))
        });
        let ignores_loose = mode == ReadMode::Cached || self.installation().rules().archives_only;
        let holders: Vec<Holder> = if ignores_loose {
            members.chain(loose).collect()
        } else {
            loose.chain(members).collect()
        };

        let winner = self.locate(name, mode);
        let first = self.find_id(id).map(|found| found.mount);
        let judge = |holder: Holder| {
            let reason = match &holder {
                _ if winner.as_ref() == Some(&holder) => Reason::Used,
                Holder::Loose(_) if ignores_loose => Reason::LooseIgnored,
                Holder::Member(mount, at) if !mount.archive.suits(*at) => Reason::OtherLanguage,
                Holder::Member(mount, _) if mount.archive.find(id).is_none() => Reason::OutOfOrder,
                _ if winner.is_some() => Reason::Overridden,
                Holder::Member(mount, _)
                    if first.is_some_and(|first| Arc::ptr_eq(first, mount)) =>
                {
                    if mount.wants_caching() { Reason::CachingFailed } else { Reason::NotCached }
                }
                _ => Reason::NeverReached,
            };
            Candidate { holder, reason }
        };
        Resolution { candidates: holders.into_iter().map(judge).collect() }
    }
}
