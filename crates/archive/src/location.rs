use std::path::{Path, PathBuf};

use callsheet_findings::Place;

use crate::disk::find_any_case;
use crate::{Error, ErrorKind, Result, Source};

/// How deep archives may nest.
pub const MAX_DEPTH: usize = 8;

/// A path, divided into the file on disk and the members to follow inside it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// The file or folder on disk.
    pub path: PathBuf,
    /// What to call that.
    pub source: Source,
    /// A member of the file, a member of that member, and so on.
    pub members: Vec<String>,
}

impl Location {
    /// Follows a path from a folder as a game would: either slash, and any letter case.
    pub fn find(folder: &Path, path: &Path) -> Result<Self> {
        let exact = folder.join(path);
        if exact.exists() {
            return Ok(Self { path: exact, source: path.into(), members: Vec::new() });
        }
        let not_found = || Error::at(path, ErrorKind::NotFound);
        let text = path.to_str().ok_or_else(not_found)?.replace('\\', "/");
        let mut segments = Path::new(&text).iter();
        let mut found = PathBuf::new();
        for segment in segments.by_ref() {
            found.push(find_any_case(&folder.join(&found), segment).ok_or_else(not_found)?);
            if !folder.join(&found).is_dir() {
                break;
            }
        }
        let members: Vec<String> = segments.map(|name| name.to_string_lossy().into()).collect();
        if members.len() > MAX_DEPTH {
            return Err(Error::new(Place::file(text), ErrorKind::TooDeep));
        }
        Ok(Self { path: folder.join(&found), source: found.as_path().into(), members })
    }

    /// Like [`Self::find`], for a file that may not exist yet in a folder that does.
    pub fn find_or_place(folder: &Path, path: &Path) -> Result<Self> {
        Self::find(folder, path).or_else(|error| {
            let path = PathBuf::from(path.to_string_lossy().replace('\\', "/"));
            let (Some(parent), Some(name), ErrorKind::NotFound) =
                (path.parent(), path.file_name(), error.kind())
            else {
                return Err(error);
            };
            let parent = Self::find(folder, parent)?;
            Ok(Self {
                path: parent.path.join(name),
                source: parent.source.join(name.display()),
                ..parent
            })
        })
    }

    /// What to call the whole of it.
    pub fn full_source(&self) -> Source {
        self.members.iter().fold(self.source.clone(), |source, member| source.join(member))
    }
}
