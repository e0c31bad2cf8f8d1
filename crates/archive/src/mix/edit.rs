use std::path::{Path, PathBuf};

use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::westwood::mix::NameHash;
use callsheet_formats::westwood::mix::database::LOCAL_NAME;
use serde::Serialize;

use super::opener::Parents;

use super::{Contents, Draft, MixArchive, Style};
use crate::crystal;
use crate::disk::{Files, check_writable};
use crate::{
    Archive, Error, ErrorKind, Location, Names, Opener, Progress, Result, Selection, Source,
};

/// Changes archives where they are, nested ones too. Each change replaces the file in one step.
/// [`Self::add`] also takes a bigfile or a DRM.
pub struct Editor<'a> {
    /// How archives are opened.
    pub opener: &'a Opener,
    /// The game's style: for a new archive, and for one whose hash cannot be told.
    pub style: Option<Style>,
    /// Go on although a digest shows that the data is damaged, or a move would replace a member.
    pub force: bool,
    /// Hears how it goes.
    pub progress: &'a dyn Progress,
}

/// What an edit did to one archive.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Changes {
    /// The archive.
    pub archive: Source,
    /// Whether it is new.
    pub created: bool,
    /// The members that are new.
    pub added: Vec<String>,
    /// The members that have new contents.
    pub replaced: Vec<String>,
    /// The members that are gone.
    pub removed: Vec<String>,
    /// The members whose bytes were not there, and whose entries a repair dropped.
    pub lost: Vec<String>,
    /// The members that the game could not find until the index was sorted.
    pub revealed: Vec<String>,
    /// What was left out: hidden files, and other archives' name databases.
    pub skipped: Vec<Source>,
    /// What else was put right.
    pub mended: Vec<String>,
}

/// A file on its way into an archive.
pub(crate) struct Incoming {
    pub(crate) source: Source,
    /// Its path below the folder that was given, or else its name.
    pub(crate) name: String,
    pub(crate) contents: Contents,
}

impl Incoming {
    pub(crate) fn below(folder: &Path, (path, size): (PathBuf, u64)) -> Self {
        let name = Source::from(path.strip_prefix(folder).unwrap_or(&path)).to_string();
        Self { source: path.as_path().into(), name, contents: Contents::File(path, size) }
    }
}

#[derive(Default)]
struct Gathered {
    files: Vec<Incoming>,
    skipped: Vec<Source>,
}

/// What a member on its way into an archive is known by.
enum Key {
    Name(String),
    /// An id, with the hash that made it where that is known.
    Id(Id, Option<NameHash>),
}

impl Key {
    fn of_file(source: &Source) -> Self {
        Id::parse_file_name(source.name())
            .map_or_else(|| Self::Name(source.name().into()), |id| Self::Id(id, None))
    }
}

impl Editor<'_> {
    /// Adds files, the files in folders, or members of other archives. A member of the same name
    /// is replaced, and an archive that does not exist is made.
    pub fn add(&self, archive: &Location, files: &[Location]) -> Result<Changes> {
        let Gathered { files, skipped } = self.gather(files, archive)?;
        let mut changes = if let Some(container) = crystal::to_change(archive) {
            crystal::add(self, container, archive, files)?
        } else {
            let incoming =
                files.into_iter().map(|file| (Key::of_file(&file.source), file.contents));
            self.insert(archive, incoming.collect(), self.style.clone().unwrap_or_default(), true)?
        };
        changes.skipped.extend(skipped);
        Ok(changes)
    }

    fn gather(&self, locations: &[Location], archive: &Location) -> Result<Gathered> {
        let mut gathered = Gathered::default();
        for file in locations {
            if file.path.is_dir() {
                let found = Files::under(&file.path, &archive.path)?;
                gathered.skipped.extend(found.skipped);
                gathered.files.extend(
                    found.files.into_iter().map(|found| Incoming::below(&file.path, found)),
                );
            } else {
                let blob = self.opener.file(file)?;
                // Thousands of loose files must not be open at once.
                let is_loose = file.members.is_empty();
                let contents = if is_loose {
                    Contents::File(file.path.clone(), blob.size())
                } else {
                    blob.into()
                };
                let source = file.full_source();
                gathered.files.push(Incoming { name: source.name().into(), source, contents });
            }
        }
        Ok(gathered)
    }

    /// Removes members by name, id or glob. If one request matches nothing, nothing is removed.
    pub fn remove(&self, archive: &Location, requests: &[impl AsRef<str>]) -> Result<Changes> {
        self.rewrite(archive, |old, draft, changes| {
            let names = old.names(&self.opener.known)?;
            for position in select(old, &names, requests)? {
                let id = old.member(position).id;
                if draft.remove(id) {
                    changes.removed.push(names.label(id));
                }
            }
            Ok(())
        })
    }

    /// Moves members to another archive. They are removed only once they are safely there, so if
    /// the disk fails in between, both archives have them.
    pub fn transfer(
        &self,
        from: &Location,
        requests: &[impl AsRef<str>],
        to: &Location,
    ) -> Result<[Changes; 2]> {
        let (archive, parents) = self.opener.with_parents(from)?;
        let names = archive.names(&self.opener.known)?;
        let mut rehearsal = self.draft_of(&archive)?;
        let (mut ids, mut incoming) = (Vec::new(), Vec::new());
        for position in select(&archive, &names, requests)? {
            let id = archive.member(position).id;
            let contents =
                archive.contents(position).map_err(|error| error.in_member(names.label(id)))?;
            let key = match names.get(id).filter(|name| name.is_ascii()) {
                Some(name) if name.eq_ignore_ascii_case(LOCAL_NAME) => {
                    let kind = ErrorKind::BadName("a name database belongs to its own archive");
                    return Err(Error::new(archive.place().member(name), kind));
                }
                Some(name) => Key::Name(name.into()),
                None => Key::Id(id, archive.hash()),
            };
            incoming.push((key, contents.into()));
            rehearsal.remove(id);
            ids.push(id);
        }
        // Find out now, with both archives unchanged, whether the second step would be refused.
        rehearsal.check()?;
        parents.iter().try_for_each(|(_, parent)| self.draft_of(parent)?.check())?;
        check_writable(from)?;
        if from.path.canonicalize().ok() == to.path.canonicalize().ok() {
            self.check_routes(&parents, &ids, to)?;
        }

        let style = archive
            .hash()
            .map(Style::with_hash)
            .filter(|own| self.style.as_ref().is_none_or(|game| game.hash != own.hash));
        let style = style.or(self.style.clone()).unwrap_or_default();
        drop((archive, parents));
        let added = self.insert(to, incoming, style, self.force)?;
        let ids: Vec<String> = ids.iter().map(|id| format!("{id:#}")).collect();
        Ok([added, self.remove(from, &ids)?])
    }

    /// Within one file, a move must not go into, or write over, what it comes from.
    fn check_routes(&self, from: &Parents, moved: &[Id], to: &Location) -> Result<()> {
        let route = |parents: &Parents| parents.iter().map(|(id, _)| *id).collect::<Vec<_>>();
        let (from, onto) = (route(from), route(&self.opener.with_parents(to)?.1));
        let shared = from.iter().zip(&onto).take_while(|(from, onto)| from == onto).count();
        match (from.get(shared), onto.get(shared)) {
            (Some(_), Some(_)) => Ok(()),
            (Some(next), None) | (None, Some(next)) if !moved.contains(next) => Ok(()),
            _ => Err(Error::new(Place::file(to.full_source()), ErrorKind::IntoItself)),
        }
    }

    /// `style` is for an archive that does not exist yet.
    fn insert(
        &self,
        archive: &Location,
        incoming: Vec<(Key, Contents)>,
        style: Style,
        may_replace: bool,
    ) -> Result<Changes> {
        let fill = |old: Option<&MixArchive>, draft: &mut Draft, changes: &mut Changes| {
            let refuse = |label: &str, kind| {
                Err(Error::new(Place::file(archive.full_source()).member(label), kind))
            };
            let is_hash_known = self.style.is_some()
                || old.is_none_or(|old| old.hash().is_some() || old.count() == 0);
            for (key, contents) in incoming {
                let (replaced, label) = match key {
                    // Another archive's database would misname this one's members.
                    Key::Name(name) if name.eq_ignore_ascii_case(LOCAL_NAME) => {
                        changes.skipped.push(name.as_str().into());
                        continue;
                    }
                    Key::Name(name) if !is_hash_known => {
                        return refuse(&name, ErrorKind::UnknownHash);
                    }
                    Key::Name(name) => (draft.insert(&name, contents)?, name),
                    Key::Id(id, Some(other)) if is_hash_known && other != draft.hash() => {
                        return refuse(
                            &format!("{id:#}"),
                            ErrorKind::MixedHashes { own: draft.hash(), other },
                        );
                    }
                    Key::Id(id, _) => (draft.insert_id(id, None, contents)?, format!("{id:#}")),
                };
                match (replaced, may_replace) {
                    (true, false) => return refuse(&label, ErrorKind::Exists),
                    (true, true) => changes.replaced.push(label),
                    (false, _) => changes.added.push(label),
                }
            }
            Ok(())
        };
        self.rewrite_or_create(archive, style, fill)
    }
}

/// The requested members. A glob such as `*` is not meant for the archive's own name database.
fn select(archive: &MixArchive, names: &Names, requests: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    let mut positions = Selection::of(archive, names, requests).complete()?;
    let is_database = |position: usize| {
        let name = names.get(archive.member(position).id);
        name.is_some_and(|name| name.eq_ignore_ascii_case(LOCAL_NAME))
    };
    let mut one_by_one =
        requests.iter().filter_map(|request| Selection::one(archive, request.as_ref()).ok());
    if !one_by_one.any(is_database) {
        positions.retain(|&position| !is_database(position));
    }
    Ok(positions)
}
