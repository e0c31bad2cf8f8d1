//! Playing a game: in the terminal, or from a file of inputs.

mod headless;
mod levels;
mod storage;
mod terminal;
mod watch;

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use callsheet::archive::disk::Replacement;
use callsheet::archive::{Blob, Source};
use callsheet::formats::text::UTF_8;
use callsheet::games::project::{self, Pilot, Play, Start};
use callsheet::runtime::{Engine, Kind};
use callsheet::{Game, Options, Situation};

use super::output::{CAUTION, tell};
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A project's folder or a built game's; or a level's DRM, event module or script [default: the game's folder]
    path: Option<PathBuf>,
    /// A mod's folder, whose files come before the game's
    #[arg(long = "mod", value_name = "DIR")]
    mod_folder: Option<PathBuf>,
    /// The language, as its catalog is named, such as fr
    #[arg(long)]
    language: Option<String>,
    /// Start in this scene
    #[arg(long)]
    scene: Option<String>,
    /// Start at this entrance of it
    #[arg(long)]
    entrance: Option<String>,
    /// Start with a flag, variable, item or ability, such as `gate_open`, tide=2 or coins=50
    #[arg(long, value_name = "NAME[=VALUE]")]
    set: Vec<String>,
    /// Go on from a save
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scene", "entrance", "set", "resume"])]
    load: Option<PathBuf>,
    /// Go on from a snapshot
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scene", "entrance", "set"])]
    resume: Option<PathBuf>,
    /// Play these inputs with no screen, and print what happens; - is standard input
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// Play this many frames with no screen
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Write the play's inputs, for --inputs to replay exactly
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write a save at the end; in the terminal, where the save key writes
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write a snapshot at the end
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// Overwrite those files if they exist
    #[arg(long)]
    force: bool,
    /// For event scripts: the levels to load at first [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    level: Vec<String>,
    /// For a DRM or an event module: another to load beside it
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
    #[command(flatten)]
    watch: watch::Watch,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        if let Some(play) = self.levels(context)? {
            return self.run_levels(play, context);
        }
        ensure!(
            self.level.is_empty() && self.with.is_empty(),
            "--level and --with are for event scripts; a scene is chosen with --scene"
        );
        let is_headless = self.inputs.is_some() || self.frames.is_some();
        ensure!(
            is_headless
                || !context.json
                    && std::io::stdout().is_terminal()
                    && std::io::stdin().is_terminal(),
            "playing needs a terminal; without one, give --inputs FILE or --frames N"
        );
        let game = self.open(context)?;
        let project =
            game.project().context("only games that are made with Callsheet can be played")?;
        let (source, inputs) = self.inputs(context)?;
        let pilot = Pilot::parse(&source, &inputs)?;
        let start = self.start(pilot.start());
        let mut play = project.play(&start)?;
        self.watch.require_among(&variable_names(play.engine()))?;
        let notes = self.take_up(&mut play)?;

        // A file that may not be written is refused before the play, not after it.
        let outputs: Vec<_> =
            [&self.record, &self.snapshot, &self.save].into_iter().flatten().collect();
        ensure!(
            (1..outputs.len()).all(|at| !outputs[..at].contains(&outputs[at])),
            "--record, --snapshot and --save must name different files"
        );
        let begin = |path: &Option<PathBuf>, read: &Option<PathBuf>| {
            path.as_ref().map(|own| Replacement::begin(own, self.force || path == read)).transpose()
        };
        let (record, snapshot) =
            (begin(&self.record, &None)?, begin(&self.snapshot, &self.resume)?);
        let save = begin(&self.save.clone().filter(|_| is_headless), &self.load)?;
        let played = if is_headless {
            for note in notes {
                tell(CAUTION, "warning", note);
            }
            if self.watch.trace {
                play.trace();
            }
            headless::run(
                &mut headless::Piloted { play: &mut play, pilot, has_inputs: true },
                self.frames,
                &self.watch,
                context.json,
            )
        } else {
            let is_plain_start =
                start == Start::default() && self.load.is_none() && self.resume.is_none();
            let slots = storage::Slots::of(
                project.name(),
                self.save.clone().or(self.load.clone()),
                is_plain_start,
            )?;
            terminal::run(&mut play, project.title(), &self.watch, slots, &notes)
        };

        // A recording of a play that went wrong is the most useful kind.
        storage::finish(record, || Ok(play.recording().into_bytes()))?;
        if matches!(played, Ok(Status::Fine)) {
            storage::finish(snapshot, || Ok(play.engine().snapshot()))?;
            storage::finish(save, || {
                Ok(play
                    .engine()
                    .save()
                    .context("there is nothing to save before the player first has control")?
                    .to_bytes())
            })?;
        }
        played
    }

    fn open(&self, context: &Context) -> Result<Game> {
        let locate = |path: &Option<PathBuf>| {
            path.as_ref().map(|path| context.locate(path).map(|found| found.path)).transpose()
        };
        let folder = locate(&self.path)?.unwrap_or_else(|| context.folder().into());
        let folder = project::around(&folder).unwrap_or(folder);
        let situation = self
            .language
            .iter()
            .fold(Situation::default(), |situation, language| situation.with("language", language));
        let mod_folder = self
            .mod_folder
            .as_ref()
            .map(|path| context.locate_beside(&folder, path))
            .transpose()?;
        Ok(Game::open(
            &folder,
            Options { profile: context.profile()?, mod_folder, situation, ..Options::default() },
        )?)
    }

    /// The file of inputs: what to call it, and its text.
    fn inputs(&self, context: &Context) -> Result<(Source, String)> {
        Ok(match &self.inputs {
            None => Default::default(),
            Some(path) if path.as_os_str() == "-" => {
                ("the inputs".into(), std::io::read_to_string(std::io::stdin())?)
            }
            Some(path) => {
                let found = context
                    .locate_beside(self.path.as_deref().unwrap_or(context.folder()), path)?;
                (path.as_path().into(), Blob::open(&found, path.as_path().into())?.to_text(UTF_8)?)
            }
        })
    }

    /// The options come after what the inputs' own file says.
    fn start(&self, written: &Start) -> Start {
        Start {
            entrance: self
                .entrance
                .clone()
                .or(written.entrance.clone().filter(|_| self.scene.is_none())),
            scene: self.scene.clone().or(written.scene.clone()),
            settings: [&written.settings[..], &self.set].concat(),
        }
    }

    /// Goes on from a save or a snapshot, and returns what the player should know of that.
    fn take_up(&self, play: &mut Play) -> Result<Vec<String>> {
        match (&self.load, &self.resume) {
            (Some(save), _) => storage::load(play, save),
            (_, Some(snapshot)) => storage::resume(play, snapshot),
            _ => Ok(Vec::new()),
        }
    }
}

fn variable_names(engine: &Engine) -> Vec<&str> {
    let symbols = engine.stage().game().symbols.iter();
    symbols
        .filter(|own| matches!(own.kind, Kind::Variable | Kind::SceneVariable))
        .map(|own| own.name.as_str())
        .collect()
}
