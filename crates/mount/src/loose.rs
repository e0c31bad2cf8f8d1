use std::fs::{DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use callsheet_archive::disk::is_portable_name;
use callsheet_archive::{Blob, Error, ErrorKind, Location, Result, Source};
use callsheet_findings::Place;
use foldhash::{HashMap, HashSet};
use uncased::{Uncased, UncasedStr};

/// A folder in which a game looks for files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folder {
    /// Where it is on disk.
    pub path: PathBuf,
    /// What to call it.
    pub source: Source,
}

impl Folder {
    /// The game folder, from which every [`Source`] starts.
    pub fn root(path: &Path) -> Self {
        Self { path: path.to_owned(), source: Source::default() }
    }

    /// A folder that was given apart from the game's, such as a mod's.
    pub fn beside(game: &Path, path: &Path) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let real_path = real(path);
        Self {
            path: path.to_owned(),
            source: real_path.strip_prefix(real(game)).unwrap_or(&real_path).into(),
        }
    }

    /// The folder that a path leads to from this one, in any letter case, if there is one.
    pub fn find(&self, path: &Path) -> Option<Self> {
        let found = Location::find(&self.path, path).ok().filter(|found| found.path.is_dir())?;
        let source = match found.source.as_str().trim_start_matches("./").trim_end_matches('/') {
            "" | "." => self.source.clone(),
            _ if path.is_absolute() => found.source,
            relative => self.source.join(relative),
        };
        Some(Self { path: found.path, source })
    }

    /// The file that a path leads to from this folder, in any letter case, if there is one.
    pub fn find_file(&self, path: &str) -> Option<LooseFile> {
        let found = Location::find(&self.path, path.as_ref()).ok()?;
        let source = self.source.join(found.source);
        let is_file = found.members.is_empty() && found.path.is_file();
        is_file.then(|| LooseFile { source, path: found.path.into(), is_hidden: false })
    }

    /// The folders that it holds directly and that can be listed, in order of name.
    pub fn folders(&self) -> Vec<Self> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let folder = |entry: DirEntry| Self {
            path: entry.path(),
            source: self.source.join(entry.file_name().display()),
        };
        let mut folders: Vec<Self> = entries.map(folder).collect();
        folders.sort_unstable_by(|folder, other| folder.source.cmp(&other.source));
        folders
    }

    /// Itself and the folders up to `depth` below it, nearest first.
    pub fn tree(&self, depth: usize) -> Vec<Self> {
        let below = |folders: &Vec<Self>| Some(folders.iter().flat_map(Self::folders).collect());
        std::iter::successors(Some(vec![self.clone()]), below).take(depth + 1).flatten().collect()
    }

    /// The files that it holds directly, in order of name.
    pub fn files(&self) -> Result<Vec<LooseFile>> {
        let failed = |cause| Error::at(&self.path, cause);
        let mut files = Vec::new();
        for entry in self.path.read_dir().map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let kind = entry.file_type().map_err(failed)?;
            if kind.is_file() || (kind.is_symlink() && entry.path().is_file()) {
                let source = self.source.join(entry.file_name().to_string_lossy());
                files.push(LooseFile {
                    source,
                    path: entry.path().into(),
                    is_hidden: is_hidden(&entry),
                });
            }
        }
        files.sort_unstable_by(|file, other| file.source.cmp(&other.source));
        Ok(files)
    }
}

/// A file on disk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LooseFile {
    /// What to call it.
    pub source: Source,
    /// Where it is.
    pub path: Arc<Path>,
    is_hidden: bool,
}

impl LooseFile {
    /// Opens it for reading.
    pub fn open(&self) -> Result<Blob> {
        Blob::open(&self.path, self.source.clone())
    }
}

/// By name, every copy in search order.
type Listing = HashMap<Uncased<'static>, Vec<LooseFile>>;

/// The files in a game's search folders. Each folder is listed once, so that a name is found in
/// any letter case on every host, and a miss costs no system call.
#[derive(Debug)]
pub struct Loose {
    folders: Vec<Folder>,

    listed: Listing,
    /// The listing as it is once a file has been created. Until then, readers take no lock.
    changed: OnceLock<RwLock<Listing>>,
}

impl Loose {
    /// Lists folders, given in search order. The game writes to the first.
    /// A folder that is given twice is searched once.
    pub fn scan(mut folders: Vec<Folder>) -> Result<Self> {
        if folders.len() > 1 {
            let mut seen = HashSet::default();
            folders.retain(|folder| seen.insert(folder.path.canonicalize().ok()));
        }
        let mut files: Listing = HashMap::default();
        for folder in &folders {
            for file in folder.files()? {
                files.entry(file.source.name().to_owned().into()).or_default().push(file);
            }
        }
        Ok(Self { folders, listed: files, changed: OnceLock::new() })
    }

    /// The folders, in search order.
    pub fn folders(&self) -> &[Folder] {
        &self.folders
    }

    /// The copy of a name that the game opens.
    pub fn first(&self, name: &str) -> Option<LooseFile> {
        if has_path(name) {
            return self.below(name).next();
        }
        self.with_listing(|listing| listing.get(UncasedStr::new(name))?.first().cloned())
    }

    /// Every copy of a name, in search order.
    pub fn copies(&self, name: &str) -> Vec<LooseFile> {
        if has_path(name) {
            return self.below(name).collect();
        }
        self.with_listing(|listing| listing.get(UncasedStr::new(name)).cloned()).unwrap_or_default()
    }

    /// Every name's copies, in alphabetical order of name.
    pub fn all(&self) -> Vec<Vec<LooseFile>> {
        let mut all: Vec<_> = self.with_listing(|listing| listing.values().cloned().collect());
        all.sort_by_cached_key(|copies| alphabetical(&copies[0]));
        all
    }

    /// The first copy of each name that a wildcard sees, in alphabetical order.
    pub fn matching(&self, matches: impl Fn(&str) -> bool) -> Vec<LooseFile> {
        let mut files: Vec<_> = self.with_listing(|listing| {
            let seen = listing.iter().filter(|(name, copies)| {
                matches(name.as_str()) && copies.iter().any(|copy| !copy.is_hidden)
            });
            seen.map(|(_, copies)| copies[0].clone()).collect()
        });
        files.sort_by_cached_key(alphabetical);
        files
    }

    /// Creates or empties a file in the folder that the game writes to. It is found from now on.
    pub fn create(&self, name: &str) -> Result<File> {
        let refuse = |cause| Error::new(Place::file(name), ErrorKind::BadName(cause));
        let folder =
            self.folders.first().ok_or_else(|| refuse("there is no folder to write to"))?;
        if !name.split(['/', '\\']).all(is_portable_name) {
            return Err(refuse("this name is not safe for a file inside the game's folder"));
        }
        let found = Location::find_or_place(&folder.path, name.as_ref())?;
        let source = folder.source.join(&found.source);
        let failed = |cause| Error::new(Place::file(&source), cause);
        if !found.members.is_empty() {
            return Err(failed(io::Error::from(io::ErrorKind::NotADirectory)));
        }
        let file = File::create(&found.path).map_err(failed)?;

        if !has_path(name) {
            let changed = self.changed.get_or_init(|| RwLock::new(self.listed.clone()));
            let mut listing = changed.write().unwrap_or_else(PoisonError::into_inner);
            let copies = listing.entry(name.to_owned().into()).or_default();
            copies.retain(|copy| copy.source != source);
            copies.insert(0, LooseFile { source, path: found.path.into(), is_hidden: false });
        }
        Ok(file)
    }

    /// A name with a path is looked for on disk, below each folder.
    fn below<'a>(&'a self, name: &'a str) -> impl Iterator<Item = LooseFile> + 'a {
        let stays_inside =
            name.split(['/', '\\']).all(|part| !matches!(part, "" | "..") && !part.contains(':'));
        self.folders
            .iter()
            .filter(move |_| stays_inside)
            .filter_map(|folder| folder.find_file(name))
    }

    fn with_listing<T>(&self, read: impl FnOnce(&Listing) -> T) -> T {
        match self.changed.get() {
            None => read(&self.listed),
            Some(changed) => read(&changed.read().unwrap_or_else(PoisonError::into_inner)),
        }
    }
}

fn has_path(name: &str) -> bool {
    name.bytes().any(|byte| matches!(byte, b'/' | b'\\'))
}

/// The C library compares in lower case, which puts `_` before the letters.
fn alphabetical(file: &LooseFile) -> String {
    file.source.name().to_ascii_lowercase()
}

/// Wildcards pass over files that Windows marks hidden, system or temporary.
#[cfg(windows)]
fn is_hidden(entry: &DirEntry) -> bool {
    use std::os::windows::fs::MetadataExt;
    entry.metadata().is_ok_and(|found| found.file_attributes() & (0x2 | 0x4 | 0x100) != 0)
}

#[cfg(not(windows))]
fn is_hidden(_: &DirEntry) -> bool {
    false
}
