//! Turning keys into inputs, and keeping what the screen shows beside the game.

use std::collections::VecDeque;

use anyhow::Result;
use callsheet::games::project::{Mark, Play};
use callsheet::runtime::{Direction, Fault, Happening, Input, Kind, Prompt};

use super::super::storage::{self, Slots};
use super::super::watch::Watch;
use super::dialog::{Choice, Dialog};
use super::keys::Key;

/// A terminal never says that a key is still held, so one press pushes for long enough to open a door.
const PUSH_FRAMES: u32 = 13;
const LETTERS_A_FRAME: usize = 2;
const NOTICE_FRAMES: u32 = 180;
/// A window may be closed without warning, so the game is suspended this often while it is played.
const SUSPEND_FRAMES: u64 = 120;
/// How many of the player's last acts can be taken back.
const MOST_MARKS: usize = 1000;

pub(super) struct Session<'a> {
    pub(super) play: &'a mut Play,
    pub(super) title: &'a str,
    pub(super) watch: &'a Watch,
    slots: Slots,
    /// Whether the player is being asked about the suspended game.
    is_offering: bool,
    pub(super) dialog: Option<Dialog>,
    pub(super) page: usize,
    /// How many letters of the page have appeared.
    pub(super) typed: usize,
    pub(super) chosen: usize,
    /// What the player asked for, to be given when the game is ready for it.
    wanted: Option<Input>,
    pushing: Option<Direction>,
    marks: VecDeque<Mark>,
    /// Whether the player has acted since the game was last suspended.
    has_acted: bool,
    /// A line of news, and for how many frames more it shows.
    pub(super) notice: (String, u32),
    pub(super) fault: Option<Fault>,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        play: &'a mut Play,
        title: &'a str,
        watch: &'a Watch,
        slots: Slots,
        notes: &[String],
    ) -> Self {
        let is_offering = slots.suspended.as_ref().is_some_and(|path| path.exists());
        let choices = vec![
            Choice::new("Continue", Input::Answer(true)),
            Choice::new("New game", Input::Answer(false)),
        ];
        let dialog = is_offering.then(|| {
            Dialog::saying(
                "",
                "You left a game unfinished. A new game forgets it, and leaves your save alone.",
                choices,
            )
        });
        let (page, typed, chosen, wanted, pushing, marks, notice, fault) = Default::default();
        let mut session = Self {
            play,
            title,
            watch,
            slots,
            is_offering,
            dialog,
            page,
            typed,
            chosen,
            wanted,
            pushing,
            marks,
            has_acted: false,
            notice,
            fault,
        };
        session.report(Ok(notes.to_vec()), "");
        session
    }

    fn notify(&mut self, news: String) {
        let frames = NOTICE_FRAMES + 3 * u32::try_from(news.len()).unwrap_or(0);
        self.notice = (news, frames);
    }

    fn report(&mut self, outcome: Result<Vec<String>>, done: &str) {
        self.notify(outcome.map_or_else(
            |error| format!("{error:#}"),
            |notes| if notes.is_empty() { done.into() } else { notes.join("; ") },
        ));
    }

    pub(super) fn letters(&self) -> usize {
        self.dialog
            .iter()
            .filter_map(|dialog| dialog.pages.get(self.page))
            .flatten()
            .map(|(text, _)| text.chars().count())
            .sum()
    }

    /// Whether all of the dialog's text has been shown, so that its choices can be.
    pub(super) fn is_read(&self) -> bool {
        self.typed >= self.letters()
            && self.dialog.as_ref().is_none_or(|dialog| self.page + 1 >= dialog.pages.len())
    }

    pub(super) fn press(&mut self, key: Key) {
        self.pushing = None;
        match key {
            Key::Save | Key::Load | Key::Rewind if self.is_offering => {}
            Key::Save => match self.play.engine().save().filter(|_| self.fault.is_none()) {
                Some(save) => {
                    let done = if self.play.engine().has_control() {
                        "Saved."
                    } else {
                        "Saved, as things stood before this."
                    };
                    self.report(storage::save(&save, &self.slots.save).map(|()| Vec::new()), done);
                }
                None => self.notify("There is nothing to save yet.".into()),
            },
            Key::Load if !self.slots.save.exists() => self.notify("There is no save yet.".into()),
            Key::Load => {
                self.mark();
                let loaded = storage::load(self.play, &self.slots.save);
                self.fault.take_if(|_| loaded.is_ok());
                self.report(loaded, "Loaded. To undo that, press r.");
            }
            Key::Rewind => {
                let Some(mark) = self.marks.pop_back() else { return };
                self.play.rewind(mark);
                (self.wanted, self.fault) = (None, None);
                self.notify("Rewound.".into());
                self.refresh(true);
            }
            _ if self.dialog.is_some() => self.press_in_dialog(key),
            // A key that is pressed during a cutscene is not meant for after it.
            _ if !self.play.engine().is_idle() => {}
            Key::Move(direction) => self.wanted = Some(Input::Step(direction)),
            Key::Act => self.wanted = Some(Input::Press),
            Key::Bag | Key::Back => self.wanted = Some(Input::Menu),
            Key::Answer(_) | Key::Quit => {}
        }
    }

    fn press_in_dialog(&mut self, key: Key) {
        let Some(Dialog { choices, .. }) = &self.dialog else { return };
        let offered =
            |input| choices.iter().any(|choice| choice.input == Some(input)).then_some(input);
        match key {
            Key::Act | Key::Back if self.typed < self.letters() => self.typed = self.letters(),
            Key::Act | Key::Back if !self.is_read() => (self.page, self.typed) = (self.page + 1, 0),
            _ if !self.is_read() => {}
            Key::Act | Key::Back if choices.is_empty() => self.wanted = Some(Input::Press),
            Key::Act => match choices.get(self.chosen).and_then(|choice| choice.input) {
                None => {
                    self.notify(self.play.words().text("stock.TooDear").unwrap_or_default().into());
                }
                input => self.wanted = input,
            },
            Key::Answer(yes) => self.wanted = offered(Input::Answer(yes)),
            Key::Back | Key::Bag => self.wanted = offered(Input::Close),
            Key::Move(direction) if !choices.is_empty() => {
                let step = if matches!(direction, Direction::South | Direction::East) {
                    1
                } else {
                    choices.len() - 1
                };
                self.chosen = (self.chosen + step) % choices.len();
            }
            _ => {}
        }
    }

    fn mark(&mut self) {
        if self.marks.len() == MOST_MARKS {
            self.marks.pop_front();
        }
        self.marks.push_back(self.play.mark());
    }

    /// One frame.
    pub(super) fn tick(&mut self) {
        self.notice.1 = self.notice.1.saturating_sub(1);
        self.typed = self.typed.saturating_add(LETTERS_A_FRAME);
        if self.is_offering {
            return self.await_choice();
        }
        if self.fault.is_some() {
            return;
        }
        let engine = self.play.engine();
        let wanted = self.wanted.take_if(|_| engine.has_control() || !engine.is_idle());
        let pushing = self.pushing.filter(|_| {
            engine.has_control() && (1..PUSH_FRAMES).contains(&engine.stage().field().pushed)
        });
        if wanted.is_some() && !matches!(engine.prompt(), Some(Prompt::Message | Prompt::Over(_))) {
            self.mark();
        }
        let input = wanted.or(pushing.map(Input::Step)).unwrap_or_default();
        self.pushing = if let Input::Step(direction) = input { Some(direction) } else { None };
        self.fault = self.play.step(input).err();
        // A key from the middle of a step must not dismiss what that step started.
        self.wanted.take_if(|_| !self.play.engine().is_idle());

        let (happenings, words) = (self.play.engine().happenings(), self.play.words());
        let news = happenings.iter().rev().find_map(|happening| match *happening {
            Happening::Sound { sound } => {
                words.given_title(Kind::Sound, sound, 0).map(|caption| format!("♪ {caption}"))
            }
            Happening::Item { item, change }
                if matches!(self.play.engine().prompt(), Some(Prompt::Shop(_))) =>
            {
                Some(format!("{change:+} {}", words.title(Kind::Item, item, 0)))
            }
            Happening::Outcome { won: false } => words.text("stock.Defeat").map(String::from),
            Happening::Log { value } => Some(format!("log {value}")),
            _ => None,
        });
        let is_new = happenings.iter().any(|happening| matches!(happening, Happening::Message(_)));
        if let Some(news) = news {
            self.notify(news);
        }
        self.refresh(is_new);

        self.has_acted |= wanted.is_some();
        if self.has_acted
            && self.fault.is_none()
            && self.play.engine().stage().frame().is_multiple_of(SUSPEND_FRAMES)
        {
            self.has_acted = false;
            if let Err(error) = self.suspend(false) {
                self.notify(format!("{error:#}"));
            }
        }
    }

    /// Whether the ending is on the screen, and has been read.
    pub(super) fn is_finished(&self) -> bool {
        matches!(self.play.engine().prompt(), Some(Prompt::Over(Some(_)))) && self.is_read()
    }

    fn await_choice(&mut self) {
        let Some((Input::Answer(continues), path)) =
            self.wanted.take().zip(self.slots.suspended.clone())
        else {
            return;
        };
        self.is_offering = false;
        if continues {
            let resumed = storage::resume(self.play, &path);
            // A snapshot that cannot be read is left as it is.
            self.slots.suspended.take_if(|_| resumed.is_err());
            self.report(resumed, "");
        }
        self.refresh(true);
    }

    fn refresh(&mut self, is_new: bool) {
        let broken =
            |fault: &Fault| Dialog::saying("The script has a fault", fault.to_string(), Vec::new());
        let dialog = self.fault.as_ref().map(broken).or_else(|| Dialog::of(self.play));
        let title = |dialog: &Option<Dialog>| dialog.as_ref().map(|dialog| dialog.title.clone());
        if is_new || title(&dialog) != title(&self.dialog) {
            (self.page, self.typed, self.chosen) = (0, 0, 0);
        }
        self.chosen = self
            .chosen
            .min(dialog.as_ref().map_or(0, |dialog| dialog.choices.len().saturating_sub(1)));
        self.dialog = dialog;
    }

    pub(super) fn suspends(&self) -> bool {
        self.slots.suspended.is_some()
    }

    /// Leaves the game to be continued, and says whether there was one to leave.
    pub(super) fn suspend(&self, is_last: bool) -> Result<bool> {
        let engine = self.play.engine();
        let Some(path) = self.slots.suspended.as_ref().filter(|_| !self.is_offering) else {
            return Ok(false);
        };
        if matches!(engine.prompt(), Some(Prompt::Over(_))) {
            // There may have been none.
            let _ = std::fs::remove_file(path);
            return Ok(false);
        }
        storage::write(path, &engine.snapshot(), is_last).map(|()| true)
    }
}
