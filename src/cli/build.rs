use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use callsheet::archive::filelist::refresh;
use callsheet::findings::wording::{count, some_of};
use callsheet::games;
use callsheet::games::crystal::{BuildOptions, Compiler, Form, Scripts};
use callsheet::games::project::{self, Project};
use callsheet::{Game, Options, Profile};

use super::output::{BAD, GOOD};
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A project's folder, one file of event scripts, or a Sphinx mod's folder [default: the game's folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Drop the entries of files that are not there
    #[arg(long)]
    prune: bool,
    /// What event scripts become: pe, elf, object or c
    #[arg(long, default_value = "pe")]
    form: Form,
    /// What compiles them: clang or gcc [default: the first that is installed]
    #[arg(long)]
    compiler: Option<Compiler>,
    /// Compile them without optimisation
    #[arg(long)]
    unoptimized: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let folder = self.folder.map(|path| context.locate_to_change(&path)).transpose()?;
        let folder = folder.as_ref().map_or(context.folder(), |found| &found.path);
        if let Some(scripts) = Scripts::at(folder, context.profile()?.as_ref())? {
            let options = BuildOptions {
                form: self.form,
                compiler: self.compiler,
                is_unoptimized: self.unoptimized,
            };
            return build_scripts(&scripts, options, context);
        }
        let around = project::around(folder);
        let folder = around.as_deref().unwrap_or(folder);
        // A new mod has only its EDBs, by which no game is told.
        let profile = match context
            .profile()?
            .map_or_else(|| Profile::detect(&[folder]).map(|(profile, _)| profile), Ok)
        {
            Err(games::Error::Undetected { .. }) => None,
            told => Some(told?),
        };
        if let Some(profile) = profile.filter(|profile| !profile.has_filelists()) {
            let title = profile.title.clone();
            let game =
                Game::open(folder, Options { profile: Some(profile), ..Options::default() })?;
            return build(
                game.project().with_context(|| format!("there is nothing to build for {title}"))?,
                folder,
                context,
            );
        }
        context.answer(&refresh(folder, self.prune)?, |output, written| {
            output.line(format!("{} lists {}", written.archive, count(written.files, "file")))?;
            for (verb, paths) in [
                ("added", &written.added),
                ("updated", &written.updated),
                ("removed", &written.removed),
                ("kept, although absent:", &written.absent),
            ] {
                let names: Vec<_> =
                    paths.iter().filter_map(|path| path.rsplit('\\').next()).collect();
                if !names.is_empty() {
                    output.line(format!("  {verb} {}", some_of(&names)))?;
                }
            }
            Ok(())
        })?;
        Ok(Status::Fine)
    }
}

fn build(project: &Project, folder: &Path, context: &Context) -> Result<Status> {
    let built = project.build()?;
    context.answer(&built, |output, built| {
        built.findings.iter().try_for_each(|finding| output.finding(finding))?;
        if !built.catalogs.is_empty() {
            output.line(format!("Updated {}", some_of(&built.catalogs)))?;
        }
        match &built.output {
            Some(game) => {
                let game = folder.strip_prefix(".").unwrap_or(folder).join(game.as_str());
                output.led(
                    GOOD,
                    "Built",
                    format!(" {} in {}", count(built.archives.len(), "archive"), game.display()),
                )
            }
            None => output.led(BAD, "Nothing was built", ", because of the errors above."),
        }
    })?;
    Ok(Status::bad_if(built.output.is_none()))
}

fn build_scripts(scripts: &Scripts, options: BuildOptions, context: &Context) -> Result<Status> {
    let built = scripts.build(options)?;
    context.answer(&built, |output, built| {
        built.findings.iter().try_for_each(|finding| output.finding(finding))?;
        if built.levels.is_empty() {
            return output.led(BAD, "Nothing was built", ", because of the errors above.");
        }
        built.levels.iter().try_for_each(|level| {
            let files = level.module.iter().chain([&level.source]).map(ToString::to_string);
            output.led(GOOD, "Built", format!(" {}", files.collect::<Vec<_>>().join(" from ")))
        })
    })?;
    Ok(Status::bad_if(built.levels.is_empty()))
}
