//! What an edit starts from, and what of it survives.

use std::ops::Range;

use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::westwood::mix::database::{GameNumber, LOCAL_NAME, Local};
use callsheet_formats::westwood::mix::{DIGEST_SIZE, NameHash};
use foldhash::HashSet;

use super::MixArchive;
use super::layout::Survivors;
use crate::{Archive, Blob, Error, ErrorKind, Member, NameList, Names, Result, Source};

#[derive(Debug)]
pub(super) struct Original {
    bytes: Blob,
    /// The part of the file that holds members.
    pub(super) data: Range<u64>,
    /// Where the bytes after the digest start.
    trailer: u64,
    pub(super) members: Vec<Member>,
    pub(super) ids: HashSet<Id>,
    pub(super) names: Names,
    /// The database as it was, since a name that matches nothing may still matter to its owner.
    pub(super) listed: Vec<Vec<u8>>,
    pub(super) game: Option<GameNumber>,
}

/// Members, with their ranges in the new data.
type Kept = Vec<(Id, Range<u64>)>;

/// No archive at all.
impl Default for Original {
    fn default() -> Self {
        let (members, ids, names) = Default::default();
        let listed = vec![LOCAL_NAME.into()];
        Self {
            bytes: Vec::new().into(),
            data: 0..0,
            trailer: 0,
            members,
            ids,
            names,
            listed,
            game: None,
        }
    }
}

impl Original {
    pub(super) fn of(archive: &MixArchive, hash: NameHash, known: &NameList) -> Result<Self> {
        let members: Vec<Member> = (0..archive.count()).map(|at| archive.member(at)).collect();
        let rest = archive.index().data_start()..archive.size();
        let holds_every_member = |data: &Range<u64>| {
            members
                .iter()
                .filter_map(|member| member.range_within(rest.clone()))
                .all(|range| range.end <= data.end)
        };
        // With a digest that fits nothing, the header's word stands unless a member contradicts it.
        let data = match archive.true_data(&()) {
            Err(error) if matches!(error.kind(), ErrorKind::BadDigest) => {
                archive.data_range().ok().filter(holds_every_member).unwrap_or(rest.clone())
            }
            data => data?,
        };
        let digest = if archive.index().header().has_digest() { DIGEST_SIZE } else { 0 };
        let database = archive.database(hash)?;
        let database = database.as_deref().and_then(Local::parse);
        Ok(Self {
            bytes: archive.bytes.clone(),
            trailer: data.end + digest,
            data,
            ids: members.iter().map(|member| member.id).collect(),
            members,
            names: archive.names_under(hash, known)?,
            listed: database.into_iter().flat_map(Local::names).map(Vec::from).collect(),
            game: database.map(|database| database.game),
        })
    }

    /// Replaces a database that was lost. Its entry is junk, so what that points at stays.
    pub(super) fn relist(&mut self, names: &Names, database: Id) {
        let mut names: Vec<&str> = names.iter().map(|(_, name)| name).chain([LOCAL_NAME]).collect();
        names.sort_unstable();
        names.dedup();
        self.listed = names.into_iter().map(Vec::from).collect();
        self.members.retain(|member| member.id != database);
    }

    pub(super) fn trailer(&self) -> Blob {
        self.bytes.slice(self.trailer..u64::MAX)
    }

    /// The members that stay when some are removed, and the runs of data that hold them.
    pub(super) fn without(
        &self,
        removed: &HashSet<Id>,
        source: &Source,
    ) -> Result<(Kept, Vec<Blob>)> {
        let (mut staying, mut leaving, mut seen) = (Kept::new(), Vec::new(), HashSet::default());
        for member in &self.members {
            let refuse =
                |kind| Error::new(Place::file(source).member(self.names.label(member.id)), kind);
            match member.range_within(self.data.clone()) {
                range if removed.contains(&member.id) => leaving.extend(range),
                None => return Err(refuse(ErrorKind::OutsideData)),
                Some(_) if !seen.insert(member.id) => return Err(refuse(ErrorKind::RepeatedId)),
                Some(range) => staying.push((member.id, range)),
            }
        }
        let ranges = staying.iter().map(|(_, range)| range.clone()).collect();
        let survivors = Survivors::new(self.data.clone(), ranges, leaving);
        for (_, range) in &mut staying {
            let start = survivors.moved(range.start);
            *range = start..start + (range.end - range.start);
        }
        Ok((staying, survivors.ranges().map(|range| self.bytes.slice(range)).collect()))
    }
}
