use std::path::Path;

use callsheet_archive::{Blob, Source};
use callsheet_formats::enginex::defines::Header;
use callsheet_formats::text::WINDOWS_1252;
use callsheet_formats::{Id, Malformed};
use callsheet_load::Labels;
use callsheet_mount::Folder;
use walkdir::WalkDir;

use super::Settings;
use crate::{Error, Profile, Result};

/// What the game prints for a hashcode that no header names.
const FALLBACK: &str = "HashCode Not Found";

pub(super) const BASE_SECTION: Id = Id(0x0800_0000);
pub(super) const TEXT_SECTIONS: u32 = 0x0801_0000;

/// The labels of EngineX hashcodes: those that are written into the game, and those of header files.
#[derive(Debug)]
pub struct Hashcodes {
    pub(super) settings: Settings,
    pub(super) labels: Labels,
    pub(super) headers: Vec<(Source, Header)>,
    /// Why some headers could not be read. Their labels are only missed.
    pub(super) unread: Vec<callsheet_archive::Error>,
}

impl Hashcodes {
    pub(super) fn new(settings: Settings) -> Self {
        let mut labels = Labels::default();
        for (name, &value) in &settings.labels {
            labels.define(name, Id(value));
        }
        for number in 1..=255 {
            labels.define(&format!("HT_SubFile_File{number:02}"), Id(BASE_SECTION.0 + number));
            labels.define(&format!("HT_TextSection{number:02}"), Id(TEXT_SECTIONS + number));
        }
        Self { settings, labels, headers: Vec::new(), unread: Vec::new() }
    }

    /// The labels for a single file: from the folder `given`, and from a game in a folder above it.
    pub fn around(file: &Path, given: Option<&Path>) -> Result<Self> {
        let settings = Profile::load("sphinx")?.sphinx.ok_or(Error::NotForThisGame("hashcodes"))?;
        let mut hashcodes = Self::new(settings);
        let file = std::path::absolute(file).unwrap_or_default();
        hashcodes.read_folders(given, file.ancestors().skip(1).take(3).map(Folder::root))?;
        Ok(hashcodes)
    }

    /// Reads the headers anywhere below `given`, then those in the game's folders below each root.
    pub(super) fn read_folders(
        &mut self,
        given: Option<&Path>,
        roots: impl Iterator<Item = Folder>,
    ) -> Result<()> {
        if let Some(given) = given {
            given.read_dir().map_err(|cause| callsheet_archive::Error::at(given, cause))?;
            for entry in WalkDir::new(given)
                .max_depth(4)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .flatten()
            {
                self.read(entry.path().into(), || Blob::open(entry.path(), entry.path().into()));
            }
        }
        let names = self.settings.header_folders.clone();
        for folder in
            roots.flat_map(|root| names.iter().filter_map(move |name| root.find(name.as_ref())))
        {
            for file in folder.files()? {
                self.read(file.source.clone(), || file.open());
            }
        }
        Ok(())
    }

    /// Reads a file if it is one of the game's headers, and the first of its name.
    pub(super) fn read(
        &mut self,
        source: Source,
        open: impl FnOnce() -> callsheet_archive::Result<Blob>,
    ) {
        let is_it = |name: &str| name.eq_ignore_ascii_case(source.name());
        if !self.settings.headers.iter().any(|name| is_it(name))
            || self.headers.iter().any(|(read, _)| is_it(read.name()))
        {
            return;
        }
        let header = match open().and_then(|bytes| bytes.to_text(WINDOWS_1252)) {
            Ok(text) => Header::parse(&text),
            Err(error) => return self.unread.push(error),
        };
        // A class's base shares its value with the class's first item, whose name is the useful one.
        let (bases, items): (Vec<_>, Vec<_>) =
            header.defines.iter().partition(|define| define.name.ends_with("_HASHCODE_BASE"));
        for define in items.into_iter().chain(bases) {
            self.labels.define(&define.name, Id(define.value));
        }
        self.headers.push((source, header));
    }

    /// The id of a label or a number.
    pub fn id(&self, label: &str) -> Option<Id> {
        self.labels.id(label)
    }

    /// What the loader knows a file or section by: its one label, or its number.
    pub(super) fn key(&self, id: Id) -> String {
        self.labels.label(id)
    }

    /// A fault in one object of a file.
    pub(super) fn fault(
        &self,
        source: &Source,
        object: Id,
        cause: Malformed,
    ) -> callsheet_archive::Error {
        callsheet_archive::Error::malformed(source, cause).in_member(self.label(object))
    }

    /// The label for a message, or the game's fallback with the number.
    pub fn name(&self, id: Id) -> String {
        self.labels.name_in("", id).map_or_else(|| format!("{FALLBACK} ({id:#})"), String::from)
    }

    /// Whether a name is a soundbank's or a number. Without the header that names them, any may be.
    pub(super) fn may_be_soundbank(&self, name: &str) -> bool {
        let defines = self.headers.iter().flat_map(|(_, header)| &header.defines);
        let mut banks = defines.filter(|define| define.name.starts_with("SB_")).peekable();
        banks.peek().is_none()
            || name.parse::<u32>().is_ok()
            || banks.any(|bank| bank.name.eq_ignore_ascii_case(name))
    }

    /// The label for a message, always with the number.
    pub(super) fn full_name(&self, id: Id) -> String {
        format!("{} ({id:#})", self.labels.name_in("", id).unwrap_or(FALLBACK))
    }

    /// Four bytes of unknown meaning. Everyday floats share their top byte with some classes of
    /// hashcode, so no label is given there.
    pub(super) fn word(&self, value: u32) -> String {
        match value >> 24 {
            _ if value == u32::MAX => "none".into(),
            _ if value <= 0xFFFF => value.to_string(),
            0x3B..=0x48 => format!("{:#}", Id(value)),
            _ => self.label(Id(value)),
        }
    }

    /// The label for a table of data, or the number. Small numbers are no hashcodes.
    pub fn label(&self, id: Id) -> String {
        if id.0 >> 24 == 0 { format!("{id:#}") } else { self.labels.label(id) }
    }
}
