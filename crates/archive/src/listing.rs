use callsheet_formats::Id;
use serde::Serialize;

use crate::{Archive, Error, Names};

/// One row of an archive's listing.
#[derive(Debug, Clone, Serialize)]
pub struct ListedMember<'a> {
    /// Its id.
    pub id: Id,
    /// Its name, if one is known.
    pub name: Option<&'a str>,
    /// Where it starts in the archive.
    pub offset: i64,
    /// Its size, as the index states it.
    pub size: i64,
    /// Whether the game's search arrives at it.
    pub reachable: bool,
    /// The languages that it is for, in formats that say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mask: Option<Id>,
    /// Why its bytes cannot be read, if they cannot.
    pub error: Option<Error>,
}

/// Every member, in the order of the index.
pub fn list<'a>(archive: &'a dyn Archive, names: &'a Names) -> Vec<ListedMember<'a>> {
    let row = |position| {
        let member = archive.member(position);
        ListedMember {
            id: member.id,
            name: archive.path(position).or(names.get(member.id)),
            offset: member.offset,
            size: member.size,
            reachable: archive.is_reachable(position),
            mask: archive.mask(position).map(Id),
            error: archive
                .measure(position)
                .err()
                .map(|error| error.in_member(names.label(member.id))),
        }
    };
    (0..archive.count()).map(row).collect()
}
