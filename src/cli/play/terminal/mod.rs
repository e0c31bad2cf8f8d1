//! A play in the terminal: sixty frames a second, with keys for input.

mod dialog;
mod field;
mod keys;
mod paint;
mod screen;
mod session;

use std::time::{Duration, Instant};

use anyhow::Result;
use callsheet::games::project::Play;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event;

use super::storage::Slots;
use super::watch::Watch;
use crate::cli::Status;
use crate::cli::output::{BAD, STRONG, tell};
use keys::Key;
use session::Session;

const FRAME: Duration = Duration::from_micros(16_667);

/// How far the game may fall behind the clock before it stops trying to catch up.
const MOST_LAG: Duration = Duration::from_millis(100);

pub(super) fn run(
    play: &mut Play,
    title: &str,
    watch: &Watch,
    slots: Slots,
    notes: &[String],
) -> Result<Status> {
    let mut session = Session::new(play, title, watch, slots, notes);
    let shown = ratatui::try_init()
        .map_err(Into::into)
        .and_then(|mut terminal| show(&mut terminal, &mut session));
    ratatui::restore();
    if let Some(fault) = &session.fault {
        tell(BAD, "error", fault);
        return Ok(Status::Bad);
    }
    if session.suspend(true)? {
        tell(STRONG, "suspended", "playing again offers to go on from here");
    } else if !session.suspends() {
        tell(STRONG, "note", "this play started somewhere special, so only what you saved is kept");
    }
    shown.map(|()| Status::Fine)
}

fn show(terminal: &mut DefaultTerminal, session: &mut Session) -> Result<()> {
    let mut due = Instant::now();
    loop {
        terminal.draw(|frame| screen::draw(frame, session))?;
        due = (due + FRAME).max(Instant::now().checked_sub(MOST_LAG).unwrap_or(due));
        while event::poll(due.saturating_duration_since(Instant::now()))? {
            match Key::of(&event::read()?) {
                Some(Key::Quit) => return Ok(()),
                Some(Key::Back | Key::Act) if session.is_finished() => return Ok(()),
                Some(key) => session.press(key),
                None => {}
            }
        }
        session.tick();
    }
}
