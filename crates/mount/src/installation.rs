use std::sync::{Arc, Mutex, PoisonError, Weak};

use callsheet_archive::{Archive, Blob, Format, Result, Source};
use foldhash::HashMap;

use crate::{Loose, LooseFile, Rules};

/// A game on disk: its rules, its archive format and its folders.
#[derive(Debug)]
pub struct Installation {
    rules: Rules,
    format: Box<dyn Format>,
    loose: Loose,
    is_partial: bool,
    /// Stacks for different situations share an archive for as long as one of them has it mounted.
    open: Mutex<HashMap<Source, Weak<dyn Archive>>>,
}

impl Installation {
    /// Puts the parts together. Nothing is mounted yet.
    pub fn new(rules: Rules, format: impl Format + 'static, loose: Loose) -> Self {
        Self { rules, format: Box::new(format), loose, is_partial: false, open: Mutex::default() }
    }

    /// Says that the folders hold a mod without its base game. An archive that is missing is then
    /// taken to be the base game's: it is no problem, and causes no fallback.
    pub fn partial(self, is_partial: bool) -> Self {
        Self { is_partial, ..self }
    }

    /// Whether the base game is absent.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The archive format.
    pub fn format(&self) -> &dyn Format {
        &*self.format
    }

    /// The loose files.
    pub fn loose(&self) -> &Loose {
        &self.loose
    }

    /// The loose file that the game opens for a name, ahead of any archive.
    pub(crate) fn loose_file(&self, name: &str) -> Option<LooseFile> {
        if self.rules.archives_only { None } else { self.loose.first(name) }
    }

    /// Opens an archive, unless it is open already.
    pub fn open(
        &self,
        source: &Source,
        bytes: impl FnOnce() -> Result<Blob>,
    ) -> Result<Arc<dyn Archive>> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(archive) = open.get(source).and_then(Weak::upgrade) {
            return Ok(archive);
        }
        let archive = Arc::from(self.format.open(source.clone(), bytes()?)?);
        open.insert(source.clone(), Arc::downgrade(&archive));
        Ok(archive)
    }
}
