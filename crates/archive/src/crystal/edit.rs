//! Puts files into a DRM, into a bigfile, or into a DRM that is in a bigfile.

use callsheet_findings::Place;
use callsheet_formats::crystal::drm::Layout;
use callsheet_formats::crystal::module::ModuleFormat;
use callsheet_formats::{ByteOrder, Id};

use super::arrival::Arrival;
use super::placement::Placement;
use super::write::Output;
use super::{BigfileArchive, Container, DrmArchive, Level};
use crate::disk::{Replacement, check_writable, folder_of, stamp, take_turn};
use crate::mix::{Changes, Editor, Incoming};
use crate::opener::outermost;
use crate::{Archive, Blob, Error, ErrorKind, Location, Result, Selection};

/// Which container the file on disk at a location is, or would be.
pub(crate) fn to_change(location: &Location) -> Option<Container> {
    match outermost(location) {
        Ok(bytes) => Container::of(&location.source, &bytes),
        Err(_) => Container::by_name(&location.path),
    }
}

pub(crate) fn add(
    editor: &Editor,
    container: Container,
    location: &Location,
    files: Vec<Incoming>,
) -> Result<Changes> {
    // Through a link, the file itself is replaced and the link stays.
    let target = location.path.canonicalize().unwrap_or_else(|_| location.path.clone());
    let _turn = take_turn(folder_of(&target));
    Replacement::sweep(&target);
    let before = stamp(&target);
    let created = before.is_none() && container == Container::Bigfile;
    let mut changes = Changes { archive: location.full_source(), created, ..Changes::default() };
    let output = Output { first: &location.path, overwrite: !created, progress: editor.progress };

    let staged = if created {
        let arrivals =
            files.into_iter().map(|file| Arrival::named(&file.name, file.contents, None));
        output.stage(
            Placement::fresh(&location.path, ByteOrder::Little)
                .with(arrivals.collect(), &mut changes)?,
            None,
        )?
    } else {
        let bytes = outermost(location)?;
        check_writable(location)?;
        if container == Container::Drm {
            if !location.members.is_empty() {
                return Err(refuse(
                    location.full_source(),
                    "it is a section; add to the DRM that holds it",
                ));
            }
            let Some(edited) =
                into_drm(DrmArchive::open(location.source.clone(), &bytes)?, files, &mut changes)?
            else {
                return Ok(changes);
            };
            let file = Replacement::holding(&target, &edited, true)?;
            file.sync().map(|()| vec![file])?
        } else {
            let archive = editor.opener.bigfile(location.source.clone(), &bytes)?;
            let arrivals = into_bigfile(&archive, &location.members, files, &mut changes)?;
            if arrivals.is_empty() {
                return Ok(changes);
            }
            output.stage(Placement::over(&archive).with(arrivals, &mut changes)?, Some(&archive))?
        }
    };
    if stamp(&target) != before {
        return Err(Error::new(Place::file(&location.source), ErrorKind::Changed));
    }
    staged.into_iter().try_for_each(Replacement::commit).map(|()| changes)
}

fn refuse(file: impl std::fmt::Display, cause: &'static str) -> Error {
    Error::new(Place::file(file), ErrorKind::Unsupported(cause))
}

/// What goes into a bigfile: the DRM at `inside` once it is changed, or else the files, in that folder.
fn into_bigfile(
    archive: &BigfileArchive,
    inside: &[String],
    files: Vec<Incoming>,
    changes: &mut Changes,
) -> Result<Vec<Arrival>> {
    let path = inside.join("/");
    let Some(position) = Selection::one(archive, &path).ok().filter(|_| !inside.is_empty()) else {
        // A mistyped level must not become a folder.
        if inside.iter().any(|segment| segment.contains(['.', '@']) || Id::parse(segment).is_some())
        {
            return Err(Error::new(
                Place::file(archive.source()).member(path),
                ErrorKind::NotFound,
            ));
        }
        let folder = if inside.is_empty() { path } else { path + "/" };
        let arrival = |file: Incoming| {
            Arrival::named(&format!("{folder}{}", file.name), file.contents, Some(archive))
        };
        return Ok(files.into_iter().map(arrival).collect());
    };
    let (source, bytes) = (
        archive.source().join(&path),
        archive.contents(position).map_err(|error| error.in_member(&path))?,
    );
    if Container::of(&source, &bytes) != Some(Container::Drm) {
        return Err(refuse(
            source,
            "it is no DRM, so nothing can be added to it; to replace it, add a file to its folder",
        ));
    }
    let edited = into_drm(DrmArchive::open(source, &bytes)?, files, changes)?;
    Ok(edited
        .map(|bytes| Arrival::in_place_of(archive, position, Blob::from(bytes).into()))
        .into_iter()
        .collect())
}

/// A DRM's file with other data in some sections, unless that is what they hold already.
fn into_drm(
    mut drm: DrmArchive,
    files: Vec<Incoming>,
    changes: &mut Changes,
) -> Result<Option<Vec<u8>>> {
    let (source, wrapper, original) =
        (drm.source().clone(), drm.wrapper.take(), drm.bytes.to_bytes()?);
    let malformed = |cause| Error::malformed(&source, cause);
    let (mut plain, mut has_module) = (original.clone(), false);
    for file in files {
        let data = file.contents.open()?;
        let format = ModuleFormat::of(&data);
        if format.is_some() && std::mem::replace(&mut has_module, true) {
            return Err(refuse(
                file.source,
                "it is a second event module, and a level has only one",
            ));
        }
        let position = if format.is_some() {
            place_for_module(&drm)?
        } else {
            let neither = "it is no event module, having no PE or ELF header, and no section of the DRM has its name";
            Some(drm.find_name(file.source.name()).ok_or_else(|| refuse(&file.source, neither))?)
        };
        let data = data.into_bytes()?;
        let edited = if let Some(position) = position {
            changes.replaced.extend(drm.path(position).map(String::from));
            if drm.contents(position).and_then(Blob::into_bytes).is_ok_and(|old| old == data) {
                continue;
            }
            drm.table().with_data(&plain, position, &data)
        } else {
            changes.added.push(drm.module_name(format));
            Level::with_first_module(drm.table(), &plain, &data)
        };
        plain = edited.map_err(malformed)?.into();
        drm = DrmArchive::open(source.clone(), &plain.clone().into())?;
    }
    let file = || wrapper.map_or_else(|| Ok(plain.to_vec()), |wrapper| wrapper.wrap(&plain));
    (plain != original).then(file).transpose().map_err(malformed)
}

/// The section that a module replaces, or `None` if it needs a new one.
fn place_for_module(drm: &DrmArchive) -> Result<Option<usize>> {
    let is_older = drm.table().layout == Layout::SoulReaver2;
    let has_own_section = |position: usize| {
        let pointer = drm.level().and_then(|level| level.module);
        is_older || (position > 0 && pointer.is_some_and(|pointer| pointer.offset == 0))
    };
    let refusal = match drm.module() {
        Some(position) if has_own_section(position) => return Ok(Some(position)),
        Some(_) => {
            "the level's module has no section of its own, so replacing it would lose other data"
        }
        None if drm.level().is_none() => "it is not a level, so it cannot hold an event module",
        None if is_older => {
            "the level has no module to replace, and where Soul Reaver 2 and Defiance point to one is not known"
        }
        None => return Ok(None),
    };
    Err(refuse(drm.source(), refusal))
}
