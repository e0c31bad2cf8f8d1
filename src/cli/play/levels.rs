//! Playing event scripts and original modules, which is always without a screen.

use anyhow::{Result, ensure};
use callsheet::findings::Severity;
use callsheet::games::Told;
use callsheet::games::crystal::{LevelPlay, Original, Scripts, Target};
use callsheet::games::project;
use callsheet::runtime::{self, Engine, Happening};

use super::headless::{self, Run};
use super::{Args, variable_names};
use crate::cli::output::{CAUTION, STRONG, tell};
use crate::cli::{Context, Status};

/// How long a play is that nothing else gives a length.
const USUAL_FRAMES: u64 = 300;

impl Run for LevelPlay {
    fn advance(&mut self, goes_on: bool) -> Result<Option<runtime::Result<()>>> {
        Ok((goes_on || self.has_inputs()).then(|| self.step()).transpose()?)
    }

    fn engine(&self) -> &Engine {
        self.engine()
    }

    fn happenings(&self) -> &[Happening] {
        self.happenings()
    }

    fn told(&self) -> Vec<Told> {
        self.told()
    }

    fn unplayed(&self) -> Option<usize> {
        self.unplayed()
    }
}

impl Args {
    /// `None` if the path is a game with scenes.
    pub(super) fn levels(&self, context: &Context) -> Result<Option<LevelPlay>> {
        let (first, profile) =
            (self.path.as_ref().map(|path| context.locate(path)).transpose()?, context.profile()?);
        if let Some(scripts) =
            Scripts::at(first.as_ref().map_or(context.folder(), |own| &own.path), profile.as_ref())?
        {
            ensure!(
                self.with.is_empty(),
                "--with is for DRMs and modules; levels in source are chosen with --level"
            );
            return Ok(Some(scripts.play(&self.level)?));
        }
        let Some(first) =
            first.filter(|own| own.path.is_file() && project::around(&own.path).is_none())
        else {
            return Ok(None);
        };
        ensure!(
            self.level.is_empty(),
            "--level is for levels in source; another DRM is loaded with --with"
        );
        let (target, mut originals) =
            (Target::for_file(&first.path, profile.as_ref())?, Vec::new());
        for location in
            [Ok(first)].into_iter().chain(self.with.iter().map(|path| context.locate(path)))
        {
            let location = location?;
            let original = Original::open(
                &location.full_source(),
                &context.opener(&location, &[])?.file(&location)?,
                &target,
            )?;
            original.findings().iter().for_each(|finding| {
                let is_fatal = finding.severity == Severity::Error;
                tell(
                    CAUTION,
                    if is_fatal { "the game would not run this" } else { "warning" },
                    &finding.message,
                );
            });
            originals.push(original);
        }
        if target.is_assumed {
            tell(
                STRONG,
                "note",
                "services have Anniversary's names; for Legend's, give --profile legend",
            );
        }
        Ok(Some(LevelPlay::of_originals(originals, &target)?))
    }

    pub(super) fn run_levels(&self, mut play: LevelPlay, context: &Context) -> Result<Status> {
        let files =
            [&self.mod_folder, &self.load, &self.resume, &self.record, &self.save, &self.snapshot];
        ensure!(
            files.iter().all(|own| own.is_none())
                && [&self.language, &self.scene, &self.entrance].iter().all(|own| own.is_none()),
            "a level takes only --inputs, --frames, --set, --level, --with, --watch, --variables and --trace"
        );
        self.watch.require_among(&variable_names(play.engine()))?;
        self.set.iter().try_for_each(|setting| play.set(setting))?;
        let (source, inputs) = self.inputs(context)?;
        play.give(&source, &inputs)?;
        if self.watch.trace {
            play.trace();
        }
        let frames = self.frames.or(self.inputs.is_none().then_some(USUAL_FRAMES));
        headless::run(&mut play, frames, &self.watch, context.json)
    }
}
