use std::fmt;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use serde::Serialize;

/// How a file is named to the user: a path from the game folder with `/`, in which archives are
/// segments, such as `MIX/TibSun.MIX/local.mix`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Source(Arc<str>);

impl Source {
    /// Something inside this folder or archive.
    pub fn join(&self, name: impl fmt::Display) -> Self {
        let separator = if self.0.is_empty() || self.0.ends_with('/') { "" } else { "/" };
        Self(format!("{self}{separator}{name}").into())
    }

    /// The folder or archive that holds this. It is empty for the game folder.
    pub fn parent(&self) -> Self {
        self.0.rsplit_once('/').map_or("", |(parent, _)| parent).into()
    }

    /// The last segment.
    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// The whole path.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<&Path> for Source {
    fn from(path: &Path) -> Self {
        Self(path.to_string_lossy().replace(MAIN_SEPARATOR, "/").into())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
