use std::io::Write;

use std::path::PathBuf;

use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::westwood::mix::database::{GameNumber, LOCAL_NAME, Local};
use callsheet_formats::westwood::mix::{Entry, Header, Index, NameHash};
use foldhash::{HashMap, HashSet};
use sha1::{Digest, Sha1};

use super::MixArchive;
use super::original::Original;
use crate::blob::in_memory;
use crate::relay::{Stage, relay};
use crate::{Archive, Blob, Error, ErrorKind, NameList, Names, Progress, Result, Source};

/// How an archive is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Style {
    /// How names become ids.
    pub hash: NameHash,
    /// The kind of header.
    pub header: Header,
    /// The game to state in the name database, or `None` for no database.
    pub database: Option<GameNumber>,
}

impl Style {
    /// A plain header and a name database.
    pub fn with_hash(hash: NameHash) -> Self {
        Self { hash, header: Header::PLAIN, database: Some(GameNumber::first_with(hash)) }
    }
}

/// What Tiberian Sun and every later game read.
impl Default for Style {
    fn default() -> Self {
        Self::with_hash(NameHash::Crc)
    }
}

/// The bytes of a new member.
#[derive(Debug, Clone)]
pub enum Contents {
    /// Bytes that are open already.
    Blob(Blob),
    /// A file that is opened only when its turn comes, and must then have this size.
    File(PathBuf, u64),
}

impl From<Blob> for Contents {
    fn from(blob: Blob) -> Self {
        Self::Blob(blob)
    }
}

impl Contents {
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Blob(blob) => blob.size(),
            Self::File(_, size) => *size,
        }
    }

    pub(crate) fn open(self) -> Result<Blob> {
        match self {
            Self::Blob(blob) => Ok(blob),
            Self::File(path, size) => match Blob::open(&path, path.as_path().into())? {
                blob if blob.size() == size => Ok(blob),
                _ => Err(Error::at(&path, ErrorKind::Changed)),
            },
        }
    }
}

/// An archive that is yet to be written: a new one, or an old one with changes.
/// The result depends only on names and contents, not on the order of the calls.
#[derive(Debug)]
pub struct Draft {
    source: Source,
    style: Style,
    pub(super) old: Original,
    removed: HashSet<Id>,
    added: HashMap<Id, Added>,
}

#[derive(Debug)]
struct Added {
    name: Option<String>,
    contents: Contents,
}

impl Draft {
    /// Starts an empty archive, which errors will call `source`.
    pub fn new(source: Source, style: Style) -> Self {
        let old = Original::default();
        Self { source, style, old, removed: HashSet::default(), added: HashMap::default() }
    }

    /// Starts from an archive, and keeps its header, key, dead space and choice of a database.
    /// It gets a true data size and a fresh digest, so call [`Archive::check_integrity`] first.
    /// `known` names members, so that none is replaced by another name with its id.
    pub fn of(archive: &MixArchive, hash: NameHash, known: &NameList) -> Result<Self> {
        let old = Original::of(archive, hash, known)?;
        let style = Style { hash, header: archive.index().header().clone(), database: old.game };
        Ok(Self { old, ..Self::new(archive.source().clone(), style) })
    }

    /// The hash that [`Self::insert`] uses.
    pub fn hash(&self) -> NameHash {
        self.style.hash
    }

    /// Adds a member, and says whether it takes the place of an old one.
    pub fn insert(&mut self, name: &str, contents: impl Into<Contents>) -> Result<bool> {
        if name.is_empty() || !name.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            let cause = "a member's name must be plain ASCII, since the games' hash of any other is unknown";
            return Err(Error::new(
                Place::file(&self.source).member(name),
                ErrorKind::BadName(cause),
            ));
        }
        self.insert_id(self.style.hash.id(name), Some(name), contents)
    }

    /// Adds a member by id. A name is only for the database, and should hash to the id.
    pub fn insert_id(
        &mut self,
        id: Id,
        name: Option<&str>,
        contents: impl Into<Contents>,
    ) -> Result<bool> {
        let label = |name: Option<&str>| name.map_or_else(|| id.to_string(), String::from);
        let is_database = id == self.database_id();
        let old_name = self.old.names.get(id).filter(|_| !self.removed.contains(&id));
        let old_name =
            old_name.or((is_database && self.style.database.is_some()).then_some(LOCAL_NAME));
        let rival = match (self.added.get(&id), old_name, name) {
            (Some(added), ..) => Some(label(added.name.as_deref())),
            (None, Some(old), Some(new)) if !old.eq_ignore_ascii_case(new) => Some(old.to_owned()),
            _ => None,
        };
        if let Some(first) = rival {
            let kind = ErrorKind::Collision { first, second: label(name), id };
            return Err(Error::new(Place::file(&self.source), kind));
        }
        let name = name.or(old_name).map(String::from);
        let replaced = self.remove(id);
        self.added.insert(id, Added { name, contents: contents.into() });
        Ok(replaced)
    }

    /// Removes every old member with an id, and says whether there was one.
    pub fn remove(&mut self, id: Id) -> bool {
        if id == self.database_id() {
            self.style.database = None;
        }
        self.old.ids.contains(&id) && self.removed.insert(id)
    }

    /// Gives an archive without a name database a new one, of `names`.
    pub(super) fn restore_database(&mut self, names: &Names) {
        self.old.relist(names, self.database_id());
        self.style.database = Some(GameNumber::first_with(self.style.hash));
    }

    /// Whether the archive could be written, without writing it.
    pub fn check(self) -> Result<()> {
        self.lay_out().map(drop)
    }

    /// Writes the archive to memory.
    pub fn to_bytes(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(|| Ok(&mut bytes), &())?;
        Ok(bytes)
    }

    /// Checks the format's limits, and only then opens the output and writes to it.
    pub fn write<W: Write + Send>(
        self,
        open: impl FnOnce() -> Result<W>,
        progress: &dyn Progress,
    ) -> Result<W> {
        let source = self.source.clone();
        let trailer = self.old.trailer();
        let (index, pieces) = self.lay_out()?;
        let mut output = open()?;
        let mut write = |bytes: &[u8]| {
            output.write_all(bytes).map_err(|cause| Error::new(Place::file(&source), cause))
        };
        write(&index.to_bytes())?;

        let size = pieces.iter().map(Contents::size).sum();
        progress.expect(size);
        let (has_digest, mut hasher) = (index.header().has_digest(), Sha1::new());
        let hash: Stage = &mut |chunk| {
            hasher.update(chunk);
            Ok(())
        };
        let store: Stage = &mut |chunk| write(chunk).map(|()| progress.advance(chunk.len() as u64));
        relay(size, joined(pieces), has_digest.then_some(hash).into_iter().chain([store]))?;

        if has_digest {
            write(&hasher.finalize())?;
        }
        trailer.stream(&mut Vec::new(), write)?;
        Ok(output)
    }

    fn database_id(&self) -> Id {
        self.style.hash.id(LOCAL_NAME)
    }

    /// The index, and the pieces of the data: what survives, the new members, then the database.
    fn lay_out(mut self) -> Result<(Index, Vec<Contents>)> {
        let mut added: Vec<(Id, Added)> = std::mem::take(&mut self.added).into_iter().collect();
        added.sort_unstable_by(|(id, added), (other_id, other)| {
            (&added.name, id).cmp(&(&other.name, other_id))
        });
        if let Some(game) = self.style.database {
            let is_staying = |name: &&[u8]| !self.removed.contains(&self.style.hash.id(name));
            let old = self.old.listed.iter().map(Vec::as_slice).filter(is_staying);
            let new = added.iter().filter_map(|(_, added)| added.name.as_deref());
            let database =
                Local::write(game, &new.map(str::as_bytes).chain(old).collect::<Vec<_>>());
            added.push((
                self.database_id(),
                Added { name: None, contents: Blob::from(database).into() },
            ));
            self.removed.insert(self.database_id());
        }

        let (kept, runs) = self.old.without(&self.removed, &self.source)?;
        let mut entries: Vec<Entry> = kept
            .into_iter()
            .map(|(id, range)| entry(id, range.start, range.end - range.start))
            .collect();
        let mut pieces: Vec<Contents> = runs.into_iter().map(Contents::Blob).collect();
        let mut size: u64 = pieces.iter().map(Contents::size).sum();
        for (id, Added { contents, .. }) in added {
            entries.push(entry(id, size, contents.size()));
            size = size.saturating_add(contents.size());
            pieces.push(contents);
        }
        let index = Index::sorted(self.style.header, size, entries);
        Ok((index.map_err(|cause| Error::new(Place::file(self.source), cause))?, pieces))
    }
}

/// A number that does not fit is never written: the total is then refused as too large.
fn entry(id: Id, offset: u64, size: u64) -> Entry {
    let narrow = |number| i32::try_from(number).unwrap_or(i32::MAX);
    Entry { id, offset: narrow(offset), size: narrow(size) }
}

/// Fills chunk after chunk from pieces laid end to end, with one file open at a time.
fn joined(pieces: Vec<Contents>) -> impl FnMut(u64, &mut [u8]) -> Result<()> {
    let mut pieces = pieces.into_iter();
    let (mut current, mut offset) = (Blob::from(Vec::new()), 0);
    move |_, mut chunk| {
        while !chunk.is_empty() {
            if offset == current.size() {
                let Some(next) = pieces.next() else { break };
                (current, offset) = (next.open()?, 0);
            }
            let size = in_memory(current.size() - offset).min(chunk.len());
            let (filled, rest) = chunk.split_at_mut(size);
            current.read_at(offset, filled)?;
            offset += size as u64;
            chunk = rest;
        }
        Ok(())
    }
}
