use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::enginex::edb;
use callsheet_formats::enginex::filelist::Filelist;
use foldhash::HashMap;

use super::{below_prefix, volume_extension};
use crate::disk::{find_any_case, folder_of, is_portable_name};
use crate::{
    Archive, Blob, Error, ErrorKind, Format, Location, Member, NameList, Names, Result, Source,
};

/// The Filelist format. The game asks for files by hashcode, so a name is an id written out.
#[derive(Debug, Clone, Copy)]
pub struct Filelists;

impl Format for Filelists {
    fn id(&self, name: &str) -> Id {
        Id::parse(name).unwrap_or(Id(0))
    }

    fn open(&self, source: Source, bytes: Blob) -> Result<Box<dyn Archive>> {
        Ok(Box::new(FilelistArchive::open(source, &bytes)?))
    }
}

/// An open Filelist. Its archives and files are opened when a member is first read.
#[derive(Debug)]
pub struct FilelistArchive {
    source: Source,
    path: PathBuf,
    list: Filelist,
    positions: HashMap<Id, usize>,
    volumes: Mutex<HashMap<u32, Blob>>,
    /// The spelling of each file in the folder of a loose list, by lower-case name.
    spellings: OnceLock<HashMap<String, String>>,
}

impl FilelistArchive {
    /// Reads the list.
    pub fn open(source: Source, bytes: &Blob) -> Result<Self> {
        let list = Filelist::parse(&bytes.text_bytes()?)
            .map_err(|cause| Error::malformed(&source, cause))?;
        let positions = list
            .entries
            .iter()
            .enumerate()
            .rev()
            .map(|(position, entry)| (entry.id, position))
            .collect();
        let (path, (volumes, spellings)) =
            (bytes.path().map(PathBuf::from).unwrap_or_default(), Default::default());
        Ok(Self { source, path, list, positions, volumes, spellings })
    }

    /// The list.
    pub fn list(&self) -> &Filelist {
        &self.list
    }

    /// The folder that holds a loose list's files, and what to call it.
    pub fn loose_folder(&self) -> Option<(PathBuf, Source)> {
        let (folder, source) = (folder_of(&self.path), self.source.parent());
        let is_in_build_data = std::path::absolute(folder)
            .ok()?
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("BuildData"));
        let above = || {
            (
                folder.join(".."),
                if source.as_str().is_empty() { "..".into() } else { source.parent() },
            )
        };
        (self.list.build_type == 0)
            .then(|| if is_in_build_data { above() } else { (folder.to_owned(), source.clone()) })
    }

    /// Whether a member of a loose list would be in that folder. Headers are listed from elsewhere.
    pub fn belongs_in_folder(&self, position: usize) -> bool {
        below_prefix(&self.list.entries[position].path).is_some()
    }

    /// What to call a member: its loose file, or its name inside the list.
    pub fn source_of(&self, position: usize) -> Source {
        let listed = &self.list.entries[position].path;
        let name = listed.rsplit('\\').next().unwrap_or(listed);
        self.loose_file(position).map_or_else(|| self.source.join(name), |(_, source)| source)
    }

    fn loose_file(&self, position: usize) -> Option<(PathBuf, Source)> {
        let (folder, source) = self.loose_folder()?;
        let below = below_prefix(&self.list.entries[position].path)
            .filter(|below| below.split('\\').all(is_portable_name))?;
        if below.contains('\\') {
            let found = Location::find(&folder, below.as_ref())
                .ok()
                .filter(|found| found.members.is_empty())?;
            return Some((found.path, source.join(found.source)));
        }
        let name = self.spellings.get_or_init(|| spellings(&folder)).get(&below.to_lowercase())?;
        Some((folder.join(name), source.join(name)))
    }

    fn volume(&self, number: u32) -> Result<Blob> {
        let mut volumes = self.volumes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(volume) = volumes.get(&number) {
            return Ok(volume.clone());
        }
        let wanted = self.path.with_extension(volume_extension(self.list.version, number));
        let (folder, wanted) = (folder_of(&self.path), wanted.file_name().unwrap_or_default());
        let name = find_any_case(folder, wanted).unwrap_or_else(|| wanted.into());
        let volume = Blob::open(&folder.join(&name), self.source.parent().join(name.display()))?;
        Ok(volumes.entry(number).or_insert(volume).clone())
    }

    /// One stored copy, and the size that it should have. An EDB's entry gives only its base size,
    /// and the rest of it would be lost without a look at its header.
    fn stored(&self, position: usize, (offset, number): (u32, u32)) -> Result<(Blob, u64)> {
        let entry = &self.list.entries[position];
        let rest = self.volume(number)?.slice(offset.into()..u64::MAX);
        let header = edb::Header::read(&rest).ok().filter(|_| entry.version != 0);
        let size = u64::from(header.map_or(entry.length, |header| header.data_size));
        Ok((rest.slice(0..size), size))
    }
}

fn spellings(folder: &Path) -> HashMap<String, String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    names.into_iter().rev().map(|name| (name.to_lowercase(), name)).collect()
}

impl Archive for FilelistArchive {
    fn source(&self) -> &Source {
        &self.source
    }

    fn format_name(&self) -> &'static str {
        "Filelist"
    }

    fn has_folders(&self) -> bool {
        true
    }

    fn count(&self) -> usize {
        self.list.entries.len()
    }

    fn member(&self, position: usize) -> Member {
        let entry = &self.list.entries[position];
        Member {
            id: entry.id,
            offset: entry.places.first().map_or(0, |place| place.0.into()),
            size: entry.length.into(),
        }
    }

    fn find(&self, id: Id) -> Option<usize> {
        self.positions.get(&id).copied()
    }

    fn scan(&self, id: Id) -> Option<usize> {
        self.find(id)
    }

    fn held_id(&self, name: &str) -> Option<Id> {
        self.position_named(name).map(|position| self.list.entries[position].id)
    }

    /// A name is a listed path, or any whole parts from its end.
    fn position_named(&self, name: &str) -> Option<usize> {
        let name = name.replace('/', "\\").to_lowercase();
        let is_it = |path: &str| {
            path.to_lowercase()
                .strip_suffix(&name)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('\\'))
        };
        self.list.entries.iter().position(|entry| !name.is_empty() && is_it(&entry.path))
    }

    fn contents_of(&self, position: usize, _: Member) -> Result<Blob> {
        let entry = &self.list.entries[position];
        let place = || Place::file(&self.source).member(&entry.path);
        let mut result = Err(Error::new(place(), ErrorKind::NotFound));
        if self.list.build_type == 0 {
            return self
                .loose_file(position)
                .map_or(result, |(path, source)| Blob::open(&path, source));
        }
        // Any copy will do.
        for &copy in &entry.places {
            result = self.stored(position, copy).and_then(|(bytes, size)| {
                let (start, volume) = (i64::from(copy.0), self.volume(copy.1)?.size());
                let kind = ErrorKind::OutOfBounds {
                    start,
                    end: start.saturating_add_unsigned(size),
                    size: volume,
                };
                if bytes.size() == size { Ok(bytes) } else { Err(Error::new(place(), kind)) }
            });
            if result.is_ok() {
                break;
            }
        }
        result
    }

    fn remains(&self, position: usize) -> Blob {
        let first =
            self.list.entries[position].places.first().filter(|_| self.list.build_type != 0);
        first
            .and_then(|&copy| self.stored(position, copy).ok())
            .map_or_else(|| Vec::new().into(), |(bytes, _)| bytes)
    }

    fn path(&self, position: usize) -> Option<&str> {
        Some(self.list.entries[position].path.as_str()).filter(|path| !path.is_empty())
    }

    fn names(&self, _: &NameList) -> Result<Names> {
        let mut names = Names::with_capacity(self.count());
        for entry in self.list.entries.iter().filter(|entry| !entry.path.is_empty()) {
            names.insert(entry.id, &entry.path);
        }
        Ok(names)
    }
}
