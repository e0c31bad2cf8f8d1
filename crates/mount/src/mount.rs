use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use callsheet_archive::{Archive, Blob, Error, ErrorKind, Member, Resident, Result, Source};
use callsheet_findings::Place;
use callsheet_formats::Id;
use foldhash::HashMap;

use crate::{Group, Variables};

/// One archive in the search order.
#[derive(Debug)]
pub struct Mount {
    pub(crate) archive: Arc<dyn Archive>,
    pub(crate) group: Arc<Group>,
    pub(crate) parent: Option<Arc<Mount>>,
    pub(crate) is_required: bool,
    pub(crate) wants_caching: bool,
    /// Whether caching works, and the data once an engine has asked for it.
    pub(crate) caching: OnceLock<Result<Range<u64>>>,
    pub(crate) resident: OnceLock<Resident>,
}

impl Mount {
    /// The archive.
    pub fn archive(&self) -> &Arc<dyn Archive> {
        &self.archive
    }

    /// Where the archive is.
    pub fn source(&self) -> &Source {
        self.archive.source()
    }

    /// The group that it was mounted with.
    pub fn group(&self) -> &Group {
        &self.group
    }

    /// The archive that it is a member of.
    pub fn parent(&self) -> Option<&Self> {
        self.parent.as_deref()
    }

    /// Whether the game cannot do without it.
    pub fn is_required(&self) -> bool {
        self.is_required
    }

    /// Whether the game tries to cache it.
    pub fn wants_caching(&self) -> bool {
        self.wants_caching
    }

    /// Whether the game tries to cache it, and can. The first call may have to hash the archive.
    pub fn is_cached(&self) -> bool {
        self.wants_caching && self.caching_failure().is_none()
    }

    /// Why the game's attempt to cache it fails.
    pub fn caching_failure(&self) -> Option<&Error> {
        self.cached_part()?.as_ref().err()
    }

    fn cached_part(&self) -> Option<&Result<Range<u64>>> {
        self.wants_caching.then(|| self.caching.get_or_init(|| self.archive.check_caching()))
    }

    /// A member's bytes: from memory if the archive is held there, else from disk.
    pub fn contents(&self, position: usize) -> Result<Blob> {
        self.contents_of(position, self.archive.member(position))
    }

    pub(crate) fn contents_of(&self, position: usize, member: Member) -> Result<Blob> {
        match (self.resident.get(), self.cached_part()) {
            (Some(resident), _) => {
                Ok(resident.bytes.slice_ref(self.in_memory(resident, member)?).into())
            }
            // The game has only the cached part, so the answer is the same before that is loaded.
            (None, Some(Ok(part))) if member.range_within(part.clone()).is_none() => {
                Err(self.outside_data(member))
            }
            (None, _) => self.archive.contents_of(position, member),
        }
    }

    pub(crate) fn in_memory<'a>(&self, resident: &'a Resident, member: Member) -> Result<&'a [u8]> {
        resident.get(member).ok_or_else(|| self.outside_data(member))
    }

    fn outside_data(&self, member: Member) -> Error {
        Error::new(
            Place::file(self.source()).member(format_args!("{:#}", member.id)),
            ErrorKind::OutsideData,
        )
    }

    /// Reads it into memory if the game would.
    pub(crate) fn load(&self) {
        if self.wants_caching && self.resident.get().is_none() {
            let loaded =
                self.archive.cache().map(|resident| self.resident.get_or_init(|| resident).range());
            let _ = self.caching.set(loaded);
        }
    }
}

/// Something that went wrong while a group was mounted. The rest is mounted all the same.
#[derive(Debug, Clone)]
pub enum Problem {
    /// A required archive is nowhere that the game looks.
    Missing {
        /// The name that was asked for.
        name: String,
        /// What the group's fallback asked for in its place, if it has one.
        substitute: Option<String>,
        /// Whether the fallback worked, so that the game goes on.
        is_survived: bool,
    },
    /// An optional archive is missing, and the player will notice.
    Absent {
        /// The names that were asked for.
        names: Vec<String>,
        /// What the player sees.
        consequence: String,
    },
    /// An archive is there, but its index cannot be read. It is left out of the search.
    Unusable {
        /// Where it is.
        source: Source,
        /// Why.
        error: Error,
    },
}

/// A group as it was mounted.
#[derive(Debug)]
pub struct MountedGroup {
    pub(crate) rule: Arc<Group>,
    pub(crate) variables: Variables,
    pub(crate) mounts: Vec<Arc<Mount>>,
    pub(crate) problems: Vec<Problem>,
    /// Each id's first mount and position. It pays only when many names are looked up.
    pub(crate) table: OnceLock<HashMap<Id, Slot>>,
}

/// Where a member is, so that a lookup need not touch the archive's index too.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot {
    mount: u32,
    position: u32,
    /// Its offset and size, if they are small enough to keep here.
    range: Option<(NonZeroU32, u32)>,
}

/// A member that the game's search arrives at.
#[derive(Debug, Clone, Copy)]
pub struct Found<'a> {
    /// Its archive.
    pub mount: &'a Arc<Mount>,
    /// Its position in the index.
    pub position: usize,
    pub(crate) member: Member,
}

impl MountedGroup {
    /// Its rule.
    pub fn rule(&self) -> &Group {
        &self.rule
    }

    /// Its archives, in search order.
    pub fn mounts(&self) -> &[Arc<Mount>] {
        &self.mounts
    }

    /// What went wrong.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The first member with an id that the game's search arrives at.
    pub(crate) fn find(&self, id: Id) -> Option<Found<'_>> {
        let Some(table) = self.table.get() else {
            return self.mounts.iter().find_map(|mount| {
                let position = mount.archive.find(id)?;
                Some(Found { mount, position, member: mount.archive.member(position) })
            });
        };
        let slot = table.get(&id)?;
        let (mount, position) = (&self.mounts[slot.mount as usize], slot.position as usize);
        let member = match slot.range {
            Some((offset, size)) => Member { id, offset: offset.get().into(), size: size.into() },
            None => mount.archive.member(position),
        };
        Some(Found { mount, position, member })
    }

    pub(crate) fn build_table(&self) {
        self.table.get_or_init(|| {
            let mut table = HashMap::default();
            table.reserve(self.mounts.iter().map(|mount| mount.archive.count()).sum());
            for (mount, archive) in (0..).zip(self.mounts.iter().map(|mount| &mount.archive)) {
                for (position, at) in
                    (0..).zip(0..archive.count()).filter(|(_, at)| archive.is_reachable(*at))
                {
                    let Member { id, offset, size } = archive.member(at);
                    let range = u32::try_from(offset)
                        .ok()
                        .and_then(NonZeroU32::new)
                        .zip(size.try_into().ok());
                    table.entry(id).or_insert(Slot { mount, position, range });
                }
            }
            table
        });
    }
}
