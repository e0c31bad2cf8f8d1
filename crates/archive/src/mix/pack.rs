use std::path::{Path, PathBuf};

use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::text::{self, WINDOWS_1252};
use callsheet_formats::westwood::mix::Header;
use callsheet_formats::westwood::mix::database::{GameNumber, LOCAL_NAME, Local};
use serde::Serialize;

use super::{Contents, Draft, Style};
use crate::disk::{Files, Replacement};
use crate::{Blob, Error, ErrorKind, Names, Progress, Result, Source};

/// How [`pack`] writes.
#[derive(Debug, Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "the choices are independent")]
pub struct PackOptions {
    /// The game's style. Without one, the hash is that of a name database in the folder, as
    /// extraction leaves there, or else the default.
    pub style: Option<Style>,
    /// Encrypt the index.
    pub encrypt: bool,
    /// Add a digest of the data.
    pub digest: bool,
    /// Leave out the name database.
    pub no_names: bool,
    /// Replace the output if it exists.
    pub overwrite: bool,
}

/// What [`pack`] did.
#[derive(Debug, Clone, Serialize)]
pub struct Packed {
    /// The archive that was written.
    pub archive: Source,
    /// The name hash that it uses.
    pub hash: super::NameHash,
    /// How many files went into it.
    pub files: usize,
    /// How many of them were named by an id, and were packed under that id.
    pub by_id: usize,
    /// What was left out: hidden files, and the partial and repeated members of an extraction.
    pub skipped: Vec<Source>,
}

/// Packs every file in a folder and the folders below it. An archive has no folders, so each
/// member takes its file's name alone.
pub fn pack(
    folder: &Path,
    output: &Path,
    options: &PackOptions,
    progress: &dyn Progress,
) -> Result<Packed> {
    if !options.overwrite && output.symlink_metadata().is_ok() {
        return Err(Error::at(output, ErrorKind::Exists));
    }
    Replacement::sweep(output);
    let Files { mut files, skipped } = Files::under(folder, output)?;
    let is_database =
        |(path, _): &mut (PathBuf, u64)| file_name(path).eq_ignore_ascii_case(LOCAL_NAME);
    let databases: Vec<_> = files.extract_if(.., is_database).collect();
    let database =
        databases.first().map(|(path, _)| Blob::open(path, path.as_path().into())?.text_bytes());
    let database = database.transpose()?;
    let database = database.as_deref().and_then(Local::parse);

    let mut style =
        style_for(options, database).ok_or_else(|| Error::at(output, ErrorKind::OldHeader))?;
    let hash = style.hash;
    let is_by_id = |(path, _): &&(PathBuf, u64)| Id::parse_file_name(&file_name(path)).is_some();
    match (files.iter().find(is_by_id), database.map(|database| database.game.hash())) {
        (Some((path, _)), Some(other)) if other != hash => {
            let place = Place::file(Source::from(output)).member(file_name(path));
            return Err(Error::new(place, ErrorKind::MixedHashes { own: hash, other }));
        }
        // A database would name nothing, and would claim a hash that nothing shows the ids to have.
        (Some(_), None) if files.iter().all(|file| is_by_id(&file)) => style.database = None,
        _ => {}
    }
    let mut names = Names::default();
    for name in database.into_iter().flat_map(Local::names).filter(|name| name.is_ascii()) {
        names.insert(hash.id(name), &text::decode(name, WINDOWS_1252));
    }

    let mut packed = Packed { archive: output.into(), hash, files: files.len(), by_id: 0, skipped };
    let mut draft = Draft::new(output.into(), style);
    for (path, size) in files {
        let name = file_name(&path).into_owned();
        let contents = Contents::File(path, size);
        match Id::parse_file_name(&name) {
            Some(id) => draft.insert_id(id, names.get(id), contents).map(|_| packed.by_id += 1)?,
            None => draft.insert(&name, contents).map(drop)?,
        }
    }
    draft.write(|| Replacement::begin(output, options.overwrite), progress)?.commit()?;
    Ok(packed)
}

/// `None` if the options ask for what the game's header cannot have.
fn style_for(options: &PackOptions, database: Option<Local>) -> Option<Style> {
    let of_database = |Local { game, .. }: Local| Style {
        hash: game.hash(),
        header: if game == GameNumber::TIBERIAN_DAWN { Header::Old } else { Header::PLAIN },
        database: Some(game),
    };
    let mut style = options.style.clone().or(database.map(of_database)).unwrap_or_default();
    if options.encrypt || options.digest {
        if options.style.as_ref().is_some_and(|game| game.header == Header::Old) {
            return None;
        }
        style.header = Header::new(options.digest, options.encrypt);
    }
    style.database = style.database.filter(|_| !options.no_names);
    Some(style)
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
