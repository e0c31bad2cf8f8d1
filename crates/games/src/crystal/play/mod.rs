//! Levels being played without their game: from source, or as the original modules.

mod inputs;
mod originals;
mod settings;

use std::collections::VecDeque;
use std::sync::Arc;

use callsheet_archive::Source;
use callsheet_formats::text::BadLine;
use callsheet_guest::crystal::{Handle, Headless};
use callsheet_runtime::{
    self as runtime, Definition, Engine, Happening, Input, Kind, Level, LevelId, Resident, SceneId,
    Scenes, Service,
};
use callsheet_script::Bytecode;

pub use originals::Original;

use super::{Scripts, Target};
use crate::{Error, Result, Told};
use inputs::Line;

/// How many levels the game keeps loaded.
const MOST_LOADED: usize = 8;

/// Some levels in a [`Headless`] game.
#[derive(Debug)]
pub struct LevelPlay {
    engine: Engine,
    host: Headless,
    services: Vec<Service>,
    levels: Vec<Playable>,
    /// Each level's unit id.
    units: Vec<i32>,
    source: Source,
    lines: VecDeque<Line>,
    /// The last frame that the inputs so far call for.
    due: u64,
    happenings: Vec<Happening>,
}

#[derive(Debug)]
struct Playable {
    level: Level,
    /// Without one, it has its position, from 1.
    unit: Option<i32>,
    /// A module does not say which triggers it has.
    takes_any_trigger: bool,
    /// Those of its own variables, where they are known.
    ranges: Vec<runtime::Variable>,
}

struct Loadable(Vec<Level>);

impl Scenes for Loadable {
    fn load(&self, _: SceneId) -> runtime::Result<Resident> {
        Err("this game has no scenes".into())
    }

    fn level(&self, level: LevelId) -> runtime::Result<Level> {
        self.0
            .get(level as usize)
            .cloned()
            .ok_or_else(|| format!("there is no level {level}").into())
    }
}

impl Scripts {
    /// Runs the levels as bytecode. Those that are named are loaded at first, or else all of them.
    pub fn play(&self, loaded: &[String]) -> Result<LevelPlay> {
        let program = self.program()?;
        let level = |(position, module): (usize, &callsheet_script::ir::Module)| Playable {
            level: Level::new(Bytecode::of(program, position)),
            unit: module.unit,
            takes_any_trigger: false,
            ranges: module.memory.clone(),
        };
        let mut game = program.header.game.clone();
        game.variables
            .resize(runtime::layout::SHARED_VARIABLES as usize, runtime::Variable::UNNAMED);
        LevelPlay::new(
            game,
            program.modules.iter().enumerate().map(level).collect(),
            &self.target,
            loaded,
        )
    }
}

impl LevelPlay {
    fn new(
        game: Definition,
        levels: Vec<Playable>,
        target: &Target,
        loaded: &[String],
    ) -> Result<Self> {
        let units: Vec<_> =
            (1..).zip(&levels).map(|(position, own)| own.unit.unwrap_or(position)).collect();
        let (code, mut host) =
            (levels.iter().map(|own| own.level.clone()).collect(), Headless::default());
        for (level, &unit) in (0..).zip(&units) {
            host.add_level(level, &game.label(Kind::Level, level, 0), unit);
        }
        let engine = Engine::without_scenes(Arc::new(game), Arc::new(Loadable(code)));
        let (source, lines, happenings) = Default::default();
        let mut play = Self {
            engine,
            host,
            services: target.services.clone(),
            levels,
            units,
            source,
            lines,
            due: 0,
            happenings,
        };
        let named = loaded
            .iter()
            .map(|name| play.level(name))
            .collect::<Result<Vec<_>, _>>()
            .map_err(Error::Play)?;
        let first = if named.is_empty() { (0..).take(play.units.len()).collect() } else { named };
        if let Some(&level) = first.first() {
            play.host.put_in_unit(Handle::Player, play.units[level as usize]);
        }
        first.into_iter().try_for_each(|level| play.load(level)).map_err(Error::Play)?;
        Ok(play)
    }

    fn level(&self, name: &str) -> Result<LevelId, String> {
        let level = crate::project::number(self.engine.stage().game(), Kind::Level, name, 0)?;
        Some(level)
            .filter(|&level| (level as usize) < self.units.len())
            .ok_or_else(|| format!("there is no level {name}"))
    }

    fn load(&mut self, level: LevelId) -> Result<(), String> {
        if self.engine.stage().units().len() == MOST_LOADED
            && self.engine.stage().unit(level).is_err()
        {
            return Err(format!(
                "the game keeps at most {MOST_LOADED} levels loaded; choose with --level"
            ));
        }
        self.engine.load_level(level).map_err(|fault| fault.cause)
    }

    /// The levels and their variables.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Has each latched block be told on every frame.
    pub fn trace(&mut self) {
        self.engine.stage_mut().set_tracing(true);
        self.host.set_tracing(true);
    }

    /// Reads a file of inputs. Errors call it `source`.
    pub fn give(&mut self, source: &Source, text: &str) -> Result<()> {
        self.source = source.clone();
        self.lines = self.parse(text).map_err(|bad| self.error(bad))?;
        Ok(())
    }

    fn error(&self, bad: BadLine) -> Error {
        callsheet_archive::Error::bad_line(&self.source, bad).into()
    }

    /// Whether the inputs call for another frame.
    pub fn has_inputs(&self) -> bool {
        !self.lines.is_empty() || self.engine.stage().frame() < self.due
    }

    /// The line of the first input that has not been given.
    pub fn unplayed(&self) -> Option<usize> {
        self.lines.front().map(|line| line.number)
    }

    /// Gives the inputs that are due, and runs a frame. The inner error is a level's own fault.
    pub fn step(&mut self) -> Result<runtime::Result<()>> {
        self.engine.take_happenings().for_each(drop);
        let given = self.give_due()?;
        self.happenings = self.engine.take_happenings().collect();
        let stepped = given.and_then(|()| self.engine.step_with(Input::Idle, &mut self.host));
        self.happenings.extend(self.engine.take_happenings());
        Ok(stepped)
    }

    /// What happened in the last frame.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    /// The same, with names.
    pub fn told(&self) -> Vec<Told> {
        let stage = self.engine.stage();
        self.happenings
            .iter()
            .map(|happening| Told::of(happening, stage.frame(), stage.game(), 0))
            .collect()
    }
}
