//! Single files, whatever game they are for.

use std::path::Path;

use callsheet_archive::crystal::{Container, DrmArchive};
use callsheet_archive::filelist::FilelistArchive;
use callsheet_archive::mix::MixArchive;
use callsheet_archive::{Blob, Location, Opener, Progress};
use callsheet_findings::Place;
use callsheet_findings::sort_worst_first;
use callsheet_formats::crystal::events::LevelFile;
use callsheet_formats::enginex::edb;
use callsheet_formats::enginex::filelist::Filelist;
use callsheet_guest::crystal::is_module;
use serde_json::Value;

use crate::answers::Report;
use crate::crystal::Target;
use crate::crystal::checks::{Audit, Setting, level_name};
use crate::hcge::{self, TableFormat};
use crate::sphinx::{self, Hashcodes};
use crate::{Error, Profile, Result, crystal, westwood};

/// What a file is, by its bytes or else by its name.
enum Kind {
    Bigfile,
    Drm,
    EventModule,
    SoulReaverLevel,
    Edb,
    Filelist,
    Header,
    TableDef,
    /// A CSV file, or a table that a Table Def lists.
    Table(TableFormat),
    Other,
}

fn crystal_kind(location: &Location, bytes: &Blob) -> Option<Kind> {
    if bytes.signature().is_ok_and(is_module)
        && !MixArchive::is_archive_name(location.full_source().name())
    {
        return Some(Kind::EventModule);
    }
    let source = location.full_source();
    let container = Container::of(&source, bytes);
    // Little marks a Soul Reaver 1 level, so one without events must be named as a level too.
    let is_named = container.is_some() || source.name().to_lowercase().ends_with(".pcm");
    let is_first_game = || {
        !MixArchive::is_archive_name(source.name())
            && LevelFile::open(bytes).is_some_and(|level| is_named || level.has_events())
    };
    match container {
        Some(Container::Bigfile) => Some(Kind::Bigfile),
        _ if is_first_game() => Some(Kind::SoulReaverLevel),
        _ => container.map(|_| Kind::Drm),
    }
}

/// One file, opened to be checked, shown or converted.
pub struct File<'a> {
    location: &'a Location,
    opener: &'a Opener,
    /// A folder of EngineX header files, beside any that lie around the file.
    labels: Option<&'a Path>,
    bytes: Blob,
    kind: Kind,
}

/// How [`File::convert`] reads and writes.
#[derive(Debug, Clone, Copy, Default)]
pub struct ConvertOptions {
    /// A table's format. The default comes from its name, or from a Table Def that lists it.
    pub from: Option<TableFormat>,
    /// The format to write, with the same default.
    pub to: Option<TableFormat>,
    /// Which of an EDB's sheets, from 0.
    pub sheet: Option<usize>,
    /// Replace the output if it exists.
    pub overwrite: bool,
}

impl<'a> File<'a> {
    /// Opens a file, and tells what it is.
    pub fn open(
        location: &'a Location,
        opener: &'a Opener,
        labels: Option<&'a Path>,
    ) -> Result<Self> {
        let bytes = opener.file(location)?;
        let (start, name) = (bytes.signature()?, location.full_source().name().to_lowercase());
        let kind = match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            extension if edb::Header::is_one(&start) || extension == "edb" => Kind::Edb,
            _ if Filelist::is_one(start, bytes.size()) || name == "filelist.bin" => Kind::Filelist,
            "h" => Kind::Header,
            extension => match hcge::listed_format(&location.path) {
                Some(format) => Kind::Table(format),
                None if extension == "def" => Kind::TableDef,
                None => crystal_kind(location, &bytes).unwrap_or(Kind::Other),
            },
        };
        Ok(Self { location, opener, labels, bytes, kind })
    }

    fn hashcodes(&self) -> Result<Hashcodes> {
        Hashcodes::around(&self.location.path, self.labels)
    }

    /// Everything that is wrong with it. `root` is the folder that a Table Def's paths may not leave,
    /// and `profile` the game that event modules are for.
    pub fn check(
        &self,
        root: &Path,
        profile: Option<&Profile>,
        progress: &dyn Progress,
    ) -> Result<Report> {
        let source = self.location.full_source();
        let target =
            || Target::for_file(&self.location.path, profile.filter(|own| own.has_bigfiles()));
        let (checked, mut findings) = match self.kind {
            Kind::Bigfile => {
                let archive = self.opener.bigfile(source, &self.bytes);
                crystal::checks::check_lone_bigfile(
                    archive,
                    &self.opener.known,
                    &target()?,
                    progress,
                )
            }
            Kind::Drm => (
                "1 DRM".into(),
                crystal::checks::check_drm(source, &self.bytes, &Audit::new(&target()?)),
            ),
            Kind::EventModule => {
                let (place, bytes) = (Place::file(&source), self.bytes.to_bytes()?);
                (
                    "1 event module".into(),
                    Audit::new(&target()?).module(
                        &place,
                        level_name(&source),
                        &bytes,
                        Setting::Alone,
                    ),
                )
            }
            Kind::SoulReaverLevel => {
                ("1 level".into(), crystal::soul_reaver::check(&source, &self.bytes))
            }
            Kind::Edb => (
                "1 file".into(),
                sphinx::checks::check_edb(&self.hashcodes()?, &source, &self.bytes),
            ),
            Kind::Filelist => sphinx::checks::check_list(
                &self.hashcodes()?,
                FilelistArchive::open(source, &self.bytes),
            ),
            Kind::Header => ("1 file".into(), sphinx::checks::check_header(&source, &self.bytes)?),
            Kind::TableDef => hcge::check_def(root, self.location),
            Kind::Table(format) => {
                ("1 table".into(), hcge::check_table(&source, &self.bytes, format))
            }
            Kind::Other => westwood::checks::check_file(self.location, self.opener, progress)?,
        };
        sort_worst_first(&mut findings);
        Ok(Report { profile: None, checked, findings })
    }

    /// What it holds. `root` is as for [`Self::check`], and `format` is that of a lone table.
    pub fn show(&self, root: &Path, format: Option<TableFormat>) -> Result<Value> {
        let source = self.location.full_source();
        match (&self.kind, format) {
            (
                Kind::Other | Kind::SoulReaverLevel | Kind::TableDef | Kind::Table(_),
                Some(format),
            )
            | (&Kind::Table(format), None) => hcge::show_table(&source, &self.bytes, format),
            (Kind::Bigfile, _) => {
                Ok(crystal::show::bigfile(&self.opener.bigfile(source, &self.bytes)?))
            }
            (Kind::Drm, _) => Ok(crystal::show::drm(&DrmArchive::open(source, &self.bytes)?)),
            (Kind::EventModule, _) => Ok(crystal::show::module(&source, &self.bytes.to_bytes()?)?),
            (Kind::SoulReaverLevel, None) => crystal::soul_reaver::show(&source, &self.bytes),
            (Kind::Edb, _) => sphinx::show::edb(&self.hashcodes()?, &source, &self.bytes),
            (Kind::Filelist, _) => Ok(sphinx::show::filelist(
                &self.hashcodes()?,
                &FilelistArchive::open(source, &self.bytes)?,
            )),
            (Kind::Header, _) => sphinx::show::header(&self.bytes),
            (Kind::TableDef, None) => hcge::show_def(root, self.location),
            (Kind::Other, None) => Err(Error::UnknownFormat(source)),
        }
    }

    /// Writes a table in another format, or an EDB's sheet as CSV, and says how many rows that was.
    pub fn convert(
        &self,
        output: &Path,
        options: ConvertOptions,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let source = self.location.full_source();
        let refuse = |cause: String| Err(Error::CannotConvert { file: output.into(), cause });
        let listed = hcge::listed_format(output);
        let name = output.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        match name.rsplit_once('.') {
            Some((_, "edb")) => return refuse("only EuroLand can export an EDB".into()),
            Some((_, "xlsx" | "xls" | "ods")) => {
                return refuse("spreadsheets are written as .csv".into());
            }
            Some(("tables" | "game" | "zone", "def")) => {
                return refuse("that is a Def, not a table".into());
            }
            _ => {}
        }
        if let (Some(TableFormat::Table(kind)), Some(to)) = (listed, options.to)
            && Some(to) != listed
        {
            return refuse(format!(
                "its Table Def lists it as {kind}; change the type there first"
            ));
        }
        if matches!(self.kind, Kind::Edb) && options.from.is_none() {
            if options.to.or(listed).is_some_and(|to| to != TableFormat::Csv) {
                return refuse("an EDB's sheet converts only to CSV".into());
            }
            return sphinx::sheets::export(
                &self.hashcodes()?,
                &source,
                &self.bytes,
                output,
                options,
            );
        }
        let own = if let Kind::Table(format) = self.kind { Some(format) } else { None };
        let from = options.from.or(own).ok_or(Error::UnknownFormat(source.clone()))?;
        let to = options.to.or(listed).ok_or(Error::UnknownFormat(output.into()))?;
        hcge::convert((&source, &self.bytes, from), (output, to), options.overwrite, progress)
    }
}
