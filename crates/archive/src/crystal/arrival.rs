use callsheet_formats::Id;
use callsheet_formats::crystal::bigfile::Record;
use callsheet_formats::crystal::{EVERY_LANGUAGE, hash};

use super::BigfileArchive;
use super::naming::{spelled, split_mask};
use crate::Archive;
use crate::mix::Contents;

/// A member on its way into a bigfile.
pub(super) struct Arrival {
    /// What to call it, unless the caller reports it in its own words.
    pub(super) label: Option<String>,
    pub(super) id: Id,
    pub(super) mask: u32,
    /// The position of the member that it replaces.
    pub(super) replaces: Option<usize>,
    pub(super) contents: Contents,
}

impl Arrival {
    /// A name, or an id, with or without a mask after it. Without one it replaces the game's copy.
    pub(super) fn named(name: &str, contents: Contents, archive: Option<&BigfileArchive>) -> Self {
        let (path, mask) = split_mask(name).map_or((name, None), |(path, mask)| (path, Some(mask)));
        let id = Id::parse_file_name(path)
            .or_else(|| archive?.held_id(path))
            .unwrap_or_else(|| hash::crc(path));
        let replaces = archive.and_then(|archive| {
            let mut copies = archive.with_id(id).iter().copied();
            match mask {
                Some(_) => copies.find(|&position| archive.mask(position) == mask),
                None => copies.find(|&position| archive.suits(position)),
            }
        });
        let label = if Id::parse_file_name(path).is_some() { name.into() } else { spelled(name) };
        Self { label: Some(label), id, mask: mask.unwrap_or(EVERY_LANGUAGE), replaces, contents }
    }

    pub(super) fn in_place_of(
        archive: &BigfileArchive,
        position: usize,
        contents: Contents,
    ) -> Self {
        let Record { id, mask, .. } = archive.index.records[position];
        Self { label: None, id, mask, replaces: Some(position), contents }
    }
}
