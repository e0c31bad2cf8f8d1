//! A game being played, with names for its numbers and a record of its inputs.

mod order;
mod pilot;
mod start;
mod walking;

use std::fmt::Write;
use std::sync::Arc;

use callsheet_runtime::sealed::Unusable;
use callsheet_runtime::{Definition, Engine, Happening, Input, Kind, Restored, Save, SceneId};
use callsheet_script::suggest;

pub use pilot::Pilot;
pub use start::Start;

use super::{Project, Words};
use crate::{Error, Result, Told};

/// The first line of a recording, with the version of its format.
const RECORDING: &str = "recording 1";

/// A game being played.
#[derive(Debug)]
pub struct Play {
    engine: Engine,
    words: Arc<Words>,
    /// Everything that was given to the engine, as a file of inputs.
    recording: String,
    /// The scene that was resident before the last frame.
    scene_before: SceneId,
}

/// A moment of a play, to go back to.
#[derive(Debug, Clone)]
pub struct Mark {
    engine: Engine,
    recorded: usize,
}

impl Project {
    /// Boots the game. Its first scene is entered on the first frame.
    pub fn play(&self, start: &Start) -> Result<Play> {
        let content = Arc::new(self.boot()?);
        let (game, words) = (Arc::clone(&content.game), Arc::clone(&content.words));
        let (place, presets) = start.resolve(&game).map_err(Error::Play)?;
        Ok(Play {
            engine: Engine::at(game, content, place, presets),
            words,
            recording: format!("{RECORDING}\n{start}"),
            scene_before: place.scene,
        })
    }
}

impl Play {
    /// The game.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Has each latched block be told on every frame.
    pub fn trace(&mut self) {
        self.engine.stage_mut().set_tracing(true);
    }

    /// Its text.
    pub fn words(&self) -> &Words {
        &self.words
    }

    /// Runs one frame.
    pub fn step(&mut self, input: Input) -> callsheet_runtime::Result<()> {
        let stage = self.engine.stage();
        self.scene_before = stage.field().scene.unwrap_or(stage.story().place.scene);
        if self.engine.takes(input) {
            let _ = writeln!(
                self.recording,
                "@{} {}",
                stage.frame() + 1,
                order::describe(input, stage)
            );
        }
        self.engine.step(input)
    }

    /// What happened in the last frame, with names.
    pub fn told(&self) -> Vec<Told> {
        let (stage, mut resident) = (self.engine.stage(), self.scene_before);
        let tell = |happening: &Happening| {
            let scene = match *happening {
                Happening::Enter { scene, .. } => {
                    resident = scene;
                    scene
                }
                Happening::Exit { scene, .. } => scene,
                _ => resident,
            };
            let mut told = Told::of(happening, stage.frame(), stage.game(), scene);
            if let Happening::Message(shown) = happening {
                let pages = self
                    .words
                    .pages(shown)
                    .into_iter()
                    .map(|page| page.into_iter().map(|(text, _)| text).collect());
                told.0.extend([
                    ("name".into(), self.words.key(shown).into()),
                    ("text".into(), pages.collect::<Vec<String>>().join("\n").into()),
                ]);
            }
            told
        };
        self.engine.happenings().iter().map(tell).collect()
    }

    fn record_file(&mut self, frame: u64, verb: &str, file: &[u8]) {
        let _ = writeln!(
            self.recording,
            "@{} {verb} {}",
            frame + 1,
            String::from_utf8_lossy(file.trim_ascii_end())
        );
    }

    /// Goes on from a save. Returns what in it the game no longer has.
    pub fn load(&mut self, save: &Save) -> Result<Vec<String>, Unusable> {
        let lost = self.engine.load(save)?;
        self.record_file(self.engine.stage().frame(), "load", &save.to_bytes());
        Ok(lost)
    }

    /// Goes on from a snapshot.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<Restored, Unusable> {
        let frame = self.engine.stage().frame();
        self.engine.restore(snapshot).inspect(|_| self.record_file(frame, "restore", snapshot))
    }

    /// This moment.
    pub fn mark(&self) -> Mark {
        Mark { engine: self.engine.clone(), recorded: self.recording.len() }
    }

    /// Goes back to an earlier moment. What came after it leaves the recording too.
    pub fn rewind(&mut self, mark: Mark) {
        self.engine = mark.engine;
        self.recording.truncate(self.recording.floor_char_boundary(mark.recorded));
    }

    /// A file of inputs that a [`Pilot`] plays back exactly, up to this frame.
    pub fn recording(&self) -> String {
        format!("{}@{} end\n", self.recording, self.engine.stage().frame() + 1)
    }
}

/// The number of a name that someone typed, in any letter case if that is clear.
pub(crate) fn number(
    game: &Definition,
    kind: Kind,
    name: &str,
    scene: SceneId,
) -> Result<u32, String> {
    let similar = || {
        let mut similar =
            game.known(kind, scene).filter(|symbol| symbol.name.eq_ignore_ascii_case(name));
        similar.next().filter(|_| similar.next().is_none()).map(|symbol| symbol.number)
    };
    game.number(kind, name, scene).or_else(similar).ok_or_else(|| {
        let known: Vec<&str> = game.known(kind, scene).map(|symbol| symbol.name.as_str()).collect();
        let is_elsewhere =
            game.symbols.iter().any(|symbol| symbol.kind == kind && symbol.name == name);
        let hint = match suggest(name, known.iter().copied()) {
            _ if is_elsewhere => "; another scene has".into(),
            Some(near) => format!("; did you mean {near}?"),
            None if known.is_empty() => String::new(),
            None => format!("; there are {}", callsheet_findings::wording::some_of(&known)),
        };
        let is_scenes_own = matches!(kind, Kind::Actor | Kind::Spot | Kind::Exit | Kind::Entrance);
        let owner =
            if is_scenes_own { game.label(Kind::Scene, scene, scene) } else { "the game".into() };
        format!("{owner} has no {} {name}{hint}", kind.noun())
    })
}
