//! The commands that change an archive.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use callsheet::Profile;
use callsheet::archive::Location;
use callsheet::archive::mix::{Changes, Editor};
use callsheet::findings::wording::some_of;
use callsheet::games::crystal::objections;
use serde::Serialize;

use super::context::output_file;
use super::output::{CAUTION, Output, tell};
use super::progress::Bar;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Target {
    /// The archive, which may be inside others
    archive: PathBuf,
    /// Go on although a digest is wrong, a move would replace a member, or the game would not run a module
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
pub(super) struct Add {
    #[command(flatten)]
    target: Target,
    /// Files, folders, or members of other archives; the archive is made if it does not exist. In a level's DRM, a PE or ELF file becomes the event module
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

impl Add {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let archive = context.locate_to_change(&self.target.archive)?;
        let files: Vec<Location> =
            self.files.iter().map(|path| context.locate(path)).collect::<Result<_>>()?;
        if !self.target.force {
            let (opener, profile) = (context.opener(&archive, &[])?, context.profile()?);
            let mut found =
                files.iter().flat_map(|file| objections(&archive, file, &opener, profile.as_ref()));
            if let Some(first) = found.next() {
                bail!(
                    "the game would not run {}; to add it all the same, give --force",
                    first.message.trim_start_matches("the event module of ")
                );
            }
        }
        let typed: Vec<String> =
            files.iter().map(|file| file.full_source().name().to_owned()).collect();
        edit(context, &archive, &typed, self.target.force, |editor| {
            Ok(vec![editor.add(&archive, &files)?])
        })
    }
}

#[derive(clap::Args)]
pub(super) struct Remove {
    #[command(flatten)]
    target: Target,
    /// Names, ids such as 0x763C81DD, or globs such as "*.shp"
    #[arg(required = true)]
    members: Vec<String>,
}

impl Remove {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let archive = context.locate_to_change(&self.target.archive)?;
        edit(context, &archive, &self.members, self.target.force, |editor| {
            Ok(vec![editor.remove(&archive, &self.members)?])
        })
    }
}

#[derive(clap::Args)]
pub(super) struct Move {
    #[command(flatten)]
    from: Remove,
    /// The archive to move them to; it is made if it does not exist
    #[arg(long, value_name = "ARCHIVE")]
    to: PathBuf,
}

impl Move {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let Remove { target, members } = &self.from;
        let (from, to) =
            (context.locate_to_change(&target.archive)?, context.locate_to_change(&self.to)?);
        edit(context, &from, members, target.force, |editor| {
            Ok(editor.transfer(&from, members, &to)?.into())
        })
    }
}

#[derive(clap::Args)]
pub(super) struct Repair {
    /// The archive, which may be inside others
    archive: PathBuf,
    /// Where to write the sound copy
    #[arg(short, long, value_name = "ARCHIVE")]
    output: Option<PathBuf>,
    /// Overwrite the output; or without one, repair the archive where it is
    #[arg(long)]
    force: bool,
}

impl Repair {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        ensure!(
            self.output.is_some() || self.force,
            "give -o FILE to write a sound copy, or --force to repair the archive where it is"
        );
        let locate =
            if self.output.is_some() { Context::locate } else { Context::locate_to_change };
        let archive = locate(context, &self.archive)?;
        edit(context, &archive, &[], self.force, |editor| {
            Ok(vec![match &self.output {
                Some(output) => editor.repair_to(&archive, &output_file(output)?)?,
                None => editor.repair(&archive)?,
            }])
        })
    }
}

#[derive(Serialize)]
struct Edited {
    changes: Vec<Changes>,
}

fn edit(
    context: &Context,
    archive: &Location,
    typed: &[String],
    force: bool,
    change: impl FnOnce(&Editor) -> Result<Vec<Changes>>,
) -> Result<Status> {
    let opener = context.opener(archive, typed)?;
    // An archive that does not show its own hash is taken to be for the game that it lies in.
    let profile = context.profile()?.or_else(|| Profile::around(&archive.path));
    let style = profile.and_then(|profile| Some(profile.mix?.style()));
    let changes =
        change(&Editor { opener: &opener, style, force, progress: &Bar::new("Writing") })?;

    for Changes { revealed, skipped, .. } in &changes {
        if !revealed.is_empty() {
            tell(
                CAUTION,
                "warning",
                format_args!(
                    "the index is now sorted, so the game finds members that it did not: {}",
                    some_of(revealed)
                ),
            );
        }
        if !skipped.is_empty() {
            tell(CAUTION, "warning", format_args!("left out: {}", some_of(skipped)));
        }
    }
    let status = Status::bad_if(changes.iter().any(|changes| !changes.lost.is_empty()));
    context.answer(&Edited { changes }, |output, edited| {
        edited.changes.iter().try_for_each(|changes| render(output, changes))
    })?;
    Ok(status)
}

fn render(output: &mut Output, changes: &Changes) -> io::Result<()> {
    let lists = [
        ("added", &changes.added),
        ("replaced", &changes.replaced),
        ("removed", &changes.removed),
        ("dropped the entries of the unreadable", &changes.lost),
    ];
    let lists = lists.into_iter().filter(|(_, members)| !members.is_empty());
    let mut parts = Vec::from_iter(changes.created.then(|| "created".to_owned()));
    parts.extend(lists.map(|(verb, members)| format!("{verb} {}", some_of(members))));
    parts.extend(changes.mended.iter().cloned());
    let summary = if parts.is_empty() { "nothing to change".into() } else { parts.join("; ") };
    output.line(format!("{}: {summary}", changes.archive))
}
