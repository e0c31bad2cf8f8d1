use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::crystal::bigfile::Index;
use callsheet_formats::crystal::cdrm::Wrapper;
use callsheet_formats::crystal::drm::{Drm, Layout};
use callsheet_formats::crystal::events::LevelFile;
use callsheet_formats::crystal::module::ModuleFormat;

use super::Level;
use crate::blob::in_memory;
use crate::disk::is_portable_name;
use crate::{Archive, Blob, Error, ErrorKind, Member, NameList, Names, Result, Source};

/// An open DRM, whose members are the data of its sections. A member's id is its position.
#[derive(Debug)]
pub struct DrmArchive {
    source: Source,
    /// The file, without any wrapper.
    pub(super) bytes: Blob,
    pub(super) wrapper: Option<Wrapper>,
    table: Drm,
    level: Option<Level>,
    module: Option<usize>,
    names: Vec<String>,
}

impl DrmArchive {
    /// Whether the bytes show a DRM of any kind, even one that is cut short. Nothing is inflated.
    pub fn is_one(bytes: &Blob) -> bool {
        let Some(start) = bytes.signature().ok().filter(|&start| Drm::may_be_one(start)) else {
            return false;
        };
        Wrapper::is_one(&start) || (Drm::read(bytes).is_ok() && !Index::is_one(bytes, false))
    }

    /// Reads the table of sections and the level. A wrapped file is inflated whole.
    pub fn open(source: Source, bytes: &Blob) -> Result<Self> {
        let malformed = |cause| Error::malformed(&source, cause);
        let is_wrapped = Wrapper::is_one(&bytes.signature()?);
        let wrapper = is_wrapped.then(|| Wrapper::read(bytes)).transpose().map_err(malformed)?;
        let bytes = match &wrapper {
            Some(wrapper) => wrapper.contents(bytes).map_err(malformed)?.into(),
            None => bytes.clone(),
        };
        let table = Drm::read(&bytes);
        if table.as_ref().ok().is_none_or(|table| table.sections.is_empty())
            && LevelFile::open(&bytes).is_some_and(|level| level.has_events())
        {
            let refusal =
                "it is a Soul Reaver 1 level, which has no sections; `show` prints its events";
            return Err(Error::new(Place::file(&source), ErrorKind::Unsupported(refusal)));
        }
        let table = table.map_err(malformed)?;
        let level = Level::read(&table, &bytes);
        let names =
            (0..table.sections.len()).map(|at| format!("{at}.{}", table.kind_name(at))).collect();
        let mut archive = Self { source, bytes, wrapper, table, level, module: None, names };
        archive.find_module();
        Ok(archive)
    }

    fn find_module(&mut self) {
        let stem = self.source.name().split('.').next().unwrap_or_default();
        if let Some(level) = self.level.as_mut().filter(|level| level.name.is_empty()) {
            level.name = stem.into();
        }
        let format = |position| ModuleFormat::of(&self.remains(position));
        self.module = if self.table.layout == Layout::SoulReaver2 {
            (0..self.count()).find(|&position| format(position) == Some(ModuleFormat::Pe))
        } else {
            self.level.as_ref().and_then(|level| Some(level.module?.section))
        };
        if let Some(position) = self.module {
            self.names[position] = self.module_name(ModuleFormat::of(&self.remains(position)));
        }
    }

    /// What a module of this level is called.
    pub(super) fn module_name(&self, format: Option<ModuleFormat>) -> String {
        let unit = self
            .level
            .as_ref()
            .map(|level| level.name.as_str())
            .filter(|unit| is_portable_name(unit));
        format!(
            "{}.{}",
            unit.unwrap_or("module"),
            if format == Some(ModuleFormat::Elf) { "elf" } else { "dll" }
        )
    }

    /// The level, if it holds one. One that does not give its name is named after its file.
    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    /// The position of the event module. In version 14 that is where the level points, whatever
    /// the bytes there are.
    pub fn module(&self) -> Option<usize> {
        self.module
    }

    /// The table of sections.
    pub fn table(&self) -> &Drm {
        &self.table
    }

    /// The file without any wrapper, from which the table's offsets count.
    pub fn bytes(&self) -> &Blob {
        &self.bytes
    }

    /// Whether the file is in a CDRM wrapper.
    pub fn is_wrapped(&self) -> bool {
        self.wrapper.is_some()
    }
}

impl Archive for DrmArchive {
    fn source(&self) -> &Source {
        &self.source
    }

    fn format_name(&self) -> &'static str {
        "DRM"
    }

    fn count(&self) -> usize {
        self.table.sections.len()
    }

    fn member(&self, position: usize) -> Member {
        let (section, id) =
            (&self.table.sections[position], Id(position.try_into().unwrap_or(u32::MAX)));
        Member { id, offset: section.data.cast_signed(), size: section.size.into() }
    }

    fn find(&self, id: Id) -> Option<usize> {
        Some(in_memory(id.0.into())).filter(|&position| position < self.count())
    }

    fn scan(&self, id: Id) -> Option<usize> {
        self.find(id)
    }

    fn held_id(&self, name: &str) -> Option<Id> {
        let numbered =
            name.split_once('.').and_then(|(number, _)| self.find(Id(number.parse().ok()?)));
        let mut likely = self.module.into_iter().chain(numbered);
        likely
            .find(|&position| self.names[position].eq_ignore_ascii_case(name))
            .map(|position| self.member(position).id)
    }

    fn contents_of(&self, position: usize, member: Member) -> Result<Blob> {
        let size = self.bytes.size();
        member.range_within(0..size).map(|range| self.bytes.slice(range)).ok_or_else(|| {
            let place = Place::file(&self.source)
                .member(&self.names[position])
                .offset(self.table.sections[position].header);
            Error::new(
                place,
                ErrorKind::OutOfBounds {
                    start: member.offset,
                    end: member.offset + member.size,
                    size,
                },
            )
        })
    }

    fn remains(&self, position: usize) -> Blob {
        self.bytes.slice(self.table.sections[position].range())
    }

    fn path(&self, position: usize) -> Option<&str> {
        Some(&self.names[position])
    }

    fn names(&self, _: &NameList) -> Result<Names> {
        let mut names = Names::with_capacity(self.count());
        (0..).zip(&self.names).for_each(|(id, name)| names.insert(Id(id), name));
        Ok(names)
    }
}
