//! A game's own loop around the scene engine: one input a frame in, and happenings out.
//!
//! `cargo run --example own_loop -- DIR` plays a project or a built game, and with no folder the sample
//! game. Where a real game would read a gamepad, this one wanders at random and says yes to everything.

use std::error::Error;
use std::path::PathBuf;

use callsheet::games::project::{self, Start};
use callsheet::runtime::{Direction, Happening, Input, Kind, Prompt};
use callsheet::{Game, Options};

const TEN_MINUTES: u32 = 10 * 60 * 60;

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let folder = match std::env::args_os().nth(1) {
        Some(folder) => PathBuf::from(folder),
        None => project::create(scratch.path()).map(|()| scratch.path().into())?,
    };
    let game = Game::open(&folder, Options::default())?;
    let mut play =
        game.project().ok_or("this game is not made with Callsheet")?.play(&Start::default())?;

    let mut gamepad = fastrand::Rng::with_seed(1);
    for _ in 0..TEN_MINUTES {
        // Battles, shops and menus are the host's own screens. The engine only waits to hear how they end.
        play.step(match play.engine().prompt() {
            Some(Prompt::Over(_)) => break,
            Some(Prompt::Message) => Input::Press,
            Some(Prompt::Question | Prompt::Inn(_)) => Input::Answer(true),
            Some(Prompt::Battle(_)) => Input::Outcome(true),
            Some(Prompt::Shop(_) | Prompt::Menu | Prompt::Minigame) => Input::Close,
            None if gamepad.u8(..8) == 0 => Input::Press,
            None => Input::Step(Direction::ALL[gamepad.usize(..4)]),
        })?;

        // Here a game would draw `stage.cell` and `stage.actors`, and play its sounds.
        let (stage, words) = (play.engine().stage(), play.words());
        for happening in play.engine().happenings() {
            match happening {
                &Happening::Enter { scene, .. } => {
                    println!("== {}", words.title(Kind::Scene, scene, scene));
                }
                Happening::Message(shown) => {
                    let speaker = shown
                        .speaker
                        .map(|actor| words.actor(actor, stage) + ": ")
                        .unwrap_or_default();
                    let text: String =
                        words.pages(shown).into_iter().flatten().map(|(run, _color)| run).collect();
                    println!("{speaker}{text}");
                }
                _ => {}
            }
        }
    }
    Ok(())
}
